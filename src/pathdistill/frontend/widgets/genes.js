// Genes as links, shaded by their effect or score in the user's table.

import { blend, DIRECTION_COLOURS, WHITE } from "../drawing/colours.js";
import { sortedBy } from "../model/collections.js";
import { withCommas } from "../model/format.js";
import { geneMatch } from "../model/search.js";
import { button, el, fill, webLink } from "./dom.js";

// The page of a gene, by the shape of its stable id.
const GENE_PAGES = [
  [/^(HGNC:\d+)$/, "https://www.genenames.org/data/gene-symbol-report/#!/hgnc_id/"],
  [/^(MGI:\d+)$/, "https://www.informatics.jax.org/marker/"],
  [/^NCBIGene:(\d+)$/, "https://www.ncbi.nlm.nih.gov/gene/"],
  [/^(\d+\.[\w.:-]+)$/, "https://string-db.org/network/"],
];

function genePage(id) {
  const [shape, address] = GENE_PAGES.find(([shape]) => shape.test(id)) ?? [];
  return shape && address + id.match(shape)[1];
}

function geneLink(study, gene, shading, words = []) {
  const link = webLink(gene, genePage(study.geneIds().get(gene) ?? ""));
  return withEffect(
    el("span.gene", geneMatch(gene, words) ? el("mark", link) : link),
    gene,
    shading,
  );
}

/** A shading is { name, values, full }, where `full` is the size of value that is darkest. */
export function withEffect(element, gene, shading) {
  const value = shading?.values.get(gene);
  if (!Number.isFinite(value)) return element;
  const direction = value < 0 ? "down" : "up";
  const depth = 0.06 + 0.32 * Math.min(Math.abs(value) / shading.full, 1);
  element.title = `${shading.name} ${value.toFixed(2)}`;
  element.classList.add(direction);
  element.style.background = blend([WHITE, DIRECTION_COLOURS[direction]], depth);
  return element;
}

/** The later genes wait behind a button. Those that match the `words` of a search come first. */
export function geneLinks(study, given, { shading, shown = 8, words = [] } = {}) {
  const genes = words.length ? sortedBy(given, (gene) => -geneMatch(gene, words)) : given;
  const links = (most) =>
    genes.slice(0, most).flatMap((gene) => [geneLink(study, gene, shading, words), " "]);
  const holder = el("span.genes", { tabIndex: -1 });
  if (genes.length <= shown + 1) return fill(holder, links(genes.length));
  const showAll = () => fill(holder, links(genes.length)).focus();
  return fill(
    holder,
    links(shown),
    button(`+${withCommas(genes.length - shown)} more`, showAll, ".link"),
  );
}
