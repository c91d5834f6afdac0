"""The sheets of a workbook, and the choice of one."""

import datetime
import io
import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import IO, Any

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import as_text, squeezed
from pathdistill.inputs.files.grid import Grid, pack_rows, text_grid, tidy_grid
from pathdistill.inputs.files.sources import Content
from pathdistill.wording import examples

MAX_CELLS = 50_000_000
_NOTES = re.compile(
    r"notes?|readme|legends?|info(rmation)?|about|descriptions?|contents|key|annotation"
)
_SHEET = re.compile(r"content\.xml|xl/worksheets/[^/]+\.(xml|bin)")
_XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)([ /][^>]*)?>")
_ODS_REPEATS = re.compile(rb'number-(?:rows|columns)-repeated="(\d+)"')


def read_grid(
    content: Content,
    sheet: str | None = None,
    holds_data: Callable[[Grid], bool] | None = None,
    is_choice: bool = False,
) -> Grid:
    """A text file, or a workbook's one sheet of data. `holds_data` can tell it from the others.
    With `is_choice`, the option `sheet` applies to this file."""
    if not content.is_workbook:
        return text_grid(content)
    names, grids = _read_sheets(content, sheet)
    if not (filled := [grid for grid in grids if len(grid)]):
        raise InputError(f"{content.name} is empty" + (f" on sheet {sheet}." if sheet else "."))
    chosen = filled
    for test in (_is_not_notes, holds_data):
        if test and len(chosen) > 1:
            chosen = list(filter(test, chosen)) or chosen
    if len(chosen) > 1:
        fix = "Choose one with `sheet`" if is_choice else "Save the one to use as its own file"
        listed = examples((grid.sheet for grid in chosen), 20)
        raise InputError(f"{content.name} has several sheets of data: {listed}. {fix}.")
    others = examples((grid.sheet for grid in filled if grid is not chosen[0]), 20)
    note = f"Read the sheet {chosen[0].sheet}, and passed over as notes: {others}."
    return replace(chosen[0], sheets=tuple(names), notes=(note,) if others else ())


def sheet_names(content: Content) -> list[str]:
    return _read_sheets(content, "1")[0] if content.is_workbook else []


def _read_sheets(content: Content, wanted: str | None) -> tuple[list[str], list[Grid]]:
    from python_calamine import CalamineError, CalamineWorkbook

    def read(name: str) -> Grid:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        rows = sheet.iter_rows() if sheet.start else ()
        return tidy_grid(content, pack_rows([_text(c) for c in row] for row in rows), "\t", name)

    try:
        _check_area(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content.data))
        names = book.sheet_names
        chosen = names if wanted is None else [find_sheet(names, wanted, content.name)]
        return names, list(map(read, chosen))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"Cannot read the workbook {content.name}: {error}.") from error


def _text(cell: Any) -> str:
    return cell.strftime("%Y-%m-%d") if isinstance(cell, datetime.date) else as_text(cell)


def find_sheet(names: list[str], wanted: str, file: str) -> str:
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {name.strip().casefold(): name for name in names}
    if (name := known.get(str(wanted).strip().casefold())) is None:
        raise InputError(f"{file} has no sheet {wanted!r}. `sheet` can be: {examples(names, 20)}.")
    return name


def _is_not_notes(grid: Grid) -> bool:
    """A sheet of data has at least one column of single words or numbers."""
    columns = (grid.column(i)[:100].to_pylist() for i in range(min(50, grid.extents.max())))
    spaced = ([cell.count(" ") > 1 for cell in cells if cell] for cells in columns)
    terse = any(2 * sum(cells) < len(cells) for cells in spaced)
    return terse and not _NOTES.fullmatch(squeezed(grid.sheet))


def _check_area(content: Content) -> None:
    """A sheet is loaded as one block, so a stray value in a far corner would fill the memory."""
    if not zipfile.is_zipfile(file := io.BytesIO(content.data)):
        return  # The old xls format cannot hold that many cells.
    with zipfile.ZipFile(file) as archive:
        for part in filter(_SHEET.fullmatch, archive.namelist()):
            measure = _ods if part == "content.xml" else _xlsb if part.endswith("bin") else _xlsx
            with archive.open(part) as stream:
                for area, filled in measure(stream):
                    if area > min(MAX_CELLS, max(MAX_CELLS // 10, 20 * filled)):
                        raise InputError(
                            f"A sheet of {content.name} spans {area:,} cells or more. The limit "
                            f"is {MAX_CELLS:,}, or a tenth of that if it is nearly empty. Delete "
                            "any stray values far from the table, or save it as CSV."
                        )


# Each of these gives the area that a sheet's values span so far, and how many values there are.
def _xlsx(stream: IO[bytes]) -> Iterator[tuple[int, int]]:
    height = width = filled = 0
    for chunk in _chunks(stream):
        cells = _XLSX_CELL.findall(chunk)
        for letters in {letters for letters, _ in cells}:
            width = max(width, sum((c - 64) * 26**i for i, c in enumerate(letters[::-1])))
        height, filled = max(height, int(cells[-1][1]) if cells else 0), filled + len(cells)
        yield height * width, filled


def _ods(stream: IO[bytes]) -> Iterator[tuple[int, int]]:
    """Every sheet is loaded at once, so their areas add up."""
    earlier = height = width = filled = row = rows = column = 0
    for chunk in _chunks(stream):
        for kind, attributes in _ODS_TAG.findall(chunk):
            times = int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1
            if not kind:
                earlier, height, width, row = earlier + height * width, 0, 0, 0
            elif kind == b"-row":
                row, rows, column = row + times, times, 0
            else:
                column += times
                if b"value" in attributes or b"formula" in attributes:
                    height, width, filled = row, max(width, column), filled + times * rows
        yield earlier + height * width, filled


def _xlsb(stream: IO[bytes]) -> Iterator[tuple[int, int]]:
    for record in re.findall(rb"\x94\x01\x10(.{16})", stream.read(1024), re.S)[:1]:
        _, last_row, _, last_column = struct.unpack("<4I", record)
        yield (last_row + 1) * (last_column + 1), MAX_CELLS


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    """Pieces of XML that end between tags."""
    rest = b""
    while chunk := stream.read(1 << 22):
        whole, end, rest = (rest + chunk).rpartition(b">")
        yield whole + end
