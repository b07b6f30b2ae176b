// The curve of L for each reel, with the current step marked.

import { count, element, plotlyText } from "./dom.js";
import { axis, baseLayout, PLOTLY_CONFIG } from "./traces.js";

const DASHES = ["solid", "dash", "dot", "dashdot"];

export class Curve {
  constructor() {
    this.chart = element("div", { class: "km-chart" });
    this.node = element("div", { class: "km-curve", role: "img" }, this.chart);
  }

  draw({ cursors, look, texts }) {
    const { clientWidth: width, clientHeight: height } = this.node;
    if (!width) return;
    this.node.setAttribute("aria-label", texts.curve);
    const several = cursors.length > 1;
    const traces = cursors.flatMap(({ reel, index, frame }, which) => {
      const color = several ? look.colours[which] : look.ink;
      const line = { color, width: 2 * look.magnify, dash: DASHES[which] };
      const y = reel.frames.map((each) => each.inertia);
      const marker = { color: several ? color : look.colours[5], size: 10 * look.magnify };
      return [
        { x: count(y.length), y, mode: "lines", line, name: plotlyText(reel.title) },
        { x: [index], y: [frame.inertia], mode: "markers", marker, showlegend: false, cliponaxis: false },
      ];
    });
    const legendHeight = several ? 22 * cursors.length + 10 : 0;
    const [l, r, t, b] = [44, 8, 8 + legendHeight, 34].map((pixels) => pixels * look.magnify);
    const last = Math.max(...cursors.map(({ reel }) => reel.frames.length - 1), 1);
    const layout = {
      ...baseLayout(look, width, height, { l, r, t, b }),
      showlegend: several,
      legend: { x: 0, xref: "container", y: 1, yref: "container", yanchor: "top" },
      xaxis: axis(look, texts.step_axis, { range: [0, last], dtick: last < 6 ? 1 : undefined }),
      // Starts differ tenfold in L, and endings by a few percent: a race needs both in view.
      yaxis: axis(look, "", {
        nticks: 4,
        ...(several && this.allPositive(cursors)
          ? { type: "log", dtick: "D2", minorloglabels: "complete" }
          : { rangemode: "tozero" }),
      }),
    };
    Plotly.react(this.chart, traces, layout, { ...PLOTLY_CONFIG, staticPlot: true });
  }

  allPositive(cursors) {
    return cursors.every(({ reel }) => reel.frames.every((frame) => frame.inertia !== 0));
  }

  destroy() {
    Plotly.purge(this.chart);
  }
}
