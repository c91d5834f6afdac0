// Reads series of times or doses from the names of samples or lists, such as "cisplatin_6h_rep2".

import { distinct, groupBy, sortedBy, sum } from "./collections.js";

const HOURS = { m: 1 / 60, h: 1, d: 24, w: 168 };
const PREFIXES = { p: 1e-12, n: 1e-9, u: 1e-6, µ: 1e-6, μ: 1e-6, m: 1e-3, g: 1 };
// Each pattern gives a number and its unit, in either order. The unit's first letter gives its size.
const SCALES = [
  [
    /(?<![\d.])(\d+(?:\.\d+)?)[ _]?(min|hours?|hrs?|h|days?|d|weeks?|wk|w)(?![a-z])|(?<![a-z])(day|week)[ _]?(\d+)/i,
    HOURS,
  ],
  [/(?<![\d.])(\d+(?:\.\d+)?)[ _]?([pnuµμm](?:m|g(?:[/_]?(?:ml|kg))?)|gy)(?![a-z])/i, PREFIXES],
];

function pointOf(name, [pattern, sizes]) {
  const found = name.match(pattern);
  if (!found) return { treatment: "", amount: null };
  const treatment = name
    .replace(pattern, " ")
    .replace(/GSM\d+|(?<![a-z])(rep(licate)?|r)[ _]?\d+|[ _.-]\d+$/gi, "")
    .replace(/[\s_.,:-]+/g, " ")
    .trim();
  const unit = (found[2] ?? found[3])[0].toLowerCase();
  return { treatment, step: found[0], amount: Number(found[1] ?? found[4]) * sizes[unit] };
}

/**
 * The items as { treatment, members, steps }, each in order of time or else of dose. If their names
 * show neither, they stay as they are, under the treatment null.
 */
export function inSeries(items) {
  for (const scale of SCALES) {
    const points = items.map((item) => ({ item, ...pointOf(item.name, scale) }));
    const series = [...groupBy(points, ({ treatment }) => treatment)];
    const varied = series.filter(([, own]) => distinct(own.map(({ amount }) => amount)).length > 1);
    if (sum(varied.map(([, own]) => own.length)) <= items.length / 2) continue;
    return series.map(([treatment, own]) => {
      const ordered = sortedBy(own, ({ amount }) => amount ?? 0);
      const steps = ordered.map(({ step, item }) => step ?? item.name);
      return { treatment, members: ordered.map(({ item }) => item), steps };
    });
  }
  return [{ treatment: null, members: items }];
}
