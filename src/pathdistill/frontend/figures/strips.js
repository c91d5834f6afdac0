// Each sample's score for a concept, by group: one small panel for each concept.

import { conceptColour, FAINT, INK, MUTED, SLATE, WHITE } from "../drawing/colours.js";
import { Drawing, LINE_SPACING } from "../drawing/drawing.js";
import {
  drawBadge,
  labelledRows,
  scaleOf,
  SMALL,
  tickLabel,
  ticksOver,
} from "../drawing/guides.js";
import { textWidth, wrapped } from "../drawing/text.js";
import { clamp, greatest, median, range } from "../model/collections.js";
import { groupsOf, measured, scoredRows } from "../model/samples.js";
import { firstConcepts, someScored } from "./common.js";

const GAP = 26;
const NARROWEST_PANEL = 140;
const GOLDEN = 0.618; // Its multiples spread points evenly, and the same way every time.

export function stripPlots({ study, page, concepts, concept, top, width }) {
  const all = scoredRows(page, firstConcepts(concepts, top));
  const rows = someScored(concept ? all.filter((row) => row.concept) : all);
  const groups = groupsOf(study, study.matrices.pathways).filter(({ name }) => name);
  const names = groups.map(({ name }) => name);
  const room = Math.min(greatest(names.map((name) => textWidth(name, 11))) + 1, 110);
  const inLine = clamp(
    Math.floor((width - room + GAP - 20) / (NARROWEST_PANEL + GAP)),
    1,
    rows.length,
  );
  const side = Math.min((width - room - 20 + GAP) / inLine - GAP, 360);

  const drawing = new Drawing();
  let y = 0;
  for (const line of range(Math.ceil(rows.length / inLine))) {
    const panels = rows.slice(line * inLine, (line + 1) * inLine);
    const titles = panels.map(({ name, concept }) => wrapped(name, side - (concept ? 20 : 0), 11));
    y += greatest(titles.map((lines) => lines.length)) * 11 * LINE_SPACING + 6;
    const strips = labelledRows(names, room, { lowest: 26, from: y });
    for (const strip of strips) drawing.lines(-10, strip.y, strip.lines, { align: 1 });
    panels.forEach((row, at) => {
      const [x, middle] = [at * (side + GAP), y - 5 - (titles[at].length * 11 * LINE_SPACING) / 2];
      if (row.concept) drawBadge(drawing, x + 7, middle, row.concept, { radius: 7 });
      drawing.lines(x + (row.concept ? 20 : 0), middle, titles[at]);
      drawPanel(drawing, row, groups, strips, x, x + side);
    });
    y = strips.at(-1).bottom + 34;
  }
  drawing.text((inLine * (side + GAP) - GAP) / 2, y - 4, "Score (ssGSEA)", { align: 0.5 });
  return {
    drawing,
    caption:
      "Each point is a sample's score for the term that names the concept, and each bar a group's " +
      "median. A score uses all of the term's measured genes, and does not depend on the groups.",
    data: rows.flatMap(({ name: row, values }) =>
      groups.flatMap(({ name: group, samples }) =>
        samples.map(({ name, place }) => ({ row, sample: name, group, value: values[place] })),
      ),
    ),
  };
}

function drawPanel(drawing, { values, concept }, groups, strips, left, right) {
  const ticks = ticksOver(measured(values), 3);
  const xOf = scaleOf(ticks, left, right);
  const fill = concept ? conceptColour(concept) : SLATE;
  groups.forEach(({ samples }, at) => {
    const { y } = strips[at];
    const scored = samples.filter(({ place }) => values[place] !== null);
    drawing.segment(left, y, right, y, { stroke: FAINT });
    scored.forEach(({ name, place }, turn) => {
      const [value, offset] = [values[place], 16 * (((0.5 + turn * GOLDEN) % 1) - 0.5)];
      const style = { fill, stroke: WHITE, weight: 0.4, tip: `${name}: ${value.toFixed(3)}` };
      drawing.disc(xOf(value), y + offset, scored.length > 60 ? 1.5 : 2.8, style);
    });
    if (!scored.length) return;
    const x = xOf(median(scored.map(({ place }) => values[place])));
    drawing.segment(x, y - 10, x, y + 10, { stroke: INK, weight: 1.6 });
  });
  const { bottom } = strips.at(-1);
  drawing.segment(left, bottom, right, bottom, { stroke: MUTED });
  for (const tick of ticks) {
    const align = tick === ticks[0] ? 0 : tick === ticks.at(-1) ? 1 : 0.5;
    drawing.segment(xOf(tick), bottom, xOf(tick), bottom + 3, { stroke: MUTED });
    drawing.text(xOf(tick), bottom + 11, tickLabel(tick), { ...SMALL, align });
  }
}
