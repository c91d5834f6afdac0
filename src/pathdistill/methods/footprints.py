"""How well signed, weighted sets fit one value for each measured gene."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pathdistill.methods.arrays import Floats, Ints, Mask, Sets

FEWEST_TARGETS = 5  # that were measured, for a set to be scored
_END_GENES = 1500
# Genes move in groups, so chance gives a correlation several times the variance of 1 / genes.
_CHANCE = 6
_ALIKE = 0.15  # the correlation of two sets, such as those of two steroid hormones
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class WeightedSets:
    """Each set is a vector over `sets.width` genes, with 0 for those that it does not hold."""

    sets: Sets
    weights: Floats  # one for each of `sets.members`

    def at(self, places: Ints, width: int) -> "WeightedSets":
        """The same sets over other genes. `places` has each gene's new number, or -1."""
        members = places[self.sets.members]
        kept = np.flatnonzero(members >= 0)
        starts = np.searchsorted(kept, self.sets.starts)
        return WeightedSets(Sets(starts, members[kept], width), self.weights[kept])

    @cached_property
    def unsigned(self) -> "WeightedSets":
        return WeightedSets(self.sets, np.abs(self.weights))

    @cached_property
    def scorable(self) -> Mask:
        return (self.sets.sizes >= FEWEST_TARGETS) & (self._squares > 0)

    def halves(self) -> tuple[Sets, Floats]:
        """Every set's raised genes, then every set's lowered genes, and their weights' sizes."""
        entries = np.flatnonzero(self.weights)
        owners = self.sets.owners[entries] + len(self.sets) * (self.weights[entries] < 0)
        halves = Sets.from_pairs(owners, entries, (2 * len(self.sets), len(self.weights)))
        genes = Sets(halves.starts, self.sets.members[halves.members], self.sets.width)
        return genes, np.abs(self.weights[halves.members])

    def vector(self, index: int) -> Floats:
        entries = slice(*self.sets.starts[index : index + 2])
        vector = np.zeros(self.sets.width)
        vector[self.sets.members[entries]] = self.weights[entries]
        return vector

    def correlations(self, values: Floats) -> Floats:
        """Pearson's, over all the genes. It is 0 where either side does not vary."""
        centred = values - values.mean()
        products = self._sums(self.weights * centred[self.sets.members])
        squares = _beyond_rounding(np.square(centred).sum(), np.square(values).sum())
        scales = np.sqrt(self._squares * squares)
        return np.divide(products, scales, out=np.zeros(len(scales)), where=scales > 0)

    def correlations_by_column(self, values: Floats) -> Floats:
        """Sets by columns. For many columns at once, which SciPy's import repays."""
        matrix, means = self.sets.matrix(), values.mean(axis=0)
        matrix.data = self.weights
        uncentred = np.einsum("ij,ij->j", values, values)
        squares = _beyond_rounding(uncentred - len(values) * means**2, uncentred)
        products = matrix @ values - np.outer(self._sums(self.weights), means)
        scales = np.sqrt(np.outer(self._squares, squares))
        return np.divide(products, scales, out=np.zeros_like(scales), where=scales > 0)

    @cached_property
    def _squares(self) -> Floats:
        """About each vector's mean."""
        squares = self._sums(self.weights**2)
        return _beyond_rounding(squares - self._sums(self.weights) ** 2 / self.sets.width, squares)

    def _sums(self, entries: Floats) -> Floats:
        sums, filled = np.zeros(len(self.sets)), self.sets.sizes > 0
        sums[filled] = np.add.reduceat(entries, self.sets.starts[:-1][filled])
        return sums


class Calls(NamedTuple):
    called: list[int]  # in the order in which they were taken
    explained_by: dict[int, int]  # sets that fit only through the genes of a called one


def t_values(correlations: Floats, genes: int) -> Floats:
    """Of the slope of the values on the weights: decoupler's univariate linear model."""
    return correlations * np.sqrt((genes - 2) / np.maximum(1 - correlations**2, _ROUNDING))


def null_spreads(spreads: Floats, genes: int) -> Floats:
    """The size of the correlations that an unrelated experiment on so many genes gives."""
    return np.sqrt(spreads**2 + _CHANCE / genes)


def ends(values: Floats, measured: int) -> Floats:
    """The strongest values, as signs that fade with their rank. The rest become 0."""
    sizes = np.abs(values)
    most = max(1, min(_END_GENES, measured // 4))
    strongest = np.sort(sizes)[-most:]
    inside = np.flatnonzero(sizes >= strongest[:1].sum())
    stronger = len(strongest) - np.searchsorted(strongest, sizes[inside], "right")
    faded = np.zeros(len(values))
    faded[inside] = np.sign(values[inside]) * (1 - stronger / most)
    return faded


def call(sets: WeightedSets, correlations: Floats, needed: Floats, candidates: Ints) -> Calls:
    """Take candidates in turn. One is called if it fits as `needed` beside those called before."""
    called: list[int] = []
    explained_by = {}
    overlaps = np.empty((0, len(correlations)))  # each called set's correlation with every set
    for each in _in_turn(sets, np.abs(correlations), candidates.tolist()):
        shares = np.linalg.solve(overlaps[:, called], overlaps[:, each])
        own_fit = correlations[each] - shares @ correlations[called]
        own_size = max(1 - float(shares @ overlaps[:, each]), 0) ** 0.5
        if own_size > 1e-3 and own_fit * np.sign(correlations[each]) >= needed[each] * own_size:
            called.append(each)
            overlaps = np.vstack([overlaps, sets.correlations(sets.vector(each))])
        elif called:
            explained = shares * correlations[called] * np.sign(correlations[each])
            explained_by[each] = called[int(explained.argmax())]
    return Calls(called, explained_by)


def _in_turn(sets: WeightedSets, fits: Floats, candidates: list[int]) -> Iterator[int]:
    """Of sets that share targets, the best fit goes first, though another's may be the rarer."""
    while len(candidates) > 1:
        alike = np.abs(sets.correlations(sets.vector(candidates[0]))) > _ALIKE
        best = max((each for each in candidates if alike[each]), key=lambda each: fits[each])
        candidates.remove(best)
        yield best
    yield from candidates


def _beyond_rounding(squares: Floats, uncentred: Floats) -> Floats:
    return np.where(squares > _ROUNDING * uncentred, squares, 0)
