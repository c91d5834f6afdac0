// Where one pathway's genes lie in the whole ranking: its running score and its barcode.

import { DIRECTION_COLOURS, GREY, INK, SLATE } from "../drawing/colours.js";
import { Drawing } from "../drawing/drawing.js";
import {
  drawAxis,
  drawHeading,
  drawUprightAxis,
  scaleOf,
  ticksAround,
  ticksTo,
} from "../drawing/guides.js";
import { range, sum } from "../model/collections.js";
import { counted, probability, withCommas } from "../model/format.js";
import { Undrawable } from "./common.js";

export function runningScorePlot({ study, page: { rank }, pathway: id, width }) {
  const row = id === undefined ? rank.rows[0] : rank.rows.find((each) => each.pathway.id === id);
  if (!row) throw new Undrawable(`The whole-table test has no pathway with the id "${id}".`);
  const { genes, values } = rank.scores;
  const hits = runningScore(genes, values, row.pathway.members());
  if (!hits.length) throw new Undrawable("The ranking holds no gene of this pathway.");

  const drawing = new Drawing();
  const end = Math.min(width - 70, 520);
  const xOf = (place) => (place / genes.length) * end;
  const path = [
    [0, 0],
    ...hits.flatMap(({ place, before, after }) => [
      [place, before],
      [place + 1, after],
    ]),
    [genes.length, 0],
  ];
  const ticks = ticksAround(path.map(([, score]) => score));
  const yOf = scaleOf(ticks, 150, 0);
  const stroke = row.significant ? (DIRECTION_COLOURS[row.direction] ?? SLATE) : GREY;
  drawing.segment(0, yOf(0), end, yOf(0), { dashed: true });
  drawing.line(
    path.map(([place, score]) => [xOf(place), yOf(score)]),
    { stroke, weight: 1.8 },
  );
  drawUprightAxis(drawing, -6, ticks, yOf, "Running score");
  for (const { place } of hits)
    drawing.segment(xOf(place + 0.5), 162, xOf(place + 0.5), 186, { stroke: INK, weight: 0.5 });

  const steps = range(Math.min(genes.length, 130));
  const profile = steps.map(
    (step) => values[Math.floor(((step + 0.5) / steps.length) * genes.length)],
  );
  const scoreTicks = ticksAround(profile, 2);
  const heightOf = scaleOf(scoreTicks, 258, 198);
  profile.forEach((value, step) => {
    const [top, height] = [heightOf(Math.max(value, 0)), Math.abs(heightOf(value) - heightOf(0))];
    drawing.box((step * end) / steps.length, top, end / steps.length + 0.3, height, { fill: GREY });
  });
  drawUprightAxis(drawing, -6, scoreTicks, heightOf, "Score");
  const places = [
    1,
    ...ticksTo(genes.length).filter((tick) => tick > 1 && tick < 0.85 * genes.length),
    genes.length,
  ];
  drawAxis(drawing, 266, places, xOf, "Place in the ranking", withCommas);
  const chance = `${study.measure} = ${probability(-study.strength(row))}${row.significant ? "" : ", not significant"}`;
  drawHeading(drawing, `${row.pathway.name} (${chance})`, width);

  const tested =
    rank.score.key === "nes"
      ? ""
      : " The curve is an illustration: the p-value comes from the whole-table test.";
  return {
    drawing,
    caption:
      `Ticks mark the pathway's ${counted(hits.length, "gene")} among ${withCommas(genes.length)} ranked by ${rank.statistic}. ` +
      `The curve is GSEA's running sum, with each gene weighted by its score.${tested}`,
    data: hits.map(({ place, after }) => ({
      gene: genes[place],
      place: place + 1,
      score: values[place],
      running_score: after,
    })),
  };
}

/** The running sum just before and after each member. The genes are in falling order of score. */
function runningScore(genes, scores, members) {
  const places = range(genes.length).filter((place) => members.has(genes[place]));
  const total = sum(places.map((place) => Math.abs(scores[place])));
  const others = Math.max(genes.length - places.length, 1);
  let gained = 0;
  return places.map((place, passed) => {
    const lost = (place - passed) / others;
    const before = gained - lost;
    gained += total ? Math.abs(scores[place]) / total : 1 / places.length;
    return { place, before, after: gained - lost };
  });
}
