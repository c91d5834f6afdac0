// The first lines of the report: the answer, and what it rests on. They describe what is on the screen.

import { calledCauses, causeLabel, cellTypesOf, isClear, leadingCauses } from "../model/causes.js";
import { distinct, sortedBy, sum } from "../model/collections.js";
import { comparedPages, isSigned } from "../model/comparison.js";
import { conceptsOf } from "../model/concepts.js";
import { findingsOf, listNoun, spoken } from "../model/differences.js";
import { counted, withCommas } from "../model/format.js";
import { contrastNote, SIGNS } from "../model/page.js";
import { hasOnlySamples } from "../model/samples.js";
import { hitsIn } from "../model/study.js";
import { messageOf } from "../widgets/concepts.js";
import { button, el } from "../widgets/dom.js";

const NO_CONCEPT = "The significant pathways form no concept";

export function headline(view) {
  const { study, tab, open } = view;
  const { notes, background } = study.record;
  const about =
    tab.id === "compare" ? aboutLists : hasOnlySamples(study) ? aboutSamples : aboutPage;
  const { kicker, answer, leaders, total, noun, nothing, facts } = about(view);
  const more =
    total > leaders.length &&
    el("span.muted", ` and ${counted(total - leaders.length, `more ${noun}`)}`);
  const reason =
    background &&
    messageOf(study, `background of ${withCommas(background.size)} (${background.reason})`);
  const readNotes =
    notes.length > 0 && button(counted(notes.length, "note"), () => open("methods"), ".link");
  const parts = [...facts, reason, readNotes].filter(Boolean);
  const concepts = leaders.length ? [leaders.join(", "), more] : nothing;
  return [
    answer && el("p.kicker", kicker),
    el("h1", { tabIndex: -1 }, answer ? [answer, el("small", concepts)] : concepts),
    el(
      "p.lead",
      parts.map((part, at) => [at > 0 && " · ", part]),
    ),
  ];
}

function aboutSamples({ study: { matrices, record } }) {
  return {
    leaders: [],
    nothing: `How ${counted(matrices.overview.samples.length, "sample")} differ`,
    facts: [`${counted(record.pathways.tested, "pathway")} scored in each`],
  };
}

function cellTypeAnswer(page) {
  const [own] = cellTypesOf(page).filter(isClear);
  return own && { kicker: "Likely cell type", answer: own.cellType };
}

function cellTypesAnswer({ cellTypes }) {
  const types = distinct((cellTypes ?? []).filter(isClear).map(({ cellType }) => cellType));
  return (
    types.length > 0 && {
      kicker: "Judged by their markers",
      answer: `${counted(types.length, "cell type")} in ${counted(cellTypes.length, "cluster")}`,
      leaders: types.slice(0, 8),
      total: types.length,
      noun: "cell type",
    }
  );
}

/** A cause leads only if it is that of half of the lists or more. */
function sharedCauseAnswer(study, pages) {
  const [answer, own = []] = leadingCauses(study)[0] ?? [];
  return (
    2 * own.length >= pages.length && {
      kicker: `Likely cause in ${own.length} of ${pages.length}`,
      answer,
    }
  );
}

function aboutLists({ study }) {
  const { record } = study;
  const pages = comparedPages(study);
  const leftOut = study.pages.length - pages.length;
  // The concept that leads is the one whose evidence is spread most widely.
  const spread = ({ strengths }) => -sum([...strengths.values()].map(Math.log1p));
  const signed = ({ name, sign }) =>
    isSigned(study) ? `${SIGNS[sign > 0 ? "up" : "down"]}\u00a0${name}` : name;
  return {
    leaders: sortedBy(findingsOf(study, pages), spread).slice(0, 1).map(signed),
    total: study.shared.length,
    noun: "shared concept",
    ...(cellTypesAnswer(study) || sharedCauseAnswer(study, pages)),
    nothing: sum(study.comparison.hitsByList) ? NO_CONCEPT : "No list has a concept",
    facts: [
      `${counted(pages.length, listNoun(study))} compared`,
      leftOut && `${withCommas(leftOut)} left out`,
      `${counted(record.pathways.tested, "pathway")} tested`,
    ],
  };
}

/** The same on every tab, as the concepts are. */
function aboutPage({ study, page, grouping }) {
  const { analysed, rank, lists } = page;
  const about = study.pages.length > 1 && spoken(study, page.name);
  if (!analysed.length && !rank)
    return { leaders: [], nothing: "This list could not be analysed", facts: [about] };
  const byList = lists.map((list) => conceptsOf(list, grouping));
  const significant = byList.map((concepts) => concepts.filter(({ best }) => best.significant));
  const firsts = significant.flatMap((concepts) => concepts.slice(0, 1));
  const signed = ({ name, direction }) =>
    lists.length > 1 ? `${SIGNS[direction]}\u00a0${name}` : name;
  const [cause] = calledCauses(page);
  const anyHit = lists.some((list) => Object.values(list.tests).some(hitsIn));
  const input = analysed.length ? geneCounts(lists) : counted(rank.genes, "ranked gene");
  return {
    ...(cellTypeAnswer(page) || (cause && { kicker: "Likely cause", answer: causeLabel(cause) })),
    leaders: firsts.map(signed),
    total: byList.flat().length,
    noun: "concept",
    nothing: anyHit ? NO_CONCEPT : "No pathway is significant",
    facts: [
      about,
      firsts.length > 0 &&
        significant.flat().length < byList.flat().length &&
        `${withCommas(significant.flat().length)} of the concepts with a significant pathway`,
      study.record.tool ? `results of ${study.record.tool}` : input,
      contrastNote(page),
    ],
  };
}

/** How many pathways a test finds in a page's lists. */
export function hitSummary(lists, test, rule) {
  const counts = lists.map((list) =>
    [withCommas(hitsIn(list[test])), lists.length > 1 && list.word.toLowerCase()]
      .filter(Boolean)
      .join(" "),
  );
  const tested = distinct(lists.flatMap((list) => list[test].map((row) => row.pathway)));
  return `${counts.join(" and ")} of ${counted(tested.length, "pathway")} at ${rule}`;
}

function geneCounts(lists) {
  const counts = lists.map(({ genes, word }) =>
    [withCommas(genes.length), word.toLowerCase()].filter(Boolean).join(" "),
  );
  return `${counts.join(" and ")} ${counts.length === 1 && lists[0].genes.length === 1 ? "gene" : "genes"}`;
}
