"""The universe of a test: a background, and the pathways that are tested against it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pathdistill.analysis.experiment.settings import Settings
from pathdistill.errors import InputError
from pathdistill.inputs.query import GeneList
from pathdistill.memo import Memo
from pathdistill.methods import connectivity
from pathdistill.methods.arrays import Ints, Mask, Sets
from pathdistill.methods.null import Null, degree_classes
from pathdistill.progress import Progress
from pathdistill.reference.atlas import Atlas
from pathdistill.wording import count, sample


class Foreground(NamedTuple):
    """A list, cut to the background."""

    genes: Ints
    size: int  # counts genes that have no number too


@dataclass(frozen=True, eq=False)
class Universe:
    atlas: Atlas
    background: frozenset[str]
    inside: Mask  # by gene
    tested: Ints  # rows of the atlas
    sets: Sets  # the tested pathways, cut to the background
    all_sizes: Ints  # of the atlas's pathways, tested or not, cut to the background
    _nulls: Memo = field(default_factory=lambda: Memo(2))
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
        return Foreground(self.atlas.numbers(inside), len(inside))

    def null(self, settings: Settings, progress: Progress) -> Null:
        def build() -> Null:
            network = self.atlas.require_network()
            candidates = network.nodes(self.genes)
            classes = degree_classes(network.graph.sizes[candidates])
            return Null.build(
                self.atlas.influence(settings.restart, progress),
                self.tested[self.in_network],
                candidates,
                classes if settings.null == "degree" else np.zeros_like(classes),
            )

        return self._nulls.get((settings.restart, settings.null), build)

    def random_interactions(self, list_size: int) -> NDArray[np.int32]:
        """The connectivity test's draws. Lists of about the same length share them."""
        longest = min(1 << max(list_size - 1, 63).bit_length(), self.size)
        network = self.atlas.require_network()
        return self._draws.get(
            longest, lambda: connectivity.null_counts(network.among(self.genes), self.size, longest)
        )
