// A page holds what came from one origin: its list, or its raised and lowered lists, and its ranking.

import { rowsOf, sortedBy } from "./collections.js";
import { capitalised } from "./format.js";
import { readTest } from "./study.js";

export const SIGNS = { up: "▲", down: "▼" };

export function readPage(study, number, data) {
  const page = { ...study.pages[number], study };
  page.rank = data.rank && readRank(study, data.rank);
  page.lists = page.lists.map((list, at) => readList(page, list, data.lists[at]));
  page.analysed = page.lists.filter((list) => list.enrichment);
  page.footprints =
    data.footprints && rowsOf({ ...data.footprints, gene: study.symbols(data.footprints.gene) });
  return page;
}

function readList(page, number, data) {
  const { study } = page;
  const genes = study.symbols(data.genes);
  const places = new Map(genes.map((gene, at) => [gene, at])); // the strongest come first
  const overlap = (pathway) =>
    sortedBy(
      [...pathway.members()].filter((gene) => places.has(gene)),
      (gene) => places.get(gene),
    );
  const list = {
    ...study.record.lists[number],
    study,
    page,
    number,
    genes,
    effects: data.effects && new Map(genes.map((gene, at) => [gene, data.effects[at]])),
    entries: data.entries && rowsOf(data.entries),
    storedGroupings: data.groupings,
  };
  list.shading = list.effects && { name: "Log fold change", values: list.effects, full: 3 };
  list.word = capitalised(page.words[list.direction] ?? "");
  for (const [name, test] of [
    ["enrichment", "overlap"],
    ["network", "network"],
  ]) {
    list[name] = data[name] && readTest(test, data[name], study.pathways, study.symbols, overlap);
    for (const row of list[name] ?? []) Object.assign(row, { list, shading: list.shading });
  }
  list.tests = { overlap: list.enrichment, "whole table": page.rank?.rows, network: list.network };
  return list;
}

function readRank(study, { tests, ranking, scores }) {
  const rows = readTest("whole table", tests, study.pathways, study.symbols);
  const ranked = scores && { genes: study.symbols(scores.gene), values: scores.score };
  const signed = rows.some((row) => row.direction);
  const shading = signed && ranked && scoreShading(ranked);
  for (const row of rows) Object.assign(row, { shading, bothWays: signed && !row.direction });
  return {
    ...ranking,
    signed,
    rows,
    scores: ranked,
    // The statistic that stands beside each p-value.
    score: "nes" in tests ? { title: "NES", key: "nes" } : { title: "z", key: "score" },
  };
}

/** The scores are in falling order. The hundredth of them at either end is darkest. */
function scoreShading({ genes, values }) {
  const near = Math.floor(values.length / 100);
  const full = Math.max(values[near], -values.at(-1 - near));
  return { name: "Score", values: new Map(genes.map((gene, at) => [gene, values[at]])), full };
}

/** What "up" means on a page, in the reader's words if they have given any. */
export function contrastOf({ study, name, number }) {
  const own = study.record.lists[study.pages[number].lists[0]].contrast;
  return Object.hasOwn(study.contrasts, name) ? study.contrasts[name] : own;
}

export const contrastNote = (page) => contrastOf(page) && `${page.words.up} = ${contrastOf(page)}`;

/** What a figure of these lists is about, where the study leaves any doubt. */
export function subjectOf(page, lists) {
  const contrast = contrastNote(page);
  const parts = [
    page.study.pages.length > 1 && page.name,
    lists.length === 1 && lists[0].word && `${lists[0].word} genes`,
    contrast && `(${contrast})`,
  ].filter(Boolean);
  return parts.length === 1 && contrast
    ? `Contrast: ${contrast}`
    : parts.join(": ").replace(": (", " (");
}
