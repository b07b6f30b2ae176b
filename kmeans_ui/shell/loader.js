// All the script that a rerun sends for a component. It loads the rest once, from files.

function load(src) {
  globalThis.kmeansParts ??= {};
  kmeansParts[src] ??= new Promise((onload, fail) => {
    const onerror = () => {
      delete kmeansParts[src]; // the next rerun tries again
      fail(new Error(`${src} could not be loaded`));
    };
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  return kmeansParts[src];
}

export default async function (component) {
  await Promise.all("@files@".split(" ").map(load));
  return kmeansParts["@name@"](component);
}
