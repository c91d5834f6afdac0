"""The upper tail of a sum of values drawn without replacement from several urns.

The values are very skewed: a pathway's own genes hold most of its influence. So the sum is lumpy,
and no smooth family fits it. Its Laplace transform, though, is one matrix product per urn, and
inverting that shows the lumps (the Fourier series method of Abate and Whitt 1992). Beyond the
reach of that series, a saddlepoint takes over.

Values are scaled so that the largest is 1. A constant marked "by trial" has no derivation. It is a
value that keeps the tail near exact counts and large simulations, as tests/methods/test_null.py
and tests/analysis/test_network.py check.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from pathdistill.methods import saddlepoint
from pathdistill.methods.arrays import Floats, Floats32, Ints
from pathdistill.methods.threads import in_threads

Complex: TypeAlias = NDArray[np.complex128]

_BINS = 159  # gives steps of 1% near the top, and 160 nodes, which the saddlepoint takes in fours


def _place(values: NDArray[Any]) -> NDArray[Any]:
    """Where values from 0 to 1 fall among the nodes: fine near 0, where most lie, and near 1."""
    places = np.sqrt(values)
    np.sqrt(places, out=places)
    places += values
    places *= _BINS / 2
    return places


_GRID = np.linspace(0, 1, 100_001) ** 4
NODES = np.interp(np.arange(_BINS + 1), _place(_GRID), _GRID)

# Where the sum can lie.
_DEVIATIONS_BELOW = 8  # the lower tail is no heavier than a normal one, which has 1e-15 left there
_DEVIATIONS_TO_BE_CERTAIN = 5  # this far below the mean, p is 1 to six places
_MOST_GENES_MISSED = 6  # of its pathway's, by a list that holds nearly all of an urn; by trial

# The series. More damping stops more leaks, but magnifies the rounding and the cut-off's error.
_DAMPING = 6.0  # later periods leak into the result by a share of e^-6, or 0.25%
_CUT_OFF = 16  # the last term keeps e^-16 of its weight, a tenth of the smallest p that is inverted
INVERTED_DOWN_TO = 1e-6  # below this, the cut-off's error would show
_LEAST_PERIOD = 1.4  # in spans, which keeps the observed sum clear of the jump at a period's end

# The first pass, with pooled urns, is within 2% for 98 pathways in 100, and rarely 30% out.
_REFINED_BELOW = 0.06  # so p-values up to 0.05 come from the second pass
_FULLEST_TO_POOL = 0.25  # urns that are drawn more fully differ too much; by trial

# When the result is checked against random lists.
_LUMP_SHARE = 0.25  # of p; a smaller lump moves it no more than the histogram's bins do
FULLEST_TRUSTED = 0.8  # past this share of an urn, the transform's pole spoils it; by trial

# The transform. With |y| at most 2, 1 + share * y can reach 0 once the share is a half.
_POLE_REACHED = 0.5
_POLE_NEAR = 0.3  # by trial, as is the next
_POLE_SOFTENING = 0.1
_SMALLEST_EXPONENT = -40  # beside 1, e^-40 is lost in rounding


class Urn(NamedTuple):
    histograms: Floats32  # pathway by node
    size: int
    draws: int  # at least one, and fewer than `size`


class Totals(NamedTuple):
    """By pathway."""

    observed: Floats
    mean: Floats
    deviation: Floats


class _Series(NamedTuple):
    terms: int
    order: int  # of the cut-off: 2 is a Gaussian blur; higher ones blur less, but ring


# By the draws that a list is short of: its coarse series, and its fine one. Lumps are sharpest in
# the tails of short lists, where a sharp cut-off would ring at their edges. All by trial.
_SERIES = {
    15: (_Series(48, 4), _Series(512, 2)),
    60: (_Series(48, 4), _Series(256, 2)),
    200: (_Series(48, 4), _Series(128, 4)),
    400: (_Series(40, 6), _Series(128, 4)),
    np.inf: (_Series(40, 6), _Series(40, 6)),
}


def summarise(values: Floats32) -> tuple[Floats, Floats, Floats]:
    """Each column's mean and variance, and a histogram over `NODES` with its count and mean."""
    exact, (genes, width) = values.astype(np.float64), values.shape
    bins = _bins(values)
    bins += np.arange(width) * _BINS
    counts = np.bincount(bins.ravel(), None, width * _BINS).reshape(width, _BINS)
    sums = np.bincount(bins.ravel(), exact.ravel(), width * _BINS).reshape(width, _BINS)
    upper = np.clip((sums - counts * NODES[:-1]) / np.diff(NODES), 0, counts)
    histograms = np.zeros((width, _BINS + 1))
    np.subtract(counts, upper, out=histograms[:, :-1])
    histograms[:, 1:] += upper
    mean, squares = sums.sum(axis=1) / genes, np.einsum("gp,gp->p", exact, exact) / genes
    return mean, np.maximum(squares - mean**2, 0), histograms


