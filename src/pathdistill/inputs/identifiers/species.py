"""Which organism a list is from, judged by its entries and by how they read as human genes."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from pathdistill.errors import InputError
from pathdistill.inputs.identifiers.names import BACTERIAL, NAME_KINDS
from pathdistill.inputs.identifiers.orthologs import Orthologs
from pathdistill.inputs.query import Match
from pathdistill.store.genes import UNIPROT, GeneTable
from pathdistill.store.release import StoredRelease
from pathdistill.store.species import KNOWN, known_species
from pathdistill.wording import examples

ADD_ANY = "`pathdistill data add species --taxon TAXON`"
_SELF_NAMING = re.compile(
    r"(?<![A-Z\d])(?:{})(?![A-Z\d])".format(
        "|".join(f"(?P<{species.name}>{species.id_pattern})" for species in KNOWN[1:])
    ),
    re.IGNORECASE,
)
_UNSURE = ("", "date")  # a fly's NCBI id can pass for a date
_NUMBER, _ANY_ID = re.compile(r"\d+"), re.compile(r"\d+|(\d+\.)?[A-Za-z]\S*\d\S*")
_ACCESSION = re.compile(rf"\d+|[NX][MP]_\d+|{UNIPROT.pattern}")
_VERSION = re.compile(r"\.0$|(?<=_\d{6})\.\d+$|(?<=_\d{9})\.\d+$")  # of 7157.0 and NM_000546.6
_HUMAN_STYLE = re.compile(r"ZNF\d+|C[\dXY]+orf\d+")  # rodents have Zfp and ...Rik
_MOST_WEIGHED = 2000
_RODENTS = ("mouse", "rat")
_SYMBOL = re.compile(r"[A-Za-z][A-Za-z\d]{1,6}")

# The tables of orthologs hold about half of these organisms' genes. The others show by their style.
_STYLES = {"yeast": r"[A-Z]{3}\d{1,3}", "worm": r"[a-z]{3,4}-\d+", "fly": r"CG\d{4,5}"}
# How much one name speaks for another organism against human, roughly as the log10 of a likelihood
# ratio. The rows say what it is in human, and the columns what it is in the other organism.
# fmt: off
_EVIDENCE: dict[str, dict[str, float]] = {
    "symbol":       {"symbol": 0,   "capitalised": -0.1, "styled": -1,  "": -3},
    "recased":      {"symbol": 0.1, "capitalised": 0,    "styled": -1,  "": -3},
    "other name":   {"symbol": 1,   "capitalised": 0,    "styled": -0.1, "": -1.5},
    "":             {"symbol": 3,   "capitalised": 2,    "styled": 0.8, "": 0},
}
# fmt: on
_ENOUGH = 2.5


class ForeignSymbolsError(InputError):
    """The entries are not human genes, or may not be."""


class OtherSpeciesError(ForeignSymbolsError):
    """The entries are plainly another installed organism's, and can be read again as such."""

    def __init__(self, species: str, entries: Sequence[str]) -> None:
        super().__init__(species, entries)
        self.species, self._shown = species, examples(entries, 3)

    def __str__(self) -> str:
        return f'These are {self.species} genes ({self._shown}). Give `species="{self.species}"`.'

    @property
    def note(self) -> str:
        return f"Read as {self.species} genes, by entries such as {self._shown}."


def named_species(entry: str) -> str | None:
    """The organism, other than human, that an identifier such as ENSMUSG00000059552 names."""
    found = _SELF_NAMING.search(entry)
    return found.lastgroup if found else None


