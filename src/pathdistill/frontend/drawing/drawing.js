// A figure as a list of marks, which becomes SVG here, PDF in widgets/pdf.js and a matplotlib panel
// in outputs/figures/plotting.py. It grows to hold its marks, so a figure may draw on either side of the origin.

import { GREY, INK, WHITE } from "./colours.js";
import { FONT_FAMILY, textWidth } from "./text.js";

export const PIXELS_PER_MM = 96 / 25.4;
export const SMALLEST_TEXT = 10;
export const DRAWING_MARGIN = 8;
export const LINE_SPACING = 1.17;

export class Drawing {
  marks = [];
  width = null; // in pixels, if the finished figure must have a given width
  bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

  /** Make the figure reach these points. */
  cover(...points) {
    const { bounds } = this;
    for (const [x, y] of points) {
      bounds.left = Math.min(bounds.left, x);
      bounds.right = Math.max(bounds.right, x);
      bounds.top = Math.min(bounds.top, y);
      bounds.bottom = Math.max(bounds.bottom, y);
    }
  }

  /** Shapes take the styles fill, stroke, weight and tip; a box also takes radius. */
  box(x, y, width, height, style) {
    this.cover([x, y], [x + width, y + height]);
    this.marks.push({ kind: "box", x, y, width, height, radius: 0, weight: 1, ...style });
  }

  disc(x, y, radius, style) {
    this.box(x - radius, y - radius, 2 * radius, 2 * radius, { ...style, radius });
  }

  line(points, style) {
    this.cover(...points);
    this.marks.push({ kind: "line", points, stroke: GREY, weight: 1, ...style });
  }

  segment(x1, y1, x2, y2, style) {
    this.line(
      [
        [x1, y1],
        [x2, y2],
      ],
      style,
    );
  }

  /** `y` is the middle of the line. `align` is the share of it before `x`; upright text reads upwards. */
  text(x, y, text, { size = 11, align = 0, upright = false, ...style } = {}) {
    const width = textWidth(text, size) * (style.bold ? 1.08 : 1);
    const [before, after] = [-align * width, (1 - align) * width];
    if (upright) this.cover([x - size / 2, y - after], [x + size / 2, y - before]);
    else this.cover([x + before, y - size / 2], [x + after, y + size / 2]);
    const baseline = upright ? { x: x + size * 0.35, y } : { x, y: y + size * 0.35 };
    this.marks.push({
      kind: "text",
      ...baseline,
      text,
      size,
      align,
      upright,
      width,
      fill: INK,
      ...style,
    });
  }

  lines(x, y, lines, style) {
    const step = (style?.size ?? 11) * LINE_SPACING;
    lines.forEach((line, at) =>
      this.text(x, y + (at - (lines.length - 1) / 2) * step, line, style),
    );
  }

  /** The part that is shown, and the `scale` at which it has its given width. */
  get frame() {
    const { left, top, right, bottom } = this.bounds;
    const needed = Math.ceil(right - left) + 2 * DRAWING_MARGIN;
    const width = Math.max(needed, this.width ?? 0);
    return {
      x: Math.floor(left - (width - needed) / 2) - DRAWING_MARGIN,
      y: Math.floor(top) - DRAWING_MARGIN,
      width,
      height: Math.ceil(bottom - top) + 2 * DRAWING_MARGIN,
      scale: (this.width ?? width) / width,
    };
  }

  svg(label) {
    const { x, y, width, height, scale } = this.frame;
    const side = (pixels) =>
      this.width ? `${hundredths((pixels * scale) / PIXELS_PER_MM)}mm` : pixels;
    const root = {
      xmlns: "http://www.w3.org/2000/svg",
      width: side(width),
      height: side(height),
      viewBox: [x, y, width, height].map(hundredths).join(" "),
      "font-family": FONT_FAMILY,
      role: "img",
      "aria-label": label,
    };
    const paper = svgTag("rect", { x, y, width, height, fill: WHITE });
    return svgTag("svg", root, [paper, ...this.marks.map(svgMark)].join("\n"));
  }
}

export const hundredths = (value) => Math.round(value * 100) / 100;

function xmlText(text) {
  return text
    .replace(/[\p{Control}\p{Surrogate}\ufffe\uffff]/gu, " ")
    .replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);
}

function svgTag(name, attributes, content = "") {
  const written = Object.entries(attributes)
    .filter(([, value]) => value || value === 0)
    .map(
      ([key, value]) =>
        ` ${key}="${typeof value === "number" ? hundredths(value) : xmlText(value)}"`,
    );
  return `<${name}${written.join("")}>${content}</${name}>`;
}

function svgMark(mark) {
  const { x, y, width, height, stroke } = mark;
  const tip = mark.tip ? svgTag("title", {}, mark.tip.split("\n").map(xmlText).join("\n")) : "";
  const paint = { fill: mark.fill ?? "none", stroke, "stroke-width": stroke && mark.weight };
  if (mark.kind === "box")
    return svgTag("rect", { x, y, width, height, rx: mark.radius || null, ...paint }, tip);
  if (mark.kind === "line") {
    const points = mark.points.flat().map(hundredths).join(" ");
    return svgTag("polyline", { points, ...paint, "stroke-dasharray": mark.dashed && "4 3" });
  }
  const text = svgTag(
    "text",
    {
      x,
      y,
      fill: mark.fill,
      "font-size": mark.size,
      "font-weight": mark.bold && "bold",
      "font-style": mark.italic && "italic",
      "text-anchor": { 0.5: "middle", 1: "end" }[mark.align],
      transform: mark.upright && `rotate(-90 ${hundredths(x)} ${hundredths(y)})`,
      "pointer-events": !tip && "none",
    },
    xmlText(mark.text),
  );
  return tip ? svgTag("g", {}, tip + text) : text;
}
