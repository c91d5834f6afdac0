"""The one-sided Fisher test, in log space."""

import math
from functools import lru_cache

import numpy as np

from pathdistill.methods.arrays import Floats, Ints

_TERMS_AT_ONCE = 12


def log_tail(overlap: Ints, size: Ints, list_size: Ints | int, background: int) -> Floats:
    """ln P(X >= overlap) for each set, where X is hypergeometric."""
    log_p = np.zeros(len(overlap))
    uncertain = np.flatnonzero(overlap > np.maximum(0, size + list_size - background))
    # Thousands of sets share a few hundred tables.
    base = np.max(list_size, initial=0) + 1
    tables, which = np.unique(
        ((size * base + list_size) * base + overlap)[uncertain], return_inverse=True
    )
    sizes, listed, overlaps = tables // base**2, tables // base % base, tables % base

    # Terms shrink away from the mean, so sum the side that leads away from it. The lower tail
    # is the upper tail of the set's complement.
    upper = overlaps * background > sizes * listed
    sums = _log_falling_tail(
        np.where(upper, overlaps, listed - overlaps + 1),
        np.where(upper, sizes, background - sizes),
        listed,
        background,
    )
    sums[~upper] = np.log1p(-np.exp(sums[~upper]))
    log_p[uncertain] = sums[which]
    return log_p


def fold_enrichment(overlap: Ints, size: Ints, list_size: Ints, background: int) -> Floats:
    return (overlap * background) / np.maximum(size * list_size, 1)


def odds_ratio(overlap: Ints, size: Ints, list_size: Ints, background: int) -> Floats:
    """The cross-product ratio: infinite or undefined where the table has an empty cell."""
    neither = background - size - list_size + overlap
    with np.errstate(divide="ignore", invalid="ignore"):
        return (overlap * neither) / ((size - overlap) * (list_size - overlap))


def log_choose(n: Ints | int, k: Ints | int, largest: int) -> Floats:
    """ln of the binomial coefficient, where no n is above `largest`."""
    table = _log_factorials(1 << int(largest).bit_length())
    return table[n] - table[k] - table[n - k]


def _log_falling_tail(overlap: Ints, size: Ints, list_size: Ints, background: int) -> Floats:
    first = (
        log_choose(size, overlap, background)
        + log_choose(background - size, list_size - overlap, background)
        - log_choose(background, list_size, background)
    )
    total, term = np.ones(len(size)), np.ones(len(size))
    rows, steps = np.arange(len(size)), np.arange(_TERMS_AT_ONCE, dtype=np.float64)[:, None]
    while len(rows):
        k, inside = overlap[rows] + steps, size[rows].astype(np.float64)
        ratios = (inside - k) * (list_size[rows] - k)
        ratios /= (k + 1) * (background - list_size[rows] + 1 - inside + k)
        terms = term * np.cumprod(ratios, axis=0)
        total[rows] += terms.sum(axis=0)
        unfinished = terms[-1] > 1e-13
        rows, term, steps = rows[unfinished], terms[-1, unfinished], steps + _TERMS_AT_ONCE
    return first + np.log(total)


@lru_cache(maxsize=4)
def _log_factorials(count: int) -> Floats:
    return np.fromiter(map(math.lgamma, range(1, count + 1)), np.float64, count)
