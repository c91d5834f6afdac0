// The paragraphs for a manuscript's results. They state only what the tables hold.

import { calledCauses, causeLabel } from "./causes.js";
import { groupBy, sortedBy } from "./collections.js";
import { byTurn, pageSeries, sharedConcepts, signedStrength } from "./comparison.js";
import { conceptsOf, unexplained } from "./concepts.js";
import { counted, probability, series, withCommas } from "./format.js";
import { contrastOf } from "./page.js";
import { hitsIn } from "./study.js";

const CONCEPTS = 4;
const GENES = 3;
const MOST_WORDS = 250;
const FOUND_BY = { overlap: "", network: "network only, ", "whole table": "whole table only, " };

export function pageParagraph(page) {
  const { study } = page;
  const [contrast, lists] = [contrastOf(page), page.lists.filter((list) => !list.problem)];
  const opening = [
    study.pages.length > 1 && `These are the results of ${page.name}.`,
    contrast && `Here ${page.words.up} means ${contrast}.`,
  ];
  const sentences = lists.flatMap((list) => listSentences(list, conceptsOf(list, study.grouping)));
  return [...opening, causeSentence(page), ...sentences].filter(Boolean).join(" ");
}

function causeSentence(page) {
  const called = calledCauses(page);
  if (!called.length) return page.causes && "No cause stood out.";
  const withGenes = (cause) => `${causeLabel(cause)} (${series(cause.genes.slice(0, GENES))})`;
  const { title, citations } = page.study.record.causes;
  const cited = citations.length ? ` (${citations.join("; ")})` : "";
  return `From ${title}${cited}, the likeliest cause was inferred to be ${series(called.map(withGenes))}.`;
}

function listSentences(list, all) {
  const { study, page, genes } = list;
  const concepts = all.filter(({ best }) => best.significant);
  const subject = list.enrichment
    ? `the ${counted(genes.length, [page.words[list.direction], "gene"].filter(Boolean).join(" "))}`
    : `all ${counted(page.rank.genes, "measured gene")}`;
  if (!concepts.length) {
    const found = hitsIn(list.enrichment ?? page.rank.rows);
    return [
      `Among ${subject}, ${found ? "the significant pathways formed no concept" : "no pathway was significant"} (${study.rule}).`,
    ];
  }
  const named = series(concepts.slice(0, CONCEPTS).map((concept) => described(study, concept)));
  const rest = unexplained(list, all);
  const which = list.is_ranked ? "the strongest being" : "including";
  return [
    `Among ${subject}, the significant pathways (${study.rule}) gave ${counted(concepts.length, "concept")}${concepts.length > CONCEPTS ? ", led by" : ":"} ${named}.`,
    rest.length > 0 &&
      `${rest.length > 1 ? `Another ${withCommas(rest.length)} genes were` : "One gene was"} in no concept${rest.length > 5 ? `, ${which}` : ":"} ${series(rest.slice(0, 5))}.`,
  ];
}

function described(study, { name, best, genes, list, direction }) {
  const all = genes();
  const some = all.length > GENES ? `${counted(all.length, "gene")}, including ` : "";
  const way = !list.direction && direction ? `${list.page.words[direction]}; ` : "";
  const whose = name === best.pathway.name ? "" : ` for ${best.pathway.name}`;
  return `${name} (${way}${some}${series(all.slice(0, GENES))}; ${FOUND_BY[best.test]}${study.measure} = ${probability(-study.strength(best))}${whose})`;
}

/** What the lists share, what sets them apart, and what rises or falls with time. */
export function comparisonParagraph(study) {
  const pages = study.pages.filter((page) => !study.record.lists[page.lists[0]].problem);
  const concepts = byTurn(study, sharedConcepts(study)).map((concept) => ({
    name: concept.name,
    strengths: new Map(pages.map((page) => [page, signedStrength(study, page, concept)])),
  }));
  const signed = study.record.lists.some((list) => list.direction === "down");
  const word = (sign) => (signed ? pages[0].words[sign > 0 ? "up" : "down"] : "found");
  const where = (concept, sign) => pages.filter((page) => sign * concept.strengths.get(page) > 0);
  const findings = concepts.flatMap((concept) =>
    [1, -1]
      .map((sign) => ({ ...concept, sign, pages: where(concept, sign) }))
      .filter((each) => each.pages.length),
  );
  const [everywhere, somewhere] = [true, false].map((isAll) =>
    findings.filter((each) => (each.pages.length === pages.length) === isAll),
  );
  const alike = (some) =>
    groupBy(some, (each) => [each.sign, ...each.pages.map(({ number }) => number)].join());
  const sentence = (group) => {
    const [{ sign, pages: own }] = group;
    const names = group.slice(0, CONCEPTS).map(({ name }) => name);
    const place =
      own.length === pages.length
        ? `all ${pages.length}`
        : own.length > 4
          ? `${own.length} of the ${pages.length}`
          : `${series(own.map(({ name }) => name))} only`;
    return `${series(names)} ${names.length > 1 ? "were" : "was"} ${word(sign)} in ${place}.`;
  };
  const causes = groupBy(
    pages.filter((page) => calledCauses(page).length),
    (page) => causeLabel(calledCauses(page)[0]),
  );
  const sentences = [
    `${counted(pages.length, signed ? "contrast" : "list")} gave ${counted(concepts.length, "concept")}, each scored in all of them by the term that names it (${study.rule}).`,
    ...[...causes].map(
      ([label, own]) =>
        `The inferred cause was ${label} in ${own.length > 4 ? `${own.length} of them` : series(own.map(({ name }) => name))}.`,
    ),
    ...(everywhere.length
      ? [...alike(everywhere).values()].map(sentence)
      : ["No concept was common to all."]),
    ...trends(study, concepts, word),
    ...[...alike(somewhere).values()].map(sentence),
  ];
  let words = 0;
  return sentences.filter((each) => (words += each.split(" ").length) <= MOST_WORDS).join(" ");
}

/** For the leading concepts of each time course, when they are strongest. */
function trends(study, concepts, word) {
  const courses = pageSeries(study).filter(
    ([treatment, pages]) => pages.length > 2 && treatment !== null,
  );
  return courses.flatMap(([, pages]) => {
    const peaks = concepts.map(({ name, strengths }) => {
      const [peak] = sortedBy(pages, (page) => -Math.abs(strengths.get(page) ?? 0));
      return { name, peak, strength: strengths.get(peak) ?? 0 };
    });
    return sortedBy(
      peaks.filter(({ strength }) => strength),
      ({ strength }) => -Math.abs(strength),
    )
      .slice(0, 2)
      .map(({ name, peak, strength }) => {
        const course =
          peak === pages.at(-1) ? "grew until" : peak === pages[0] ? "faded after" : "peaked at";
        return `${name} (${word(strength)}) ${course} ${peak.name}.`;
      });
  });
}
