// What the step does, in words, as a formula, or as the line of code that runs.

import { button, element } from "./dom.js";

// The formulas come from the player's own source, never from a visitor.
function typeset(markup) {
  const node = element("div", { class: "km-maths", lang: "en" });
  node.innerHTML = markup;
  return node;
}

export class Explanation {
  constructor(player, method) {
    const { texts } = player;
    Object.assign(this, { words: element("p"), ended: texts.ended });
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
    this.lines = method.code.split("\n").map((line) => {
      const kind = /^\s*("""|#)/.test(line) && "km-quiet";
      return element("div", { class: kind, style: `--km-indent:${line.search(/\S|$/)}ch` }, line.trim() || " ");
    });
    this.parts = {
      words: this.words,
      maths: element(
        "div",
        {},
        this.formulas.map(([, node]) => node),
        derivation,
      ),
      code: element(
        "div",
        { class: "km-code", lang: "en", tabindex: 0, role: "group", "aria-label": texts.explain_code },
        this.lines,
      ),
    };
    this.choices = Object.keys(this.parts).map((explain) =>
      button(texts[`explain_${explain}`], () => player.change({ explain }), { value: explain }),
    );
    const chooser = element("div", { class: "km-choices", role: "group", "aria-label": texts.explain }, this.choices);
    this.node = element("div", { class: "km-explanation" }, chooser, Object.values(this.parts));
  }

  draw({ frame, reel }, explain) {
    for (const node of this.choices) node.setAttribute("aria-pressed", node.value === explain);
    for (const [name, node] of Object.entries(this.parts)) node.hidden = name !== explain;
    // At the end, the verdict has the room.
    this.words.textContent = frame.verdict ? this.ended : frame.phase.words;
    for (const [phase, node] of this.formulas) node.hidden = phase !== frame.phase.name;
    if (explain !== "code") return;
    this.running?.removeAttribute("aria-current");
    this.running = this.lines[frame.converged ? reel.method.lastLine : frame.phase.line];
    if (!this.running) return;
    this.running.setAttribute("aria-current", "step");
    const { code } = this.parts;
    const below = this.running.offsetTop - code.scrollTop;
    if (below < 0 || below > code.clientHeight - 40) code.scrollTop = this.running.offsetTop - code.clientHeight / 4;
  }
}
