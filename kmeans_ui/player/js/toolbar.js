// The switches and menus above the picture.

import { MOST_LINES } from "./backdrop.js";
import { button, element, fill, iconButton } from "./dom.js";
import { scaledBox } from "./geometry.js";
import { save, saveAnimation, saveFigure, savePage, savePicture } from "./save.js";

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
    const saver = (label, make) => item(label, () => save(player, make));
    const saving = [
      saver(texts.save_picture, savePicture),
      player.last > 0 && saver(texts.save_figure, saveFigure),
      player.last > 0 && player.online && saver(texts.save_animation, saveAnimation),
      player.online && saver(texts.save_page, savePage),
    ];
    const canPredict = !options.handsOn && show.reels[0].frames.some(({ question }) => question);
    this.undo = button(texts.undo, () => player.emit({ type: "undo" }));
    this.present = button("", () => player.present(!display.presenting));
    const zoomBy = (factor) => () => player.zoom(scaledBox(player.box, factor));
    this.zoomOut = iconButton("⤢", texts.zoom_reset, () => player.zoom(null));
    const isPlain = options.side === "plain";
    const lines = view.x.length > MOST_LINES ? fill(texts.some_lines, { count: MOST_LINES }) : texts.lines;
    const switches = [
      view.flat && toggle("cells", texts.cells),
      toggle("lines", lines),
      view.truth && toggle("byTruth", texts.by_truth),
    ];
    this.node = element(
      "div",
      { class: "km-toolbar" },
      !options.switches && options.side !== "story" && !view.photo && menu(texts.show, switches),
      options.handsOn && menu(texts.hands_on, handsOn),
      canPredict && button(texts.predict_short, () => tools.use("predict")),
      this.undo,
      options.focus && button(texts.zoom_on_spot, () => player.zoom(player.show.options.focus)),
      element("span", { class: "km-spacer" }),
      this.zoomOut,
      !isPlain && [iconButton("+", texts.zoom_in, zoomBy(0.5)), iconButton("−", texts.zoom_out, zoomBy(2))],
      !isPlain && menu(texts.save, saving),
      this.present,
    );
  }

  draw() {
    const { show, display, texts, online } = this.player;
    this.undo.hidden = !(show.options.handsOn && online?.tab.canUndo);
    this.zoomOut.hidden = !display.zoom;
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
  // A tick in a box keeps the menu open, and a touch elsewhere may not move the focus.
  node.addEventListener("toggle", () => {
    const away = ({ target }) => (node.contains(target) ? listen() : node.removeAttribute("open"));
    const listen = () => document.addEventListener("pointerdown", away, { once: true, capture: true });
    if (node.open) listen();
  });
  node.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  return node;
}
