// The controls with which the reader finishes the slide: rename, merge, drop, and label the contrast.

import { editsOf } from "../model/edits.js";
import { counted } from "../model/format.js";
import { contrastOf } from "../model/page.js";
import { button, el, menu, webLink } from "../widgets/dom.js";

const typed = (field) => field.value.replace(/\s+/g, " ").trim();

function textForm(properties, label, use, ...more) {
  const field = el("input", { maxLength: 300, ...properties });
  const onsubmit = (event) => {
    event.preventDefault();
    use(typed(field));
  };
  return el("form.toolbar.rename", { onsubmit }, field, el("button.small", label), more);
}

/** An empty name brings back the concept's own. `others` are the other concepts of its list. */
export function conceptControls({ edit }, concept, others) {
  const { key, number, name, givenName, best, list, otherNames } = concept;
  const change = (action, concepts, more) =>
    edit({ action, list_name: list.name, concepts, ...more }, key);
  const rename = (text) => change("rename", [number], { name: text || givenName });
  const choices = [
    [0, "Choose…"],
    ...others.map((each) => [each.number, `${each.number}. ${each.name}`]),
  ];
  const { pathway } = best;
  return [
    textForm(
      { value: name, "aria-label": "The concept's name", "data-concept": key },
      "Rename",
      rename,
      others.length > 0 &&
        menu("Merge in", choices, 0, (other) => change("merge", [number, other])),
      button("Drop", () => change("drop", [number]), ".small"),
    ),
    el(
      "p.hint",
      name === pathway.name
        ? `The name and its q-value are from ${pathway.source}: `
        : `The q-value is that of ${pathway.name}: `,
      webLink(pathway.id, pathway.url),
      ". ",
      otherNames.length > 0 && [
        "Use another name: ",
        otherNames.map((other, at) => [
          at > 0 && " · ",
          button(other, () => rename(other), ".link"),
        ]),
      ],
    ),
  ];
}

export function undoLine({ study, grouping, undo }) {
  const edits = editsOf(study, grouping);
  return (
    edits.length > 0 &&
    el(
      "p.hint",
      `You have made ${counted(edits.length, "change")} to the concepts. `,
      button("Undo the last", undo, ".link"),
    )
  );
}

export function contrastForm({ page, label }) {
  if (!page.lists.some((list) => list.direction) && !page.rank?.signed) return null;
  const properties = {
    value: contrastOf(page),
    placeholder: "treated against control",
    "aria-label": "The contrast",
  };
  const form = textForm(properties, "Label", (text) => label(page.name, text));
  form.prepend(el("span.muted", `In figures and text, ${page.words.up} means`));
  return form;
}
