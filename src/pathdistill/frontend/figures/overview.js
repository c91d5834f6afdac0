// Concepts as bars, for over-representation, the network test and the whole-table test.

import { conceptColour, DIRECTION_COLOURS, FAINT, GREY, INK, MUTED } from "../drawing/colours.js";
import { Drawing } from "../drawing/drawing.js";
import {
  drawAxis,
  drawBadge,
  HEADING,
  labelledRows,
  scaleOf,
  SMALL,
  strengthTitle,
  testTip,
  ticksTo,
} from "../drawing/guides.js";
import { fittingWords, wrapped } from "../drawing/text.js";
import { greatest, sortedBy } from "../model/collections.js";
import { SIGNS } from "../model/page.js";
import { capitalised, decimal, firstOf, withCommas } from "../model/format.js";
import { conceptData, conceptNames, firstConcepts } from "./common.js";

export function conceptOverview(scene) {
  return conceptBars(scene, { number: ["Genes", (concept) => withCommas(concept.genes().length)] });
}

export function networkOverview(scene) {
  const { study } = scene;
  const marksRule = study.record.network.significance === study.rule;
  const number = ["z", (concept) => decimal(concept.best.z)];
  return conceptBars(scene, { number, marksRule, test: "network" });
}

export function rankOverview(scene) {
  const { title, key } = scene.page.rank.score;
  const number = [title, (concept) => decimal(concept.best[key])];
  return conceptBars(scene, { number, test: "whole-table" });
}

/** Marked with their direction among bars that all point one way, and with any other test that gives their bar. */
function markedNames(concepts, test, signed) {
  return conceptNames(concepts).map((name, at) => {
    const { best, number, direction } = concepts[at];
    const only = !test && number && best.test !== "overlap" ? ` (by the ${best.test})` : "";
    return `${signed && direction ? `${SIGNS[direction]} ` : ""}${name}${only}`;
  });
}

const threshold = (study) => -Math.log10(study.record.options.alpha ?? 0.05);

function barsCaption({ study, concepts, top }, marksRule = true, test = "") {
  const subject = concepts.some((concept) => concept.number)
    ? `${firstOf(top, concepts.length, "concept")}. Each bar gives the ${study.measure}-value of ${test ? `the concept's best pathway in the ${test} test, which is named under it` : "the term that names the concept"}`
    : `The best pathways. Each bar gives a pathway's ${study.measure}-value`;
  return `${subject}${marksRule ? `, and a dashed line marks ${study.rule}` : ""}.`;
}

