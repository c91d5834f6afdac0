"""Looks an identifier up among an organism's own genes, and holds back the doubtful names."""

import re
from collections.abc import Callable
from functools import cached_property

from pathdistill.inputs.query import Match
from pathdistill.store.genes import GeneTable
from pathdistill.store.species import BUILT_IN, HUMAN

NAME_KINDS = ("symbol", "previous", "alias")
BACTERIAL = re.compile(r"[a-z]{3}[A-Z]\d?")  # recA, whose capitals spell a former name of RAD51
_ANIMAL_STYLE = re.compile(r"[A-Z].*[a-z].*|[a-z]{3,4}-\d+")  # Ngp, unc-22
_NUMBERS = [f"{dash}{digit}" for dash in ("", "-") for digit in "123456789"]
_LETTERS = [
    f"{dash}{letter}{digit}"
    for dash in ("", "-")
    for letter in ("A", "B", "ALPHA", "BETA", "GAMMA", "DELTA")
    for digit in ("", "1", "2")
]


class OwnGenes:
    def __init__(self, table: GeneTable, is_foreign_symbol: Callable[[str], bool]) -> None:
        self._table, self._is_foreign_symbol = table, is_foreign_symbol

    def find(self, identifier: str) -> Match | None:
        found = self._table.find(identifier)
        if found is None:
            return None
        kind, rows = found
        if kind in NAME_KINDS and self._is_foreign(identifier, kind):
            return None
        if kind in ("previous", "alias"):
            if identifier.upper() == "UP":  # a direction, far more often than UPP1
                return None
            rows = (*rows, *self._family(identifier.upper(), kind, rows))
        symbols = tuple([self._table.symbols[row] for row in sorted(set(rows))])
        if kind in ("id", "transcript"):
            kind = identifier.partition(":")[0].lower() if kind == "id" else "ensembl"
        return Match(symbols, kind) if len(symbols) == 1 else Match((), kind, symbols)

    def _is_foreign(self, name: str, kind: str) -> bool:
        """Whether the name is written as another organism's are, and only resembles one here."""
        species = self._table.species
        if species in BUILT_IN and BACTERIAL.fullmatch(name):
            return True
        suspect = species == HUMAN and kind == "alias" and _ANIMAL_STYLE.fullmatch(name)
        return bool(suspect) and self._is_foreign_symbol(name)

    def _family(self, name: str, kind: str, own: tuple[int, ...]) -> set[int]:
        """The genes called ERK1, ERK2 and so on, if there are several: ERK is then their name."""
        # A gene that was called MLL until MLL2 was found is still meant by MLL. NCBI, unlike HGNC,
        # files such former symbols with the aliases.
        may_be_former = kind == "previous" or self._table.species != HUMAN
        if may_be_former and not ((first := self._called(f"{name}1")) and {*first}.isdisjoint(own)):
            return set()
        endings = _LETTERS * (len(name) > 2) + _NUMBERS * (not name[-1].isdecimal())
        names = [name + ending for ending in endings]
        used = [each for index in self._names for each in index.keys() & names]
        members = set().union(*map(self._called, used))
        return members if len(members.difference(own if may_be_former else ())) > 1 else set()

    def _called(self, name: str) -> tuple[int, ...]:
        symbols, previous, aliases = self._names
        return symbols.get(name) or previous.get(name) or aliases.get(name) or ()

    @cached_property
    def _names(self) -> list[dict[str, tuple[int, ...]]]:
        return list(map(self._table.index, NAME_KINDS))
