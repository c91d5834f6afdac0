"""A user's own gene sets."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import (
    FLY_GENES,
    as_text,
    common_start,
    is_missing,
    present,
    squeezed,
    unified,
)
from pathdistill.inputs.files.grid import Grid
from pathdistill.inputs.files.sources import Input, is_file, load
from pathdistill.inputs.files.workbook import read_grid
from pathdistill.inputs.query import Fingerprint
from pathdistill.inputs.tables import headings
from pathdistill.inputs.tables.table import Table, frame_fingerprint, frame_table, grid_table
from pathdistill.wording import examples

_TERM = re.compile(r"(term|pathway|(gene)?set|gs|go|signature|category|source)(id|name)?")


class Named(NamedTuple):
    id: str
    description: str
    members: list[str]


class SetFile(NamedTuple):
    ids: list[str]
    descriptions: list[str]
    members: list[list[str]]
    fingerprint: Fingerprint


def read_sets(source: Input) -> SetFile:
    """A set that is given twice counts once. Different sets with one id become `id (2)`, ..."""
    if is_file(source):
        content = load(source)
        sets, fingerprint = _from_grid(read_grid(content)), content.fingerprint("gmt")
    elif isinstance(source, pd.DataFrame):
        sets, fingerprint = _long_sets(frame_table(source)), frame_fingerprint(source, "gmt")
    elif isinstance(source, Mapping):
        sets = [Named(as_text(name), "", _members(name, genes)) for name, genes in source.items()]
        fingerprint = Fingerprint("gmt", "", hashlib.sha256(json.dumps(sets).encode()).hexdigest())
    else:
        raise InputError("Gene sets are a file, a DataFrame, or a mapping of names to genes.")
    origin = fingerprint.name or "The collection of gene sets"
    if not sets:
        raise InputError(f"{origin} is empty.")
    if not any(named.members for named in sets):
        raise InputError(
            f"{origin} has names but no genes ({examples((s.id for s in sets), 3)}). Each line of "
            "a GMT file is a name, a description and then the genes, with tabs between."
        )
    sets = with_distinct_ids([named for named in sets if named.members])
    return SetFile(
        [s.id for s in sets], [s.description for s in sets], [s.members for s in sets], fingerprint
    )


def row_sets(grid: Grid, genes: Container[str] = FLY_GENES) -> list[Named]:
    """GMT: a set on each row. `genes` are symbols that look like missing values."""
    rows = (
        row for start in range(0, len(grid), 500) for row in grid.rows[start:][:500].to_pylist()
    )
    # One string stands for each gene, however many sets hold it.
    spelling = {gene: gene for gene in present(pc.unique(grid.rows.flatten()).to_pylist(), genes)}
    first = 1 if _lacks_descriptions(grid.head) else 2
    sets = [
        Named(
            row[0],
            "".join(present(row[1:first])),
            list(filter(None, map(spelling.get, row[first:]))),
        )
        for row in rows
    ]
    if len(sets) > 1 and _is_heading_row(grid.head[0]):
        del sets[0]
    titles = next((number for number, named in enumerate(sets) if named.members), 0)
    return sets[titles:] if grid.extents[:titles].max(initial=0) < 2 else sets


def column_sets(grid: Grid, described: bool, most: int | None = None) -> list[Named]:
    """GMX and wide tables: a set in each column, under its name and perhaps a description."""
    names = grid.head[0]
    # A row of empty descriptions is no longer in the grid.
    described = described and len(grid) > 1 and grid.lines[1] == grid.lines[0] + 1
    descriptions = grid.head[1] if described else []
    body = grid.without_first(1 + described)
    named = [index for index, name in enumerate(names) if name][:most]
    members: dict[int, list[str]] = {index: [] for index in named}
    rows, columns = body.filled_positions()
    rows, columns = rows[wanted := np.isin(columns, named)], columns[wanted]
    for index, cell in zip(columns.tolist(), body.at(rows, columns).to_pylist(), strict=True):
        if not is_missing(cell):
            members[index].append(cell)
    return [
        Named(names[index], "".join(present(descriptions[index : index + 1])), genes)
        for index, genes in members.items()
    ]


def with_distinct_ids(sets: list[Named]) -> list[Named]:
    """Numbered in the order of their members, so that the order of the lines does not matter."""
    counts = Counter(named.id for named in sets)
    versions: dict[str, dict[tuple[str, ...], Named]] = {}
    for named in sets:
        key = tuple(sorted(set(named.members))) if counts[named.id] > 1 else ()
        versions.setdefault(named.id, {}).setdefault(key, named)
    distinct = []
    for name, version in versions.items():
        number = 1
        for key in sorted(version):
            while number > 1 and f"{name} ({number})" in counts:
                number += 1
            distinct.append(version[key]._replace(id=f"{name} ({number})" if number > 1 else name))
            number += 1
    return distinct


def _lacks_descriptions(rows: list[list[str]]) -> bool:
    """Whether a GMT's second cells are written as its genes are, and not as a series of ids."""
    rows = [row for row in rows if len(present(row[2:])) and not _is_heading_row(row)]
    members = [cell for row in rows for cell in present(row[2:200])]
    shapes = set(map(_shape, members[:2000]))
    start = common_start([row[1][:2] for row in rows]) if len(rows) > 1 else ""
    if start and sum(cell.startswith(start) for cell in members) <= len(members) / 100:
        return False
    alike = sum(
        _shape(row[1]) in shapes
        and row[1] not in row[0]  # Such a cell is the set's name, or its number.
        and row[1] != str(len(present(row[2:])))
        and not is_missing(row[1])
        for row in rows
    )
    is_varied = 3 * len({row[1] for row in rows}) > len(rows)  # unlike the names of databases
    return is_varied and 2 * alike > len(rows)


