// Back, Next, Play, the scrubber, and the keys that do the same.

import { button, element, iconButton } from "./dom.js";

const SPEEDS = [0.5, 1, 2, 4, 8];

export class Transport {
  constructor(player) {
    this.player = player;
    const { texts } = player;
    this.first = iconButton("«", texts.first, () => player.jump(0));
    this.back = button(texts.back, () => player.back());
    this.next = button("", () => (this.onward ? player.emit(this.onward[1]) : player.next()), { class: "km-primary" });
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
    this.isPlain = player.show.options.side === "plain";
    const controls = this.isPlain ? [back, next, play] : [first, back, next, end, play, speed, scrubber, position];
    this.node = element("div", { class: "km-transport" }, controls);
  }

  draw() {
    const { step, last, shownLast, position, texts, coming, playing, tools, show } = this.player;
    this.node.hidden = !last && !show.options.handsOn;
    this.play.hidden = this.isPlain && last < 7;
    this.onward = this.player.hasRested && show.options.onward;
    const words = this.onward?.[0] ?? coming?.phase.button ?? texts.next_none;
    this.next.textContent = tools.quiz.question ? texts.next_skip : words;
    this.play.textContent = playing ? texts.pause : texts.play;
    // `disabled` would throw a keyboard user's focus away at either end.
    for (const node of [this.first, this.back]) node.setAttribute("aria-disabled", step === 0);
    this.end.setAttribute("aria-disabled", step === last);
    this.next.setAttribute("aria-disabled", step === last && !this.onward);
    this.scrubber.max = last;
    this.scrubber.value = step;
    this.scrubber.setAttribute("aria-valuetext", position);
    this.scrubber.style.visibility = shownLast === null ? "hidden" : "";
    this.position.textContent = `${step} / ${shownLast ?? "?"}`;
  }
}

const FIELDS = "textarea, input:is([type=text], [type=number], [type=search], :not([type])):not([role=combobox])";
const ALWAYS_OWN_KEYS =
  "[aria-expanded=true][role=combobox], [role=option], [role=grid], [role=dialog], .km-handles, .km-stage[tabindex='0']";
const OWN_KEYS = "input:not([type=checkbox], [type=file]), select, [role=slider], [role=tab], [role=radio], canvas";

export function listenToKeys(player, signal) {
  // A control keeps its keys for a visitor who tabbed to it, or who is typing in it. After a
  // click, they step and play.
  let [tabbing, typing] = [false, false];
  const listen = (type, listener) => document.addEventListener(type, listener, { signal, capture: true });
  listen("pointerdown", ({ target }) => {
    [tabbing, typing] = [false, target.matches(FIELDS)];
  });
  listen("input", ({ target, isTrusted }) => (typing ||= isTrusted && target.matches(FIELDS)));
  listen("keydown", (event) => {
    const { key, target } = event;
    tabbing ||= key === "Tab";
    if (key === "Enter" && target.matches("input")) typing = false;
    if (key === "Escape") return player.escape();
    if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
    const clicker = player.display.presenting && key.startsWith("Page");
    const onScrubber = target === player.transport.scrubber && key === " ";
    const isTaken =
      target.closest(ALWAYS_OWN_KEYS) ||
      (target.matches(FIELDS) && (typing || tabbing || target.matches("textarea"))) ||
      (tabbing && target.closest(key === " " ? `${OWN_KEYS}, button, summary, input, a` : OWN_KEYS));
    if (isTaken && !clicker && !onScrubber) return;
    const action = {
      ArrowRight: () => player.next(),
      ArrowLeft: () => player.back(),
      " ": () => player.togglePlay(),
      ...(clicker && { PageDown: () => player.next(), PageUp: () => player.back() }),
    }[key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (key === " " && !tabbing) target.blur?.();
    action();
  });
}
