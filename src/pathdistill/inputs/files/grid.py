"""Text or a worksheet as rows of cells, before anything is known of what they mean."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import PADDING, SPREADSHEET_ERRORS, matches
from pathdistill.inputs.files.sources import Content, check_size, stem

TEXT = pa.large_string()
_ROWS = pa.large_list(TEXT)
_HEAD_ROWS = 100
_SEPARATORS = ("\t", ";", ",", "|", " ")
_FURNITURE = r"^(```|sep=.?$|#!\{|!(Series|Foreground|series|platform)_|(:---+:?|---+:|----+)$)"


@dataclass(frozen=True)
class Grid:
    """Rows may differ in length. Cells are trimmed, and empty rows and comments are gone."""

    name: str
    rows: pa.LargeListArray
    lines: NDArray[np.intp]  # each row's number in the file, from 1
    separator: str  # "" for one cell a line; a tab for worksheets
    suffix: str
    sheet: str = ""
    sheets: tuple[str, ...] = ()  # all of its workbook's that hold anything
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def stem(self) -> str:
        return stem(self.name) or "genes"

    @cached_property
    def head(self) -> list[list[str]]:
        return self.rows[:_HEAD_ROWS].to_pylist()

    @cached_property
    def widths(self) -> NDArray[np.int64]:
        return np.diff(self.rows.offsets.to_numpy())

    @cached_property
    def extents(self) -> NDArray[np.int64]:
        """Each row's width without the empty cells at its end."""
        starts, extents = self.rows.offsets.to_numpy()[:-1], self.widths.copy()
        padded = np.flatnonzero(~_filled(self.rows.values.take(starts + extents - 1)))
        if len(padded):
            filled = np.flatnonzero(_filled(self.rows.values))
            last = filled[np.searchsorted(filled, starts[padded] + extents[padded]) - 1]
            extents[padded] = last - starts[padded] + 1
        return extents

    @cached_property
    def filled(self) -> NDArray[np.int64]:
        """How many cells of each row hold anything."""
        empty = np.flatnonzero(~_filled(self.rows.values))
        return self.widths - np.diff(np.searchsorted(empty, self.rows.offsets.to_numpy()))

    def filled_positions(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The row and the column of each cell that holds anything, row by row."""
        starts = self.rows.offsets.to_numpy()
        filled = np.flatnonzero(_filled(self.rows.flatten())) + starts[0]
        rows = np.searchsorted(starts, filled, "right") - 1
        return rows, filled - starts[rows]

    def at(self, rows: NDArray[np.intp], columns: NDArray[np.intp] | int) -> pa.Array:
        return self.rows.values.take(self.rows.offsets.to_numpy()[rows] + columns)

    def cells(self) -> list[str]:
        flat = self.rows.flatten()
        return flat.filter(_filled(flat)).to_pylist()

    def column(self, index: int) -> pa.Array:
        positions = self.rows.offsets.to_numpy()[:-1] + index
        if not (lacking := self.widths <= index).any():
            return self.rows.values.take(positions)
        return self.rows.values.take(pa.array(positions, mask=lacking)).fill_null("")

    def without_first(self, count: int) -> "Grid":
        return replace(self, rows=self.rows[count:], lines=self.lines[count:])

    def where(self, keep: NDArray[np.bool_]) -> "Grid":
        if keep.all():
            return self
        return replace(self, rows=self.rows.filter(keep), lines=self.lines[keep])


def text_grid(content: Content) -> Grid:
    text = content.text()
    text = (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).rstrip("\n")
    separator = _find_separator(text, content.suffix)
    rows = _split(text, separator)
    del text
    grid = tidy_grid(content, rows, separator)
    if not len(grid):
        raise InputError(f"{content.name} is empty, apart from comments and separators.")
    return grid


def pack_rows(rows: Iterable[list[str]]) -> pa.LargeListArray:
    """Python's strings take several times the room of Arrow's, so few are alive at once."""
    return pa.chunked_array(list(_batches(iter(rows))), _ROWS).combine_chunks()


def tidy_grid(content: Content, rows: pa.LargeListArray, separator: str, sheet: str = "") -> Grid:
    check_size(content.name, len(rows))
    rows = pa.LargeListArray.from_arrays(rows.offsets, pc.utf8_trim(rows.values, PADDING))
    grid = Grid(content.name, rows, np.arange(1, len(rows) + 1), separator, content.suffix, sheet)
    filled, first = grid.filled, grid.column(0)
    comment = pc.starts_with(first, "#").to_numpy(zero_copy_only=False)
    comment[comment] = ~matches(first.filter(comment), f"(?i)^({'|'.join(SPREADSHEET_ERRORS)})")
    plain = filled[(filled > 0) & ~comment]
    if comment.any() and len(plain) and separator != " ":
        comment &= filled < max(2, np.median(plain))  # a header may start with #
    furniture = matches(first, _FURNITURE)
    if separator == "|":
        furniture |= matches(grid.column(1), "^:?-+:?$") & (grid.lines <= _HEAD_ROWS)
    return grid.where((filled > 0) & ~comment & ~furniture)


def _filled(cells: pa.Array) -> NDArray[np.bool_]:
    return pc.not_equal(cells, "").to_numpy(zero_copy_only=False)


def _batches(rows: Iterator[list[str]]) -> Iterator[pa.Array]:
    while batch := list(islice(rows, 500)):
        yield pa.array(batch, _ROWS)


def _find_separator(text: str, suffix: str) -> str:
    """The first separator that most lines hold, unless a later one gives more even rows."""
    sample = text[: 1 << 20].split("\n", 3 * _HEAD_ROWS)[: 3 * _HEAD_ROWS]
    lines = [line.strip(" ") for line in sample if line.strip() and line[0] not in "#!`"]
    lines = [line for line in lines if not line.startswith("sep=")][:_HEAD_ROWS]
    tabbed = sum("\t" in line.strip() for line in lines)
    if tabbed and (suffix in (".gmt", ".gmx", ".sif") or "\t" in lines[0].strip()):
        return "\t"
    evenness = {separator: _evenness(lines, separator) for separator in _SEPARATORS}
    if evenness["\t"]:
        return "\t"
    commas = "\n".join(lines)
    decimals = len(re.findall(r"\d,(?=\d)", commas))
    if max(evenness["|"], evenness[" "]) > 0.9 and decimals > 0.95 * commas.count(","):
        evenness[","] = 0
    # Spaces fall inside names too, so they separate only where nothing else does.
    if not (best := max(evenness[separator] for separator in ";,|")):
        return " " if evenness[" "] else ""
    return next(s for s in ";,|" if evenness[s] >= 0.9 * best)


def _evenness(lines: list[str], separator: str) -> float:
    """The share of lines of the usual width; 0 unless most lines hold the separator."""
    widths = [len(split_line(line, separator)) for line in lines]
    split = Counter(width for width in widths if width > 1)
    return max(split.values()) / len(lines) if 2 * split.total() > len(lines) else 0


def split_line(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # MaxQuant's lists of ids outgrow the longest cell that csv reads.
        return line.split(separator)


def _split(text: str, separator: str) -> pa.LargeListArray:
    data = np.frombuffer(bytearray(text, "utf-8") + b"\n", np.uint8)
    ends = np.flatnonzero((data == ord("\n")) | (data == ord(separator or "\n")))
    if separator and '"' in text:
        # Quotes that hold no separator, line end or other quote are mere padding, as R's are.
        quotes = np.flatnonzero(data == ord('"'))
        cells = np.searchsorted(ends, quotes)
        if not np.array_equal(cells[::2], cells[1::2]) or (np.diff(quotes)[1::2] == 1).any():
            return _split_quoted(text, separator)
    if separator == " ":
        lines = pc.split_pattern(pa.array([text], TEXT), "\n").flatten()
        return pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines)).cast(_ROWS)
    # Nothing is copied: each cell keeps its separator, turned into a space that is trimmed later.
    rows, data[ends] = np.r_[0, np.flatnonzero(data[ends] == ord("\n")) + 1], ord(" ")
    buffers = pa.py_buffer(np.r_[0, ends + 1]), pa.py_buffer(data)
    return pa.LargeListArray.from_arrays(
        rows, pa.LargeStringArray.from_buffers(len(ends), *buffers)
    )


def _split_quoted(text: str, separator: str) -> pa.LargeListArray:
    def lines() -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")

    try:
        return pack_rows(
            csv.reader(lines(), delimiter=separator, skipinitialspace=True, strict=True)
        )
    except csv.Error:  # a stray quote, which must not swallow the lines below it
        return pack_rows(split_line(line.rstrip("\n"), separator) for line in lines())
