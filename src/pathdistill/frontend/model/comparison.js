// The concepts that several lists share. `study.shared` has them: each with its `pathways`, of which
// the first scores it, its cell in each list, and its number in the lists that are its `owners`.

import { byFrequency, distinct, greatest, groupBy, least, once, sortedBy } from "./collections.js";
import { conceptsOf, hitsOf, TESTS } from "./concepts.js";
import { inSeries } from "./series.js";

/** As the result's tables will have them, once the reader has edited or regrouped the concepts. */
export async function comparedAnew(study, loadPage) {
  const forEachList = async (visit) => {
    // A page is large, so only one is held at a time.
    for (const { number } of study.pages) (await loadPage(number)).analysed.forEach(visit);
  };
  const found = [];
  await forEachList((list) => {
    for (const { number, name, best, byTest, genes } of conceptsOf(list, study.grouping)) {
      const hits = byTest[best.test].filter((row) => row.significant).map((row) => row.pathway);
      const { pathway: term, test, logP } = best;
      const owner = { list: list.number, listName: list.name, number, name, genes: genes() };
      if (best.significant) found.push({ ...owner, term, test, logP, hits });
    }
  });
  const ordered = sortedBy(
    sortedBy(found, (each) => each.listName),
    (each) => each.logP,
  );
  const groups = [...groupBy(ordered, ({ name }) => name.toLowerCase()).values()];
  const shared = groups.map((group, at) => {
    const [term] = byFrequency(group.map((each) => each.term));
    const pathways = distinct([term, ...group.flatMap(({ hits }) => hits)]);
    return {
      number: at + 1,
      name: group[0].name,
      pathways,
      significantIn: pathways.map(() => ""),
      genes: once(() =>
        byFrequency(sortedBy(group, (each) => each.list).flatMap((each) => each.genes)),
      ),
      byList: new Map(),
      owners: new Map(group.toReversed().map(({ list, number }) => [list, number])),
    };
  });
  await forEachList((list) => addCells(list, shared, groups));
  return shared;
}

/** A term's row is that of overlap, unless only another test finds it. */
function addCells(list, shared, groups) {
  const byPathway = (rows) => new Map(rows.map((row) => [row.pathway, row]));
  const tested = byPathway(list.enrichment);
  const hits = new Map(TESTS.map((test) => [test, byPathway(hitsOf(list, test))]));
  shared.forEach(({ pathways, significantIn, byList }, at) => {
    pathways.forEach((pathway, place) => {
      if (hits.get("overlap").has(pathway))
        significantIn[place] += `${significantIn[place] && " | "}${list.name}`;
    });
    const row = tested.get(pathways[0]);
    if (!row) return;
    const own = groups[at].find((each) => each.list === list.number);
    const test = own?.test ?? (row.significant ? "overlap" : "whole table");
    const { pathway, size, overlap, fold } = row;
    const { logP, logQ, significant } = hits.get(test).get(pathway) ?? row;
    const cell = { pathway, size, overlap, fold, logP, logQ, significant };
    byList.set(list.number, { ...cell, list: list.number });
  });
}

/** A list's own shared concepts, in the order of its page. */
export function sharedConceptsOf(concepts, list) {
  // A result of 0.1.0 does not say whose concepts they are.
  const has = ({ owners, byList }) =>
    owners.size ? owners.has(list) : byList.get(list)?.significant;
  return sortedBy(concepts.filter(has), ({ owners }) => owners.get(list) ?? 0);
}

/** The significant cells of a shared concept in one page's lists. */
export const hitsOn = (page, concept) =>
  page.lists.map((list) => concept.byList.get(list)).filter((cell) => cell?.significant);

export const isSigned = ({ record }) => record.lists.some((list) => list.direction === "down");
export const signOf = ({ record }, list) => (record.lists[list].direction === "down" ? -1 : 1);

/** Of a page's raised (1) or lowered (-1) genes, or 0 if it is not significant there. */
export function strengthOn(study, page, concept, sign) {
  const cells = hitsOn(page, concept).filter((cell) => signOf(study, cell.list) === sign);
  return greatest(cells.map(study.strength), 0);
}

/** The pages in groups that stand apart: one for each treatment of a series of times or doses. */
export const pageSeries = (study) => inSeries(study.pages);

export const comparedPages = ({ pages, record }) =>
  pages.filter((page) => page.lists.some((list) => !record.lists[list].problem));

/** Each list's best concepts in turn, so that a strong list cannot hide a weak one. */
export function byTurn(study) {
  const ranked = study.record.lists.map((_, list) => sharedConceptsOf(study.shared, list));
  const place = (concept) =>
    least(ranked.map((own) => own.indexOf(concept)).filter((at) => at >= 0));
  const placed = distinct(ranked.flat()).map((concept) => ({ ...concept, place: place(concept) }));
  return sortedBy(placed, (concept) => concept.place);
}
