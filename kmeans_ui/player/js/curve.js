// The curve of each reel's objective. Plotly draws it once, and a step only moves the dots on it.

import { count, element } from "./dom.js";
import { axis, baseLayout, PLOTLY_CONFIG } from "./traces.js";

const DASHES = ["solid", "dash", "dot", "dashdot"];
const BORDERS = ["solid", "dashed", "dotted", "double"];

export class Curve {
  constructor() {
    this.chart = element("div", { class: "km-chart" });
    this.dots = element("div");
    this.legend = element("div", { class: "km-legend" });
    this.node = element("div", { class: "km-curve", role: "img" }, this.chart, this.dots);
  }

  draw(player) {
    // A new look comes with every new run and every new size.
    if (player.look !== this.look) this.plot(player);
    if (player.look !== this.look) return;
    for (const [which, { index, frame }] of player.cursors.entries()) {
      const dot = this.dots.children[which];
      dot.hidden = frame.objective === null;
      dot.style.translate = this.pixelsOf(index, frame.objective)
        .map((pixels) => `${pixels}px`)
        .join(" ");
    }
  }

  plot({ cursors, look, texts, last }) {
    const several = cursors.length > 1;
    const colours = cursors.map((_, which) => (several ? look.colours[which] : look.ink));
    const key = ({ reel }, which) =>
      element("p", {}, element("i", { style: `border-top:3px ${BORDERS[which]} ${colours[which]}` }), reel.title);
    this.legend.replaceChildren(...cursors.map(key));
    const { clientWidth: width, clientHeight: height } = this.node;
    if (!width) return;
    this.look = look;
    this.node.setAttribute("aria-label", cursors[0].reel.method.curve);
    this.dots.replaceChildren(
      ...colours.map((colour) => element("i", { style: `background:${several ? colour : look.colours[5]}` })),
    );
    const curves = cursors.map(({ reel }) => reel.frames.map((frame) => frame.objective));
    const traces = curves.map((y, which) => {
      const line = { color: colours[which], width: 2 * look.magnify, dash: DASHES[which] };
      return { x: count(y.length), y, mode: "lines", line };
    });
    const values = curves.flat().filter((value) => value !== null);
    const [lowest, highest] = [Math.min(...values), Math.max(...values, 0) || 1];
    // Starts differ tenfold in L, and endings by a few percent: a race needs both in view.
    const logarithmic = several && lowest > 0 && highest > 4 * lowest;
    const scale = logarithmic ? Math.log10 : (value) => value;
    const [bottom, top] = [logarithmic ? scale(lowest / 1.15) : 0, scale(highest * 1.07)];
    const [l, r, t, b] = [44, 8, 8, 34].map((pixels) => Math.round(pixels * look.magnify));
    const steps = Math.max(last, 1);
    const layout = {
      ...baseLayout(look, width, height, { l, r, t, b }),
      xaxis: axis(look, texts.step_axis, { range: [0, steps], dtick: steps < 6 ? 1 : undefined }),
      yaxis: axis(look, "", {
        range: [bottom, top],
        ...(logarithmic ? { type: "log", minorloglabels: "complete" } : { nticks: 5 }),
      }),
    };
    Plotly.react(this.chart, traces, layout, { ...PLOTLY_CONFIG, staticPlot: true });
    this.pixelsOf = (step, value) => [
      l + ((width - l - r) * step) / steps,
      t + ((height - t - b) * (top - scale(value))) / (top - bottom),
    ];
  }

  destroy() {
    Plotly.purge(this.chart);
  }
}
