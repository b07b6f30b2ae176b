// The two ways in: as a Streamlit component, and in a page of its own, saved or in a notebook.

import { element } from "./dom.js";
import { unpack, withMethods } from "./payload.js";
import { Player } from "./player.js";

const scenes = new WeakMap();

function currentScene() {
  const bytes = globalThis.kmeansScene;
  if (bytes && !scenes.has(bytes)) scenes.set(bytes, unpack(bytes));
  return scenes.get(bytes);
}

// Streamlit calls the result for each new payload, and calls what that returns when the player leaves.
export function mounter(styles) {
  return async ({ data, parentElement: parent }) => {
    parent.latest = data;
    const unzipped = new Response(new Blob([data]).stream().pipeThrough(new DecompressionStream("gzip")));
    const bytes = new Uint8Array(await unzipped.arrayBuffer());
    const run = unpack(bytes);
    // The tab and the scene are components too, and may arrive after this one.
    while (parent.latest === data && !(globalThis.kmeansTab && currentScene()?.scene === run.scene)) {
      await new Promise((resolve) => addEventListener("kmeans-arrival", resolve, { once: true }));
    }
    if (parent.latest !== data) return;
    if (!parent.player) parent.append(element("style", {}, styles));
    parent.player ??= new Player(parent, { tab: globalThis.kmeansTab });
    parent.player.receive(withMethods({ ...currentScene(), ...run }), [globalThis.kmeansScene, bytes]);
    // Streamlit also calls this when a second payload overtakes the first.
    return () => parent.isConnected || parent.player.destroy();
  };
}

export function playAlone(bytes) {
  const show = withMethods(unpack(bytes));
  Object.assign(show.options, { handsOn: false, movable: false, movableRow: null });
  show.check = null;
  document.documentElement.lang = show.language;
  new Player(document.querySelector("main"), null).load(show, [bytes]);
}
