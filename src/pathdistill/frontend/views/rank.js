// The test of a whole table.

import { conceptsOf } from "../model/concepts.js";
import { counted, decimal, whole, withCommas } from "../model/format.js";
import { hitsIn } from "../model/study.js";
import {
  DIRECTION_COLUMN,
  genesColumn,
  numberColumn,
  P_COLUMN,
  PATHWAY_COLUMN,
  Q_COLUMN,
  testTable,
} from "../widgets/columns.js";
import { el, fill, menu } from "../widgets/dom.js";
import { figureCard } from "../widgets/figure.js";
import { recall, remember } from "../widgets/memory.js";

export function rankColumns(study, { score, signed }) {
  return [
    PATHWAY_COLUMN,
    signed && DIRECTION_COLUMN,
    numberColumn("Size", "The pathway's measured genes", (row) => row.size, whole),
    numberColumn(score.title, "", (row) => row[score.key], decimal),
    P_COLUMN,
    Q_COLUMN,
    genesColumn(study, "Driven by"),
  ].filter(Boolean);
}

export function rankView({ study, page, grouping }) {
  const { rank } = page;
  const found = `${withCommas(hitsIn(rank.rows))} of ${counted(rank.rows.length, "pathway")} at ${study.rule}`;
  const concepts = page.lists.flatMap((list) => conceptsOf(list, grouping));
  return [
    el(
      "p.hint",
      `Every measured gene, with no cut-off, ranked by ${rank.statistic}: ${found}. Null: ${rank.null}.`,
    ),
    testTable(page, "whole-table results", rank.rows, {
      columns: rankColumns(study, rank),
      concepts,
    }),
    rank.scores && runningScoreCard(page),
  ];
}

/** The running score of one of the best pathways, with a menu to choose which. */
export function runningScoreCard(page) {
  const rows = page.rank.rows.filter((row, at) => row.significant || at < 50);
  const figure = el("div");
  const show = (pathway) => fill(figure, figureCard("running_score", page, { pathway }));
  const choices = rows.map(({ pathway }) => [pathway.id, `${pathway.name} (${pathway.source})`]);
  const first = choices.find(([id]) => id === recall("running pathway"))?.[0] ?? choices[0][0];
  show(first);
  return [
    el(
      "div.toolbar",
      menu("Pathway", choices, first, (id) => show(remember("running pathway", id))),
    ),
    figure,
  ];
}
