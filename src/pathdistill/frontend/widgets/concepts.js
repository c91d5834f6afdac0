// The list of concepts: one row each, which opens to its pathways.

import { conceptColour } from "../drawing/colours.js";
import { distinct, greatest, sortedBy } from "../model/collections.js";
import { hitsOf, TESTS } from "../model/concepts.js";
import { capitalised, counted, probability, withCommas } from "../model/format.js";
import { SIGNS } from "../model/page.js";
import { badge, searchedIn } from "./columns.js";
import { button, disclosure, el, withLabels } from "./dom.js";
import { withEffect } from "./genes.js";
import { recall, remember } from "./memory.js";
import { dataTable } from "./table.js";

/** [title, hint, value] of each column after the bar. */
function factsOf({ tests }) {
  const support = (test) => [
    capitalised(test),
    `How many of the concept's pathways the ${test} test finds`,
    ({ byTest }) => (byTest[test]?.length ? withCommas(byTest[test].length) : "–"),
  ];
  return [
    ["Genes", "The concept's own genes", (concept) => withCommas(concept.genes().length)],
    ...TESTS.filter((test) => tests[test]).map(support),
  ];
}

/** The end of the scale that the bars of a page share. */
export const greatestStrength = (study, concepts) =>
  greatest(
    concepts.map(({ best }) => study.strength(best)),
    4,
  );

/** `details` fills an opened concept, and `foot` ends the card. What is open is remembered under `key`. */
export function conceptList(list, concepts, { key, title, details, foot, longest }) {
  const { study, page } = list;
  const columns = factsOf(list);

  function row(concept) {
    const { best, number, direction, cause } = concept;
    const bar = el("span");
    bar.style.width = `${Math.max((100 * study.strength(best)) / longest, 1.5)}%`;
    bar.style.background = conceptColour(concept);
    const shading = best.shading ?? list.shading;
    const leading = concept
      .genes()
      .slice(0, 8)
      .flatMap((gene) => [withEffect(el("span.gene", gene), gene, shading), " "]);
    const tags = [
      !list.direction &&
        direction &&
        el(`span.direction.${direction}`, `${SIGNS[direction]} ${page.words[direction]}`),
      number > 0 &&
        list.enrichment &&
        !concept.rows.length &&
        el(
          "span.tag.ambiguous",
          `${TESTS.filter((test) => concept.byTest[test].length).join(" and ")} only`,
        ),
      cause && el("span.tag.matched", `cause: ${cause}`),
    ];
    const summary = el(
      "summary.concept-row",
      badge(concept),
      el(
        "span.concept-name",
        el("span.title", el("strong", concept.name), tags),
        el("span.leading", leading),
      ),
      el(
        "span.strength",
        el("span.bar", bar),
        el(
          "span",
          { title: `Of ${best.pathway.name}, by ${best.test}` },
          `${study.measure} = ${probability(-study.strength(best))}`,
          !best.significant && el("small", "not significant"),
          best.test !== "overlap" && concept.rows.length > 0 && el("small", `by the ${best.test}`),
        ),
      ),
      el(
        "span.facts",
        columns.map(([title, , value]) => el("span.fact", { "data-title": title }, value(concept))),
      ),
    );
    return disclosure(".concept", `open ${key} ${number || best.pathway.id}`, summary, () =>
      details(concept),
    );
  }

  const shown = recall(`all ${key}`) ? concepts.length : 10;
  const rows = el("div", concepts.slice(0, shown).map(row));
  const showAll = () => {
    remember(`all ${key}`, true);
    rows.append(...concepts.slice(shown).map(row));
    rows.children[shown].firstChild.focus();
    more.remove();
  };
  const more = el(
    "p.more",
    button(`Show all ${counted(concepts.length, "concept")}`, showAll, ".link"),
  );
  const head = el(
    "div.concept-row.concept-head",
    title
      ? el("h3", title)
      : el("span.what", concepts[0].number ? "Concept and leading genes" : "Best pathways"),
    el("span.label", { "aria-hidden": "true" }, `The name's ${study.measure}-value`),
    el(
      "span.facts",
      { "aria-hidden": "true" },
      el("span.over", "Pathways found by"),
      columns.map(([title, hint]) => el("span.fact", { title: hint }, title)),
    ),
  );
  return el("section.card.concepts", head, rows, concepts.length > shown && more, foot);
}

export const messageOf = (study, message) => withLabels(message, study.labels);

export function whyNoConcept(list) {
  const hits = distinct(TESTS.flatMap((test) => hitsOf(list, test).map((row) => row.pathway)));
  if (hits.length)
    return `${counted(hits.length, "significant pathway is", "significant pathways are")} in no concept.`;
  return list.enrichment?.every((row) => row.overlap === 0)
    ? "No tested pathway holds a gene of the list."
    : "No pathway is significant.";
}

/** The significant rows that none of the concepts holds. */
export function leftOver({ isGene }, tests, concepts, columns) {
  const grouped = new Set(concepts.flatMap((concept) => concept.rows));
  const rows = sortedBy(
    tests.filter((row) => row.significant && !grouped.has(row)),
    (row) => row.logP,
  );
  const summary = el(
    "summary",
    `${counted(rows.length, "over-represented pathway is", "over-represented pathways are")} in no concept`,
  );
  const table = () =>
    dataTable({ label: "left-over pathways", rows, columns, search: searchedIn, isGene, page: 15 });
  return rows.length > 0 && disclosure(".card.left-over", "left over", summary, table);
}
