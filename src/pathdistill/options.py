"""Every option of an analysis, defined once: its type, default, limits and help.

The flags, the API's fields, the form's defaults and the manual's table are made from `OPTIONS`.
A message names an option as Python spells it, in backticks: `max_size`, or `direction="both"`.
Each front end then puts its own control in that place, as `as_flags` does for a terminal.
"""

import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Annotated, Any, Literal, TypeAlias, TypedDict, get_args, get_origin

from pathdistill.errors import InputError

Direction: TypeAlias = Literal["each", "both", "up", "down"]
Ids: TypeAlias = Literal["auto", "as-is"]
Method: TypeAlias = Literal["themes", "enrichment", "weighted", "membership", "goslim", "ppi"]
RankMethod: TypeAlias = Literal["combined", "directional", "network", "gsea"]
LIST_METHODS = ("themes", "enrichment", "weighted")  # these group one list's pathways
DE_NOVO_METHODS = ("membership", "goslim", "ppi")  # these cluster all pathways, whatever the list
Linkage: TypeAlias = Literal["ward", "average", "complete", "single"]
Topic: TypeAlias = Literal[
    "data", "causes", "table", "tests", "concepts", "tree", "walk", "samples", "work"
]
FileOrData: TypeAlias = str | os.PathLike[str] | Iterable[Any]
Label: TypeAlias = str | int  # a name, or the number of a column, sheet, taxon or group
ByInput: TypeAlias = Label | Mapping[Any, Label | None]  # for all the inputs, or for each by name


@dataclass(frozen=True)
class Option:
    topic: Topic
    label: str  # of its field in the app
    help: str
    default: Any = None
    unset: str = ""  # what happens without the option, where no one value says it
    least: float = -math.inf
    most: float = math.inf
    metavar: str | None = None
    # These are read off the option's line in `Options`.
    name: str = ""
    type: Any = str
    choices: tuple[str, ...] = ()
    kinds: tuple[Any, ...] = ()  # the classes that a value may have

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"

    @property
    def shown_default(self) -> str:
        return self.unset or (
            "" if self.default is None or self.type is bool else str(self.default)
        )

    @property
    def is_by_input(self) -> bool:
        return Mapping in self.kinds

    def checked(self, value: Any) -> Any:
        """The value as a plain Python object, if it has the option's type and is within limits."""
        if self.is_by_input and isinstance(value, Mapping):
            one = replace(self, kinds=tuple(kind for kind in self.kinds if kind is not Mapping))
            return {str(k): v if v is None else one.checked(v) for k, v in value.items()}
        if self.type is bool:
            return checked_switch(self.name, value)
        if self.choices:
            fits = isinstance(value, str) and value in self.choices
            wanted = f"one of {', '.join(self.choices)}"
        elif self.type in (int, float):
            kind, noun = (Integral, "a whole number") if self.type is int else (Real, "a number")
            fits = isinstance(value, kind) and self.least <= float(value) <= self.most
            wanted = f"{noun} {self.limits}"
        elif Iterable in self.kinds:
            fits = isinstance(value, self.kinds) and not isinstance(value, bytes)
            wanted = "a name, a path or the data itself" if os.PathLike in self.kinds else "names"
        else:
            fits = isinstance(value, (str, Integral) if int in self.kinds else str)
            wanted = "a name or a number" if int in self.kinds else "text"
        if not fits or isinstance(value, bool):
            raise InputError(f"`{self.name}` must be {wanted}, not {value!r:.80}.")
        return value if Iterable in self.kinds else self.type(value)

    @property
    def limits(self) -> str:
        if self.least == _ABOVE_ZERO:
            return f"above 0 and at most {self.most:g}"
        if self.most == math.inf:
            return f"of at least {self.least:g}"
        return f"from {self.least:g} to {self.most:,}"


_ABOVE_ZERO = 1e-300


def checked_switch(name: str, value: Any) -> bool:
    """NumPy's truth values will do too. The text "false" would count as true."""
    if isinstance(value, bool) or repr(value) in ("np.True_", "np.False_"):
        return bool(value)
    raise InputError(f"`{name}` must be True or False, not {value!r:.80}.")


def _column(label: str, holds: str) -> Option:
    return Option("table", label, f"The table's column {holds}.", metavar="NAME")


