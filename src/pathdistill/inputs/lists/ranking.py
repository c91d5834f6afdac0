"""One statistic for every measured gene."""

from itertools import chain
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from pathdistill.inputs.files.cells import coded
from pathdistill.inputs.files.grid import TEXT
from pathdistill.inputs.query import Match, Ranking, ReadOptions
from pathdistill.inputs.tables.comparisons import Comparison
from pathdistill.inputs.tables.grouping import Rows
from pathdistill.methods.arrays import Floats
from pathdistill.wording import examples


class Statistic(NamedTuple):
    """Values by row."""

    values: Floats
    signed: bool
    rule: str
    is_test: bool = False
    z: Floats | None = None

    def ranking(self, genes: "GeneRows", rows: Rows, contrast: str) -> Ranking:
        scores = genes.scores(self.values, rows)
        z = None if self.z is None else genes.scores(self.z, rows)
        z = None if z is None else z.reindex(scores.index, fill_value=0.0)
        return Ranking(scores, self.signed, self.rule, contrast * self.signed, z, self.is_test)


def statistic(found: Comparison, options: ReadOptions) -> Statistic | None:
    """A test statistic if there is one; else the z-score of each p-value; else the effect."""
    sizes = _z_scores(found.p.values) if found.p else None
    z = None if sizes is None or not found.sign else sizes * np.sign(found.sign.values)
    raw_z = z if found.raw else None
    others_named = options.p_column is not None or options.effect_column is not None
    if found.score and (options.score_column is not None or not (others_named and found.p)):
        values = found.score.values
        if z is not None and found.score_is_test:  # A gene that is off in one group has none.
            values = np.where(np.isnan(values), z, values)
        signed, is_test = found.score_is_signed, found.score_is_test
        return Statistic(finite(values), signed, found.score.name, is_test, raw_z)
    if found.p is None or sizes is None:
        return found.effect and Statistic(
            finite(found.effect.values), bool(found.sign), found.effect.name
        )
    rule = f"the z-score of {found.p.name}"
    if z is None or found.sign is None:
        return Statistic(sizes, False, f"{rule}, with no direction")
    return Statistic(z, True, f"{rule}, with the sign of {found.sign.name}", bool(found.raw), raw_z)


def strengths(found: Comparison) -> Floats | None:
    """By row. The larger, the stronger the evidence that the gene changed."""
    if found.p:
        return -np.log10(np.maximum(found.p.values, _floor(found.p.values)))
    size = found.score or found.effect
    return None if size is None else np.abs(finite(size.values))


class GeneRows:
    """Turns values by row into values by gene."""

    def __init__(self, matches: list[Match], codes: Rows) -> None:
        self._matches, self._codes = matches, codes
        genes = [match.genes for match in matches]
        self._counts = np.fromiter(map(len, genes), np.intp, len(genes))
        self._starts = np.cumsum(self._counts) - self._counts
        names, self._genes = coded(pa.array(list(chain.from_iterable(genes)), TEXT))
        self._names = pd.Index(pd.array(names, dtype="str"), name="gene")
        self._repeated = np.zeros(len(self._names), bool)

    def of(self, rows: Rows) -> list[Match]:
        return list(map(self._matches.__getitem__, self._codes[rows].tolist()))

    def genes(self, rows: Rows) -> frozenset[str]:
        return frozenset(self._names[np.flatnonzero(np.bincount(self.expand(rows)[1]))].tolist())

    def expand(self, rows: Rows) -> tuple[Rows, Rows]:
        """Each row once for each of its genes, and that gene's number."""
        counts = self._counts[self._codes[rows]]
        within = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        rows = np.repeat(rows, counts)
        return rows, self._genes[self._starts[self._codes[rows]] + within]

    def means(self, values: Floats, rows: Rows) -> tuple[pd.Index, Floats]:
        """By gene, in alphabetical order. `values` may have a column for each sample."""
        rows, genes = self.expand(rows)
        counts = np.bincount(genes, minlength=len(self._names))
        self._repeated |= counts > 1
        means, again = np.empty((len(counts), *values.shape[1:])), counts[genes] > 1
        means[genes] = values[rows]
        if len(rows := rows[again]):
            # Summed in order of size, so that not even the last digit depends on the rows' order.
            order = np.lexsort([values[rows].reshape(len(rows), -1).sum(axis=1), genes[again]])
            several = counts[counts > 1]
            sums = np.add.reduceat(values[rows[order]], np.cumsum(several) - several)
            means[counts > 1] = (sums.T / several).T
        return self._names[counts > 0], means[counts > 0]

    def scores(self, values: Floats, rows: Rows) -> pd.Series:
        genes, means = self.means(values, rows[np.isfinite(values[rows])])
        return pd.Series(means, genes, name="score")

    def notes(self, where: str) -> list[str]:
        shown = examples(self._names[self._repeated].tolist())
        return [
            f"In the {where}, a gene with several rows counts once, with their mean: {shown}."
        ] * bool(shown)


def finite(values: Floats) -> Floats:
    """An infinite value ties with the largest finite one."""
    largest = np.abs(values[np.isfinite(values)]).max(initial=1)
    return np.clip(values, -largest, largest)


def _floor(p: Floats) -> float:
    """A p-value of 0 goes just beyond the smallest other one."""
    return max(p[p > 0].min(initial=1) / 10, 1e-320)


def _z_scores(p: Floats) -> Floats:
    """Two-sided. SciPy's ndtri would cost more to import than this does to run."""
    tails, known = np.clip(p, _floor(p), 1) / 2, ~np.isnan(p)
    tails[known] = list(map(NormalDist().inv_cdf, tails[known].tolist()))
    return np.abs(tails)
