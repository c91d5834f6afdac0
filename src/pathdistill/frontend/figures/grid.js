// Which genes are in which pathways, and how alike the pathways are.

import { blend, conceptColour, FAINT, inkOn, SEQUENTIAL } from "../drawing/colours.js";
import { Drawing } from "../drawing/drawing.js";
import { drawPathwayLabels, labelWidth, SMALL } from "../drawing/guides.js";
import { colourKey, drawLegend } from "../drawing/legend.js";
import { byFrequency, clamp, jaccard, sortedBy, takenInTurn } from "../model/collections.js";
import { counted, withCommas } from "../model/format.js";
import { pathwaysToTabulate, Undrawable } from "./common.js";

export function geneGrid({ concepts, top, width }) {
  const across = 12.5;
  const picks = pathwaysToTabulate(concepts, top);
  const held = picks.map(({ row }) => new Set(row.genes()));
  const commonest = byFrequency(picks.flatMap(({ row }) => row.genes()).sort());
  // Every pathway's most shared genes come before any pathway's rarer ones.
  const chosen = takenInTurn(
    held.map((genes) => commonest.filter((gene) => genes.has(gene))),
    Math.floor((width - labelWidth(width)) / across),
  );
  const genes = sortedBy(chosen, (gene) => held.map((set) => (set.has(gene) ? 0 : 1)).join(""));

  const drawing = new Drawing();
  const rows = drawPathwayLabels(drawing, 0, picks, width);
  genes.forEach((gene, column) => {
    drawing.text((column + 0.5) * across, -5, gene, { size: 10, italic: true, upright: true });
    picks.forEach(({ row, concept }, at) => {
      const style = held[at].has(gene)
        ? { fill: conceptColour(concept), tip: `${gene} in ${row.pathway.name}` }
        : { fill: "#f2f4f6" };
      drawing.box(
        column * across + 0.75,
        rows[at].top + 0.75,
        across - 1.5,
        rows[at].height - 1.5,
        { ...style, radius: 1.5 },
      );
    });
  });
  const which =
    genes.length < commonest.length
      ? `${genes.length} of their ${withCommas(commonest.length)}`
      : "their";
  return {
    drawing,
    caption: `${counted(picks.length, "leading pathway")} and ${which} list genes. Numbers and colours give the concept.`,
    data: picks.flatMap(({ row: { pathway }, concept }, at) =>
      genes.map((gene) => ({
        concept: concept.number,
        pathway_id: pathway.id,
        name: pathway.name,
        gene,
        member: held[at].has(gene),
      })),
    ),
  };
}

export function similarityTable({ concepts, top, width, isFixed }) {
  const [room, narrowest] = [width - labelWidth(width) - 18, 14];
  const picks = pathwaysToTabulate(
    concepts,
    isFixed || width < 520 ? Math.min(top, Math.floor(room / narrowest)) : top,
  );
  if (picks.length < 2)
    throw new Undrawable("There is only one pathway, so there is nothing to compare.");
  const drawing = new Drawing();
  const cell = clamp(room / picks.length, narrowest, 23);
  const rows = drawPathwayLabels(drawing, -18, picks, width, { lowest: Math.max(cell, 16) });
  const data = [];
  picks.forEach(({ row: { pathway } }, down) => {
    const { top, y, height } = rows[down];
    drawing.text(-4, y, String(down + 1), { ...SMALL, align: 1 });
    drawing.text((down + 0.5) * cell, -9, String(down + 1), { ...SMALL, align: 0.5 });
    picks.forEach(({ row: { pathway: other } }, across) => {
      const share = jaccard(pathway.members(), other.members());
      const fill = across === down ? FAINT : blend(SEQUENTIAL, share);
      const tip = `${pathway.name}\n${other.name}\nJaccard index ${share.toFixed(2)}`;
      data.push({ pathway_id: pathway.id, other_id: other.id, jaccard: share });
      drawing.box(across * cell + 0.5, top + 0.5, cell - 1, height - 1, { fill, tip });
      if (across === down || share < 0.005 || (share > 0.995 && cell < 18)) return;
      drawing.text((across + 0.5) * cell, y, String(Math.round(share * 100)), {
        ...SMALL,
        align: 0.5,
        fill: inkOn(fill),
      });
    });
  });
  drawLegend(drawing, width, [colourKey(SEQUENTIAL, [0, 100], "Genes shared (%)")]);
  const caption =
    "The Jaccard index of each pair of pathways, over all their known genes. " +
    "The columns are the rows, by number, and the badges give the concept.";
  return { drawing, caption, data };
}
