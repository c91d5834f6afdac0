// The answer: the cause, the concepts and the genes that are in none. And every pathway's overlap.

import { FIGURES, possibleFigures } from "../figures/catalogue.js";
import { cellTypesOf } from "../model/causes.js";
import { conceptsOf, runnersUp, unexplained } from "../model/concepts.js";
import { counted, probability, withCommas } from "../model/format.js";
import { SIGNS } from "../model/page.js";
import { hitsIn } from "../model/study.js";
import { DIRECTION_COLUMN, enrichmentColumns, testTable } from "../widgets/columns.js";
import {
  conceptList,
  greatestStrength,
  leftOver,
  messageOf,
  whyNoConcept,
} from "../widgets/concepts.js";
import { button, copyButton, el, fill, notice, segments } from "../widgets/dom.js";
import { figureCard } from "../widgets/figure.js";
import { geneLinks } from "../widgets/genes.js";
import { recall, remember } from "../widgets/memory.js";
import { dataTable } from "../widgets/table.js";
import { causeCard, cellTypeCard } from "./causes.js";
import { conceptControls, contrastForm, undoLine } from "./editing.js";
import { hitSummary } from "./headline.js";
import { networkColumns } from "./network.js";
import { rankColumns } from "./rank.js";

export function conceptsView(view) {
  const { study, page, grouping } = view;
  const found = page.lists.map((list) => conceptsOf(list, grouping));
  const all = found.flat();
  const tests = page.analysed.length
    ? page.analysed.flatMap((list) => list.enrichment)
    : page.rank.rows;
  const shown = page.lists.map((list, at) =>
    all.length || hitsIn(tests) ? found[at] : runnersUp(list.enrichment ?? []),
  );
  const longest = greatestStrength(study, shown.flat());
  const columns = enrichmentColumns(study, tests).toSpliced(
    1,
    0,
    ...(page.lists.length > 1 ? [DIRECTION_COLUMN] : []),
  );
  const figure = !page.analysed.length ? "rank" : page.lists.length > 1 ? "directions" : "concepts";
  return [
    cellTypeCard(view, cellTypesOf(page)),
    causeCard(view, all),
    !all.length && !hitsIn(tests) && nothingSignificant(view, tests),
    page.lists.map((list, at) => listSection(view, list, shown[at], longest)),
    undoLine(view),
    page.lists.some((list) => list.effects) &&
      el(
        "p.hint",
        "Genes are shaded by their log fold change in your table: orange if above 0, blue if below, and darker if larger.",
      ),
    page.analysed.length > 0 && leftOver(study, tests, all, columns),
    contrastForm(view),
    all.length > 0 && figureCard(figure, page, { grouping }),
  ];
}

function listSection(view, list, concepts, longest) {
  const { study, page, grouping } = view;
  const title =
    page.lists.length > 1 &&
    el(
      `span.direction.${list.direction}`,
      `${SIGNS[list.direction]} ${list.word}`,
      study.hasEntries && `: ${counted(list.genes.length, "gene")}`,
    );
  const real = concepts.filter(({ number }) => number);
  const rest = unexplained(list, real);
  const genes = rest.length > 0 && [
    `${counted(rest.length, "gene is", "genes are")} in no concept${list.is_ranked ? ". The strongest" : ""}: `,
    geneLinks(study, rest, { shading: list.shading, shown: 12 }),
  ];
  if (!concepts.length) {
    const why = list.problem ? messageOf(study, list.problem) : whyNoConcept(list);
    return el("p.notice", title && [title, ". "], why, " ", genes);
  }
  return conceptList(list, concepts, {
    key: `${grouping.key} ${list.number}`,
    title,
    longest,
    details: (concept) => conceptDetails(view, concept, real),
    foot: real.length > 0 && genes && el("p.unexplained", genes),
  });
}

function nothingSignificant({ study, page, open }, tests) {
  const elsewhere = [
    ["network", "network", page.analysed.flatMap((list) => list.network ?? [])],
    ["whole-table", "whole-table", page.rank?.rows],
  ].filter(([, , rows]) => hitsIn(rows));
  return notice(
    `No pathway is ${page.analysed.length ? "over-represented" : "significant"} at ${study.rule}. `,
    tests.some((row) => row.overlap) &&
      !elsewhere.length &&
      "The best are listed for orientation. A random list would give results like these. ",
    elsewhere.map(([tab, name, rows]) => [
      button(`The ${name} test finds ${withCommas(hitsIn(rows))}.`, () => open(tab), ".link"),
      " ",
    ]),
  );
}

function conceptDetails(view, concept, concepts) {
  const { study, page } = view;
  const { list, number, byTest, interactions, connectivityP } = concept;
  const genes = concept.genes();
  const chance = connectivityP
    ? ` (p = ${probability(Math.log10(connectivityP))} against as many random genes)`
    : "";
  const columns = {
    overlap: () => enrichmentColumns(study, byTest.overlap),
    "whole table": () => rankColumns(study, page.rank),
    network: () => networkColumns(study),
  };
  const pathways = ([test, rows]) =>
    rows.length > 0 && [
      el(
        "h3",
        `${counted(rows.length, "pathway")} by ${test === "overlap" ? test : `the ${test}`}`,
      ),
      dataTable({
        label: `${test} pathways of concept ${number} of ${list.name}`,
        rows,
        columns: columns[test](),
        page: test === "overlap" ? 8 : 4,
      }),
    ];
  return [
    number > 0 &&
      conceptControls(
        view,
        concept,
        concepts.filter((each) => each !== concept),
      ),
    el(
      "div.toolbar",
      el("h3", counted(genes.length, "gene")),
      copyButton("Copy genes", genes.join("\n")),
    ),
    el("p", geneLinks(study, genes, { shading: concept.best.shading ?? list.shading, shown: 40 })),
    interactions > 0 &&
      el(
        "p.hint",
        `These genes have ${counted(interactions, "interaction")} with each other${chance}.`,
      ),
    Object.entries(byTest).map(pathways),
    number > 0 && conceptFigures(view, concept),
  ];
}

function conceptFigures({ page, grouping }, { list, number, rows }) {
  // The other figures are of list genes, which a concept that overlap did not find may lack.
  const isOfIt = (name) =>
    FIGURES.get(name).ofConcept && (rows.length || name === "concept_scores");
  const names = possibleFigures(page, list).filter(isOfIt);
  if (!names.length) return null;
  const figure = el("div");
  const show = (name) =>
    fill(
      figure,
      figureCard(remember("concept figure", name), page, { grouping, list, concept: number }),
    );
  const first = [recall("concept figure"), "concept_scores", "effects", "grid"].find((name) =>
    names.includes(name),
  );
  const choices = names.map((name) => [name, FIGURES.get(name).title]);
  show(first);
  return [
    el(
      "div.toolbar",
      segments(`Figure of concept ${number} of ${list.name}`, choices, first, show),
    ),
    figure,
  ];
}

export function pathwaysView({ study, page, grouping }) {
  const tests = page.analysed.flatMap((list) => list.enrichment);
  const test = study.record.tool ? `The results of ${study.record.tool}` : "Over-representation";
  return [
    el("p.hint", `${test}: ${hitSummary(page.analysed, "enrichment", study.rule)}.`),
    testTable(page, "pathways", tests, {
      columns: enrichmentColumns(study, tests),
      concepts: page.analysed.flatMap((list) => conceptsOf(list, grouping)),
      choices: [["With a list gene", (row) => row.overlap]],
    }),
  ];
}
