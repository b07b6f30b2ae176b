// The step, the switches and the kind of explanation, as the address spells them.

const SWITCHES = { cells: "cells", lines: "lines", squares: "squares", labels: "byTruth" };

export function switchesFrom(names) {
  return Object.fromEntries(Object.entries(SWITCHES).map(([name, key]) => [key, names.includes(name)]));
}

// What the visitor has chosen to see, on every page.
export function choicesOf(display) {
  return { show: Object.keys(SWITCHES).filter((name) => display[SWITCHES[name]]), explain: display.explain };
}

// A default is null, and stays out of the address.
export function addressNotes({ step, display, show: { options } }) {
  const show = choicesOf(display).show.join();
  const explain = display.explain === "words" ? null : display.explain;
  return { step: step || null, ...(!options.switches && { show: show === "cells" ? null : show, explain }) };
}
