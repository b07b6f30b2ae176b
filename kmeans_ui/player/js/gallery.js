// For data that is pictures: a photo in its centroids' colours, or the centroids as small tiles.

import { count, element } from "./dom.js";
import { Cursor } from "./payload.js";
import { channels, packColour, packColours } from "./shapes.js";
import { clusterName } from "./tables.js";

const OPAQUE = 255 << 24;

// Null for any other data. `layers` are its canvases, for a slide.
export function galleryFor({ view, texts }) {
  if (view.photo) return new Photo(texts);
  return view.tiles ? new Tiles(texts) : null;
}

function paintPixels(canvas, [height, width], paint) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const image = new ImageData(width, height);
  paint(new Uint32Array(image.data.buffer));
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

// One of the tiles in `inks`, as dark ink on white.
export function tile(inks, which, size) {
  return paintPixels(element("canvas", { class: "km-tile" }), size, (pixels) => {
    for (let i = 0; i < pixels.length; i++) {
      const grey = 255 - inks[which * pixels.length + i];
      pixels[i] = packColour(grey, grey, grey) | OPAQUE;
    }
  });
}

class Tiles {
  constructor(texts) {
    this.strip = element("div", { class: "km-tiles", role: "img", "aria-label": texts.tiles });
    this.nodes = [element("p", { class: "km-caption", "aria-hidden": "true" }, texts.tiles), this.strip];
  }

  draw(view, { frame }, look) {
    this.layers = count(frame.centroids.length / 2).map((k) => tile(frame.tiles, k, view.tileSize));
    this.strip.replaceChildren(...this.layers.map((canvas, k) => element("div", {}, canvas, clusterName(look, k))));
  }
}

class Photo {
  constructor(texts) {
    const canvas = (name) => element("canvas", { role: "img", "aria-label": texts[name] });
    this.layers = [canvas("repainted"), canvas("original")];
    this.palette = element("div", { class: "km-palette", role: "img", "aria-label": texts.palette });
    this.saving = element("p", { class: "km-quiet" });
    this.nodes = [
      element("figure", { class: "km-repainted" }, this.layers[0], this.palette, this.saving),
      element(
        "figure",
        { class: "km-original" },
        this.layers[1],
        element("figcaption", { class: "km-quiet" }, texts.original),
      ),
    ];
  }

  draw({ photo }, { reel, frame, index }, look) {
    const [repainted, original] = this.layers;
    if (photo !== this.photo) {
      paintPixels(original, photo.size, (pixels) =>
        pixels.set(packColours(photo.pixels).map((colour) => colour | OPAQUE)),
      );
    }
    if (reel !== this.reel)
      this.cursor = new Cursor({ frames: reel.frames.map((each) => each.pixels) }, photo.pixels.length / 3);
    if (frame === this.frame) return;
    Object.assign(this, { photo, reel, frame });
    // At the start, each pixel already takes the colour that the first assign will give it.
    this.cursor.seek(
      Math.max(
        index,
        reel.frames.findIndex((each) => each.pixels.labels),
        0,
      ),
    );
    const { labels } = this.cursor;
    const colours = new Uint32Array(256);
    colours.set(frame.colours.map((hex) => packColour(...channels(hex)) | OPAQUE));
    paintPixels(repainted, photo.size, (pixels) => {
      for (let i = 0; i < pixels.length; i++) pixels[i] = colours[labels[i]];
    });
    this.palette.replaceChildren(
      ...frame.colours.map((colour) => element("i", { style: `background:${colour}`, title: colour })),
    );
    this.saving.textContent = look.isPlain ? "" : frame.saving;
  }
}
