// Takes the run away: as a slide, a figure, an animation, or the whole player as one page.

import { choicesOf } from "./address.js";
import { element, fill } from "./dom.js";
import { pack } from "./payload.js";
import { chosenSteps, figureOf, Slide } from "./sheets.js";

const MOST_ANIMATED_STEPS = 60;
const MOST_GLIDING_STEPS = 30;
const GLIDE = [0.35, 0.65, 0.88];
const MILLISECONDS = { glide: 80, step: 900, quickStep: 300, end: 3000 };

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// One at a time, with its progress in the picture. `report` lets the browser paint that.
export async function save(player, make) {
  if (player.isSaving) return;
  player.isSaving = true;
  player.pause();
  const report = (share) => {
    player.notify(fill(player.texts.saving, { percent: Math.round(100 * share) }));
    return new Promise((resolve) => setTimeout(resolve));
  };
  try {
    await report(0);
    player.notify((await make(player, report)) ?? "");
  } catch {
    player.notify(player.texts.not_saved);
  }
  player.isSaving = false;
  player.letGo();
}

export async function savePicture(player) {
  const { step, tools } = player;
  const slide = new Slide(player, 1920);
  slide.easels[0].picture.extraMarks = tools.marks;
  for (const easel of slide.easels) easel.seek(step);
  const canvas = await slide.paint().finally(() => slide.destroy());
  canvas.toBlob((blob) => download(blob, `k-means-step-${step}.png`));
}

export async function saveFigure(player, report) {
  (await figureOf(player, report)).toBlob((blob) => download(blob, "k-means-steps.png"));
}

// The browser draws the frames, and the server joins them into a GIF.
export async function saveAnimation(player, report) {
  const { last, show } = player;
  const [steps, glides] = [chosenSteps(last, MOST_ANIMATED_STEPS), last <= MOST_GLIDING_STEPS];
  const slide = new Slide(player, 1280);
  const frames = [];
  const keep = async (milliseconds) => {
    const url = (await slide.paint()).toDataURL(show.view.photo ? "image/jpeg" : "image/png", 0.95);
    frames.push([url.split(",")[1], milliseconds]);
  };
  try {
    for (const [done, step] of steps.entries()) {
      await report((0.9 * done) / steps.length);
      const moves = slide.easels.map((easel) => easel.seek(step));
      for (const share of glides && moves.some((glide) => glide.moves) ? GLIDE : []) {
        for (const glide of moves) glide.drawAt(share);
        await keep(MILLISECONDS.glide);
      }
      for (const glide of moves) glide.drawAt(1);
      await keep(MILLISECONDS[step === last ? "end" : glides ? "step" : "quickStep"]);
    }
  } finally {
    slide.destroy();
  }
  player.online.tab.send({ type: "animation", frames });
  return fill(player.texts.saving, { percent: 90 });
}

export async function savePage({ packs, show, step, display }) {
  const blank = await fetch(show.blankPageUrl);
  if (!blank.ok) throw new Error(blank.statusText);
  const parts = [...packs, ...pack({ cue: { step }, choices: choicesOf(display) })];
  const zipped = await new Response(new Blob(parts).stream().pipeThrough(new CompressionStream("gzip"))).blob();
  const url = await new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result);
    reader.readAsDataURL(zipped);
  });
  const [before, after] = (await blank.text()).split("@run@");
  download(new Blob([before, url.split(",")[1], after], { type: "text/html" }), "k-means-run.html");
}
