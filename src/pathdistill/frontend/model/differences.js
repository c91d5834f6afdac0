// The paragraph on several lists: what they share, what sets them apart, and what grows or fades.

import { leadingCauses } from "./causes.js";
import { greatest, groupBy, least, sortedBy } from "./collections.js";
import { byTurn, comparedPages, isSigned, pageSeries, signOf, strengthOn } from "./comparison.js";
import { counted, series } from "./format.js";
import { cellTypeSentence, footprints } from "./paragraphs.js";

const MOST_WORDS = 250;
const CONCEPTS = 3; // in one clause
const PAGES_NAMED = 4;

export function listNoun(study) {
  return study.cellTypes ? "cluster" : isSigned(study) ? "contrast" : "list";
}

export function comparisonParagraph(study) {
  const pages = comparedPages(study);
  const findings = findingsOf(study, pages);
  const isShared = ({ strengths }) => least([...strengths.values()]) > 0;
  const courses = pageSeries(study).filter(({ steps }) => steps?.length > 2);
  const inCourse = new Set(courses.flatMap(({ members }) => members));
  const sentences = [
    `The ${counted(pages.length, listNoun(study))} gave ${counted(study.shared.length, "concept")}, each scored throughout by one term (${study.rule}).`,
    ...(study.cellTypes ?? []).map((row) => cellTypeSentence(row, spoken(study, row.list))),
    causeSentence(study, pages),
    findings.length > 0 && sharedSentence(study, findings.filter(isShared)),
    ...courses.map((course) => courseSentence(study, course, findings)),
    ...differences(
      study,
      pages,
      findings.filter((each) => !isShared(each)),
      inCourse,
    ),
  ];
  let room = MOST_WORDS;
  const fits = (sentence) => {
    const words = sentence.split(/\s+/).length;
    return words <= room && (room -= words) >= 0;
  };
  return sentences.filter(Boolean).filter(fits).join(" ");
}

/** One for each concept and direction that some list has as its own, with its strength by page. */
export function findingsOf(study, pages) {
  return byTurn(study).flatMap((concept) => {
    const { name, owners } = concept;
    const isOwn = (sign) =>
      !owners.size || [...owners.keys()].some((list) => signOf(study, list) === sign);
    const finding = (sign) => ({
      name,
      sign,
      strengths: new Map(pages.map((page) => [page, strengthOn(study, page, concept, sign)])),
    });
    return [1, -1]
      .filter(isOwn)
      .map(finding)
      .filter(({ strengths }) => greatest([...strengths.values()]) > 0);
  });
}

export const spoken = (study, name) => (/^\d+$/.test(name) ? `${listNoun(study)} ${name}` : name);

function place(study, own, pages) {
  if (own.length === pages.length) return own.length > 1 ? `all ${own.length}` : own[0].name;
  return own.length > PAGES_NAMED
    ? `${own.length} of the ${pages.length}`
    : series(own.map(({ name }) => spoken(study, name)));
}

/** As in "A and B (raised), and C (lowered)". */
function named(study, findings) {
  const clauses = sortedBy([...groupBy(findings, ({ sign }) => sign)], ([sign]) => -sign).map(
    ([sign, own]) => {
      const names = series(own.slice(0, CONCEPTS).map(({ name }) => name));
      return isSigned(study)
        ? `${names} (${study.pages[0].words[sign > 0 ? "up" : "down"]})`
        : names;
    },
  );
  return clauses.join(", and ");
}

const verb = (findings) => (findings.length > 1 ? "were" : "was");

function causeSentence(study, pages) {
  const causes = leadingCauses(study)
    .slice(0, CONCEPTS)
    .map(
      ([label, own]) =>
        `${label.replace(/ (?=activated$|inhibited$)/, " was ")} in ${place(study, own, pages)}`,
    );
  return causes.length > 0 && `As inferred from ${footprints(study)}, ${causes.join("; ")}.`;
}

function sharedSentence(study, shared) {
  if (!shared.length) return !study.cellTypes && "No concept was common to all.";
  const surest = sortedBy(shared, ({ strengths }) => -least([...strengths.values()]));
  return `Common to all ${verb(shared)} ${named(study, surest)}.`;
}

/** A finding is put with the pages on which it has at least half of its greatest strength. */
function differences(study, pages, findings, inCourse) {
  const strongest = ({ strengths }) => {
    const best = greatest([...strengths.values()]);
    return pages.filter((page) => strengths.get(page) >= best / 2);
  };
  const types = new Set(study.cellTypes?.map(({ cellType }) => cellType));
  const untold = findings.filter(
    (each) => !types.has(each.name) && !strongest(each).every((page) => inCourse.has(page)),
  );
  const groups = groupBy(untold, (each) =>
    strongest(each)
      .map(({ number }) => number)
      .join(),
  );
  return [...groups.values()].map(
    (own) =>
      `Strongest in ${place(study, strongest(own[0]), pages)} ${verb(own)} ${named(study, own)}.`,
  );
}

function courseSentence(study, { treatment, members, steps }, findings) {
  const along = ({ strengths }) => members.map((page) => strengths.get(page) ?? 0);
  const seen = findings.filter((each) => greatest(along(each)) > 0);
  const leading = sortedBy(seen, (each) => -greatest(along(each))).slice(0, 2 * CONCEPTS);
  const clauses = [...groupBy(leading, (each) => courseOf(along(each), steps))].map(
    ([course, own]) => `${named(study, own)} ${course}`,
  );
  return (
    clauses.length > 0 &&
    `${treatment ? `With ${treatment}` : "Along the series"}, ${clauses.join("; ")}.`
  );
}

function courseOf(strengths, steps) {
  const [first, peak] = [strengths.findIndex(Boolean), strengths.indexOf(greatest(strengths))];
  const start = first < peak ? `grew from ${steps[first]} to` : first ? "appeared at" : "peaked at";
  if (peak === steps.length - 1) return `${start} ${steps[peak]}`;
  const gone = strengths.findLastIndex(Boolean) + 1;
  return `${start} ${steps[peak]} and ${gone < steps.length ? `had gone by ${steps[gone]}` : "then faded"}`;
}
