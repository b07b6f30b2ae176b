// The points, on a canvas: as shapes while few are in view, otherwise as a raster.
// The raster notes once which point owns each pixel, so a step costs the same for any number.

import { channels, packColour, traceShape } from "./shapes.js";

const MOST_SHAPES = 2500;
const MOST_OUTLINED = 3000;

export class PointLayer {
  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
  }

  layOut(view, viewport, density, magnify) {
    const total = view.x.length;
    const [left, top] = viewport.toPixels(view.origin);
    const factor = view.unit / viewport.pixel;
    const [across, down] = [new Float32Array(total), new Float32Array(total)];
    Object.assign(this, { across, down });
    const visible = new Uint32Array(total);
    const { width, height } = viewport;
    const { x, y } = view;
    let seen = 0;
    for (let row = 0; row < total; row++) {
      across[row] = left + x[row] * factor;
      down[row] = top - y[row] * factor;
      if (across[row] >= 0 && across[row] < width && down[row] >= 0 && down[row] < height) visible[seen++] = row;
    }
    this.visible = visible.subarray(0, seen);
    const room = Math.min(1, Math.sqrt(Math.min(width, height) / 520));
    this.radius = magnify * room * Math.max(0.5, Math.min(7, 17 / Math.max(seen, 1) ** 0.25));
    this.density = seen > MOST_SHAPES ? Math.min(density, 1.5) : density;
    this.canvas.width = Math.ceil(width * this.density);
    this.canvas.height = Math.ceil(height * this.density);
    this.context.scale(this.density, this.density);
    this.raster = seen > MOST_SHAPES ? this.claimPixels() : null;
  }

  claimPixels() {
    const { across, down, visible, density } = this;
    const { width, height } = this.canvas;
    const side = Math.max(1, Math.round(1.6 * this.radius * density));
    const owners = new Int32Array(width * height).fill(-1);
    for (let i = 0; i < visible.length; i++) {
      const row = visible[i];
      const left = Math.max(0, Math.min(width - side, (across[row] * density - side / 2 + 0.5) | 0));
      const top = Math.max(0, Math.min(height - side, (down[row] * density - side / 2 + 0.5) | 0));
      for (let line = top; line < top + side; line++) {
        for (let pixel = line * width + left, end = pixel + side; pixel < end; pixel++) owners[pixel] = row;
      }
    }
    return { owners, image: new ImageData(width, height) };
  }

  // `groups` gives each point's entry in `style`, unless `style.own` has a colour for each point.
  // The `switched` rows stand out.
  paint(groups, style, switched, ink) {
    const standOut = switched?.length > 0;
    if (this.raster) this.paintRaster(groups, style, switched);
    else {
      this.context.clearRect(0, 0, this.canvas.width / this.density, this.canvas.height / this.density);
      this.paintShapes(this.visible, groups, style, this.radius, standOut ? 0.6 : 0.85);
    }
    if (standOut && switched.length <= MOST_OUTLINED) {
      const few = switched.length <= 300;
      const radius = this.raster ? this.radius + (few ? 2.5 : 1) : this.radius * 1.45;
      this.paintShapes(switched, groups, style, radius, 1, (few || !this.raster) && ink);
    }
  }

  paintShapes(rows, groups, style, radius, opacity, outline) {
    const { context, across, down } = this;
    context.globalAlpha = opacity;
    context.lineWidth = Math.min(1.6, radius / 3);
    context.strokeStyle = outline;
    let current = -1;
    // One small path a point: a canvas fills those far faster than one path with many parts.
    for (const row of rows) {
      const group = groups[row];
      const own = style.own?.[row];
      if (style.own) context.fillStyle = `rgb(${own & 255} ${(own >> 8) & 255} ${own >> 16})`;
      else if (group !== current) context.fillStyle = style.colours[group];
      current = group;
      context.beginPath();
      traceShape(context, style.symbols[group], across[row], down[row], radius * (style.sizes?.[group] ?? 1));
      context.fill();
      if (outline) context.stroke();
    }
    context.globalAlpha = 1;
  }

  paintRaster(groups, style, switched) {
    const { owners, image } = this.raster;
    const pixels = new Uint32Array(image.data.buffer);
    style.packed ??= Uint32Array.from(style.colours, (hex) => packColour(...channels(hex)));
    const { packed, own } = style;
    const opacity = new Uint8Array(groups.length).fill(switched?.length ? 130 : 225);
    if (switched) for (let i = 0; i < switched.length; i++) opacity[switched[i]] = 255;
    for (let pixel = 0; pixel < owners.length; pixel++) {
      const row = owners[pixel];
      if (row >= 0) pixels[pixel] = (own ? own[row] : packed[groups[row]]) | (opacity[row] << 24);
    }
    this.context.putImageData(image, 0, 0);
  }

  // The row drawn closest to a pixel, or -1 if none is within reach.
  rowNear([x, y], reach) {
    let [best, closest] = [-1, reach * reach];
    const { across, down, visible } = this;
    for (let i = 0; i < visible.length; i++) {
      const row = visible[i];
      const squared = (across[row] - x) ** 2 + (down[row] - y) ** 2;
      if (squared <= closest) [best, closest] = [row, squared];
    }
    return best;
  }
}
