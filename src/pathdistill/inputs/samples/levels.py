"""A matrix as it was given, for scores that need each sample alone: no scaling and no filter."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from pathdistill.errors import InputError
from pathdistill.inputs.accounting import unmatched_notes
from pathdistill.inputs.files.single_cell import is_anndata
from pathdistill.inputs.files.sources import Input
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.inputs.lists.ranking import GeneRows
from pathdistill.inputs.query import Fingerprint, ReadOptions
from pathdistill.inputs.samples.cells import cluster_means
from pathdistill.inputs.samples.expression import _LFQ, _columns
from pathdistill.inputs.tables.gene_column import GeneFinder, find_genes, holds_genes
from pathdistill.inputs.tables.results import column_entries
from pathdistill.inputs.tables.table import Table, frame_fingerprint, frame_table, open_table
from pathdistill.methods.arrays import Floats, Sets
from pathdistill.wording import examples


class Levels(NamedTuple):
    values: pd.DataFrame  # distinct genes by samples, on any scale, with NaN for a gap
    species: str
    notes: list[str]
    fingerprint: Callable[[], Fingerprint]  # slow for a DataFrame, and only a record needs it


class _Layout(NamedTuple):
    genes: pd.Index
    rows: Sets  # of each gene
    columns: list[int]  # the samples
    species: str
    notes: list[str]


def read_levels(matrix: Input, options: ReadOptions, matcher: Matcher) -> Levels:
    """The samples of an AnnData object are its clusters of cells."""
    finder = GeneFinder(matcher, options.species)
    if is_anndata(matrix):
        means, notes, file = cluster_means(matrix, options.group_column)
        table = frame_table(means)
        layout = _layout(table, 0, list(range(1, len(table.names))), options, matcher)
        return _levels(
            table,
            layout,
            means.to_numpy(),
            notes,
            lambda: file or frame_fingerprint(means, "matrix"),
        )

    def find(table: Table) -> _Layout:
        named = options.gene_column if options.gene_column in table.names else None
        genes = find_genes(table, ReadOptions(gene_column=named), finder)
        return _layout(table, genes, _samples(table, genes), options, matcher)

    if isinstance(matrix, pd.DataFrame) and _is_plain(matrix):
        frame, table = matrix, frame_table(matrix)
        key = "levels", table.names, options, matrix.index.tolist()
        layout = matcher.remember(key, lambda: find(table))
        first = len(table.names) - matrix.shape[1]
        values = matrix.iloc[:, [column - first for column in layout.columns]].to_numpy(np.float64)
        return _levels(table, layout, values, [], lambda: frame_fingerprint(frame, "matrix"))
    table, fingerprint = open_table(
        matrix, "matrix", options.sheet, lambda grid: holds_genes(grid, finder)
    )
    layout = find(table)
    values = np.empty((len(table), len(layout.columns)), order="F")
    for place, column in enumerate(layout.columns):
        values[:, place] = table.numbers(column)
    return _levels(table, layout, values, list(table.notes), lambda: fingerprint)


def _is_plain(frame: pd.DataFrame) -> bool:
    """Names above numbers, so that the labels alone say how to read it."""
    named = frame.index.dtype.kind == "O" and frame.index.nlevels == 1
    return named and all(dtype.kind in "iuf" for dtype in frame.dtypes)


def _samples(table: Table, gene_column: int) -> list[int]:
    others = [index for index in range(len(table.names)) if index != gene_column]
    if len(others) == 1:
        return others
    by_name, samples = _columns(table, gene_column)
    return [by_name[name] for name in samples]


def _layout(
    table: Table, gene_column: int, columns: list[int], options: ReadOptions, matcher: Matcher
) -> _Layout:
    entries = column_entries(table, gene_column)
    pool = entries.distinct_of(entries.rows)
    species = matcher.species(pool, options.species)
    if not matcher.finds_any(pool, species):
        raise InputError(f"In the expression matrix: {matcher.failure(pool, species)}")
    gene_rows = GeneRows(matcher.match(entries.distinct, species), entries.codes)
    genes, _ = gene_rows.means(np.zeros(len(table)), entries.rows)
    rows, numbers = gene_rows.expand(entries.rows)
    places = np.unique(numbers, return_inverse=True)[1]
    notes = [
        *entries.notes,
        *gene_rows.notes("matrix"),
        *unmatched_notes(pool, matcher.match(pool, species), "matrix"),
        *matcher.notes(pool, species, options.species),
    ]
    by_gene = Sets.from_pairs(places, rows, (len(genes), len(table)))
    return _Layout(genes, by_gene, columns, species, notes)


def _levels(
    table: Table,
    layout: _Layout,
    values: Floats,
    notes: list[str],
    fingerprint: Callable[[], Fingerprint],
) -> Levels:
    if table.keys[layout.columns[0]].startswith(_LFQ):
        values = np.where(values == 0, np.nan, values)  # MaxQuant's way to say "not measured"
    rows = layout.rows
    means = values.T.take(rows.members[rows.starts[:-1]], axis=1).T
    if len(repeated := np.flatnonzero(rows.sizes > 1)):
        several = rows.take(repeated)
        own = pd.DataFrame(values[several.members])
        means[repeated] = own.groupby(several.owners).mean().to_numpy()
    frame = pd.DataFrame(means, layout.genes, list(map(table.label, layout.columns)), copy=False)
    if len(flat := frame.columns[~(np.fmax.reduce(means) > np.fmin.reduce(means))]):
        raise InputError(f"These samples hold one value or none: {examples(flat)}. Remove them.")
    return Levels(frame, layout.species, [*notes, *layout.notes], fingerprint)
