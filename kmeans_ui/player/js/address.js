// The step and the switches, as the address spells them.

const SWITCHES = { cells: "cells", lines: "lines", labels: "byTruth" };

export function switchesFrom(names) {
  return Object.fromEntries(Object.entries(SWITCHES).map(([name, key]) => [key, names.includes(name)]));
}

export function switchedOn(display) {
  return Object.keys(SWITCHES).filter((name) => display[SWITCHES[name]]);
}

// A default is null, and stays out of the address.
export function addressNotes({ step, display }) {
  const show = switchedOn(display).join();
  return { step: step || null, show: show === "cells" ? null : show };
}
