// The curve of an objective, for the reels that share it. It grows as they step.

import { element, formatNumber, svg } from "./dom.js";
import { ticks } from "./geometry.js";

const DASHES = ["", "7 4", "2 3", "8 3 2 3"];
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
const shortNumber = (value) =>
  Math.abs(Math.log10(Math.abs(value) || 1) - 6) < 9 ? SHORT.format(value) : formatNumber(value, 2);

export class Curve {
  constructor(method) {
    this.method = method;
    this.legend = element("div", { class: "km-legend" });
    this.node = element("div", {
      class: "km-curve",
      role: "img",
      "aria-label": `${method.objective}: ${method.about}`,
    });
  }

  draw({ cursors: all, look, step, shownLast }) {
    const cursors = all.filter(({ reel }) => reel.method.objective === this.method.objective);
    const pen = (which) => ({
      stroke: cursors.length > 1 ? look.colours[which] : look.ink,
      "stroke-width": 2 * look.magnify,
      "stroke-dasharray": DASHES[which],
      fill: "none",
    });
    if (look !== this.look) {
      const key = ({ reel }, which) =>
        element("p", {}, svg("svg", {}, svg("path", { d: "M0 4H40", ...pen(which) })), reel.title);
      this.legend.replaceChildren(...(cursors.length > 1 ? cursors.map(key) : []));
      this.size = [this.node.clientWidth, this.node.clientHeight];
      // A new look comes with every new run and every new size.
      if (this.size[0]) this.look = look;
    }
    const curves = cursors.map(({ reel }) => reel.frames.map((frame) => frame.objective));
    const steps = Math.max(shownLast ?? Math.max(step + 1, 6), 1);
    const { axes, place } = this.frame(curves.flat().filter(Number.isFinite), steps, cursors.length > 1, look);
    const lines = curves.flatMap((values, which) => {
      const seen = values.slice(0, step + 1).flatMap((value, at) => (value === null ? [] : [place(at, value)]));
      if (!seen.length) return [];
      const [cx, cy] = seen.at(-1);
      return [
        svg("polyline", { points: seen.join(" "), ...pen(which) }),
        svg("circle", { cx, cy, r: 4 * look.magnify, fill: pen(which).stroke }),
      ];
    });
    this.node.replaceChildren(svg("svg", { "font-size": 12 * look.magnify, fill: look.ink }, axes, lines));
  }

  frame(values, steps, isRace, { magnify, faint }) {
    const [lowest, highest] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
    // Starts differ tenfold in L, and endings by a few percent: a race needs both in view.
    const logarithmic = isRace && lowest > 0 && highest > 4 * lowest;
    const scale = logarithmic ? Math.log10 : (value) => value;
    const [low, high] = logarithmic || lowest < 0 ? [lowest, highest] : [0, highest];
    const room = 0.07 * (scale(high) - scale(low)) || 1;
    const [bottom, top] = [low ? scale(low) - room : 0, scale(high) + room];
    const [left, right, floor] = [44 * magnify, this.size[0] - 12 * magnify, this.size[1] - 32 * magnify];
    const place = (at, value) => [
      left + ((right - left) * at) / steps,
      floor - ((floor - 6) * (scale(value) - bottom)) / (top - bottom),
    ];
    const label = (words, x, y, anchor) => svg("text", { x, y, "text-anchor": anchor }, words);
    const levels = logarithmic
      ? ticks(bottom, top, 3).map((power) => Number((10 ** power).toPrecision(2)))
      : ticks(bottom, top, 4);
    const { first, axis } = this.method;
    const axes = [
      svg("path", { d: `M${left} 0V${floor}H${right}`, stroke: faint, fill: "none" }),
      levels.map((value) => label(shortNumber(value), left - 5, place(0, value)[1] + 4 * magnify, "end")),
      ticks(first, first + steps, 6)
        .filter(Number.isInteger)
        .map((at) => label(at, place(at - first, high)[0], floor + 14 * magnify, "middle")),
      label(axis, (left + right) / 2, floor + 28 * magnify, "middle"),
    ];
    return { axes: axes.flat(), place };
  }
}
