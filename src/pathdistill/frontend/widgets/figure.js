// A figure on the page, with its caption, its controls and buttons that save it.

import { drawFigure, FIGURES, isGrouped, USUAL_WIDTH } from "../figures/catalogue.js";
import { PIXELS_PER_MM } from "../drawing/drawing.js";
import { Undrawable } from "../figures/common.js";
import { distinct } from "../model/collections.js";
import { fileName } from "../model/format.js";
import { button, el, fill, menu, notice, tick } from "./dom.js";
import { recall, remember } from "./memory.js";
import { pdfOf } from "./pdf.js";
import { pngOf } from "./png.js";
import { saveFile, studyStem } from "./saving.js";

const WIDTHS = [
  [0, "Fit the page"],
  [85, "85 mm"],
  [120, "120 mm"],
  [180, "180 mm"],
];

/** `options` are those of drawFigure. The buttons save exactly what the card shows. */
export function figureCard(name, page, options) {
  const figure = FIGURES.get(name);
  const [canvas, caption] = [el("div.scroller.canvas", { tabIndex: 0 }), el("figcaption")];
  const keys = { millimetres: "figure width", top: `top ${name}`, centre: "centre" };
  const chosen = {
    millimetres: recall(keys.millimetres, 0),
    top: recall(keys.top),
    centre: recall(keys.centre, true),
  };
  let drawn;

  function redraw() {
    const { millimetres, top, centre } = chosen;
    try {
      drawn = drawFigure(name, page, {
        ...options,
        top,
        centre,
        width: millimetres ? millimetres * PIXELS_PER_MM : undefined,
        room: Math.min(USUAL_WIDTH, document.documentElement.clientWidth - 52),
      });
      const svg = new DOMParser().parseFromString(
        drawn.drawing.svg(figure.title),
        "image/svg+xml",
      ).documentElement;
      const { width, scale } = drawn.drawing.frame;
      canvas.style.setProperty("--width", `${width * scale}px`);
      fill(canvas, svg);
      fill(caption, drawn.caption);
    } catch (error) {
      if (!(error instanceof Undrawable)) throw error;
      drawn = null;
      fill(canvas, notice(error.message));
      fill(caption);
    }
    saving.hidden = !drawn;
  }

  const files = {
    SVG: () => new Blob([drawn.drawing.svg(figure.title)], { type: "image/svg+xml" }),
    PNG: () => pngOf(drawn.drawing),
    PDF: () => new Blob([pdfOf(drawn.drawing)], { type: "application/pdf" }),
  };
  const saveAs = (format) => () =>
    saveFile(figureFileName(name, page, drawn, options, format), files[format]);
  const saving = el(
    "div.saving",
    { role: "group", "aria-label": "Save the figure" },
    Object.keys(files).map((format) => button(format, saveAs(format), ".small")),
  );
  const choose = (key) => (value) => {
    chosen[key] = remember(keys[key], value);
    redraw();
  };
  const amounts = distinct(
    [0.5, 1, 2, 4].map((times) => Math.min(Math.round(figure.top * times), figure.most)),
  );
  redraw();
  return el(
    "figure.card",
    { "data-figure": name },
    el(
      "div.toolbar",
      el("h3", figure.title),
      figure.centres && tick("Centre rows", chosen.centre, choose("centre")),
      figure.top &&
        menu(
          "Up to",
          amounts.map((top) => [top, String(top)]),
          chosen.top ?? figure.top,
          choose("top"),
        ),
      menu("Width", WIDTHS, chosen.millimetres, choose("millimetres")),
      saving,
    ),
    canvas,
    caption,
  );
}

/** It names the list, and whatever else sets this figure apart from another of its kind. */
function figureFileName(name, page, { lists, concept }, { pathway, cause }, format) {
  const { study } = page;
  const figure = FIGURES.get(name);
  const regrouped = isGrouped(figure) && study.grouping !== study.groupings[0];
  const parts = [
    figure.of !== "study" && study.pages.length > 1 ? page.fileLabel : studyStem(study),
    lists.length === 1 && page.lists.length > 1 && lists[0].direction,
    name,
    regrouped && [study.grouping.method, study.grouping.cut || ""].join(" "),
    concept && `concept ${concept.number}`,
    pathway,
    cause,
  ];
  return fileName(parts, format.toLowerCase());
}
