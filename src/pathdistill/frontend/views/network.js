// The network test: a walk from the list, which needs no overlap.

import { sortedBy } from "../model/collections.js";
import { conceptsOf } from "../model/concepts.js";
import { counted, decimal, withCommas } from "../model/format.js";
import { hitsIn } from "../model/study.js";
import {
  genesColumn,
  genesOnRoutes,
  numberColumn,
  OVERLAP_COLUMN,
  P_COLUMN,
  PATHWAY_COLUMN,
  pathwayCell,
  Q_COLUMN,
  testTable,
} from "../widgets/columns.js";
import { button, el, fill } from "../widgets/dom.js";
import { figureCard } from "../widgets/figure.js";
import { marked } from "../widgets/table.js";
import { hitSummary } from "./headline.js";

export function networkColumns(study) {
  const name = {
    ...PATHWAY_COLUMN,
    cell: (row, words) => [
      pathwayCell(row.pathway, words),
      row.byNeighbours > 0 && [" ", el("span.tag.ambiguous", "through neighbours")],
    ],
  };
  const through = {
    ...genesColumn(study, "Driven by"),
    cell: (row, words) => [genesColumn(study).cell(row, words), routesOf(row, words)],
  };
  const z = numberColumn("z", "Standard deviations above random lists", (row) => row.z, decimal);
  return [name, OVERLAP_COLUMN, z, P_COLUMN, Q_COLUMN, through];
}

export function networkView({ study, page, grouping }) {
  const lists = page.analysed.filter((list) => list.network);
  const tests = lists.flatMap((list) => list.network);
  const isNear = (row) => row.byNeighbours;
  const found = hitSummary(lists, "network", study.record.network.significance);
  const near =
    "byNeighbours" in tests[0]
      ? ` A pathway's own members count in that. The list is close to ${withCommas(tests.filter(isNear).length)} through genes that are not their members.`
      : "";
  return [
    el("p.hint", `A random walk from the list reaches ${found}.${near}`),
    testTable(page, "network results", tests, {
      columns: networkColumns(study),
      concepts: lists.flatMap((list) => conceptsOf(list, grouping)),
      choices: near ? [["Through neighbours", isNear]] : [],
    }),
    sortedBy(lists, (list) => !hitsIn(list.network)).map((list) =>
      figureCard("evidence", page, { list, grouping }),
    ),
  ];
}

/** How the genes outside a pathway reach it. Routes that a search found come first. */
function routesOf({ routes: text }, words) {
  const isFound = (route) =>
    genesOnRoutes({ routes: route }).some((gene) => words.includes(gene.toLowerCase()));
  const outside = text.split("; ").filter((route) => route.includes(" > "));
  if (!outside.length) return null;
  const routes = sortedBy(outside, (route) => !isFound(route));
  const first = (most) => marked(routes.slice(0, most).join("; ").replaceAll(" > ", " → "), words);
  const holder = el("small.routes", { tabIndex: -1 });
  const showAll = () => fill(holder, first(routes.length)).focus();
  const rest = routes.length - 3;
  return fill(
    holder,
    first(3),
    rest > 0 && [" ", button(`+${counted(rest, "more route")}`, showAll, ".link")],
  );
}
