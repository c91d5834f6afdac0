"""Draws a figure's marks with matplotlib. frontend/drawing/drawing.js defines the marks."""

import io
import threading
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.text import Text

_PIXELS_PER_INCH = 96
# Text was measured in Helvetica, whose letters these fonts match in width.
_MATCHING_FONTS = ("Arial", "Liberation Sans", "Arimo", "Nimbus Sans", "Helvetica")
_OWN_FONT, _OWN_FONT_SCALE = "DejaVu Sans", 0.87  # matplotlib's own is wider
_ALIGNMENTS = {0: "left", 0.5: "center", 1: "right"}
_ONE_AT_A_TIME = threading.Lock()  # matplotlib's settings are shared by all threads


def width_of(ax: Axes) -> float:
    """In the figure's pixels, of which an inch has 96."""
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    return box.width / ax.figure.dpi * _PIXELS_PER_INCH


def rendered(shapes: dict[str, Any], file_format: str, dpi: float) -> bytes:
    # Journals ask for embedded TrueType fonts. With no date, equal figures give equal files.
    with _ONE_AT_A_TIME, mpl.rc_context({"pdf.fonttype": 42, "savefig.bbox": None}):
        figure, content = Figure(figsize=_inches(shapes["frame"])), io.BytesIO()
        plot(shapes, figure.add_axes((0, 0, 1, 1)))
        metadata = {"CreationDate": None} if file_format == "pdf" else None
        figure.savefig(content, format=file_format, dpi=dpi, metadata=metadata, facecolor="white")
    return content.getvalue()


def plot(shapes: dict[str, Any], ax: Axes | None) -> Axes:
    frame = shapes["frame"]
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=_inches(frame)).add_axes((0, 0, 1, 1))
    ax.set_xlim(frame["x"], frame["x"] + frame["width"])
    ax.set_ylim(frame["y"] + frame["height"], frame["y"])
    ax.set_aspect("equal", anchor="N")
    ax.set_axis_off()

    outlined = [mark for mark in shapes["marks"] if mark["kind"] != "text"]
    collection = PathCollection(
        [_path(mark) for mark in outlined],
        facecolors=[mark.get("fill") or "none" for mark in outlined],
        edgecolors=[mark.get("stroke") or "none" for mark in outlined],
        linestyles=[(0, (4, 3)) if mark.get("dashed") else "solid" for mark in outlined],
        snap=False,
    )
    ax.add_collection(collection, autolim=False)
    texts = [_text(ax, mark) for mark in shapes["marks"] if mark["kind"] == "text"]
    ax.add_artist(_Sizer(collection, [mark["weight"] for mark in outlined], texts))
    return ax


class _Sizer(Artist):
    """Matplotlib sizes text and lines in points. This keeps them in proportion to the shapes,
    whatever size a layout gives the Axes later.
    """

    zorder = 0  # so that it acts before the marks are drawn

    def __init__(self, shapes: PathCollection, weights: list[float], texts: list[Text]) -> None:
        super().__init__()
        self._shapes, self._weights = shapes, weights
        self._sizes = [(text, float(text.get_fontsize())) for text in texts]
        self.set_in_layout(False)

    def draw(self, renderer: Any) -> None:
        origin, one = self.get_transform().transform([(0, 0), (1, 0)])[:, 0]
        points = (one - origin) / renderer.points_to_pixels(1)
        self._shapes.set_linewidth([weight * points for weight in self._weights])
        for text, size in self._sizes:
            text.set_fontsize(size * points)


def _inches(frame: dict[str, float]) -> tuple[float, float]:
    scale = frame["scale"] / _PIXELS_PER_INCH
    return frame["width"] * scale, frame["height"] * scale


def _path(mark: dict[str, Any]) -> Path:
    if mark["kind"] == "line":
        return Path(mark["points"])
    x, y, width, height, radius = (mark[key] for key in ("x", "y", "width", "height", "radius"))
    if radius and abs(width - 2 * radius) < 1e-6:
        return Path.circle((x + radius, y + radius), radius)
    style = BoxStyle("round", pad=0, rounding_size=radius) if radius else BoxStyle("square", pad=0)
    return style(x, y, width, height, 1)  # type: ignore[operator]


def _text(ax: Axes, mark: dict[str, Any]) -> Text:
    fonts = _fonts()
    return ax.text(
        mark["x"],
        mark["y"],
        "".join(letter if letter.isprintable() else " " for letter in mark["text"]),
        color=mark["fill"],
        fontfamily=fonts,
        fontsize=mark["size"] * (_OWN_FONT_SCALE if fonts[0] == _OWN_FONT else 1),
        fontweight="bold" if mark.get("bold") else "normal",
        fontstyle="italic" if mark.get("italic") else "normal",
        horizontalalignment=_ALIGNMENTS[mark["align"]],
        verticalalignment="baseline",
        rotation=90 if mark["upright"] else 0,
        rotation_mode="anchor",
        parse_math=False,  # a "$" in a name is only a "$"
        usetex=False,
        in_layout=False,
    )


@cache
def _fonts() -> list[str]:
    """The last of them supplies any letter that the first lacks."""
    installed = {font.name for font in fontManager.ttflist}
    return [*[name for name in _MATCHING_FONTS if name in installed][:1], _OWN_FONT]
