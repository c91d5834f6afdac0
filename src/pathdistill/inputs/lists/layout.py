"""What a source holds: one list, several named lists, or a table with a column of genes."""

import hashlib
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from pathlib import PurePath
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import (
    as_text,
    common_start,
    is_fraction,
    looks_numeric,
    matches,
    present,
    squeezed,
)
from pathdistill.inputs.files.grid import Grid
from pathdistill.inputs.files.single_cell import is_anndata, read_markers
from pathdistill.inputs.files.sources import (
    Content,
    check_size,
    is_file,
    load,
    name_of,
    stem,
)
from pathdistill.inputs.files.workbook import read_grid
from pathdistill.inputs.lists.typed import (
    has_no_columns,
    labelled_lists,
    looks_like_gmt,
    typed_entries,
)
from pathdistill.inputs.query import Fingerprint, ReadOptions
from pathdistill.inputs.sets import Named, column_sets, row_sets, with_distinct_ids
from pathdistill.inputs.tables import headings
from pathdistill.inputs.tables.gene_column import GeneFinder, holds_genes
from pathdistill.inputs.tables.table import (
    Table,
    frame_fingerprint,
    frame_table,
    grid_table,
    table_at,
)
from pathdistill.wording import examples

UNNAMED = "genes"
_MOST_COLUMNS = 20_000  # of a table of genes, in which every column is looked at
_MOST_UNTESTED = 2000  # columns; a wider table with no test among its outer columns is a matrix

Body = dict[str, list[str]] | Table


class Opened(NamedTuple):
    name: str
    body: list[str] | Body
    fingerprint: Fingerprint
    notes: tuple[str, ...] = ()


def named_sources(source: Any) -> dict[str, Any] | None:
    """The members of a mapping or of a list of files; None for a single source."""
    if isinstance(source, Mapping) and not _maps_to_scores(source):
        named = {as_text(name): member for name, member in source.items()}
        if not source or len(named) < len(source):
            raise InputError("The mapping of gene lists is empty, or two of its names are alike.")
        return named
    if not (isinstance(source, list) and len(source) > 1 and all(map(_is_path, source))):
        return None
    paths = [name_of(file) for file in source]
    # The folders that all share tell nothing, and may hold the user's name.
    shared = len(re.sub(r"[^/\\]*$", "", common_start(paths))) * all(map(os.path.isabs, paths))
    for names in ([stem(path) for path in paths], [path[shared:] for path in paths]):
        if len(set(names)) == len(names):
            return dict(zip(names, source, strict=True))
    return {f"{stem(paths[i])} ({i + 1})": file for i, file in enumerate(source)}


def with_options(
    sources: dict[str, Any], options: ReadOptions
) -> dict[str, tuple[Any, ReadOptions]]:
    """An option may name a source by its key, or by its file's path, name or stem."""
    names = {}
    for key, source in sources.items():
        file = source[0] if isinstance(source, list) and source and _is_path(source[0]) else source
        path = name_of(file) if is_file(file) else ""
        names[key] = [name for name in (key, path, PurePath(path).name, stem(path)) if name]
    for option, given in options.by_input.items():
        if unknown := set(given).difference(*names.values()):
            listed = examples(each[0] for each in names.values() if each)
            raise InputError(f"`{option}` names {examples(unknown)}, but the inputs are: {listed}.")
    return {key: (source, options.of(*names[key])) for key, source in sources.items()}


