// Lays a run out on canvases: one step as a slide, or many steps as the panels of a figure.

import { count, element, fill } from "./dom.js";
import { Easel } from "./easel.js";
import { lookOf } from "./look.js";
import { objectiveLine } from "./side.js";

const MOST_PANELS = 64;
const PANEL = { width: 520, height: 440, heading: 52, margin: 20 };

// Every step or, of too many, half as many: the first ones, and then ever fewer up to the last.
export function chosenSteps(last, most) {
  if (last < most) return count(last + 1);
  const few = most >> 1;
  return count(few).map((i) => i + Math.round((last + 1 - few) * (i / (few - 1)) ** 4));
}

class Sheet {
  constructor(width, height, look) {
    this.canvas = element("canvas", { width, height });
    Object.assign(this, { look, context: this.canvas.getContext("2d") });
    this.clear();
  }

  clear() {
    this.context.fillStyle = this.look.paper;
    this.context.fillRect(0, 0, this.canvas.width, this.canvas.height);
  }

  // Long words get a smaller size, so that none is cut off.
  write(words, x, y, size, room) {
    const { context, look } = this;
    context.fillStyle = look.ink;
    context.font = `${size}px ${look.font}`;
    context.font = `${size * Math.min(1, room / context.measureText(words).width)}px ${look.font}`;
    context.fillText(words, x, y);
  }
}

export class Slide extends Sheet {
  constructor(player, width) {
    const { reels } = player.show;
    const unit = width / 1920;
    super(width, (width * 9) / 16, lookOf(player.root, player.show, unit * (reels.length > 2 ? 1.4 : 1.9)));
    const [margin, line] = [36 * unit, 46 * unit];
    const columns = Math.min(reels.length, 2);
    const wide = Math.floor((width - margin) / columns - margin);
    const tall = Math.floor((this.canvas.height - 2 * margin) / Math.ceil(reels.length / columns));
    const words = Math.round(2.4 * line);
    Object.assign(this, { player, unit, margin, line, columns, wide, tall, words });
    this.easels = reels.map((reel) => new Easel(player, reel, this.look, wide, tall - words));
  }

  async paint() {
    const { player, unit, margin, line, columns, wide, tall } = this;
    this.clear();
    for (const [which, easel] of this.easels.entries()) {
      const left = Math.round(margin + (which % columns) * (wide + margin));
      const top = Math.round(margin / 2 + Math.floor(which / columns) * tall);
      const { reel, index, frame } = easel.cursor;
      const heading = [reel.title, `${player.texts.step_axis} ${index}`, objectiveLine(easel.cursor)];
      this.write(heading.filter(Boolean).join(" · "), left, top + 0.8 * line, 28 * unit, wide);
      const sentence = [frame.sentence, ...(frame.verdict ?? []).slice(1, 2)].join(" ");
      this.write(sentence, left, top + 1.9 * line, (46 - 8 * columns) * unit, wide);
      await easel.paint(this.context, left, top + this.words);
    }
    this.write(player.show.caption, margin, this.canvas.height - margin / 2, 22 * unit, this.canvas.width - 2 * margin);
    return this.canvas;
  }

  destroy() {
    for (const easel of this.easels) easel.destroy();
  }
}

// On white, for print. The reels of a race stand side by side at each step.
export async function figureOf(player, report) {
  const { show, texts, last } = player;
  const { width, height, heading, margin } = PANEL;
  const steps = chosenSteps(last, Math.floor(MOST_PANELS / show.reels.length));
  const panels = steps.length * show.reels.length;
  const columns = show.reels.length * Math.max(1, Math.round(Math.sqrt(panels) / show.reels.length));
  const [across, down] = [width + margin, height + heading + margin / 2];
  const look = lookOf(player.root, show, 1.25, true);
  const sheet = new Sheet(margin + columns * across, Math.ceil(panels / columns) * down + 3 * margin, look);
  const easels = show.reels.map((reel) => new Easel(player, reel, look, width, height));
  try {
    for (let panel = 0; panel < panels; panel++) {
      await report(panel / panels);
      const easel = easels[panel % easels.length];
      easel.seek(steps[Math.floor(panel / easels.length)]);
      const { reel, index, frame } = easel.cursor;
      const [left, top] = [margin + (panel % columns) * across, Math.floor(panel / columns) * down];
      const words = [reel.title, `${texts.step_axis} ${index}`, frame.phase.name, objectiveLine(easel.cursor)];
      sheet.write(words.filter(Boolean).join(" · "), left, top + heading - 10, 22, width);
      await easel.paint(sheet.context, left, top + heading);
    }
  } finally {
    for (const easel of easels) easel.destroy();
  }
  const left = steps.length > last ? "" : fill(texts.some_steps, { shown: steps.length, total: last + 1 });
  sheet.write(
    `${left} ${show.caption}`.trim(),
    margin,
    sheet.canvas.height - margin,
    22,
    sheet.canvas.width - 2 * margin,
  );
  return sheet.canvas;
}
