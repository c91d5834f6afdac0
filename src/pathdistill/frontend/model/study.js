// The block of view_data.py that describes the whole study. Genes are their symbols from here on.

import { groupBy, once, rowsOf, unevenRows } from "./collections.js";

export function readStudy(data) {
  const { record } = data;
  const symbols = (numbers) => numbers.map((number) => data.genes[number]);
  const gapsOf = unevenRows(data.memberGaps);
  const members = (number) => {
    let gene = 0;
    return new Set(gapsOf(number).map((gap) => data.genes[(gene += gap)]));
  };
  const [source, url] = [data.pathways.source, data.pathways.url].map(({ texts, places }) =>
    places.map((place) => texts[place]),
  );
  const pathways = rowsOf({ ...data.pathways, source, url }).map((pathway, number) =>
    Object.assign(pathway, {
      number,
      url: pathway.url.replace("\0", () => pathway.id),
      members: once(() => members(number)),
    }),
  );
  const lowerGenes = once(() => new Set(data.genes.map((gene) => gene.toLowerCase())));
  const { paper } = record.options;
  return {
    ...data,
    symbols,
    pathways,
    pages: data.pages.map((page, number) => ({
      ...page,
      number,
      causes: page.causes && rowsOf(page.causes),
    })),
    geneIds: once(() => new Map(data.genes.map((gene, at) => [gene, data.geneIds[at]]))),
    interactions: once(() =>
      data.interactions[0].map((gene, at) => symbols([gene, data.interactions[1][at]])),
    ),
    isGene: (word) => lowerGenes().has(word),
    shared: data.comparison && readComparison(data.comparison, pathways, symbols),
    cellTypes: data.cellTypes && rowsOf(data.cellTypes),
    matrices: Object.fromEntries(
      Object.entries(data.matrices).map(([name, matrix]) => [name, readMatrix(matrix)]),
    ),
    // What the reader has chosen: a grouping, edits by the key of a grouping, and contrasts by origin.
    grouping: data.groupings[0],
    edits: {},
    contrasts: {},
    // The published settings judge by p, and the defaults by q.
    measure: paper ? "p" : "q",
    strength: (row) => -(paper ? row.logP : row.logQ),
    rule: record.pathways.significance,
  };
}

function readComparison({ names, members, significantIn, genes, cells }, pathways, symbols) {
  const cellsOf = groupBy(readTest("overlap", cells, pathways, symbols), (cell) => cell.concept);
  const [membersOf, genesOf] = [unevenRows(members), unevenRows(genes)];
  const listsOf = unevenRows({ sizes: members.sizes, values: significantIn });
  return names.map((name, at) => {
    const own = cellsOf.get(at + 1) ?? [];
    return {
      number: at + 1,
      name,
      pathways: membersOf(at).map((number) => pathways[number]),
      significantIn: listsOf(at),
      genes: once(() => symbols(genesOf(at))),
      byList: new Map(own.map((cell) => [cell.list, cell])),
      owners: new Map(own.filter((cell) => cell.own).map((cell) => [cell.list, cell.own])),
    };
  });
}

/** Its `rows` give the values of each gene, pathway or cause, with null for one not measured. */
function readMatrix({ rows, samples, labels, values }) {
  const valuesAt = (at) => values.slice(at * samples.length, (at + 1) * samples.length);
  return {
    samples: samples.map((name, place) => ({ name, place, label: labels[place] })),
    rows: new Map(rows.map((key, at) => [key, valuesAt(at)])),
  };
}

/** The rows of a test. Where a row's genes are not stored, `genesOf` works them out. */
export function readTest(test, { genes, ...columns }, pathways, symbols, genesOf) {
  const stored = genes && unevenRows(genes);
  return rowsOf(columns).map((row, at) => {
    row.test = test;
    row.pathway = pathways[row.pathway];
    row.genes = once(() => (stored ? symbols(stored(at)) : genesOf(row.pathway)));
    return row;
  });
}

export const hitsIn = (tests) => (tests ?? []).filter((row) => row.significant).length;
