"""A user's own regulons: a row for each source and target, with a signed weight or none."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import looks_numeric, squeezed
from pathdistill.inputs.files.grid import Grid
from pathdistill.inputs.files.sources import Input, is_file, load, settled
from pathdistill.inputs.files.workbook import read_grid
from pathdistill.inputs.query import Fingerprint
from pathdistill.inputs.tables.table import Table, frame_fingerprint, frame_table, table_at
from pathdistill.methods.arrays import Floats
from pathdistill.wording import count

# Each column's names, the best first. OmniPath has both `source`, an accession, and its symbol.
_SYMBOL = "(gene)?(symbol|name)"
_SOURCE = (
    f"(source|tf|regulator){_SYMBOL}",
    "source|tf|regulator|regulon|transcriptionfactor|factor|cause",
    "pathway|geneset|set|from",
)
_TARGET = (f"target{_SYMBOL}", "target(gene)?s?", f"gene|{_SYMBOL}|to")
_WEIGHT = ("weights?", "mor|mode(ofregulation)?|tfmode|sign", "effect|regulation|direction")
_INHIBITS = "isinhibition"  # OmniPath's column, which is true or false
_SIGNS = {
    0.0: "false",
    1.0: r"\+|true|up.*|activat.*|stimulat.*|induc.*|positive",
    -1.0: r"-|down.*|repress.*|inhibit.*|negative",
}
_LAYOUT = "Each row needs a source and a target gene, and may have a weight."


class Regulons(NamedTuple):
    pairs: pa.Table  # source, target and weight
    notes: list[str]


def open_regulons(source: Input) -> tuple[Fingerprint, Callable[[], Regulons]]:
    """The fingerprint comes first, so that what is known by it need not be read again."""
    source = settled(source)
    if isinstance(source, pd.DataFrame):
        return frame_fingerprint(source, "regulons"), lambda: _regulons(frame_table(source))
    if not is_file(source):
        raise InputError(f"`regulons` is an installed name, a file or a DataFrame. {_LAYOUT}")
    content = load(source)
    return content.fingerprint("regulons"), lambda: _regulons(_table(read_grid(content)))


def read_regulons(source: Input) -> Regulons:
    return open_regulons(source)[1]()


def _regulons(table: Table) -> Regulons:
    first, second, third = _columns(table)
    sources, targets = table.texts(first), table.texts(second)
    weights = np.ones(len(table)) if third is None else _weights(table, third)
    if third is not None and table.keys[third] == _INHIBITS:
        weights = 1 - 2 * weights
    named = pc.and_(pc.not_equal(sources, ""), pc.not_equal(targets, ""))
    complete = np.asarray(named) & np.isfinite(weights)
    if not complete.any():
        raise InputError(f"{table.origin} holds no regulons. {_LAYOUT}")
    notes = list(table.notes)
    if third is None:
        notes.append(
            f"{table.origin} has no weights, so each source is taken to raise its targets."
        )
    if lacking := int((~complete).sum()):
        notes.append(
            f"Left out {count(lacking, 'row')} of {table.origin} with no source, target or weight."
        )
    pairs = pa.table({"source": sources, "target": targets, "weight": weights})
    return Regulons(pairs.filter(complete), notes)


def names_weights(header: list[str]) -> bool:
    """Whether a header names a source, a target and a weight."""
    return _names(list(map(squeezed, header)), _SOURCE, _TARGET, _WEIGHT)


def _table(grid: Grid) -> Table:
    if grid.suffix in (".gmt", ".gmx"):
        raise InputError(f"{grid.name} holds gene sets, which go to `gmt`. For regulons: {_LAYOUT}")
    keys = (list(map(squeezed, cells[:200])) for cells in grid.head[:20])
    row = next((n for n, each in enumerate(keys) if _names(each, _SOURCE, _TARGET + _WEIGHT)), None)
    if row is None and len(grid.head) > 1:
        first, *others = grid.head[:20]
        # A header of unknown words shows by standing above the weights.
        numbers = [len(cells) > 2 and looks_numeric(cells[2]) for cells in (first, *others)]
        row = 0 if all(numbers[1:]) and not numbers[0] and len(first) > 2 else None
    return table_at(grid, row, 0 if row is None else row + 1)


def _names(keys: list[str], *roles: tuple[str, ...]) -> bool:
    return all(_named(keys, patterns) is not None for patterns in roles)


def _named(keys: list[str], patterns: tuple[str, ...]) -> int | None:
    found = (i for pattern in patterns for i, key in enumerate(keys) if re.fullmatch(pattern, key))
    return next(found, None)


def _columns(table: Table) -> tuple[int, int, int | None]:
    """By their names, or else in the order source, target, weight."""
    source, target, weight = (_named(table.keys, each) for each in (_SOURCE, _TARGET, _WEIGHT))
    columns = [i for i, name in enumerate(table.names) if name or not table.has_header]
    if source is None or target is None:
        if len(columns) < 2 or table.is_numeric(columns[0]) or weight in columns[:2]:
            raise InputError(f"{table.origin} holds no regulons. {_LAYOUT}")
        return columns[0], columns[1], columns[2] if len(columns) > 2 else None
    weight = _named(table.keys, (_INHIBITS,)) if weight is None else weight
    others = [i for i in columns if i not in (source, target)]
    if weight is None and (numeric := list(filter(table.is_numeric, others))):
        raise InputError(
            f"{table.origin} has numbers in {table.label(numeric[0])}, but no column called "
            "weight. Rename the column that holds the weights, or remove the numbers."
        )
    return source, target, weight


def _weights(table: Table, column: int) -> Floats:
    if table.is_numeric(column):
        return table.numbers(column)
    words = table.texts(column).dictionary_encode()
    signs = []
    for word in words.dictionary.to_pylist():
        found = [sign for sign, pattern in _SIGNS.items() if re.fullmatch(pattern, word.lower())]
        if word and not found:
            raise InputError(
                f"{table.origin}: {word[:40]!r} in {table.label(column)} is no weight. Give a "
                "number, or a word such as activation or repression."
            )
        signs.append(found[0] if found else np.nan)
    return np.array(signs)[words.indices.to_numpy()]
