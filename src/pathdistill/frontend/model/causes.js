// What may have happened to the cells, and what cells they are.

import { groupBy, sortedBy } from "./collections.js";

export const causeLabel = ({ cause, direction }) => `${cause} ${direction || "responded"}`;
export const calledCauses = (page) => (page.causes ?? []).filter(({ called }) => called);

/** A screen or markers are no response to a treatment, so the lack of a cause is no news there. */
export const showsCauses = (page) =>
  page.isCauseless ? calledCauses(page).length > 0 : page.causes?.length > 0;

/** [label, pages] of the first cause of each page, the commonest first. */
export function leadingCauses({ pages }) {
  const called = pages.filter((page) => calledCauses(page).length);
  const groups = groupBy(called, (page) => causeLabel(calledCauses(page)[0]));
  return sortedBy([...groups], ([, own]) => -own.length);
}

export const isClear = ({ cellType }) => cellType !== "unclear";

export const cellTypesOf = ({ study, lists }) =>
  (study.cellTypes ?? []).filter((row) => lists.some(({ name }) => name === row.list));
