// What the figures share: how they refuse, which pathways they show, and how they give their numbers.

import { distinctNames } from "../drawing/text.js";
import { groupBy, takenInTurn } from "../model/collections.js";
import { leadingPathways } from "../model/concepts.js";

/** The result has nothing to draw for this figure. The message says why. */
export class Undrawable extends Error {}

/** A few pathways of each of the first concepts. */
export function pathwaysToTabulate(concepts, top) {
  return leadingPathways(concepts.slice(0, Math.max(Math.ceil(top / 3), 10)), top);
}

/** The first concepts of each list on a page, `top` in all. */
export function firstConcepts(concepts, top) {
  const taken = new Set(takenInTurn([...groupBy(concepts, (each) => each.list).values()], top));
  return concepts.filter((concept) => taken.has(concept));
}

export function someScored(rows) {
  if (!rows.length)
    throw new Undrawable("These scores are not in the report. See sample_scores.tsv.");
  return rows;
}

/** A row of a figure's data, under the column names of the result tables. */
export function pathwayData(row, concept) {
  return {
    ...(concept && {
      concept: concept.number,
      concept_name: concept.name,
      direction: concept.direction,
    }),
    pathway_id: row.pathway.id,
    name: row.pathway.name,
    size: row.size,
    overlap: row.overlap,
    fold_enrichment: row.fold,
    log10_p: row.logP,
    q_value: 10 ** row.logQ,
    significant: Boolean(row.significant),
  };
}

export const conceptData = (concept) => ({
  ...pathwayData(concept.best, concept),
  test: concept.best.test,
  pathways: concept.rows.length,
  concept_genes: concept.genes().join(";"),
});

export const conceptNames = (concepts) =>
  distinctNames(
    concepts.map(({ name, best, number }) => ({ name, source: number ? "" : best.pathway.source })),
  );