function conceptBars(scene, { number, marksRule = true, test }) {
  const { study, width } = scene;
  const concepts = firstConcepts(scene.concepts, scene.top);
  const drawing = new Drawing();
  const wide = width >= 520;
  const barsEnd = width - (wide ? 112 : 50);
  const barsStart = barsEnd - (wide ? 0.28 : 0.27) * width;
  const room = barsStart - 36;
  const ticks = ticksTo(
    greatest(
      concepts.map(({ best }) => study.strength(best)),
      threshold(study),
    ),
    wide ? 4 : 3,
  );
  const xOf = scaleOf(ticks, barsStart, barsEnd);
  const details = concepts.map(({ number, best, genes }) =>
    test && number
      ? wrapped(best.pathway.name, room, 10)
      : [fittingWords(genes().slice(0, 8), room, 10)],
  );
  const rows = labelledRows(
    markedNames(concepts, test, new Set(concepts.map((each) => each.direction)).size > 1),
    room,
    { size: 11.5, extra: details.map((lines) => 5 + 12 * lines.length) },
  );

  drawing.text(
    24,
    -11,
    concepts[0].number ? `Concept and ${test ? "best pathway" : "leading genes"}` : "Pathway",
    HEADING,
  );
  if (wide) drawing.text(width - 48, -11, "Pathways", { ...HEADING, align: 1 });
  drawing.text(width, -11, number[0], { ...HEADING, align: 1 });
  concepts.forEach((concept, at) => {
    const { lines, top, y, bottom } = rows[at];
    const tip = testTip(concept.best);
    const startsList = concept.list !== concepts[at - 1]?.list || !at;
    drawing.segment(0, top, width, top, { stroke: startsList ? GREY : FAINT, weight: 0.75 });
    drawBadge(drawing, 8, y, concept);
    const half = 6 * details[at].length;
    drawing.lines(24, y - half, lines, { size: 11.5, tip });
    drawing.lines(24, bottom - 4 - half, details[at], {
      ...SMALL,
      italic: !test || !concept.number,
    });
    const length = Math.max(xOf(study.strength(concept.best)) - barsStart, 1);
    drawing.box(barsStart, y - 7, length, 14, { fill: conceptColour(concept), tip });
    if (wide)
      drawing.text(
        width - 48,
        y,
        withCommas((concept.byTest[concept.best.test] ?? concept.rows).length),
        { align: 1 },
      );
    drawing.text(width, y, number[1](concept), { align: 1 });
  });
  const { bottom } = rows.at(-1);
  const rule = xOf(threshold(study));
  if (marksRule)
    drawing.segment(rule, 0, rule, bottom, { stroke: INK, weight: 0.75, dashed: true });
  drawAxis(drawing, bottom, ticks, xOf, strengthTitle(study));
  return { drawing, caption: barsCaption(scene, marksRule, test), data: concepts.map(conceptData) };
}

/** Raised concepts point right and lowered ones left, each named on the other side of the axis. */
export function directionPlot(scene) {
  const { study, width } = scene;
  const { words } = scene.page;
  const chosen = firstConcepts(scene.concepts, scene.top);
  const signOf = (concept) => (concept.direction === "down" ? -1 : 1);
  const concepts = sortedBy(chosen, (concept) => -signOf(concept) * study.strength(concept.best));
  const reach = ticksTo(
    greatest(
      concepts.map(({ best }) => study.strength(best)),
      threshold(study),
    ),
    width < 520 ? 2 : 4,
  );
  const ticks = [
    ...reach
      .slice(1)
      .reverse()
      .map((tick) => -tick),
    ...reach,
  ];
  const half = width / 2 - 8;
  const xOf = scaleOf(ticks, -half, half);
  const rows = labelledRows(markedNames(concepts), half - 24, { lowest: 21 });

  const drawing = new Drawing();
  concepts.forEach((concept, at) => {
    const { lines, top, y, bottom } = rows[at];
    const [sign, tip] = [signOf(concept), testTip(concept.best)];
    const [length, rule] = [
      Math.max(xOf(study.strength(concept.best)), 1),
      xOf(sign * threshold(study)),
    ];
    drawing.box(Math.min(sign * length, 0), y - 7, length, 14, {
      fill: conceptColour(concept),
      tip,
    });
    drawing.segment(rule, top, rule, bottom, { stroke: INK, weight: 0.75, dashed: true });
    drawBadge(drawing, -sign * 12, y, concept, { radius: 7 });
    drawing.lines(-sign * 24, y, lines, { align: sign > 0 ? 1 : 0, tip });
  });
  const { bottom } = rows.at(-1);
  drawing.segment(0, -4, 0, bottom + 4, { stroke: MUTED });
  // These go by the axis. Above the rows, they would seem to head the names of the other side.
  drawing.text(-half, bottom + 32, capitalised(words.down), {
    bold: true,
    fill: DIRECTION_COLOURS.down,
  });
  drawing.text(half, bottom + 32, capitalised(words.up), {
    bold: true,
    fill: DIRECTION_COLOURS.up,
    align: 1,
  });
  drawAxis(drawing, bottom + 4, ticks, xOf, strengthTitle(study), (tick) => String(Math.abs(tick)));
  return { drawing, caption: barsCaption(scene), data: concepts.map(conceptData) };
}
