"""Pathways, network and GO Slim over one numbering of the genes, and what derives from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.errors import InputError
from pathdistill.memo import Memo
from pathdistill.methods import denovo, ranked
from pathdistill.methods.arrays import Floats, Floats32, Ints, Mask, Sets
from pathdistill.methods.walk import Walk
from pathdistill.methods.words import Rarity
from pathdistill.progress import Progress
from pathdistill.store import cache

MOST_PATHWAYS_IN_A_TREE = 20_000  # 3 GB of distances
MOST_INFLUENCE_CELLS = 10**9  # 4 GB
# Those of the default sources, which would be half of a first run. tools/trees.py makes them.
TREES_FILE = Path(__file__).parents[1] / "data" / "trees.npz"


@dataclass(frozen=True, eq=False)
class Network:
    name: str
    neighbours: Sets  # by gene

    @cached_property
    def genes(self) -> Ints:
        """The gene of each node: those with an edge."""
        return np.flatnonzero(self.neighbours.sizes)

    @cached_property
    def graph(self) -> Sets:
        """Neighbours by node."""
        return self.among(self.genes)

    def nodes(self, genes: Ints) -> Ints:
        """The nodes of those genes that the network has."""
        return np.searchsorted(self.genes, genes[self.neighbours.sizes[genes] > 0])

    def among(self, genes: Ints) -> Sets:
        """The edges between `genes`, which are in order, by their places there."""
        places = np.full(self.neighbours.width, -1)
        places[genes] = np.arange(len(genes))
        edges = self.neighbours.take(genes).keep(places >= 0)
        return Sets(edges.starts, places[edges.members], len(genes))


@dataclass(frozen=True, eq=False)
class Atlas:
    symbols: list[str]  # sorted, so that genes in order of number are in order of name
    labels: pa.Table  # pathway_id, name, source, url; sorted by pathway_id
    pathways: Sets
    network: Network | None
    goslim: Sets | None  # slim terms by gene
    universes: Memo = field(default_factory=lambda: Memo(4))  # kept here for the analyses
    _parts: Memo = field(default_factory=lambda: Memo(1))
    _influences: Memo = field(default_factory=lambda: Memo(1))
    _inflations: Memo = field(default_factory=lambda: Memo(4))
    _trees: Memo = field(default_factory=lambda: Memo(12))

    @cached_property
    def number(self) -> dict[str, int]:
        return dict(zip(self.symbols, range(len(self.symbols)), strict=True))

    @cached_property
    def names(self) -> pa.Array:
        return pa.array(self.symbols, pa.large_string())

    @cached_property
    def in_any_pathway(self) -> frozenset[str]:
        return frozenset(self.symbols[gene] for gene in np.unique(self.pathways.members))

    @cached_property
    def pathway_nodes(self) -> Sets:
        return self.pathways.within(self.require_network().genes)

    @cached_property
    def sources(self) -> frozenset[str]:
        return frozenset(self.labels["source"].unique().to_pylist())

    @cached_property
    def rarity(self) -> Rarity:
        """Of the words in the pathways' names."""
        return Rarity(self.labels["name"].to_pylist())

    def without(self, sources: frozenset[str]) -> "Atlas":
        """Without the pathways of some sources, unless it has no others."""
        if self.sources.isdisjoint(sources) or self.sources <= sources:
            return self

        def build() -> Atlas:
            dropped = pc.is_in(self.labels["source"], pa.array(sources, pa.large_string()))
            rows = np.flatnonzero(~dropped.to_numpy())
            kept = self.labels.take(rows), self.pathways.take(rows)
            return Atlas(self.symbols, *kept, self.network, self.goslim)

        return self._parts.get(sources, build)

    def numbers(self, genes: Iterable[str]) -> Ints:
        """In order. With ids as-is, genes in no set and not in the network have no number."""
        found = [number for number in map(self.number.get, genes) if number is not None]
        return np.sort(np.array(found, dtype=np.intp))

    def mask(self, genes: Iterable[str]) -> Mask:
        return np.bincount(self.numbers(genes), minlength=len(self.symbols)) > 0

    def require_network(self) -> Network:
        if self.network is None:
            raise InputError(
                "The sets do not hold human gene symbols, so no installed network applies. "
                "Give a network with the same identifiers through `network`."
            )
        return self.network

    def influence(self, restart: float, progress: Progress) -> Floats32:
        """Network nodes by pathways."""
        graph, pathways = self.require_network().graph, self.pathway_nodes
        if len(graph) * len(pathways) > MOST_INFLUENCE_CELLS:
            raise InputError(
                f"{len(pathways):,} pathways on a network of {len(graph):,} genes is past the "
                f"limit of {MOST_INFLUENCE_CELLS:,} for their product. Choose fewer `sources`."
            )

        def report(done: int) -> None:
            progress("Preparing the network (once)", done, len(pathways))

        def build() -> Floats32:
            report(0)
            return Walk(graph, restart).influence(pathways, report)

        return self._influences.get(
            restart, lambda: cache.cached(f"influence-{self.walk_key(restart)}", build, progress)
        )

    def release_influence(self) -> None:
        """Free the matrix's memory until it is next read."""
        for influence in self._influences.values():
            cache.release(influence)

    def inflation(self, restart: float, progress: Progress) -> Floats:
        """By pathway, for whole tables."""

        def load() -> Floats:
            influence, graph = self.influence(restart, progress), self.require_network().graph
            key = cache.digest(self.walk_key(restart), ranked.NEIGHBOUR_CORRELATION)
            return cache.cached(
                f"inflation-{key}", lambda: ranked.inflation(influence, graph), progress
            )

        return self._inflations.get(restart, load)

    def tree(self, by: str, linkage: str, progress: Progress) -> Floats:
        """The de novo tree over all pathways, as SciPy's linkage matrix."""
        if len(self.pathways) > MOST_PATHWAYS_IN_A_TREE:
            raise InputError(
                f"De novo clustering takes at most {MOST_PATHWAYS_IN_A_TREE:,} pathways, and "
                f"{len(self.pathways):,} are loaded. Choose fewer `sources`."
            )
        of_gene = self._gene_attributes(by)

        def build() -> Floats:
            task = f"Clustering pathways by {by} (once)"
            progress(task, 0, 1)
            sets = self.pathways if of_gene is None else denovo.attributes(self.pathways, of_gene)
            merges = denovo.tree(sets, linkage)
            progress(task, 1, 1)
            return merges

        def load() -> Floats:
            made_of = [self.pathways] if of_gene is None else [self.pathways, of_gene]
            key = cache.digest(
                linkage, *(a for sets in made_of for a in (sets.starts, sets.members))
            )
            with np.load(TREES_FILE) as shipped:
                if key in shipped:
                    return shipped[key]
            return cache.cached(f"tree-{key}", build, progress)

        return self._trees.get((by, linkage), load)

    def walk_key(self, restart: float) -> str:
        """For the cache: all that the influence depends on."""
        graph, pathways = self.require_network().graph, self.pathway_nodes
        return cache.digest(graph.starts, graph.members, pathways.starts, pathways.members, restart)

    def _gene_attributes(self, by: str) -> Sets | None:
        if by == "ppi":
            return self.require_network().neighbours
        if by == "goslim" and self.goslim is None:
            raise InputError("GO Slim covers human genes, and the sets do not hold human symbols.")
        return self.goslim if by == "goslim" else None
