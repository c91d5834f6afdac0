// What the rows of the heat maps hold: genes, or means over a pathway's or a concept's list genes.

import { distinctNames } from "../drawing/text.js";
import { distinct, groupBy, mean, range, sortedBy, sum } from "../model/collections.js";
import { leadingPathways } from "../model/concepts.js";
import { counted } from "../model/format.js";
import { firstConcepts } from "./common.js";
import { centred, heatMap, sampleGroups } from "./heatmaps.js";

export function geneHeatMap(scene) {
  const { study, lists, concept, top } = scene;
  const profiles = geneProfiles(study);
  const genes = (concept?.genes() ?? lists.flatMap((list) => list.genes)).filter((gene) =>
    profiles.has(gene),
  );
  const rows = distinct(genes).map((name) => ({ name, values: profiles.get(name) }));
  const varied = sortedBy(rows, (row) => -variation(row.values)).slice(0, top);
  const whose = concept ? `concept ${concept.number} (${concept.name})` : "the list";
  const which = `${varied.length < rows.length ? `${varied.length} most variable of the ` : ""}${counted(rows.length, "gene")}`;
  return heatMap(scene, varied, `Expression of the ${which} of ${whose} in the matrix.`);
}

const KEPT_APART = "Genes that move in opposite directions have separate rows.";

export function pathwayHeatMap(scene) {
  const picks = leadingPathways(
    firstConcepts(scene.concepts, Math.max(Math.ceil(scene.top / 3), 10)),
    scene.top,
  );
  const names = distinctNames(picks.map(({ row }) => row.pathway));
  const sets = picks.map(({ row, concept }, at) => ({
    name: names[at],
    concept,
    genes: row.genes(),
  }));
  return heatMap(
    scene,
    meanProfiles(scene.study, sets),
    `Mean expression of the list's genes in each leading pathway. ${KEPT_APART}`,
  );
}

export function conceptHeatMap(scene) {
  const sets = firstConcepts(scene.concepts, scene.top).map((concept) => ({
    name: concept.name,
    concept,
    genes: concept.genes(),
  }));
  return heatMap(
    scene,
    meanProfiles(scene.study, sets),
    `Mean expression of each concept's genes. ${KEPT_APART}`,
  );
}

function geneProfiles({ expression: { genes, samples, values } }) {
  return new Map(
    genes.map((gene, at) => [gene, values.slice(at * samples.length, (at + 1) * samples.length)]),
  );
}

const variation = (values) => sum(centred(values).map((value) => value ** 2));

function meanProfiles(study, sets) {
  const profiles = geneProfiles(study);
  return sets.flatMap(({ name, concept, genes }) => {
    const measured = genes.filter((gene) => profiles.has(gene));
    if (!measured.length) return [];
    const ways = groupBy(measured, wayOfGenes(concept.list, measured, profiles));
    return [...ways].map(([way, members]) => ({
      name: `${name} (${[counted(members.length, "gene"), way].filter(Boolean).join(" ")})`,
      concept,
      values: study.expression.samples.map((_, sample) =>
        mean(members.map((gene) => profiles.get(gene)[sample])),
      ),
    }));
  });
}

/**
 * A function that says which way a gene moves, since a mean over raised and lowered genes shows
 * nothing. The user's table decides, or else two groups of samples, or else the most variable gene.
 */
function wayOfGenes({ study, page, direction, effects }, genes, profiles) {
  if (direction) return () => page.words[direction];
  if (effects) return (gene) => page.words[effects.get(gene) < 0 ? "down" : "up"];
  const groupOf = sampleGroups(study);
  const groups = [...groupBy(range(groupOf.length), (sample) => groupOf[sample])].filter(
    ([name]) => name,
  );
  if (groups.length === 2) {
    const level = (gene, samples) => mean(samples.map((sample) => profiles.get(gene)[sample]));
    return (gene) => `higher in ${sortedBy(groups, ([, samples]) => -level(gene, samples))[0][0]}`;
  }
  const lead = centred(profiles.get(sortedBy(genes, (gene) => -variation(profiles.get(gene)))[0]));
  return (gene) =>
    sum(profiles.get(gene).map((value, at) => value * lead[at])) < 0 ? "moving the other way" : "";
}
