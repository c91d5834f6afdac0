"""The null of the network test: lists drawn without replacement, class by class."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pathdistill.methods import counting, tails
from pathdistill.methods.arrays import Floats, Floats32, Ints, Sets
from pathdistill.methods.fisher import log_choose
from pathdistill.methods.threads import in_threads

Keep: TypeAlias = Callable[[str, Callable[[], Any]], Any]

# A list could hold most of a smaller class, which leaves nothing to draw. A larger one would merge
# the greatest hubs with genes of a quarter their degree, and hub-leaning lists would look enriched.
_SMALLEST_CLASS = 50
_ENUMERATE_UP_TO = 250_000  # lists; this many take a few seconds to count on thousands of pathways
# A check's lists, times their genes, times the candidates. Short lists and small networks have the
# most ties, and so get the most lists: from the paper's 1,000 to as many as can be enumerated.
_CHECKING_EFFORT = 5e9
_CHECKING_LISTS = (1000, 200_000)
_LEAST_DEVIATION = 1e-6  # of the mean; less is the influence's rounding, and all lists tie
_PATHWAYS_AT_ONCE = 128
_MOST_CLASSES = 16  # of degree alone there are fewer; the tail takes time for each
_FILLS = (0.2, 0.35, 0.5, 0.65, 0.8)  # classes that are drawn about as fully can share an urn
_FEWEST_TO_STRETCH = 30  # genes; the sum of fewer has lumps, which must stay where they are
_LEAST_COUNT = 1e-3  # of a histogram; less is what rounding leaves of a subtraction


def degree_classes(degrees: Ints, within: Ints | None = None) -> Ints:
    """Classes of degree, made apart for each of the classes `within`."""
    within = np.zeros_like(degrees) if within is None else within
    classes, count = np.empty_like(within), 0
    for label in np.unique(within):
        classes[within == label] = count + (own := _octaves(degrees[within == label]))
        count += own.max() + 1
    return classes


def _octaves(degrees: Ints) -> Ints:
    """Degrees 1, 2-3, 4-7 and so on; a class with too few genes takes in the next one down."""
    octave = np.frexp(degrees)[1]
    counts = np.bincount(octave)
    label = np.zeros(len(counts), dtype=np.intp)
    current = held = 0
    for index in reversed(range(len(counts))):
        if held >= _SMALLEST_CLASS and counts[: index + 1].sum() >= _SMALLEST_CLASS:
            current, held = current + 1, 0
        label[index] = current
        held += counts[index]
    return label[octave]


def _moments(draws: Ints, sizes: Ints, means: Floats, variances: Floats) -> tuple[Floats, Floats]:
    """The mean and standard deviation of a sum drawn without replacement, class by pathway."""
    spread = draws * (sizes - draws) / np.maximum(sizes - 1, 1)
    return (draws * means).sum(axis=0), np.sqrt((spread * variances).sum(axis=0))


class Outsiders(NamedTuple):
    """The null's genes without each pathway's own members. No list changes this."""

    sizes: Ints  # class by pathway
    means: Floats
    variances: Floats
    cells: Ints  # for each member of each pathway: its place in those, when they are flat
    nodes: Ints  # its gene
    places: Ints  # the lower of its two places in a flat histogram of each pathway
    upper: Floats32  # its share that went to the next place


@dataclass(frozen=True, eq=False)
class Null:
    """What the influence of a random gene of each class looks like, for each tested pathway."""

    influence: Floats32
    columns: Ints  # of the tested pathways
    class_of: Ints  # by network node; -1 for those that cannot be drawn
    sizes: Ints  # by class
    means: Floats  # class by pathway
    variances: Floats
    floors: Floats
    ranges: Floats  # by pathway: the most that a gene has above its class's floor
    histograms: Floats32  # class by pathway by `tails.NODES`, of (influence - floor) / range

    @classmethod
    def build(
        cls,
        influence: Floats32,
        columns: Ints,
        candidates: Ints,
        classes: Ints,
        keep: Keep | None = None,
    ) -> "Null":
        """`keep` takes an array's name and the way to make it, and may have it stored."""
        class_of = np.full(len(influence), -1)
        class_of[candidates] = classes
        work = cache(lambda: cls._summarise(influence, columns, candidates, classes))
        keep = keep or (lambda name, make: make())
        moments, histograms = (
            keep("moments", lambda: work()[0]),
            keep("histograms", lambda: work()[1]),
        )
        means, variances, floors = np.split(moments[:-1], 3)
        sizes = np.bincount(classes)
        return cls(
            influence, columns, class_of, sizes, means, variances, floors, moments[-1], histograms
        )

    @staticmethod
    def _summarise(
        influence: Floats32, columns: Ints, candidates: Ints, classes: Ints
    ) -> tuple[Floats, Floats32]:
        sizes = np.bincount(classes)
        means, variances, floors = np.empty((3, len(sizes), len(columns)))
        ranges = np.empty(len(columns))
        histograms = np.empty((len(sizes), len(columns), len(tails.NODES)), dtype=np.float32)

        def summarise(start: int) -> None:
            part = slice(start, start + _PATHWAYS_AT_ONCE)
            wanted = columns[part]
            block = influence[by_class, wanted[0] : wanted[-1] + 1].take(wanted - wanted[0], axis=1)
            pieces = np.split(block, np.cumsum(sizes)[:-1])
            for label, values in enumerate(pieces):
                floors[label, part] = floor = values.min(axis=0)
                values -= floor
            ranges[part] = scale = np.maximum(block.max(axis=0), 1e-30)
            block /= scale
            for label, values in enumerate(pieces):
                mean, variance, histograms[label, part] = tails.summarise(values)
                means[label, part] = floors[label, part] + mean * scale
                variances[label, part] = variance * ranges[part] ** 2

        by_class = candidates[np.argsort(classes, kind="stable")]
        list(in_threads(summarise, range(0, len(columns), _PATHWAYS_AT_ONCE)))
        return np.vstack([means, variances, floors, ranges]), histograms

    def draws_like(self, genes: Ints) -> Ints:
        """How many genes the null draws from each class."""
        return np.bincount(self.class_of[genes], minlength=len(self.sizes))

    def moments(self, draws: Ints) -> tuple[Floats, Floats]:
        """The exact mean and standard deviation of a random list's total influence."""
        return _moments(draws[:, None], self.sizes[:, None], self.means, self.variances)

    def z_scores(self, draws: Ints, observed: Floats) -> Floats:
        """From a list's total influence on each pathway; 0 where all lists score the same."""
        mean, deviation = self.moments(draws)
        excess = observed - mean
        return np.divide(
            excess, deviation, out=np.zeros_like(mean), where=deviation > _LEAST_DEVIATION * mean
        )

    def log_tail(self, draws: Ints, observed: Floats) -> Floats:
        """ln P(a random list's total >= this list's), for each pathway."""
        pools = [
            counting.Pool(np.flatnonzero(self.class_of == label), int(draws[label]))
            for label in np.flatnonzero(draws)
        ]
        log_possible = counting.log_possible(pools)
        if log_possible <= math.log(_ENUMERATE_UP_TO):
            return np.log(counting.exact_tail(self.influence, self.columns, pools, observed))

        fills = (draws / self.sizes)[:, None]
        log_p, doubt = self._computed_tail(draws, observed, *self.moments(draws), fills)
        if fills[fills < 1].max() > tails.FULLEST_TRUSTED:
            doubt[self.z_scores(draws, observed) != 0] = 1
        work = sum(pool.listed for pool in pools) * int(self.sizes.sum())
        count = int(np.clip(_CHECKING_EFFORT / work, *_CHECKING_LISTS))
        # Ties, as in small or very regular networks, are finer than the computation can see. Random
        # lists can show that error, if it could exceed their own.
        noise = counting.margin(np.exp(log_p) * count, count) / count
        if len(rows := np.flatnonzero(doubt > noise)):
            bounds = counting.tail_bounds(
                self.influence, self.columns[rows], pools, observed[rows], count
            )
            with np.errstate(divide="ignore"):
                log_p[rows] = np.clip(log_p[rows], *np.log(bounds))
        return np.clip(log_p, -log_possible, 0)

    def outsiders(self, members: Sets) -> Outsiders:
        """`members` are the nodes of the tested pathways."""
        members, shape = members.keep(self.class_of >= 0), self.means.shape
        classes, pathways = self.class_of[members.members], members.owners
        values = self.influence[members.members, self.columns[pathways]]
        cells, all_sizes = classes * shape[1] + pathways, self.sizes[:, None]

        def by_cell(weights: Floats | None) -> NDArray[Any]:
            return np.bincount(cells, weights, self.means.size).reshape(shape)

        sizes, centred = all_sizes - by_cell(None), values - self.means[classes, pathways]
        shifts = -by_cell(centred) / np.maximum(sizes, 1)
        squares = all_sizes * self.variances - by_cell(centred**2) - sizes * shifts**2
        squares *= squares > _LEAST_DEVIATION * all_sizes * self.variances  # or it is rounding
        scaled = (values - self.floors[classes, pathways]) / self.ranges[pathways]
        bins, upper = tails.between_nodes(np.clip(scaled, 0, 1).astype(np.float32))
        moments = self.means + shifts, squares / np.maximum(sizes, 1)
        places = pathways * len(tails.NODES) + bins
        return Outsiders(sizes, *moments, cells, members.members, places, upper.astype(np.float32))

    def neighbour_log_tail(self, genes: Ints, observed: Floats, outsiders: Outsiders) -> Floats:
        """ln P(a random list's total >= `observed`), over the genes that are not in each pathway.

        The lists hold as many of those genes of each class as `genes` does. So it tells nothing
        which of a pathway's own genes are listed.
        """
        draws, sizes = self.draws_like(genes), outsiders.sizes
        is_listed = np.bincount(genes, minlength=len(self.class_of)) > 0
        inside = np.bincount(outsiders.cells[is_listed[outsiders.nodes]], minlength=sizes.size)
        drawn = draws[:, None] - inside.reshape(sizes.shape)
        mean, deviation = _moments(drawn, sizes, outsiders.means, outsiders.variances)
        fills = drawn / np.maximum(sizes, 1)
        log_p, ties = self._computed_tail(draws, observed, mean, deviation, fills, outsiders)
        log_possible = log_choose(sizes, drawn, int(self.sizes.max())).sum(axis=0)
        tied = (ties > 0) & (log_p > math.log(tails.INVERTED_DOWN_TO))
        log_p[tied] = np.log(np.exp(log_p[tied]) + ties[tied])
        return np.clip(log_p, -log_possible, 0)

    def _computed_tail(
        self,
        draws: Ints,
        observed: Floats,
        mean: Floats,
        deviation: Floats,
        fills: Floats,
        left_out: Outsiders | None = None,
    ) -> tuple[Floats, Floats]:
        """`fills` is the share of each class's genes that is drawn, for each pathway."""
        whole = draws == self.sizes
        random = np.flatnonzero((draws > 0) & ~whole)
        varies = deviation > _LEAST_DEVIATION * np.abs(mean)
        if not len(random):
            return np.zeros(len(mean)), np.zeros(len(mean))
        if left_out is None and len(self.sizes) <= _MOST_CLASSES:
            # What every list gets: each class's floor, or its total if it is drawn whole.
            fixed = (draws[:, None] * np.where(whole[:, None], self.means, self.floors)).sum(axis=0)
            totals = np.array([observed - fixed, mean - fixed, deviation * varies]) / self.ranges
            urns = [
                tails.Urn(self.histograms[c], int(self.sizes[c]), int(draws[c])) for c in random
            ]
            return tails.log_tail(urns, tails.Totals(*totals))

        kinds = np.searchsorted(_FILLS, draws[random] / self.sizes[random])
        urns = [self._urn(random[kinds == k], draws, fills, left_out) for k in np.unique(kinds)]
        # Shared urns give the sum's shape. Its mean and its variance are known exactly.
        own_mean, own_deviation = tails.moments(urns)
        z = np.divide(observed - mean, deviation, out=np.zeros_like(mean), where=varies)
        totals = np.array([own_mean + z * own_deviation, own_mean, own_deviation * varies])
        if draws.sum() < _FEWEST_TO_STRETCH:
            totals[0] = own_mean + (observed - mean) / self.ranges
        # Where few genes reach a pathway, most lists score nothing. That must stay nothing.
        low = varies & (observed < mean)
        totals[0, low] = np.minimum(totals[0, low], own_mean[low] * observed[low] / mean[low])
        return tails.log_tail(urns, tails.Totals(*totals))

    def _urn(
        self, classes: Ints, draws: Ints, fills: Floats, left_out: Outsiders | None
    ) -> tails.Urn:
        """One urn for several classes, in which a gene's weight is its chance of being drawn."""
        size, count = int(self.sizes[classes].sum()), int(draws[classes].sum())
        weights = np.zeros(self.means.shape, np.float32)
        weights[classes] = fills[classes] * (size / count)
        among = slice(classes[0], classes[-1] + 1)
        mixed = (weights[among].T[:, None] @ self.histograms[among].transpose(1, 0, 2))[:, 0]
        if left_out is not None:
            own, flat = weights.ravel()[left_out.cells], mixed.reshape(-1)
            upper = own * left_out.upper
            np.subtract.at(flat, left_out.places, own - upper)
            np.subtract.at(flat[1:], left_out.places, upper.astype(np.float32))
            mixed *= mixed > _LEAST_COUNT
            mixed[:, 0] += np.maximum(size - mixed.sum(axis=1), 0)  # the draws that were members
        return tails.Urn(mixed, size, count)