def _shape(name: str) -> str:
    """Such as "A" for MDM2 and BAX, "Aa" for Mdm2, "0" for 4193 and "A:" for GO:0006915."""
    cased = re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", re.sub(r"\d", "", name)))
    return cased or "0"


def _members(name: Any, genes: Any) -> list[str]:
    if isinstance(genes, str) or not isinstance(genes, Iterable):
        raise InputError(f"The members of the set {name!r} must be a list of genes.")
    members = present(map(as_text, genes))
    return sorted(members) if isinstance(genes, set | frozenset) else members


def _is_heading_row(row: list[str]) -> bool:
    cells = present(row)
    return len(cells) > 1 and all(
        headings.is_heading(cell) or _TERM.fullmatch(squeezed(cell)) for cell in cells
    )


def _from_grid(grid: Grid) -> list[Named]:
    if grid.suffix == ".gmx":
        return column_sets(_below_title(grid), described=True)
    names = grid.column(0).to_pylist()
    if grid.suffix == ".gmt" and not (grid.extents.max() == 2 and _repeats(names)):
        return row_sets(grid)
    if grid.suffix == ".grp" or np.median(grid.extents) < 2:
        members = present(grid.cells())
        return [Named(grid.stem, "", members[bool(members) and headings.is_heading(members[0]) :])]
    grid = _below_title(grid)
    even = np.mean(grid.extents == np.median(grid.extents)) > 0.9
    if even and (grid.extents.max() == 2 or _is_heading_row(grid.head[0]) or _repeats(names)):
        return _long_sets(grid_table(grid, _is_heading_row(grid.head[0])))
    if len(grid) > 2 and not present(grid.head[1]):
        return column_sets(grid, described=True)
    if len(grid) > 3 * grid.extents.max():
        return column_sets(grid, described=False)
    return row_sets(grid)


def _below_title(grid: Grid) -> Grid:
    full = int(np.argmax(2 * grid.extents[:10] > grid.extents[:10].max()))
    return grid.without_first(full)


def _repeats(values: list[str]) -> bool:
    return 1.5 * len(set(values)) <= len(values)


def _long_sets(table: Table) -> list[Named]:
    """A row for each term and gene, or for each term with its genes in one cell."""
    if len(table.names) < 2:
        raise InputError(f"{table.origin} needs a column of set names and a column of genes.")
    columns = range(len(table.names))
    genes = [i for i in columns if headings.GENE.fullmatch(table.keys[i])]
    terms = [i for i in columns if _TERM.fullmatch(table.keys[i])]
    others = [i for i in columns if i not in genes and (table.names[i] or not table.has_header)]
    # Of a database's name and a pathway's, the pathway's is the one with more values.
    variety = {i: len(pc.unique(unified(table.texts(i)))) for i in others}
    labels = [i for i in others if genes and 1.5 * variety[i] <= len(table)]
    named = sorted(terms, key=lambda i: table.keys[i].startswith(("source", "category")))
    term = named[0] if named else max(labels, key=variety.__getitem__, default=(others or [0])[0])
    gene = genes[0] if genes else max(i for i in columns if i != term)
    if not terms and not genes and _mean_run(table, gene) > 2 * _mean_run(table, term):
        term, gene = gene, term
    members: dict[str, list[str]] = {}
    names = unified(table.texts(term)).to_pylist()
    for name, cell in zip(names, table.texts(gene).to_pylist(), strict=True):
        if name:
            members.setdefault(name, []).extend(present(map(str.strip, re.split("[,;]", cell))))
    return [Named(name, "", members[name]) for name in sorted(members)]


def _mean_run(table: Table, index: int) -> float:
    """How many rows in succession share a value, on average: terms come in blocks."""
    return len(table) / (1 + np.count_nonzero(np.diff(table.coded(index)[1])))
