// Shared concepts by list. Every list has its column, whether or not it has a hit.

import { FAINT, GREY, INK, MUTED } from "../drawing/colours.js";
import { Drawing } from "../drawing/drawing.js";
import { labelledRows, testTip } from "../drawing/guides.js";
import { drawLegend, strengthDots } from "../drawing/legend.js";
import { differingParts, textWidth } from "../drawing/text.js";
import { clamp, distinct, groupBy, range, sortedBy, takenInTurn } from "../model/collections.js";
import { sharedConceptsOf, sharedName } from "../model/concepts.js";
import { counted } from "../model/format.js";
import { contrastNote } from "../model/page.js";
import { byTreatment } from "../model/series.js";
import { pathwayData } from "./common.js";

const BEST_OF_EACH_LIST = 3;

export function comparisonPlot({ study, top, topGiven, width }) {
  const series = listSeries(study);
  const lists = series.flatMap(([, members]) => members);
  const concepts = conceptsToCompare(study, lists, top, topGiven);
  const cells = concepts
    .flatMap((concept) => [...concept.byList.values()])
    .filter((cell) => cell.genes().length);
  const across = clamp((0.55 * width) / lists.length, 17, 44);
  const dots = strengthDots(study, cells, Math.min(across / 2, 11));
  const columns = series
    .flatMap(([, members], gaps) => members.map((list) => ({ list, gaps })))
    .map(({ list, gaps }, at) => ({ list, gaps, x: (at + 0.5) * across + gaps * 12 }));
  const end = columns.at(-1).x + across / 2;
  const names = concepts.length
    ? concepts.map((concept) => sharedName(study, concept))
    : ["No list has a concept"];
  const rows = labelledRows(names, clamp(width - end - 10, 150, 350), { lowest: 23 });
  const { bottom } = rows.at(-1);

  const drawing = new Drawing();
  drawListColumns(drawing, columns, across, bottom);
  const spans = [...groupBy(columns, ({ gaps }) => gaps).values()].map((each) => [
    each[0].x - across / 2,
    each.at(-1).x + across / 2,
  ]);
  for (const [left, right] of spans.length > 1 ? spans : [])
    drawing.box(left, -3, right - left, 2, { fill: MUTED });
  rows.forEach(({ lines, y }, at) => {
    drawing.lines(-8, y, lines, { align: 1 });
    for (const [left, right] of spans) drawing.segment(left, y, right, y, { stroke: FAINT });
    for (const { list, x } of columns) {
      const cell = concepts[at]?.byList.get(list.number);
      if (!cell?.genes().length) continue;
      const hits = counted(cell.hits, "significant pathway");
      dots.draw(drawing, x, y, cell, `${list.name}\n${testTip(cell)}\n${hits} in the concept`);
    }
  });
  if (concepts.length) drawLegend(drawing, width, dots.keys);
  const all = study.sharedConcepts.length;
  const caption =
    `${concepts.length < all ? `${concepts.length} of ` : ""}${counted(all, "shared concept")}, with each list's best among them. ` +
    `A dot scores the list's best pathway in the concept, or a typical one if the list lacks the concept. Filled dots have ${study.rule}, and no dot means no gene in common.` +
    (lists.some((list) => list.problem) ? " Lists marked n/a could not be analysed." : "");
  const data = concepts.flatMap(({ number, byList }, at) =>
    [...byList].map(([list, cell]) => ({
      list: study.record.lists[list].name,
      concept: number,
      concept_name: names[at],
      ...pathwayData(cell),
    })),
  );
  const contrasts = distinct(lists.map(contrastNote));
  return {
    drawing,
    caption,
    data,
    subject: contrasts.length === 1 && contrasts[0] && `Contrast: ${contrasts[0]}`,
  };
}

/** The lists in groups that stand apart: one for each treatment of a time course. */
function listSeries({ record }) {
  return byTreatment(record.lists.map((list, number) => ({ ...list, number })));
}

function drawListColumns(drawing, columns, across, bottom) {
  const names = differingParts(
    columns.map(({ list }) => list.name),
    150,
    11,
  );
  const upright = names.some((name) => textWidth(name, 11) > across - 5);
  const counts = columns.map(({ list }) => (list.problem ? "n/a" : String(list.genes)));
  const crowded = counts.some((count) => textWidth(count, 9) > across - 2);
  columns.forEach(({ list: { name, problem }, x }, at) => {
    drawing.segment(x, 0, x, bottom, { stroke: problem ? GREY : FAINT, dashed: Boolean(problem) });
    const label = {
      upright,
      align: upright ? 0 : 0.5,
      fill: problem ? MUTED : INK,
      tip: problem || name,
    };
    drawing.text(x, upright ? -6 : -10, names[at], label);
    drawing.text(x, bottom + (crowded ? 5 : 10), counts[at], {
      size: 9,
      fill: MUTED,
      upright: crowded,
      align: crowded ? 1 : 0.5,
    });
  });
  drawing.text(-8, bottom + 10, "Genes in the list", { size: 9, fill: MUTED, align: 1 });
}

/** Each list's best concepts in turn, so that a strong list cannot hide a weak one; ordered by list. */
function conceptsToCompare(study, lists, top, topGiven) {
  const ranked = lists.map((list) => sharedConceptsOf(study, list.number));
  const each = topGiven || lists.length > 20 ? 1 : BEST_OF_EACH_LIST;
  const needed = distinct(ranked.flatMap((concepts) => concepts.slice(0, each))).length;
  const chosen = takenInTurn(ranked, Math.max(top, needed));
  const strongestIn = (concept) =>
    sortedBy(range(lists.length), (at) => concept.byList.get(lists[at].number)?.logP ?? 1)[0];
  return sortedBy(chosen, strongestIn);
}