class Organism:
    """The identifiers known of another organism, from its own genes or from its orthologs."""

    def __init__(self, name: str, genes: StoredRelease | None, orthologs: Orthologs | None) -> None:
        self.name, self.stored, self.orthologs = name, genes, orthologs

    @cached_property
    def genes(self) -> GeneTable | None:
        return GeneTable(self.stored) if self.stored else None

    @cached_property
    def symbols(self) -> frozenset[str]:
        own = self.genes.symbols if self.genes else ()
        return frozenset(own).union(self.orthologs.symbols if self.orthologs else ())

    def status(self, name: str) -> str:
        """The column of _EVIDENCE."""
        is_alias = not name.isupper() and name in self._aliases
        if name in self.symbols or is_alias or named_species(name) == self.name:
            return "symbol"
        if name.upper() in self._capitals and len(name) > 2 and not BACTERIAL.fullmatch(name):
            return "capitalised"
        return "styled" if re.fullmatch(_STYLES.get(self.name, ""), name) else ""

    def fit(self, names: Collection[str]) -> int:
        """For choosing between organisms. The mouse's fuller table would always beat the rat's."""
        symbols = self.orthologs.symbols if self.orthologs else self.symbols
        capitals = {symbol.upper() for symbol in symbols}
        return sum((name in symbols) + (name in capitals) for name in names)

    def ids_among(self, entries: Sequence[str]) -> int:
        """A few numbers of any kind are some organism's ids by chance, so few count as none."""
        shape = _ACCESSION if self.name == "mouse" else _ANY_ID if self.stored else _NUMBER
        ids = list(filter(shape.fullmatch, entries))  # most columns have none, and so load nothing
        if ids and self.genes:
            hits = sum(each.kind not in NAME_KINDS for each in map(self.genes.find, ids) if each)
        else:
            hits = sum(each in self.orthologs.ncbi_ids for each in ids) if self.orthologs else 0
        return hits if hits >= len(entries) / (2 if self.stored else 4) else 0

    @cached_property
    def _capitals(self) -> frozenset[str]:
        return frozenset(map(str.upper, self.symbols))

    @cached_property
    def _aliases(self) -> frozenset[str]:
        return frozenset(self.genes.column("alias").flatten().to_pylist() if self.genes else ())


def owner_of_ids(
    entries: Sequence[str], matches: Sequence[Match], others: Mapping[str, Organism]
) -> str | None:
    """The other organism that most identifiers name. An NCBI id belongs to one organism alone."""
    unknown = [e for e, m in zip(entries, matches, strict=True) if m.matched_by in _UNSURE]
    human = len(entries) - len(unknown)
    if len(unknown) <= human:
        return None
    votes = Counter(filter(None, map(named_species, unknown)))
    if votes.total() <= human:
        ids = [_VERSION.sub("", entry.strip()) for entry in unknown]
        votes = Counter({name: other.ids_among(ids) for name, other in others.items()})
    return next((name for name, count in votes.most_common(1) if count > human), None)


