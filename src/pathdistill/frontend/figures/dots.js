// The dot plot: leading pathways by fold enrichment, genes and strength.

import { DIRECTION_COLOURS, FAINT } from "../drawing/colours.js";
import { Drawing } from "../drawing/drawing.js";
import {
  drawAxis,
  drawPathwayLabels,
  labelWidth,
  scaleOf,
  strengthTitle,
  ticksTo,
} from "../drawing/guides.js";
import { drawLegend, strengthDots } from "../drawing/legend.js";
import { greatest, groupBy, takenInTurn } from "../model/collections.js";
import { counted } from "../model/format.js";
import { pathwayData, pathwaysToTabulate } from "./common.js";

export function dotPlot({ study, lists, concepts, top, width }) {
  const byList = [...groupBy(concepts, (concept) => concept.list).values()];
  const offered = byList.map((each) => pathwaysToTabulate(each, Math.ceil(top / byList.length)));
  const taken = new Set(takenInTurn(offered, top));
  const groups = offered
    .map((picks) => picks.filter((pick) => taken.has(pick)))
    .filter((picks) => picks.length);
  const tests = groups.flat().map(({ row }) => row);
  // Another tool's results may have no fold enrichment.
  const byFold = tests.every((row) => row.fold);
  const placeOf = (row) => (byFold ? row.fold : study.strength(row));
  const end = width - labelWidth(width) - 20;
  const ticks = ticksTo(1.04 * greatest(tests.map(placeOf)), end < 250 ? 4 : 6);
  const xOf = scaleOf(ticks, 0, end);
  const dots = strengthDots(study, tests, 9);

  const drawing = new Drawing();
  let bottom = 0;
  for (const picks of groups) {
    const { direction, word } = picks[0].concept.list;
    const from = bottom + (lists.length > 1 ? 24 : 0);
    if (lists.length > 1)
      drawing.text(0, from - 9, word, {
        bold: true,
        fill: DIRECTION_COLOURS[direction],
      });
    const rows = drawPathwayLabels(drawing, -6, picks, width, {
      from,
      lowest: 21,
    });
    bottom = rows.at(-1).bottom;
    for (const tick of ticks)
      drawing.segment(xOf(tick), from, xOf(tick), bottom, { stroke: FAINT });
    for (const { y } of rows) drawing.segment(0, y, end, y, { stroke: FAINT });
    picks.forEach(({ row }, at) => dots.draw(drawing, xOf(placeOf(row)), rows[at].y, row));
  }
  drawAxis(drawing, bottom, ticks, xOf, byFold ? "Fold enrichment" : strengthTitle(study));
  drawLegend(drawing, width, dots.keys);
  return {
    drawing,
    caption: `${counted(tests.length, "leading pathway")}, taken from the concepts in turn. The badges give the concept.`,
    data: groups.flat().map(({ row, concept }) => pathwayData(row, concept)),
  };
}
