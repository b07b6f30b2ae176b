// The lists and tables beside the picture. Each function returns the nodes for the current step.

import { count, element, formatNumber, table } from "./dom.js";
import { centroidsOf, NO_LABEL } from "./payload.js";
import { swatch } from "./shapes.js";

export function clusterName(look, k) {
  return element("span", { class: "km-name" }, swatch(look, k), String(k));
}

// A hundred rows take long to build and to lay out, so a step only changes their figures.
export class SizeBars {
  node = element("div", { class: "km-sizes" });

  draw({ cursors: [{ frame }], look, texts }) {
    const sizes = frame.sizes ?? [];
    const style = frame.colours ? { colours: frame.colours, symbols: [] } : look;
    const kind = [sizes.length, frame.colours].join();
    if (kind !== this.kind) {
      const bar = (k) => element("span", {}, element("i", { style: `background:${style.colours[k]}` }));
      const rows = count(sizes.length).map((k) =>
        element("div", { class: "km-size" }, clusterName(style, k), bar(k), element("span", {}, " ")),
      );
      // A photo is already repainted at the start.
      const none = element("p", { class: "km-quiet" }, frame.colours ? "–" : texts.no_clusters_yet);
      this.node.replaceChildren(...(rows.length ? rows : [none]));
    }
    this.kind = kind;
    const largest = Math.max(...sizes, 1);
    sizes.forEach((size, k) => {
      const [, bar, figure] = this.node.children[k].children;
      const words = size ? formatNumber(size) : texts.empty;
      bar.firstChild.style.scale = `${size / largest} 1`;
      if (figure.firstChild.data !== words) figure.firstChild.data = words;
      figure.classList.toggle("km-alarm", !size);
    });
  }
}

export function centroidTable({ cursors: [{ frame, reel }], look, show: { view } }) {
  const columns = view.oneColumn ? 1 : 2;
  const digits = (value) =>
    Math.abs(value) >= 1e-3 && Math.abs(value) < 100 ? value.toFixed(8) : formatNumber(value, 10);
  const rows = centroidsOf(frame).map((place, k) => [clusterName(look, k), ...place.slice(0, columns).map(digits)]);
  const exact = frame.objective !== null && `${reel.method.objective} = ${formatNumber(frame.objective, 9)}`;
  return [table(["μ", ...view.names.slice(0, columns)], rows), element("p", { class: "km-quiet" }, exact)];
}

export function labelTable({ cursors: [{ frame, labels }], look, texts, show: { view }, display }) {
  if (labels[0] === NO_LABEL) return [element("p", { class: "km-quiet" }, texts.no_clusters_yet)];
  const k = frame.centroids.length / 2;
  const tally = new Uint32Array(view.classes.length * k);
  const { truth } = view;
  for (let row = 0; row < labels.length; row++) tally[truth[row] * k + labels[row]] += 1;
  const rows = view.classes.map((name, group) => [
    element("span", { class: "km-name" }, display.byTruth && swatch(look, group), name),
    ...count(k).map((cluster) => formatNumber(tally[group * k + cluster])),
  ]);
  return [
    element("p", { class: "km-quiet" }, texts.label_table),
    element(
      "div",
      { class: k > 6 && "km-dense" },
      table([texts.label, ...count(k).map((cluster) => clusterName(look, cluster))], rows),
    ),
  ];
}

export function checkTable(player) {
  const { check } = player.show;
  if (!check) return [];
  if (check.kind === "refusal") return [element("p", {}, check.sentence)];
  return check.kind === "point" ? pointCheck(player, check) : centroidCheck(player, check);
}

function pointCheck({ cursors: [{ index }], look, texts }, check) {
  const k = check.squared.length / check.nearest.length;
  const nearest = check.nearest[index];
  const rows = count(k).map((cluster) => [
    clusterName(look, cluster),
    formatNumber(check.distances[index * k + cluster], 6),
    formatNumber(check.squared[index * k + cluster], 6),
    cluster !== nearest ? "" : Number.isNaN(check.squared[index * k + cluster]) ? texts.nan_wins : texts.nearest,
  ]);
  const head = ["μ", texts.distance, texts.squared, element("span", { class: "km-unseen" }, texts.nearest)];
  return [element("p", {}, check.sentence), table(head, rows, nearest)];
}

function centroidCheck({ cursors: [{ index }], texts }, check) {
  const { sentence, rows } = check.workings[check.workingAt[index]];
  return [
    element("p", {}, sentence),
    rows.length ? table([texts.column, texts.sum, texts.count, texts.mean], rows) : "",
  ];
}
