"""Messages, progress and tables on the terminal. Users' text is never read as markup or control."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pathdistill.errors import InputError
from pathdistill.files import replacing
from pathdistill.options import as_flags
from pathdistill.progress import Progress

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import Console
    from rich.table import Table

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_ROWS_ON_A_SCREEN = 25
_SAMPLES_ON_A_SCREEN = 6
_RESULT_COLUMNS = (
    *("list", "concept", "cluster", "name", "source", "overlap", "size"),
    *("z", "direction", "p_value", "q_value", "genes"),
)


def printable(text: str) -> str:
    return _CONTROL.sub("?", text)


def say(text: str) -> None:
    print(printable(as_flags(text)), file=sys.stderr)


def console() -> "Console":
    from rich.console import Console

    return Console(
        markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else 120
    )


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Bars on a terminal. In a log, a line when a task starts and at each further quarter."""
    if not sys.stderr.isatty():
        quarters: dict[str, int] = {}

        def log(task: str, done: int, total: int) -> None:
            quarter = 4 * done // total if total >= 100 else 0
            if quarters.get(task) != quarter:
                quarters[task] = quarter
                say(f"{task}: {done:,} of {total:,}" if quarter else f"{task} ...")

        yield log
        return

    from rich import progress
    from rich.console import Console

    label = progress.TextColumn("{task.description}", markup=False)
    columns = (
        label,
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def update(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(printable(task), total=None)
            bars.update(tasks[task], completed=done, total=total or None)

        yield update


def write_table(frame: "pd.DataFrame", output: Path | None) -> None:
    """TSV to a file or a pipe; on a terminal, a readable table."""
    from pathdistill.outputs.files.tsv import tsv

    if output is None and sys.stdout.isatty():
        _show(frame)
    elif output is None or str(output) == "-":
        sys.stdout.buffer.writelines(tsv(frame))
        sys.stdout.buffer.flush()
    elif output.exists() and not output.is_file():  # a device or a named pipe
        with output.open("wb") as stream:
            stream.writelines(tsv(frame))
    else:
        try:
            with replacing(output.resolve()) as partial, partial.open("wb") as file:
                file.writelines(tsv(frame))
        except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
            raise InputError(f"Cannot write {output}: {error.strerror}.") from error


def grid(headers: Iterable[str], rows: Iterable[Iterable[Any]], wide: Iterable[str]) -> "Table":
    """A table of one line per row. The `wide` columns share the width that is left."""
    from rich.table import Table

    wide = set(wide)
    table = Table(box=None, pad_edge=False, expand=bool(wide), header_style="bold")
    for header in headers:
        table.add_column(
            header, no_wrap=True, overflow="ellipsis", ratio=1 if header in wide else None
        )
    for row in rows:
        table.add_row(*map(_cell, row))
    return table


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return "" if value != value else f"{value:.2g}" if abs(value) < 10 else f"{value:.0f}"
    return printable(str(value)).replace("\n", " ")


def _show(frame: "pd.DataFrame") -> None:
    if "pathway_id" not in frame:
        console().print(grid(frame.columns, frame.itertuples(index=False), []))
        return
    if "p_value" not in frame and "cluster" not in frame:  # the samples' scores
        shown = frame.iloc[:_ROWS_ON_A_SCREEN, 1 : 2 + _SAMPLES_ON_A_SCREEN]
        console().print(grid(shown.columns, shown.itertuples(index=False), ["name"]))
        say(f"Showing a corner of {len(frame):,} rows. -o FILE, or a pipe, gets the whole table.")
        return
    # Results run to thousands of rows, so show the best of each list, or each group's first.
    groups = [column for column in ("list", "concept", "cluster") if column in frame]
    shown = frame.drop_duplicates(groups) if set(groups) - {"list"} else frame
    if "list" in frame and len(frame):
        each = max(_ROWS_ON_A_SCREEN // frame["list"].nunique(), 3)
        shown = shown.groupby("list", sort=False).head(each).head(4 * _ROWS_ON_A_SCREEN)
    else:
        shown = shown.head(_ROWS_ON_A_SCREEN)
    spare = () if console().width >= 120 else ("source", "size", "p_value", "z")
    shown = shown[[c for c in _RESULT_COLUMNS if c in frame and c not in spare]]
    console().print(grid(shown.columns, shown.itertuples(index=False), ["name", "genes"]))
    say(f"Showing {len(shown):,} of {len(frame):,} rows. -o FILE, or a pipe, gets the whole table.")
