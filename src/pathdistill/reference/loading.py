"""Loads the pathways, network and gene identifiers that an analysis uses."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from pathdistill.errors import InputError
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.inputs.identifiers.orthologs import species_name
from pathdistill.inputs.pairs import read_pairs
from pathdistill.inputs.query import Fingerprint, Upload
from pathdistill.inputs.sets import read_sets
from pathdistill.memo import Memo
from pathdistill.options import Ids, checked
from pathdistill.reference.contents import NetworkPairs, SourceSets
from pathdistill.reference.organism import Choice, ReferenceData, Sources
from pathdistill.reference.selection import Releases
from pathdistill.store import installed
from pathdistill.store.genes import GeneTable
from pathdistill.store.species import HUMAN, WITH_ORTHOLOGS, known_species

__all__ = [
    "NOT_PATHWAYS",
    "NetworkSource",
    "Reference",
    "ReferenceData",
    "SetSource",
    "load_reference",
]

SetSource: TypeAlias = str | os.PathLike[str] | Upload | Mapping[str, Iterable[Any]]
NetworkSource: TypeAlias = str | os.PathLike[str] | Upload | Iterable[Any]

# The papers' methods are for pathways, so they leave these collections out unless asked.
NOT_PATHWAYS = frozenset({"go-bp", "go-mf", "go-cc", "hallmark", "cell-types", "responses"})


@dataclass(frozen=True, eq=False, repr=False)
class Reference:
    """Made by `load_reference`. Reuse it: it remembers what is slow to prepare."""

    choice: Choice
    ids: Ids
    species: str | None
    orthologs: bool
    inputs: list[Fingerprint]
    _loaded: Memo = field(default_factory=lambda: Memo(4))
    _matchers: Memo = field(default_factory=lambda: Memo(4))

    def __repr__(self) -> str:
        choice, sources = self.choice, self.choice.sources
        names = ["default sources"] * sources.has_defaults + list(sources.added)
        names += [f"no {name}" for name in sources.removed]
        names += [sets.source for sets in choice.own_sets]
        network = getattr(choice.network, "name", choice.network or "string")
        return f"<Reference: {', '.join(names)}; network {network}>"

    @property
    def sources_chosen(self) -> bool:
        """Whether the user named every installed collection to test."""
        return bool(self.choice.sources.added) and not self.choice.sources.has_defaults

    @property
    def network_chosen(self) -> bool:
        return self.choice.network is not None

    def load(
        self, ids: Ids | None = None, species: str | None = None, orthologs: bool | None = None
    ) -> ReferenceData:
        """The data that these options select. Those that are None are as they were at loading."""
        as_is = checked({"ids": ids or self.ids})["ids"] == "as-is"
        species, orthologs = species or self.species, orthologs or self.orthologs
        if as_is and (species or orthologs):
            option = "species" if species else "orthologs"
            raise InputError(f'`{option}` maps identifiers and `ids="as-is"` does not. Drop one.')
        if not as_is:
            self.choice.releases.require_pins()
        stated = species and species_name(species)
        home = self._home(stated or HUMAN.name, orthologs)

        def build() -> ReferenceData:
            matcher, human = (
                self._matcher(home, orthologs),
                partial(self._matcher, HUMAN.name, True),
            )
            assert matcher.genes
            chosen = Matcher(None, None) if as_is else matcher
            return ReferenceData(self.choice, matcher.genes, chosen, stated, human)

        return self._loaded.get((as_is, home, stated, orthologs), build)

    def _home(self, species: str, orthologs: bool) -> str:
        """The organism whose data is tested."""
        has_orthologs = species in [each.name for each in (HUMAN, *WITH_ORTHOLOGS)]
        if species in self.choice.releases.gene_tables() and not orthologs:
            return species
        if has_orthologs:
            return HUMAN.name
        if species in self.choice.releases.gene_tables():
            raise InputError(f"No orthologs of {species} genes are known. Leave out `orthologs`.")
        known = known_species(species)
        way = f"{known.how_to_add} installs it" if known else "Load the reference again"
        raise InputError(f"No {species} data is installed. {way}.")

    def _matcher(self, home: str, orthologs: bool) -> Matcher:
        def build() -> Matcher:
            releases = self.choice.releases
            if home != HUMAN.name:
                return Matcher(GeneTable(releases.gene_tables()[home]), None)
            others = [genes for name, genes in releases.gene_tables().items() if name != home]
            genes, pairs = releases.find("genes", "genes"), releases.find("orthologs", "orthologs")
            return Matcher(GeneTable(genes), pairs, others, orthologs)

        return self._matchers.get((home, orthologs), build)


def load_reference(
    sources: str | Iterable[str] | None = None,
    gmt: SetSource | Sequence[SetSource] | None = None,
    network: NetworkSource | None = None,
    *,
    ids: Ids | None = None,
    species: str | int | None = None,
    orthologs: bool | None = None,
    pins: Iterable[str] = (),
) -> Reference:
    """Choose gene sets and a network once, for use in many analyses.

    Every analysis takes the result as `reference`. It prepares the data at its first use and then
    remembers it, so later lists cost milliseconds. One reference serves every installed organism:
    for a mouse list, "go-bp" and "string" mean the mouse's own.

    Args:
        sources: Installed collections, as a list or joined by commas. By default these are all
            but the opt-in ones, or none if `gmt` is given. "+go-mf" adds to the default ones,
            "-pid" takes from them, and "default" names them.
        gmt: Your own gene sets: a file, a mapping of names to genes, or a list of these.
        network: An installed network's name, a file of pairs or SIF, a DataFrame, or pairs.
            The default is STRING.
        ids: With "as-is", text is matched exactly, for any organism.
        species: The organism of the lists to come, by name or NCBI taxon. By default the
            identifiers decide.
        orthologs: Map another organism's genes to human ones, and test the human data.
        pins: Exact releases (`name@checksum`, as in run.json) to use in place of those in use.

    Raises:
        InputError: A name is not installed, or a file cannot be read.

    Example:
        >>> import pathdistill
        >>> reference = pathdistill.load_reference("reactome,hallmark")
        >>> genes = ["MDM2", "CDKN1A", "BAX", "DDB2", "GADD45A"]
        >>> table = pathdistill.enrich(genes, reference=reference)
    """
    given = {"sources": sources, "gmt": gmt, "network": network, "ids": ids}
    stated = checked(given | {"species": species, "orthologs": orthologs}).get("species")
    releases = Releases(pins)
    own = [read_sets(source) for source in _listed(gmt)]
    inputs = [sets.fingerprint for sets in own]
    names = _source_names(sources, bool(own))
    for name in (*names.added, *names.removed):
        releases.check(name, "pathways")

    chosen: str | NetworkPairs | None = None
    if isinstance(network, str) and _names_a_data_set(network):
        chosen = network.lower()
        releases.check(chosen, "network")
    elif network is not None:
        pairs = read_pairs(network)
        chosen = NetworkPairs.own(pairs)
        inputs.append(pairs.fingerprint)

    choice = Choice(releases, names, list(map(SourceSets.own, own)), chosen)
    reference = Reference(choice, ids or "auto", stated, bool(orthologs), inputs)
    if ids or species or orthologs:
        reference.load()  # reports a bad value now
    return reference


def _listed(gmt: SetSource | Sequence[SetSource] | None) -> Sequence[SetSource]:
    if gmt is None:
        return []
    return gmt if isinstance(gmt, list | tuple) and not isinstance(gmt, Upload) else [gmt]  # type: ignore[list-item]


def _source_names(sources: str | Iterable[str] | None, has_own: bool) -> Sources:
    if sources is None:
        return Sources(not has_own)
    given = sources.split(",") if isinstance(sources, str) else sources
    names = {str(name).strip().lower() for name in given} - {""}
    if not names and not has_own:
        raise InputError("`sources` names no collection. See `pathdistill data list`.")
    has_defaults = any(name == "default" or name[0] in "+-" for name in names)
    added = {name.removeprefix("+") for name in names - {"default"} if name[0] != "-"}
    return Sources(has_defaults, sorted(added), sorted(n[1:] for n in names if n[0] == "-"))


def _names_a_data_set(network: str) -> bool:
    """An installed name, or a bare word that is no file: the store then says what is installed."""
    name = network.partition("@")[0].lower()
    is_pin = "@" in network and not Path(network).exists()
    bare = not (Path(network).exists() or set(network) & set("./\\"))
    return name in installed.names() or is_pin or bare
