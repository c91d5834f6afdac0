// The paragraph for a manuscript's results on one list or table. It states only what the tables hold.

import { calledCauses, cellTypesOf, isClear, showsCauses } from "./causes.js";
import { conceptsOf, hitsOf, TESTS, unexplained } from "./concepts.js";
import { counted, probability, series, withCommas } from "./format.js";
import { contrastOf } from "./page.js";
import { hasOnlySamples } from "./samples.js";

const CONCEPTS = 4;
const GENES = 3;
const FOUND_BY = {
  overlap: "",
  network: "by the network, ",
  "whole table": "by the whole table, ",
};

export function pageParagraph(page) {
  const { study } = page;
  if (hasOnlySamples(study)) return samplesSentence(study);
  const lists = page.lists.filter((list) => !list.problem);
  const [first = "", ...rest] = [
    ...cellTypesOf(page).map((row) => cellTypeSentence(row, "the cluster")),
    ...lists.flatMap((list) => listSentences(list, conceptsOf(list, study.grouping))),
    lists.length > 0 && causeSentence(page),
  ].filter(Boolean);
  const opening = first && study.pages.length > 1 ? `For ${page.name}: ${first}` : first;
  return [opening, ...rest].join(" ");
}

export function cellTypeSentence(row, subject) {
  return isClear(row)
    ? `The markers of ${subject} fit ${row.cellType} (${series(row.markers.slice(0, GENES))}).`
    : `The cell type of ${subject} was unclear.`;
}

export function footprints({ record }) {
  const { title, citations } = record.causes;
  return citations.length ? `${title} (${citations.join("; ")})` : title;
}

function causeSentence(page) {
  if (!showsCauses(page)) return "";
  const called = calledCauses(page);
  if (!called.length) return `Among ${footprints(page.study)}, no cause stood out.`;
  const withGenes = ({ cause, direction, genes }) =>
    `${cause} (${direction && `${direction}; `}${series(genes.slice(0, GENES))})`;
  const subject = called.length > 1 ? "causes were" : "cause was";
  return `As inferred from ${footprints(page.study)}, the likely ${subject} ${series(called.map(withGenes))}.`;
}

function genesOf(list) {
  const { page, genes, direction } = list;
  const contrast = contrastOf(page);
  if (!direction) {
    const size = list.enrichment
      ? `the ${counted(genes.length, "gene")}`
      : `all ${counted(page.rank.genes, "measured gene")}`;
    return contrast ? `${size} (${page.words.up} = ${contrast})` : size;
  }
  const size = `the ${counted(genes.length, `${page.words[direction]} gene`)}`;
  if (!contrast || list !== page.analysed[0]) return size;
  return `${size} (${direction === "up" ? "" : `${page.words.up} = `}${contrast})`;
}

function listSentences(list, all) {
  const { study } = list;
  const concepts = all.filter(({ best }) => best.significant);
  if (!concepts.length) {
    const found = TESTS.some((test) => hitsOf(list, test).length);
    const outcome = found
      ? "the significant pathways formed no concept"
      : "no pathway was significant";
    return [`Among ${genesOf(list)}, ${outcome} (${study.rule}).`];
  }
  const named = series(concepts.slice(0, CONCEPTS).map((concept) => described(study, concept)));
  const rest = unexplained(list, all);
  const which = rest.length <= 5 ? ":" : list.is_ranked ? ", the strongest being" : ", including";
  return [
    `Among ${genesOf(list)}, the significant pathways (${study.rule}) gave ${counted(concepts.length, "concept")}${concepts.length > CONCEPTS ? ", led by" : ":"} ${named}.`,
    rest.length > 0 &&
      `${rest.length > 1 ? `Of the ${withCommas(list.genes.length)} genes, ${withCommas(rest.length)} were` : "One gene was"} in no concept${which} ${series(rest.slice(0, 5))}.`,
  ];
}

function described(study, { name, best, genes, list, direction }) {
  const all = genes();
  const some = all.length > GENES ? `${counted(all.length, "gene")}, including ` : "";
  const way = !list.direction && direction ? `${list.page.words[direction]}; ` : "";
  const whose = name === best.pathway.name ? "" : ` for ${best.pathway.name}`;
  return `${name} (${way}${some}${series(all.slice(0, GENES))}; ${FOUND_BY[best.test]}${study.measure} = ${probability(-study.strength(best))}${whose})`;
}

/** The rows are in clustered order, so examples at even steps are of different kinds. */
function samplesSentence({ matrices: { overview }, pathways }) {
  const names = [...overview.rows.keys()].map((number) => pathways[number].name);
  const samples = counted(overview.samples.length, "sample");
  if (!names.length) return `No pathway's score varied among the ${samples}.`;
  const examples = names.filter((_, at) => at % Math.ceil(names.length / 6) === 0);
  return `Among the ${samples}, the pathways whose scores varied most included ${series(examples)}.`;
}
