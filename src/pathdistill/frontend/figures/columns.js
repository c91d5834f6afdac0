// The frame of a figure that has one column for each contrast or list.

import { FAINT, GREY, INK, MUTED } from "../drawing/colours.js";
import { labelledRows } from "../drawing/guides.js";
import { textWidth } from "../drawing/text.js";
import { clamp, groupBy } from "../model/collections.js";
import { comparedPages, pageSeries } from "../model/comparison.js";

const NARROWEST_NAMES = 130;
const GAP = 12;

/**
 * Draws the grid and its labels. A list with a problem keeps its column. A figure of a fixed width
 * has only the columns that fit, and its `note` says so.
 */
export function drawColumns(drawing, { study, width, isFixed }, names) {
  const across = clamp((0.55 * width) / study.pages.length, isFixed ? 12 : 17, 48);
  const columns = pageSeries(study)
    .flatMap(({ members }, gaps) => members.map((page) => ({ page, gaps })))
    .map(({ page, gaps }, at) => ({ page, gaps, x: (at + 0.5) * across + gaps * GAP }))
    .filter(({ x }) => !isFixed || x + across / 2 <= width - NARROWEST_NAMES - 10);
  const end = columns.at(-1).x + across / 2;
  const rows = labelledRows(names, clamp(width - end - 10, NARROWEST_NAMES, 350), { lowest: 23 });
  const upright = columns.some(({ page }) => textWidth(page.label, 11) > across - 5);
  const compared = new Set(comparedPages(study));
  for (const { page, x } of columns) {
    const isLeftOut = !compared.has(page);
    drawing.segment(x, 0, x, rows.at(-1).bottom, {
      stroke: isLeftOut ? GREY : FAINT,
      dashed: isLeftOut,
    });
    const style = { upright, align: upright ? 0 : 0.5, fill: isLeftOut ? MUTED : INK };
    const tip = isLeftOut ? study.record.lists[page.lists[0]].problem : page.name;
    if (study.pages.length > 1) drawing.text(x, upright ? -6 : -10, page.label, { ...style, tip });
  }
  const spans = [...groupBy(columns, ({ gaps }) => gaps).values()].map((each) => [
    each[0].x - across / 2,
    each.at(-1).x + across / 2,
  ]);
  for (const [left, right] of spans.length > 1 ? spans : [])
    drawing.box(left, -3, right - left, 2, { fill: MUTED });
  for (const { lines, y } of rows) {
    drawing.lines(-8, y, lines, { align: 1 });
    for (const [left, right] of spans) drawing.segment(left, y, right, y, { stroke: FAINT });
  }
  const note =
    columns.length < study.pages.length &&
    `Only the first ${columns.length} of ${study.pages.length} lists fit this width`;
  return { columns, rows, across, note };
}
