// The figures and the results paragraph without a browser. outputs/figures/figure.py calls these functions.

import { drawFigure, FIGURES, possibleFigures } from "./figures/catalogue.js";
import { Undrawable } from "./figures/common.js";
import { comparisonParagraph } from "./model/differences.js";
import { readPage } from "./model/page.js";
import { pageParagraph } from "./model/paragraphs.js";
import { readStudy } from "./model/study.js";

const opened = { study: null, page: null };

export function openStudy(json) {
  opened.study = readStudy(JSON.parse(json));
}

export function openPage(number, json) {
  opened.page = readPage(opened.study, number, JSON.parse(json));
}

export function resultsText(ofAll) {
  const { study, page } = opened;
  return ofAll && study.pages.length > 1 && study.shared
    ? comparisonParagraph(study)
    : pageParagraph(page);
}

const findList = (number) => opened.page.lists.find((list) => list.number === number);

/** The figures that the open page, or one of its lists, can draw, with what each is `of`. */
export function listFigures(list) {
  return Object.fromEntries(
    possibleFigures(opened.page, findList(list)).map((name) => [name, FIGURES.get(name).of]),
  );
}

/** The figure as SVG and as marks, or why it cannot be drawn. */
export function drawByName(name, { list, ...options }) {
  const { study, page } = opened;
  try {
    const chosen = { ...options, list: findList(list), grouping: study.grouping };
    check(name, chosen);
    const { drawing, caption, data } = drawFigure(name, page, chosen);
    return {
      svg: drawing.svg(FIGURES.get(name).title),
      marks: drawing.marks,
      frame: drawing.frame,
      caption,
      data,
    };
  } catch (error) {
    if (error instanceof Undrawable) return { refusal: error.message };
    throw error;
  }
}

function check(name, { list, top, concept, pathway }) {
  const { page } = opened;
  const [figure, possible] = [FIGURES.get(name), possibleFigures(page, list)];
  const refuse = (message) => {
    throw new Undrawable(message.trim());
  };
  if (!possible.includes(name))
    refuse(
      `This result has no figure "${name}". It has: ${possible.join(", ")}. ${(list ?? page.lists[0])?.problem ?? ""}`,
    );
  if (top !== undefined && !figure.top) refuse(`"${name}" takes no top.`);
  if (top < 1 || top > figure.most) refuse(`top must be from 1 to ${figure.most} for "${name}".`);
  if (concept !== undefined && !figure.ofConcept)
    refuse(`"${name}" cannot be limited to one concept.`);
  if (pathway !== undefined && !figure.ofPathway)
    refuse(`"${name}" cannot be limited to one pathway.`);
}
