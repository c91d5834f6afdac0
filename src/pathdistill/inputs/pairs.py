"""A user's own network."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import blank_missing, is_fraction, matches, present, squeezed
from pathdistill.inputs.files.grid import Grid
from pathdistill.inputs.files.sources import Input, is_file, load, settled
from pathdistill.inputs.files.workbook import read_grid
from pathdistill.inputs.query import Fingerprint
from pathdistill.inputs.tables.table import (
    Table,
    frame_fingerprint,
    frame_table,
    grid_table,
    table_at,
)

_NODE = (
    r"(official|entrez|preferred|alt)?(gene|protein|node|interactor|symbol|name|id|partner"
    r"|participant|item|vertex|uniprot|ensembl)*"
)
_FIRST = re.compile(rf"{_NODE}(1|a|source|from|bait|tf|regulator|ligand){_NODE}")
_SECOND = re.compile(rf"{_NODE}(2|b|target|to|prey|receptor){_NODE}")
_NUMBER = r"^[-\d.,]+(e-?\d+)?$"
_RELATION = re.compile(r"p[pd]|pr|rc|gl|[a-z]+([-_ ][a-z]+)+|[a-z]{5,}")


class PairFile(NamedTuple):
    nodes: list[str]
    a: NDArray[np.int32]
    b: NDArray[np.int32]
    fingerprint: Fingerprint


def read_pairs(source: Input) -> PairFile:
    source = settled(source)
    if is_file(source):
        content = load(source)
        ends, fingerprint = _from_grid(read_grid(content)), content.fingerprint("network")
    else:
        frame = source if isinstance(source, pd.DataFrame) else _frame(source)
        ends = _from_table(frame_table(frame.reset_index(drop=True)))
        fingerprint = frame_fingerprint(frame, "network")
    first, second = (blank_missing(end) for end in ends)
    complete = pc.and_(first.is_valid(), second.is_valid())
    encoded = pa.concat_arrays(
        [first.filter(complete), second.filter(complete)]
    ).dictionary_encode()
    if not len(encoded):
        raise _no_pairs(fingerprint.name or "The network")
    a, b = np.split(encoded.indices.to_numpy(), 2)
    return PairFile(encoded.dictionary.to_pylist(), a, b, fingerprint)


def _no_pairs(origin: str) -> InputError:
    return InputError(
        f"{origin} holds no interactions. Each row needs two genes, or is SIF: a gene, a relation "
        "and its partners."
    )


def _frame(pairs: list[object]) -> pd.DataFrame:
    rows = [tuple(pair)[:2] for pair in pairs if isinstance(pair, tuple | list | set | frozenset)]
    if len(rows) < len(pairs) or any(len(row) < 2 for row in rows):
        raise InputError("A network is a file, a DataFrame, or pairs such as ('TP53', 'MDM2').")
    return pd.DataFrame(rows, columns=["a", "b"], dtype=object)


def _from_grid(grid: Grid) -> tuple[pa.Array, pa.Array]:
    for row, cells in enumerate(grid.head[:20]):
        if _named_ends([squeezed(cell) for cell in cells[:200]]) and not _recurs(grid, row):
            return _from_table(table_at(grid, row, row + 1))
    if grid.suffix == ".sif" or _is_sif(grid):
        rows, columns = grid.filled_positions()
        rows, columns = rows[columns >= 2], columns[columns >= 2]
        first, second = grid.at(rows, 0), grid.at(rows, columns)
        scores = (columns > 2) & matches(second, _NUMBER) & ~matches(first, _NUMBER)
        if len(rows):
            return first.filter(~scores), second.filter(~scores)
    below = {cell for cells in grid.head[1:] for cell in cells}
    starts_with_data = not below.isdisjoint(present(grid.head[0])) and grid.extents[0] > 1
    return _from_table(table_at(grid, None, 0) if starts_with_data else grid_table(grid))


def _recurs(grid: Grid, row: int) -> bool:
    """Nodes may well be called A and B; a header's words do not come again below it."""
    keys = [squeezed(cell) for cell in grid.head[row][:200]]
    names = [grid.head[row][index] for index in _named_ends(keys)]
    if min(map(len, names)) < 2:
        later = {len(cell) for cells in grid.head[row + 1 :] for cell in cells[:2]}
        return not later or 1 in later
    below = grid.without_first(row + 1).rows.flatten()
    return any(pc.index(below, name).as_py() >= 0 for name in names) or _numbered_alike(names, grid)


def _numbered_alike(names: list[str], grid: Grid) -> bool:
    """As gene1 and gene2 are above gene3 and gene4."""
    start = names[0].rstrip("0123456789")
    pattern = re.compile(rf"{re.escape(start)}\d+")
    return bool(start) and sum(bool(pattern.fullmatch(r[0])) for r in grid.head) > 1


def _named_ends(keys: list[str]) -> tuple[int, ...]:
    """The first two columns whose names say that they are the ends of an interaction."""
    firsts = [index for index, key in enumerate(keys) if _FIRST.fullmatch(key)]
    seconds = [index for index, key in enumerate(keys) if _SECOND.fullmatch(key)]
    return (firsts[0], seconds[0]) if firsts and seconds else ()


def _is_sif(grid: Grid) -> bool:
    rows = [row for row in grid.head if len(present(row)) >= 3]
    return (
        bool(rows)
        and 2 * len(rows) > len(grid.head)
        and all(
            _RELATION.fullmatch(row[1]) and not _RELATION.fullmatch(row[0])
            for row in rows[len(rows) // 2 :]
        )
    )


def _from_table(table: Table) -> tuple[pa.Array, pa.Array]:
    ends = _named_ends(table.keys) or _likely_ends(table)
    if len(ends) < 2:
        raise _no_pairs(table.origin)
    return table.texts(ends[0]), table.texts(ends[1])


def _likely_ends(table: Table) -> tuple[int, ...]:
    """The first column of identifiers, and the later one that has most of them in common."""
    columns = [index for index in range(min(len(table.names), 50)) if _holds_nodes(table, index)]
    if len(columns) <= 2:
        return tuple(columns)
    nodes = {index: pc.unique(table.texts(index)) for index in columns}
    texts = [index for index in columns if not table.is_numeric(index)]
    first, *others = texts if len(texts) > 1 else columns
    shared = {index: pc.is_in(nodes[index], nodes[first]).true_count for index in others}
    return first, max(others, key=shared.__getitem__)


def _holds_nodes(table: Table, index: int) -> bool:
    sample = table.sample(index)
    scores = sum(map(is_fraction, sample))
    return (
        bool(sample)
        and 2 * scores < len(sample)
        and (table.names[index] != "" or not table.has_header)
    )
