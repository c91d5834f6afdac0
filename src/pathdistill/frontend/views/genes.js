// The account of every entry.

import { distinct, groupBy, sortedBy } from "../model/collections.js";
import { conceptsOf } from "../model/concepts.js";
import { counted, decimal } from "../model/format.js";
import { DIRECTION_COLUMN, directionOf, numberColumn } from "../widgets/columns.js";
import { messageOf } from "../widgets/concepts.js";
import { copyButton, el, notesList, notice } from "../widgets/dom.js";
import { STATUS_NAMES, statusTag, statusTags } from "../widgets/entries.js";
import { geneLinks } from "../widgets/genes.js";
import { dataTable, marked, valueFilter } from "../widgets/table.js";

export function genesView({ study, page, grouping }) {
  const { lists } = page;
  const split = (genes) => genes.split(";").filter(Boolean);
  const entries = lists.flatMap((list) => {
    const concepts = conceptsOf(list, grouping).filter(({ best }) => best.significant);
    const byGene = groupBy(
      concepts.flatMap(({ genes, number }) => genes().map((gene) => [gene, number])),
      ([gene]) => gene,
    );
    return (list.entries ?? []).map((entry) => ({
      ...entry,
      list,
      effect: list.effects?.get(split(entry.gene)[0]) ?? null,
      concepts: distinct(
        split(entry.gene)
          .flatMap((gene) => byGene.get(gene) ?? [])
          .map(([, number]) => number),
      ),
    }));
  });
  const columns = [
    {
      title: "Entry",
      kind: ".name.label",
      value: (row) => row.entry,
      cell: (row, words) => marked(row.entry, words),
    },
    { title: "Status", value: (row) => row.status, cell: (row) => statusTag(row.status) },
    {
      title: "Gene",
      value: (row) => row.gene,
      cell: (row, words) => [
        row.candidates && "Could be ",
        geneLinks(study, split(row.gene || row.candidates), { shading: row.list.shading, words }),
      ],
    },
    lists.length > 1 && DIRECTION_COLUMN,
    lists.some((list) => list.effects) &&
      numberColumn("Effect", "The log fold change in your table", (row) => row.effect, decimal),
    { title: "Matched by", value: (row) => row.matched_by },
    {
      title: "In concepts",
      hint: "Of those that are significant",
      falling: true,
      value: (row) => row.concepts.length,
      cell: (row) => row.concepts.join(", "),
    },
  ].filter(Boolean);
  const rows = sortedBy(entries, (row) => row.status === "matched");
  const account = (list) => [
    el(
      "div.toolbar",
      el(
        "h3",
        lists.length > 1 && `${list.word}: `,
        `${counted(list.genes.length, "gene")} from ${counted(list.entries?.length ?? 0, "entry", "entries")}`,
      ),
      statusTags(list.statuses),
      copyButton("Copy genes", list.genes.join("\n")),
    ),
    list.problem && notice(messageOf(study, list.problem)),
  ];
  const notes = [`Selection: ${study.record.selection}.`, ...study.record.notes];
  return [
    el("section.card", lists.map(account), notesList(notes.map((note) => messageOf(study, note)))),
    el(
      "section.card",
      dataTable({
        label: "entries",
        rows,
        columns,
        filters: [
          valueFilter("Status", rows, (row) => STATUS_NAMES[row.status]),
          valueFilter("Direction", rows, directionOf),
        ],
        isGene: study.isGene,
        search: (row) => ({ ids: [row.entry], genes: split(row.gene || row.candidates) }),
      }),
    ),
  ];
}
