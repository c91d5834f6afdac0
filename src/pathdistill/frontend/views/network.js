// The network test: a walk from the list, which needs no overlap.

import { sortedBy } from "../model/collections.js";
import { networkConcepts } from "../model/concepts.js";
import { counted, decimal, withCommas } from "../model/format.js";
import {
  DIRECTION_COLUMN,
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
import { conceptSections, leftOver, whyNoConcept } from "../widgets/concepts.js";
import { button, el, fill } from "../widgets/dom.js";
import { figureCard } from "../widgets/figure.js";
import { dataTable, marked } from "../widgets/table.js";
import { hitSummary } from "./headline.js";

export function onlyByNetwork(list) {
  const byOverlap = new Set(
    list.enrichment.filter((row) => row.significant).map((row) => row.pathway),
  );
  return (row) => row.significant && !byOverlap.has(row.pathway);
}

export function networkView(view) {
  const { study, page } = view;
  const lists = page.analysed.filter((list) => list.network);
  const tests = lists.flatMap((list) => list.network);
  const concepts = lists.flatMap((list) => list.networkConcepts);
  const directions = lists.length > 1 ? [DIRECTION_COLUMN] : [];
  const added = new Set(lists.flatMap((list) => list.network.filter(onlyByNetwork(list))));
  const isNew = (row) => added.has(row);
  const z = numberColumn("z", "Standard deviations above random lists", (row) => row.z, decimal);
  const name = {
    ...PATHWAY_COLUMN,
    cell: (row, words) => [
      pathwayCell(row.pathway, words),
      isNew(row) && [" ", el("span.tag.ambiguous", "network only")],
    ],
  };
  const through = {
    ...genesColumn(study, "Driven by"),
    cell: (row, words) => [genesColumn(study).cell(row, words), routesOf(row, words)],
  };
  const columns = [name, OVERLAP_COLUMN, z, P_COLUMN, Q_COLUMN, through];
  const facts = [
    [
      "Network only",
      "The concept's pathways that overlap does not find",
      ({ rows }) => withCommas(rows.filter(isNew).length),
    ],
    ["z", z.hint, ({ best }) => decimal(best.z)],
  ];
  const found = hitSummary(lists, "network", study.record.network.significance);
  const missed = added.size ? ` Overlap misses ${withCommas(added.size)} of them.` : "";
  return [
    el(
      "p.hint",
      `A random walk from the list also finds pathways that its genes interact with: ${found}.${missed}`,
    ),
    conceptSections(page, networkConcepts, {
      key: "network",
      nothing: (list) => whyNoConcept(list.network),
      facts,
      tags: supportTags,
      details: ({ name, rows }) =>
        dataTable({ label: `network pathways of ${name}`, rows, columns, page: 8 }),
    }),
    leftOver(tests, concepts, columns.toSpliced(1, 0, ...directions)),
    testTable(page, "network results", tests, {
      columns,
      concepts,
      choices: [["Network only", isNew]],
    }),
    lists.map((list) => figureCard("evidence", page, { list })),
  ];
}

export function supportTags({ supports, fewGenes }) {
  return [
    supports > 0 && el("span.tag.matched", `supports concept ${supports}`),
    fewGenes > 0 && el("span.tag.ambiguous", "rests on one or two genes"),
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
