"""Picks the stored releases that a name means for one organism."""

from collections.abc import Iterable
from contextlib import suppress

from pathdistill.errors import InputError
from pathdistill.store import installed
from pathdistill.store.release import Kind, StoredRelease
from pathdistill.store.species import HUMAN, Species


class Releases:
    """The releases in use when it was made, or the pinned ones, so an update changes nothing."""

    def __init__(self, pins: Iterable[str]) -> None:
        found = {pin: installed.find_pinned(pin.lower()) for pin in pins}
        self._pinned = {each.release.name: each for each in found.values() if each}
        self._missing = [pin for pin, stored in found.items() if stored is None]
        # A run with as-is identifiers records these, but may have no use for them.
        if any(
            pin.partition("@")[0] not in ("genes", "goslim", "orthologs") for pin in self._missing
        ):
            self.require_pins()
        self._all: dict[str, StoredRelease] = {}
        self._damaged = []
        for name in installed.names():
            try:
                self._all[name] = installed.find(name)
            except InputError:  # which matters only to an analysis that needs it
                self._damaged.append(name)
        self._all |= self._pinned

    def require_pins(self) -> None:
        if self._missing:
            raise installed.not_installed(self._missing)

    def gene_tables(self) -> dict[str, StoredRelease]:
        """Of each organism that has data of its own."""
        return {s.release.species: s for s in self._all.values() if s.release.kind == "genes"}

    def find(self, name: str, kind: Kind, species: Species = HUMAN) -> StoredRelease:
        """The organism's own data set of this name, or else the one that is called just so."""
        names = [species.data_set(name), name]
        known = [n for n in names if n in self._pinned] or list(filter(self.has, names)) or [name]
        stored = self._all.get(known[0]) or installed.find(known[0])
        if stored.release.kind != kind:
            raise InputError(
                f"{name} holds {stored.release.kind}, not {kind}. See `pathdistill data list`."
            )
        return stored

    def has(self, name: str) -> bool:
        return name in self._all or name in self._damaged

    def check(self, name: str, kind: Kind) -> None:
        """Raise the usual error, unless some organism has such a data set."""
        for genes in self.gene_tables().values():
            with suppress(InputError):
                self.find(name, kind, genes.release.organism)
                return
        self.find(name, kind)

    def default_sources(self, species: Species) -> list[StoredRelease]:
        for name in self._damaged:  # it may be one of them
            if name == species.data_set(name.rpartition(".")[2]) and name not in self._all:
                installed.find(name)
        return [stored for stored in self._collections(species) if not stored.release.opt_in]

    def _collections(self, species: Species) -> list[StoredRelease]:
        found = (self._all[name] for name in sorted(self._all))
        return [
            s for s in found if (s.release.kind, s.release.species) == ("pathways", species.name)
        ]