def open_source(source: Any, role: str, options: ReadOptions, finder: GeneFinder) -> Opened:
    if isinstance(source, list) and len(source) == 1 and _is_path(source[0]):
        source = source[0]
    if is_anndata(source):
        return _open_anndata(source, role, options)
    if is_file(source):
        return open_content(load(source), role, options, finder)
    if isinstance(source, Mapping):
        source = pd.Series(source)
    if isinstance(source, pd.Series):
        source = _series_content(source)
    if isinstance(source, pd.DataFrame):
        body = _frame_body(source, role, options, finder)
        return Opened(UNNAMED, body, frame_fingerprint(source, role))
    check_size("The list", len(source))
    if source and isinstance(source[0], list | tuple | set | np.ndarray):
        raise InputError("The list holds other lists. Give several as a mapping of names to lists.")
    entries = [entry if type(entry) is str else as_text(entry) for entry in source]
    digest = hashlib.sha256("\n".join(entries).encode(errors="replace")).hexdigest()
    if finder.missing_genes:  # A float's NaN is missing, even where "nan" is a gene.
        entries = [
            e if isinstance(s, str) or e != "nan" else ""
            for e, s in zip(entries, source, strict=True)
        ]
    return Opened(UNNAMED, entries, Fingerprint(role, "", digest))


def open_content(content: Content, role: str, options: ReadOptions, finder: GeneFinder) -> Opened:
    grid = read_grid(
        content, options.sheet, lambda sheet: holds_genes(sheet, finder), role == "genes"
    )
    body = _grid_body(grid, role, options, finder)
    if body is not None:
        return Opened(grid.stem, body, content.fingerprint(role), grid.notes)
    entries, heading = typed_entries(grid, finder)
    notes = (f"Left out as the heading of {grid.name}: {examples(heading)}.",) if heading else ()
    return Opened(grid.stem, entries, content.fingerprint(role), grid.notes + notes)


def _open_anndata(source: Any, role: str, options: ReadOptions) -> Opened:
    markers = read_markers(source, options.sheet)
    name = name_of(source) if is_file(source) else ""
    table = replace(
        frame_table(markers.table.reset_index(drop=True)),
        origin=name or "The AnnData object",
        sheets=tuple(markers.keys),
        detected=markers.detected,
    )
    digest = markers.sha256 or frame_fingerprint(markers.table, role).sha256
    return Opened(stem(name) or UNNAMED, table, Fingerprint(role, name, digest))


def _is_path(item: Any) -> bool:
    """Text in a list is an identifier, so that no entry can make a file be read."""
    return is_file(item) and not isinstance(item, str)


def _maps_to_scores(source: Mapping[Any, Any]) -> bool:
    return bool(source) and all(isinstance(value, Real) for value in source.values())


def _series_content(series: pd.Series) -> pd.DataFrame | list[Any]:
    """Identifiers, or values indexed by gene."""
    if series.isna().all():
        raise InputError("The Series is empty, or holds nothing but missing values.")
    if series.dtype.kind == "b":
        return series.index[series.fillna(False)].tolist()
    series = series.infer_objects()
    if series.dtype.kind not in "iuf":
        return series.tolist()
    name = as_text(series.name)
    whole = bool((series.dropna() % 1 == 0).all())
    if whole and (series.index.dtype.kind in "iu" or headings.GENE.fullmatch(name.lower())):
        return series.tolist()
    frame = series.to_frame(name if headings.is_heading(name) or name in ("t", "z") else "score")
    return frame.rename_axis(series.index.name or "gene")


def _frame_body(frame: pd.DataFrame, role: str, options: ReadOptions, finder: GeneFinder) -> Body:
    table = frame_table(frame)
    if not _names_columns(options) and len(table) and _holds_lists(table, finder):
        columns = range(len(table.names) - frame.shape[1], len(table.names))
        sets = [Named(table.label(i), "", present(table.texts(i).to_pylist())) for i in columns]
        return _lists_or_rankings(sets, table.origin)
    _check_width(table.origin, [table.names], role, options)
    return table


