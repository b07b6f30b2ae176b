// One stroke of the spray brush or the eraser. Python applies it; this collects and previews it.

import { paintOutlines } from "./backdrop.js";
import { between, gap } from "./geometry.js";

const BRUSH_PIXELS = 22;

export function startStroke(picture, start, erases, onDrop) {
  const { viewport, look } = picture;
  const context = picture.overlay.getContext("2d");
  const marks = [];
  let last = start;

  const disc = (pixels, radius) => {
    context.beginPath();
    context.arc(...pixels, radius, 0, 2 * Math.PI);
    context.fill();
  };
  const mark = (pixels, ...more) =>
    marks.push([...viewport.toData(pixels), ...more].map((value) => viewport.rounded(value)));
  const dab = ([x, y]) => {
    context.fillStyle = erases ? look.paper : look.faint;
    if (erases) {
      mark([x, y], BRUSH_PIXELS * viewport.pixel);
      return disc([x, y], BRUSH_PIXELS);
    }
    for (let drop = 0; drop < 3; drop++) {
      const [angle, reach] = [2 * Math.PI * Math.random(), BRUSH_PIXELS * Math.sqrt(Math.random())];
      const pixels = [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
      mark(pixels);
      disc(pixels, 4);
    }
  };
  dab(start);

  return {
    move(pixels) {
      const spacing = BRUSH_PIXELS / 2;
      while (gap(last, pixels) >= spacing) {
        last = between(last, pixels, spacing / gap(last, pixels));
        dab(last);
      }
    },
    drop: () => onDrop(marks),
    cancel: () => paintOutlines(picture),
  };
}
