"""Every option of an analysis, defined once: its type, default, limits and help.

The flags, the API's fields, the form's defaults and the manual's table are made from `OPTIONS`.
A message names an option as Python spells it, in backticks: `max_size`, or `direction="both"`.
Each front end then puts its own control in that place, as `as_flags` does for a terminal.
"""

import math
import re
from collections.abc import Mapping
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
    "data", "table", "tests", "concepts", "tree", "walk", "samples", "causes", "work"
]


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
    # These three are read off the option's line in `Options`.
    name: str = ""
    type: Any = str
    choices: tuple[str, ...] = ()

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"

    @property
    def shown_default(self) -> str:
        return self.unset or (
            "" if self.default is None or self.type is bool else str(self.default)
        )

    def checked(self, value: Any) -> Any:
        """The value as a plain Python object, if it is within the option's limits."""
        if self.choices and value not in self.choices:
            choices = ", ".join(self.choices)
            raise InputError(f"`{self.name}` must be one of {choices}, not {value!r}.")
        if self.type in (int, float):
            kind, noun = (Integral, "a whole number") if self.type is int else (Real, "a number")
            if not isinstance(value, kind) or not self.least <= float(value) <= self.most:
                raise InputError(f"`{self.name}` must be {noun} {self.limits}, not {value!r}.")
        return self.type(value) if self.type in (int, float, bool) else value

    @property
    def limits(self) -> str:
        if self.least == _ABOVE_ZERO:
            return f"above 0 and at most {self.most:g}"
        if self.most == math.inf:
            return f"of at least {self.least:g}"
        return f"from {self.least:g} to {self.most:,}"


_ABOVE_ZERO = 1e-300


def _column(label: str, holds: str) -> Option:
    return Option("table", label, f"The table's column {holds}.", metavar="NAME")


