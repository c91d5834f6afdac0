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
  const pathways = rowsOf(data.pathways).map((pathway, number) =>
    Object.assign(pathway, {
      number,
      url: pathway.url.replace("\0", () => pathway.id),
      members: once(() => members(number)),
    }),
  );
  const groupings = data.groupings.map((each) => ({ ...each, key: `${each.method}:${each.cut}` }));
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
    groupings,
    geneIds: once(() => new Map(data.genes.map((gene, at) => [gene, data.geneIds[at]]))),
    interactions: once(() =>
      data.interactions[0].map((gene, at) => symbols([gene, data.interactions[1][at]])),
    ),
    storedShared: data.comparison && readComparison(data.comparison, pathways, symbols),
    // What the reader has chosen: a grouping, edits by the key of a grouping, and contrasts by origin.
    grouping: groupings[0],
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
  return names.map((name, at) => ({
    number: at + 1,
    name,
    pathways: membersOf(at).map((number) => pathways[number]),
    significantIn: listsOf(at),
    genes: once(() => symbols(genesOf(at))),
    byList: new Map((cellsOf.get(at + 1) ?? []).map((cell) => [cell.list, cell])),
  }));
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
