// The reader's changes to concepts. Each is { action, list_name, concepts, name }, as the API takes it.

import { distinct } from "./collections.js";

export const editsOf = (study, grouping) => study.edits[grouping.key] ?? [];

/** A list's concepts after the edits that were made to them. */
export function edited(concepts, edits) {
  const byNumber = new Map(concepts.map((concept) => [concept.number, concept]));
  for (const { action, concepts: numbers, name } of edits) {
    const [first, ...rest] = numbers.map((number) => byNumber.get(number));
    if (action === "rename") byNumber.set(first.number, renamed(first, name));
    if (action === "merge") byNumber.set(first.number, merged(first, rest));
    if (action !== "rename")
      for (const number of numbers.slice(action === "merge" ? 1 : 0)) byNumber.delete(number);
  }
  return [...byNumber.values()];
}

/** The name of one of its own pathways brings that pathway's q-value. */
function renamed(concept, name) {
  const own = Object.values(concept.byTest)
    .flat()
    .find((row) => row.pathway.name === name);
  const otherNames = distinct([concept.name, ...concept.otherNames]).filter(
    (each) => each !== name,
  );
  return { ...concept, name, otherNames, best: own ?? concept.best };
}

function merged(whole, parts) {
  const all = [whole, ...parts];
  const rowsIn = (test) => [test, all.flatMap((each) => each.byTest[test])];
  const byTest = Object.fromEntries(Object.keys(whole.byTest).map(rowsIn));
  const genes = distinct(all.flatMap((each) => each.genes()));
  return {
    ...whole,
    byTest,
    rows: byTest.overlap,
    genes: () => genes,
    otherNames: distinct([...parts.map(({ name }) => name), ...whole.otherNames]),
    interactions: null,
    connectivityP: null,
  };
}
