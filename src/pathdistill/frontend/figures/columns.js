// The frame of a figure that has one column for each contrast or list.

import { FAINT, GREY, INK, MUTED } from "../drawing/colours.js";
import { labelledRows } from "../drawing/guides.js";
import { differingParts, textWidth } from "../drawing/text.js";
import { clamp, groupBy } from "../model/collections.js";
import { pageSeries } from "../model/comparison.js";

/** Draws the grid and its labels. A list with a problem keeps its column. */
export function drawColumns(drawing, study, names, width) {
  const across = clamp((0.55 * width) / study.pages.length, 17, 44);
  const columns = pageSeries(study)
    .flatMap(([, pages], gaps) => pages.map((page) => ({ page, gaps })))
    .map(({ page, gaps }, at) => ({ page, gaps, x: (at + 0.5) * across + gaps * 12 }));
  const end = columns.at(-1).x + across / 2;
  const rows = labelledRows(names, clamp(width - end - 10, 150, 350), { lowest: 23 });
  const labels = differingParts(
    columns.map(({ page }) => page.name),
    150,
    11,
  );
  const upright = labels.some((label) => textWidth(label, 11) > across - 5);
  columns.forEach(({ page, x }, at) => {
    const { problem } = study.record.lists[page.lists[0]];
    drawing.segment(x, 0, x, rows.at(-1).bottom, {
      stroke: problem ? GREY : FAINT,
      dashed: Boolean(problem),
    });
    const style = { upright, align: upright ? 0 : 0.5, fill: problem ? MUTED : INK };
    drawing.text(x, upright ? -6 : -10, labels[at], { ...style, tip: problem || page.name });
  });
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
  return { columns, rows, across };
}
