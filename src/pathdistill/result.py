"""A result: its tables, with the ways to save and show them."""

import os
from collections.abc import Iterable
from dataclasses import fields
from numbers import Integral
from pathlib import Path

from pathdistill.analysis.run.private_paths import remember_locations
from pathdistill.errors import InputError
from pathdistill.options import DE_NOVO_METHODS
from pathdistill.outputs.figures.figure import Artist, Figure, figure_formats, place_of
from pathdistill.outputs.files.contents import contents
from pathdistill.outputs.files.folder import last_whole, write_folder
from pathdistill.outputs.report.page import headline, report_pieces, summary_html
from pathdistill.outputs.text.methods_text import methods_paragraph
from pathdistill.results.archive import ARCHIVE, read_archive
from pathdistill.results.tables import ResultTables
from pathdistill.wording import series


class Result(ResultTables):
    """What `run` found."""

    @classmethod
    def of(cls, tables: ResultTables) -> "Result":
        return cls(**{each.name: getattr(tables, each.name) for each in fields(tables)})

    def save(
        self,
        folder: str | os.PathLike[str],
        figures: str | Iterable[str] | None = None,
        *,
        figure_width: float | None = None,
    ) -> None:
        """Write the tables, the report and the exports, replacing only an earlier result's.

        Args:
            folder: Where to write. It is made if need be.
            figures: Also write every figure to `figures/` in these formats: "svg,pdf,png".
            figure_width: The width of those figures, in millimetres.

        Example:
            >>> result.save("results", figures=["svg", "pdf"], figure_width=180)
        """
        files = contents(self, figure_formats(figures), figure_width)
        write_folder(Path(folder).expanduser(), files)
        remember_locations(self.locations)

    def figures(self, list_name: str | None = None) -> list[str]:
        """The names of the figures that can be drawn from this result."""
        return list(Artist(self).names(place_of(self.record, list_name)))

    def figure(
        self,
        name: str = "concepts",
        *,
        list_name: str | None = None,
        method: str | None = None,
        clusters: int | None = None,
        concept: int | None = None,
        pathway: str | None = None,
        top: int | None = None,
        centre: bool = True,
        width: float | None = None,
    ) -> Figure:
        """One of the report's figures, to show in a notebook, to plot, or to save.

        Args:
            name: One of `figures()`.
            list_name: Which list, or which table's raised and lowered lists together. By default
                the first that was analysed.
            method: How pathways are grouped. By default as in the run.
            clusters: Where the tree of a de novo method is cut.
            concept: Limit the figure to this concept's pathways or genes.
            pathway: The id of the pathway whose running score is drawn. By default the best.
            top: How many concepts, pathways or genes to show.
            centre: In a heat map, subtract each row's mean.
            width: In millimetres. The figure is laid out for it, so that its text stays legible.

        Example:
            >>> result.figure("dotplot", top=15, width=85).save("dotplot.pdf")
        """
        numbers = {"concept": concept, "top": top}
        for key, value in numbers.items():
            if not isinstance(value, Integral | None):
                raise InputError(f"{key} must be one whole number, not {value!r}.")
        options = {key: int(value) for key, value in numbers.items() if value is not None}
        grouping = method or self.record["options"]["method"]
        if clusters is not None and grouping not in DE_NOVO_METHODS:
            raise InputError(
                f"Only the de novo methods take `clusters`: {series([*DE_NOVO_METHODS])}."
            )
        artist, place = Artist(self.regrouped(grouping, clusters)), place_of(self.record, list_name)
        return artist.draw(name, place, width, pathway=pathway, centre=centre, **options)

    def methods(self) -> str:
        """A paragraph for a manuscript: versions, data dates, background and citations."""
        return methods_paragraph(self)

    def results(self, origin: str | None = None) -> str:
        """A paragraph for a manuscript that states what was found: in one table or list, or by
        default across them all."""
        place = None if origin is None else place_of(self.record, origin)
        return Artist(self).results(place)

    def html(self) -> str:
        """The whole report, as `save` writes it."""
        return b"".join(report_pieces(self)).decode()

    def __repr__(self) -> str:
        return f"<Result: {headline(self)}>"

    def _repr_html_(self) -> str:
        return summary_html(self)


def load_result(folder: str | os.PathLike[str]) -> Result:
    """Open a folder that `run` or `Result.save` wrote. It needs no reference data."""
    path = Path(folder).expanduser()
    return Result.of(read_archive(path if path.is_file() else last_whole(path, ARCHIVE)))
