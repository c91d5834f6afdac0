"""Fisher's test within classes of genes: the exact tail of one hypergeometric draw per class.

The generating function of the sum is the product of the classes' own, and its values round a
circle give the sum's chances, by a discrete Fourier transform.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pathdistill.methods.arrays import Floats, Ints, Sets
from pathdistill.methods.fisher import log_choose

# A circle of M points mistakes an overlap of M or more for a smaller one. M is chosen so that the
# chance of that is below e^-25, which is at most 0.014% of any p-value that is read off it.
_FOLDED = 25
_FAR = 1e-7  # smaller p-values are computed again, with the chances tilted towards the overlap
_TILTS = np.array([0.5, 1.2, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14])  # ln of the circle's radius


def classes_of(levels: Floats, most: int = 12, smallest: int = 200) -> Ints:
    """Classes by rising level. Ties stay together, and genes with no level come first.

    There is one for every `smallest` genes, up to `most`; more than 12 remove no more bias. The
    lowest are the narrowest, because there the chance of being listed changes fastest.
    """
    count = int(np.clip(len(levels) // smallest, 1, most))
    levels = np.nan_to_num(levels, nan=-np.inf, neginf=-np.inf)
    steps = np.arange(1, count) / count
    bounds = np.sort(levels)[(len(levels) * steps * (1 + steps) / 2).astype(np.intp)]
    # A large tie, such as the genes with no reads, gets a class to itself.
    large = bounds[1:][bounds[1:] == bounds[:-1]]
    places = np.searchsorted(bounds, levels, "right") + np.searchsorted(large, levels)
    return np.unique(places, return_inverse=True)[1]


def class_counts(sets: Sets, classes: Ints, count: int) -> Ints:
    """Classes by sets: how many members each has of each."""
    cells = classes[sets.members] * len(sets) + sets.owners
    return np.bincount(cells, minlength=count * len(sets)).reshape(count, len(sets))


def log_tail(overlap: Ints, members: Ints, listed: Ints, sizes: Ints) -> Floats:
    """ln P(X >= overlap) for each set, where a list holds `listed` of each class's `sizes` genes.

    `members` is classes by sets.
    """
    log_p, drawn = np.zeros(len(overlap)), np.flatnonzero(listed)
    if not len(drawn):
        return log_p
    members, listed, sizes = members[drawn], listed[drawn], sizes[drawn]
    chances = [*map(_log_chances, members.max(axis=1), listed, sizes)]
    mean = (listed / sizes) @ members
    largest = np.minimum(members, listed[:, None]).sum(axis=0)
    # Bernstein's bound holds, as a hypergeometric count is a sum of independent trials.
    reach = mean + _FOLDED / 3 + np.sqrt(_FOLDED**2 / 9 + 2 * _FOLDED * mean)
    points = _points(np.minimum(largest, reach))

    near = (overlap > 0) & (overlap < points)
    plain = [np.exp(each) for each in chances]
    for count in np.unique(points[near]):
        rows = np.flatnonzero(near & (points == count))
        p = _invert(plain, members[:, rows], overlap[rows], int(count), 0)
        log_p[rows] = np.log(np.maximum(p, _FAR / 2))
    far = np.flatnonzero((log_p < math.log(_FAR)) | (overlap >= points))
    if len(far):
        log_p[far] = _far_tail(chances, members[:, far], overlap[far], largest[far])
    # Rounded, so that p-values of 1 tie.
    return np.minimum(np.round(log_p, 11), 0)


def _far_tail(chances: list[Floats], members: Ints, overlap: Ints, largest: Ints) -> Floats:
    """Each set takes the tilt with the least Chernoff bound, at which its overlap is typical."""
    kept = [np.unique(each, return_inverse=True) for each in members]
    members = np.array([places for _, places in kept])
    tilted, scales = [], np.zeros((len(_TILTS), len(overlap)))
    for (used, places), each in zip(kept, chances, strict=True):
        logs = each[used] + _TILTS[:, None, None] * np.arange(each.shape[1])
        top = logs.max(axis=2)
        tilted.append(logs - top[..., None])
        scales += top[:, places]
    bounds = scales - _TILTS[:, None] * overlap
    best, log_p = bounds.argmin(axis=0), bounds.min(axis=0)
    for level in np.unique(best):
        rows = np.flatnonzero(best == level)
        weights = [np.exp(np.maximum(each[level], -100)) for each in tilted]
        points = int(_points(largest[rows].max()))
        log_p[rows] += np.log(
            _invert(weights, members[:, rows], overlap[rows], points, _TILTS[level])
        )
    return log_p


def _invert(
    chances: list[Floats], members: Ints, overlap: Ints, points: int, tilt: float
) -> Floats:
    """The sum over x >= overlap of the classes' convolved chances, times e^(tilt (overlap - x))."""
    waves = _waves(points)
    product = np.ones((len(overlap), points // 2 + 1), np.complex128)
    for each, counts in zip(chances, members, strict=True):
        used = each[: counts.max() + 1, :points]
        product *= (used @ waves[: used.shape[1]]).view(np.complex128).take(counts, axis=0)
    distinct, which = np.unique(overlap, return_inverse=True)
    beyond = np.arange(points) - distinct[:, None]
    weights = np.exp(-tilt * np.clip(beyond, 0, 50)) * (beyond >= 0) @ waves * (2 / points)
    weights[:, :2] /= 2  # every other point stands for its mirror image too
    weights[:, -2:] /= 2
    return np.einsum("sw,sw->s", product.view(np.float64), weights.take(which, axis=0))


def _points(largest: Floats | Ints) -> Ints:
    """The least of 8, 12, 16, 24, 32, 48 and so on that is above `largest`."""
    steps = np.sort(np.outer(2 ** np.arange(2, 20), [2, 3]), axis=None)
    return steps[np.searchsorted(steps, largest, "right")]


@lru_cache(32)
def _waves(points: int) -> NDArray[np.float64]:
    """Powers by points on half of the circle, with real and imaginary parts side by side."""
    turns = np.outer(np.arange(points), np.arange(points // 2 + 1)) % points
    return np.exp(2j * np.pi * np.arange(points) / points)[turns].view(np.float64)


def _log_chances(most: int, listed: int, size: int) -> Floats:
    """By a set's members in one class, from 0 to `most`, and by how many of them are listed."""
    members, hits = np.arange(most + 1)[:, None], np.arange(min(most, listed) + 1)
    possible = (hits <= members) & (members - hits <= size - listed)
    logs = (
        log_choose(listed, hits, size)
        + log_choose(size - listed, np.where(possible, members - hits, 0), size)
        - log_choose(size, members, size)
    )
    return np.where(possible, logs, -np.inf)
