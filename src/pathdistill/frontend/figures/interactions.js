// The interactions among one concept's list genes.

import { blend, conceptColour, GREY, WHITE } from "../drawing/colours.js";
import { Drawing } from "../drawing/drawing.js";
import { drawHeading, HEADING } from "../drawing/guides.js";
import { layOutGraph } from "../drawing/layout.js";
import { dotKey, drawLegend } from "../drawing/legend.js";
import { textWidth } from "../drawing/text.js";
import { distinct, groupBy, sortedBy } from "../model/collections.js";
import { counted, probability, withCommas } from "../model/format.js";

const LONE_GENES_SHOWN = 30;

export function interactionNetwork({ study, concepts: [concept], top, width }) {
  const all = concept.genes();
  const among = (genes) => {
    const set = new Set(genes);
    return study.interactions().filter((pair) => pair.every((gene) => set.has(gene)));
  };
  const edges = among(all);
  const ends = groupBy(edges.flat(), (gene) => gene);
  const shownEdges = among(
    sortedBy([...ends.keys()], (gene) => -ends.get(gene).length).slice(0, top),
  );
  const lone =
    ends.size > top ? [] : all.filter((gene) => !ends.has(gene)).slice(0, LONE_GENES_SHOWN);

  const pill = (gene) => ({ gene, rx: textWidth(gene, 10) / 2 + 7, ry: 9 });
  const nodes = new Map(distinct(shownEdges.flat()).map((gene) => [gene, pill(gene)]));
  const links = shownEdges.map(([a, b]) => ({
    a: nodes.get(a),
    b: nodes.get(b),
    pull: 1.5 / Math.sqrt(Math.min(ends.get(a).length, ends.get(b).length)),
  }));
  layOutGraph([...nodes.values()], links, {
    spacing: nodes.size > 25 ? 66 : 80,
    width: width - 70,
    gap: nodes.size > 25 ? 8 : 20,
  });

  const drawing = new Drawing();
  const colour = conceptColour(concept);
  const styles = [
    { fill: blend([WHITE, colour], 0.28), stroke: colour },
    { fill: WHITE, stroke: GREY },
  ];
  const drawPill = ({ x, y, rx, ry, gene }) => {
    const tip = `${gene}: ${counted(ends.get(gene)?.length ?? 0, "interaction")} in the concept`;
    drawing.box(x - rx, y - ry, 2 * rx, 2 * ry, {
      ...styles[concept.best.pathway.members().has(gene) ? 0 : 1],
      radius: ry,
      tip,
    });
    drawing.text(x, y, gene, { size: 10, italic: true, align: 0.5 });
  };
  const edgeStyle =
    links.length > 150 ? { stroke: "#c9d0d7", weight: 0.6 } : { stroke: "#8f99a4", weight: 1.1 };
  for (const { a, b } of links) drawing.segment(a.x, a.y, b.x, b.y, edgeStyle);
  nodes.forEach(drawPill);
  if (lone.length) drawLoneGenes(drawing, lone.map(pill), all.length - ends.size, drawPill, width);

  drawLegend(drawing, width, [
    dotKey(styles[0], "In the term that names it"),
    dotKey(styles[1], "Its other genes"),
  ]);
  drawHeading(drawing, concept.name, width);
  const chance = concept.connectivityP
    ? ` (p = ${probability(Math.log10(concept.connectivityP))} against random genes)`
    : "";
  const part = ends.size > top ? ` The ${nodes.size} best-connected genes are shown.` : "";
  const whose = concept.number ? `concept ${concept.number}` : "the best pathway";
  return {
    drawing,
    caption: `${counted(edges.length, "interaction")} among the ${counted(all.length, "list gene")} of ${whose}${chance}.${part}`,
    data: shownEdges.map(([a, b]) => ({ gene_a: a, gene_b: b })),
  };
}

function drawLoneGenes(drawing, pills, total, drawPill, width) {
  const left = Math.min(drawing.bounds.left, 0);
  let [x, y] = [left, Math.max(drawing.bounds.bottom + 26, 0)];
  const part = pills.length < total ? ` (${pills.length} of ${withCommas(total)})` : "";
  drawing.text(x, y, `No interaction within the concept${part}`, HEADING);
  y += 21;
  for (const pill of pills) {
    if (x + 2 * pill.rx > left + width) [x, y] = [left, y + 23];
    drawPill({ ...pill, x: x + pill.rx, y });
    x += 2 * pill.rx + 5;
  }
}
