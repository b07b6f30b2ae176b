// Colours and sizes, from the theme around the player.

import { count } from "./dom.js";
import { NO_LABEL } from "./payload.js";
import { channels } from "./shapes.js";

const UNLABELLED = "#8b919c";

export function lookOf(root, show, magnify, forPrint = false) {
  const style = getComputedStyle(root);
  const [ink, paper] = forPrint ? ["rgb(30, 30, 36)", "#fff"] : [style.color, style.backgroundColor];
  const font = style.fontFamily;
  const dark = Number(ink.match(/\d+/)[0]) > 128;
  const { colours, symbols } = show;
  const groups = count(NO_LABEL + 1);
  const hot = dark ? "#ffb347" : "#c4122f";
  return {
    ink,
    paper,
    font,
    magnify,
    colours,
    symbols,
    namesPoints: !show.options.switches,
    isPlain: show.options.side === "plain",
    faint: dark ? "#70767f" : "#a3a8b0",
    alarm: dark ? "#ff7b7b" : "#c4122f",
    clusterStyle: { colours: groups.map((group) => colours[group] ?? UNLABELLED), symbols },
    shadeStyle: {
      colours: groups.map((level) => blend(dark ? "#4d5563" : "#c3cad6", hot, level / NO_LABEL)),
      sizes: groups.map((level) => 0.7 + (0.9 * level) / NO_LABEL),
      symbols: [],
    },
  };
}

function blend(from, to, share) {
  const target = channels(to);
  const mixed = channels(from).map((value, i) => Math.round(value + (target[i] - value) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}
