"""Single-sample GSEA (Barbie et al. 2009), and the rows and order that show its scores best."""

import numpy as np

from pathdistill.methods.arrays import Floats, Ints, Sets

_POWER = 0.25
_BLOCK = 32  # samples, so that their ranks stay in the processor's cache
_TWINS = 1 / 3  # the share of the smaller set's genes that makes two sets near-twins
_LARGE = 100  # genes. Beyond that, size would only favour vague terms


def ssgsea(sets: Sets, values: Floats, weights: Floats | None = None) -> Floats:
    """Sets by samples, from genes by samples. A NaN is a gene that the sample did not measure.

    The score is the running sum's mean over the sample's genes. A gene of rank R, counted from the
    lowest, stays in that sum for R steps, so the walk need not be taken. Ties share their rank,
    which gives the mean over their orders. `weights` scale the members' steps.
    """
    members, steps = sets.matrix(), sets.matrix()
    if weights is not None:
        steps.data = weights
    scores = np.empty((len(sets), values.shape[1]))
    for start in range(0, values.shape[1], _BLOCK):
        ranks = np.column_stack([_ranks(sample) for sample in values.T[start : start + _BLOCK]])
        measured, heights = ranks > 0, ranks**_POWER
        genes = measured.sum(axis=0)
        sizes = sets.sizes[:, None] if measured.all() else members @ measured.astype(np.float64)
        with np.errstate(invalid="ignore", divide="ignore"):  # a set with no gene has no score
            hits = steps @ (heights * ranks) / (steps @ heights)
            misses = (genes * (genes + 1) / 2 - members @ ranks) / (genes - sizes)
            scores[:, start : start + _BLOCK] = (hits - misses) / genes
    return scores


def deviations(scores: Floats, sizes: Ints) -> Floats:
    """From each row's mean, with 0 for a gap, on a scale on which chance moves all rows alike."""
    known = ~np.isnan(scores)
    means = np.nansum(scores, axis=1) / np.maximum(known.sum(axis=1), 1)
    centred = np.where(known, scores - means[:, None], 0).round(12)
    return centred * np.sqrt(np.minimum(sizes, _LARGE))[:, None]


def most_varied(spreads: Floats, sets: Sets, most: int) -> Ints:
    """The sets that vary most, without those that share many of their genes with a better one."""
    free, chosen = spreads > 0, list[int]()
    while free.any() and len(chosen) < most:
        chosen.append(best := int(np.where(free, spreads, -1).argmax()))
        shared = np.bincount(sets.transposed.take(sets[best]).members, minlength=len(sets))
        free &= shared < _TWINS * np.minimum(sets.sizes, sets.sizes[best])
    return np.array(chosen, np.intp)


def clustered_order(rows: Floats) -> Ints:
    """The leaves of Ward's tree, so that like rows are neighbours."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(rows) < 3 or not rows.shape[1]:
        return np.arange(len(rows))
    return leaves_list(linkage(rows, "ward")).astype(np.intp)


def _ranks(sample: Floats) -> Floats:
    """From 1 for the lowest value, with 0 for a gap. SciPy's rankdata is slow to import."""
    known = np.flatnonzero(~np.isnan(sample))
    order = known[np.argsort(sample[known])]
    ordered = sample[order]
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    ties = np.diff(starts, append=len(order))
    ranks = np.zeros(len(sample))
    ranks[order] = np.repeat(starts + (ties + 1) / 2, ties)
    return ranks
