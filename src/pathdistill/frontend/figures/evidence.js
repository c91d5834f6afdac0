// Each pathway's evidence from overlap against its evidence from the network.

import { BLUE, GREEN, GREY, INK, ORANGE, WHITE } from "../drawing/colours.js";
import { Drawing } from "../drawing/drawing.js";
import { drawAxis, drawUprightAxis, labelledRows, testTip, ticksTo } from "../drawing/guides.js";
import { dotKey, drawLegend, nameKey } from "../drawing/legend.js";
import { distinctNames } from "../drawing/text.js";
import { greatest, groupBy, sortedBy } from "../model/collections.js";
import { conceptsOf, supportedBy } from "../model/concepts.js";
import { probability, withCommas } from "../model/format.js";

const EVIDENCE_KINDS = [
  [{ fill: "#c3c9d0" }, "Neither"],
  [{ fill: GREEN }, "Overlap only"],
  [{ fill: ORANGE }, "Network only"],
  [{ fill: BLUE }, "Both"],
];

export function evidencePlot({ list, grouping, top, width }) {
  const byOverlap = new Map(list.enrichment.map((row) => [row.pathway, row]));
  const points = list.network.map((network) => {
    const overlap = byOverlap.get(network.pathway);
    return { overlap, network, kind: overlap.significant + 2 * network.significant };
  });
  const end = ticksTo(
    greatest(
      points.flatMap(({ overlap, network }) => [-overlap.logP, -network.logP]),
      5,
    ),
    8,
  ).at(-1);
  const wide = width >= 620;
  const side = Math.min(400, wide ? width - 320 : width - 100);
  // A square-root scale keeps a few very strong pathways from crushing the rest into a corner.
  const along = (value) => side * Math.sqrt(Math.max(value, 0) / end);
  const ticks = [0, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000].filter(
    (tick) => !tick || (along(tick) > 42 && along(tick) < side - 30),
  );
  ticks.push(end);
  for (const point of points)
    Object.assign(point, { x: along(-point.overlap.logP), y: side - along(-point.network.logP) });

  const drawing = new Drawing();
  drawing.segment(0, side, side, 0, { dashed: true });
  drawUprightAxis(drawing, -8, ticks, (tick) => side - along(tick), "Network: –log10 p");
  drawAxis(drawing, side + 8, ticks, along, "Overlap: –log10 p");
  const apart = groupBy(points, ({ x, y, kind }) =>
    [kind, Math.round(x / 1.5), Math.round(y / 1.5)].join(),
  );
  for (const [{ x, y, kind, overlap, network }] of sortedBy(
    [...apart.values()],
    ([point]) => point.kind,
  )) {
    const tip = `${testTip(overlap)}\nNetwork: p = ${probability(network.logP)}, q = ${probability(network.logQ)}`;
    const style = kind ? { stroke: WHITE, weight: 0.5, tip } : {};
    drawing.disc(x, y, kind ? 3.2 : 1.7, { ...EVIDENCE_KINDS[kind][0], ...style });
  }
  const labelled = sortedBy(
    pointsToLabel(supportedBy("network", conceptsOf(list, grouping)), points, top),
    (point) => point.y,
  );
  const names = distinctNames(labelled.map((point) => point.network.pathway));
  // A narrow figure has only numbers beside the points, and their names in the legend.
  labelPoints(
    drawing,
    labelled,
    wide ? names : names.map((_, at) => String(at + 1)),
    side,
    width - side - 96,
  );
  const kinds = EVIDENCE_KINDS.map(([style, label], kind) =>
    dotKey(style, `${label} (${withCommas(points.filter((point) => point.kind === kind).length)})`),
  );
  const numbered = names.map((name, at) =>
    nameKey(name, width, (x, y) => drawing.text(x, y, String(at + 1), { bold: true, align: 0.5 })),
  );
  drawLegend(drawing, width, [...kinds.reverse(), ...(wide ? [] : numbered)]);
  const caption =
    "Each point is a pathway, coloured by the tests that call it significant. Above the diagonal, the list's genes " +
    "lie closer to the pathway in the network than their overlap alone suggests. Both axes are square-root scaled.";
  const data = points.map(({ overlap, network, kind }) => ({
    pathway_id: network.pathway.id,
    name: network.pathway.name,
    overlap_log10_p: overlap.logP,
    network_log10_p: network.logP,
    significant_by: EVIDENCE_KINDS[kind][1].toLowerCase(),
  }));
  return { drawing, caption, data };
}

/** The best pathway of each concept, with room kept for those that only the network finds. */
function pointsToLabel(concepts, points, most) {
  const pointOf = new Map(points.map((point) => [point.network, point]));
  const leaders = (kind) =>
    concepts.flatMap(
      ({ rows }) => rows.map((row) => pointOf.get(row)).find((point) => point.kind === kind) ?? [],
    );
  const only = leaders(2).slice(0, Math.floor(most / 2));
  return [...only, ...leaders(3), ...points.filter((point) => point.kind === 1)].slice(0, most);
}

/** Labels in a column on the right, each with a line to its point. */
function labelPoints(drawing, points, labels, side, room) {
  const rows = labelledRows(labels, Math.max(room, 30), { size: 10.5 });
  let free = -Infinity;
  points.forEach((point, at) => {
    const { lines, top, height } = rows[at];
    const lowest = side - (rows.at(-1).bottom - top);
    const y = Math.max(free, Math.min(point.y - height / 2, lowest)) + height / 2;
    free = y + height / 2;
    const [style] = EVIDENCE_KINDS[point.kind];
    drawing.line(
      [
        [point.x + 4, point.y],
        [side + 6, point.y],
        [side + 22, y],
      ],
      { stroke: GREY, weight: 0.5 },
    );
    drawing.disc(point.x, point.y, 3.8, { ...style, stroke: INK, tip: testTip(point.overlap) });
    drawing.disc(side + 27, y, 3, style);
    drawing.lines(side + 35, y, lines, { size: 10.5 });
  });
}
