"""Named columns, from a grid whose header has to be found or from a DataFrame."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import median

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import (
    NOT_SIGNIFICANT,
    PADDING,
    NotANumberError,
    as_text,
    blank_missing,
    coded,
    common_start,
    is_missing,
    looks_numeric,
    parse_numbers,
    present,
    squeezed,
)
from pathdistill.inputs.files.grid import TEXT, Grid
from pathdistill.inputs.files.sources import MAX_COLUMNS, Input, check_size, is_file, load, settled
from pathdistill.inputs.files.workbook import read_grid
from pathdistill.inputs.query import Fingerprint
from pathdistill.inputs.tables import headings
from pathdistill.inputs.tables.formats import Format, find_format
from pathdistill.wording import examples

_PREAMBLE_ROWS = 40
_MOST_KEPT = 32  # columns
_DESEQ2 = ["gene", "baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj"]
_NAMING = (headings.GENE, headings.LABEL)
_TOTALS = ("total", "totals", "sum", "grandtotal")


@dataclass(frozen=True)
class Table:
    origin: str  # what messages call it
    names: list[str]  # "" where a column has none
    column: Callable[[int], pa.Array]
    lines: NDArray[np.intp]
    has_header: bool = True
    comma_is_decimal: bool = False
    notes: tuple[str, ...] = ()  # what was left out
    sheets: tuple[str, ...] = ()
    named_format: str | None = None
    detected: list[str] | None = None  # the genes of the cells, for an AnnData object's markers

    def __post_init__(self) -> None:
        # Many checks ask for the same columns.
        for name in ("column", "texts", "coded", "sample", "is_numeric", "numbers"):
            object.__setattr__(self, name, lru_cache(_MOST_KEPT)(getattr(self, name)))

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def keys(self) -> list[str]:
        return [squeezed(headings.plain(name)) for name in self.names]

    @cached_property
    def format(self) -> Format:
        return find_format([*self.keys, *self._stems], self.named_format)

    @cached_property
    def format_genes(self) -> list[int]:
        """The columns of identifiers that the format names, the best first."""
        return [i for name in self.format.genes.split() for i in self.named(name) if self.sample(i)]

    @cached_property
    def _stems(self) -> list[str]:
        """The keys without a sample's name that starts or ends nearly all of them."""
        keys = [k for k in self.keys if not any(p.fullmatch(k) for p in _NAMING)]
        start, end = common_start(keys), common_start([key[::-1] for key in keys])[::-1]
        if len(keys) < 3:
            return self.keys
        return [key.removeprefix(start).removesuffix(end) for key in self.keys]

    def is_named(self, index: int, pattern: str | re.Pattern[str]) -> bool:
        names = {self.keys[index], self._stems[index]}
        return bool(pattern) and any(re.fullmatch(pattern, name) for name in names)

    def named(self, pattern: str | re.Pattern[str]) -> list[int]:
        return [index for index in range(len(self.names)) if self.is_named(index, pattern)]

    def measured_columns(self, genes: list[int]) -> list[int]:
        """The columns of numbers that are no identifiers, row numbers or groups."""
        return [
            index
            for index, key in enumerate(self.keys[:200])
            if index not in genes
            and not (self.has_header and index == 0 and headings.LABEL.fullmatch(key))
            and not (headings.GENE.fullmatch(key) or headings.GROUP.fullmatch(key))
            and not self.is_named(index, self.format.ignored)
            and self.is_numeric(index)
        ]

    def label(self, index: int) -> str:
        return self.names[index] or f"column {index + 1}"

    def find(self, wanted: str, option: str) -> int:
        """The column that an option names: exactly, loosely, or by its number from 1."""
        wanted = str(wanted)
        if wanted in self.names:
            return self.names.index(wanted)
        if self.keys.count(squeezed(wanted)) == 1:
            return self.keys.index(squeezed(wanted))
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.names):
            return int(wanted) - 1
        raise InputError(
            f"{self.origin} has no column {wanted!r}. {option} can be a column's number or name: "
            f"{self.listing()}."
        )

    def find_all(self, wanted: str, option: str) -> list[int]:
        """The columns that an option names, with commas between them."""
        names = [wanted] if wanted in self.names else str(wanted).split(",")
        return [] if self.is_off(wanted) else [self.find(name.strip(), option) for name in names]

    def is_off(self, wanted: str | None) -> bool:
        """Whether an option says that there is no such column."""
        return wanted is not None and wanted not in self.names and squeezed(str(wanted)) == "none"

    def listing(self) -> str:
        return examples(map(self.label, range(len(self.names))), 25)

    def texts(self, index: int) -> pa.Array:
        """A column as text, with "" for each missing value."""
        return blank_missing(self.column(index).cast(TEXT)).fill_null("")

    def coded(self, index: int) -> tuple[pa.Array, NDArray[np.intp]]:
        return coded(self.texts(index))

    def sample(self, index: int, count: int = 200) -> list[str]:
        """Values from all over a column, without the missing ones."""
        rows = np.arange(0, len(self), max(1, len(self) // count))
        return present(self.column(index).take(rows).cast(TEXT).drop_null().to_pylist())

    def is_numeric(self, index: int) -> bool:
        sample = self.sample(index)
        numbers = sum(looks_numeric(text) or text.lower() in NOT_SIGNIFICANT for text in sample)
        return 2 * numbers > len(sample)

    def values(self, index: int) -> NDArray[np.float64]:
        """The column's numbers, or none if it holds anything else."""
        try:
            return self.numbers(index) if self.is_numeric(index) else np.empty(0)
        except InputError:
            return np.empty(0)

    def numbers(self, index: int) -> NDArray[np.float64]:
        column = self.column(index)
        if not pa.types.is_large_string(column.type):
            return column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        try:
            return parse_numbers(column, self.comma_is_decimal)
        except NotANumberError as error:
            raise InputError(
                f"{self.origin}, row {self.lines[error.position]}: "
                f"{column[error.position].as_py()[:40]!r} in {self.label(index)} {error}."
            ) from error


def open_table(
    source: Input,
    role: str,
    sheet: str | None = None,
    holds_data: Callable[[Grid], bool] | None = None,
    check_cells: Callable[[str, int], None] | None = None,
) -> tuple[Table, Fingerprint]:
    """A file with a header, or a DataFrame. `holds_data` tells the sheet to use from the others.

    `check_cells` gets its name and about how many cells it has, before they are split.
    """
    source = settled(source)
    if isinstance(source, pd.DataFrame):
        if check_cells:
            check_cells(f"The {role}", source.size)
        return frame_table(source), frame_fingerprint(source, role)
    if not is_file(source):
        raise InputError(f"The {role} must be a file or a DataFrame, not {type(source).__name__}.")
    content = load(source)
    if check_cells:
        check_cells(content.name, max(map(content.data.count, b"\t,;")))
    grid = read_grid(content, sheet, holds_data, role in ("genes", "matrix"))
    return grid_table(grid, header=True), content.fingerprint(role)


def grid_table(grid: Grid, header: bool = False) -> Table:
    """Find the header below any title. With `header`, there is one even if it looks like data."""
    return table_at(grid, *_find_header(grid.head, header))


def table_at(grid: Grid, row: int | None, start: int) -> Table:
    """With its header, if it has one, in `row`, and its data from `start`."""
    body = _without_totals(grid.without_first(start))
    if row is None:
        names = _DESEQ2 if _is_deseq2(body) else [""] * int(body.extents.max(initial=0))
    else:
        names = _with_spans(_column_names(grid.head[row], body), grid.head[:row])
        body = _without_repeats(body, grid.head[row])
        _check_shifts(body, names)
    check_size(grid.name, len(body), len(names), len(names) * len(body))
    notes = grid.notes
    others = grid.lines if row is None else np.delete(grid.lines, row)
    if left := examples(map(str, others[~np.isin(others, body.lines)])):
        notes += (f"Left out as titles, units, totals or repeated headers: row {left}.",)
    decimal = grid.separator == ";"
    return Table(
        grid.name, names, body.column, body.lines, row is not None, decimal, notes, grid.sheets
    )


def _is_deseq2(body: Grid) -> bool:
    """Galaxy writes it with no header. The statistic is the effect over its standard error."""
    if not len(body) or body.extents.max() != len(_DESEQ2):
        return False
    try:
        effect, error, stat = (parse_numbers(body.column(i)[:200]) for i in (2, 3, 4))
    except NotANumberError:
        return False
    known = ~np.isnan(effect + error + stat)
    return bool(known.any() and np.allclose(effect[known], (error * stat)[known], 0.02, 0.002))


def frame_table(frame: pd.DataFrame) -> Table:
    """The index comes first, unless it merely numbers the rows."""
    check_size("The table", len(frame))
    index = frame.index
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    if isinstance(index, pd.RangeIndex) and index.name is None:
        levels = []
    names = [level.name for level in levels] + list(frame.columns)

    def column(position: int) -> pa.Array:
        inside = position - len(levels)
        return _to_arrow(levels[position] if inside < 0 else frame.iloc[:, inside])

    texts = [" ".join(map(as_text, n)) if isinstance(n, tuple) else as_text(n) for n in names]
    return Table("The table", texts, column, np.arange(1, len(frame) + 1))


def frame_fingerprint(frame: pd.DataFrame, role: str) -> Fingerprint:
    digest = hashlib.sha256(repr(list(frame.columns)).encode())
    digest.update(pd.util.hash_pandas_object(frame, categorize=False).to_numpy().tobytes())
    return Fingerprint(role, "", digest.hexdigest())


def _to_arrow(values: pd.Series | pd.Index) -> pa.Array:
    if values.dtype.kind in "iuf":
        return pa.array(values.to_numpy(np.float64, na_value=np.nan), from_pandas=True)
    if pd.api.types.infer_dtype(values, skipna=False) == "string":
        texts = pa.chunked_array(pa.array(values, TEXT), TEXT).combine_chunks()
    else:
        texts = pa.array([as_text(value) for value in values], TEXT)
    return pc.utf8_trim(texts, PADDING)


def _find_header(head: list[list[str]], required: bool) -> tuple[int | None, int]:
    """The header's row, if there is one, and the first row of data."""
    filled = [sum(map(bool, row)) for row in head]
    usual = median(filled[len(head) // 2 :])
    least = max(2, usual / 2) if usual >= 2 else 1
    wide = [row for row in range(min(len(head), _PREAMBLE_ROWS)) if filled[row] >= least] or [0]
    numeric = _numeric_columns(head[len(head) // 2 :])
    known = [_count_headings(head, row) for row in wide]
    if max(known):
        row = wide[known.index(max(known))]
    else:
        data = next((row for row in wide if _is_data(head[row], numeric)), None)
        above = [row for row in wide if data is not None and row < data]
        if above:
            row = max(above, key=lambda row: (not _is_units(head[row]), filled[row], row))
        elif required or _labels_text(head, wide[0], numeric):
            row = wide[0]
        else:
            return None, wide[0]
    start = row + 1
    while start < min(len(head) - 1, row + 3) and _is_subheading(head[start], numeric):
        start += 1
    return row, start


def _numeric_columns(rows: list[list[str]]) -> set[int]:
    votes: dict[int, int] = {}
    for row in rows[-20:]:
        for index, cell in enumerate(row[:MAX_COLUMNS]):
            if not is_missing(cell):
                votes[index] = votes.get(index, 0) + (1 if looks_numeric(cell) else -1)
    return {index for index, vote in votes.items() if vote > 0}


def _count_headings(head: list[list[str]], row: int) -> int:
    """A word that recurs down its column, as "gene" can, is a value and no heading."""
    below = head[row + 1 : row + 3]
    return sum(
        headings.is_heading(cell) and not any(other[i : i + 1] == [cell] for other in below)
        for i, cell in enumerate(head[row][:200])
    )


def _in_numeric_columns(row: list[str], numeric: set[int]) -> list[str]:
    return present(cell for index, cell in enumerate(row) if index in numeric)


def _is_data(row: list[str], numeric: set[int]) -> bool:
    cells = _in_numeric_columns(row, numeric)
    return bool(numeric) and 2 * sum(map(looks_numeric, cells)) > len(cells) - (not cells)


def _is_units(row: list[str]) -> bool:
    return all(cell[0] in "[(" for cell in present(row))


def _is_subheading(row: list[str], numeric: set[int]) -> bool:
    cells = _in_numeric_columns(row, numeric)
    return bool(cells) and not any(map(looks_numeric, cells)) and (len(cells) > 1 or _is_units(row))


def _labels_text(head: list[list[str]], row: int, numeric: set[int]) -> bool:
    """Whether a row names its columns though it has no known word: 0, 1, 2, or an empty corner."""
    cells, below = head[row], head[row + 1 :]
    if len(below) < 2:
        return False
    if not cells[0] and all(other[0] for other in below):
        return True
    return not numeric and all(cell.isdecimal() and len(cell) < 3 for cell in cells if cell)


def _column_names(cells: list[str], body: Grid) -> list[str]:
    names = [cells[0].lstrip("# "), *cells[1:]]
    named = max(index for index, name in enumerate(cells) if name) + 1
    extent = int(np.quantile(body.extents, 0.75, method="lower")) if len(body) else 0
    # R leaves the row names' column out of the header, and a spreadsheet then pads the far end.
    if extent == named + 1 and names[0]:
        first = squeezed(names[0])
        names_genes = headings.GENE.fullmatch(first) or headings.LABEL.fullmatch(first)
        if len(cells) == named or not (names_genes or looks_numeric(body.head[0][0])):
            return ["", *names[:named]]
    return names[:named] + [""] * (extent - named)


def _with_spans(names: list[str], above: list[list[str]]) -> list[str]:
    """Names that recur are told apart by the labels above them, which span their columns."""
    if not above or len(set(filter(None, names))) == len(list(filter(None, names))):
        return names
    spans = pd.Series([cell or None for cell in above[-1] + [""] * len(names)]).ffill().fillna("")
    spanned = [
        f"{span} {name}".strip() if name and names.count(name) > 1 else name
        for span, name in zip(spans, names, strict=False)
    ]
    return spanned if len(set(spanned)) > len(set(names)) else names


def _without_totals(body: Grid) -> Grid:
    """A last row that starts with a word such as Total, which no other row has there."""
    last = body.rows[-1].as_py() if len(body) else []
    texts = [i for i, cell in enumerate(last) if not (is_missing(cell) or looks_numeric(cell))]
    if len(texts) != 1 or squeezed(word := last[texts[0]]) not in _TOTALS:
        return body
    if pc.index(body.column(texts[0]), word).as_py() < len(body) - 1:
        return body
    return body.where(np.arange(len(body)) < len(body) - 1)


def _without_repeats(body: Grid, header: list[str]) -> Grid:
    """Tables that were joined end to end repeat their header."""
    repeats = np.ones(len(body), bool)
    for index, name in enumerate(header[:3]):
        repeats &= pc.equal(body.column(index), name).to_numpy(zero_copy_only=False)
    return body.where(~repeats)


def _check_shifts(body: Grid, names: list[str]) -> None:
    """A separator inside an unquoted cell moves the rest of its row under the wrong names."""
    shifted = np.flatnonzero(body.extents > len(names))
    if len(shifted) and body.separator != "\t" and len(names) > 1:
        raise InputError(
            f"{body.name}, row {body.lines[shifted[0]]}: there are {body.extents[shifted[0]]} "
            f"cells under {len(names)} column names. Put quotes around cells that hold "
            f"{body.separator!r}, or save the table with tabs."
        )
