"""From entries to the genes of one organism."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, filterfalse, repeat
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import PADDING, is_missing
from pathdistill.inputs.identifiers import messages, spellings
from pathdistill.inputs.identifiers.names import NAME_KINDS, OwnGenes
from pathdistill.inputs.identifiers.orthologs import HUMAN, Orthologs, species_name
from pathdistill.inputs.identifiers.species import (
    ForeignSymbolsError,
    Organism,
    OtherSpeciesError,
    detect_species,
    owner_of_ids,
)
from pathdistill.inputs.query import Background, Match
from pathdistill.store.genes import NO_ROW, GeneTable
from pathdistill.store.release import StoredRelease
from pathdistill.store.species import WITH_ORTHOLOGS

AS_IS = "as-is"
UNKNOWN = Match((), "")

_ENSEMBL = r"^ENS[A-Z]{0,6}G\d{11}(\.\d+)?$"
_FEWEST_IN_BULK = 20  # ids: a pass over the gene table costs a millisecond, however few they are
_MEMO_ENTRIES = 300_000
_MEMO_LENGTH = 80
_LONGEST_ENTRY = 5000
_RECENT = 8
_FEWEST_TO_JUDGE = 20  # entries, for saying that too few of them are genes

T = TypeVar("T")


class MatchedMembers(NamedTuple):
    species: str  # that the members of gene sets or of a network were read as
    genes: list[tuple[str, ...]]


class Matcher:
    """Matches entries to `genes`, the home organism's. With no gene table, text is matched exactly.

    A human matcher also reads other organisms' entries through `orthologs`. It recognises those of
    `others`, the gene tables of the other installed organisms, and sends them there unless told to
    `prefer_orthologs`. Threads may share one: its memos hold what any thread would work out.
    """

    def __init__(
        self,
        genes: GeneTable | None,
        orthologs: StoredRelease | None,
        others: Sequence[StoredRelease] = (),
        prefer_orthologs: bool = False,
    ) -> None:
        self.genes = genes
        self.home = genes.species.name if genes else AS_IS
        self._prefer_orthologs = prefer_orthologs
        own_data = {stored.release.species: stored for stored in others}
        mapped = Orthologs.of_each(orthologs, genes) if genes and orthologs else {}
        self.others = {
            name: Organism(name, own_data.get(name), mapped.get(name)) for name in mapped | own_data
        }
        self._memos: dict[str, dict[str, Match]] = {}
        self._default_backgrounds: dict[str, Background] = {}
        self._recent: tuple[tuple[object, Any], ...] = ()

    def match(self, entries: Sequence[str], species: str) -> list[Match]:
        memo = self._memos.setdefault(species, {})
        if all(found := list(map(memo.get, entries))):
            return cast(list[Match], found)
        new = [entry for entry, match in zip(entries, found, strict=True) if not match]
        learned = self._read_plain(new) if species == self.home else {}
        for entry in filterfalse(learned.__contains__, new):  # lazily, so a repeat is read once
            learned[entry] = self._read(entry, species)
        if len(memo) >= _MEMO_ENTRIES:
            memo.clear()
        if max(map(len, learned)) <= _MEMO_LENGTH:
            memo.update(learned)
        else:
            memo.update({e: match for e, match in learned.items() if len(e) <= _MEMO_LENGTH})
        return [match or learned[entry] for entry, match in zip(entries, found, strict=True)]

    def finds_any(self, entries: Sequence[str], species: str) -> bool:
        return any(self.match([entry], species)[0].genes for entry in entries)

    def species(self, entries: Sequence[str], option: str | None) -> str:
        """The organism to read entries as: the user's word, or what the entries show."""
        if self.genes is None:
            if option is not None:
                raise InputError('`species` maps identifiers and `ids="as-is"` does not. Drop one.')
            return AS_IS
        if option is not None or self.home != HUMAN:
            return self._named(option)
        matches = self.match(entries, HUMAN)
        if found := detect_species(entries, matches, self.others):
            other = self.others[found[0]]
            if other.stored and not (self._prefer_orthologs and other.orthologs):
                raise OtherSpeciesError(*found)
            return other.name
        if len(entries) >= _FEWEST_TO_JUDGE and 10 * matches.count(UNKNOWN) > 9 * len(entries):
            raise ForeignSymbolsError(self.failure(sorted(entries), HUMAN))
        return HUMAN

    def likely_species(self, entries: Sequence[str], option: str | None) -> str:
        """For telling genes from other text: what `species` may settle on, with no question."""
        if self.genes is None or option is not None or self.home != HUMAN:
            return self._named(option if self.genes else None)
        named = owner_of_ids(entries, self.match(entries, HUMAN), self.others)
        return named if named in self.others else HUMAN

    def members(self, entries: Sequence[str], option: str | None) -> MatchedMembers:
        """A GMT's or a network's members, which need not be of the organism that the lists are."""
        stated = self._named(option)
        try:
            shown = HUMAN if option and stated == HUMAN else self.species(entries, None)
        except ForeignSymbolsError as error:
            other = self.others[error.species] if isinstance(error, OtherSpeciesError) else None
            shown = other.name if other and other.orthologs else stated
            if shown == HUMAN:
                raise InputError(f"In the gene sets or the network: {error}") from error
        readings = (
            MatchedMembers(species, [match.genes for match in self.match(entries, species)])
            for species in dict.fromkeys([shown, stated if option else shown])
        )
        return max(readings, key=lambda reading: sum(map(bool, reading.genes)))

    def notes(self, entries: Sequence[str], species: str, option: str | None) -> list[str]:
        """What the summary says of how these entries were read."""
        if self.genes is None:
            return []
        matches = self.match(entries, species)
        notes = []
        if species != self.home:
            start = f"Read as {species}" if option else f"The identifiers are of {species} genes"
            notes = [f"{start}: {messages.ORTHOLOG_RULE}."]
        elif species == HUMAN and option is None:
            notes = messages.case_notes(entries, matches)
        return notes + messages.match_notes(entries, matches, species)

    def failure(self, entries: Sequence[str], species: str) -> str:
        """What to say when no entry gives a gene."""
        matches = self.match(entries, species)
        return messages.failure(entries, matches, species, own=species == self.home)

    def default_background(self, species: str) -> Background | None:
        if self.genes is None:
            return None
        if species not in self._default_backgrounds:
            genes, reason = self.protein_coding, "all protein-coding genes"
            if species != self.home:
                genes &= self._orthologs(species).reached
                reason = f"the protein-coding genes that have a {species} ortholog"
            self._default_backgrounds.setdefault(species, Background(genes, reason))
        return self._default_backgrounds[species]

    @cached_property
    def protein_coding(self) -> frozenset[str]:
        """With the segments of immunoglobulins and T-cell receptors."""
        if self.genes is None:
            return frozenset()
        return frozenset(compress(self.genes.symbols, self.genes.in_background.tolist()))

    def remember(self, key: object, make: Callable[[], T]) -> T:
        """The same object for an equal key, among the last few used."""
        recent = self._recent
        found = next((pair for pair in recent if pair[0] == key), None) or (key, make())
        self._recent = (found, *(pair for pair in recent if pair is not found))[:_RECENT]
        return found[1]

    def _named(self, option: str | None) -> str:
        if option is None or (self.genes and self.genes.species.is_called(str(option))):
            return self.home
        return species_name(option)

    def _orthologs(self, species: str) -> Orthologs:
        if species in self.others and (orthologs := self.others[species].orthologs):
            return orthologs
        names = ", ".join(each.name for each in WITH_ORTHOLOGS)
        raise InputError(
            f"{species.capitalize()} genes cannot be mapped to {self.home} ones. Orthologs lead "
            f"from {names} to human."
        )

    def _read_plain(self, entries: list[str]) -> dict[str, Match]:
        """A short cut for what most entries are: approved symbols, and NCBI or Ensembl ids."""
        if self.genes is None:
            return {}
        ids = [e for e in entries if e.isdecimal() or (len(e) > 14 and e.startswith("ENS"))]
        found = _read_ids(self.genes, ids) if len(ids) >= _FEWEST_IN_BULK else {}
        if len(ids) < len(entries):
            others = filterfalse(set(ids).__contains__, entries)
            symbols = list(filter(self.genes.approved.__contains__, others))
            found.update(zip(symbols, _matches(symbols, "symbol"), strict=True))
        return found

    def _read(self, entry: str, species: str) -> Match:
        if is_missing(entry):  # but the fly has genes called nan and na
            is_symbol = species in self.others and entry in self.others[species].symbols
            return (is_symbol and self._find(entry, species)) or UNKNOWN
        if self.genes is None:
            return Match((entry.strip(PADDING),), AS_IS)
        if len(entry) > _LONGEST_ENTRY:
            return UNKNOWN
        if match := self._find(entry, species):
            return match
        text = spellings.tidy(entry)
        if match := self._find_spelled(text, species):
            return match
        parts = spellings.parts(text)
        found = [self._find_spelled(spellings.tidy(part), species) for part in parts]
        if found and found[0] and spellings.is_protein_group(text):
            return found[0]
        matches = [match for match in found if match]
        stable = [m for m in matches if not m.matched_by.endswith((*NAME_KINDS, "date"))]
        return _agree(stable or matches) or UNKNOWN

    def _find_spelled(self, text: str, species: str) -> Match | None:
        if is_missing(text):
            return None
        if match := self._find(text, species):
            return match
        dates = [self._find(symbol, species) for symbol in spellings.date_symbols(text)]
        if match := _agree([match for match in dates if match]):
            return match._replace(matched_by="date")
        closed = self._find(joined, species) if (joined := spellings.closed_up(text)) else None
        if closed and closed.matched_by.endswith("symbol"):
            return closed
        found = (self._find(other, species) for other in spellings.respellings(text))
        return next(filter(None, found), None)

    def _find(self, identifier: str, species: str) -> Match | None:
        if species == self.home:
            return self._own.find(identifier)
        other = self.others.get(species)
        if other and other.genes and not other.orthologs:  # only for telling that these are genes
            return OwnGenes(other.genes, bool).find(identifier)
        return self._orthologs(species).find(identifier)

    @cached_property
    def _own(self) -> OwnGenes:
        assert self.genes
        return OwnGenes(
            self.genes, lambda name: any(name in o.symbols for o in self.others.values())
        )


