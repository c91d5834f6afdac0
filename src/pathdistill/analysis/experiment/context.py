"""What every list is analysed against. It needs no file, so it can go to another machine."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from pathdistill.analysis.experiment.settings import Settings
from pathdistill.analysis.experiment.universe import Universe
from pathdistill.inputs.query import GeneList
from pathdistill.methods.arrays import Ints
from pathdistill.progress import Progress
from pathdistill.reference.atlas import Atlas
from pathdistill.reference.footprints import Footprints


@dataclass(frozen=True)
class Context:
    atlas: Atlas  # every pathway that is tested for overlap
    core: Atlas  # the part of it that the network test and the slower groupings use
    background: frozenset[str]  # of the lists that have none of their own
    settings: Settings
    progress: Progress
    footprints: Footprints | None = None

    def background_of(self, gene_list: GeneList) -> frozenset[str]:
        return gene_list.background or self.background

    def universe(self, background: frozenset[str], atlas: Atlas | None = None) -> Universe:
        """The pathways of `atlas`, by default all of them, cut to a background."""
        atlas, settings = atlas or self.atlas, self.settings
        return atlas.universes.get(
            (background, settings.min_size, settings.max_size),
            lambda: Universe.build(atlas, background, settings),
        )

    @cached_property
    def core_rows(self) -> Ints:
        """The row in `core` of each pathway of `atlas`, or -1."""
        rows = pc.index_in(self.atlas.labels["pathway_id"], self.core.labels["pathway_id"])
        return rows.fill_null(-1).to_numpy().astype(np.intp)
