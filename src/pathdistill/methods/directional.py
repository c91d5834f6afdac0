"""The directional test: whether a set's genes go one way, allowing for their co-expression.

As in CAMERA (Wu and Smyth 2012), the variance of a set's sum is raised by its genes' correlation.
The correlation comes from a model, from the experiment's own samples, or from both.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np

from pathdistill.methods.arrays import Floats, Floats32, Ints, Sets
from pathdistill.methods.significance import SMALLEST_P

Rows = TypeVar("Rows", Floats, Floats32)

# These five were chosen on expression matrices with shuffled labels, where nothing should be found.
# benchmarks/accuracy.py measures them there, and on matrices that had no part in the choice.
_UNKNOWN_CORRELATION = 0.03  # of two genes in a set; by the set's size, the mean is 0.02 to 0.06
_UNKNOWN_FREEDOM = 10  # for genes that the model lacks: that guess is rough, so the tails are heavy
_MODEL_FREEDOM = 30  # microarrays would allow 100, but RNA-seq and proteins stray further from it
_PRIOR_SAMPLES = 10  # beside an experiment's own samples, the model counts as this many
_NOISE_VARIANCE = 2.0  # the variance of a table's z-scores is below this in 98% of shuffles

_NORMAL_90 = 3.29  # the width of the middle 90% of the standard normal distribution


class Inflation(NamedTuple):
    """By set: how much correlation raises the variance of its sum, and how well that is known."""

    factor: Floats
    freedom: Floats


def normal_scores(statistics: Floats, classes: Ints | None = None) -> Floats:
    """The statistics on the scale of z, by rank, so that no one gene can carry a set."""
    from scipy.special import ndtri

    return by_rank(
        statistics, np.zeros(len(statistics), np.intp) if classes is None else classes, ndtri
    )


def by_rank(values: Floats, classes: Ints, scale: Callable[[Floats], Floats]) -> Floats:
    """Each value's quantile in its class, put on a scale. Ties share their places' mean."""
    scores = np.empty(len(values))
    for label in range(classes.max() + 1):
        rows = np.flatnonzero(classes == label)
        _, level, ties = np.unique(values[rows], return_inverse=True, return_counts=True)
        places = scale((np.arange(len(rows)) + 0.5) / len(rows))
        scores[rows] = (np.add.reduceat(places, np.cumsum(ties) - ties) / ties)[level]
    return scores


def noise_share(z: Floats) -> float:
    """The most of the spread of a table's z-scores that sampling noise could explain.

    Only that part is correlated by co-expression, so a strong experiment is penalised less.
    """
    low, high = np.quantile(z, [0.05, 0.95])  # a few extreme genes cannot widen these
    variance = float((high - low) / _NORMAL_90) ** 2
    return _NOISE_VARIANCE / max(variance, _NOISE_VARIANCE)


def no_inflation(sets: Sets) -> Inflation:
    """For genes whose errors are independent, as in a screen, where each has its own cells."""
    return Inflation(np.ones(len(sets)), np.full(len(sets), float(sets.width)))


def modelled_inflation(sets: Sets, loadings: Floats32, classes: Ints | None = None) -> Inflation:
    """The correlation of two genes is the product of their loadings. An unknown gene has zeros."""
    members, known = sets.matrix(np.float32), _squares(loadings) > 0
    centred = loadings.copy()
    centred[known] = _centred(loadings[known], None if classes is None else classes[known])
    outside = _outside(sets)
    together = _squares(members @ centred) / outside - members @ _squares(centred)

    counts = members @ known.astype(np.float64)
    pairs, known_pairs = sets.sizes * (sets.sizes - 1), counts * (counts - 1)
    # The genes that the model lacks are taken to be as correlated as the rest of their set.
    guess = np.maximum(together / np.maximum(known_pairs, 1), _UNKNOWN_CORRELATION)
    factor = 1 + np.maximum(together + guess * (pairs - known_pairs), 0) / np.maximum(sets.sizes, 1)
    unknown = (pairs - known_pairs) / np.maximum(pairs, 1)
    freedom = 1 / ((1 - unknown) ** 2 / _MODEL_FREEDOM + unknown**2 / _UNKNOWN_FREEDOM)
    return Inflation(factor, freedom)


def measured_inflation(
    sets: Sets, residuals: Floats, freedom: int, prior: Inflation, classes: Ints | None = None
) -> Inflation:
    """From genes-by-samples residuals, drawn towards `prior` as few samples estimate it poorly."""
    scaled = residuals / np.sqrt(np.maximum(_squares(residuals), 1e-18))[:, None]
    scaled = _centred(scaled, classes)
    independent = np.maximum(sets.sizes, 1) * _outside(sets) * max(_squares(scaled).mean(), 1e-18)
    own = _squares(sets.matrix() @ scaled) / independent
    factor = (freedom * own + _PRIOR_SAMPLES * prior.factor) / (freedom + _PRIOR_SAMPLES)
    return Inflation(np.maximum(factor, 1), prior.freedom + freedom)


def test(sets: Sets, scores: Floats, inflation: Inflation, noise: float) -> tuple[Floats, Floats]:
    """Each set's signed z, and ln P(a z at least as far out on the same side).

    `scores` are normal scores, and `noise` is the share of their variance that is correlated.
    """
    from scipy.special import stdtr

    variance = noise * inflation.factor + 1 - noise
    z = sets.matrix() @ scores / np.sqrt(np.maximum(sets.sizes, 1) * _outside(sets) * variance)
    # Satterthwaite's rule: only the correlated part of the variance is uncertain.
    freedom = inflation.freedom * (variance / (noise * inflation.factor)) ** 2
    return z, np.log(np.maximum(stdtr(freedom, -np.abs(z)), SMALLEST_P))


def _centred(rows: Rows, classes: Ints | None) -> Rows:
    """What all the genes of a class share moves none of them within it."""
    classes = np.zeros(len(rows), np.intp) if classes is None else classes
    for label in np.unique(classes):
        rows[classes == label] -= rows[classes == label].mean(axis=0)
    return rows


def _outside(sets: Sets) -> Floats:
    """The share of genes outside each set. A large set has less room to differ from the whole."""
    return np.maximum(sets.width - sets.sizes, 1) / sets.width


def _squares(rows: Floats | Floats32) -> Floats:
    return np.einsum("ij,ij->i", rows, rows).astype(np.float64)
