// The concepts as they are on the screen, for every list, as files that the offline report can save.

import { conceptsOf } from "../model/concepts.js";
import { probability } from "../model/format.js";
import { contrastOf } from "../model/page.js";

async function shownConcepts(report) {
  const { study, grouping } = report;
  const concepts = [];
  for (const { number } of study.pages) {
    const { lists } = await report.loadPage(number);
    // A page is large, so only the fields that the files need are kept.
    const fields = (concept) => ({
      list: concept.list.name,
      concept: concept.number,
      concept_name: concept.name,
      direction: concept.direction,
      contrast: contrastOf(concept.list.page),
      test: concept.best.test,
      term_id: concept.best.pathway.id,
      p_value: probability(concept.best.logP),
      q_value: probability(concept.best.logQ),
      concept_genes: concept.genes().join(";"),
      pathway_ids: concept.rows.map(({ pathway }) => pathway.id).join(";"),
    });
    concepts.push(...lists.flatMap((list) => conceptsOf(list, grouping).map(fields)));
  }
  if (!concepts.length) throw new Error("There is no concept.");
  return concepts;
}

const oneLine = (value) => String(value).replace(/\s+/g, " ");

/** An apostrophe keeps a spreadsheet from running text as a formula. */
function tsvCell(value) {
  const text = oneLine(value).replace(/^\s*[=+@-]/, "'$&");
  return text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
}

const asFile = (rows) => new Blob(rows.map((cells) => `${cells.join("\t")}\n`));

export async function conceptTable(report) {
  const concepts = await shownConcepts(report);
  return asFile([
    Object.keys(concepts[0]),
    ...concepts.map((each) => Object.values(each).map(tsvCell)),
  ]);
}

export async function conceptSets(report) {
  const line = ({ list, concept, concept_name: name, concept_genes: genes }) => [
    oneLine(`${report.study.record.many ? `${list}:` : ""}concept_${concept}`),
    oneLine(name),
    ...genes.split(";"),
  ];
  return asFile((await shownConcepts(report)).map(line));
}

/** A report's markup, before anything was drawn, as a file that opens with the reader's choices. */
export function reportWithChoices(markup, { choices }) {
  const text = JSON.stringify(choices).replace(/[&"<]/g, (letter) => `&#${letter.charCodeAt(0)};`);
  const marked = markup.replace(
    /(?<=<main id="report") data-choices="[^"]*"/,
    () => ` data-choices="${text}"`,
  );
  return new Blob([marked], { type: "text/html" });
}
