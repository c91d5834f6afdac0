// Every figure by name.
//
// `draw` takes a scene and gives { drawing, caption, data }, or throws Undrawable.
// `of` says what it shows: one "list", all the lists of a "page", the "ranking" or causes of a page, or the "study".
// `needs` tells whether a list has what it takes; for the last two kinds, it is given the page.
// `top` is how many rows or nodes it shows unless told, and `most` the most that it can.
// `ofSamples` figures need a matrix, and with `centres` their rows can be centred.
// `concepts` gives a list's concepts. With `ofConcept`, the figure can be limited to one of them.

import { MUTED } from "../drawing/colours.js";
import { DRAWING_MARGIN, SMALLEST_TEXT } from "../drawing/drawing.js";
import { drawHeading } from "../drawing/guides.js";
import { showsCauses } from "../model/causes.js";
import { conceptsOf, orRunnersUp, supportedBy } from "../model/concepts.js";
import { subjectOf } from "../model/page.js";
import { hitsIn } from "../model/study.js";
import { causePlot, causesByContrast } from "./causes.js";
import { Undrawable } from "./common.js";
import { comparisonPlot } from "./comparison.js";
import { dendrogram } from "./dendrogram.js";
import { dotPlot } from "./dots.js";
import { effectPlot } from "./effects.js";
import { evidencePlot } from "./evidence.js";
import { geneGrid, similarityTable } from "./grid.js";
import {
  causeHeatMap,
  conceptHeatMap,
  geneHeatMap,
  pathwayHeatMap,
  sampleOverview,
} from "./heatrows.js";
import { interactionNetwork } from "./interactions.js";
import { pathwayMap } from "./map.js";
import { conceptOverview, directionPlot, networkOverview, rankOverview } from "./overview.js";
import { runningScorePlot } from "./running.js";
import { stripPlots } from "./strips.js";

export const USUAL_WIDTH = 760;
// A figure is laid out at least this wide and then shrunk. At 85 mm, its text is 6 to 7 points.
const NARROWEST_LAYOUT = 384;
const SIX_POINTS = 8; // pixels
const WEAK_RESULT = "Not significant: shown for orientation only";
const WEAK_PATHWAY = "The genes of a pathway that is not over-represented";

const everyConcept = (list, grouping) => orRunnersUp(conceptsOf(list, grouping), list.enrichment);
const conceptsBy = (test) => (list, grouping) =>
  orRunnersUp(supportedBy(test, conceptsOf(list, grouping)), list.tests[test]);
const ofList = { of: "list", needs: () => true, concepts: conceptsBy("overlap") };
const ofPage = { ...ofList, of: "page" };
const ofGenes = { concepts: everyConcept };
const heat = { ...ofPage, ofSamples: true, centres: true };
const hasScores = ({ study }) => study.matrices.pathways;

