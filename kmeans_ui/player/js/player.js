// Holds the current step and keeps every part in step with it. Stepping never asks the server.

import { addressNotes, choicesOf, switchesFrom } from "./address.js";
import { button, element, fill, reducedMotion } from "./dom.js";
import { galleryFor } from "./gallery.js";
import { scaledBox } from "./geometry.js";
import { listenToGestures } from "./gestures.js";
import { Handles } from "./handles.js";
import { lookOf } from "./look.js";
import { Cursor } from "./payload.js";
import { Picture } from "./picture.js";
import { Curves, objectiveLine, Side } from "./side.js";
import { Toolbar } from "./toolbar.js";
import { Tools } from "./tools.js";
import { listenToKeys, Transport } from "./transport.js";

const STEP_MILLISECONDS = 1000;
const GLIDE_SHARE = 0.6;
const LATE_MILLISECONDS = 1500;
const REST_MILLISECONDS = 1500;
const NARROW_PIXELS = 660;

// A look at another page loses neither the place in the main run nor what was chosen to see.
let leftAt = null;
let leftOn = null;

export class Player {
  // `online` is null in a saved page, which has no server to send actions to.
  constructor(parent, online) {
    this.online = online;
    this.root = element("div", { class: "km-player", "data-testid": "kmeans-player" });
    this.announcer = element("p", { class: "km-unseen", role: "status" });
    this.late = element("p", { class: "km-late", role: "alert", hidden: true });
    parent.append(this.root);
    this.display = { speed: 1, tool: null, zoom: null, presenting: false };
    this.resizes = new ResizeObserver(() => this.fit());
    // A change of theme shows as a transition of the text's colour.
    this.root.addEventListener("transitionend", ({ target }) => target === this.root && this.fit(true));
    this.root.addEventListener("fullscreenchange", () => !document.fullscreenElement && this.present(false));
  }

  // A reply waits while it would undo a gesture: one under way, or one that it does not answer.
  receive(show, packs) {
    this.reply = [show, packs];
    if (this.inHand || this.isSaving || this.online.tab.isAhead(show.answered)) return;
    this.reply = null;
    clearTimeout(this.lateness);
    this.notify("");
    this.load(show, packs);
  }

  letGo() {
    this.inHand = false;
    if (this.reply) this.receive(...this.reply);
  }

  load(show, packs) {
    const before = this.show;
    const isNewRun = show.id !== before?.id;
    const keptBox = before && this.keptBox(show);
    Object.assign(this, { show, packs, texts: show.texts });
    this.cursors = show.reels.map((reel) => new Cursor(reel, show.view.x.length));
    if (!before || show.options.switches) {
      const { show: switches, explain } = leftOn ?? show.choices;
      Object.assign(this.display, switchesFrom(show.options.switches ?? switches), { explain });
    }
    this.last = Math.max(...show.reels.map((reel) => reel.frames.length - 1));
    this.home = keptBox ?? show.box;
    if (show.view.id !== before?.view.id && !keptBox) this.display.zoom = null;
    if (show.view.id !== before?.view.id && show.options.tab) this.display.tab = show.options.tab;
    if ((show.options.whyNotDrawable || show.source !== before?.source) && this.tools?.sketching)
      this.display.tool = null;
    if (!show.view.x.length && !show.options.whyNotDrawable) this.display.tool = "spray";
    if (isNewRun && this.display.tool === "place") this.display.tool = null;
    const { options, view } = show;
    const build = JSON.stringify([
      show.language,
      [show.reels.length, this.last > 0],
      { ...options, link: null, goal: null, box: null },
      show.reels.map(({ method }) => method.objective),
      [!view.photo, !view.tiles],
      view.flat,
      !view.truth,
      Math.log10(view.x.length) | 0,
    ]);
    const wasMoved = Boolean(this.pictures?.[0].heldPoint);
    if (build !== this.built) this.build();
    this.built = build;
    this.caption.replaceChildren(show.caption, " ", options.link ? this.buttonFor(options.link, "km-link") : "");
    if (this.display.tool !== "place") for (const picture of this.pictures) picture.held = picture.heldPoint = null;
    if (this.mustPlace && !this.display.tool)
      [this.display.tool, this.tools.placed, this.pictures[0].held] = ["place", [], []];
    if (isNewRun || (show.cue.serial && show.cue.serial !== before.cue.serial)) {
      this.pause();
      this.wake();
      this.tools.quiz.reset();
      this.step = Math.min(show.cue.step, this.last);
      if (!before && !this.step && show.options.handsOn && leftAt?.id === show.id) this.step = leftAt.step;
    }
    for (const cursor of this.cursors) cursor.seek(this.step);
    this.root.dataset.run = show.id;
    this.fit(true, wasMoved ? STEP_MILLISECONDS * GLIDE_SHARE : 0);
  }

  // A lesson's screen that waits for its centroids.
  get mustPlace() {
    const { options, reels } = this.show;
    return options.movable && !options.handsOn && !reels[0].frames[0].centroids.length;
  }

