// Takes the run away: the current picture as a slide, or the whole player as one page.

import { element } from "./dom.js";
import { lookOf } from "./look.js";
import { Picture } from "./picture.js";
import { objectiveLine } from "./side.js";

const SLIDE = { width: 1920, height: 1080, margin: 36, line: 46 };

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function savePicture(player) {
  const { cursors, root, show, step } = player;
  const look = lookOf(root, show, cursors.length > 2 ? 1.4 : 1.9);
  const slide = element("canvas", { width: SLIDE.width, height: SLIDE.height });
  const context = slide.getContext("2d");
  context.fillStyle = look.paper;
  context.fillRect(0, 0, SLIDE.width, SLIDE.height);
  const write = (words, x, y, size, room) => {
    context.fillStyle = look.ink;
    context.font = `${size}px ${look.font}`;
    context.fillText(words, x, y, room);
  };
  const columns = Math.min(cursors.length, 2);
  const width = (SLIDE.width - SLIDE.margin) / columns - SLIDE.margin;
  const cellHeight = (SLIDE.height - 2 * SLIDE.margin) / Math.ceil(cursors.length / columns);
  const height = cellHeight - 2 * SLIDE.line - 20;
  const drawPanel = async (cursor, which) => {
    const left = SLIDE.margin + (which % columns) * (width + SLIDE.margin);
    const top = SLIDE.margin / 2 + Math.floor(which / columns) * cellHeight;
    const { frame, reel, index } = cursor;
    const heading = [reel.title, `${player.texts.step_axis} ${index}`, objectiveLine(cursor)]
      .filter(Boolean)
      .join(" · ");
    write(heading, left, top + SLIDE.line - 8, 28, width);
    write(frame.sentence, left, top + 2 * SLIDE.line - 4, 38 - 8 * (columns - 1), width);
    const picture = new Picture();
    picture.node.style.cssText = `position:fixed;left:-9999px;width:${width}px;height:${height}px`;
    root.append(picture.node);
    picture.layOut(show.view, cursor, look, player.box, 1);
    picture.draw(player.display);
    const chart = element("img", { src: await Plotly.toImage(picture.chart, { format: "png", width, height }) });
    await chart.decode();
    const y = top + 2 * SLIDE.line + 20;
    for (const layer of [picture.backdrop, picture.points.canvas])
      context.drawImage(layer, left + picture.margin.l, y + picture.margin.t);
    context.drawImage(chart, left, y);
    picture.destroy();
    picture.node.remove();
  };
  await Promise.all(cursors.map(drawPanel));
  write(show.view.caption, SLIDE.margin, SLIDE.height - 18, 22, SLIDE.width - 2 * SLIDE.margin);
  slide.toBlob((blob) => download(blob, `k-means-step-${step}.png`));
}

function dataUrl(content, type) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.readAsDataURL(new Blob([content], { type }));
  });
}

// Everything travels as base64, so no name or cell of the visitor's can end a script early.
export async function savePage({ bytes, online, show, step, display }) {
  const plotly = await (await fetch(show.plotlyUrl)).blob();
  const { cells, lines, byTruth } = display;
  const start = `(${online.library})().playAlone("${await dataUrl(bytes, "application/octet-stream")}",
    ${JSON.stringify({ step, cells, lines, byTruth })});`;
  const script = async (source) => `<script src="${await dataUrl(source, "text/javascript;charset=utf-8")}"></script>`;
  const page = `<!doctype html>
<html lang="${show.language}"><head><meta charset="utf-8"><title>k-means lab</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>${online.styles}</style></head>
<body class="km-alone"><main></main>${await script(plotly)}${await script(start)}</body></html>`;
  download(new Blob([page], { type: "text/html" }), "k-means-run.html");
}
