// Searches rows by name, id and gene, and says what matched.

import { distinct, groupBy } from "./collections.js";

const TOKENS = /["“”]([^"“”]*)["“”]?|[,;]|[^\s,;"“”]+/g;
const looksLikeAnId = (word) => /^\S*\d\S*$|^[^\p{Ll}\s]+$/u.test(word);

/**
 * The alternatives of a query, each a list of words or quoted phrases that must all match. Commas
 * separate alternatives, and so do spaces between genes or ids, even if some are unknown.
 */
export function parseQuery(text, isKnown) {
  let part = 0;
  const words = [...text.matchAll(TOKENS)].flatMap(([token, phrase]) => {
    if (token !== "," && token !== ";") return { part, word: (phrase ?? token).trim() };
    part += 1;
    return [];
  });
  const parts = groupBy(
    words.filter(({ word }) => word),
    (each) => each.part,
  );
  return [...parts.values()].flatMap((own) => {
    const lower = own.map(({ word }) => word.toLowerCase());
    const areIds =
      lower.some(isKnown) && own.every(({ word }, at) => isKnown(lower[at]) || looksLikeAnId(word));
    return areIds ? lower.map((word) => [word]) : [lower];
  });
}

export const asPattern = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

// What databases spell in several ways.
const SPELLINGS = ["alpha|α", "beta|β", "gamma|γ", "(?:kappa|κ|k)[ -]?b"];
const GAP = "[\\s_/–-]";
const PIECES = new RegExp(
  `${SPELLINGS.map((each) => `(${each})`).join("|")}|(?<=.)(${GAP}+)(?=.)|.`,
  "gu",
);

/** Finds a word in a name whatever its hyphens, so that TGF-β, TGFbeta and "TGF beta" are one. */
export function patternOf(word) {
  const forms = [...SPELLINGS.map((each) => `(?:${each})`), `${GAP}*`];
  const form = ([piece, ...kinds]) => forms[kinds.findIndex(Boolean)] ?? asPattern(piece);
  return [...word.matchAll(PIECES)].map(form).join("-?");
}

/** What a row is searched in. `others` are genes that it mentions without holding them. */
export function searchable({ names = [], ids = [], genes = [], others = [] }) {
  const lower = (texts) => texts.map((text) => text.toLowerCase());
  return {
    names: names.join(" | ").toLowerCase(),
    ids: lower(ids),
    genes: lower(genes),
    others: lower(others),
  };
}

/**
 * A function of a searchable row. It gives null if the row does not match, and otherwise `exact`
 * counts the words that are its gene or id.
 */
export function matcherOf(query) {
  const patterns = new Map(query.flat().map((word) => [word, new RegExp(patternOf(word))]));
  return ({ names, ids, genes, others }) => {
    const isExact = (word) => genes.includes(word) || ids.includes(word);
    const isFound = (word) =>
      patterns.get(word).test(names) ||
      ids.some((id) => id.includes(word)) ||
      genes.some((gene) => gene.startsWith(word)) ||
      others.includes(word);
    const found = query.filter((words) => words.every(isFound));
    if (!found.length) return null;
    const words = distinct(found.flat());
    return { words, exact: words.filter(isExact).length, alternatives: found.length };
  };
}

export const byBestMatch = ({ exact, alternatives }) => -(exact * 1000 + alternatives);

/** Whether a gene is one that a search asked for: 2 for the very gene, and 1 for its start. */
export function geneMatch(gene, words) {
  const lower = gene.toLowerCase();
  return words.includes(lower) ? 2 : Number(words.some((word) => lower.startsWith(word)));
}