  get isPredicting() {
    return this.display.tool === "predict";
  }

  // Null where it would tell that the next step changes nothing.
  get shownLast() {
    return this.isPredicting && this.coming ? null : this.last;
  }

  get position() {
    const { step, shownLast: last, texts } = this;
    return last === null ? `${texts.step_axis} ${step}` : fill(texts.step_of, { step, last });
  }

  // The switches as they apply: cells and lines would give a question's answer away.
  get shown() {
    const isSecret = this.isPredicting && this.coming;
    return isSecret ? { ...this.display, cells: false, lines: false } : this.display;
  }

  buttonFor([label, message], kind) {
    return this.online ? button(label, () => this.emit(message), { class: kind }) : "";
  }

  // The view holds still under the hand that draws, and when a drag leaves everything in sight.
  keptBox(show) {
    const { box } = this.pictures[0].viewport;
    if (this.tools.sketching && show.source === this.show.source) return this.home;
    const [left, right, bottom, top] = scaledBox(show.box, 0.93);
    const inSight = left >= box[0] && right <= box[1] && bottom >= box[2] && top <= box[3];
    const byHand = this.pictures[0].held || show.id === this.show.id;
    return show.view.id === this.show.view.id && byHand && (inSight || show.id === this.show.id) ? this.home : null;
  }

  build() {
    this.dismantle();
    this.listeners = new AbortController();
    const { show, texts } = this;
    const { signal } = this.listeners;
    this.tools = new Tools(this);
    this.toolbar = new Toolbar(this);
    this.transport = new Transport(this);
    this.side = show.options.side === "none" ? null : new (show.options.side === "curve" ? Curves : Side)(this);
    this.galleries = show.reels.map(() => galleryFor(show));
    this.pictures = show.reels.map(() => new Picture((box) => this.zoom(box)));
    this.captions = show.reels.map(() => ["b", "span", "p"].map((tag) => element(tag)));
    const panels = this.pictures.map((picture, which) => {
      const [title, objective, sentence] = this.captions[which];
      picture.node.setAttribute("role", "group");
      picture.node.setAttribute("aria-label", texts.picture);
      listenToGestures(this, picture, signal);
      const header = !(this.side instanceof Side) && element("header", {}, title, objective, sentence);
      const body = element(
        "div",
        { class: show.view.photo ? "km-photo" : "km-body" },
        this.galleries[which]?.nodes,
        picture.node,
      );
      return element("div", { class: "km-panel" }, header, body);
    });
    this.handles = new Handles(this, this.pictures[0]);
    this.caption = element("p", { class: "km-caption" });
    this.root.lang = show.language;
    this.root.dataset.side = show.options.side;
    this.root.replaceChildren(
      this.toolbar.node,
      element(
        "div",
        { class: "km-pictures" },
        this.tools.banner,
        element("div", { "data-panels": panels.length }, panels),
        this.caption,
        this.late,
      ),
      this.transport.node,
      this.side?.node ?? "",
      this.announcer,
    );
    listenToKeys(this, signal);
    addEventListener("resize", () => this.fit(), { signal });
    for (const picture of this.pictures) this.resizes.observe(picture.node);
    // Whatever appears above the player changes the room that is left for it.
    this.resizes.observe(this.root.closest("[data-testid=stMainBlockContainer]") ?? document.body);
  }

  // Fills the window below the player's top edge, and lays the pictures out if their size changed.
  fit(always = false, duration = 0) {
    const { root, display } = this;
    if (!root.isConnected || !this.show) return;
    const scrolled = root.closest("[data-testid=stMain]")?.scrollTop ?? scrollY;
    const above = Math.round(root.getBoundingClientRect().top + scrolled);
    if (!display.presenting) root.style.setProperty("--km-outside", `${above + this.show.options.roomBelow}px`);
    root.toggleAttribute("data-narrow", root.clientWidth < NARROW_PIXELS);
    // Two rows of panels would be too low to read.
    root.toggleAttribute(
      "data-flat",
      root.clientWidth > 1.6 * (display.presenting ? innerHeight : innerHeight - above),
    );
    if (always) this.drawWords();
    const sizes = this.pictures.map(({ node }) => [node.clientWidth, node.clientHeight]).join();
    if (!always && sizes === this.sizes) return;
    this.sizes = sizes;
    this.look = lookOf(root, this.show, display.presenting ? Math.max(1.3, innerHeight / 620) : 1);
    for (const [which, picture] of this.pictures.entries())
      picture.layOut(this.show.view, this.cursors[which], this.look, this.box);
    this.draw(duration);
  }

  get box() {
    return this.display.zoom ?? this.home;
  }

  get coming() {
    return this.show.reels.map((reel) => reel.frames[this.step + 1]).find(Boolean);
  }

