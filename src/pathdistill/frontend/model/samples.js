// The samples of a matrix, their groups, and the scores that stand for concepts in them.

import { calledCauses } from "./causes.js";
import { groupBy, mean, sum } from "./collections.js";
import { inSeries } from "./series.js";

export const hasOnlySamples = ({ record }) => record.lists[0].kind === "samples";

export const measured = (values) => values.filter((value) => value !== null);

export function variance(values) {
  const known = measured(values);
  const middle = mean(known);
  return known.length > 1
    ? sum(known.map((value) => (value - middle) ** 2)) / (known.length - 1)
    : 0;
}

/** { name, samples } of each group, in order of time or dose. The name is "" for those in none. */
export function groupsOf({ record }, { samples }) {
  const names = new Map(Object.entries(record.sample_groups ?? {}));
  const groups = [...groupBy(samples, ({ name }) => names.get(name) ?? "")];
  return inSeries(groups.map(([name, own]) => ({ name, samples: own }))).flatMap(
    ({ members }) => members,
  );
}

/**
 * A row for each called cause and each concept: { name, values, concept }. Where the term that names
 * a concept has no scores, as when it is too large, its next pathway stands in and is named.
 */
export function scoredRows(page, concepts) {
  const { pathways, causes } = page.study.matrices;
  const rows = [
    ...calledCauses(page).map(({ cause }) => ({
      name: `Cause: ${cause}`,
      values: causes.rows.get(cause),
    })),
    ...concepts.map((concept) => {
      const { name, best, byTest } = concept;
      const own = [best, ...Object.values(byTest).flat()];
      const { pathway } = own.find((row) => pathways.rows.has(row.pathway.number)) ?? best;
      return {
        name: name === pathway.name ? name : `${name} (by ${pathway.name})`,
        values: pathways.rows.get(pathway.number),
        concept,
      };
    }),
  ];
  return rows.filter(({ values }) => values && measured(values).length);
}
