// Keeps the step and the switches in the address, without asking the server.

const SWITCHES = { cells: "cells", lines: "lines", labels: "byTruth" };
let addressTimer;

export function switchesFrom(names) {
  return Object.fromEntries(Object.entries(SWITCHES).map(([name, key]) => [key, names.includes(name)]));
}

export function noteInAddress({ root, step, display }) {
  const { pathname } = location;
  const shown = Object.keys(SWITCHES)
    .filter((name) => display[SWITCHES[name]])
    .join();
  const write = () => {
    clearTimeout(addressTimer);
    if (!root.isConnected || location.pathname !== pathname) return;
    const url = new URL(location.href);
    for (const [name, value, usual] of [
      ["step", step, 0],
      ["show", shown, "cells"],
    ]) {
      if (value === usual) url.searchParams.delete(name);
      else url.searchParams.set(name, value);
    }
    history.replaceState(history.state, "", url);
  };
  // Browsers limit how often the address may change, and a scrubber is faster than that.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(write, 120);
  root.updateAddress = write; // for "Copy link", which cannot wait
}
