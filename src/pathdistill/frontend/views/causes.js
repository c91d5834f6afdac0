// What leads a page: what may have happened to the cells, or what cells they are.

import { calledCauses, causeLabel, isClear, showsCauses } from "../model/causes.js";
import { decimal, probability, series } from "../model/format.js";
import { badge, numberColumn } from "../widgets/columns.js";
import { button, disclosure, el } from "../widgets/dom.js";
import { figureCard } from "../widgets/figure.js";
import { geneLinks } from "../widgets/genes.js";
import { dataTable } from "../widgets/table.js";

export function causeCard({ study, page }, concepts) {
  if (!showsCauses(page)) return null;
  const called = calledCauses(page);
  const shading = page.rank?.rows[0].shading ?? effectShading(page);
  const genes = (cause) => geneLinks(study, cause.genes, { shading, shown: 10 });
  const line = (cause) => {
    const explained = concepts.filter((concept) => concept.cause === cause.cause);
    return [
      el("p", el("strong", causeLabel(cause)), " ", genes(cause)),
      el(
        "p.hint.explained",
        explained.length > 0 && [
          "It explains the genes of",
          explained.map((concept) => el("span.in-concept", badge(concept), concept.name)),
        ],
      ),
      cause.alike &&
        el("p.hint", `It cannot be told apart from ${series(cause.alike.split(";"))}.`),
    ];
  };
  const columns = [
    { title: "Cause", kind: ".name", value: causeLabel },
    numberColumn("Score", "How well its footprint fits", (row) => row.score, decimal),
    { title: "Stands out", value: (row) => (row.called ? "yes" : "no") },
    { title: "Genes", kind: ".wide", cell: genes },
  ];
  const evidence = () => [
    (called.length ? called : page.causes.slice(0, 1)).map(({ cause }) =>
      figureCard("cause", page, { cause }),
    ),
    dataTable({ label: "causes", rows: page.causes, columns, page: 8 }),
  ];
  const summary = el("summary", called.length ? "The evidence" : "No cause stands out");
  return el(
    "section.card.cause",
    called.length > 0 && [called.map(line), el("p.hint", study.record.causes.caveat)],
    disclosure("", "cause evidence", summary, evidence),
  );
}

function effectShading({ lists }) {
  const values = new Map(lists.flatMap((list) => [...(list.effects ?? [])]));
  return values.size ? { ...lists.find((list) => list.shading).shading, values } : null;
}

export function cellTypeCard({ study, open }, rows) {
  const pageOf = (row) =>
    study.pages.find(({ lists }) =>
      lists.some((list) => study.record.lists[list].name === row.list),
    );
  const columns = [
    rows.length > 1 && {
      title: "Cluster",
      kind: ".name.label",
      cell: (row) => button(row.list, () => open("concepts", pageOf(row).number), ".link"),
    },
    {
      title: "Cell type",
      value: (row) => row.cellType,
      cell: (row) => el(isClear(row) ? "strong" : "span.muted", row.cellType),
    },
    { title: "Runner-up", value: (row) => row.runnerUp },
    numberColumn(
      "q",
      "Of the cell type's markers among the cluster's",
      (row) => row.logQ,
      probability,
      false,
    ),
    { title: "Markers that decide", kind: ".wide", cell: (row) => geneLinks(study, row.markers) },
  ].filter(Boolean);
  return (
    rows.length > 0 &&
    el("section.card.cell-types", dataTable({ label: "cell types", rows, columns, page: 100 }))
  );
}
