// What the rows of the heat maps hold: the expression of genes, or the scores of pathways and causes.

import { distinctNames } from "../drawing/text.js";
import { distinct, sortedBy } from "../model/collections.js";
import { leadingPathways } from "../model/concepts.js";
import { counted } from "../model/format.js";
import { measured, scoredRows, variance } from "../model/samples.js";
import { firstConcepts, someScored, Undrawable } from "./common.js";
import { centred, heatMap } from "./heatmaps.js";

const isMeasured = ({ values }) => values && measured(values).length;

export function geneHeatMap(scene) {
  const { study, lists, concept, top, centre } = scene;
  const matrix = study.matrices.genes;
  const genes = distinct(concept?.genes() ?? lists.flatMap((list) => list.genes));
  const rows = genes.map((name) => ({ name, values: matrix.rows.get(name) })).filter(isMeasured);
  if (!rows.length) throw new Undrawable("The expression matrix holds none of these genes.");
  const varied = sortedBy(rows, (row) => -variance(row.values)).slice(0, top);
  const whose = concept ? `concept ${concept.number} (${concept.name})` : "the list";
  const which = varied.length < genes.length ? `${varied.length} most variable of the ` : "";
  const shown = centre ? varied.map((row) => ({ ...row, values: centred(row.values) })) : varied;
  return heatMap(scene, matrix, shown, {
    subject: `Expression of the ${which}${counted(genes.length, "gene")} of ${whose}.`,
    unit: centre ? "Log expression, less the row's mean" : "Log expression",
    isCentred: centre,
    ofGenes: true,
  });
}

function scoreHeatMap(scene, rows, subject, matrix = scene.study.matrices.pathways) {
  const { centre } = scene;
  const shown = someScored(rows).map((row) =>
    centre ? { ...row, values: centred(row.values, true) } : row,
  );
  return heatMap(scene, matrix, shown, {
    subject: `${subject} A sample's score (ssGSEA) uses all of a set's measured genes, and does not depend on the groups.`,
    unit: centre ? "Score, as z within the row" : "Score",
    isCentred: centre,
  });
}

export function conceptHeatMap(scene) {
  const rows = scoredRows(scene.page, firstConcepts(scene.concepts, scene.top));
  return scoreHeatMap(scene, rows, "The score of the term that names each concept.");
}

export function pathwayHeatMap(scene) {
  const { study, concepts, top } = scene;
  const picks = leadingPathways(firstConcepts(concepts, Math.max(Math.ceil(top / 3), 10)), top);
  const names = distinctNames(picks.map(({ row }) => row.pathway));
  const rows = picks.map(({ row, concept }, at) => ({
    name: names[at],
    concept,
    values: study.matrices.pathways.rows.get(row.pathway.number),
  }));
  return scoreHeatMap(scene, rows.filter(isMeasured), "The scores of the leading pathways.");
}

/** With no groups, the samples stand as in the overview, so that the two can be read together. */
export function causeHeatMap(scene) {
  const { matrices, record } = scene.study;
  const { causes, overview } = matrices;
  const rows = [...causes.rows].map(([name, values]) => ({ name, values })).filter(isMeasured);
  const order = new Map(overview.samples.map(({ name, place }) => [name, place]));
  const samples = sortedBy(causes.samples, ({ name }) => !record.sample_groups && order.get(name));
  const subject = "The causes whose footprints vary most among the samples.";
  return scoreHeatMap(scene, rows.slice(0, scene.top), subject, { samples });
}

export function sampleOverview(scene) {
  const { matrices, pathways } = scene.study;
  const { overview } = matrices;
  const names = distinctNames([...overview.rows.keys()].map((number) => pathways[number]));
  const rows = [...overview.rows.values()].map((values, at) => ({ name: names[at], values }));
  return heatMap(scene, overview, rows, {
    subject: `The ${counted(rows.length, "pathway")} whose scores (ssGSEA) vary most, without those that share many genes with a more varied one. Rows and samples are in the order of Ward's clustering, which knows no groups.`,
    unit: "Score, as z within the row",
    isCentred: true,
    isOrdered: true,
  });
}
