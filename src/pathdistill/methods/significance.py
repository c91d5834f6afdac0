"""From log p-values to the order, p-values and q-values of a table."""

import math
from typing import NamedTuple

import numpy as np

from pathdistill.methods.arrays import Floats, Ints

SMALLEST_P = float(np.finfo(np.float64).tiny)
_FAR_Z = 37  # beyond this, the normal tail underflows


class SortedTests(NamedTuple):
    """Tests, best first."""

    order: Ints
    p_value: Floats
    log10_p: Floats
    q_value: Floats


def p_values(log_p: Floats) -> Floats:
    return np.maximum(np.exp(log_p), SMALLEST_P)


def normal_log_tail(z: Floats) -> Floats:
    """SciPy's log_ndtr takes longer to import than a list takes to test."""
    halves = np.array([*map(math.erfc, (np.abs(z) / math.sqrt(2)).tolist())]) / 2
    far = np.maximum(z, _FAR_Z)
    series = -(far**2) / 2 - np.log(far * math.sqrt(2 * math.pi)) + np.log1p(3 / far**4 - far**-2.0)
    upper = np.where(z > _FAR_Z, series, np.log(np.maximum(halves, SMALLEST_P)))
    return np.where(z < 0, np.log1p(-halves), upper)


def best_first(log_p: Floats) -> Ints:
    """By p-value, as a table shows it; ties keep their order."""
    p = p_values(log_p)
    return np.argsort(np.where(p > SMALLEST_P, p, log_p), kind="stable")


def q_values(ordered: Floats) -> Floats:
    """Benjamini and Hochberg's adjustment of p-values in rising order."""
    count = ordered.shape[-1]
    scaled = ordered * count / np.arange(1, count + 1)
    return np.maximum(np.minimum.accumulate(scaled[..., ::-1], axis=-1)[..., ::-1], ordered)


def rank_tests(log_p: Floats) -> SortedTests:
    """Each row of a matrix is ranked by itself, and the rows are then laid end to end."""
    order = best_first(log_p)
    ordered = np.take_along_axis(log_p, order, axis=-1)
    p = p_values(ordered)
    return SortedTests(order.ravel(), p.ravel(), ordered.ravel() / np.log(10), q_values(p).ravel())
