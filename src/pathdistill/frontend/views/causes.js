// What may have happened to the cells, above the concepts.

import { calledCauses, causeLabel } from "../model/causes.js";
import { decimal, series } from "../model/format.js";
import { numberColumn } from "../widgets/columns.js";
import { disclosure, el } from "../widgets/dom.js";
import { figureCard } from "../widgets/figure.js";
import { geneLinks } from "../widgets/genes.js";
import { dataTable } from "../widgets/table.js";

export function causeCard({ study, page }, concepts) {
  if (!page.causes?.length) return null;
  const called = calledCauses(page);
  const shading = page.rank?.rows[0].shading ?? page.lists[0].shading;
  const genes = (cause) => geneLinks(study, cause.genes, { shading, shown: 10 });
  const line = (cause) => {
    const explained = concepts.filter((concept) => concept.cause === cause.cause);
    return [
      el("h3", causeLabel(cause)),
      el("p", genes(cause)),
      el(
        "p.hint",
        explained.length > 0 &&
          `It explains the genes of ${series(explained.map(({ name }) => name))}. `,
        cause.alike && `It cannot be told apart from ${series(cause.alike.split(";"))}.`,
      ),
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
    called.length > 0 && [
      el("p.kicker", "Likely cause"),
      called.map(line),
      el("p.hint", study.record.causes.caveat),
    ],
    disclosure("", "cause evidence", summary, evidence),
  );
}
