"""A matrix as it was given, for scores that need each sample alone: no scaling and no filter."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pathdistill.errors import InputError
from pathdistill.inputs.files.single_cell import is_anndata
from pathdistill.inputs.files.sources import Input
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.inputs.query import Fingerprint, ReadOptions
from pathdistill.inputs.samples.cells import cluster_means
from pathdistill.inputs.samples.matrix import Layout, check_size, lay_out, open_matrix
from pathdistill.inputs.tables.table import frame_fingerprint, frame_table
from pathdistill.methods.arrays import Floats, Sets
from pathdistill.wording import examples


class Levels(NamedTuple):
    values: pd.DataFrame  # distinct genes by samples, on any scale, with NaN for a gap
    species: str
    notes: list[str]
    fingerprint: Callable[[], Fingerprint]  # slow for a DataFrame, and only a record needs it


class _Plan(NamedTuple):
    """What the labels of a matrix say. It holds none of its values."""

    genes: pd.Index
    rows: Sets  # of each gene
    samples: list[str]
    columns: list[int]
    is_turned: bool
    zero_is_gap: bool
    species: str
    notes: list[str]


def read_levels(matrix: Input, options: ReadOptions, matcher: Matcher) -> Levels:
    """The samples of an AnnData object are its clusters of cells."""
    if is_anndata(matrix):
        means, notes, file = cluster_means(matrix, options.group_column)
        layout = lay_out(frame_table(means), replace(options, gene_column="gene"), matcher, 0)
        columns = list(range(1, 1 + means.shape[1]))  # whatever the clusters are called
        plan = _plan(layout, columns)
        plan = plan._replace(notes=[*notes, *plan.notes])
        return _levels(plan, means.to_numpy(), lambda: file or frame_fingerprint(means, "matrix"))

    if isinstance(matrix, pd.DataFrame) and _is_plain(matrix):
        frame, table = matrix, frame_table(matrix)
        check_size("The matrix", frame.size)
        key = "levels", table.names, options, frame.index.tolist()
        plan = matcher.remember(key, lambda: _plan(lay_out(table, options, matcher, 1)))
        places = [column - 1 for column in plan.columns]
        values = (frame.T if plan.is_turned else frame).iloc[:, places].to_numpy(np.float64)
        return _levels(plan, values, lambda: frame_fingerprint(frame, "matrix"))

    table, fingerprint = open_matrix(matrix, options, matcher)
    layout = lay_out(table, options, matcher, 1)
    plan = _plan(layout)
    values = np.empty((len(layout.table), len(plan.columns)), order="F")
    for place, column in enumerate(plan.columns):
        values[:, place] = layout.table.numbers(column)
    return _levels(plan, values, lambda: fingerprint)


def _is_plain(frame: pd.DataFrame) -> bool:
    """Names above numbers, so that the labels alone say how to read it."""
    named = frame.index.dtype.kind == "O" and frame.index.nlevels == 1
    return named and all(dtype.kind in "iuf" for dtype in frame.dtypes)


def _plan(layout: Layout, columns: list[int] | None = None) -> _Plan:
    table, gene_rows = layout.table, layout.gene_rows
    genes, _ = gene_rows.means(np.zeros(len(table)), layout.rows)
    rows, numbers = gene_rows.expand(layout.rows)
    places = np.unique(numbers, return_inverse=True)[1]
    zero_is_gap = not columns and layout.zero_is_gap
    columns = columns or [layout.columns[name] for name in layout.samples]
    return _Plan(
        genes,
        Sets.from_pairs(places, rows, (len(genes), len(table))),
        list(map(table.label, columns)),
        columns,
        layout.is_turned,
        zero_is_gap,
        layout.species,
        [*gene_rows.notes("matrix"), *layout.notes],
    )


def _levels(plan: _Plan, values: Floats, fingerprint: Callable[[], Fingerprint]) -> Levels:
    if plan.zero_is_gap:
        values = np.where(values == 0, np.nan, values)
    rows = plan.rows
    means = values.T.take(rows.members[rows.starts[:-1]], axis=1).T
    if len(repeated := np.flatnonzero(rows.sizes > 1)):
        several = rows.take(repeated)
        own = pd.DataFrame(values[several.members])
        means[repeated] = own.groupby(several.owners).mean().to_numpy()
    frame = pd.DataFrame(means, plan.genes, plan.samples, copy=False)
    if len(flat := frame.columns[~(np.fmax.reduce(means) > np.fmin.reduce(means))]):
        raise InputError(f"These samples hold one value or none: {examples(flat)}. Remove them.")
    return Levels(frame, plan.species, list(plan.notes), fingerprint)
