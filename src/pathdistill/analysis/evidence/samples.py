"""A score for every tested pathway, and every cause, in each sample of a matrix."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT
from pathdistill.analysis.experiment.context import Context
from pathdistill.methods import ssgsea
from pathdistill.methods.arrays import Floats, Sets
from pathdistill.methods.footprints import t_values
from pathdistill.reference.footprints import Footprints, texts

CAUSE_PREFIX = "CAUSE:"  # of the `pathway_id` of a cause's row
_LABELS = ("pathway_id", "name")


class SampleScores(NamedTuple):
    labels: pa.Table  # pathway_id and name: the pathways, and then the causes
    samples: list[str]
    scores: Floats  # rows by samples
    sets: Sets  # the measured genes of the pathways, which are the first rows

    @property
    def table(self) -> pa.Table:
        return _table(self.labels, self.samples, self.scores)

    def overview(self, most: int = 40) -> pa.Table:
        """For a heat map: the pathways that vary most, without their near-twins, as z-scores.

        Its rows and its columns are in the order of their clustering.
        """
        deviations = ssgsea.deviations(self.scores[: len(self.sets)], self.sets.sizes)
        spreads = deviations.std(axis=1)
        rows = ssgsea.most_varied(spreads, self.sets, most)
        z = deviations[rows] / spreads[rows, None]
        down, across = ssgsea.clustered_order(z), ssgsea.clustered_order(deviations[rows].T)
        z[np.isnan(self.scores[rows])] = np.nan
        samples = [self.samples[column] for column in across]
        return _table(self.labels.take(rows[down]), samples, z[down][:, across])


def score_samples(
    context: Context, values: pd.DataFrame, footprints: Footprints | None
) -> SampleScores:
    """`values` are distinct genes by samples. Only their order within each sample counts."""
    genes = texts(values.index)
    universe = context.universe(frozenset(genes.to_pylist()))
    rows = pc.index_in(universe.atlas.names, genes).fill_null(-1).to_numpy()
    pathways = Sets(universe.sets.starts, rows[universe.sets.members].astype(np.intp), len(genes))
    labels, samples = universe.labels.select(_LABELS), list(map(str, values.columns))
    matrix = values.to_numpy(np.float64)
    if footprints is None:
        return SampleScores(labels, samples, ssgsea.ssgsea(pathways, matrix), pathways)

    weighted = footprints.over(genes)
    halves, weights = weighted.halves()
    steps = np.concatenate([np.ones(len(pathways.members)), weights])
    scores = ssgsea.ssgsea(pathways.followed_by(halves), matrix, steps)
    # A cause's score is its raised genes' less its lowered genes', each by its share of the weight.
    of_halves = scores[len(pathways) :]
    shares = np.bincount(halves.owners, weights, len(halves))[:, None] * ~np.isnan(of_halves)
    raised, lowered = np.split(np.nan_to_num(of_halves) * shares, 2)
    totals = np.add(*np.split(shares, 2))
    causes = (raised - lowered) / np.where(totals > 0, totals, np.nan)
    names = footprints.names.filter(weighted.scorable)
    ids = pa.array([CAUSE_PREFIX + name for name in names.to_pylist()], TEXT)
    labels = pa.concat_tables([labels, pa.table([ids, names], _LABELS)])
    scores = np.vstack([scores[: len(pathways)], causes[weighted.scorable]])
    return SampleScores(labels, samples, scores, pathways)


def activities(footprints: Footprints, values: pd.DataFrame) -> pa.Table:
    """Each regulon's t-value in each column of genes' statistics, as decoupler's ULM gives it."""
    weighted, matrix = footprints.over(texts(values.index)), values.to_numpy(np.float64)
    gaps = ~np.isfinite(matrix)
    whole = matrix if not gaps.any() else np.where(gaps, 0, matrix)
    scores = t_values(weighted.correlations_by_column(whole), len(matrix))
    for column in np.flatnonzero(gaps.any(axis=0)):
        known = ~gaps[:, column]
        own = weighted.at(np.where(known, np.cumsum(known) - 1, -1), int(known.sum()))
        t = t_values(own.correlations(matrix[known, column]), own.sets.width)
        scores[:, column] = np.where(own.scorable, t, np.nan)
    labels = pa.table({"cause": footprints.names.filter(weighted.scorable)})
    return _table(labels, list(map(str, values.columns)), scores[weighted.scorable])


def _table(labels: pa.Table, samples: list[str], scores: Floats) -> pa.Table:
    taken = labels.column_names
    names = [f"{sample} (sample)" if sample in taken else sample for sample in samples]
    columns = [pa.array(column, from_pandas=True) for column in np.ascontiguousarray(scores.T)]
    return pa.table([*labels.columns, *columns], [*taken, *names])
