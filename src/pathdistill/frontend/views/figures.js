// The figures, one at a time, and those of the samples.

import {
  drawsLists,
  FIGURES,
  hasFindings,
  listsFor,
  possibleFigures,
} from "../figures/catalogue.js";
import { directionPlot } from "../figures/overview.js";
import { sortedBy } from "../model/collections.js";
import { el, fill, menu, segments } from "../widgets/dom.js";
import { figureCard } from "../widgets/figure.js";
import { recall, remember } from "../widgets/memory.js";
import { runningScoreCard } from "./rank.js";

export const figuresView = (view) => gallery(view, "Figure", false);
export const expressionView = (view) => gallery(view, "Heat map", true);

/** All that a matrix with no groups gives. */
export function samplesView({ page }) {
  return [
    possibleFigures(page).map((name) => figureCard(name, page, {})),
    el(
      "p.hint",
      "sample_scores.tsv has every pathway's score. To compare groups of samples, run again with their groups.",
    ),
  ];
}

function gallery(view, label, ofSamples) {
  const names = possibleFigures(view.page).filter(
    (name) => Boolean(FIGURES.get(name).ofSamples) === ofSamples,
  );
  const holder = el("div");
  const show = (name) => fill(holder, figureWithScope(view, remember(label, name)));
  const first = names.includes(recall(label)) ? recall(label) : names[0];
  show(first);
  return el(
    "div.gallery",
    segments(
      label,
      names.map((name) => [name, FIGURES.get(name).title]),
      first,
      show,
    ),
    holder,
  );
}

/** A figure under a menu of what it can show: a list, a concept or a pathway. */
function figureWithScope({ page, grouping }, name) {
  const figure = FIGURES.get(name);
  if (figure.ofPathway) return runningScoreCard(page);
  const scopes = drawsLists(figure) ? scopesOf(figure, page, grouping) : [];
  const holder = el("div");
  const show = (text) => {
    const [options = {}] = scopes.find(([, each]) => each === text) ?? [];
    fill(holder, figureCard(name, page, { grouping, ...options }));
  };
  const texts = scopes.map(([, text]) => text);
  const key = `scope ${page.number}`;
  const first = texts.includes(recall(key)) ? recall(key) : texts[0];
  show(first);
  const choose = (text) => show(remember(key, text));
  return [
    texts.length > 1 &&
      el(
        "div.toolbar",
        menu(
          "Show",
          texts.map((text) => [text, text]),
          first,
          choose,
        ),
      ),
    holder,
  ];
}

/** [options, text] pairs. */
function scopesOf(figure, page, grouping) {
  const lists = listsFor(figure, page);
  const split = page.lists.length > 1;
  // The list that has something to show comes first.
  const telling = sortedBy(lists, (list) => !hasFindings(figure, list, grouping));
  const wholeLists =
    split && figure.draw !== directionPlot
      ? telling.map((list) => [{ list }, `${list.word} genes`])
      : [];
  const everything = figure.of === "page" || !split ? [[{}, "All"]] : [];
  const concepts = (figure.ofConcept ? telling : []).flatMap((list) =>
    figure
      .concepts(list, grouping)
      .filter(({ number }) => number)
      .map(({ number, name }) => [
        { list, concept: number },
        `${split ? `${list.word} ` : ""}${number}. ${name}`,
      ]),
  );
  return figure.ofConcept === "always" ? concepts : [...everything, ...wholeLists, ...concepts];
}
