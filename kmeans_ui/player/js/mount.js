// The two ways in: as a Streamlit component, and in a page of its own, saved or in a notebook.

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
export async function mount({ data, parentElement }) {
  const show = unpack(data);
  await loadPlotly(show.plotlyUrl);
  // The tab is a component too, and may load after this one.
  if (!globalThis.kmeansTab) await new Promise((resolve) => addEventListener("kmeans-tab", resolve, { once: true }));
  parentElement.player ??= new Player(parentElement, { tab: globalThis.kmeansTab });
  const { player } = parentElement;
  player.receive(show, data);
  // Streamlit also calls this when a second payload overtakes the first.
  return () => parentElement.isConnected || player.destroy();
}

export function playAlone(bytes) {
  const show = unpack(bytes);
  Object.assign(show.options, { handsOn: false, movable: false, movableRow: null });
  show.check = null;
  document.documentElement.lang = show.language;
  new Player(document.querySelector("main"), null).load(show, bytes);
}