# fmt: off
# The options come in small groups, from which each function takes those that it uses.
class _Sets(TypedDict, total=False):
    sources: Annotated[str | Iterable[str] | None, Option(
        "data", "Collections", "The installed collections to test. +A adds to the default ones, "
        "-A takes from them, and default names them.", unset="all but the opt-in ones",
        metavar="A,B")]
    gmt: Annotated[FileOrData | None, Option(
        "data", "Your gene sets", "Your own gene sets. They are used alone unless `sources` is "
        "given too.", metavar="FILE")]
    species: Annotated[Label | None, Option(
        "data", "Species", "The organism of the genes, by name or NCBI taxon.",
        unset="from the identifiers", metavar="NAME|TAXON")]


class _Genes(_Sets, total=False):
    orthologs: Annotated[bool | None, Option(
        "data", "Use human orthologs", "Map the genes to human, and test the human data.", False)]
    ids: Annotated[Ids | None, Option(
        "data", "Identifiers", "With as-is, text is matched exactly, for any organism.", "auto")]


class _Network(TypedDict, total=False):
    network: Annotated[FileOrData | None, Option(
        "data", "Network", "An installed network, or a file of pairs or SIF.",
        unset="STRING", metavar="NAME|FILE")]
    go_everywhere: Annotated[bool | None, Option(
        "data", "GO in every method", "Keep GO in the network test and in weighted and de novo "
        "grouping, which it slows.", False, unset="only if `sources` names every collection")]


class _Regulons(TypedDict, total=False):
    regulons: Annotated[FileOrData | None, Option(
        "causes", "Regulons", "Signed, weighted targets in place of the built-in causes: an "
        "installed name, or a file.", unset="the built-in causes", metavar="NAME|FILE")]


class _Rows(TypedDict, total=False):
    gene_column: Annotated[ByInput | None, _column("Gene column", "of genes")]
    group_column: Annotated[ByInput | None, _column("Group column", "of list names, or none")]


class _Layout(_Rows, total=False):
    format: Annotated[ByInput | None, Option(
        "table", "Table format", "The tool that wrote the table, or none.",
        unset="from its columns", metavar="NAME")]
    sheet: Annotated[ByInput | None, Option(
        "table", "Sheet", "The sheet of a workbook.", metavar="NAME")]
    p_column: Annotated[ByInput | None, _column("P-value column", "of adjusted p-values, or none")]


class _Measures(_Layout, total=False):
    effect_column: Annotated[ByInput | None, _column(
        "Effect column", "of fold changes, or none")]
    score_column: Annotated[ByInput | None, _column(
        "Score column", "of statistics to rank by")]
    abundance_column: Annotated[ByInput | None, _column(
        "Abundance column", "of mean expression, which every test allows for, or none")]
    whole: Annotated[bool | Mapping[Any, bool | None] | None, Option(
        "table", "The table is whole", "The table holds every measured gene, though it may look "
        "cut down.", False)]


class _Cut(TypedDict, total=False):
    max_p: Annotated[float | None, Option(
        "table", "Largest p-value", "Take all the rows up to this adjusted p-value.", 0.05,
        least=_ABOVE_ZERO, most=1)]
    min_effect: Annotated[float | None, Option(
        "table", "Smallest effect", "Take only rows with at least this absolute log2 fold change.",
        least=0)]
    top: Annotated[int | None, Option(
        "table", "Best genes", "Take the best N genes.", least=1, metavar="N")]
    direction: Annotated[Direction | None, Option(
        "table", "Direction", "With each, raised and lowered genes are two lists; both pools them.",
        unset="each; up for markers")]


class _Contrast(TypedDict, total=False):
    contrast: Annotated[str | None, Option(
        "table", "Contrast", "What \"up\" means, for figures and paragraphs.",
        unset="from the table", metavar="TEXT")]


class _Sizes(TypedDict, total=False):
    min_size: Annotated[int | None, Option(
        "tests", "Smallest pathway", "The fewest background genes that a tested pathway has.", 5,
        least=0)]
    max_size: Annotated[int | None, Option(
        "tests", "Largest pathway", "The most background genes that a tested pathway has.", 500,
        least=1)]
    paper: Annotated[bool | None, Option(
        "tests", "Published settings", "Use the papers' settings for the options not given.",
        False)]


class _Alpha(TypedDict, total=False):
    alpha: Annotated[float | None, Option(
        "tests", "Significance level", "The largest q-value that counts as significant.", 0.05,
        least=_ABOVE_ZERO, most=1)]


class _Method(TypedDict, total=False):
    method: Annotated[Method | None, Option(
        "concepts", "Group by", "How pathways are grouped into concepts.", "themes")]


