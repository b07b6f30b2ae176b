// What stands beside the picture: the sentence, its explanation, the curve and the tabs.

import { Curve } from "./curve.js";
import { button, element, formatNumber } from "./dom.js";
import { Explanation } from "./explanation.js";
import { gap } from "./geometry.js";
import { centroidsOf, isPlaced, rowsOf } from "./payload.js";
import { centroidTable, checkTable, labelTable, SizeBars } from "./tables.js";

export function objectiveLine({ frame, reel }) {
  if (!reel.method.objective || (frame.objective === null && !frame.sizes)) return "";
  return `${reel.method.objective} = ${frame.score ?? "NaN"}`;
}

// The total area of the squares on the screen, while centroids are dragged and keep their points.
function objectiveInHand(frame, held) {
  const [means, before] = [rowsOf(frame.means, 2), centroidsOf(frame)];
  const growth = (mean, k) =>
    isPlaced(mean) ? frame.sizes[k] * (gap(held[k], mean) ** 2 - gap(before[k], mean) ** 2) : 0;
  return means.reduce((total, mean, k) => total + growth(mean, k), frame.objective);
}

// The curves of several reels: one for each objective among them.
export class Curves {
  constructor(player) {
    this.player = player;
    const methods = new Map(player.show.reels.map(({ method }) => [method.objective, method]));
    this.curves = [...methods.values()].filter(({ objective }) => objective).map((method) => new Curve(method));
    const parts = this.curves.map(({ method, legend, node }) => [
      element("p", {}, element("b", {}, method.objective), " ", element("span", { class: "km-quiet" }, method.about)),
      legend,
      node,
    ]);
    this.node = element("div", { class: "km-side" }, parts);
  }

  draw() {
    for (const curve of this.curves) curve.draw(this.player);
  }

  drawObjective() {}
}

export class Side {
  constructor(player) {
    this.player = player;
    const { texts, show } = player;
    const { side, handsOn } = show.options;
    const { method } = show.reels[0];
    this.curve = new Curve(method);
    this.objective = element("b");
    this.heading = element("p", { class: "km-heading", hidden: side === "plain" });
    this.sentence = element("p", { class: "km-sentence" });
    this.note = element("p", { class: "km-note" });
    this.verdict = element("p", { class: "km-verdict" });
    this.actions = element("div", { class: "km-actions" });
    this.explanation = side === "full" && new Explanation(player, method);
    this.sizes = new SizeBars();
    this.table = element("div");
    this.score = element(
      "p",
      { class: "km-score" },
      this.objective,
      element("span", { class: "km-quiet" }, method.about),
    );
    this.progress = element(
      "div",
      { class: "km-progress" },
      this.score,
      this.curve.node,
      side !== "plain" && [element("p", { class: "km-quiet" }, texts.sizes), this.sizes.node],
    );
    this.chooser = this.checkChooser();
    const tabs = { progress: true, centroids: !show.view.photo, labels: show.view.truth, check: handsOn };
    this.tabs = Object.keys(tabs)
      .filter((name) => tabs[name])
      .map((name) => button(texts[`tab_${name}`], () => player.change({ tab: name }), { "data-tab": name }));
    const numbers = [element("div", { class: "km-tabs" }, this.tabs), this.progress, this.chooser, this.table];
    this.node = element(
      "div",
      { class: "km-side", tabindex: 0, role: "group", "aria-label": texts.details },
      element("div", { class: "km-story" }, this.heading, this.sentence, this.note, this.verdict, this.actions),
      this.explanation?.node,
      { story: [], plain: this.progress }[side] ?? numbers,
    );
  }

  // Clicking in the picture does the same. This is the way by keyboard.
  checkChooser() {
    const { texts } = this.player;
    const field = (label, name) => {
      const choose = ({ target }) =>
        target.value && this.player.emit({ type: "check", [name]: Math.round(target.valueAsNumber) });
      return element("label", {}, label, element("input", { type: "number", min: 0, change: choose }));
    };
    return element(
      "div",
      { class: "km-chooser" },
      element("p", { class: "km-quiet" }, texts.check_how),
      field(texts.row, "rowNumber"),
      field(texts.centroid, "cluster"),
    );
  }

  draw() {
    const { player } = this;
    const [cursor] = player.cursors;
    this.drawStory(cursor.frame);
    if (this.explanation) this.explanation.draw(cursor, player.display.explain);
    const { tab: chosen } = player.display;
    // The distances of a checked point could be a question's answer.
    const isOffered =
      this.tabs.some((node) => node.dataset.tab === chosen) && !(chosen === "check" && player.isPredicting);
    const tab = isOffered ? chosen : "progress";
    for (const node of this.tabs) node.setAttribute("aria-pressed", node.dataset.tab === tab);
    this.progress.hidden = tab !== "progress";
    this.chooser.hidden = tab !== "check";
    const tableOf = { centroids: centroidTable, labels: labelTable, check: checkTable }[tab];
    this.table.replaceChildren(...(tableOf?.(player) ?? []));
    if (tab !== "progress") return;
    this.drawObjective();
    this.sizes.draw(player);
    if (player.look.isPlain) this.curve.node.hidden = cursor.reel.frames.filter(({ score }) => score).length < 5;
    this.curve.draw(player);
  }

  drawStory(frame) {
    const { player } = this;
    this.heading.textContent = `${player.position} · ${frame.phase.name}`;
    this.sentence.textContent = frame.sentence;
    this.note.textContent = player.isPredicting && player.coming ? "" : frame.note;
    const [isGood, headline, words] = frame.verdict ?? [];
    this.verdict.hidden = !frame.verdict;
    this.verdict.dataset.good = isGood;
    this.verdict.replaceChildren(element("b", {}, headline), ` ${words}`);
    const actions = JSON.stringify(frame.actions);
    if (actions !== this.shownActions)
      this.actions.replaceChildren(...frame.actions.map((action) => player.buttonFor(action)));
    this.shownActions = actions;
  }

  drawObjective() {
    const { cursors, pictures, look } = this.player;
    const [{ frame, reel }] = cursors;
    const { held } = pictures[0];
    const score =
      frame.means && held?.length === frame.sizes.length ? formatNumber(objectiveInHand(frame, held), 3) : frame.score;
    this.objective.textContent = objectiveLine({ reel, frame: { ...frame, score } }) || reel.method.objective;
    this.score.hidden = look.isPlain && !score;
  }
}
