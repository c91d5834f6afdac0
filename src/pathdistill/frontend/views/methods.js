// What was done and found, on which data: for a manuscript, and for repeating it.

import { editsOf } from "../model/edits.js";
import { pageParagraph } from "../model/paragraphs.js";
import { messageOf } from "../widgets/concepts.js";
import { copyButton, el, notesList, webLink } from "../widgets/dom.js";
import { dataTable } from "../widgets/table.js";

export function methodsView({ study, page, grouping }) {
  const results = pageParagraph(page);
  const { data, inputs, notes } = study.record;
  const text = (title, key) => ({ title, cell: (row) => row[key] });
  const home = (release) =>
    webLink(release.title, /^https?:\/\//i.test(release.address) && release.address);
  const dataColumns = [
    { title: "Data", kind: ".name.label", cell: home },
    text("Version", "version"),
    { ...text("Date", "date"), kind: ".unbroken" },
    text("Licence", "licence"),
    text("Citation", "citation"),
  ];
  const inputColumns = [
    text("Input", "role"),
    text("Name", "name"),
    { title: "SHA-256", cell: (row) => el("code", row.sha256) },
  ];
  const settings = Object.entries({ ...study.record.options, ...grouping.options })
    .filter(([, value]) => value !== null && value !== false && String(value))
    .map(([name, value]) =>
      el("div", el("dt", study.labels[name] ?? name), el("dd", [value].flat().join(", "))),
    );
  return [
    results && paragraphCard("For your results section", "results", results),
    paragraphCard(
      "For your methods section",
      "methods",
      [grouping.paragraph, editsOf(study, grouping).length > 0 && grouping.onEditing]
        .filter(Boolean)
        .join(" "),
    ),
    notes.length > 0 &&
      el("section.card", el("h3", "Notes"), notesList(notes.map((note) => messageOf(study, note)))),
    data.length > 0 &&
      el(
        "section.card",
        el("h3", "Data"),
        dataTable({ label: "data", rows: data, columns: dataColumns }),
      ),
    el(
      "section.card",
      el("h3", "Settings and inputs"),
      el("dl.settings", settings),
      inputs.length > 0 && dataTable({ label: "inputs", rows: inputs, columns: inputColumns }),
    ),
  ];
}

export function paragraphCard(title, kind, text) {
  return el(
    "section.card",
    el("div.toolbar", el("h3", title), copyButton("Copy text", text)),
    el(`p.prose.${kind}`, text),
  );
}
