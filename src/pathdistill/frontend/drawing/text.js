// Measures and wraps text without a browser.

import { distinct, groupBy, sum } from "../model/collections.js";

export const FONT_FAMILY = "Helvetica, Arial, 'Liberation Sans', sans-serif";

// The widths of ASCII 32 to 126 in these three fonts, which agree, in thousandths of the size.
const LETTER_WIDTHS = [
  278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556,
  556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
  611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667,
  667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500,
  222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];

function letterWidth(letter) {
  const code = letter.codePointAt(0);
  return LETTER_WIDTHS[code - 32] ?? (code >= 0x2e80 || letter === "…" ? 1000 : 600);
}

export const textWidth = (text, size) => (sum([...text].map(letterWidth)) * size) / 1000;

/** The longest start of the text that fits. */
function fittingStart(text, width, size) {
  let start = "";
  let room = (width * 1000) / size;
  for (const letter of text) {
    if ((room -= letterWidth(letter)) < 0) break;
    start += letter;
  }
  return start;
}

/** The whole text as lines. They break after a space or a joining mark, or else inside a word. */
export function wrapped(text, width, size) {
  const lines = [];
  let rest = text.replace(/\s+/g, " ").trim();
  while (textWidth(rest, size) > width) {
    const start = fittingStart(rest, width, size) || [...rest][0];
    const joined = rest[start.length] === " " ? start.length : start.search(/[^ _/-]*$/);
    const end = joined > start.length / 4 ? joined : start.length;
    lines.push(rest.slice(0, end).trimEnd());
    rest = rest.slice(end).trimStart();
  }
  return rest || !lines.length ? [...lines, rest] : lines;
}

/** The items' names. Where two are the same, each gains its source. */
export function distinctNames(items) {
  const sources = groupBy(items, (item) => item.name);
  const isShared = ({ name }) => distinct(sources.get(name).map((item) => item.source)).length > 1;
  return items.map((item) => (isShared(item) ? `${item.name} (${item.source})` : item.name));
}

/** As many whole words as fit, joined with commas. */
export function fittingWords(words, width, size) {
  const shown = words.slice(0, 12);
  while (shown.length > 1 && textWidth(shown.join(", "), size) > width) shown.pop();
  return shown.join(", ");
}
