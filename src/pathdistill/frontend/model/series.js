// Reads time courses from the names of samples or lists, such as "cisplatin_6h_rep2".

import { distinct, groupBy, sortedBy, sum } from "./collections.js";

const TIME =
  /(?<![\d.])(\d+(?:\.\d+)?)[ _]?(min|hours?|hrs?|h|days?|d|weeks?|wk|w)(?![a-z])|(?<![a-z])(day|week)[ _]?(\d+)/i;
const HOURS = { m: 1 / 60, h: 1, d: 24, w: 168 };

function timePoint(name) {
  const found = name.match(TIME);
  if (!found) return { treatment: name, hours: null };
  const [before, after] = [name.slice(0, found.index), name.slice(found.index + found[0].length)];
  const treatment = `${before} ${after}`
    .replace(/GSM\d+|(?<![a-z])(rep(licate)?|r)[ _]?\d+|[ _.-]\d+$/gi, "")
    .replace(/[\s_.,:-]+/g, " ")
    .trim();
  const unit = (found[2] ?? found[3])[0].toLowerCase();
  return { treatment, hours: Number(found[1] ?? found[4]) * HOURS[unit] };
}

/**
 * The items as [treatment, members] pairs, each in order of time. If their names do not show a
 * time course, they stay as they are, under the treatment null.
 */
export function byTreatment(items) {
  const points = items.map((item) => ({ item, ...timePoint(item.name) }));
  const series = [...groupBy(points, ({ treatment, hours }) => (hours === null ? "" : treatment))];
  const courses = series.filter(
    ([, members]) => distinct(members.map(({ hours }) => hours)).length > 1,
  );
  if (sum(courses.map(([, members]) => members.length)) <= items.length / 2) return [[null, items]];
  return series.map(([treatment, members]) => [
    treatment,
    sortedBy(members, ({ hours }) => hours ?? 0).map(({ item }) => item),
  ]);
}
