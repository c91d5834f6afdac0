// Several lists side by side.

import { sortedBy } from "../model/collections.js";
import { sharedConceptsOf } from "../model/comparison.js";
import { comparisonParagraph } from "../model/differences.js";
import { calledCauses } from "../model/causes.js";
import { counted, whole } from "../model/format.js";
import { patternOf } from "../model/search.js";
import { genesColumn, numberColumn, pathwayCell } from "../widgets/columns.js";
import { messageOf } from "../widgets/concepts.js";
import { button, el } from "../widgets/dom.js";
import { figureCard } from "../widgets/figure.js";
import { dataTable, marked } from "../widgets/table.js";
import { cellTypeCard } from "./causes.js";
import { paragraphCard } from "./methods.js";

export function comparisonView(view) {
  const { study, page, open } = view;
  const { shared } = study;
  const lists = study.record.lists.map((list, number) => ({
    ...list,
    page: study.pages.find((each) => each.lists.includes(number)),
    pathways: study.comparison.hitsByList[number],
    concepts: sharedConceptsOf(shared, number),
  }));
  const about = ({ problem, concepts, pathways }) =>
    concepts
      .slice(0, 3)
      .map(({ name }) => name)
      .join("; ") ||
    el(
      "span.muted",
      problem
        ? messageOf(study, problem)
        : pathways
          ? "Its pathways form no concept"
          : "Nothing is significant",
    );
  const columns = [
    {
      title: "List",
      kind: ".name.label",
      value: (row) => row.name,
      cell: (row) =>
        button(row.name, () => open(row.problem ? "genes" : "concepts", row.page.number), ".link"),
    },
    numberColumn("Genes", "", (row) => row.genes, whole),
    numberColumn(
      "Significant pathways",
      study.rule,
      (row) => (row.problem ? null : row.pathways),
      whole,
    ),
    { title: "Leading concepts", kind: ".wide", cell: about },
  ];
  return [
    cellTypeCard(view, study.cellTypes ?? []),
    study.pages.some((each) => calledCauses(each).length) && figureCard("causes", page, {}),
    figureCard("comparison", page, {}),
    paragraphCard("For your results section", "results", comparisonParagraph(study)),
    el(
      "section.card",
      el("h3", "Lists"),
      dataTable({ label: "lists", rows: lists, columns, page: 100 }),
    ),
    shared.length > 0 &&
      el("section.card", el("h3", "Shared concepts"), sharedConceptTable(study, shared)),
  ];
}

function sharedConceptTable(study, shared) {
  const hitLists = ({ byList }) =>
    [...byList.values()]
      .filter((cell) => cell.significant)
      .map((cell) => study.record.lists[cell.list].name);
  const members = ({ pathways, significantIn }, words) => {
    const patterns = words.map((word) => new RegExp(patternOf(word), "i"));
    const isFound = ({ name, id }) => patterns.some((each) => each.test(`${name} | ${id}`));
    const found = pathways.filter(isFound).length;
    const item = (pathway) => {
      const lists = significantIn[pathways.indexOf(pathway)];
      return el(
        "li",
        pathwayCell(pathway, words),
        lists && el("small", ` significant in ${lists.replaceAll(" | ", ", ")}`),
      );
    };
    const items = () =>
      el(
        "ul",
        sortedBy(pathways, (each) => !isFound(each)).map((each) => item(each)),
      );
    const details = el(
      "details",
      el(
        "summary",
        counted(pathways.length, "pathway"),
        found > 0 && el("mark", `, ${found} matching`),
      ),
    );
    details.addEventListener("toggle", () => details.append(items()), { once: true });
    return details;
  };
  return dataTable({
    label: "shared concepts",
    rows: shared,
    isGene: study.isGene,
    search: (concept) => ({
      names: [concept.name, ...concept.pathways.map(({ name }) => name), ...hitLists(concept)],
      ids: concept.pathways.map(({ id }) => id),
      genes: concept.genes(),
    }),
    page: 25,
    columns: [
      {
        title: "Concept",
        kind: ".name",
        value: ({ number }) => number,
        cell: ({ number, name }, words) => [`${number}. `, marked(name, words)],
      },
      {
        title: "Significant in",
        falling: true,
        value: (concept) => hitLists(concept).length,
        cell: (concept, words) => marked(hitLists(concept).join(", "), words),
      },
      {
        ...genesColumn(study),
        hint: "Its genes in the lists that have this concept, those in most lists first",
      },
      {
        title: "Pathways",
        kind: ".wide",
        falling: true,
        value: ({ pathways }) => pathways.length,
        cell: members,
      },
    ],
  });
}
