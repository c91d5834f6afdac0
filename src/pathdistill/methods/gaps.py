"""Two groups compared where values are missing, as in proteomics. A gap is evidence of a low value.

As in the hurdle model of msqrob2, the values that were seen and the pattern of gaps are tested
apart. As in proDA, gaps surprise less in a faint protein or a shallow sample. No value is made up
for the test, so none can pass for a precise measurement.
"""

import numpy as np

from pathdistill.methods import moderated, stratified
from pathdistill.methods.arrays import Floats, Ints, Mask
from pathdistill.methods.fisher import log_choose
from pathdistill.methods.significance import SMALLEST_P

_PRIOR_GAPS = 5  # for each sample; a few more gaps in one group do not make it the shallower
_DETECTION_LIMIT = 0.01  # the quantile of a matrix's values


def filled(values: Floats) -> Floats:
    """With each gap a typical deviation below its gene's lowest value, whatever its group."""
    gaps = np.isnan(values)
    if not gaps.any():
        return values
    floors = np.nanmin(values, axis=1) - np.median(np.nanstd(values, axis=1))
    return np.where(gaps, floors[:, None], values)


def fit(values: Floats, design: moderated.Design) -> moderated.Fit:
    """Each row needs a value. Those with no gap get the moderated t."""
    from scipy.special import ndtr, ndtri, stdtrit

    gaps, seen = np.isnan(values), moderated.fit(values, design)
    if not (holed := gaps.any(axis=1)).any():
        return seen
    levels = np.nanmean(values, axis=1)
    detection, absent = _detection(gaps, design.case, levels)
    # Stouffer's sum, in which the gaps weigh as much as the information that they take away.
    z = -ndtri(np.maximum(seen.p, SMALLEST_P) / 2) * np.sign(seen.t) * np.sqrt(seen.information)
    z += detection * np.sqrt(np.maximum(1 - seen.information, 0))

    effects = seen.effects.copy()
    against = holed & (effects * z <= 0)
    effects[against] = design.effects(design.adjusted(filled(values)[against]))
    above_limit = levels[absent] - np.nanquantile(values, _DETECTION_LIMIT)
    way = np.where(gaps[absent][:, design.case].all(axis=1), -1, 1)
    effects[absent] = way * np.maximum(above_limit, np.abs(effects[absent]))
    tail = np.maximum(ndtr(-np.abs(z[holed])), 1e-100)
    t, p = seen.t.copy(), seen.p.copy()
    t[holed] = np.round(-stdtrit(seen.freedom.max(), tail) * np.sign(z[holed]), 9)
    p[holed] = 2 * tail
    return seen._replace(effects=effects, t=t, p=p)


def _detection(gaps: Mask, case: Mask, levels: Floats) -> tuple[Floats, Mask]:
    """Each gene's z for being seen more in the cases, and whether one group lacks it."""
    from scipy.special import ndtri

    sizes = np.array([case.sum(), (~case).sum()])
    counts = np.column_stack([gaps[:, case].sum(axis=1), gaps[:, ~case].sum(axis=1)])
    absent, total = (counts == sizes).any(axis=1), counts.sum(axis=1)
    chances = _splits(counts[~absent & (total > 0)], sizes)
    fewer = np.cumsum(chances, axis=1)
    more = np.cumsum(chances[:, ::-1], axis=1)[:, ::-1]
    here, low, high = (each[total, counts[:, 0]] for each in (chances, fewer, more))
    p = np.minimum(low, high) - here / 2

    # For a gene that one group lacks, the number of its gaps is evidence too.
    tails, classes = np.minimum(fewer, more), stratified.classes_of(levels, 10, 100)
    for label in np.unique(classes[absent]):
        numbers = _numbers_of_gaps(counts[classes == label], sizes)
        rows = np.flatnonzero(absent & (classes == label))
        bounds, which = np.unique(np.minimum(low, high)[rows], return_inverse=True)
        rarer = [numbers @ (chances * (tails <= each * (1 + 1e-9))).sum(axis=1) for each in bounds]
        p[rows] = np.array(rarer)[which]
    way = np.where(absent, np.where(counts[:, 0] == sizes[0], -1, 1), np.sign(high - low))
    return -ndtri(np.clip(p, SMALLEST_P, 0.5)) * way, absent


def _splits(counts: Ints, sizes: Ints) -> Floats:
    """By a gene's number of gaps, the chance of each number of them among the cases.

    `counts` are the gaps by group of the genes that show whether one group's samples are shallower.
    """
    from scipy.special import softmax

    missing = counts.sum(axis=0) + _PRIOR_GAPS * sizes
    odds = missing / ((len(counts) + 2 * _PRIOR_GAPS) * sizes - missing)
    cases = np.arange(sizes[0] + 1)
    controls = np.arange(sizes.sum() + 1)[:, None] - cases
    possible = (controls >= 0) & (controls <= sizes[1])
    logs = log_choose(sizes[1], controls * possible, sizes.max()) + cases * np.log(
        odds[0] / odds[1]
    )
    logs += log_choose(sizes[0], cases, sizes.max())
    return softmax(np.where(possible, logs, -np.inf), axis=1)


def _numbers_of_gaps(counts: Ints, sizes: Ints) -> Floats:
    """The chance of each number of gaps in an unchanged gene like these: a beta-binomial.

    Its spread comes from how often two samples of one group disagree, which no true change raises.
    """
    from scipy.special import betaln

    samples = int(sizes.sum())
    rate = (counts.sum() + 1) / (samples * len(counts) + 2)
    mixed = ((counts * (sizes - counts)).sum() + 1) / (len(counts) * (sizes @ (sizes - 1)) + 1)
    share = np.clip(mixed / (rate * (1 - rate)), 0.01, 0.9)
    a, b = np.array([rate, 1 - rate]) * share / (1 - share)
    gaps = np.arange(samples + 1)
    return np.exp(
        log_choose(samples, gaps, samples) + betaln(gaps + a, samples - gaps + b) - betaln(a, b)
    )
