// Shows how the input is read while the user types, with ways to mend what was misread.

import { sum } from "../model/collections.js";
import { counted, withCommas } from "../model/format.js";
import { button, el, fill, notesList, notice } from "../widgets/dom.js";
import { statusTag, statusTags } from "../widgets/entries.js";
import { dataTable, marked } from "../widgets/table.js";
import { callApi, Refused } from "./api.js";
import { fileMenus } from "./menus.js";

const PAUSE_BEFORE_READING = 350; // milliseconds
const ROWS_AT_FIRST = 6;

export function watchReading(form, panel) {
  const { genes, matrix } = form.fields;
  let [timer, controller] = [0, null];

  async function read(signal) {
    if (genes.isEmpty && matrix.isEmpty) {
      form.sources.species = null;
      return el(
        "p.hint",
        "As soon as there are genes, you will see here how they were read, and can mend what is wrong.",
      );
    }
    const reading = await callApi("genes?only_changed=true", {
      json: await form.request(),
      signal,
    });
    form.sources.species = reading.species;
    return form.onlyWholeTable ? wholeTableView(reading, form) : readingView(reading, form);
  }

  async function refresh() {
    const { signal } = (controller = new AbortController());
    const content = await read(signal).catch((error) => {
      if (signal.aborted) return;
      if (!(error instanceof Refused)) throw error;
      return [el("p.notice", form.explained(error.message)), fileMenus(error.files, form)];
    });
    if (signal.aborted) return;
    const focused = panel.contains(document.activeElement) && document.activeElement.id;
    fill(panel, content).classList.remove("stale");
    if (focused) document.getElementById(focused)?.focus();
  }

  form.element.addEventListener("input", () => {
    controller.abort();
    clearTimeout(timer);
    panel.classList.add("stale");
    // The entries may no longer stand where they did.
    for (const control of panel.querySelectorAll(".mend button")) control.disabled = true;
    timer = setTimeout(refresh, PAUSE_BEFORE_READING);
  });
  // The panel's own controls change the form through its fields, if at all.
  panel.addEventListener("input", (event) => event.stopPropagation());
  panel.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault(),
  );
  refresh();
}

const wholeTableView = ({ files }, form) => [
  el("p.hint", "The whole table is tested, so no list is chosen from it."),
  fileMenus(files, form),
];

function readingView(reading, form) {
  const { summary, counts, notes, cautions, entries, gene_lists: lists, files, places } = reading;
  const total = counted(sum(Object.values(counts)), "entry", "entries");
  const [usable, leftOut] = [
    lists.filter(({ problem }) => !problem),
    lists.filter(({ problem }) => problem),
  ];
  const [translated, unmatched] = [true, false].map((wanted) =>
    entries.filter(({ status }) => (status === "matched") === wanted),
  );
  const sizes = usable.map(({ name, genes }) => `${name} (${counted(genes, "gene")})`);
  return [
    el(
      "p",
      lists.length > 1 && usable.length > 0
        ? `${total} in ${counted(usable.length, "list")}: ${sizes.join(", ")}`
        : form.explained(summary || total),
    ),
    statusTags(counts),
    leftOut.map(({ name, problem }) =>
      notice(el("strong", `${name} will be left out. `), form.explained(problem, name)),
    ),
    cautions.map((note) => notice(form.explained(note))),
    fileMenus(files, form),
    notesList(notes.filter((note) => !cautions.includes(note)).map((note) => form.explained(note))),
    unmatched.length > 0 && mendingList(unmatched, places, form),
    translated.length > 0 && translations(translated),
  ];
}

/** Every entry that stands for a gene of another name. The server puts the doubtful ones first. */
function translations(entries) {
  const columns = [
    { title: "Entry", value: (row) => row.entry, cell: (row, words) => marked(row.entry, words) },
    {
      title: "Gene",
      value: (row) => row.gene,
      cell: (row, words) => marked(row.gene.replaceAll(";", ", "), words),
    },
    { title: "Matched by", value: (row) => row.matched_by },
  ];
  const search =
    entries.length > ROWS_AT_FIRST && ((row) => ({ ids: [row.entry], genes: row.gene.split(";") }));
  return [
    el("h3", `${counted(entries.length, "entry was", "entries were")} translated`),
    dataTable({ label: "translated entries", rows: entries, columns, search, page: ROWS_AT_FIRST }),
  ];
}

function mendingList(entries, places, form) {
  const field = form.fields.genes;
  const action = (label, act) =>
    button(label, () => field.editFile().then(act, form.showError), ".small");
  const row = ({ entry, status, gene, candidates }) => {
    const own = Object.hasOwn(places, entry) ? places[entry] : [];
    const canEdit = field.editable && own.length > 0;
    const use = (choice) =>
      canEdit
        ? action(`Use ${choice}`, () => field.mend(replacedAt(field.box.value, own, choice)))
        : el("span.gene", choice);
    return el(
      "li",
      el("code", entry),
      statusTag(status),
      gene && gene !== entry && el("span.gene", gene),
      candidates.split(";").filter(Boolean).map(use),
      status === "unknown" && canEdit && action("Edit", () => selectEntry(field.box, own[0])),
    );
  };
  const list = el("ul.mend", entries.slice(0, ROWS_AT_FIRST).map(row));
  const showAll = () => fill(list, entries.map(row));
  if (entries.length > ROWS_AT_FIRST)
    list.append(el("li", button(`Show all ${withCommas(entries.length)}`, showAll, ".link")));
  return list;
}

/** The server counts characters, of which a text box takes some as two. */
const inBox = (text, place) => place.map((at) => [...text].slice(0, at).join("").length);

function replacedAt(text, places, choice) {
  const characters = [...text];
  for (const [start, end] of places.toReversed()) characters.splice(start, end - start, choice);
  return characters.join("");
}

function selectEntry(box, place) {
  const [start, end] = inBox(box.value, place);
  box.setSelectionRange(start, end);
  const share = box.value.slice(0, start).split("\n").length / box.value.split("\n").length;
  box.scrollTop = share * box.scrollHeight - box.clientHeight / 2;
}
