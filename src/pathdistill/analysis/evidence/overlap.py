"""Over-representation of one list."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pathdistill.analysis.columns import joined, significance_columns, test_table
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.settings import Settings
from pathdistill.analysis.experiment.universe import Foreground, Universe
from pathdistill.inputs.query import GeneList
from pathdistill.methods import fisher, stratified
from pathdistill.methods.arrays import Floats, Ints, Mask, Sets
from pathdistill.methods.significance import rank_tests


class Enrichment(NamedTuple):
    """Best first, like the table."""

    universe: Universe
    foreground: Foreground
    pathways: Ints  # rows of the atlas
    hits: Sets  # places in the foreground's genes
    significant: Mask
    table: pa.Table
    null: str = ""  # what was allowed for, in words; nothing, for Fisher's plain test


def over_representation(context: Context, gene_list: GeneList) -> Enrichment:
    universe = context.universe(context.background_of(gene_list))
    foreground = universe.foreground(gene_list)
    order, hits, table = test_overlaps(universe, [foreground], context.settings)
    significant = table["significant"].to_numpy()
    null = ""
    if strata := foreground.strata:
        null = (
            f"genes drawn within {len(strata.sizes)} classes of abundance ({strata.abundance.rule})"
        )
    return Enrichment(universe, foreground, universe.tested[order], hits, significant, table, null)


def test_overlaps(
    universe: Universe, foregrounds: Sequence[Foreground], settings: Settings
) -> tuple[Ints, Sets, pa.Table]:
    """The lists' tables end to end. Also each row's place among the tested pathways, and its
    genes as places in the lists' genes, end to end too."""
    genes, tested = Sets.of([each.genes for each in foregrounds], 0), len(universe.tested)
    holding = universe.sets.transposed.take(genes.members)
    cell, cells = genes.owners[holding.owners] * tested + holding.members, len(genes) * tested
    listed = np.repeat([each.size for each in foregrounds], tested)
    overlap = np.bincount(cell, minlength=cells).reshape(-1, tested)
    ranked = rank_tests(_log_tails(universe, foregrounds, overlap))

    row = np.empty(cells, np.intp)
    row[ranked.order + np.repeat(np.arange(0, cells, tested), tested)] = np.arange(cells)
    hits = Sets.from_pairs(row[cell], holding.owners, (cells, len(genes.members)))
    counts = hits.sizes, universe.sets.sizes[ranked.order], listed, universe.size
    columns = {
        "overlap": hits.sizes,
        "list_size": listed,
        "background_size": np.full(cells, universe.size),
        "fold_enrichment": fisher.fold_enrichment(*counts),
        "odds_ratio": fisher.odds_ratio(*counts),
        **significance_columns(ranked, settings),
        "genes": joined(hits, universe.atlas.names.take(genes.members)),
    }
    return ranked.order, hits, test_table(universe, ranked.order, columns)


def _log_tails(universe: Universe, foregrounds: Sequence[Foreground], overlap: Ints) -> Floats:
    """Lists by pathways. The lists with no abundance are tested all at once."""
    log_p, sizes = np.empty(overlap.shape), universe.sets.sizes
    plain = []
    for row, each in enumerate(foregrounds):
        if (strata := each.strata) is None or (listed := each.listed) is None:
            plain.append(row)
        else:
            log_p[row] = stratified.log_tail(overlap[row], strata.members, listed, strata.sizes)
    if plain:
        lengths = np.repeat([foregrounds[row].size for row in plain], len(sizes))
        counts = overlap[plain].ravel(), np.tile(sizes, len(plain)), lengths
        log_p[plain] = fisher.log_tail(*counts, universe.size).reshape(-1, len(sizes))
    return log_p
