// One picture of one reel: tinted cells, the points, outlines, then a transparent Plotly chart.

import { paintBackdrop, paintOutlines } from "./backdrop.js";
import { element, formatNumber, reducedMotion } from "./dom.js";
import { between, cellPolygons, ellipse, gap, ticks, Viewport } from "./geometry.js";
import { centroidsOf, isPlaced, rowsOf } from "./payload.js";
import { PointLayer } from "./points.js";
import { blendColours, inkOn, packColours } from "./shapes.js";
import { axis, baseLayout, centroidSize, centroidTraces, markTraces, PLOTLY_CONFIG, pastPlaces } from "./traces.js";

export class Picture {
  constructor(onZoom) {
    this.onZoom = onZoom;
    this.backdrop = element("canvas");
    this.points = new PointLayer(element("canvas"));
    this.fading = element("canvas", { class: "km-fading" });
    this.overlay = element("canvas");
    this.area = element("div", { class: "km-area" }, this.backdrop, this.points.canvas, this.fading, this.overlay);
    this.chart = element("div", { class: "km-chart", "aria-hidden": "true" });
    this.node = element("div", { class: "km-stage" }, this.area, this.chart);
    this.node.picture = this;
    // What a tool shows for a while: centroids or a point in the hand, and marks.
    this.held = this.heldPoint = null;
    this.extraMarks = [];
  }

  layOut(view, cursor, look, box, density = devicePixelRatio) {
    const { clientWidth: width, clientHeight: height } = this.node;
    Object.assign(this, {
      view,
      cursor,
      density,
      look: { ...look, isCramped: Math.min(width, height) < 260 || view.photo },
    });
    const hasAxes = !view.photo;
    const room = (pixels) => Math.round(pixels * look.magnify);
    const margin = {
      l: room(!hasAxes ? 2 : view.oneColumn ? 6 : view.titles[1] ? 50 : 34),
      r: 2,
      t: 2,
      b: room(!hasAxes ? 2 : view.titles[0] ? 38 : 20),
    };
    const inner = [Math.max(width - margin.l - margin.r, 20), Math.max(height - margin.t - margin.b, 20)];
    this.margin = margin;
    const viewport = new Viewport(box, ...inner);
    const placing = [view.id, viewport.box, inner, density, look.magnify].join();
    this.viewport = viewport;
    if (placing !== this.placing) this.points.layOut(view, viewport, density, look.magnify);
    this.placing = placing;
    if (this.isSlid) this.slideDiscs(this.plottedSites);
    this.painted = this.regionsPainted = this.plotted = this.plottedSites = this.isSlid = null;
    this.area.style.cssText = `left:${margin.l}px;top:${margin.t}px;width:${inner[0]}px;height:${inner[1]}px`;
    for (const canvas of [this.backdrop, this.overlay]) {
      [canvas.width, canvas.height] = inner.map((pixels) => Math.ceil(pixels * density));
      canvas.getContext("2d").scale(density, density);
    }
    const marked = (which) => {
      const range = viewport.box.slice(2 * which, 2 * which + 2);
      const showticklabels = hasAxes && !(which && view.oneColumn);
      return { range, mirror: true, showticklabels, ...(view.units && ownTicks(range, view.units[which])) };
    };
    this.layout = {
      ...baseLayout(look, Math.max(width, 80), Math.max(height, 80), margin),
      dragmode: matchMedia("(pointer: coarse)").matches ? "pan" : "zoom",
      xaxis: axis(look, view.titles[0], marked(0)),
      yaxis: axis(look, view.titles[1], { ...marked(1), scaleanchor: "x" }),
    };
  }

  // Draws the cursor's frame. Given a duration, it moves there from what is on the screen.
  draw(display, duration = 0) {
    this.display = display;
    cancelAnimationFrame(this.animation);
    const { reel, index } = this.cursor;
    const animated = duration > 0 && !reducedMotion();
    this.paintPoints(animated ? duration / 2 : 0);
    this.past = this.held ? [] : pastPlaces(reel, index);
    const glide = this.glide();
    this.moving = animated && glide.moves;
    const began = performance.now();
    const tick = () => {
      // One frame's head start, so that the very first paint shows movement.
      const time = this.moving ? Math.min(1, (performance.now() - began + 16) / duration) : 1;
      const eased = 1 - (1 - time) ** 2;
      this.moving = time < 1;
      glide.drawAt(this.moving ? eased : 1);
      this.node.toggleAttribute("data-moving", this.moving);
      if (this.moving) this.animation = requestAnimationFrame(tick);
    };
    tick();
  }

  // The way from what is on the screen to the frame's centroids and covariances.
  glide() {
    const { frame } = this.cursor;
    const targets = [this.held ?? centroidsOf(frame), frame.covariances ? rowsOf(frame.covariances, 4) : []];
    const starts = [this.centroids ?? [], this.covariances ?? []];
    const glides = (from, to) => isPlaced(from) && isPlaced(to) && to.some((value, i) => value !== from[i]);
    const part = (share) => (rows, which) =>
      rows.map((to, k) => (share < 1 && glides(starts[which][k], to) ? between(starts[which][k], to, share) : to));
    return {
      moves: targets.some((rows, which) => rows.some((to, k) => glides(starts[which][k], to))),
      drawAt: (share) => this.drawCentroids(...targets.map(part(share))),
    };
  }