export const FIGURES = new Map(
  Object.entries({
    concepts: {
      ...ofPage,
      ...ofGenes,
      title: "Concepts",
      draw: conceptOverview,
      top: 12,
      most: 200,
    },
    directions: {
      ...ofPage,
      ...ofGenes,
      title: "Raised and lowered",
      draw: directionPlot,
      top: 20,
      most: 200,
      needs: (list) => list.page.lists.length > 1,
    },
    dotplot: { ...ofPage, title: "Dot plot", draw: dotPlot, top: 20, most: 200, ofConcept: true },
    map: { ...ofList, title: "Pathway map", draw: pathwayMap, top: 90, most: 250 },
    effects: {
      ...ofList,
      ...ofGenes,
      isOfGenes: true,
      title: "Genes by effect",
      draw: effectPlot,
      top: 30,
      most: 300,
      needs: (list) => list.effects,
      ofConcept: "always",
    },
    grid: {
      ...ofList,
      title: "Genes by pathway",
      draw: geneGrid,
      top: 24,
      most: 100,
      ofConcept: true,
    },
    similarity: {
      ...ofList,
      title: "Pathway similarity",
      draw: similarityTable,
      top: 20,
      most: 50,
      ofConcept: true,
    },
    dendrogram: {
      ...ofList,
      title: "Dendrogram",
      draw: dendrogram,
      top: 36,
      most: 300,
      needs: (list) => Object.keys(list.study.trees).length,
    },
    interactions: {
      ...ofList,
      ...ofGenes,
      isOfGenes: true,
      title: "Interactions",
      draw: interactionNetwork,
      top: 60,
      most: 150,
      needs: (list) => list.study.record.network,
      ofConcept: "always",
    },
    evidence: {
      of: "list",
      title: "Overlap against network",
      draw: evidencePlot,
      top: 8,
      most: 30,
      needs: (list) => list.network,
    },
    network_concepts: {
      of: "page",
      title: "Concepts by the network",
      draw: networkOverview,
      top: 12,
      most: 200,
      needs: (list) => list.network,
      concepts: conceptsBy("network"),
    },
    rank: {
      of: "ranking",
      title: "Concepts by the whole table",
      draw: rankOverview,
      top: 15,
      most: 200,
      needs: (page) => page.rank,
    },
    running_score: {
      of: "ranking",
      title: "Running score",
      draw: runningScorePlot,
      needs: (page) => page.rank?.scores,
      ofPathway: true,
    },
    comparison: {
      of: "study",
      title: "Concepts by list",
      draw: comparisonPlot,
      top: 25,
      most: 200,
      needs: (page) => page.study.shared,
    },
    cause: {
      of: "ranking",
      title: "Cause",
      draw: causePlot,
      top: 20,
      most: 100,
      needs: (page) => page.footprints && showsCauses(page),
    },
    causes: {
      of: "study",
      title: "Causes by contrast",
      draw: causesByContrast,
      top: 15,
      most: 100,
      needs: ({ study }) => study.pages.length > 1 && study.pages.some(showsCauses),
    },
    concept_heatmap: {
      ...heat,
      ...ofGenes,
      title: "Scores of concepts",
      draw: conceptHeatMap,
      top: 24,
      most: 200,
      needs: hasScores,
    },
    concept_scores: {
      ...ofPage,
      ...ofGenes,
      ofSamples: true,
      title: "Scores by group",
      draw: stripPlots,
      top: 12,
      most: 100,
      ofConcept: true,
      needs: (list) => hasScores(list) && list.study.record.sample_groups,
    },
    pathway_heatmap: {
      ...heat,
      title: "Scores of pathways",
      draw: pathwayHeatMap,
      top: 30,
      most: 200,
      ofConcept: true,
      needs: hasScores,
    },
    gene_heatmap: {
      ...heat,
      ...ofGenes,
      isOfGenes: true,
      title: "Expression by gene",
      draw: geneHeatMap,
      top: 50,
      most: 300,
      ofConcept: true,
      needs: ({ study }) => study.matrices.genes,
    },
    sample_overview: {
      of: "study",
      ofSamples: true,
      title: "Pathways that vary most",
      draw: sampleOverview,
      needs: ({ study }) => study.matrices.overview?.rows.size,
    },
    cause_heatmap: {
      of: "study",
      ofSamples: true,
      centres: true,
      title: "Scores of causes",
      draw: causeHeatMap,
      top: 20,
      most: 40,
      needs: ({ study }) => study.matrices.causes?.rows.size,
    },
  }),
);

export const drawsLists = ({ of }) => of === "list" || of === "page";

/** The figures that can be drawn of a page, or of only one of its lists. */
export function possibleFigures(page, list) {
  const can = (figure) =>
    drawsLists(figure) ? listsFor(figure, page, list).length : figure.needs(page);
  return [...FIGURES].filter(([, figure]) => can(figure)).map(([name]) => name);
}

export function listsFor(figure, page, list) {
  return page.analysed.filter((each) => (!list || each === list) && figure.needs(each));
}

/** Whether the reader's choice of grouping changes the figure. */
export const isGrouped = (figure) =>
  Boolean(figure.concepts) || [rankOverview, comparisonPlot].includes(figure.draw);