def between_nodes(values: Floats32) -> tuple[Ints, Floats]:
    """The node below each value, and the share of the value that goes to the next one."""
    bins = _bins(values)
    return bins, np.clip((values - NODES[bins]) / np.diff(NODES)[bins], 0, 1)


def _bins(values: Floats32) -> Ints:
    places = _place(values)
    return np.minimum(places, _BINS - 1, out=places).astype(np.intp)


def moments(urns: Sequence[Urn]) -> tuple[Floats, Floats]:
    """The mean and the standard deviation of the sum."""
    mean, variance = np.zeros((2, len(urns[0].histograms)))
    for counts, size, draws in urns:
        first, second = np.array([NODES, NODES**2]) @ counts.T / size
        mean += draws * first
        variance += draws * (size - draws) / (size - 1) * np.maximum(second - first**2, 0)
    return mean, np.sqrt(variance)


def log_tail(urns: Sequence[Urn], totals: Totals) -> tuple[Floats, Floats]:
    """ln P(sum >= observed) for each pathway, and how much of p ties may have hidden."""
    # Lists that hold most of an urn have a heavy lower tail too: they can miss a pathway's gene.
    fullest = max(urn.draws / urn.size for urn in urns)
    missed = _MOST_GENES_MISSED * max(2 * fullest - 1, 0)
    lowest = np.maximum(totals.mean - _DEVIATIONS_BELOW * totals.deviation - missed, 0)
    span = totals.observed - lowest
    varies = totals.deviation > 0
    in_reach = span > (_DEVIATIONS_BELOW - _DEVIATIONS_TO_BE_CERTAIN) * totals.deviation
    # The first two bins cannot be told from 0.
    rows = np.flatnonzero(varies & (span > NODES[2]) & ((lowest == 0) | in_reach))

    p, lumps = np.ones(len(span)), np.zeros(len(span))

    def invert(urns: Sequence[Urn], rows: Ints, series: _Series, real: DTypeLike) -> None:
        # Pathways whose spans are within a factor of two share a period, and so a matrix product.
        octaves = np.ceil(np.log2(_LEAST_PERIOD * span[rows]))

        def invert_group(octave: float) -> None:
            group = rows[octaves == octave]
            p[group], lumps[group] = _invert(
                urns, group, lowest[group], span[group], 2.0**octave, series, real
            )

        list(in_threads(invert_group, np.unique(octaves)))

    draws = sum(urn.draws for urn in urns)
    coarse, fine = next(series for bound, series in _SERIES.items() if draws < bound)
    # Most pathways are far from significant, and a quick first pass is enough for them.
    pooled = len(urns) > 1 and fullest <= _FULLEST_TO_POOL
    invert([_pooled(urns)] if pooled else urns, rows, coarse, np.float32)
    invert(urns, rows[p[rows] < _REFINED_BELOW], fine, np.float64)

    log_p = np.log(np.clip(p, INVERTED_DOWN_TO, 1))
    far = np.flatnonzero(p < INVERTED_DOWN_TO)
    if len(far):
        estimate = saddlepoint.log_tail(
            np.stack([urn.histograms[far] for urn in urns], axis=1),
            NODES,
            np.array([urn.draws for urn in urns]),
            totals.observed[far],
        )
        log_p[far] = np.where(
            p[far] > -INVERTED_DOWN_TO, np.minimum(estimate, log_p[far]), estimate
        )
    return log_p, np.where(lumps > _LUMP_SHARE * p, lumps / 2, 0)  # the blur leaves out half


def _pooled(urns: Sequence[Urn]) -> Urn:
    """One urn with the same mean. Its sum varies a little more, as the mix of urns is not fixed."""
    size, draws = sum(urn.size for urn in urns), sum(urn.draws for urn in urns)
    mixed, part = np.zeros_like(urns[0].histograms), np.empty_like(urns[0].histograms)
    for urn in urns:
        mixed += np.multiply(urn.histograms, urn.draws / urn.size * size / draws, out=part)
    return Urn(mixed, size, draws)