def _grid_body(grid: Grid, role: str, options: ReadOptions, finder: GeneFinder) -> Body | None:
    """None for a typed list."""
    if _names_columns(options):
        _check_width(grid.name, grid.head, role, options)
        return grid_table(grid, header=not str(options.gene_column or "1").isdecimal())
    if has_no_columns(grid, finder) and grid.suffix not in (".gmt", ".gmx"):
        return None
    if grid.suffix == ".gmt" or looks_like_gmt(grid, finder):
        return _by_name(row_sets(grid, finder.missing_genes))
    if grid.suffix == ".gmx":
        return _by_name(column_sets(grid, described=True))
    if labelled := labelled_lists(grid, finder):
        return labelled
    if grid.suffix == ".grp" or grid.extents.max() < 2:
        return None
    if len(grid) == 1 and sum(map(headings.is_heading, grid.head[0][:50])) < 2:
        return None
    if lists := _wide_lists(grid, finder):
        return lists
    if grid.separator == " " and matches(grid.column(1), r"^\(").mean() > 0.7:
        return None  # "TP53 (7157)" is one entry, and no gene with a score of -7157
    if grid.separator == " " and _are_described(grid, finder):
        return table_at(grid, None, 0)
    if _is_typed(grid):
        return None
    _check_width(grid.name, grid.head, role, options)
    table = grid_table(grid)
    if not len(table) or any(map(headings.is_heading, table.names)):
        return table
    candidates = finder.candidates(table)
    if candidates and _starts_with_gene(table, candidates[0].index_, finder):
        table = table_at(grid, None, int(np.searchsorted(grid.lines, table.lines[0])) - 1)
    if not table.has_header and candidates and finder.rivals(table, candidates, 0.3):
        return None
    return table


def _check_width(origin: str, head: list[list[str]], role: str, options: ReadOptions) -> None:
    """A matrix may serve as the background, but it does not say which genes to take."""
    if role != "genes" or (width := max(map(len, head))) <= _MOST_UNTESTED:
        return
    names = (name for row in head[:5] for name in row[:200] + row[-200:] if not looks_numeric(name))
    is_tested = _names_columns(options) or any(map(headings.is_measure, names))
    if width > (most := _MOST_COLUMNS if is_tested else _MOST_UNTESTED):
        table = "a table of genes" if is_tested else "a table of genes with no p-values or effects"
        raise InputError(
            f"{origin} has {width:,} columns, and the limit for {table} is {most:,}. If it is an "
            "expression matrix, give it as `matrix`."
        )


def _starts_with_gene(table: Table, column: int, finder: GeneFinder) -> bool:
    """A first row that was taken for the header because a number in it is mistyped."""
    name = table.names[column]
    if finder.as_is or len(name) < 3 or name != name.upper():
        return False
    return bool(finder.share([name]))


def _names_columns(options: ReadOptions) -> bool:
    named = {options.gene_column, options.p_column, options.score_column, options.format}
    return bool(named - {None, "none"})


def _are_described(grid: Grid, finder: GeneFinder) -> bool:
    """Lines such as "TP53 tumor protein p53", in which "protein" makes no header."""
    firsts = [row[0] for row in grid.head[:20]]
    words = [word for row in grid.head[:20] for word in row[1:20] if not looks_numeric(word)]
    if finder.as_is or 2 * len(words) < len(firsts) or headings.is_heading(firsts[0]):
        return False
    return finder.share(firsts[:1]) * finder.share(firsts) > 0.7 and finder.share(words) < 0.4


def _is_typed(grid: Grid) -> bool:
    """Lines of any length, with no header above them."""
    if any(len(row) > 1 and any(map(headings.is_heading, row[:50])) for row in grid.head[:10]):
        one_name = headings.GENE.fullmatch(squeezed("".join(grid.head[0])))  # as "Gene symbol"
        return grid.separator == " " and bool(one_name) and np.mean(grid.widths == 2) < 1
    if grid.separator == "\t":
        return bool(np.median(grid.filled) < 2 and not grid.head[0][0])
    return bool(np.mean(grid.widths == np.median(grid.widths)) < 0.7 or np.median(grid.filled) < 2)


