// One picture of one reel: tinted cells, then the points, then a transparent Plotly chart.

import { element, reducedMotion } from "./dom.js";
import { between, cellPolygons, gap, Viewport } from "./geometry.js";
import { centroidsOf, isPlaced, NO_LABEL, rowName, rowNumber } from "./payload.js";
import { PointLayer } from "./points.js";
import {
  axis,
  baseLayout,
  cellTrace,
  centroidSize,
  centroidTraces,
  markTraces,
  PLOTLY_CONFIG,
  pastPlaces,
  trailTraces,
} from "./traces.js";

export const MOST_LINES = 600;
const MOST_NUMBERED = 20;

export class Picture {
  constructor(onZoom) {
    this.onZoom = onZoom;
    this.backdrop = element("canvas");
    this.points = new PointLayer(element("canvas"));
    this.fading = element("canvas", { class: "km-fading" });
    this.sketch = element("canvas");
    this.area = element("div", { class: "km-area" }, this.backdrop, this.points.canvas, this.fading, this.sketch);
    this.chart = element("div", { class: "km-chart", "aria-hidden": "true" });
    this.node = element("div", { class: "km-stage" }, this.area, this.chart);
    // What a tool shows for a while: centroids in the hand, and marks.
    this.held = null;
    this.extraMarks = [];
  }

  layOut(view, cursor, look, box, density = devicePixelRatio) {
    Object.assign(this, { view, cursor, look, density });
    const { clientWidth: width, clientHeight: height } = this.node;
    const room = (pixels) => Math.round(pixels * look.magnify);
    const margin = {
      l: room(view.oneColumn ? 6 : view.titles[1] ? 50 : 34),
      r: 2,
      t: 2,
      b: room(view.titles[0] ? 38 : 20),
    };
    const inner = [Math.max(width - margin.l - margin.r, 20), Math.max(height - margin.t - margin.b, 20)];
    this.margin = margin;
    const viewport = new Viewport(box, ...inner);
    const placing = [view.id, viewport.box, inner, density, look.magnify].join();
    this.viewport = viewport;
    if (placing !== this.placing) this.points.layOut(view, viewport, density, look.magnify);
    this.placing = placing;
    this.painted = this.plotted = null;
    this.area.style.cssText = `left:${margin.l}px;top:${margin.t}px;width:${inner[0]}px;height:${inner[1]}px`;
    for (const canvas of [this.backdrop, this.sketch]) {
      [canvas.width, canvas.height] = inner.map((pixels) => Math.ceil(pixels * density));
      canvas.getContext("2d").scale(density, density);
    }
    this.layout = {
      ...baseLayout(look, Math.max(width, 80), Math.max(height, 80), margin),
      dragmode: matchMedia("(pointer: coarse)").matches ? "pan" : "zoom",
      xaxis: axis(look, view.titles[0], { range: viewport.box.slice(0, 2), mirror: true }),
      yaxis: axis(look, view.titles[1], {
        range: viewport.box.slice(2),
        scaleanchor: "x",
        mirror: true,
        showticklabels: !view.oneColumn,
      }),
    };
  }

  // Draws the cursor's frame. Given a duration, it moves there from what is on the screen.
  draw(display, duration = 0) {
    this.display = display;
    cancelAnimationFrame(this.animation);
    const { frame, reel, index } = this.cursor;
    const animated = duration > 0 && !reducedMotion();
    this.paintPoints(animated ? duration / 2 : 0);
    this.past = this.held ? [] : pastPlaces(reel, index);
    const [from, to] = [this.centroids ?? [], this.held ?? centroidsOf(frame)];
    const glides = (place, k) => isPlaced(place) && isPlaced(from[k]) && gap(place, from[k]) > 0;
    this.moving = animated && to.some(glides);
    const began = performance.now();
    const tick = () => {
      // One frame's head start, so that the very first paint shows movement.
      const time = this.moving ? Math.min(1, (performance.now() - began + 16) / duration) : 1;
      const eased = 1 - (1 - time) ** 2;
      this.moving = time < 1;
      this.drawCentroids(
        to.map((place, k) => (this.moving && glides(place, k) ? between(from[k], place, eased) : place)),
      );
      this.node.toggleAttribute("data-moving", this.moving);
      if (this.moving) this.animation = requestAnimationFrame(tick);
    };
    tick();
  }

  paintPoints(fadeDuration) {
    const { frame, labels, reel, index } = this.cursor;
    const { look, view, fading, points } = this;
    const byTruth = this.display.byTruth && view.truth;
    const switched = frame.phase.relabels && !byTruth ? frame.rows : null;
    const lastChange = reel.frames.findLastIndex((earlier, step) => step <= index && (earlier.labels || earlier.shade));
    const painted = byTruth ? "truth" : [lastChange, Boolean(switched?.length)].join();
    if (painted === this.painted) return;
    this.painted = painted;
    if (fadeDuration && !points.raster) {
      [fading.width, fading.height] = [points.canvas.width, points.canvas.height];
      fading.getContext("2d").drawImage(points.canvas, 0, 0);
      fading.animate({ opacity: [0.8, 0] }, fadeDuration);
    }
    if (byTruth) points.paint(view.truth, look.clusterStyle);
    else if (frame.shade) points.paint(frame.shade, look.shadeStyle);
    else points.paint(labels, look.clusterStyle, switched, look.ink);
  }

