// The columns that tables of pathways are made of, and the table of a whole test.

import { conceptColour, inkOn } from "../drawing/colours.js";
import { distinct, sortedBy } from "../model/collections.js";
import { counted, decimal, probability, withCommas } from "../model/format.js";
import { SIGNS } from "../model/page.js";
import { byBestMatch, matcherOf, searchable } from "../model/search.js";
import { hitsIn } from "../model/study.js";
import { disclosure, el, webLink } from "./dom.js";
import { geneLinks } from "./genes.js";
import { dataTable, everyRow, marked, valueFilter } from "./table.js";

export function numberColumn(title, hint, value, format, falling = true) {
  return { title, hint, value, cell: (row) => format(value(row)), falling, kind: ".number" };
}

export function pathwayCell({ name, url, id, source }, words = []) {
  const idMatches = id !== name && words.some((word) => id.toLowerCase().includes(word));
  return [
    webLink(marked(name, words), url),
    " ",
    el("span.source", { title: id }, source, idMatches && [" ", marked(id, words)]),
  ];
}

export const PATHWAY_COLUMN = {
  title: "Pathway",
  kind: ".name",
  value: (row) => row.pathway.name.toLowerCase(),
  cell: (row, words) => pathwayCell(row.pathway, words),
};
export const OVERLAP_COLUMN = {
  ...numberColumn(
    "Overlap",
    "List genes / genes of the pathway in the background",
    (row) => row.overlap,
  ),
  cell: (row) => [row.overlap, row.size].filter(Number.isFinite).join("/"),
};
const FOLD_COLUMN = numberColumn(
  "Fold",
  "The overlap, over what chance gives",
  (row) => row.fold,
  decimal,
);
export const P_COLUMN = numberColumn("p", "p-value", (row) => row.logP, probability, false);
export const Q_COLUMN = {
  ...numberColumn("q", "False discovery rate", (row) => row.logQ, probability, false),
  kind: ".number.key",
};

export const directionOf = (row) =>
  row.bothWays ? "both ways" : (row.direction ?? row.list?.direction ?? "");

export function directionTag(direction) {
  if (!SIGNS[direction]) return el("span.direction.muted", direction);
  return direction && el(`span.direction.${direction}`, `${SIGNS[direction]} ${direction}`);
}

export const DIRECTION_COLUMN = {
  title: "Direction",
  value: directionOf,
  cell: (row) => directionTag(directionOf(row)),
};

const FILES = { network: "network.tsv", "whole table": "rank.tsv" };

export function genesColumn(study, title = "Genes") {
  return {
    title,
    kind: ".wide",
    cell: (row, words) => [
      geneLinks(study, row.genes(), { shading: row.shading, shown: 6, words }),
      row.isCut > 0 &&
        el("small", ` ${row.genes().length ? "· all in" : "See"} ${FILES[row.test]}`),
    ],
  };
}

export function badge(concept) {
  const element = el("span.badge", String(concept.number || ""));
  element.style.background = conceptColour(concept);
  element.style.color = inkOn(conceptColour(concept));
  return element;
}

function conceptColumn(concepts) {
  const conceptOfRow = new Map(
    concepts.flatMap((concept) =>
      Object.values(concept.byTest)
        .flat()
        .map((row) => [row, concept]),
    ),
  );
  const cell = (row) => {
    const concept = conceptOfRow.get(row);
    return concept && el("span.in-concept", badge(concept), concept.name);
  };
  return {
    title: "Concept",
    value: (row) => conceptOfRow.get(row)?.number ?? Infinity,
    cell,
  };
}

export function enrichmentColumns(study, rows) {
  const fold = rows.some((row) => row.fold !== null) && FOLD_COLUMN;
  return [PATHWAY_COLUMN, OVERLAP_COLUMN, fold, P_COLUMN, Q_COLUMN, genesColumn(study)].filter(
    Boolean,
  );
}

/** The genes that a network row's routes pass through or reach. */
export const genesOnRoutes = (row) =>
  row.routes ? row.routes.split(/[;,] | > | \(member\)| \+\d+/).filter(Boolean) : [];

export const searchedIn = (row) => ({
  names: [row.pathway.name],
  ids: [row.pathway.id],
  genes: row.genes(),
  others: genesOnRoutes(row),
});

/** All the rows of a test, starting with the significant ones if there are any. */
export function testTable(
  page,
  label,
  tests,
  { columns: [name, ...others], concepts, choices = [] },
) {
  const rows = sortedBy(tests, (row) => row.logP);
  const directed = distinct(rows.map(directionOf)).length > 1;
  const shown = [["Significant", (row) => row.significant], ...choices, ["All tested", everyRow]];
  const table = dataTable({
    label,
    rows,
    columns: [
      name,
      directed && DIRECTION_COLUMN,
      conceptColumn(concepts),
      ...others.filter((each) => each !== DIRECTION_COLUMN),
    ].filter(Boolean),
    search: searchedIn,
    isGene: page.study.isGene,
    elsewhere: (query) => [
      untestedMatches(page.study, rows, query),
      genesOutsideList(page, rows, query),
      genesLeftOut(page.study, rows, query),
    ],
    filters: [
      { label: "Show", choices: hitsIn(rows) ? shown : shown.slice(-1) },
      valueFilter("Source", rows, (row) => row.pathway.source),
      valueFilter("Direction", rows, directionOf),
    ],
  });
  return el("section.card", table);
}

function untestedMatches(study, rows, query) {
  const tested = new Set(rows.map((row) => row.pathway));
  const matchOf = matcherOf(query);
  const found = study.pathways
    .filter((pathway) => !tested.has(pathway))
    .map((pathway) => ({
      pathway,
      match: matchOf(searchable({ names: [pathway.name], ids: [pathway.id] })),
    }))
    .filter(({ match }) => match);
  if (!found.length) return null;
  const { min_size: fewest, max_size: most } = study.record.options;
  const limits = most ? `${fewest} to ${withCommas(most)}` : `${fewest} or more`;
  const item = ({ pathway, match }) => {
    const why = pathway.tested
      ? "This test leaves it out."
      : `It has ${counted(pathway.total, "gene")} in all.`;
    return el("li", pathwayCell(pathway, match.words), ` ${why}`);
  };
  const summary = el(
    "summary",
    `${counted(found.length, "matching pathway was", "matching pathways were")} not tested here.`,
  );
  const list = () => [
    el("p", `A pathway is tested if ${limits} of its genes are in the background.`),
    el("ul", sortedBy(found, ({ match }) => byBestMatch(match)).map(item)),
  ];
  return disclosure("", "untested pathways", summary, list);
}

function genesLeftOut(study, rows, query) {
  const cut = rows.find((row) => row.isCut);
  const note = cut && `To keep the report small, some rows lack genes that ${FILES[cut.test]} has.`;
  return note && query.flat().some(study.isGene) && el("p", note);
}

/** A row holds only list genes, so another gene finds nothing although pathways have it. */
function genesOutsideList({ study, analysed }, [{ list }], query) {
  if (!list) return null;
  const words = query.filter((each) => each.length === 1).flat();
  const named = study.genes.filter((gene) => words.includes(gene.toLowerCase()));
  const outside = named.filter((gene) => !analysed.some(({ genes }) => genes.includes(gene)));
  return (
    outside.length > 0 &&
    el("p", `Your list does not hold ${outside.join(" or ")}, and rows show only list genes.`)
  );
}
