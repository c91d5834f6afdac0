"""The columns that split a table's rows into several comparisons."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pathdistill.inputs.files.cells import blank_missing, squeezed, unified
from pathdistill.inputs.files.grid import TEXT
from pathdistill.inputs.tables import headings
from pathdistill.inputs.tables.comparisons import Comparison
from pathdistill.inputs.tables.table import Table

Rows = NDArray[np.intp]

VERSUS = re.compile(r"[\W_](vs|versus)[\W_]", re.I)
_VERDICT = re.compile(
    r"(up|down)(reg.*)?|ns|no(t?(sig|de|ch).*)?|none|stable|un(changed|sig.*)|sig.*|deg?|yes|true|false"
)


def group_columns(
    table: Table, gene_column: int, genes: Rows, rows: Rows, found: Comparison, given: str | None
) -> list[int]:
    """`genes` numbers each row's gene.

    A whole comparison tests every gene, so in a table of those a group column must account for
    repeated genes. In a table of chosen rows there may be no repeats, and its name has to do.
    """
    if given is not None:
        return table.find_all(given, "`group_column`")
    others = [index for index in range(len(table.names)) if index != gene_column]
    fails = found.p.values > 0.25 if found.p else found.verdict and found.verdict.values == 0
    is_whole = fails is not None and bool(np.mean(fails[rows]) > 0.3) and len(rows) > 50
    levels = {index: _level(table, index, fails is not None) for index in others}
    chosen: list[int] = []
    groups = np.zeros(len(rows), np.intp)
    for index in sorted(filter(levels.get, others), key=lambda index: -levels[index]):
        finer = _cross(groups, _codes(table, index)[rows])
        is_finer, is_coarse = finer.max() > groups.max(), 2 * (finer.max() + 1) <= len(rows)
        explains = _repeats(genes[rows], finer) < 0.8 * _repeats(genes[rows], groups)
        by_name = {
            4: is_finer or not chosen,
            3: not chosen and not (is_whole and is_finer),
            2: is_finer and is_coarse and not is_whole,
            1: is_finer and is_coarse and fails is None and not chosen,
        }
        if by_name[levels[index]] or (is_finer and is_coarse and explains):
            chosen.append(index)
            groups = finer
    return chosen + _explaining_repeats(table, others, genes, rows, groups)


def split_rows(table: Table, columns: list[int], rows: Rows) -> dict[str, Rows]:
    """In the table's order. If its rows are mixed, as by p-value, in natural order: 2h, 10h."""
    if not columns:
        return {"": rows}
    parts = [labels(table, index).take(rows) for index in columns]
    labelled = pc.binary_join_element_wise(*parts, pa.scalar(" ", TEXT)).dictionary_encode()
    codes = labelled.indices.to_numpy().astype(np.intp)
    names = [name.strip() or "no group" for name in labelled.dictionary.to_pylist()]
    steps = np.unique((codes[:-1] * len(names) + codes[1:])[np.diff(codes) != 0])
    places = pd.Series(codes).groupby(codes).indices
    groups = {name: rows[places[code]] for code, name in enumerate(names)}
    return (
        groups if len(steps) <= len(names) else {n: groups[n] for n in sorted(groups, key=_natural)}
    )


def without_copies(
    table: Table, found: Comparison, genes: Rows, groups: dict[str, Rows]
) -> Rows | None:
    """The distinct rows, if the groups repeat one test beside their own means or such."""
    if len(groups) < 2 or not found.p:
        return None
    first, second, *_ = sorted(groups.values(), key=len, reverse=True)

    def firsts(columns: Iterable[int], rows: Rows) -> Rows:
        cells = {index: table.column(index).take(rows).to_pandas() for index in columns}
        return rows[~pd.DataFrame(cells | {-1: genes[rows]}).duplicated()]

    if (tests := len(firsts(found.columns, both := np.r_[first, second]))) > 1.02 * len(first):
        return None
    others = [i for i in table.measured_columns([]) if len(set(table.sample(i))) > len(groups)]
    is_copied = len(firsts(others, both)) > 1.5 * tests
    return np.sort(firsts(found.columns, np.concatenate([*groups.values()]))) if is_copied else None


def labels(table: Table, index: int) -> pa.Array:
    """A label that is written once above its rows, as in merged cells, holds for them all."""
    texts = unified(table.texts(index))
    given = blank_missing(texts)
    count = len(given) - given.null_count
    if texts[0].as_py() and 2 * count <= len(given) and pc.count_distinct(given).as_py() == count:
        return pc.fill_null_forward(given)
    return texts


def _level(table: Table, index: int, is_tested: bool) -> int:
    """How surely a column names comparisons: from 4, if its format says so, down to 0."""
    own = re.compile(table.format.groups or "(?!)")
    patterns = (headings.ANNOTATION, headings.CONDITION, headings.GROUP, own)
    fitting = (n for n, pattern in enumerate(patterns, 1) if table.is_named(index, pattern))
    sample = set(table.sample(index))
    level = max(fitting, default=2 * (len(sample) > 1 and all(map(VERSUS.search, sample))))
    if not level or not (values := set(pc.unique(table.texts(index))[:200].to_pylist()) - {""}):
        return 0
    has_decimals = table.is_numeric(index) and "." in "".join(values)
    if has_decimals and (len(values) > 20 or table.keys[index].startswith("coef")):
        return 0
    return 0 if is_tested and all(_VERDICT.fullmatch(squeezed(v)) for v in values) else level


def _natural(name: str) -> tuple[list[str | int], str]:
    pieces = re.split(r"(\d{1,18})", name.casefold())
    return [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], name


def _codes(table: Table, index: int) -> Rows:
    return labels(table, index).dictionary_encode().indices.to_numpy().astype(np.intp)


def _cross(first: Rows, second: Rows) -> Rows:
    return pd.factorize(first * (second.max() + 1) + second)[0]


def _repeats(genes: Rows, groups: Rows) -> int:
    return len(genes) - 1 - int(_cross(groups, genes).max())


def _explaining_repeats(
    table: Table, columns: list[int], genes: Rows, rows: Rows, groups: Rows
) -> list[int]:
    """Under any name: a column of few values, within each of which a gene comes once."""
    repeats = _repeats(genes[rows], groups)
    for index in (
        sorted(columns, key=lambda i: (table.is_numeric(i), table.keys[i])) if repeats else ()
    ):
        if len(rows) >= 20 and 4 * len(set(sample := table.sample(index))) <= len(sample):
            codes = _codes(table, index)[rows]
            # Few repeats count only if an unrelated column would hardly have parted them all.
            chance = (1 - 1 / (codes.max() + 1)) ** repeats
            is_sure = 5 * repeats >= len(rows) or (chance < 0.01 and not table.is_numeric(index))
            left = _repeats(genes[rows], _cross(groups, codes))
            if is_sure and codes.max() < 100 and 20 * left <= repeats:
                return [index]
    return []
