"""Figures from Python. They are drawn by the report's own script, so the two never differ."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from pathdistill.analysis.run.record import Record
from pathdistill.errors import InputError
from pathdistill.files import replacing
from pathdistill.outputs.file_names import numbered_labels
from pathdistill.outputs.report import assets
from pathdistill.outputs.report.packing import as_json
from pathdistill.outputs.report.view_data import ViewData, first_page, pages
from pathdistill.results.tables import ResultTables
from pathdistill.wording import examples

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FORMATS = ("svg", "png", "pdf")
_PIXELS_PER_MM = 96 / 25.4
_NARROWEST_MM, _WIDEST_MM = 50, 500


@dataclass(frozen=True, eq=False)
class Figure:
    """A figure of a result. It shows itself in a notebook.

    Attributes:
        name: Its name among `Result.figures()`.
        caption: A caption for a manuscript.
        svg: The figure as SVG.
        data: The numbers that it shows.
    """

    name: str
    caption: str
    svg: str = field(repr=False)
    data: pd.DataFrame = field(repr=False)
    _shapes: dict[str, Any] = field(repr=False)  # the marks and their frame
    # Lays them out again for a panel of so many pixels, unless a width was chosen.
    _for_panel: Callable[[float], dict[str, Any]] | None = field(repr=False)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw on matplotlib Axes, laid out for their width. By default, on a new figure's."""
        from pathdistill.outputs.figures import plotting

        if ax and self._for_panel:
            return plotting.plot(self._for_panel(plotting.width_of(ax)), ax)
        return plotting.plot(self._shapes, ax)

    def png(self, dpi: float = 300) -> bytes:
        return self.as_bytes("png", dpi)

    def pdf(self) -> bytes:
        return self.as_bytes("pdf")

    def as_bytes(self, file_format: str, dpi: float = 300) -> bytes:
        if file_format == "svg":
            return self.svg.encode()
        from pathdistill.outputs.figures import plotting

        return plotting.rendered(self._shapes, file_format, dpi)

    def save(self, path: str | os.PathLike[str], *, dpi: float = 300) -> None:
        """As SVG, PNG or PDF, by the name's ending."""
        target = Path(path).expanduser()
        if (ending := target.suffix.lower()[1:]) not in FORMATS:
            raise InputError(f"A figure's name must end in .svg, .png or .pdf, unlike {target}.")
        content = self.as_bytes(ending, dpi)
        try:
            with replacing(target) as unfinished:
                unfinished.write_bytes(content)
        except OSError as error:
            raise InputError(f"Cannot write {target}: {error.strerror}.") from error

    def _repr_svg_(self) -> str:
        return self.svg


class UndrawableError(InputError):
    """The result has nothing to show in this figure."""


class Place(NamedTuple):
    """What a figure is of: a page, and perhaps only one of its lists, by their numbers."""

    page: int
    list: int | None = None


def place_of(record: Record, name: str | None) -> Place:
    """That of a list, or else of an origin."""
    origins, lists = list(pages(record)), [each["name"] for each in record["lists"]]
    if name is None:
        return Place(first_page(record))
    if name in lists:
        return Place(origins.index(record["lists"][lists.index(name)]["origin"]), lists.index(name))
    if name in origins:
        return Place(origins.index(name))
    raise InputError(f"No list is called {name!r}. There are: {examples(lists)}.")


class Artist:
    """Draws the figures of one result, in a JavaScript engine that holds one page at a time."""

    def __init__(self, tables: ResultTables) -> None:
        import dukpy

        self._tables, self._data = tables, ViewData(tables, own_grouping_only=True)
        self._engine = dukpy.JSInterpreter()
        self._engine.evaljs(assets.script("headless.js"))
        self._call("openStudy", as_json(self._data.block(0)))
        self._open_page: int | None = None

    def names(self, place: Place) -> dict[str, str]:
        """The possible figures, and what each is of: a list, a page, a ranking or the study."""
        self._open(place.page)
        return self._call("listFigures", place.list)

    def draw(self, name: str, place: Place, width: float | None, **options: Any) -> Figure:
        given = {key: value for key, value in options.items() if value is not None}
        drawn = self.marks(name, place, given | _width_option(width))
        for_panel = None if width else partial(_for_panel, self._tables, name, place, given)
        data, shapes = pd.DataFrame(drawn["data"]), {key: drawn[key] for key in ("marks", "frame")}
        return Figure(name, drawn["caption"], drawn["svg"], data, shapes, for_panel)

    def marks(self, name: str, place: Place, options: dict[str, Any]) -> dict[str, Any]:
        self._open(place.page)
        drawn = self._call("drawByName", name, {"list": place.list, **options})
        if "refusal" in drawn:
            raise UndrawableError(drawn["refusal"])
        return drawn

    def results(self, place: Place | None) -> str:
        """The results paragraph of a page or, with several and no `place`, of their comparison."""
        self._open(place.page if place else first_page(self._tables.record))
        return self._call("resultsText", place is None)

    def _open(self, page: int) -> None:
        if page != self._open_page:
            self._call("openPage", page, as_json(self._data.block(page + 1)))
            self._open_page = page

    def _call(self, function: str, *arguments: Any) -> Any:
        code = f'modules["headless.js"].{function}(...dukpy.values)'
        return self._engine.evaljs(code, values=arguments)


def _for_panel(
    tables: ResultTables, name: str, place: Place, options: dict[str, Any], width: float
) -> dict[str, Any]:
    return Artist(tables).marks(name, place, options | {"width": width})


def figure_formats(figures: str | Iterable[str] | None) -> list[str]:
    """The formats asked for, as in "svg,pdf" or ["svg", "pdf"]."""
    names = figures.split(",") if isinstance(figures, str) else figures or ()
    formats = list(dict.fromkeys(str(name).strip().lower() for name in names))
    if unknown := [name for name in formats if name not in FORMATS]:
        raise InputError(f"`figures` takes svg, png and pdf, not {unknown[0]!r}.")
    return formats


def every_figure(tables: ResultTables, width: float | None) -> dict[str, Figure]:
    """All that can be drawn, by the stem of its file's name."""
    artist, record = Artist(tables), tables.record
    figures: dict[str, Figure] = {}
    origins = pages(record)
    labels = numbered_labels(origins)
    for page, numbers in enumerate(origins.values()):
        prefix = f"{labels[page]}_" if len(origins) > 1 else ""
        for name, subject in artist.names(Place(page)).items():
            places = {name if subject == "study" else prefix + name: Place(page)}
            if subject == "list" and len(numbers) > 1:
                places = {
                    f"{prefix}{record['lists'][n]['direction']}_{name}": Place(page, n)
                    for n in numbers
                }
            for stem in places.keys() - figures.keys():
                with suppress(UndrawableError):
                    figures[stem] = artist.draw(name, places[stem], width)
    return dict(sorted(figures.items()))


def _width_option(width: float | None) -> dict[str, float]:
    if width is None:
        return {}
    if not isinstance(width, Real) or not _NARROWEST_MM <= float(width) <= _WIDEST_MM:
        raise InputError(
            f"A figure's width is in millimetres, from {_NARROWEST_MM} to {_WIDEST_MM}, "
            f"not {width!r}."
        )
    return {"width": float(width) * _PIXELS_PER_MM}
