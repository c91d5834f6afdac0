// The menus that say how to read each file. What they choose belongs to that file, and goes with it.

import { distinct, sortedBy } from "../model/collections.js";
import { el, menu, tick } from "../widgets/dom.js";

const MOST_UNFOLDED = 2;
const LAST = ["group_column", "format", "sheet", "whole"];

export function fileMenus(files, form) {
  return files.map((file, index) => {
    const settings = form.described.optionsAt(index);
    const controls = sortedBy(form.options, ({ name }) => LAST.indexOf(name))
      .filter(({ name, by_file }) => by_file && (file.options?.includes(name) ?? true))
      .map((option) => control(option, file, index, form))
      .filter(Boolean);
    const open = files.length <= MOST_UNFOLDED || Object.keys(settings).length > 0;
    return (
      controls.length > 0 &&
      el(
        "details",
        { open, "data-file": file.name.replace(/(\.\w+)+$/, "") },
        el("summary", file.name, file.format && el("span.muted", ` read as ${file.format}`)),
        el("div.fields", controls),
      )
    );
  });
}

function control({ name, label, help, type }, file, index, form) {
  const field = form.described;
  const given = field.optionsAt(index)[name];
  if (given === undefined && (name === "sheet" ? file.sheets : file.columns).length < 2)
    return null;
  const choose = (value) => {
    // Another sheet has other columns.
    const options = { ...(name !== "sheet" && field.optionsAt(index)), [name]: value };
    if (!value) delete options[name];
    field.setOptions(index, options);
  };
  const current = given ?? file.chosen[name] ?? "";
  const made =
    type === "bool"
      ? tick(` ${label}`, Boolean(given), choose)
      : menu(label, choices(name, current, file, form), current, choose);
  Object.assign(made, { className: type === "bool" ? "check" : "", title: help });
  const input = made.querySelector("select, input");
  input.id = `${name}-${index}`;
  input.dataset.option = name;
  return made;
}

function choices(name, current, { columns, sheets }, form) {
  const asItIs = ["", name.endsWith("_column") && !current ? "None found" : "Work it out"];
  if (name === "format") return [asItIs, ...Object.entries(form.about.formats)];
  let values = name === "sheet" ? sheets : columns;
  if (name === "group_column" && columns.includes(current))
    values = [...values, ...columns.filter((c) => c !== current).map((c) => `${current},${c}`)];
  if (name !== "sheet" && name !== "gene_column") values = [...values, "none"];
  const offered = distinct([...values, current]).filter(Boolean);
  return [asItIs, ...offered.map((value) => [value, value])];
}
