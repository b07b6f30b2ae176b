// Paints one reel's steps onto a canvas, out of sight, with the same parts as the screen.

import { element } from "./dom.js";
import { galleryFor } from "./gallery.js";
import { Cursor } from "./payload.js";
import { Picture } from "./picture.js";

export class Easel {
  constructor(player, reel, look, width, height) {
    const { show, root } = player;
    const { view } = show;
    Object.assign(this, { player, look, cursor: new Cursor(reel, view.x.length), gallery: galleryFor(show) });
    // Rectangles are [left, top, width, height]. A small photo has no room for anything beside it.
    const third = width / 3;
    this.rectangles = { picture: [0, 0, width, height] };
    if (view.photo && width < 1000) this.rectangles = { repainted: [0, 0, width, height] };
    else if (view.photo) {
      this.rectangles = {
        repainted: [0, 0, 2 * third - 16, height],
        original: [2 * third, 0, third, height / 2 - 8],
        picture: [2 * third, height / 2, third, height / 2],
      };
    } else if (view.tiles) {
      const side = Math.min(height / 6, width / show.k);
      this.rectangles = { tiles: [0, 0, width, side], picture: [0, side, width, height - side] };
    }
    this.picture = new Picture();
    const [, , wide, tall] = this.rectangles.picture ?? [0, 0, 100, 100];
    this.picture.node.style.cssText = `position:fixed;left:-9999px;width:${wide}px;height:${tall}px`;
    root.append(this.picture.node);
    this.picture.layOut(view, this.cursor, look, player.box, 1);
  }

  // Returns the glide that leads there.
  seek(step) {
    const { cursor, picture, player } = this;
    cursor.seek(step);
    const glide = picture.glide();
    this.gallery?.draw(player.show.view, cursor, this.look);
    picture.draw(player.shown);
    return glide;
  }

  async paint(context, left, top) {
    const { picture, gallery, look } = this;
    const at = (name) => this.rectangles[name]?.map((value, i) => value + ([left, top][i] ?? 0));
    if (at("tiles")) paintTiles(context, gallery.layers, look.colours, at("tiles"));
    if (at("original")) paintWithin(context, gallery.layers[1], at("original"));
    if (at("repainted")) paintPhoto(context, gallery.layers[0], this.cursor.frame.colours, at("repainted"));
    if (!at("picture")) return;
    const [x, y] = at("picture");
    for (const layer of [picture.backdrop, picture.points.canvas, picture.overlay])
      context.drawImage(layer, x + picture.margin.l, y + picture.margin.t);
    // Plotly.toImage would plot everything again, which takes ten times as long.
    for (const layer of picture.chart.querySelectorAll("svg.main-svg")) {
      const image = element("img", {
        src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(layer))}`,
      });
      await image.decode();
      context.drawImage(image, x, y);
    }
  }

  destroy() {
    this.picture.destroy();
    this.picture.node.remove();
  }
}

function paintWithin(context, image, [left, top, width, height]) {
  const scale = Math.min(width / image.width, height / image.height);
  const [wide, tall] = [image.width * scale, image.height * scale];
  const rectangle = [left + (width - wide) / 2, top + (height - tall) / 2, wide, tall];
  context.drawImage(image, ...rectangle);
  return rectangle;
}

function paintPhoto(context, image, colours, [left, top, width, height]) {
  const strip = height / 14;
  const [x, y, wide, tall] = paintWithin(context, image, [left, top, width, height - strip]);
  colours.forEach((colour, k) => {
    context.fillStyle = colour;
    context.fillRect(x + (wide * k) / colours.length, y + tall + 3, wide / colours.length, strip - 3);
  });
}

function paintTiles(context, tiles, colours, [left, top, width, side]) {
  context.imageSmoothingEnabled = false;
  tiles.forEach((tile, k) => {
    const x = left + (width - side * tiles.length) / 2 + side * k;
    context.fillStyle = colours[k];
    context.fillRect(x + side * 0.03, top, side * 0.94, side * 0.94);
    context.drawImage(tile, x + side * 0.09, top + side * 0.06, side * 0.82, side * 0.82);
  });
  context.imageSmoothingEnabled = true;
}
