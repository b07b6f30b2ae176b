// Turns mouse, touch and keys on a picture into hovers, clicks and drags.

import { element, fill, formatNumber } from "./dom.js";
import { tile } from "./gallery.js";
import { gap } from "./geometry.js";
import { ARROWS, nudged } from "./handles.js";
import { NO_LABEL, pointAt, rowName, rowNumber } from "./payload.js";

const CLICK_PIXELS = 4;

export function listenToGestures(player, picture, signal) {
  const { node, chart } = picture;
  const { tools } = player;
  const tooltip = element("div", { class: "km-tooltip", role: "tooltip", hidden: true });
  const crosshair = element("div", { class: "km-crosshair", hidden: true });
  node.append(tooltip);
  picture.area.append(crosshair);
  let press = null;

  const hover = (event) => {
    const pixels = picture.pixelsOf(event);
    const lines = press || tools.sketching ? [] : hoverLines(player, picture, pixels);
    node.dataset.pointer = tools.pointer(picture, pixels);
    tooltip.hidden = !lines.length;
    tooltip.replaceChildren(...lines.map((line) => element("div", {}, line)));
    const [left, top] = [pixels[0] + picture.margin.l, pixels[1] + picture.margin.t];
    const away = (position, size) => (position > size / 2 ? "calc(-100% - 12px)" : "12px");
    tooltip.style.cssText = `left:${left}px;top:${top}px;translate:${away(left, node.clientWidth)} ${away(top, node.clientHeight)}`;
  };
  chart.addEventListener("pointermove", hover);
  chart.addEventListener("pointerleave", () => (tooltip.hidden = true));

  chart.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    const start = picture.pixelsOf(event);
    press = { start, moved: false, drag: tools.grab(picture, start, event.pointerType === "touch") };
    tooltip.hidden = crosshair.hidden = true;
    player.inHand = true;
    // With no mouse events to follow, Plotly starts no zoom of its own.
    if (press.drag || tools.aiming) event.preventDefault();
  });
  const claimTouch = (event) => {
    if (press?.drag) event.preventDefault();
    // A finger scrolls the page, unless the picture is zoomed in and can be panned.
    if (press?.drag || tools.aiming || !player.display.zoom) event.stopPropagation();
  };
  chart.addEventListener("touchstart", claimTouch, { capture: true, passive: false });
  const move = (event) => {
    if (!press) return;
    const pixels = picture.pixelsOf(event);
    press.moved ||= gap(pixels, press.start) > CLICK_PIXELS;
    if (press.moved) press.drag?.move(pixels);
  };
  const release = (event) => {
    if (!press) return;
    const { start, moved, drag } = press;
    press = null;
    if (event.type === "pointercancel") drag?.cancel();
    else if (drag && (moved || tools.sketching)) drag.drop();
    else if (!moved) tools.click(picture, start);
    // A finger cannot hover, so a tap tells what it is on.
    if (!moved && event.pointerType === "touch") setTimeout(() => hover(event));
    player.letGo();
  };
  document.addEventListener("pointermove", move, { signal });
  for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, release, { signal });

  // While a tool waits for a place, the arrow keys aim and Enter clicks.
  let aim = null;
  node.addEventListener("blur", () => (crosshair.hidden = true));
  node.addEventListener("keydown", (event) => {
    if (!tools.aiming || event.target !== node || !(event.key in ARROWS || event.key === "Enter")) return;
    event.preventDefault();
    aim = nudged(aim, event, picture.viewport);
    crosshair.style.cssText = `left:${aim[0]}px;top:${aim[1]}px`;
    if (event.key === "Enter") tools.click(picture, aim);
    crosshair.hidden = !tools.aiming;
  });
}

function hoverLines({ texts, show: { view }, tools }, picture, pixels) {
  const { frame, labels } = picture.cursor;
  const cluster = picture.centroidNear(pixels);
  if (cluster >= 0) {
    const size = frame.sizes && fill(texts.hover_size, { count: formatNumber(frame.sizes[cluster]) });
    const drawing = frame.tiles && tile(frame.tiles, cluster, view.tileSize);
    return [drawing, fill(texts.hover_centroid, { cluster }), size].filter(Boolean);
  }
  const row = picture.points.rowNear(pixels, 10);
  if (row < 0 || tools.tool === "place") return [];
  const percents = picture.cursor.latest("percents")?.percents;
  const k = frame.centroids.length / 2;
  return [
    view.tiles && tile(view.tiles, row, view.tileSize),
    rowName(view, row),
    fill(texts.hover_row, { row: formatNumber(rowNumber(view, row)) }),
    ...(percents
      ? shareLines(percents.subarray(row * k, (row + 1) * k), texts)
      : [labels[row] === NO_LABEL ? texts.hover_no_cluster : fill(texts.hover_cluster, { cluster: labels[row] })]),
    ...(view.flat ? placeLines(view, pointAt(view, row), picture.viewport) : []),
    view.truth && fill(texts.hover_label, { label: view.classes[view.truth[row]] }),
    frame.chances &&
      fill(texts.hover_chance, { percent: formatNumber(100 * frame.chances[row], frame.chances[row] > 0.99 ? 7 : 2) }),
  ].filter(Boolean);
}

function shareLines(percents, texts) {
  const line = (percent, cluster) =>
    fill(percent === 100 ? texts.hover_nearly_all : texts.hover_share, { cluster, percent });
  return [...percents].flatMap((percent, cluster) => (percent ? line(percent, cluster) : []));
}

function placeLines({ units, names, oneColumn }, place, viewport) {
  if (units) return units.map(([zero, unit], i) => `${names[i]}: ${formatNumber(zero + unit * place[i], 4)}`);
  const values = place.slice(0, oneColumn ? 1 : 2).map((value) => formatNumber(viewport.rounded(value), 15));
  return [`(${values.join(", ")})`];
}
