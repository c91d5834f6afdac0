// Pathways as a network: joined where they share list genes, coloured by concept.

import {
  blend,
  CONCEPT_COLOURS,
  conceptColour,
  GREY,
  INK,
  inkOn,
  WHITE,
} from "../drawing/colours.js";
import { Drawing } from "../drawing/drawing.js";
import { drawBadge, testTip } from "../drawing/guides.js";
import { forEachPair, layOutGraph } from "../drawing/layout.js";
import { drawLegend, nameKey, sizeKey } from "../drawing/legend.js";
import { distinctNames, textWidth, wrapped } from "../drawing/text.js";
import { distinct, greatest, jaccard, sortedBy } from "../model/collections.js";
import { leadingPathways } from "../model/concepts.js";
import { counted, firstOf } from "../model/format.js";
import { conceptNames, pathwayData } from "./common.js";

const MAP_LEAST_OVERLAP = 0.25;
const MAP_LINKS_EACH = 4;
const SIDES = [
  [0, 1],
  [0, -1],
  [1, 0],
  [-1, 0],
];

export function pathwayMap({ concepts, top, topGiven, width }) {
  const shown = concepts.slice(0, Math.min(CONCEPT_COLOURS.length, top));
  // With few concepts the colours say little, so it is better to show fewer pathways, with names.
  const picks = leadingPathways(shown, topGiven || shown.length > 3 ? top : 24);
  const most = greatest(
    picks.map(({ row }) => row.genes().length),
    1,
  );
  const roomy = picks.length <= 35 && width >= 520;
  const largest = roomy ? 18 : 14;
  const radiusOf = (overlap) => Math.max(largest * Math.sqrt(overlap / most), 3.5);
  const nodes = picks.map((pick) => {
    const radius = Math.max(radiusOf(pick.row.genes().length), pick.place ? 0 : 7);
    return { ...pick, genes: new Set(pick.row.genes()), rx: radius, ry: radius };
  });
  const links = overlapLinks(nodes);
  const heads = new Map(nodes.filter((node) => !node.place).map((node) => [node.concept, node]));
  const ties = nodes
    .filter((node) => node.place)
    .map((a) => ({ a, b: heads.get(a.concept), pull: 0.5 }));
  layOutGraph(nodes, [...links, ...ties], {
    spacing: roomy ? 84 : 26,
    width: width - (roomy ? 130 : 40),
    gap: 4,
    partGap: roomy ? 92 : 34,
  });

  const drawing = new Drawing();
  const tint = (node) => blend([WHITE, conceptColour(node.concept)], 0.12);
  for (const node of roomy ? [] : nodes)
    drawing.disc(node.x, node.y, node.rx + 15, { fill: tint(node) });
  for (const { a, b, overlap } of links) {
    drawing.segment(a.x, a.y, b.x, b.y, {
      stroke: roomy ? "#d2d8de" : GREY,
      weight: 0.3 + 2.2 * overlap ** 1.5,
    });
  }
  for (const { x, y, rx, row, concept, place } of nodes) {
    const fill = conceptColour(concept);
    drawing.disc(x, y, rx, { fill, stroke: place ? WHITE : INK, weight: 1.2, tip: testTip(row) });
    if (!place)
      drawing.text(x, y, String(concept.number || shown.indexOf(concept) + 1), {
        size: 10,
        bold: true,
        align: 0.5,
        fill: inkOn(fill),
      });
  }
  if (roomy) nameNodes(drawing, nodes);

  const columns = Math.max(Math.floor(width / 240), 1);
  const keys = conceptNames(shown).map((name, place) =>
    nameKey(name, width / columns - 18, (x, y) =>
      drawBadge(drawing, x, y, { ...shown[place], number: shown[place].number || place + 1 }),
    ),
  );
  drawLegend(drawing, width, [...keys, sizeKey(radiusOf, most, "List genes in the pathway")]);
  const subject = shown[0].number
    ? ` of ${firstOf(shown.length, concepts.length, "concept").toLowerCase()}`
    : "";
  const caption =
    `${counted(nodes.length, "pathway")}${subject}; each concept's best is numbered. Lines join each pathway to ` +
    `the ${MAP_LINKS_EACH} that share most of its list genes (Jaccard index of ${MAP_LEAST_OVERLAP} or more, ` +
    `thicker if higher).`;
  return {
    drawing,
    caption,
    data: nodes.map(({ row, concept, x, y }) => ({ ...pathwayData(row, concept), x, y })),
  };
}

/** Names the pathways beside which there is room, the strongest first. */
function nameNodes(drawing, nodes) {
  const taken = [...nodes];
  const isFree = (box) =>
    taken.every(
      (other) =>
        Math.abs(box.x - other.x) > box.rx + other.rx ||
        Math.abs(box.y - other.y) > box.ry + other.ry,
    );
  const ordered = sortedBy(nodes, (node) => node.row.logP);
  distinctNames(ordered.map(({ row }) => row.pathway)).forEach((name, at) => {
    const node = ordered[at];
    const places = [120, 160, 85].flatMap((width) => {
      const lines = wrapped(name, width, 10);
      const rx = greatest(lines.map((line) => textWidth(line, 10))) / 2 + 2;
      const ry = lines.length * 5.9 + 1;
      return SIDES.map(([dx, dy]) => ({
        lines,
        rx,
        ry,
        x: node.x + dx * (node.rx + rx + 1),
        y: node.y + dy * (node.ry + ry + 1),
      }));
    });
    const box = places.find(isFree);
    if (!box) return;
    taken.push(box);
    drawing.lines(box.x, box.y, box.lines, { size: 10, align: 0.5 });
  });
}

function overlapLinks(nodes) {
  const all = [];
  forEachPair(nodes, (a, b) => {
    const overlap = jaccard(a.genes, b.genes);
    if (overlap >= MAP_LEAST_OVERLAP)
      all.push({ a, b, overlap, pull: overlap * (a.concept === b.concept ? 1 : 0.4) });
  });
  const strongestFirst = sortedBy(all, (link) => -link.overlap);
  return distinct(
    nodes.flatMap((node) =>
      strongestFirst.filter(({ a, b }) => a === node || b === node).slice(0, MAP_LINKS_EACH),
    ),
  );
}
