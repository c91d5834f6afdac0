"""What a column's numbers say of it, whatever its heading. Missing values are passed over.

Most genes do not change. So a whole table has p-values all the way up to 1, effects of both signs,
and many effects near 0; and any cut leaves a gap in one of these.
"""

import numpy as np
import pandas as pd

from pathdistill.methods.arrays import Floats

FEWEST = 20  # values that have a shape
_ENOUGH = 2000


def known(values: Floats) -> Floats:
    return values[np.isfinite(values)]


def are_probabilities(values: Floats) -> bool:
    return len(values := known(values)) > 0 and np.mean((values >= 0) & (values <= 1)).item() > 0.9


def spread_like_p(values: Floats) -> bool:
    fractions = np.unique(known(values[values % 1 != 0]))
    low = 0.01 if len(values) < 300 else 0.2
    return len(fractions) > 2 and bool(0 < fractions[0] < low and 0.5 < fractions[-1] < 1)


def has_both_signs(values: Floats) -> bool:
    return bool((values > 0).any() and (values < 0).any())


def disagree(one: Floats, other: Floats) -> bool:
    """Whether the signs differ in more than a few of the rows where the first is large."""
    signed = (abs(one) > 0) & (abs(other) > 0)
    large = signed & (abs(one) >= np.median(abs(one[signed])) if signed.sum() > FEWEST else True)
    return bool(20 * np.sum((one > 0)[large] != (other > 0)[large]) > large.sum())


def correlation(one: Floats, other: Floats) -> float:
    """Of their ranks. NaN if either never varies."""
    pairs = pd.DataFrame({"one": one, "other": other}).dropna()
    return float(pairs[:: len(pairs) // _ENOUGH + 1].corr("spearman").iloc[0, 1])


def following(effects: Floats, p: Floats) -> float:
    """Near 1 if p-values fall as the effects grow either way, and near 0 if they are unrelated."""
    return correlation(abs(effects), -p)


def has_hole(effects: Floats) -> bool:
    """Whether those near 0 are missing."""
    sizes = abs(known(effects))
    is_telling = len(sizes) >= 2 * FEWEST and len(np.unique(sizes[:_ENOUGH])) >= FEWEST
    return is_telling and bool(np.mean(sizes <= 0.2 * np.median(sizes)) < 0.015)


def adjustment(p: Floats) -> str:
    """Whether the p-values of different genes are plainly "adjusted" or "raw"; else "".

    Adjusting leaves plateaus of very uneven length. Rounding and exact tests leave ties too, but
    about as many at one value as at the next. And raw p-values spread evenly up to 1.
    """
    counts = np.unique(p[(p > 0.01) & (p < 1)], return_counts=True)[1]
    if len(counts) < FEWEST / 2:
        return ""
    jumps = np.diff(counts) ** 2 / (counts[1:] + counts[:-1])  # by chance, about 1 at most
    plateaus = np.sum(counts[1:-1] > 2 + 3 * np.maximum(counts[2:], counts[:-2]))
    if plateaus > max(2, len(counts) / 100):
        return "adjusted"
    low, _, middle, high = np.histogram(p, [0.05, 0.15, 0.5, 0.75, 0.999999])[0] / len(known(p))
    is_flat = 0.5 * middle < high < 1.6 * middle and low > 0.15 * high and middle + high > 0.3
    tied = np.mean(counts > 1)
    is_even = tied < 0.1 or jumps.mean() < min(1.4 * tied, 1.25)
    return "raw" if is_flat and is_even and len(counts) > 2 * FEWEST else ""


def implied_tests(p: Floats, adjusted: Floats) -> float:
    """Benjamini-Hochberg gives adjusted = p x tests / rank, and a cut keeps the best ranks."""
    usable = (p > 0) & (adjusted < 1)
    if usable.sum() < FEWEST or np.mean(adjusted >= 1) > 0.05:  # another kind of adjustment
        return 0
    ranks = np.searchsorted(np.sort(p), p[usable], "right")
    return float(np.median(adjusted[usable] / p[usable] * ranks))
