// Concepts: those that the run made, and the papers' groups of pathways.

import { byFrequency, groupBy, once, rowsOf, takenInTurn, unevenRows } from "./collections.js";
import { edited, editsOf } from "./edits.js";

export const METHODS = {
  themes: [
    "Themes",
    "Each concept is a set of list genes with one meaning, named by the term that describes them best.",
  ],
  enrichment: [
    "Enrichment",
    "Pathways join a stronger one whose genes explain them. Each next concept is the best of what is left.",
  ],
  weighted: [
    "Weighted",
    "All pathways with a list gene are grouped by the list genes that they share.",
  ],
  membership: [
    "Shared genes",
    "These are fixed clusters of all pathways, by the genes that they share.",
  ],
  goslim: ["GO Slim", "These are fixed clusters of all pathways, by their genes' GO Slim terms."],
  ppi: [
    "Interactions",
    "These are fixed clusters of all pathways, by their genes' interaction partners.",
  ],
};

export const TESTS = ["overlap", "whole table", "network"];

/**
 * A concept has a number, a name and its genes. `byTest` has its rows of each test, and `rows` those
 * of overlap. `best` is the row of the term that names it.
 */
function readConcepts({ rows, genes, ...facts }, list) {
  const genesAt = unevenRows(genes);
  const rowsAt = TESTS.map((test) => rows[test] && unevenRows(rows[test]));
  return rowsOf(facts).map((fact, at) => {
    const own = TESTS.map((test, n) => (rowsAt[n]?.(at) ?? []).map((row) => list.tests[test][row]));
    return {
      ...fact,
      list,
      best: list.tests[fact.test][fact.term],
      rows: own[0],
      byTest: Object.fromEntries(TESTS.map((test, n) => [test, own[n]])),
      genes: once(() => list.study.symbols(genesAt(at))),
    };
  });
}

/** As in the paper, it has its pathways' genes and the name of the first. */
function conceptOf(rows, number, byTest = { overlap: rows }) {
  const [best] = rows;
  return {
    number,
    name: best.pathway.name,
    otherNames: rows.slice(1, 5).map(({ pathway }) => pathway.name),
    list: best.list,
    best,
    rows,
    byTest,
    direction: best.direction ?? best.list?.direction ?? "",
    genes: once(() => byFrequency(rows.flatMap((row) => row.genes()).sort())),
  };
}

/** A list's concepts under one grouping, as the reader has edited them. */
export function conceptsOf(list, grouping) {
  if (list.problem) return [];
  const ofList = (edits) => edits.filter((edit) => edit.list_name === list.name);
  const found = edited(uneditedConcepts(list, grouping), ofList(grouping.edits));
  const keyed = found.map((concept) => ({
    ...concept,
    key: `${grouping.key} ${list.number} ${concept.number}`,
    givenName: concept.name,
  }));
  return edited(keyed, ofList(editsOf(list.study, grouping)));
}

function uneditedConcepts(list, { stored: name, clusters }) {
  if (clusters) {
    const rows = list.enrichment.filter((row) => row.overlap && row.pathway.leaf);
    return ofGroups(list, [...groupBy(rows, (row) => clusters[row.pathway.leaf - 1]).values()]);
  }
  const stored = list.storedGroupings[name];
  if (!stored?.groups) return stored ? readConcepts(stored, list) : [];
  const { groups, ...facts } = stored;
  const rowsAt = unevenRows(groups);
  const rows = groups.sizes.map((_, at) => rowsAt(at).map((row) => list.enrichment[row]));
  return ofGroups(list, rows, rowsOf(facts));
}

/**
 * The papers' groupings come as groups of rows, since the concepts of all of them would make a
 * report several times as large. Another test's hit follows its pathway.
 */
function ofGroups(list, groups, facts = []) {
  const homes = new Map(groups.flatMap((rows, at) => rows.map((row) => [row.pathway, at])));
  const others = TESTS.slice(1).map((test) => [
    test,
    groupBy(hitsOf(list, test), (row) => homes.get(row.pathway)),
  ]);
  return groups.map((rows, at) => {
    const filed = others.map(([test, byHome]) => [test, byHome.get(at) ?? []]);
    return {
      ...conceptOf(rows, at + 1, { overlap: rows, ...Object.fromEntries(filed) }),
      ...facts[at],
    };
  });
}

/** The significant rows of a test. Those of a whole table must go the list's way. */
export function hitsOf({ tests, direction }, test) {
  const goesItsWay = (row) => !direction || (row.direction ?? direction) === direction;
  return (tests[test] ?? []).filter((row) => row.significant && goesItsWay(row));
}

/** The list's genes that are in none of the concepts, the strongest first. */
export function unexplained(list, concepts) {
  const explained = new Set(concepts.flatMap((concept) => concept.genes()));
  return list.genes.filter((gene) => !explained.has(gene));
}

/** The concepts that one test supports, each with only that test's rows. */
export function supportedBy(test, concepts) {
  const rowsIn = (concept) => concept.byTest[test];
  return concepts
    .filter((concept) => rowsIn(concept).length)
    .map((concept) => ({ ...concept, rows: rowsIn(concept), best: rowsIn(concept)[0] }));
}

/** A method and its cut, or the method's usual cut. */
export function findGrouping({ groupings }, method, cut) {
  const cuts = groupings.filter((each) => each.method === method);
  return cuts.find((each) => each.cut === cut) ?? cuts.find((each) => each.usual);
}

/** Stand-ins for concepts where there are none: the best pathways, each alone and unnumbered. */
export function runnersUp(tests, most = 10) {
  const best = [];
  for (const row of tests) {
    if (best.length === most || row.logP >= 0) break;
    if (row.genes().length) best.push({ ...conceptOf([row], 0), genes: row.genes });
  }
  return best;
}

export const orRunnersUp = (concepts, tests) => (concepts.length ? concepts : runnersUp(tests));

/** Up to `most` pathways of the concepts, each with its concept and its place in it. */
export function leadingPathways(concepts, most) {
  const groups = concepts.map((concept) =>
    concept.rows
      .filter(
        (row, place) =>
          row.significant || !concept.best.significant || concepts.length === 1 || !place,
      )
      .map((row, place) => ({ row, concept, place })),
  );
  const taken = new Set(takenInTurn(groups, most));
  return groups.flat().filter((pick) => taken.has(pick));
}

export const isOwnGrouping = (study) => study.grouping === study.groupings[0];
