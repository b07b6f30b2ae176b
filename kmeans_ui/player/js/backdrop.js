// The canvases around a picture's points. Beneath: tinted regions, names, and lines or squares to
// the centroids. Above: the regions' outlines and the centroids' trails.

import { NO_LABEL, rowName, rowNumber } from "./payload.js";

export const MOST_LINES = 600;
const MOST_NAMED = 30;

// `regions` are polygons and `sites` the centroids, in pixels.
export function paintBackdrop(picture, regions, sites) {
  const { backdrop, look, viewport, view, display } = picture;
  const context = backdrop.getContext("2d");
  context.clearRect(0, 0, viewport.width + 1, viewport.height + 1);
  context.globalAlpha = 0.09;
  regions.forEach((region, k) => {
    context.fillStyle = look.colours[k];
    context.beginPath();
    for (const corner of region) context.lineTo(...corner);
    context.fill();
  });
  if (view.x.length <= MOST_NAMED && look.namesPoints) paintNames(context, picture);
  if (display.lines || display.squares) paintDistances(context, picture, sites);
}

export function paintOutlines({ overlay, look, viewport, outlines: { cells, ellipses, trails, starts } }) {
  const context = overlay.getContext("2d");
  context.clearRect(0, 0, viewport.width + 1, viewport.height + 1);
  const stroke = (paths, strokeStyle, width, areClosed) => {
    Object.assign(context, { strokeStyle, lineWidth: width * look.magnify });
    for (const path of paths) {
      context.beginPath();
      for (const corner of path) context.lineTo(...corner);
      if (areClosed) context.closePath();
      context.stroke();
    }
  };
  stroke(cells, look.faint, 1, true);
  stroke(ellipses, look.ink, 1.2, true);
  context.globalAlpha = 0.75;
  stroke(trails, look.ink, 1.5, false);
  Object.assign(context, { globalAlpha: 1, fillStyle: look.paper });
  for (const start of starts) {
    context.beginPath();
    context.arc(...start, 3.5 * look.magnify, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
}

// So that a line of homework can be matched with its point.
function paintNames(context, { look: { ink, font, magnify }, points: { across, down, visible }, view, viewport }) {
  Object.assign(context, { globalAlpha: 0.9, fillStyle: ink, font: `${13 * magnify}px ${font}` });
  for (const row of visible) {
    const name = rowName(view, row).slice(0, 20) || `#${rowNumber(view, row)}`;
    const [away, { width }] = [12 * magnify, context.measureText(name)];
    const left = across[row] + away + width < viewport.width ? across[row] + away : across[row] - away - width;
    context.fillText(name, left, Math.max(down[row] - 9 * magnify, away));
  }
}

function paintDistances(context, { look, cursor: { labels }, points: { across, down }, display }, sites) {
  const drawn = Math.min(labels.length, MOST_LINES);
  for (let line = 0; line < drawn; line++) {
    // An irrational stride cannot fall in step with the order of the rows.
    const row = drawn === labels.length ? line : Math.floor(((line * Math.SQRT2) % 1) * labels.length);
    if (labels[row] === NO_LABEL || !sites[labels[row]]) continue;
    const [x, y] = sites[labels[row]];
    const [dx, dy] = [across[row] - x, down[row] - y];
    context.strokeStyle = context.fillStyle = look.colours[labels[row]];
    context.beginPath();
    context.moveTo(x, y);
    context.lineTo(x + dx, y + dy);
    context.globalAlpha = 0.45;
    context.stroke();
    if (!display.squares) continue;
    context.lineTo(x + dx + dy, y + dy - dx);
    context.lineTo(x + dy, y - dx);
    context.globalAlpha = Math.min(0.14, 0.4 / Math.sqrt(drawn));
    context.fill();
    context.closePath();
    context.globalAlpha = Math.min(0.6, 2 / Math.sqrt(drawn));
    context.stroke();
  }
}