# fmt: off
class Options(TypedDict, total=False):
    """The keyword arguments that every analysis takes. None stands for the default."""

    sources: Annotated[Any, Option(
        "data", "Collections", "The installed collections to test.",
        unset="all but the opt-in ones", metavar="A,B")]
    gmt: Annotated[Any, Option(
        "data", "Your gene sets", "Your own gene sets. They are used alone unless `sources` is "
        "given too.", metavar="FILE")]
    network: Annotated[Any, Option(
        "data", "Network", "An installed network, or a file of pairs or SIF.",
        unset="STRING", metavar="NAME|FILE")]
    regulons: Annotated[Any, Option(
        "causes", "Regulons", "Signed, weighted targets in place of the built-in causes: an "
        "installed name, or a file.", metavar="NAME|FILE")]
    species: Annotated[str | None, Option(
        "data", "Species", "The organism of the genes, by name or NCBI taxon.",
        unset="from the identifiers", metavar="NAME|TAXON")]
    orthologs: Annotated[bool | None, Option(
        "data", "Use human orthologs", "Map the genes to human, and test the human data.", False)]
    ids: Annotated[Ids | None, Option(
        "data", "Identifiers", "With as-is, text is matched exactly, for any organism.", "auto")]
    go_everywhere: Annotated[bool | None, Option(
        "data", "GO in every method", "Keep GO in the network test and in weighted and de novo "
        "grouping, which it slows.", False, unset="only if `sources` is given")]

    format: Annotated[str | None, Option(
        "table", "Table format", "The tool that wrote the table, or none.",
        unset="from its columns", metavar="NAME")]
    sheet: Annotated[str | None, Option(
        "table", "Sheet", "The sheet of a workbook.", metavar="NAME")]
    gene_column: Annotated[str | None, _column("Gene column", "of genes")]
    p_column: Annotated[str | None, _column("P-value column", "of adjusted p-values, or none")]
    effect_column: Annotated[str | None, _column("Effect column", "of fold changes, or none")]
    score_column: Annotated[str | None, _column("Score column", "of statistics to rank by")]
    abundance_column: Annotated[str | None, _column(
        "Abundance column", "of mean expression, which every test allows for, or none")]
    group_column: Annotated[str | None, _column("Group column", "of list names, or none")]
    whole: Annotated[bool | None, Option(
        "table", "The table is whole", "The table holds every measured gene, though it may look "
        "cut down.", False)]
    max_p: Annotated[float | None, Option(
        "table", "Largest p-value", "Take all the rows up to this adjusted p-value.", 0.05,
        least=_ABOVE_ZERO, most=1)]
    min_effect: Annotated[float | None, Option(
        "table", "Smallest effect", "Take only rows with at least this absolute log fold change.",
        least=0)]
    top: Annotated[int | None, Option(
        "table", "Best genes", "Take the best N genes.", least=1, metavar="N")]
    direction: Annotated[Direction | None, Option(
        "table", "Direction", "With each, raised and lowered genes are two lists; both pools them.",
        unset="each; up for markers")]
    contrast: Annotated[str | None, Option(
        "table", "Contrast", "What \"up\" means, for figures and paragraphs.",
        unset="from the table", metavar="TEXT")]

    min_size: Annotated[int | None, Option(
        "tests", "Smallest pathway", "The fewest background genes that a tested pathway has.", 5,
        least=0)]
    max_size: Annotated[int | None, Option(
        "tests", "Largest pathway", "The most background genes that a tested pathway has.", 500,
        least=1)]
    alpha: Annotated[float | None, Option(
        "tests", "Significance level", "The largest q-value that counts as significant.", 0.05,
        least=_ABOVE_ZERO, most=1)]
    paper: Annotated[bool | None, Option(
        "tests", "Published settings", "Use the papers' settings for the options not given.",
        False)]

    method: Annotated[Method | None, Option(
        "concepts", "Group by", "How pathways are grouped into concepts.", "themes")]

    clusters: Annotated[int | None, Option(
        "tree", "Clusters", "Cut the de novo tree into K clusters.", 100, least=1, metavar="K")]
    similarity: Annotated[float | None, Option(
        "tree", "Similarity", "Cut the de novo tree at this Jaccard similarity instead.",
        least=0, most=1, metavar="J")]
    linkage: Annotated[Linkage | None, Option(
        "tree", "Linkage", "How the de novo tree joins clusters.", "ward",
        unset="ward; average with `similarity`")]

    null: Annotated[Literal["degree", "uniform"] | None, Option(
        "walk", "Network null", "How the network test draws its random lists.", "degree")]
    tail: Annotated[Literal["true", "normal"] | None, Option(
        "walk", "Network tail", "The network test's p-value. The published one is normal.", "true")]
    restart: Annotated[float | None, Option(
        "walk", "Restart probability", "The chance that the walk restarts at each step.", 0.5,
        least=0.01, most=1, metavar="R")]

    rank_method: Annotated[RankMethod | None, Option(
        "samples", "Whole-table test", "How a whole table is tested.", "combined")]
    control: Annotated[str | None, Option(
        "samples", "Control group", "The group of samples that the others are compared with.",
        unset="from its name, or a table's signs", metavar="NAME")]
    permutations: Annotated[int | None, Option(
        "samples", "Permutations", "The shuffles of sample labels, or GSEA's.", 1000,
        least=100, most=20_000)]
    seed: Annotated[int | None, Option(
        "samples", "Seed", "The seed of the shuffles.", 0, least=0, most=2**32)]

    jobs: Annotated[int | None, Option(
        "work", "Jobs", "Work on N lists at once.", 1, least=1, most=1024, metavar="N")]
# fmt: on


def _described(name: str, annotation: Any) -> Option:
    optional, option = get_args(annotation)
    kind = next(iter(get_args(optional)), Any)
    if get_origin(kind) is Literal:
        return replace(option, name=name, choices=get_args(kind))
    return replace(option, name=name, type=kind)


OPTIONS = {name: _described(name, each) for name, each in Options.__annotations__.items()}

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
        raise TypeError(f"Unknown option: {', '.join(unknown)}")
    return {
        name: OPTIONS[name].checked(value) for name, value in options.items() if value is not None
    }


def as_flags(message: str) -> str:
    """The message with its options spelled as on the command line."""

    def flag(mention: re.Match[str]) -> str:
        name, value = mention[1].replace("_", "-"), (mention[2] or "True").strip('"')
        return f"--{name}" if value == "True" else f"--{name} {value}"

    return _MENTION.sub(flag, message)