def _wide_lists(grid: Grid, finder: GeneFinder) -> Body | None:
    """A name above each column, and different genes below each."""
    widths = [len(present(row)) for row in grid.head[:10]]
    if widths[0] < 2 and (finder.as_is or not finder.share(present(grid.head[0]))):
        title_rows = int(np.argmax(np.array(widths) >= max(2, max(widths) - 1)))
        grid = grid.without_first(title_rows)
    names = present(grid.head[0])
    if len(grid) < 2 or len(names) < 2 or grid.separator == " ":
        return None
    firsts = [row[0] for row in grid.head[:10]]
    if any(firsts == [str(start + n) for n in range(len(firsts))] for start in (0, 1)):
        return None  # row numbers
    if grid.extents.max() > grid.extents[0] or any(map(_names_a_role, names[:200])):
        return None
    described = not finder.as_is and len(grid) > 2 and not finder.share(present(grid.head[1][:200]))
    samples = [
        _spread(named.members) for named in column_sets(grid, described, 30) if named.members
    ]
    # A column of remarks does not decide. It stays, and is reported as a list with no genes.
    samples = [each for each in samples if finder.as_is or not _is_remarks(each, finder)]
    if finder.as_is:
        listed = all(map(_could_be_ids, samples))
    else:
        rows = [finder.genes(present(row[:30])) for row in grid.head[1:20]]
        distinct = sum(len(set(filter(None, row))) > 1 for row in rows)
        full = sum(sum(map(bool, row)) > 1 for row in rows)
        listed = 2 * distinct > full and all(_is_list(sample, finder) for sample in samples)
    if not listed or len(samples) < 2:
        return None
    numbered = all(name.isdecimal() and len(name) < 3 for name in names)
    # Lists may be named after genes, as CD4 and CD8 are; then only a sheet's shape tells.
    tapering = (np.diff(grid.filled) <= 0).all() and grid.filled[-2] < len(names)
    shaped = tapering and (finder.as_is or np.ptp(grid.widths) == 0)
    if not (numbered or shaped or (not finder.as_is and finder.share(names) < 0.7)):
        return None
    return _lists_or_rankings(column_sets(grid, described), grid.name)


def _lists_or_rankings(sets: list[Named], origin: str) -> Body:
    """Columns with the very same genes in different orders are rankings, as scanpy's names are."""
    lists, genes = _by_name(sets), sets[0].members
    is_alike = all(len(each) == len(genes) and set(each) == set(genes) for each in lists.values())
    if not is_alike or len(genes) < 100 or genes == sets[-1].members:
        return lists
    scores = [-NormalDist().inv_cdf((place + 0.5) / len(genes)) for place in range(len(genes))]
    frames = [
        pd.DataFrame({"group": n, "names": each, "scores": scores}) for n, each in lists.items()
    ]
    note = "Each column has the same genes, so it is read as a ranking, with scores from its order."
    table = frame_table(pd.concat(frames, ignore_index=True))
    return replace(table, origin=origin, detected=genes, notes=(note,))


def _spread(members: list[str]) -> list[str]:
    return members[:: max(1, len(members) // 50)]


def _is_remarks(sample: list[str], finder: GeneFinder) -> bool:
    return bool(sample) and not finder.share(sample) and not any(map(looks_numeric, sample))


def _names_a_role(name: str) -> bool:
    return headings.is_heading(name) and not name[-1].isdigit()


def _is_list(sample: list[str], finder: GeneFinder) -> bool:
    numeric = all(value.isdecimal() for value in sample)
    return finder.share(sample) >= (0.85 if numeric else 0.4) and _could_be_ids(sample)


def _could_be_ids(sample: list[str]) -> bool:
    distinct = {value for value in sample if " " not in value and not is_fraction(value)}
    return len(distinct) > 0.7 * len(sample)


def _holds_lists(table: Table, finder: GeneFinder) -> bool:
    named = [index for index, name in enumerate(table.names) if name]
    if len(named) < 2 or any(_names_a_role(table.names[index]) for index in named[:200]):
        return False
    samples = [table.sample(index, 50) for index in named[:30]]
    if not all(_is_list(sample, finder) for sample in samples if sample):
        return False
    return not finder.same_genes(table, named[0], named[1])


def _by_name(sets: list[Named]) -> dict[str, list[str]]:
    return {named.id: named.members for named in with_distinct_ids(sets)}
