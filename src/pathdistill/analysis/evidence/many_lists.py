"""The enrichment table of many lists, tested in blocks on all cores and written in place."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from pathdistill.analysis.columns import TEXT, frame_of, prefixed
from pathdistill.analysis.evidence.overlap import test_overlaps
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.universe import Foreground, Universe
from pathdistill.errors import InputError
from pathdistill.inputs.query import GeneList
from pathdistill.methods.threads import in_threads

_ROWS_AT_ONCE = 2**15  # the arrays of more go back to the system each time, and return cold


class _Block(NamedTuple):
    universe: Universe
    lists: dict[str, Foreground]
    rows: slice


def enrichment_frame(
    context: Context, lists: Mapping[str, GeneList]
) -> tuple[pd.DataFrame, dict[str, str]]:
    """With the reason for each list that was left out."""
    ready, problems = [], {}
    for name, gene_list in lists.items():
        try:
            universe = context.universe(context.background_of(gene_list))
            ready.append((universe, name, universe.foreground(gene_list)))
        except InputError as error:
            problems[name] = str(error)
    if not ready:
        raise InputError(next(iter(problems.values())))

    def test(block: _Block) -> pa.Table:
        table = test_overlaps(block.universe, list(block.lists.values()), context.settings)[2]
        owners = np.repeat(np.arange(len(block.lists)), len(block.universe.tested))
        return prefixed(table, list=pa.array(block.lists, TEXT).take(owners))

    def fill(block: _Block) -> pa.Table:
        table = first if block is blocks[0] else test(block)
        for name, column in numbers.items():
            column[block.rows] = table[name].to_numpy()
        return _sharing_memory(table.drop_columns(list(numbers)), first)

    blocks = list(_blocks(ready))
    first = test(blocks[0])
    numbers = {
        field.name: np.empty(blocks[-1].rows.stop, field.type.to_pandas_dtype())
        for field in first.schema
        if field.type != TEXT
    }
    parts, done = [], len(problems)
    for block, part in zip(blocks, in_threads(fill, blocks), strict=True):
        parts.append(part)
        done += len(block.lists)
        context.progress("Analysing lists", done, len(lists))
    texts = pa.concat_tables(parts)
    names = first.column_names
    return frame_of({n: numbers[n] if n in numbers else texts[n] for n in names}), problems


def _sharing_memory(table: pa.Table, first: pa.Table) -> pa.Table:
    """Equal columns are kept once. A GMT's source never varies, and its names are often its ids."""
    columns: list[pa.ChunkedArray] = []
    for name, column in zip(table.column_names, table.columns, strict=True):
        columns.append(next(filter(column.equals, [first[name], *columns]), column))
    return pa.table(columns, table.column_names)


def _blocks(ready: list[tuple[Universe, str, Foreground]]) -> Iterator[_Block]:
    start = 0
    for universe, run in groupby(ready, lambda each: each[0]):
        lists, tested = [each[1:] for each in run], len(universe.tested)
        step = max(1, _ROWS_AT_ONCE // tested)
        for first in range(0, len(lists), step):
            some = dict(lists[first : first + step])
            yield _Block(universe, some, slice(start, start := start + len(some) * tested))
