// Colours that stay apart for colour-blind readers: Okabe and Ito's, with three of Paul Tol's.

import { clamp } from "../model/collections.js";

export const INK = "#1c2530";
export const MUTED = "#5b6673";
export const GREY = "#a9b1ba";
export const SLATE = "#6f7b88";
export const FAINT = "#e4e8ec";
export const WHITE = "#ffffff";
export const BLUE = "#0072b2";
export const ORANGE = "#e69f00";
export const GREEN = "#009e73";
const VERMILION = "#d55e00";
export const CONCEPT_COLOURS = [
  BLUE,
  ORANGE,
  GREEN,
  "#cc79a7",
  "#56b4e9",
  VERMILION,
  "#332288",
  "#999933",
  "#882255",
  "#ddcc77",
];
export const SEQUENTIAL = ["#f1f6fa", "#a6cee4", "#4393c3", "#1b5e9e", "#0b2f5e"];
export const DIVERGING = ["#2166ac", "#92c5de", "#f7f7f7", "#f4a582", "#b2182b"];

export const DIRECTION_COLOURS = { up: VERMILION, down: BLUE };
// Raised concepts are warm and lowered ones cool.
const PALETTES = {
  up: [VERMILION, ORANGE, "#882255", "#cc79a7", "#8c510a", "#ddcc77"],
  down: [BLUE, "#56b4e9", "#332288", GREEN, "#44aa99", "#8da0cb"],
  "": CONCEPT_COLOURS,
};
const LATER = { up: "#a5816b", down: "#66809c", "": SLATE };

/** Later concepts share one colour; their numbers tell them apart. */
export function conceptColour({ best, number, list, direction }) {
  if (!best.significant) return "#c3c9d0";
  const isAlone = list?.enrichment && list.page.lists.length === 1;
  const way = isAlone ? "" : direction;
  return PALETTES[way][number - 1] ?? LATER[way];
}

export const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** The colour at `share` (0 to 1) of the way along `stops`. */
export function blend(stops, share) {
  const place = clamp(share, 0, 1) * (stops.length - 1);
  const below = Math.min(Math.floor(place), stops.length - 2);
  const [from, to] = [stops[below], stops[below + 1]].map(channels);
  const mixed = from.map((value, at) => Math.round(value + (to[at] - value) * (place - below)));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

export function inkOn(colour) {
  const [red, green, blue] = channels(colour);
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140 ? INK : WHITE;
}
