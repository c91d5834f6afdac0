"""The model of run.json. It stays a plain dict, as users' programs and JSON take it."""

from typing import Any, NotRequired, TypedDict

FORMAT = 3


class DataRecord(TypedDict):
    """A release of a data set."""

    name: str
    kind: str
    title: str
    version: str
    date: str
    size: int
    licence: str
    citation: str
    address: str
    via: str
    checksum: str
    opt_in: bool
    min_score: int
    species: str
    taxon: int
    scientific_name: str
    pin: str


class InputRecord(TypedDict):
    role: str
    name: str
    sha256: str
    key: str


class BackgroundRecord(TypedDict):
    size: int
    reason: str


class ListRecord(TypedDict):
    """The keys that are not required belong to lists of genes that a user gave."""

    name: str
    origin: str  # the table or comparison that it came from
    direction: str
    contrast: str
    kind: str
    is_ranked: bool
    genes: int
    problem: str
    is_our_cut: NotRequired[bool]
    entries: NotRequired[int]
    background: NotRequired[int]
    statuses: NotRequired[dict[str, int]]
    missing_from_network: NotRequired[list[str]]


class RankRecord(TypedDict):
    statistic: str
    null: str


class RankingRecord(RankRecord):
    name: str
    genes: int
    contrast: str


class PathwaysRecord(TypedDict):
    loaded: int
    tested: int
    sources: dict[str, int]
    significance: str
    null: NotRequired[str]


class NetworkRecord(TypedDict):
    name: str
    genes: int
    edges: int
    tested: bool
    null: NotRequired[str]
    sources: list[str]
    pathways_left_out: int
    significance: str


class CausesRecord(TypedDict):
    caveat: str
    title: str
    citations: list[str]


class Provenance(TypedDict):
    """What it takes to repeat an analysis."""

    format: int
    version: str
    options: dict[str, Any]  # as `Options`; one that belongs to a file may be a mapping by list
    data: list[DataRecord]
    inputs: list[InputRecord]
    selection: str
    species: str
    symbols_of: str  # human, if the genes went through orthologs
    background: BackgroundRecord | None


class Record(Provenance):
    """With the facts that summaries and reports state."""

    tool: NotRequired[str]  # whose results were distilled
    causes: CausesRecord | None
    pathways: PathwaysRecord
    network: NetworkRecord | None
    rank: RankRecord | None
    rankings: list[RankingRecord]
    tables: list[dict[str, Any]]  # how each result table was read
    sample_groups: dict[str, str] | None
    groupings: list[str]  # the methods whose concepts are stored
    edited: list[str]  # those whose concepts the user has changed
    edits: NotRequired[dict[str, list[Any]]]  # those changes, by grouping
    many: bool  # tables have a column `list`
    many_origins: bool
    lists: list[ListRecord]
    notes: list[str]
