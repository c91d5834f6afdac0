// The shared concepts of several lists, under the names that the reader sees.

import { distinct, groupBy, least, sortedBy } from "./collections.js";
import { editsOf, nameAfter } from "./edits.js";
import { byTreatment } from "./series.js";

/** They are those of the run's own grouping. `owners` are the lists that have the concept. */
export function sharedConcepts(study) {
  const edits = editsOf(study, study.groupings[0]);
  const owned = study.storedShared.flatMap((shared) => {
    const owners = [...shared.byList.values()].filter((cell) => cell.own);
    // A result of 0.1.0 does not say whose concepts they are.
    if (!owners.length) return [{ shared, name: shared.name, cell: null }];
    return owners.map((cell) => {
      const own = edits.filter((edit) => edit.list_name === study.record.lists[cell.list].name);
      return { shared, cell, name: nameAfter(own, cell.own, shared.name) };
    });
  });
  const groups = groupBy(
    owned.filter(({ name }) => name),
    ({ name }) => name.toLowerCase(),
  );
  return [...groups.values()].map((group, at) => ({
    ...group[0].shared,
    number: at + 1,
    name: group[0].name,
    owners: new Map(group.filter(({ cell }) => cell).map(({ cell }) => [cell.list, cell.own])),
  }));
}

/** A list's own shared concepts, in the order of its page. */
export function sharedConceptsOf(concepts, list) {
  const has = ({ owners, byList }) =>
    owners.size ? owners.has(list) : byList.get(list)?.significant;
  return sortedBy(concepts.filter(has), ({ owners }) => owners.get(list) ?? 0);
}

/** The significant cells of a shared concept in one page's lists. */
export const hitsOn = (page, concept) =>
  page.lists.map((list) => concept.byList.get(list)).filter((cell) => cell?.significant);

/** Of the best of those cells: negative for lowered genes, and 0 if there is none. */
export function signedStrength(study, page, concept) {
  const [best] = sortedBy(hitsOn(page, concept), (cell) => cell.logP);
  return best
    ? study.strength(best) * (study.record.lists[best.list].direction === "down" ? -1 : 1)
    : 0;
}

/** The pages in groups that stand apart: one for each treatment of a time course. */
export const pageSeries = (study) => byTreatment(study.pages);

/** Each list's best concepts in turn, so that a strong list cannot hide a weak one. */
export function byTurn(study, concepts) {
  const ranked = study.record.lists.map((_, list) => sharedConceptsOf(concepts, list));
  const place = (concept) =>
    least(ranked.map((own) => own.indexOf(concept)).filter((at) => at >= 0));
  return sortedBy(distinct(ranked.flat()), place).map((concept) => ({
    ...concept,
    place: place(concept),
  }));
}
