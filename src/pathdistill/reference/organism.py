"""The reference data of one organism. Each part is read and assembled when it is first needed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from pathdistill.errors import InputError
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.reference import assembly
from pathdistill.reference.atlas import Atlas
from pathdistill.reference.contents import NetworkPairs, SourceSets
from pathdistill.reference.members import MemberFinder
from pathdistill.reference.selection import Releases
from pathdistill.store.genes import GeneTable
from pathdistill.store.release import Release, StoredRelease
from pathdistill.store.species import HUMAN


@dataclass(frozen=True)
class Sources:
    """Installed collections, by name."""

    has_defaults: bool  # which differ between organisms
    added: Sequence[str] = ()
    removed: Sequence[str] = ()


@dataclass(frozen=True)
class Choice:
    """What the user asked `load_reference` for."""

    releases: Releases
    sources: Sources
    own_sets: Sequence[SourceSets]
    network: str | NetworkPairs | None


@dataclass(frozen=True, eq=False)
class ReferenceData:
    choice: Choice
    genes: GeneTable
    matcher: Matcher
    stated_species: str | None  # which the members of the user's sets and network may belong to
    human_matcher: Callable[[], Matcher]

    @property
    def species(self) -> str:
        """The organism whose symbols the results are in, or "as-is"."""
        return self.matcher.home

    @property
    def atlas(self) -> Atlas:
        return self._assembled[0]

    @property
    def notes(self) -> list[str]:
        """On the members of sets and networks that were left out or replaced by orthologs."""
        return self._assembled[1].notes

    @cached_property
    def releases(self) -> list[Release]:
        """Those behind `atlas` and `matcher`."""
        used = [*self._tested, self._stored_network, self.genes.stored, self._slim]
        releases = [stored.release for stored in used if stored]
        if self.genes.species == HUMAN or self._assembled[1].used_orthologs:
            find = self.choice.releases.find
            releases += [find("genes", "genes").release, find("orthologs", "orthologs").release]
        return list(dict.fromkeys(releases))

    def gene_ids(self, symbols: Sequence[str]) -> list[str]:
        """Stable ids: HGNC:11998, MGI:98834, NCBIGene:105242430, or STRING's 511145.b0002."""
        if self.matcher.genes is None:
            return [""] * len(symbols)
        places = list(map(self.atlas.number.__getitem__, symbols))
        return list(self.genes.column("id").take(places).to_pylist()) if places else []

    @cached_property
    def _tested(self) -> list[StoredRelease]:
        releases, species = self.choice.releases, self.genes.species
        sources = self.choice.sources
        found = releases.default_sources(species) if sources.has_defaults else []
        found += [releases.find(name, "pathways", species) for name in sources.added]
        removed = {*sources.removed, *map(species.data_set, sources.removed)}
        return [stored for stored in dict.fromkeys(found) if stored.release.name not in removed]

    @cached_property
    def _stored_network(self) -> StoredRelease | None:
        if isinstance(self.choice.network, NetworkPairs):
            return None
        return self.choice.releases.find(
            self.choice.network or self.genes.species.data_set("string"),
            "network",
            self.genes.species,
        )

    @cached_property
    def _slim(self) -> StoredRelease | None:
        name = self.genes.species.data_set("goslim")
        return self.choice.releases.find(name, "goslim") if self.choice.releases.has(name) else None

    @cached_property
    def _assembled(self) -> tuple[Atlas, MemberFinder]:
        sources = [*map(SourceSets.stored, self._tested), *self.choice.own_sets]
        if not sources:
            raise InputError(f"There are no gene sets for {self.species}. Give `sources` or `gmt`.")
        stored = self._stored_network
        pairs = NetworkPairs.stored(stored) if stored else self.choice.network
        assert isinstance(pairs, NetworkPairs)
        symbols, installed_data_fits = self.genes.symbols, True
        if self.matcher.genes is None:
            names = set().union(*(assembly.names_in(s.members, self.genes) for s in sources))
            # A few symbols of any organism spell human ones, which must not bring in human data.
            installed_data_fits = 2 * len(names.intersection(symbols)) > len(names)
            if installed_data_fits or self.choice.network:
                names |= assembly.names_in(pairs.nodes, self.genes)
            symbols = sorted(names)
            numbered = pairs.nodes.species if self.choice.network else ""
            if installed_data_fits or numbered or any(s.members.species for s in sources):
                self.choice.releases.require_pins()
        finder = self._finder(symbols)
        labels, pathways = assembly.pooled(sources, finder)
        network = slim = None
        if installed_data_fits or self.choice.network:
            network = assembly.network(pairs, finder)
        if installed_data_fits and self._slim:
            slim = assembly.gene_sets(SourceSets.stored(self._slim), finder).transposed
        return Atlas(symbols, labels, pathways, network, slim), finder

    def _finder(self, symbols: list[str]) -> MemberFinder:
        return MemberFinder(
            symbols, self.genes, self.matcher, self.stated_species, self.human_matcher
        )
