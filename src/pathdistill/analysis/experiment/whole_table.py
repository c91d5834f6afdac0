"""What a whole-table test is given."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from pathdistill.inputs.query import Ranking
from pathdistill.methods.arrays import Floats
from pathdistill.methods.moderated import Design


class Samples(NamedTuple):
    """The samples behind a ranking, from which its null can be learned."""

    adjusted: pd.DataFrame  # genes by samples, less what the covariates explain
    design: Design
    others: Floats  # the shuffled labellings


class WholeTable(NamedTuple):
    ranking: Ranking
    samples: Samples | None = None

    def within(self, background: frozenset[str]) -> "WholeTable":
        scores, z = self.ranking.scores, self.ranking.z
        kept = scores.index[scores.index.isin(background)]
        cut = replace(self.ranking, scores=scores[kept], z=None if z is None else z[kept])
        return self._replace(ranking=cut)
