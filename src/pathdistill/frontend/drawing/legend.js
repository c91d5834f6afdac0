// Legends. They flow under a figure from its left edge, so that a narrow screen shows them.

import { distinct, greatest, range, sum } from "../model/collections.js";
import { blend, GREY, INK, MUTED, SEQUENTIAL, WHITE } from "./colours.js";
import { LINE_SPACING } from "./drawing.js";
import { HEADING, SMALL, strengthTitle, testTip, tickLabel, ticksTo } from "./guides.js";
import { textWidth, wrapped } from "./text.js";

/** Each part is { width, height, draw(drawing, x, y) }, where x and y are its top left corner. */
export function drawLegend(drawing, width, parts) {
  const { left } = drawing.bounds;
  let [x, y, rowHeight] = [left, drawing.bounds.bottom + 14, 0];
  for (const part of parts.filter(Boolean)) {
    if (x > left && x + part.width > left + width) [x, y, rowHeight] = [left, y + rowHeight + 5, 0];
    part.draw(drawing, x, y);
    x += part.width + 18;
    rowHeight = Math.max(rowHeight, part.height);
  }
}

export function dotKey(style, label) {
  const draw = (drawing, x, y) => {
    drawing.disc(x + 5, y + 6, 4.5, style);
    drawing.text(x + 14, y + 6, label, SMALL);
  };
  return { width: 14 + textWidth(label, SMALL.size), height: 12, draw };
}

/** A wrapped name after a mark, which `drawMark` puts at the point that it is given. */
export function nameKey(name, width, drawMark) {
  const lines = wrapped(name, width - 22, 11);
  const height = lines.length * 11 * LINE_SPACING + 3;
  const draw = (drawing, x, y) => {
    drawMark(x + 8, y + 8);
    drawing.lines(x + 22, y + height / 2, lines);
  };
  return { width, height, draw };
}

export function colourKey(stops, [low, high], title) {
  const draw = (drawing, x, y) => {
    drawing.text(x, y + 6, title, HEADING);
    for (const at of range(40))
      drawing.box(x + at * 3, y + 16, 3.4, 9, { fill: blend(stops, at / 39) });
    [low, (low + high) / 2, high].forEach((value, at) =>
      drawing.text(x + at * 60, y + 34, tickLabel(+value.toFixed(2)), { ...SMALL, align: at / 2 }),
    );
  };
  return { width: Math.max(122, 1.08 * textWidth(title, HEADING.size)), height: 42, draw };
}

/** Discs of the sizes that `radiusOf` gives to a few values up to `most`. */
export function sizeKey(radiusOf, most, title) {
  const values = distinct([most / 8, most / 2.5, most].map(Math.ceil));
  const widths = values.map(
    (value) => 2 * radiusOf(value) + textWidth(String(value), SMALL.size) + 14,
  );
  const draw = (drawing, x, y) => {
    drawing.text(x, y + 6, title, HEADING);
    const middle = y + 17 + radiusOf(most);
    values.forEach((value, at) => {
      const [start, radius] = [x + sum(widths.slice(0, at)), radiusOf(value)];
      drawing.disc(start + radius, middle, radius, { stroke: MUTED });
      drawing.text(start + 2 * radius + 4, middle, String(value), SMALL);
    });
  };
  const width = Math.max(sum(widths), 1.08 * textWidth(title, HEADING.size));
  return { width, height: 19 + 2 * radiusOf(most), draw };
}

/** Dots whose size is a row's count of genes, and whose colour is its strength. */
export function strengthDots(study, rows, largest) {
  const stops = SEQUENTIAL.slice(1);
  const genesIn = (row) => row.overlap ?? row.genes().length;
  const most = greatest(rows.map(genesIn), 1);
  // One very strong row would otherwise wash out all the others.
  const end = ticksTo(Math.min(greatest(rows.map(study.strength), 2), 20)).at(-1);
  const capped = rows.some((row) => study.strength(row) > end) ? " (capped)" : "";
  const radiusOf = (genes) => 2.5 + (largest - 2.5) * Math.sqrt(genes / most);
  const hollow = { fill: WHITE, stroke: GREY };
  return {
    draw(drawing, x, y, row, tip = testTip(row)) {
      const filled = { fill: blend(stops, study.strength(row) / end), stroke: INK, weight: 0.6 };
      drawing.disc(x, y, radiusOf(genesIn(row)), { ...(row.significant ? filled : hollow), tip });
    },
    keys: [
      colourKey(stops, [0, end], strengthTitle(study) + capped),
      sizeKey(radiusOf, most, "List genes in the pathway"),
      rows.some((row) => !row.significant) && dotKey(hollow, "Not significant"),
    ],
  };
}
