// Shared concepts by contrast or list. Each has its column, whether or not it has a hit.

import {
  blend,
  DIRECTION_COLOURS,
  GREY,
  INK,
  MUTED,
  SEQUENTIAL,
  WHITE,
} from "../drawing/colours.js";
import { Drawing } from "../drawing/drawing.js";
import { SMALL, strengthTitle, testTip, ticksTo } from "../drawing/guides.js";
import { colourKey, dotKey, drawLegend, sizeKey } from "../drawing/legend.js";
import { textWidth } from "../drawing/text.js";
import { distinct, greatest, sortedBy } from "../model/collections.js";
import { byTurn, hitsOn, isSigned, pageSeries, signOf, strengthOn } from "../model/comparison.js";
import { capitalised, counted, withCommas } from "../model/format.js";
import { contrastOf } from "../model/page.js";
import { drawColumns } from "./columns.js";
import { pathwayData } from "./common.js";

const shades = (colour) => [blend([WHITE, colour], 0.25), colour, blend([colour, "#000000"], 0.35)];
const SHADES = {
  up: shades(DIRECTION_COLOURS.up),
  down: shades(DIRECTION_COLOURS.down),
  "": SEQUENTIAL.slice(1),
};
const HOLLOW = { fill: WHITE, stroke: GREY };

export function comparisonPlot(scene) {
  const { study, top, width } = scene;
  const { lists } = study.record;
  const all = study.shared;
  const concepts = conceptsToCompare(study, top);
  const drawing = new Drawing();
  const names = concepts.length ? concepts.map(rowName) : ["No list has a concept"];
  const { columns, rows, across, note } = drawColumns(drawing, scene, names);
  drawListSizes(drawing, study, columns, across, rows.at(-1).bottom);

  const cells = concepts.flatMap((concept) => [...concept.byList.values()]);
  const most = greatest(
    cells.map((cell) => cell.overlap),
    1,
  );
  const radiusOf = (genes) => 2.5 + (Math.min(across / 2, 11) - 2.5) * Math.sqrt(genes / most);
  // A few very strong cells would otherwise wash out all the others.
  const strengths = cells.filter((cell) => cell.significant).map(study.strength);
  const usual = sortedBy(strengths, (each) => -each)[Math.floor(strengths.length / 8)] ?? 0;
  const end = ticksTo(Math.max(usual, 2)).at(-1);
  const wayOf = (cell) => (isSigned(study) ? lists[cell.list].direction : "");
  concepts.forEach((concept, at) => {
    for (const { page, x } of columns) {
      const shown = cellsToShow(page, concept);
      shown.forEach((cell, place) => {
        const isOwn = concept.owners.has(cell.list);
        const colour = blend(SHADES[wayOf(cell)], study.strength(cell) / end);
        const style = !cell.significant
          ? HOLLOW
          : isOwn || !concept.owners.size
            ? { fill: colour, stroke: INK, weight: 0.8 }
            : { fill: WHITE, stroke: colour, weight: 2.2 };
        const radius =
          radiusOf(cell.overlap) / (shown.length > 1 ? 1.5 : 1) - (style.weight > 2 ? 0.8 : 0);
        const tip = `${lists[cell.list].name}\n${testTip(cell)}`;
        drawing.disc(x + (shown.length > 1 ? (2 * place - 1) * radius : 0), rows[at].y, radius, {
          ...style,
          tip,
        });
      });
    }
  });
  const { words } = study.pages[0];
  const scale =
    strengthTitle(study) + (cells.some((cell) => study.strength(cell) > end) ? " (capped)" : "");
  if (concepts.length)
    drawLegend(drawing, width, [
      ...distinct(cells.map(wayOf)).map((way) =>
        colourKey(SHADES[way], [0, end], way ? `${capitalised(words[way])}: ${scale}` : scale),
      ),
      sizeKey(radiusOf, most, "List genes in the term"),
      dotKey({ fill: MUTED, stroke: INK, weight: 0.8 }, "A concept of this list"),
      dotKey(
        { fill: WHITE, stroke: MUTED, weight: 2.2 },
        "Significant, but not a concept of its own",
      ),
      dotKey(HOLLOW, "Not significant"),
    ]);
  const caption =
    `${concepts.length < all.length ? `${concepts.length} of ` : ""}${counted(all.length, "shared concept")}, with each list's best among them. ` +
    `Each row is scored by one term: the one that names it, or the one in brackets. Coloured dots have ${study.rule}, and no dot means no gene in common.` +
    (lists.some((list) => list.problem) ? " Lists marked n/a could not be analysed." : "");
  const data = concepts.flatMap(({ number, name, byList, owners }) =>
    [...byList].map(([list, cell]) => ({
      list: lists[list].name,
      direction: lists[list].direction,
      concept: number,
      concept_name: name,
      own_concept: owners.get(list) ?? 0,
      ...pathwayData(cell),
    })),
  );
  const contrasts = distinct(study.pages.map((page) => contrastOf({ ...page, study })));
  return {
    drawing,
    caption,
    data,
    note,
    subject: contrasts.length === 1 && contrasts[0] && `Contrast: ${words.up} = ${contrasts[0]}`,
  };
}

const rowName = ({ name, pathways: [term] }) =>
  name.toLowerCase() === term.name.toLowerCase() ? name : `${name} (by ${term.name})`;

/** The significant cells of a contrast's lists, or else its best one. */
function cellsToShow(page, concept) {
  const hits = hitsOn(page, concept);
  const tested = page.lists.map((list) => concept.byList.get(list)).filter((cell) => cell?.overlap);
  return hits.length ? hits : sortedBy(tested, (cell) => cell.logP).slice(0, 1);
}

/** A line for each direction. */
function drawListSizes(drawing, study, columns, across, bottom) {
  const { lists } = study.record;
  const ways = isSigned(study) ? [1, -1] : [1];
  const sizeOf = (page, sign) => {
    const list = lists[page.lists.find((each) => signOf(study, each) === sign)];
    return list ? (list.problem ? "n/a" : withCommas(list.genes)) : "";
  };
  const sizes = ways.map((sign) => columns.map(({ page }) => sizeOf(page, sign)));
  const longest = greatest(sizes.flat().map((text) => textWidth(text, SMALL.size)));
  const upright = longest > across - 2;
  ways.forEach((sign, line) => {
    const y = bottom + 10 + line * (upright ? longest + 8 : 13);
    const style = { ...SMALL, upright, align: upright ? 1 : 0.5 };
    columns.forEach(({ x }, at) => drawing.text(x, upright ? y - 5 : y, sizes[line][at], style));
    const word = study.pages[0].words[sign > 0 ? "up" : "down"];
    const title = isSigned(study) ? `${capitalised(word)} genes` : "Genes in the list";
    drawing.text(-8, y, title, { ...SMALL, align: 1 });
  });
}

/** Raised ones first, and then by the column in which they are strongest. */
function conceptsToCompare(study, top) {
  const pages = pageSeries(study).flatMap(({ members }) => members);
  const chosen = byTurn(study).filter(({ place }, at) => at < top || !place);
  return sortedBy(chosen, (concept) => {
    const strengths = [1, -1].flatMap((sign) =>
      pages.map((page) => strengthOn(study, page, concept, sign)),
    );
    return strengths.indexOf(greatest(strengths));
  });
}