  drawCentroids(centroids) {
    this.centroids = centroids;
    const { look, viewport, display } = this;
    const { frame } = this.cursor;
    const sites = centroids.map((place) => (isPlaced(place) ? viewport.toPixels(place) : null));
    const hasCells = display.cells && this.view.flat && (frame.cells || this.held);
    const cells = hasCells ? cellPolygons(sites, viewport.width, viewport.height) : [];
    const frameMarks = this.held ? [] : frame.marks.filter((mark) => !this.moving || mark.kind !== "halo");
    const traces = [
      cellTrace(
        cells.map((cell) => cell.map((corner) => viewport.toData(corner))),
        look,
      ),
      ...trailTraces(this.past, centroids, look),
      ...centroidTraces(centroids, this.held ? [] : frame.empty, look),
      ...markTraces([...frameMarks, ...this.extraMarks], look, viewport),
    ];
    // An assign moves nothing here, and Plotly takes as long to redraw as to draw.
    const plotted = JSON.stringify([traces, display.lines]);
    const isSame = plotted === this.plotted;
    this.plotted = plotted;
    if (display.lines || !isSame) this.paintBackdrop(cells, display.lines ? sites : []);
    if (isSame) return;
    const isNew = !this.chart.on;
    Plotly.react(this.chart, traces, this.layout, PLOTLY_CONFIG);
    if (isNew && this.onZoom) this.followZoom();
  }

  followZoom() {
    const zoomed = () => this.onZoom([...this.chart.layout.xaxis.range, ...this.chart.layout.yaxis.range]);
    this.chart.on("plotly_relayout", zoomed);
    this.chart.on("plotly_doubleclick", () => this.onZoom(null));
    // While Plotly pans its own layer, the canvases slide along.
    this.chart.on("plotly_relayouting", (ranges) => {
      const [left, right, top] = ["xaxis.range[0]", "xaxis.range[1]", "yaxis.range[1]"].map((name) => ranges[name]);
      const { viewport } = this;
      if (!(Math.abs((right - left) / viewport.pixel - viewport.width) < 0.01)) return;
      const [across, down] = viewport.toPixels([left, top ?? viewport.box[3]]);
      this.area.style.setProperty("--km-slide", `${-across}px ${-down}px`);
    });
  }

  paintBackdrop(cells, lineEnds) {
    const context = this.backdrop.getContext("2d");
    const { colours } = this.look;
    context.clearRect(0, 0, this.viewport.width + 1, this.viewport.height + 1);
    context.globalAlpha = 0.09;
    cells.forEach((cell, k) => {
      context.fillStyle = colours[k];
      context.beginPath();
      for (const corner of cell) context.lineTo(...corner);
      context.fill();
    });
    if (this.view.x.length <= MOST_NUMBERED) this.paintRowNumbers(context);
    if (lineEnds.length) this.paintLines(context, lineEnds);
  }

  // So that a line of homework can be matched with its point.
  paintRowNumbers(context) {
    const { ink, font, magnify } = this.look;
    const { across, down, visible } = this.points;
    Object.assign(context, { globalAlpha: 0.8, fillStyle: ink, font: `${13 * magnify}px ${font}` });
    for (const row of visible)
      context.fillText(
        rowName(this.view, row).slice(0, 20) || `#${rowNumber(this.view, row)}`,
        across[row] + 12 * magnify,
        down[row] - 9 * magnify,
      );
  }

  paintLines(context, lineEnds) {
    const { colours } = this.look;
    const { labels } = this.cursor;
    const { across, down } = this.points;
    const drawn = Math.min(labels.length, MOST_LINES);
    context.globalAlpha = 0.45;
    for (let line = 0; line < drawn; line++) {
      // An irrational stride cannot fall in step with the order of the rows.
      const row = drawn === labels.length ? line : Math.floor(((line * Math.SQRT2) % 1) * labels.length);
      if (labels[row] === NO_LABEL || !lineEnds[labels[row]]) continue;
      context.strokeStyle = colours[labels[row]];
      context.beginPath();
      context.moveTo(across[row], down[row]);
      context.lineTo(...lineEnds[labels[row]]);
      context.stroke();
    }
  }

  pixelsOf(event) {
    const { left, top } = this.area.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  // The centroid drawn uppermost at a pixel, or -1.
  centroidNear(pixels, slack = 2) {
    const reach = centroidSize(this.centroids.length, this.look) / 2 + slack;
    return this.centroids.findLastIndex(
      (place) => isPlaced(place) && gap(this.viewport.toPixels(place), pixels) <= reach,
    );
  }

  destroy() {
    cancelAnimationFrame(this.animation);
    Plotly.purge(this.chart);
  }
}