/**
 * Options: grouping, and optionally list, concept (a number), pathway (an id), top and centre.
 * The figure is `width` pixels wide if that is given, and otherwise takes up to `room`.
 */
export function drawFigure(name, page, { list, top, width, room = USUAL_WIDTH, ...options }) {
  const figure = FIGURES.get(name);
  const scene = {
    centre: true,
    ...options,
    ...subjects(figure, page, list, options),
    study: page.study,
    page,
    top: top ?? figure.top,
    topGiven: top !== undefined,
    width: Math.max(width ?? room, NARROWEST_LAYOUT) - 2 * DRAWING_MARGIN,
    isFixed: width !== undefined,
  };
  let drawn = drawScene(figure, scene, width);
  // A figure that outgrows its width is shrunk. Rather than lose its text, it then shows less.
  const widest = Math.max((width * SMALLEST_TEXT) / SIX_POINTS, NARROWEST_LAYOUT + DRAWING_MARGIN);
  for (let tries = 0; tries < 6 && drawn.drawing.frame.width > widest; tries++) {
    scene.width *= 0.94;
    if (tries) Object.assign(scene, { top: Math.ceil(0.75 * scene.top), topGiven: true });
    drawn = drawScene(figure, scene, width);
  }
  return { ...drawn, lists: scene.lists, concept: scene.concept };
}

function drawScene(figure, scene, width) {
  const drawn = figure.draw(scene);
  const { drawing, note } = drawn;
  const heading = (text, style) =>
    text && drawHeading(drawing, text, scene.width, { fill: MUTED, ...style });
  heading(note);
  if (scene.concepts && !scene.concepts.some((concept) => concept.best.significant))
    heading(figure.isOfGenes ? figure.draw !== geneHeatMap && WEAK_PATHWAY : WEAK_RESULT);
  heading(figure.of === "study" ? drawn.subject : subjectOf(scene.page, scene.lists), {
    bold: false,
  });
  drawing.width = width ?? null;
  return drawn;
}

/** Whether a figure has a finding to show of this list, and not only the best of nothing. */
export function hasFindings(figure, list, grouping) {
  if (!figure.concepts) return hitsIn(list.network) > 0;
  return figure.concepts(list, grouping).some(({ best }) => best.significant);
}

/** The lists and concepts that a figure shows. */
function subjects(figure, page, chosenList, { grouping, concept: number }) {
  if (!drawsLists(figure)) {
    const ranked = figure.draw === rankOverview;
    return {
      lists: [],
      concepts: ranked
        ? some(
            orRunnersUp(
              supportedBy(
                "whole table",
                page.lists.flatMap((list) => conceptsOf(list, grouping)),
              ),
              page.rank.rows,
            ),
          )
        : null,
    };
  }
  const possible = listsFor(figure, page, chosenList);
  const conceptsIn = (list) => figure.concepts?.(list, grouping) ?? [];
  const withHits = possible.filter((list) => hasFindings(figure, list, grouping));
  const all = figure.of === "page" && number === undefined;
  const lists = all ? possible : [withHits[0] ?? possible[0]];
  if (!figure.concepts) return { lists, list: lists[0] };
  // A list with no hit adds no stand-ins beside the concepts of the other.
  const concepts = some((all && withHits.length ? withHits : lists).flatMap(conceptsIn));
  if (number === undefined) return { lists, list: lists[0], concepts };
  const concept = concepts.find((each) => each.number === number);
  if (!concept) {
    const numbers = concepts
      .map((each) => each.number)
      .filter(Boolean)
      .slice(0, 20);
    throw new Undrawable(
      `There is no concept ${number} in this figure, which has ${numbers.join(", ") || "none"}.`,
    );
  }
  return { lists, list: lists[0], concepts: [concept], concept };
}

function some(concepts) {
  if (!concepts.length) throw new Undrawable("No tested pathway has any evidence here.");
  return concepts;
}
