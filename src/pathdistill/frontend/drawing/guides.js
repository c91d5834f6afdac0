// Axes, labels and other parts that several figures have.

import { clamp, greatest, least, mean, range } from "../model/collections.js";
import { probability } from "../model/format.js";
import { conceptColour, inkOn, MUTED } from "./colours.js";
import { LINE_SPACING, SMALLEST_TEXT } from "./drawing.js";
import { distinctNames, textWidth, wrapped } from "./text.js";

export const SMALL = { size: 10, fill: MUTED };
export const HEADING = { size: 10, fill: MUTED, bold: true };

/** Round values from 0 that reach `high` in about `count` steps. */
export function ticksTo(high, count = 4) {
  const rough = Math.max(high, 1e-6) / count;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough * 0.999);
  return range(Math.max(Math.ceil(high / step - 1e-9), 1) + 1).map(
    (at) => +(at * step).toPrecision(6),
  );
}

/** Round values that include 0 and reach all the `values`, on either side of it. */
export const ticksAround = (values, count) => ticksOver([0, ...values], count);

export function ticksOver(values, count = 4) {
  const [low, high] = [least(values), greatest(values)];
  const step = ticksTo(high - low || 1, count)[1];
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  return range(Math.max(last - first, 1) + 1).map((at) => +((first + at) * step).toPrecision(6));
}

/** The function that lays the range of `ticks` from `start` to `end`. */
export const scaleOf = (ticks, start, end) => (value) =>
  start + ((value - ticks[0]) / (ticks.at(-1) - ticks[0])) * (end - start);

export const tickLabel = (tick) => String(tick).replace("-", "–");

export function drawAxis(drawing, y, ticks, xOf, title, labelOf = tickLabel) {
  const ends = [ticks[0], ticks.at(-1)].map(xOf);
  drawing.segment(ends[0], y, ends[1], y, { stroke: MUTED });
  for (const tick of ticks) {
    drawing.segment(xOf(tick), y, xOf(tick), y + 4, { stroke: MUTED });
    drawing.text(xOf(tick), y + 12, labelOf(tick), { ...SMALL, align: 0.5 });
  }
  drawing.text(mean(ends), y + 28, title, { align: 0.5 });
}

export function drawUprightAxis(drawing, x, ticks, yOf, title) {
  const ends = [ticks[0], ticks.at(-1)].map(yOf);
  drawing.segment(x, ends[0], x, ends[1], { stroke: MUTED });
  for (const tick of ticks) {
    drawing.segment(x - 4, yOf(tick), x, yOf(tick), { stroke: MUTED });
    drawing.text(x - 7, yOf(tick), tickLabel(tick), { ...SMALL, align: 1 });
  }
  drawing.text(x - 40, mean(ends), title, { align: 0.5, upright: true });
}

export function drawBadge(drawing, x, y, concept, { radius = 8 } = {}) {
  const fill = conceptColour(concept);
  if (!concept.number) return drawing.disc(x, y, radius / 2, { fill });
  const label = String(concept.number);
  const half = Math.max(radius, textWidth(label, SMALLEST_TEXT) / 2 + 1.5);
  drawing.box(x - half, y - radius, 2 * half, 2 * radius, { fill, radius });
  drawing.text(x, y, label, { size: SMALLEST_TEXT, align: 0.5, bold: true, fill: inkOn(fill) });
}

/**
 * A row for each name, tall enough for all its lines: { lines, top, y, height, bottom }.
 * `extra` adds to the height of every row, or is a list with a number for each.
 */
export function labelledRows(names, width, { size = 11, lowest = 16, extra = 0, from = 0 } = {}) {
  let bottom = from;
  return names.map((name, at) => {
    const lines = wrapped(name, width, size);
    const [top, height] = [
      bottom,
      Math.max(lines.length * size * LINE_SPACING + 4 + (extra[at] ?? extra), lowest),
    ];
    bottom += height;
    return { lines, top, y: top + height / 2, height, bottom };
  });
}

/** The width that a figure gives to its column of names. */
export const labelWidth = (width) => clamp(0.45 * width, 150, 350);

/** Draws pathways' names down the left of `x`, each with its concept's badge, and gives their rows. */
export function drawPathwayLabels(drawing, x, picks, width, spacing) {
  const names = distinctNames(picks.map(({ row }) => row.pathway));
  const rows = labelledRows(names, labelWidth(width) - 22, spacing);
  picks.forEach(({ row, concept }, at) => {
    drawing.lines(x - 22, rows[at].y, rows[at].lines, { align: 1, tip: testTip(row) });
    drawBadge(drawing, x - 11, rows[at].y, concept, { radius: 7 });
  });
  return rows;
}

/** Puts text above all that has been drawn. */
export function drawHeading(drawing, text, width, style) {
  const { left, top } = drawing.bounds;
  const lines = wrapped(text, width / 1.08, 11);
  drawing.lines(left, top - 10 - (lines.length * 11 * LINE_SPACING) / 2, lines, {
    bold: true,
    ...style,
  });
}

export function testTip({ pathway, overlap, size, logP, logQ }) {
  const genes = [overlap, size].filter(Number.isFinite).join(" of ");
  const chances = `p = ${probability(logP)}, q = ${probability(logQ)}`;
  return `${pathway.name} (${pathway.source})\n${genes && `Genes: ${genes}; `}${chances}`;
}

export const strengthTitle = (study) => `–log10 ${study.measure}`;
