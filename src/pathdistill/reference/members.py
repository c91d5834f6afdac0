"""Finds the genes that the members of stored or user-given sets and networks stand for."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property

import numpy as np
import pyarrow as pa

from pathdistill.errors import InputError
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.inputs.identifiers.names import NAME_KINDS
from pathdistill.methods.arrays import Sets, offsets
from pathdistill.reference.contents import Members
from pathdistill.store.genes import GeneTable
from pathdistill.store.species import HUMAN
from pathdistill.wording import count, sample


class MemberFinder:
    """Gives each member its places in `symbols`: none, one, or those of several orthologs."""

    def __init__(
        self,
        symbols: list[str],
        genes: GeneTable,
        matcher: Matcher,
        species: str | None,
        human_matcher: Callable[[], Matcher],
    ) -> None:
        self.symbols, self.notes, self.used_orthologs = symbols, list[str](), False
        self._genes, self._matcher, self._species = genes, matcher, species
        self._human_matcher = human_matcher

    def find(self, members: Members, origin: str) -> Sets:
        if members.species == self._genes.species.name and self.symbols is self._genes.symbols:
            rows = self._genes.rows_of(members.values)
            if rows.min(initial=0) >= 0:
                return Sets(np.arange(len(rows) + 1), rows, len(self.symbols))
            return Sets(offsets(rows >= 0), rows[rows >= 0], len(self.symbols))
        encoded = members.values.dictionary_encode()
        if members.species:
            found = self._of_numbers(encoded.dictionary, members.species, origin)
        else:
            found = self._of_text(encoded.dictionary.to_pylist(), origin)
        places = [[self._place[gene] for gene in genes if gene in self._place] for genes in found]
        flat = np.array([place for each in places for place in each], dtype=np.intp)
        by_member = Sets(offsets(np.array(list(map(len, places)))), flat, len(self.symbols))
        return by_member.take(encoded.indices.to_numpy())

    def _of_numbers(self, numbers: pa.Array, species: str, origin: str) -> list[tuple[str, ...]]:
        home = self._genes.species.name
        if species == home:
            return [
                (self._genes.symbols[r],) if r >= 0 else () for r in self._genes.rows_of(numbers)
            ]
        if species != HUMAN.name or not self._counterparts:
            raise InputError(f"{origin} holds {species} genes, so it cannot be used for {home}.")
        ids = [f"HGNC:{number}" for number in numbers.to_pylist()]
        return self._from_human(ids, origin)

    def _of_text(self, entries: list[str], origin: str) -> list[tuple[str, ...]]:
        species, found = self._matcher.members(entries, self._species)
        if species != self._matcher.home:
            self.notes.append(f"The {species} genes of {origin} were replaced by human orthologs.")
        elif self._matcher.genes and species != HUMAN.name and self._are_human(entries):
            if not self._counterparts:
                raise InputError(f"{origin} holds human genes, so it cannot be used for {species}.")
            # Some libraries write mouse symbols in capitals, and so mix the two organisms' names.
            found = [a or b for a, b in zip(self._from_human(entries, origin), found, strict=True)]
        lost = [entry for entry, genes in zip(entries, found, strict=True) if not genes]
        if entries and len(lost) == len(entries):
            raise InputError(f"In {origin}: {self._matcher.failure(entries, species)}")
        if lost:
            self.notes.append(
                f"{count(len(lost), 'member')} of {origin} matched no gene: {sample(lost)}."
            )
        return found

    def _are_human(self, entries: list[str]) -> bool:
        """Whether more of them are exact as human genes than as the organism's own."""

        def exact(matcher: Matcher) -> int:
            pairs = zip(entries, matcher.match(entries, matcher.home), strict=True)
            return sum(e in m.genes or m.matched_by not in ("", *NAME_KINDS) for e, m in pairs)

        own = exact(self._matcher)
        return 2 * own < len(entries) and exact(self._human_matcher()) > own

    def _from_human(self, entries: list[str], origin: str) -> list[tuple[str, ...]]:
        home, self.used_orthologs = self._genes.species.name, True
        self.notes.append(f"The human genes of {origin} were replaced by {home} orthologs.")
        return [
            tuple(own for gene in match.genes for own in self._counterparts.get(gene, ()))
            for match in self._human_matcher().match(entries, HUMAN.name)
        ]

    @cached_property
    def _counterparts(self) -> dict[str, list[str]]:
        """For each human gene, the organism's own genes that stand for it."""
        home, human = self._genes.species.name, self._human_matcher()
        counterparts = defaultdict(list)
        if orthologs := home in human.others and human.others[home].orthologs:
            ids = self._genes.column("ncbi").to_pylist()
            for symbol, ncbi in zip(self._genes.symbols, ids, strict=True):
                found = next(filter(None, map(orthologs.listed, [*ncbi, symbol])), None)
                for gene in found.genes if found else ():
                    counterparts[gene].append(symbol)
        return counterparts

    @cached_property
    def _place(self) -> dict[str, int]:
        return dict(zip(self.symbols, range(len(self.symbols)), strict=True))
