"""What every list is analysed against. It needs no file, so it can go to another machine."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from pathdistill.analysis.experiment.settings import Settings
from pathdistill.analysis.experiment.universe import Universe
from pathdistill.errors import InputError
from pathdistill.inputs.query import GeneList
from pathdistill.methods.arrays import Ints
from pathdistill.progress import Progress
from pathdistill.reference.atlas import Atlas


@dataclass(frozen=True)
class Context:
    atlas: Atlas  # every pathway that is tested for overlap
    core: Atlas  # the part of it that the network test and the slower groupings use
    vocabulary: Atlas | None  # untested terms that may name a concept
    background: frozenset[str]  # of the lists that have none of their own
    settings: Settings
    progress: Progress

    def background_of(self, gene_list: GeneList) -> frozenset[str]:
        return gene_list.background or self.background

    def universe(self, background: frozenset[str], atlas: Atlas | None = None) -> Universe:
        """The pathways of `atlas`, by default all of them, cut to a background."""
        atlas, settings = atlas or self.atlas, self.settings
        return atlas.universes.get(
            (background, settings.min_size, settings.max_size),
            lambda: Universe.build(atlas, background, settings),
        )

    def untested(self, background: frozenset[str]) -> Universe | None:
        """The vocabulary, cut to a background."""
        try:
            return self.universe(background, self.vocabulary) if self.vocabulary else None
        except InputError:  # the background leaves none of its terms within the size limits
            return None

    def naming_universes(self, background: frozenset[str]) -> list[Universe]:
        """Those whose terms may name a concept."""
        return list(filter(None, [self.universe(background), self.untested(background)]))

    def genes_of(self, term: str) -> Ints:
        """Of a pathway, or of a term of the vocabulary, by its id."""
        for atlas in filter(None, [self.atlas, self.vocabulary]):
            if (row := pc.index(atlas.labels["pathway_id"], term).as_py()) >= 0:
                return atlas.pathways[row]
        raise KeyError(term)

    @cached_property
    def core_rows(self) -> Ints:
        """The row in `core` of each pathway of `atlas`, or -1."""
        rows = pc.index_in(self.atlas.labels["pathway_id"], self.core.labels["pathway_id"])
        return rows.fill_null(-1).to_numpy().astype(np.intp)
