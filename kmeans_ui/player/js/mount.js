// The two ways in: as a Streamlit component, and in a saved page.

import { element } from "./dom.js";
import { unpack } from "./payload.js";
import { Player } from "./player.js";

let plotlyLoading;

function loadPlotly(src) {
  plotlyLoading ??= new Promise((load, fail) => {
    const error = () => {
      plotlyLoading = null;
      fail(new Error("plotly.js could not be loaded"));
    };
    document.head.append(element("script", { src, load, error }));
  });
  return plotlyLoading;
}

// Streamlit calls this again for each new payload, and calls the result when the player leaves.
export async function mount({ data, parentElement }, library) {
  const show = unpack(data);
  await loadPlotly(show.plotlyUrl);
  const styles = parentElement.querySelector("style").textContent;
  parentElement.player ??= new Player(parentElement, { library, styles, tab: globalThis.kmeansTab });
  const { player } = parentElement;
  player.receive(show, data);
  // Streamlit also calls this when a second payload overtakes the first.
  return () => parentElement.isConnected || player.destroy();
}

export async function playAlone(dataUrl, { step, ...display }) {
  const bytes = new Uint8Array(await (await fetch(dataUrl)).arrayBuffer());
  const show = unpack(bytes);
  Object.assign(show, { cue: { step }, check: null });
  Object.assign(show.options, { handsOn: false, movable: false, roomBelow: 12 });
  const player = new Player(document.querySelector("main"), null);
  Object.assign(player.display, display);
  player.load(show, bytes);
}