class TreeOptions(_Genes, _Network, _Sizes, total=False):
    clusters: Annotated[int | None, Option(
        "tree", "Clusters", "Cut the de novo tree into K clusters.", 100, least=1, metavar="K")]
    similarity: Annotated[float | None, Option(
        "tree", "Similarity", "Cut the de novo tree at this Jaccard similarity instead.",
        least=0, most=1, metavar="J")]
    linkage: Annotated[Linkage | None, Option(
        "tree", "Linkage", "How the de novo tree joins clusters.", "ward",
        unset="ward; average with `similarity`")]


class _Restart(TypedDict, total=False):
    restart: Annotated[float | None, Option(
        "walk", "Restart probability", "The chance that the walk restarts at each step.", 0.5,
        least=0.01, most=1, metavar="R")]


class _Walk(_Network, _Restart, total=False):
    null: Annotated[Literal["degree", "uniform"] | None, Option(
        "walk", "Network null", "How the network test draws its random lists.", "degree")]
    tail: Annotated[Literal["true", "normal"] | None, Option(
        "walk", "Network tail", "The network test's p-value. The published one is normal.", "true")]


class _Control(TypedDict, total=False):
    control: Annotated[Label | None, Option(
        "samples", "Control group", "The group of samples that the others are compared with.",
        unset="from its name, or a table's signs", metavar="NAME")]


class _Rank(_Control, _Restart, total=False):
    rank_method: Annotated[RankMethod | None, Option(
        "samples", "Whole-table test", "How a whole table is tested.", "combined")]
    permutations: Annotated[int | None, Option(
        "samples", "Permutations", "The shuffles of sample labels, or GSEA's.", 1000,
        least=100, most=20_000)]
    seed: Annotated[int | None, Option(
        "samples", "Seed", "The seed of the shuffles.", 0, least=0, most=2**32)]


class _Jobs(TypedDict, total=False):
    jobs: Annotated[int | None, Option(
        "work", "Jobs", "Work on N lists at once.", 1, least=1, most=1024, metavar="N")]
# fmt: on


class ReadingOptions(_Genes, _Measures, _Cut): ...


class OverlapOptions(ReadingOptions, _Sizes, _Alpha, _Jobs): ...


class CauseOptions(ReadingOptions, _Regulons, _Control, _Contrast): ...


class SampleOptions(_Genes, _Rows, _Regulons, _Sizes): ...


class DistillOptions(_Sets, _Layout, _Alpha, _Contrast): ...


class WholeTableOptions(OverlapOptions, CauseOptions, _Walk, _Rank): ...


class Options(WholeTableOptions, _Method, TreeOptions):
    """All of them, since concepts rest on every test. None stands for the default."""


def _described(name: str, annotation: Any) -> Option:
    optional, option = get_args(annotation)
    first, *_ = kinds = get_args(optional)
    if get_origin(first) is Literal:
        return replace(option, name=name, choices=get_args(first))
    return replace(option, name=name, type=first, kinds=tuple(get_origin(k) or k for k in kinds))


_ALL = [_described(name, each) for name, each in Options.__annotations__.items()]
OPTIONS = {o.name: o for o in sorted(_ALL, key=lambda o: get_args(Topic).index(o.topic))}

# The arguments that are not options, but that messages name in the same way.
ARGUMENT_LABELS = {
    "background": "Background",
    "matrix": "Expression matrix",
    "groups": "Sample groups",
    "analyses": "Analyses",
    "figures": "Figures",
    "by": "Cluster by",
}
_MENTION = re.compile(rf"`({'|'.join([*OPTIONS, *ARGUMENT_LABELS])})(?:=(\"[^\"`]*\"|[^`\s]+))?`")


def checked(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were given a value, each within its limits."""
    if unknown := sorted(options.keys() - OPTIONS.keys()):
        from difflib import get_close_matches

        meant = "".join(f". Did you mean {n}?" for n in get_close_matches(unknown[0], OPTIONS, 1))
        raise TypeError(f"Unknown option: {', '.join(unknown)}{meant}")
    return {
        name: OPTIONS[name].checked(value) for name, value in options.items() if value is not None
    }


def as_flags(message: str) -> str:
    """The message with its options spelled as on the command line."""

    def flag(mention: re.Match[str]) -> str:
        name, value = mention[1].replace("_", "-"), (mention[2] or "True").strip('"')
        return f"--{name}" if value == "True" else f"--{name} {value}"

    return _MENTION.sub(flag, message)