  drawWords() {
    this.look ??= lookOf(this.root, this.show, 1);
    this.toolbar.draw();
    this.transport.draw();
    this.tools.drawBanner();
    this.root.dataset.explain = this.side?.explanation ? this.display.explain : "";
    this.cursors.forEach((cursor, which) => {
      const { reel, frame } = cursor;
      this.galleries[which]?.draw(this.show.view, cursor, this.look);
      const words = [reel.title, objectiveLine(cursor), `${frame.sentence} ${frame.note}`];
      for (const [part, node] of this.captions[which].entries()) node.textContent = words[part];
    });
    const spoken = this.cursors.flatMap(({ reel, frame }) => [
      reel.title,
      frame.sentence,
      frame.note,
      ...(frame.verdict ?? []).slice(1),
    ]);
    const announcement = [...spoken, this.tools.words].join(" ").trim();
    if (announcement !== this.announcer.textContent) this.announcer.textContent = announcement;
  }

  draw(duration = 0) {
    this.drawWords();
    this.pictures[0].extraMarks = this.tools.marks;
    for (const picture of this.pictures) picture.draw(this.shown, duration);
    this.handles.draw();
    this.side?.draw();
    this.root.dataset.step = this.step;
    if (this.step >= (this.show.options.goal ?? this.last)) this.root.dataset.played = "";
    this.online?.tab.note(addressNotes(this));
    if (this.online && this.step === this.last && this.last)
      this.resting ??= setTimeout(() => this.rest(), REST_MILLISECONDS);
  }

  // A lesson leads on only after a pause, so that one click too many does not skip its take-away.
  rest() {
    this.hasRested = true;
    this.transport.draw();
    if (this.inHand || this.hasScrolled) return;
    this.hasScrolled = true;
    const behavior = reducedMotion() ? "instant" : "smooth";
    document.querySelector(".st-key-lesson_takeaway:has(p)")?.scrollIntoView({ block: "nearest", behavior });
  }

  wake() {
    clearTimeout(this.resting);
    this.resting = this.hasRested = null;
  }

  go(step, animated, beforeDrawing) {
    this.step = Math.max(0, Math.min(step, this.last));
    if (this.step < this.last) this.wake();
    this.tools.quiz.reset();
    if (this.display.tool === "place") this.tools.use(null);
    this.pictures[0].held = null;
    for (const cursor of this.cursors) cursor.seek(this.step);
    beforeDrawing?.();
    this.draw(animated ? (STEP_MILLISECONDS * GLIDE_SHARE) / this.display.speed : 0);
  }

  next() {
    this.pause();
    if (this.display.tool === "predict" && this.tools.quiz.ask()) this.draw();
    else this.go(this.step + 1, true);
  }

  back() {
    this.pause();
    this.go(this.step - 1, true);
  }

  jump(step) {
    this.pause();
    this.go(step, false);
  }

  togglePlay() {
    if (this.playing) return this.pause();
    const advance = (step) => {
      const halts = this.show.reels.some((reel) => reel.frames[step]?.halts);
      this.playing = step < this.last && !halts;
      if (this.playing) this.timer = setTimeout(() => advance(this.step + 1), STEP_MILLISECONDS / this.display.speed);
      this.go(step, step > this.step);
    };
    advance(this.step < this.last ? this.step + 1 : 0);
  }

  pause() {
    clearTimeout(this.timer);
    if (!this.playing) return;
    this.playing = false;
    this.transport.draw();
  }

  change(display) {
    Object.assign(this.display, display);
    this.draw();
  }

  zoom(box) {
    // Past this, float64 can no longer tell one pixel from the next.
    if (box && !(box[1] - box[0] > 1e-13 * Math.max(...box.map(Math.abs)) && box[1] - box[0] < 1e300)) return;
    this.display.zoom = box;
    this.fit(true);
  }

  present(presenting) {
    if (presenting === this.display.presenting) return;
    this.display.presenting = presenting;
    this.root.classList.toggle("km-presenting", presenting);
    // Where the browser refuses full screen, the player still covers the window.
    if (presenting) this.root.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    this.fit(true);
  }

  escape() {
    if (this.display.tool && !this.mustPlace) this.tools.use(null);
    else this.present(false);
  }

  emit(action) {
    if (!this.online) return;
    this.online.tab.send(action);
    clearTimeout(this.lateness);
    this.lateness = setTimeout(() => this.notify(this.texts.waiting), LATE_MILLISECONDS);
  }

  notify(words) {
    this.late.textContent = words;
    this.late.hidden = !words;
  }

  dismantle() {
    this.listeners?.abort();
    this.resizes.disconnect();
    for (const part of this.pictures ?? []) part.destroy();
  }

  destroy() {
    if (this.show && !this.show.options.switches) leftOn = choicesOf(this.display);
    if (this.show?.options.handsOn) leftAt = { id: this.show.id, step: this.step };
    clearTimeout(this.lateness);
    this.wake();
    this.pause();
    this.dismantle();
    this.root.remove();
  }
}
