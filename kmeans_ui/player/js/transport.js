// Back, Next, Play, the scrubber, and the keys that do the same.

import { button, element, fill, iconButton } from "./dom.js";

const SPEEDS = [0.5, 1, 2, 4, 8];

export class Transport {
  constructor(player) {
    this.player = player;
    const { texts } = player;
    this.first = iconButton("«", texts.first, () => player.jump(0));
    this.back = button(texts.back, () => player.back());
    this.next = button("", () => player.next(), { class: "km-primary" });
    this.end = iconButton("»", texts.last, () => player.jump(player.last));
    this.play = button("", () => player.togglePlay(), { class: "km-play" });
    const speed = element(
      "select",
      { "aria-label": texts.speed, title: texts.speed, change: () => player.change({ speed: Number(speed.value) }) },
      SPEEDS.map((value) => element("option", { value, selected: value === player.display.speed }, `${value}×`)),
    );
    this.scrubber = element("input", {
      type: "range",
      min: 0,
      "aria-label": texts.step_axis,
      input: () => player.jump(this.scrubber.valueAsNumber),
    });
    this.position = element("span", { class: "km-position" });
    const { first, back, next, end, play, scrubber, position } = this;
    this.node = element("div", { class: "km-transport" }, first, back, next, end, play, speed, scrubber, position);
  }

  draw() {
    const { step, last, texts, coming, playing, tools } = this.player;
    this.next.textContent = tools.quiz.question ? texts.next_skip : (coming?.phase.button ?? texts.next_none);
    this.play.textContent = playing ? texts.pause : texts.play;
    // `disabled` would throw a keyboard user's focus away at either end.
    for (const node of [this.first, this.back]) node.setAttribute("aria-disabled", step === 0);
    for (const node of [this.next, this.end]) node.setAttribute("aria-disabled", step === last);
    this.scrubber.max = last;
    this.scrubber.value = step;
    this.scrubber.setAttribute("aria-valuetext", fill(texts.step_of, { step, last }));
    this.position.textContent = `${step} / ${last}`;
  }
}

const OWN_KEYS =
  "input:not([type=checkbox], [type=file]), textarea, select, [role=slider], [role=tab], [role=radio], [role=option], [role=grid], canvas";

export function listenToKeys(player, signal) {
  // After a click, space plays. After Tab, it presses the focused control, as keyboard users expect.
  let tabbing = false;
  document.addEventListener("pointerdown", () => (tabbing = false), { signal, capture: true });
  const onKey = (event) => {
    const { key, target } = event;
    tabbing ||= key === "Tab";
    if (key === "Escape") return player.escape();
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    const clicker = player.display.presenting && key.startsWith("Page");
    const onScrubber = target === player.transport.scrubber && key === " ";
    if (target.closest?.(OWN_KEYS) && !clicker && !onScrubber) return;
    if (key === " " && tabbing && target.closest("button, summary, input, a") && !onScrubber) return;
    const action = {
      ArrowRight: () => player.next(),
      ArrowLeft: () => player.back(),
      " ": () => player.togglePlay(),
      ...(clicker && { PageDown: () => player.next(), PageUp: () => player.back() }),
    }[key];
    if (!action) return;
    event.preventDefault();
    if (key === " " && !tabbing) target.blur?.();
    action();
  };
  document.addEventListener("keydown", onKey, { signal });
}