def _read_ids(genes: GeneTable, ids: list[str]) -> dict[str, Match]:
    """Those that one gene carries, and the Ensembl ids that none does. The rest need a look."""
    ids = list(filter(str.isascii, ids))
    texts, found = pa.array(ids, pa.string()), dict[str, Match]()
    is_ensembl = pc.match_substring_regex(texts, _ENSEMBL)
    for kind, fits in ("ncbi", pc.ascii_is_decimal(texts)), ("ensembl", is_ensembl):
        if not len(places := np.flatnonzero(fits)):
            continue
        keys = pc.list_element(pc.split_pattern(texts.take(places), "."), 0)  # with no version
        rows = genes.rows_with(kind, keys)
        symbols = map(genes.symbols.__getitem__, rows[rows >= 0].tolist())
        known = map(ids.__getitem__, places[rows >= 0].tolist())
        found.update(zip(known, _matches(symbols, kind), strict=True))
        if kind == "ensembl":  # STRING calls a gene that has no name by its id.
            is_unknown = (rows == NO_ROW) & (genes.rows_with("symbol", keys) == NO_ROW)
            found |= dict.fromkeys(map(ids.__getitem__, places[is_unknown].tolist()), UNKNOWN)
    return found


def _matches(symbols: Iterable[str], kind: str) -> Iterator[Match]:
    """Three times as fast as calling Match for each."""
    return map(tuple.__new__, repeat(Match), zip(zip(symbols), repeat(kind), repeat(())))


def _agree(matches: list[Match]) -> Match | None:
    """The one gene that several readings of an entry share, or all that they could mean."""
    if not matches:
        return None
    certain = [match for match in matches if match.genes]
    if len({match.genes for match in certain}) == 1 and all(
        certain[0].genes[0] in match.candidates for match in matches if match.candidates
    ):
        return certain[0]
    candidates = {gene for match in matches for gene in (*match.genes, *match.candidates)}
    return Match((), matches[0].matched_by, tuple(sorted(candidates)))