def detect_species(
    entries: Sequence[str], matches: Sequence[Match], others: Mapping[str, Organism]
) -> tuple[str, list[str]] | None:
    """The other organism that entries plainly belong to, with some that show it.

    Raises ForeignSymbolsError if they point to another organism, but only the user can settle it.
    """
    kinds = Counter(map(attrgetter("matched_by"), matches))
    if 2 * sum(kinds[kind] for kind in (*NAME_KINDS, *_UNSURE)) < len(entries):
        return None  # Most are human ids, which belong to no other organism.
    pairs = zip(entries, matches, strict=True)
    odd = sum(e not in m.genes and m.matched_by in (*NAME_KINDS, *_UNSURE) for e, m in pairs)
    if 10 * odd <= len(entries):
        return None
    if species := owner_of_ids(entries, matches, others):
        if species not in others:
            raise ForeignSymbolsError(_not_installed(species, entries))
        return species, sorted(entries)[:3]
    if sum(map(bool, map(_HUMAN_STYLE.fullmatch, entries))) > max(5, len(entries) / 100):
        return None  # which spares a large human table with many old symbols the slow weighing
    names = sorted(
        (entry.strip(), _human_status(entry.strip(), match))
        for entry, match in zip(entries, matches, strict=True)
        if match.matched_by in (*NAME_KINDS, "") and not entry.isdecimal()
    )
    return _by_names(dict(names[:: len(names) // _MOST_WEIGHED + 1]), others)


def is_recased(entry: str, match: Match) -> bool:
    """Whether a name is not written the human way, in capitals."""
    plain = entry in match.genes or entry.replace("orf", "").isupper()
    return match.matched_by in NAME_KINDS and not plain


def _human_status(entry: str, match: Match) -> str:
    """The row of _EVIDENCE."""
    if match.matched_by == "symbol":
        return "recased" if is_recased(entry, match) else "symbol"
    return match.matched_by and "other name"


class _Case(NamedTuple):
    """What speaks for one other organism."""

    other: Organism
    holds: bool  # the names fit it better than they fit human
    plain: bool  # nearly all are written exactly as its own are
    shown: list[str]
    own: set[str]  # its symbols, apart from those that are written the same in human


def _case(other: Organism, names: dict[str, str], by_chance: bool) -> _Case:
    statuses = {name: other.status(name) for name in names}
    weights = {name: _EVIDENCE[names[name]][status] for name, status in statuses.items()}
    weight = sum(
        w for name, w in weights.items() if not (by_chance and names[name] == "other name")
    )
    telling = [name for name in names if weights[name] >= 1]
    exact = [name for name in names if statuses[name] == "symbol"]
    own = [name for name in exact if names[name] != "symbol"]
    # Mdm2 is how rodents' symbols are written, while mdm2 is also how people type human ones.
    as_rodent = other.name in _RODENTS and 2 * sum(not n.islower() for n in own) > len(names)
    # A few names weigh little, but it tells if all fit the one organism and not all the other.
    all_fit = other.name in _STYLES and all(statuses.values()) and 2 * len(exact) > len(names) > 2
    strange = [name for name in names if not names[name] or weights[name] >= 1] * all_fit
    holds = (bool(telling) and weight >= _ENOUGH) or (as_rodent and weight > 0) or bool(strange)
    # An added organism may have relatives that share most of its symbols, as bacteria do.
    plain = 2 * len(own) > len(names) and (as_rodent or len(exact) > 0.8 * len(names))
    return _Case(other, holds, plain, telling or own or strange, set(own))


def _by_names(
    names: dict[str, str], others: Mapping[str, Organism]
) -> tuple[str, list[str]] | None:
    by_chance = _match_by_chance(names)
    weighed = (_case(other, names, bool(by_chance)) for other in others.values())
    cases = {case.other.name: case for case in weighed if case.holds}
    if cases.keys() >= set(_RODENTS) and cases["rat"].own <= cases["mouse"].own:
        del cases["rat"]
    best = max(cases.values(), key=lambda case: case.other.fit(names), default=None)
    if best and best.other.stored:
        if best.plain:
            return best.other.name, best.shown[:3]
        raise ForeignSymbolsError(_ask(best.other, best.shown))
    if 2 * len(bacterial := list(filter(BACTERIAL.fullmatch, names))) > len(names):
        raise ForeignSymbolsError(
            f"These are written as bacterial genes are ({examples(bacterial)}). Install the "
            f"organism with {ADD_ANY}, where E. coli K-12 is taxon 511145."
        )
    if best:
        raise ForeignSymbolsError(_ask(best.other, best.shown))
    if by_chance:
        raise ForeignSymbolsError(
            f"These do not look like human genes: {examples(by_chance)}. Install their organism "
            f'with {ADD_ANY}. If they are human, give `species="human"`.'
        )
    return None


def _match_by_chance(names: dict[str, str]) -> list[str]:
    """The unknown symbols of a list whose matches look accidental: few, and often by an alias."""
    unknown = [name for name, status in names.items() if not status and _SYMBOL.fullmatch(name)]
    counts = Counter(names.values())
    approved, aliases = counts["symbol"] + counts["recased"], counts["other name"]
    many_unknown = len(unknown) > max(4, approved, len(names) / 3)
    hardly_known = aliases > 0 and len(unknown) > max(8, 4 * approved)
    return unknown if many_unknown and (hardly_known or 2 * aliases > max(approved, 3)) else []


def _ask(other: Organism, shown: list[str]) -> str:
    way = f'Give `species="{other.name}"`'
    if not other.stored and (species := known_species(other.name)):
        way += f" to use their human orthologs, or install their own data with {species.how_to_add}"
    return (
        f"These look like {other.name} genes, not human ones: {examples(shown)}. {way}. "
        f'If they are human, give `species="human"`; {ADD_ANY} installs any other organism.'
    )


def _not_installed(name: str, entries: Sequence[str]) -> str:
    species = next(each for each in KNOWN if each.name == name)
    return (
        f"These are genes of {species.scientific_name} ({examples(sorted(entries), 3)}), whose "
        f"data is not installed. {species.how_to_add} installs it."
    )
