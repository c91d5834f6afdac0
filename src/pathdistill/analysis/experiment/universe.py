"""The universe of a test: a background, and the pathways that are tested against it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from pathdistill.analysis.experiment.settings import Settings
from pathdistill.errors import InputError
from pathdistill.inputs.query import Abundance, GeneList
from pathdistill.memo import Memo
from pathdistill.methods import connectivity, stratified
from pathdistill.methods.arrays import Floats, Ints, Mask, Sets
from pathdistill.methods.null import Null, Outsiders, degree_classes
from pathdistill.progress import Progress
from pathdistill.reference.atlas import Atlas
from pathdistill.store import cache
from pathdistill.wording import count, sample

_GENOME = 0.97  # of the network's genes
_WORTH_STORING = 10**7  # cells of influence
_NETWORK_CLASSES = 4, 1000  # of abundance, at most, and their genes; each is split by degree again


class Strata(NamedTuple):
    """A background's classes of abundance."""

    abundance: Abundance
    levels: Floats  # of the universe's genes; NaN where the table has none
    class_of: dict[str, int]  # by the name of each gene of the background
    sizes: Ints
    members: Ints  # classes by tested pathways


class _Genes(NamedTuple):
    genes: Ints
    size: int  # counts genes that have no number too


class Foreground(_Genes):
    """A list, cut to the background."""

    strata: Strata | None = None
    listed: Ints | None = None  # its genes in each of those classes


@dataclass(frozen=True, eq=False)
class Universe:
    atlas: Atlas
    background: frozenset[str]
    inside: Mask  # by gene
    tested: Ints  # rows of the atlas
    sets: Sets  # the tested pathways, cut to the background
    all_sizes: Ints  # of the atlas's pathways, tested or not, cut to the background
    _nulls: Memo = field(default_factory=lambda: Memo(2))
    _outsiders: Memo = field(default_factory=lambda: Memo(2))
    _strata: Memo = field(default_factory=lambda: Memo(4))
    _draws: Memo = field(default_factory=lambda: Memo(8))

    @classmethod
    def build(cls, atlas: Atlas, background: frozenset[str], settings: Settings) -> "Universe":
        inside = atlas.mask(background)
        cut = atlas.pathways.keep(inside)
        if not len(cut.members):
            members = (atlas.symbols[gene] for gene in atlas.pathways[0])
            raise InputError(
                f"No background gene ({sample(background, 3)}) is in any pathway, whose genes look "
                f"like {sample(members, 3)}."
            )
        most = settings.max_size or len(background)
        tested = np.flatnonzero((cut.sizes >= max(settings.min_size, 1)) & (cut.sizes <= most))
        if not len(tested):
            if cut.sizes.max() < settings.min_size <= atlas.pathways.sizes.max():
                raise InputError(
                    f"The background has only {count(len(background), 'known gene')} "
                    f"({sample(background, 3)}), and no pathway holds {settings.min_size} of them. "
                    "It should be all the genes that were measured."
                )
            raise InputError(
                f"No pathway is within the size limits: they hold {cut.sizes.min()} to "
                f"{count(cut.sizes.max(), 'gene')} of the background. "
                "Change `min_size` or `max_size`."
            )
        return cls(atlas, background, inside, tested, cut.take(tested), cut.sizes)

    @property
    def size(self) -> int:
        return len(self.background)

    @cached_property
    def genes(self) -> Ints:
        return np.flatnonzero(self.inside)

    @cached_property
    def labels(self) -> pa.Table:
        return self.atlas.labels.take(self.tested)

    @cached_property
    def in_network(self) -> Mask:
        """The tested pathways that have a gene in the network."""
        return self.atlas.pathway_nodes.sizes[self.tested] > 0

    @cached_property
    def network_members(self) -> Sets:
        """The nodes of those pathways."""
        return self.atlas.pathway_nodes.take(self.tested[self.in_network])

    def foreground(self, gene_list: GeneList) -> Foreground:
        named = gene_list.genes
        inside = self.background.intersection(named)
        if gene_list.problem:
            raise InputError(gene_list.problem)
        if named and not inside:
            raise InputError(
                f"No gene of the list ({sample(named, 3)}) is in the background, whose genes look "
                f"like {sample(self.background, 3)}."
            )
        cut = Foreground(self.atlas.numbers(inside), len(inside))
        if strata := self.strata(gene_list.abundance):
            classes = np.fromiter(map(strata.class_of.__getitem__, inside), np.intp)
            cut.strata, cut.listed = strata, np.bincount(classes, minlength=len(strata.sizes))
        return cut

    def strata(self, abundance: Abundance | None) -> Strata | None:
        """None if the genes make only one class."""

        def build(abundance: Abundance) -> Strata:
            names = pd.Index(list(self.background), dtype=object)
            levels = abundance.levels.reindex(names).to_numpy(np.float64)
            classes = stratified.classes_of(levels)
            places = names.get_indexer(self.atlas.symbols)
            sizes = np.bincount(classes)
            members = stratified.class_counts(self.sets, classes[places], len(sizes))
            class_of = dict(zip(names.tolist(), classes.tolist(), strict=True))
            return Strata(abundance, levels[places[self.genes]], class_of, sizes, members)

        if abundance is None:
            return None
        # What is kept holds the levels, so their id cannot pass to another object.
        strata = self._strata.get(id(abundance.levels), lambda: build(abundance))
        return strata if len(strata.sizes) > 1 else None

    def null(self, settings: Settings, progress: Progress, strata: Strata | None = None) -> Null:
        def build() -> tuple[Null, Strata | None]:
            network = self.atlas.require_network()
            candidates = network.nodes(self.genes)
            degrees = network.graph.sizes[candidates]
            classes = np.zeros_like(candidates)
            if strata is not None:
                levels = strata.levels[network.neighbours.sizes[self.genes] > 0]
                classes = stratified.classes_of(levels, *_NETWORK_CLASSES)
            if settings.null == "degree":
                classes = degree_classes(degrees, classes)
            influence = self.atlas.influence(settings.restart, progress)
            columns = self.tested[self.in_network]

            def stored(name: str, make: Callable[[], Any]) -> Any:
                walk = self.atlas.walk_key(settings.restart)
                key = cache.digest(walk, columns, candidates, classes)
                return cache.cached(f"null-{name}-{key}", make, progress)

            # The genome is the background of many runs, and a table's genes of few.
            is_genome = strata is None and len(candidates) > _GENOME * len(influence)
            keep = stored if is_genome and influence.size > _WORTH_STORING else None
            return Null.build(influence, columns, candidates, classes, keep), strata

        key = settings.restart, settings.null, strata and id(strata.abundance.levels)
        return self._nulls.get(key, build)[0]

    def outsiders(self, null: Null) -> Outsiders:
        members = self.network_members
        return self._outsiders.get(null, lambda: null.outsiders(members))

    def random_interactions(self, largest: int) -> NDArray[np.int32]:
        """The connectivity test's draws. Concepts of about the same size share them."""
        longest = min(1 << max(largest - 1, 127).bit_length(), self.size)
        return self._draws.get(
            longest, lambda: connectivity.null_counts(self._edges, self.size, longest)
        )

    @cached_property
    def _edges(self) -> Sets:
        return self.atlas.require_network().among(self.genes)
