"""What the user asked about, once it has been read: the contract between inputs and analysis."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import pandas as pd

from pathdistill.options import Direction

Status: TypeAlias = Literal["matched", "duplicate", "ambiguous", "unknown", "outside_background"]
# Of experiment. "list" is for genes that were given with no table.
Kind: TypeAlias = Literal["list", "expression", "markers", "screen"]
ByInput: TypeAlias = Any  # a text, None, or a mapping from the names of inputs to these


class Upload(NamedTuple):
    """A file that is held in memory: an upload, pasted text or standard input."""

    name: str
    data: bytes


@dataclass(frozen=True)
class ReadOptions:
    """How to read the input. None means: work it out from the content."""

    species: str | None = None
    format: ByInput = None
    sheet: ByInput = None
    gene_column: ByInput = None
    p_column: ByInput = None
    effect_column: ByInput = None
    score_column: ByInput = None
    abundance_column: ByInput = None
    group_column: ByInput = None
    whole: ByInput = False
    max_p: float | None = None
    min_effect: float | None = None
    top: int | None = None
    direction: Direction | None = None

    @property
    def by_input(self) -> dict[str, Mapping[str, Any]]:
        return {option: value for option, value in vars(self).items() if isinstance(value, Mapping)}

    def of(self, *names: str) -> "ReadOptions":
        """With one value for each option: that of the input that goes by any of these names."""
        own: dict[str, Any] = {
            o: next((v[n] for n in names if n in v), None) for o, v in self.by_input.items()
        }
        return replace(self, **own)


class Fingerprint(NamedTuple):
    """One input as `run.json` records it."""

    role: str  # genes, background, gmt, network, matrix or groups
    name: str  # the path as given, an upload's name, or "" for a Python object
    sha256: str
    key: str = ""  # its name in a mapping of names to files


class Match(NamedTuple):
    """How one entry was read."""

    genes: tuple[str, ...]  # approved symbols; empty if unknown or ambiguous
    matched_by: str
    candidates: tuple[str, ...] = ()  # of an ambiguous entry


class Abundance(NamedTuple):
    """How well each gene of a table or matrix was measured. Only the order of the values counts."""

    levels: pd.Series  # by gene, for every measured gene; the larger, the better measured
    rule: str  # where they come from: "baseMean"


@dataclass(frozen=True)
class GeneList:
    name: str
    entries: list[str]
    matches: list[Match]  # one for each entry
    problem: str = ""  # why this list, one of several, cannot be analysed
    background: frozenset[str] | None = None  # its own, where the lists' backgrounds differ
    origin: str = ""  # the name that it shares with its table's other direction and its ranking
    direction: str = ""  # "up" or "down" if all its genes go that way
    contrast: str = ""  # what "up" means: "treated against control", or "log2FoldChange above 0"
    effects: pd.Series | None = None  # log fold changes, by gene
    strengths: pd.Series | None = None  # by gene; the larger, the stronger the user's evidence
    kind: Kind = "list"
    abundance: Abundance | None = None
    is_our_cut: bool = False  # the ends of a ranking, whose genes passed no test of their own

    @cached_property
    def genes(self) -> set[str]:
        return {gene for match in self.matches for gene in match.genes}


@dataclass(frozen=True)
class Background:
    genes: frozenset[str]
    reason: str  # completes "Background: 8,612 genes, ..."


@dataclass(frozen=True)
class Ranking:
    """One statistic for every measured gene."""

    scores: pd.Series  # finite, indexed by distinct genes
    signed: bool  # False if the scores hold strength alone, with no direction
    rule: str  # which statistic it is
    contrast: str = ""  # what a positive score means
    z: pd.Series | None = None  # the table's raw p-values as signed z-scores, for the same genes
    is_test_statistic: bool = False  # the scores are t or z, unlike a fold change or a bare score
    kind: Kind = "expression"
    abundance: Abundance | None = None


class TableSummary(NamedTuple):
    """How one table was understood."""

    name: str
    format: str  # the tool that wrote it, or "" if none was recognised
    chosen: dict[str, str]  # the column behind each of the options gene_column, p_column and so on
    columns: list[str]
    sheets: list[str]


@dataclass(frozen=True)
class Query:
    lists: list[GeneList]  # none, if only rankings were asked for
    many: bool  # the input is of a kind that holds named lists, so tables gain a `list` column
    rule: str  # how the lists were chosen from the input
    species: str
    background: Background | None  # None only with ids as-is: the union of the loaded sets
    rankings: dict[str, Ranking] = field(default_factory=dict)  # of whole tables, by origin
    many_origins: bool = False  # like `many`, but the two directions of one table count as one
    notes: list[str] = field(default_factory=list)
    inputs: list[Fingerprint] = field(default_factory=list)
    tables: list[TableSummary] = field(default_factory=list)
