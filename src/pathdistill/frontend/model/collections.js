// Small helpers for arrays.

export const range = (length) => Array.from({ length }, (_, at) => at);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const median = (values) => {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
};
export const mean = (values) => sum(values) / values.length;
export const greatest = (values, floor = -Infinity) =>
  values.reduce((a, b) => Math.max(a, b), floor);
export const least = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
export const distinct = (values) => [...new Set(values)];
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** A copy in rising order of `key`. Ties keep their order. */
export function sortedBy(items, key) {
  return items
    .map((item) => [key(item), item])
    .sort(([a], [b]) => (a < b ? -1 : a > b ? 1 : 0))
    .map(([, item]) => item);
}

export function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    const name = key(item);
    if (groups.has(name)) groups.get(name).push(item);
    else groups.set(name, [item]);
  }
  return groups;
}

/** The distinct items, the commonest first. */
export function byFrequency(items) {
  return sortedBy([...groupBy(items, (item) => item)], ([, all]) => -all.length).map(
    ([item]) => item,
  );
}

/** The rows of a table that is stored by column. */
export function rowsOf(columns) {
  const names = Object.keys(columns);
  return columns[names[0]].map((_, at) => {
    const row = {};
    for (const name of names) row[name] = columns[name][at];
    return row;
  });
}

export function jaccard(first, second) {
  let shared = 0;
  for (const item of first) if (second.has(item)) shared += 1;
  return shared && shared / (first.size + second.size - shared);
}

/** A function that works out its value once. */
export function once(make) {
  let value;
  return () => (value ??= make());
}

/** Rows of unequal length, stored end to end. The function that it returns gives one row. */
export function unevenRows({ sizes, values, vocabulary }) {
  const starts = [0];
  for (const size of sizes) starts.push(starts.at(-1) + size);
  const stored = (row) => values.slice(starts[row], starts[row + 1]);
  return vocabulary ? (row) => stored(row).map((place) => vocabulary[place]) : stored;
}

/** Up to `most` items, taken from the groups in turn so that no group crowds out the rest. */
export function takenInTurn(groups, most) {
  const places = groups.flatMap((group) => group.map((item, place) => ({ item, place })));
  return distinct(sortedBy(places, ({ place }) => place).map(({ item }) => item)).slice(0, most);
}
