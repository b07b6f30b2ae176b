// The switches and menus above the picture.

import { button, element, fill } from "./dom.js";
import { MOST_LINES } from "./picture.js";
import { savePage, savePicture } from "./save.js";

export class Toolbar {
  constructor(player) {
    const { texts, show, display, tools } = player;
    const { view, options } = show;
    this.player = player;
    const toggle = (name, label) =>
      element(
        "label",
        { title: name === "cells" && texts.cells_about },
        element("input", {
          type: "checkbox",
          checked: display[name],
          change: ({ target }) => player.change({ [name]: target.checked }),
        }),
        label,
      );
    const item = (label, click, whyNot) => [
      button(label, click, { disabled: Boolean(whyNot) }),
      whyNot && element("p", { class: "km-quiet" }, whyNot),
    ];
    const handsOn = [
      item(texts.place, () => tools.use("place"), options.whyNotMovable),
      item(texts.draw, () => tools.use("spray"), options.whyNotDrawable),
      item(texts.check, () => player.change({ tab: "check" })),
      item(texts.predict, () => tools.use("predict")),
    ];
    const saving = [
      item(texts.save_picture, () => savePicture(player)),
      player.online && item(texts.save_page, () => savePage(player)),
    ];
    this.undo = button(texts.undo, () => player.emit({ type: "undo" }));
    this.present = button("", () => player.present(!display.presenting));
    this.node = element(
      "div",
      { class: "km-toolbar" },
      view.flat && options.side !== "story" && toggle("cells", texts.cells),
      options.side !== "story" &&
        toggle("lines", view.x.length > MOST_LINES ? fill(texts.some_lines, { count: MOST_LINES }) : texts.lines),
      view.truth && options.side !== "story" && toggle("byTruth", texts.by_truth),
      element("span", { class: "km-spacer" }),
      options.focus && button(texts.zoom_on_spot, () => player.zoom(player.show.options.focus)),
      this.undo,
      options.handsOn && menu(texts.hands_on, handsOn),
      menu(texts.save, saving),
      this.present,
    );
  }

  draw() {
    const { show, display, texts, online } = this.player;
    this.undo.hidden = !(show.options.handsOn && online?.tab.canUndo);
    this.present.textContent = display.presenting ? texts.stop_presenting : texts.present;
  }
}

function menu(label, items) {
  const list = element("div", { click: ({ target }) => target.closest("button") && close() }, items.flat());
  const summary = element("summary", {}, label);
  const node = element("details", { class: "km-menu" }, summary, list);
  function close() {
    node.open = false;
    if (list.contains(document.activeElement)) summary.focus();
  }
  node.addEventListener("focusout", ({ relatedTarget }) => {
    // Safari gives a clicked button no focus, so a pointer over the menu keeps it open.
    if (!node.contains(relatedTarget) && !list.matches(":hover")) node.open = false;
  });
  node.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  return node;
}
