"""The files of a saved result, each with the function that writes it."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from pathdistill.outputs.figures.figure import Figure, every_figure
from pathdistill.outputs.files.exports import exports
from pathdistill.outputs.files.folder import Writer
from pathdistill.outputs.files.tables import main_tables
from pathdistill.outputs.files.tsv import tsv
from pathdistill.outputs.files.workbook import write_workbook
from pathdistill.outputs.report.page import report_pieces
from pathdistill.results.archive import ARCHIVE, write_archive
from pathdistill.results.tables import ResultTables


def contents(
    tables: ResultTables, figure_formats: Sequence[str] = (), figure_width: float | None = None
) -> dict[str, Writer]:
    """Nothing but the figures is worked out until its writer is called."""
    figures = every_figure(tables, figure_width) if figure_formats else {}
    pieces: dict[str, Callable[[], Iterable[bytes]]] = {
        "report.html": partial(report_pieces, tables),
        **{
            f"{name}.tsv": partial(tsv, table, for_spreadsheets=True)
            for name, table in main_tables(tables).items()
        },
        **{name: partial(_encoded, text) for name, text in exports(tables).items()},
    }
    record = partial(
        _encoded, lambda: json.dumps(tables.record, indent=2, ensure_ascii=False) + "\n"
    )
    return {
        "results.xlsx": partial(write_workbook, tables),
        **{name: partial(_write, make) for name, make in pieces.items()},
        **{
            f"figures/{stem}.{ending}": partial(_write_figure, figure, ending)
            for stem, figure in figures.items()
            for ending in figure_formats
        },
        ARCHIVE: partial(write_archive, tables),
        "run.json": partial(_write, record),
    }


def _write(pieces: Callable[[], Iterable[bytes]], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(pieces())


def _write_figure(figure: Figure, ending: str, path: Path) -> None:
    path.write_bytes(figure.as_bytes(ending))


def _encoded(text: Callable[[], str]) -> list[bytes]:
    return [text().encode(errors="replace")]  # a file's name need not be valid Unicode