  paintPoints(fadeDuration) {
    const { frame, labels, reel, index } = this.cursor;
    const { look, view, fading, points } = this;
    const byTruth = this.display.byTruth && view.truth;
    const switched = frame.phase.relabels && !byTruth ? frame.rows : null;
    const lastChange = reel.frames.findLastIndex(
      (earlier, step) => step <= index && (earlier.labels || earlier.shade || earlier.percents),
    );
    const painted = byTruth
      ? "truth"
      : view.colours
        ? [frame.shade && index].join()
        : [lastChange, Boolean(switched?.length)].join();
    if (painted === this.painted) return;
    this.painted = painted;
    if (fadeDuration && !points.raster) {
      [fading.width, fading.height] = [points.canvas.width, points.canvas.height];
      fading.getContext("2d").drawImage(points.canvas, 0, 0);
      fading.animate({ opacity: [0.8, 0] }, fadeDuration);
    }
    if (byTruth) points.paint(view.truth, look.clusterStyle);
    else if (frame.shade) points.paint(frame.shade, look.shadeStyle);
    else if (view.colours) points.paint(labels, { colours: [], symbols: [], own: packColours(view.colours) });
    else {
      const percents = this.cursor.latest("percents")?.percents;
      const own = percents && blendColours(percents, look.colours, frame.centroids.length / 2);
      points.paint(labels, own ? { ...look.clusterStyle, own } : look.clusterStyle, switched, look.ink);
    }
  }

  drawCentroids(centroids, covariances) {
    Object.assign(this, { centroids, covariances });
    const sites = centroids.map((place) => (isPlaced(place) ? this.viewport.toPixels(place) : null));
    this.paintRegions(sites);
    // Plotly takes longer than a frame to plot, so a glide only shifts the discs that it has drawn.
    const slides = this.moving && sites.map(Boolean).join() === this.plottedSites?.map(Boolean).join();
    if (slides || this.isSlid) this.slideDiscs(slides ? sites : this.plottedSites);
    this.isSlid = slides;
    this.chart.toggleAttribute("data-slid", slides);
    if (!slides) this.plot(sites);
  }

  paintRegions(sites) {
    const { viewport, display, centroids, covariances, past } = this;
    const { frame, reel } = this.cursor;
    const hasCells = display.cells && this.view.flat && (frame.cells || (this.held && !covariances.length));
    // An assign moves nothing here.
    const distances = [display.lines, display.squares].map((isOn) => isOn && this.cursor.index);
    const state = [centroids, covariances, hasCells, past.length, distances].join();
    if (state === this.regionsPainted) return;
    this.regionsPainted = state;
    const inPixels = (places) => places.filter(isPlaced).map((place) => viewport.toPixels(place));
    this.outlines = {
      cells: hasCells ? cellPolygons(sites, viewport.width, viewport.height, reel.stretch) : [],
      ellipses: covariances.map((covariance, k) => inPixels(ellipse(centroids[k], covariance))),
      trails: centroids.map((centroid, k) => inPixels([...past.map((places) => places[k]), centroid])),
      starts: inPixels(past[0]?.slice(0, centroids.length) ?? []),
    };
    paintBackdrop(this, covariances.length ? this.outlines.ellipses : this.outlines.cells, sites);
    paintOutlines(this);
  }

  slideDiscs(sites) {
    for (const node of this.chart.querySelectorAll(".trace:first-child :is(.point, .textpoint)")) {
      const [to, from] = [sites, this.plottedSites].map((places) => places[node.__data__.i]);
      node.style.translate = to === from ? "" : `${to[0] - from[0]}px ${to[1] - from[1]}px`;
    }
  }

  plot(sites) {
    const { frame } = this.cursor;
    const look = frame.colours
      ? { ...this.look, colours: frame.colours, rims: frame.colours.map(inkOn), isPlain: true }
      : this.look;
    const marks = this.held || this.heldPoint || this.moving ? [] : frame.marks;
    const inHand = this.heldPoint ? [{ kind: "dot", at: this.heldPoint, alarm: true }] : [];
    const traces = [
      ...centroidTraces(this.centroids, this.held ? [] : frame.empty, look),
      ...markTraces([...marks, ...this.extraMarks, ...inHand], look, this.viewport),
    ];
    const plotted = JSON.stringify(traces);
    if (plotted === this.plotted) return;
    Object.assign(this, { plotted, plottedSites: sites });
    const isNew = !this.chart.on;
    this.plotting = Plotly.react(this.chart, traces, this.layout, PLOTLY_CONFIG);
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
    // Plotly finishes a plot later, and fails if it is gone by then.
    this.plotting?.then(() => Plotly.purge(this.chart));
  }
}

// Ticks at round values of the data's own units, on an axis that is standardised.
function ownTicks(range, [zero, unit]) {
  const values = ticks(...range.map((value) => zero + value * unit), 7);
  return {
    tickvals: values.map((value) => (value - zero) / unit),
    ticktext: values.map((value) => formatNumber(value)),
  };
}
