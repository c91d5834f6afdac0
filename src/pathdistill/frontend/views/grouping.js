// The choice of how pathways are grouped. It stays folded until the reader wants another way.

import { distinct, sortedBy } from "../model/collections.js";
import { findGrouping, METHODS } from "../model/concepts.js";
import { counted } from "../model/format.js";
import { disclosure, el, menu, segments } from "../widgets/dom.js";

export function groupingSwitch({ study, grouping, regroup }) {
  const { groupings } = study;
  const [title, hint] = METHODS[grouping.method];
  const methods = distinct(groupings.map((each) => each.method)).map((method) => [
    method,
    ...METHODS[method],
  ]);
  const cuts = sortedBy(
    groupings.filter((each) => each.method === grouping.method),
    (each) => each.cut,
  );
  const cutName = ({ cut }) =>
    cut ? String(cut) : `similarity ${study.record.options.similarity}`;
  const chooseMethod = (method) => regroup(findGrouping(study, method, grouping.cut));
  const controls = () => [
    el(
      "div.toolbar",
      segments("Group by", methods, grouping.method, chooseMethod),
      cuts.length > 1 &&
        menu(
          "Clusters",
          cuts.map((each) => [each, cutName(each)]),
          grouping,
          regroup,
        ),
    ),
    el("p.hint", hint),
  ];
  const summary = el(
    "summary",
    `Grouped by: ${title}${grouping.cut ? `, ${counted(grouping.cut, "cluster")}` : ""}`,
  );
  return disclosure(".grouping", "grouping open", summary, controls);
}