def _invert(
    urns: Sequence[Urn],
    rows: Ints,
    lowest: Floats,
    span: Floats,
    period: float,
    series: _Series,
    real: DTypeLike,
) -> tuple[Floats, Floats]:
    """The tail at lowest + span, as a damped Fourier series with a smooth cut-off.

    Second comes the chance held by lumps near there that the cut-off blurs: the strength of the
    waves that it removes, on a scale where a single tie gives its own chance.
    """
    terms, order = series
    frequencies = np.arange(terms)
    rates, exponents, y = _waves(period, terms)
    kept = np.exp(-_CUT_OFF * (frequencies / terms) ** order)
    kept[0] /= 2
    # A window of the same shape over the terms that the cut-off weakens, from 30% of them on.
    removed = np.exp(-_CUT_OFF * ((frequencies / terms - 0.65) / 0.35) ** 2)
    weights = np.column_stack([kept, removed]) / rates[:, None]

    # Real and imaginary parts are kept apart, as NumPy's complex functions are not vectorised.
    sizes, angles = _log_laplace(urns, rows, exponents, y, real)
    sizes += (lowest * _DAMPING / period).astype(real)[:, None]
    np.exp(np.clip(sizes, _SMALLEST_EXPONENT, -_SMALLEST_EXPONENT, out=sizes), out=sizes)
    turns = np.outer(span.astype(real), rates.imag.astype(real))
    angles += np.outer((lowest + span).astype(real), rates.imag.astype(real))
    cosines, sines = (wave(turns) - sizes * wave(angles) for wave in (np.cos, np.sin))
    parts = weights.view(np.float64).astype(real)
    tail, lumps = (_complex(cosines @ parts) + 1j * _complex(sines @ parts)).T
    undamped = np.exp(_DAMPING * span / period)
    return tail.real * undamped * 2 / period, np.abs(lumps) * undamped / abs(weights[:, 1].sum())


def _complex(pairs: NDArray[Any]) -> Complex:
    return pairs.astype(np.float64).view(np.complex128)


@lru_cache(32)
def _waves(period: float, terms: int) -> tuple[Complex, Complex, Complex]:
    """A series' rates, and for each node and rate, -rate x and y = exp(-rate x) - 1."""
    rates = (_DAMPING + 2j * np.pi * np.arange(terms, dtype=np.complex128)) / period
    exponents = -NODES[:, None] * rates
    # Denormal numbers are slow.
    return rates, exponents, np.where(exponents.real > _SMALLEST_EXPONENT, np.exp(exponents), 0) - 1


def _log_laplace(
    urns: Sequence[Urn], rows: Ints, exponents: Complex, y: Complex, real: DTypeLike
) -> NDArray[Any]:
    """The real and the imaginary part of ln E exp(-rate * sum).

    For n draws from N values x, let a = (n - 1) / (N - 1). Then
    L = n mean(ln(1 + a y)) / a treats genes as drawn independently, each once at most, and
    exp(-M) (1 + M / m) ** m, with M = n mean(y / (1 + a y)) and m = n / (1 - a), fixes their
    number. The product has the exact mean and variance, and is exact for one draw.
    """
    logs = np.zeros((2, len(rows), y.shape[1]), real)
    for urn in urns:
        share = (urn.draws - 1) / (urn.size - 1)
        exact_power = urn.draws / (1 - share)
        power = round(exact_power)  # a whole power has no branch cut
        counted = _counted(y, share)
        counts = urn.histograms[rows].astype(real, copy=False) * (urn.draws / urn.size)
        a, b = _product(counts, counted) / power
        a_squared, b_squared = a * a, b * b
        squares = np.maximum(2 * a + a_squared + b_squared, np.finfo(a.dtype).eps - 1)
        logs[0] += np.log1p(squares) * (power / 2)  # ln |1 + a + ib| ** power
        logs[1] += np.arctan2(b, 1 + a) * power
        if share:
            logs += _product(counts, _log_mixture(y, exponents, share) - counted)
            rounding = power * (1 - power / exact_power)
            logs[0] += (a_squared - b_squared) * (rounding / 2)
            logs[1] += a * b * rounding
    return logs


def _product(counts: NDArray[Any], kernel: Complex) -> NDArray[Any]:
    """Its real and its imaginary part."""
    return counts @ np.array([kernel.real, kernel.imag], counts.dtype)


def _counted(y: Complex, share: float) -> Complex:
    """y / (1 + share y), kept finite near the pole that large shares bring within reach."""
    divisor = 1 + share * y
    if share <= _POLE_NEAR:
        return y / divisor
    softening = _POLE_SOFTENING * share * np.abs(y) ** 2
    return y * divisor.conj() / (np.abs(divisor) ** 2 + softening**2)


def _log_mixture(y: Complex, exponents: Complex, share: float) -> Complex:
    """ln(1 + share y) / share, on the branch that follows 1 + y round the origin."""
    real, imaginary = 1 + share * y.real, share * y.imag
    logs = np.empty_like(y)
    logs.real = np.log(real**2 + imaginary**2) / (2 * share)
    angles = np.arctan2(imaginary, real)
    if share > _POLE_REACHED:
        turns = np.round((exponents.imag - angles) / (2 * np.pi))
        angles += np.where(share * np.abs(1 + y) > 1 - share, 2 * np.pi * turns, 0)
    logs.imag = angles / share
    return logs
