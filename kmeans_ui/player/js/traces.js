// The Plotly traces and layout of a picture: its axes, centroids and marks.

import { count, plotlyText } from "./dom.js";
import { centroidsOf, isPlaced } from "./payload.js";
import { inkOn } from "./shapes.js";

const MOST_TRAIL_DOTS = 400;

export const PLOTLY_CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };

export function baseLayout(look, width, height, margin) {
  return {
    width,
    height,
    margin: { ...margin, autoexpand: false },
    showlegend: false,
    hovermode: false,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    font: { family: look.font, size: 12 * look.magnify, color: look.ink },
  };
}

export function axis(look, title, settings) {
  return {
    title: { text: plotlyText(title), standoff: 4 },
    showgrid: false,
    zeroline: false,
    showline: true,
    linecolor: look.faint,
    ...settings,
  };
}

function scatter(name, mode, positions, settings) {
  const coordinate = (which) => positions.map((position) => position?.[which] ?? null);
  return { type: "scatter", name, mode, x: coordinate(0), y: coordinate(1), ...settings };
}

function broken(paths) {
  return paths.flatMap((path) => [...path, null]);
}

// The places that each centroid has left, latest last.
export function pastPlaces(reel, index) {
  const k = reel.frames[index].centroids.length / 2;
  const moves = reel.frames.slice(1, index + 1).flatMap((frame, before) => (frame.phase.moves ? [before] : []));
  return moves.slice(-Math.ceil(MOST_TRAIL_DOTS / k)).map((before) => centroidsOf(reel.frames[before]));
}

export function centroidSize(k, look) {
  return (k > 30 || look.isCramped ? 17 : 24) * look.magnify;
}

// Those without points are drawn again, hollow and on top, so that no neighbour hides them.
export function centroidTraces(centroids, empty, look) {
  const size = centroidSize(centroids.length, look);
  const discs = (name, clusters, fill, rim, ink) =>
    scatter(
      name,
      "markers+text",
      clusters.map((k) => (isPlaced(centroids[k]) ? centroids[k] : null)),
      {
        text: clusters.map((k) => (look.isPlain ? "" : String(k))),
        textfont: { size: size * 0.56, weight: 700, color: ink },
        marker: { size, color: fill, line: { width: 2 * look.magnify, color: rim } },
      },
    );
  const { colours, ink, paper } = look;
  const all = discs("centroids", count(centroids.length), colours, look.rims ?? ink, colours.map(inkOn));
  return empty.length
    ? [
        all,
        discs(
          "empty",
          empty,
          paper,
          empty.map((k) => colours[k]),
          ink,
        ),
      ]
    : [all];
}

const MARK_SIZES = { ring: 20, halo: 38, box: 36, cross: 13, dot: 13, label: 0 };
const MARK_SYMBOLS = { box: "square-open", cross: "x-thin-open", dot: "circle" };

export function markTraces(marks, look, viewport) {
  const spots = marks.filter((mark) => mark.kind !== "jump");
  const jumps = marks.filter((mark) => mark.kind === "jump").map((mark) => [mark.at, mark.to]);
  const colour = (mark) => (mark.alarm ? look.alarm : look.ink);
  const width = 2.2 * look.magnify;
  return [
    scatter("jumps", "lines", broken(jumps), { line: { color: look.alarm, width, dash: "dot" } }),
    scatter(
      "marks",
      "markers+text",
      spots.map((mark) => mark.at),
      {
        text: spots.map((mark) => plotlyText(mark.label ?? "")),
        textposition: spots.map((mark) => labelSide(mark, viewport, look.magnify)),
        textfont: { size: 14 * look.magnify, weight: 700, color: spots.map(colour), shadow: haloOf(look.paper) },
        marker: {
          symbol: spots.map((mark) => MARK_SYMBOLS[mark.kind] ?? "circle-open"),
          size: spots.map((mark) => MARK_SIZES[mark.kind] * look.magnify),
          color: spots.map(colour),
          line: { width },
        },
      },
    ),
  ];
}

function labelSide({ at, label }, viewport, magnify) {
  const [across, down] = viewport.toPixels(at);
  const reach = magnify * [...(label ?? "")].reduce((sum, sign) => sum + (sign < "\u3000" ? 4 : 7), 10);
  const side = across < reach ? "right" : across > viewport.width - reach ? "left" : "center";
  return `${down < 55 * magnify ? "bottom" : "top"} ${side}`;
}

function haloOf(colour) {
  return ["1px 1px", "-1px 1px", "1px -1px", "-1px -1px"].map((offset) => `${offset} 2px ${colour}`).join();
}
