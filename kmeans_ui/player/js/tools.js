// What a click or a drag means under the tool in use, and the banner that explains it.

import { button, element, fill } from "./dom.js";
import { gap } from "./geometry.js";
import { centroidsOf, isPlaced, lastPlaces, pointAt, rowNumber } from "./payload.js";
import { Quiz } from "./quiz.js";
import { startStroke } from "./sketch.js";

const MOST_TO_SNAP_TO = 100;

export class Tools {
  constructor(player) {
    this.player = player;
    this.quiz = new Quiz(player);
    this.placed = [];
    this.banner = element("div", { class: "km-banner", hidden: true });
  }

  get tool() {
    return this.player.display.tool;
  }

  get sketching() {
    return this.tool === "spray" || this.tool === "erase";
  }

  get aiming() {
    return this.tool === "place" || this.quiz.wantsPlace;
  }

  use(tool) {
    const { player } = this;
    tool ??= player.mustPlace ? "place" : null;
    this.placed = [];
    this.quiz.reset();
    if (tool === "predict") this.quiz.ask();
    player.pause();
    player.pictures[0].held = tool === "place" ? [] : null;
    player.change({ tool, ...(tool === "place" && { tab: "progress" }) });
    if (tool === "predict" && !this.aiming) this.banner.querySelector("button").focus({ preventScroll: true });
  }

  pointer(picture, pixels) {
    if (this.aiming || this.sketching) return "aim";
    return this.canGrab(picture, pixels) ? "grab" : "";
  }

  canGrab(picture, pixels, slack = 2) {
    const { movable, movableRow } = this.player.show.options;
    if (movableRow !== null) {
      const place = picture.heldPoint ?? pointAt(picture.view, movableRow);
      return gap(picture.viewport.toPixels(place), pixels) <= 14 + slack;
    }
    return movable && !this.aiming && !this.quiz.question && picture.centroidNear(pixels, slack) >= 0;
  }

  // The drag that starts at these pixels, if it is ours and not Plotly's.
  grab(picture, pixels, byTouch) {
    const { player } = this;
    if (this.sketching) {
      const send = (marks) => player.emit({ type: "stroke", marks });
      return startStroke(picture, pixels, this.tool === "erase", send);
    }
    const slack = byTouch ? 12 : 2;
    return this.canGrab(picture, pixels, slack) ? this.take(picture, picture.centroidNear(pixels, slack)) : null;
  }

  // A drag of this centroid or, where a point can be moved, of that.
  take(picture, cluster) {
    const { player } = this;
    player.pause();
    if (!player.show.options.movable) return this.takePoint(picture);
    // Centroids that are still held are those of a drag that the server has yet to answer.
    const { held: before, cursor } = picture;
    const places = before ?? lastPlaces(cursor.reel, cursor.index);
    const hold = (held) => {
      picture.held = held;
      picture.draw(picture.display);
      player.side?.drawObjective();
    };
    return {
      move: (to) => hold(places.with(cluster, this.placeAt(picture, to))),
      drop: () => player.emit({ type: "place", places: picture.held }),
      cancel: () => hold(before),
    };
  }

  takePoint(picture) {
    const { player } = this;
    const hold = (place) => {
      for (const each of player.pictures) each.heldPoint = place;
      player.draw();
    };
    const within = ([across, down], { width, height }) =>
      [across, down].map((at, i) => Math.max(8, Math.min([width, height][i] - 8, at)));
    return {
      move: (to) => hold(this.placeAt(picture, within(to, picture.viewport))),
      drop: () => player.emit({ type: "place", places: [picture.heldPoint] }),
      cancel: () => hold(null),
    };
  }

  placeAt({ viewport, view, points }, pixels) {
    const snaps = this.player.show.options.handsOn && points.visible.length <= MOST_TO_SNAP_TO;
    const row = snaps ? points.rowNear(pixels, 12) : -1;
    if (row >= 0) return pointAt(view, row).map((value, axis) => (axis && view.oneColumn ? 0 : value));
    const [x, y] = viewport.toData(pixels).map((value) => viewport.rounded(value));
    return [x, view.oneColumn ? 0 : y];
  }

  click(picture, pixels) {
    const { player, quiz } = this;
    const cluster = picture.centroidNear(pixels);
    if (this.tool === "place") return this.place(picture, pixels);
    if (quiz.wantsPlace) return quiz.guessPlace(picture.viewport.toData(pixels));
    if (quiz.question) return cluster >= 0 && quiz.guessCluster(cluster);
    if (!player.show.options.handsOn) return;
    const row = picture.points.rowNear(pixels, 12);
    const { reel, index } = picture.cursor;
    // A centroid is no mean before the first update, and may be hiding the point that it began on.
    const isMean = cluster >= 0 && reel.frames.slice(0, index + 1).some((frame) => frame.phase.moves);
    if (cluster < 0 && row < 0) return;
    player.emit({
      type: "check",
      ...(isMean || row < 0 ? { cluster } : { rowNumber: rowNumber(player.show.view, row) }),
    });
    player.change({ tab: "check" });
  }

  place(picture, pixels) {
    const { player } = this;
    picture.held = this.placed = [...this.placed, this.placeAt(picture, pixels)];
    const done = this.placed.length >= player.show.k;
    if (done) player.emit({ type: "place", places: this.placed });
    player.change({ tool: done ? null : "place" });
  }

  get marks() {
    const { show, display, cursors } = this.player;
    if (this.tool === "predict") return this.quiz.marks;
    if (!show.check || display.tab !== "check" || this.tool) return [];
    const { kind, cluster } = show.check;
    const at = show.check.at ?? centroidsOf(cursors[0].frame)[cluster];
    return isPlaced(at) ? [{ kind: kind === "point" ? "ring" : "halo", at }] : [];
  }

  drawBanner() {
    const { banner, tool, player } = this;
    const { texts } = player;
    const stage = player.pictures[0].node;
    const hadFocus = banner.contains(document.activeElement);
    const choice = (name) => button(texts[name], () => this.use(name), { "aria-pressed": String(tool === name) });
    let [words, ...controls] = [""];
    if (tool === "place")
      words = fill(texts.place_next, { cluster: this.placed.length, left: player.show.k - this.placed.length });
    else if (tool === "predict") [words, ...controls] = this.quiz.banner;
    else if (tool) [words, ...controls] = [texts.draw_how, choice("spray"), choice("erase")];
    banner.hidden = !tool;
    const leave = button(tool === "place" ? texts.cancel : texts.done, () => this.use(null), { class: "km-leave" });
    banner.replaceChildren(element("span", {}, words), ...controls, player.mustPlace ? "" : leave);
    this.words = words;
    stage.tabIndex = this.aiming ? 0 : -1;
    if (this.aiming) stage.focus({ preventScroll: true });
    else if (hadFocus || (tool && document.activeElement === stage)) {
      (banner.querySelector("[aria-pressed=true]") ?? player.transport.next).focus({ preventScroll: true });
    }
  }
}
