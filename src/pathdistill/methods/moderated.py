"""Two groups of samples compared gene by gene, by limma's moderated t (Smyth 2004) with a trend."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pathdistill.methods.arrays import Floats, Ints, Mask

_CELLS_AT_ONCE = 2**22
_GENES_PER_TERM = 100  # of the trend's polynomial
_MOST_TERMS = 5
_PRIOR_FREEDOMS = np.geomspace(1000, 0.1, 400)


@dataclass(frozen=True, eq=False)
class Design:
    case: Mask  # by sample
    blocks: Ints  # labels move only within a block: a subject, a batch, or all samples
    covariates: Floats  # samples by the terms that are adjusted for, the mean among them

    @cached_property
    def _basis(self) -> Floats:
        vectors, sizes, _ = np.linalg.svd(self.covariates, full_matrices=False)
        return vectors[:, sizes > 1e-9 * sizes[0]]

    def adjusted(self, values: Floats | Mask) -> Floats:
        """Less what the covariates explain, along the last axis."""
        return values - values @ self._basis @ self._basis.T

    @cached_property
    def labels(self) -> Floats:
        return self.adjusted(self.case)

    @property
    def confounded(self) -> bool:
        return bool(np.abs(self.labels).max() < 1e-6)

    @property
    def freedom(self) -> int:
        return len(self.case) - self._basis.shape[1] - 1

    def adjusted_where(self, seen: Mask, values: Floats) -> tuple[Floats, Floats, Ints]:
        """Each row's values and labels, adjusted over the samples in which it was seen, and 0 in
        the others. Also the number of terms that those samples tell apart."""
        bases = self._basis * seen[:, :, None]
        sizes, axes = np.linalg.eigh(bases.swapaxes(1, 2) @ bases)
        used = sizes > 1e-9
        bases = bases @ (axes * (used / np.sqrt(np.maximum(sizes, 1e-9)))[:, None])
        both = np.stack([np.where(seen, values, 0), seen * self.case], axis=1)
        both -= both @ bases @ bases.swapaxes(1, 2)
        return both[:, 0], both[:, 1], used.sum(axis=1)

    def effects(self, adjusted: Floats) -> Floats:
        return adjusted @ self.labels / (self.labels @ self.labels)

    def residuals(self, adjusted: Floats) -> Floats:
        return adjusted - np.outer(self.effects(adjusted), self.labels)


class Fit(NamedTuple):
    """By gene."""

    effects: Floats
    t: Floats
    p: Floats
    variances: Floats  # moderated
    freedom: Floats  # of those
    information: Floats  # on the effect, as a share of what a gene with no gap has


def fit(values: Floats, design: Design) -> Fit:
    """`values` are genes by samples, on a log scale. Gaps are passed over."""
    from scipy.special import stdtr

    adjusted, whole = design.adjusted(values), design.labels @ design.labels
    effects, squares = design.effects(adjusted), (design.residuals(adjusted) ** 2).sum(axis=1)
    spread, freedom = np.full(len(values), whole), np.full(len(values), design.freedom)
    holed = np.flatnonzero(np.isnan(effects))
    step = max(1, _CELLS_AT_ONCE // design.covariates.size)
    for rows in np.split(holed, range(step, len(holed), step)):
        seen = ~np.isnan(values[rows])
        own, labels, terms = design.adjusted_where(seen, values[rows])
        differs = (labels**2).sum(axis=1) > 1e-9
        spread[rows] = (labels**2).sum(axis=1) * differs
        effects[rows] = (own * labels).sum(axis=1) * differs / np.maximum(spread[rows], 1e-9)
        squares[rows] = ((own - effects[rows, None] * labels) ** 2).sum(axis=1)
        freedom[rows] = seen.sum(axis=1) - terms - differs

    prior, weight = _prior(squares / np.maximum(freedom, 1), freedom, np.nanmean(values, axis=1))
    moderated = (squares + weight * prior) / (freedom + weight)
    # Rounded, so that genes that tie do so whatever the order of the sums.
    t = np.round(effects * np.sqrt(spread / moderated), 9)
    p = 2 * stdtr(freedom + weight, -np.abs(t))
    return Fit(effects, t, p, moderated, freedom + weight, spread / whole)


def _prior(variances: Floats, freedoms: Ints, means: Floats) -> tuple[Floats, float]:
    """The variance to expect of each gene at its level, and the degrees of freedom that is worth.

    Both follow from the mean and the spread of the variances' logarithms.
    """
    from scipy.special import digamma, polygamma

    varies = (variances > 1e-18) & (freedoms > 0)
    freedom = freedoms[varies]
    if np.count_nonzero(varies) < 3:
        return np.full(len(variances), max(variances.max(), 1e-18)), 1.0
    logs = np.log(variances[varies]) - digamma(freedom / 2) + np.log(freedom / 2)
    ranks = np.searchsorted(np.sort(means), means) / len(means)
    terms = np.vander(ranks, min(1 + len(logs) // _GENES_PER_TERM, _MOST_TERMS))
    trend = terms @ np.linalg.lstsq(terms[varies], logs)[0]
    spread = (logs - trend[varies]).var(ddof=terms.shape[1]) - polygamma(1, freedom / 2).mean()
    weight = float(np.interp(spread, polygamma(1, _PRIOR_FREEDOMS / 2), _PRIOR_FREEDOMS))
    return np.exp(trend + digamma(weight / 2) - np.log(weight / 2)), weight
