// What stands beside the picture: the sentence, the formula, the curve and the tabs.

import { Curve } from "./curve.js";
import { button, element, fill, formatNumber } from "./dom.js";
import { centroidTable, checkTable, labelTable, sizeBars } from "./tables.js";

export function objectiveLine({ frame, reel }) {
  if (frame.objective === null && !frame.sizes) return "";
  return `${reel.method.symbol} = ${formatNumber(frame.objective ?? Number.NaN, 9)}`;
}

// The formulas come from the player's own source, never from a visitor.
function typeset(markup) {
  const node = element("div", { class: "km-maths", lang: "en" });
  node.innerHTML = markup;
  return node;
}

export class Side {
  constructor(player) {
    this.player = player;
    const { texts, show } = player;
    const { method } = show.reels[0];
    this.curve = new Curve();
    this.objective = element("b");
    const curveTitle = element(
      "p",
      { class: "km-curve-title" },
      this.objective,
      element("span", { class: "km-quiet" }, method.objective),
    );
    if (show.options.side === "curve") {
      this.node = element(
        "div",
        { class: "km-side" },
        element("p", { class: "km-quiet" }, method.curve),
        this.curve.legend,
        this.curve.node,
      );
      return;
    }
    this.heading = element("p", { class: "km-heading" });
    this.sentence = element("p", { class: "km-sentence" });
    this.note = element("p", { class: "km-note" });
    this.lesson = button(texts.lesson_link, () => player.emit({ type: "lesson" }), { class: "km-link", role: "link" });
    this.formulas = Object.values(method.phases).map(({ name, formula, about }) => [
      name,
      element("div", {}, typeset(formula), element("p", { class: "km-quiet" }, about)),
    ]);
    const derivation = element(
      "details",
      { class: "km-derivation" },
      element("summary", {}, method.question),
      method.derivation.flatMap(([words, markup]) => [element("p", {}, words), typeset(markup)]),
    );
    this.sizes = element("div");
    this.table = element("div");
    this.progress = element(
      "div",
      {},
      curveTitle,
      this.curve.node,
      element("p", { class: "km-quiet" }, texts.sizes),
      this.sizes,
    );
    this.chooser = this.checkChooser();
    const tabs = { progress: true, centroids: true, labels: show.view.truth, check: show.options.handsOn };
    this.tabs = Object.keys(tabs)
      .filter((name) => tabs[name])
      .map((name) => button(texts[`tab_${name}`], () => player.change({ tab: name }), { "data-tab": name }));
    this.story = element("div", { class: "km-story" }, this.heading, this.sentence, this.note, this.lesson);
    this.node = element(
      "div",
      { class: "km-side", tabindex: 0, role: "group", "aria-label": texts.details },
      this.story,
      show.options.side === "full" && [
        element(
          "div",
          { class: "km-formula" },
          this.formulas.map(([, node]) => node),
        ),
        derivation,
      ],
      show.options.side !== "story" && [
        element("div", { class: "km-tabs" }, this.tabs),
        this.progress,
        this.chooser,
        this.table,
      ],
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
    if (!this.story) return this.curve.draw(player);
    const { texts, show, display } = player;
    const { frame } = player.cursors[0];
    this.heading.textContent = `${fill(texts.step_of, { step: player.step, last: player.last })} · ${frame.phase.name}`;
    this.sentence.textContent = frame.sentence;
    this.note.textContent = frame.note;
    this.lesson.hidden = !(show.options.handsOn && frame.empty.length);
    for (const [phase, node] of this.formulas) node.hidden = phase !== frame.phase.name;
    const tab = this.tabs.some((node) => node.dataset.tab === display.tab) ? display.tab : "progress";
    for (const node of this.tabs) node.setAttribute("aria-pressed", node.dataset.tab === tab);
    this.progress.hidden = tab !== "progress";
    this.chooser.hidden = tab !== "check";
    const tableOf = { centroids: centroidTable, labels: labelTable, check: checkTable }[tab];
    this.table.replaceChildren(...(tableOf?.(player) ?? []));
    if (tab !== "progress") return;
    this.objective.textContent = objectiveLine(player.cursors[0]) || show.reels[0].method.symbol;
    const bars = [player.cursors[0].frame.sizes].join();
    if (bars !== this.bars) this.sizes.replaceChildren(...sizeBars(player));
    this.bars = bars;
    this.curve.draw(player);
  }

  destroy() {
    this.curve.destroy();
  }
}
