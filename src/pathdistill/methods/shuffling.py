"""The null of the whole-table network test that shuffles sample labels."""

import functools
import itertools
import math
from collections.abc import Callable

import numpy as np

from pathdistill.methods import ranked
from pathdistill.methods.arrays import Floats, Floats32, Ints, offsets
from pathdistill.methods.moderated import Design
from pathdistill.methods.threads import in_threads

FEWEST_SHUFFLES = 19  # with fewer, p cannot reach 0.05
_PRIOR_SAMPLES = 4  # the weight of the median gene's variance; limma's estimate is often near it
_LARGEST_STRENGTH = 7  # times the mean |t|, or a z of 5.6, so that no one gene can make a hit
_SHUFFLES_AT_ONCE = 125
_GENES_AT_ONCE = 2048
_RESIDUAL_SHUFFLES = 250  # enough to know a standard deviation to 5%
_TIED = 1e-5  # scores that differ by less are equal but for rounding
_RARE = 0.005  # five of the default 1,000 shuffles: fewer are too few to count on


def t_statistics(adjusted: Floats, labels: Floats, freedom: int) -> Floats:
    """Labellings by genes, from values and labels that are adjusted for the covariates.

    Each gene's variance is drawn towards the median gene's. That is a plainer moderation than
    `moderated.fit` makes, and quick enough to repeat for every labelling.
    """
    spread = (labels**2).sum(axis=1, keepdims=True)
    effects = labels @ adjusted.T / spread
    residual = np.maximum((adjusted**2).sum(axis=1) - effects**2 * spread, 0)
    middle = [(len(adjusted) - 1) // 2, len(adjusted) // 2]  # sorting is faster than np.median
    typical = np.sort(residual, axis=1)[:, middle].mean(axis=1, keepdims=True) / max(freedom, 1)
    residual += _PRIOR_SAMPLES * typical
    residual /= (freedom + _PRIOR_SAMPLES) * spread
    effects /= np.sqrt(np.maximum(residual, 1e-24, out=residual), out=residual)
    return effects


def shuffles(design: Design, most: int, seed: int) -> Floats:
    """Other labellings, adjusted for the covariates: all there are, or `most` at random.

    A labelling and its mirror image give the same strengths, so they count as one.
    """
    blocks = [np.flatnonzero(design.blocks == block) for block in np.unique(design.blocks)]
    cases = [int(design.case[samples].sum()) for samples in blocks]
    if math.prod(map(math.comb, map(len, blocks), cases)) <= 2 * most:
        choices = itertools.product(*map(itertools.combinations, blocks, cases))
        samples = np.arange(len(design.case))
        labels = np.array([np.isin(samples, list(itertools.chain(*chosen))) for chosen in choices])
    else:
        labels = np.tile(design.case, (most, 1))
        rng = np.random.default_rng(seed)
        for block in blocks:
            labels[:, block] = rng.permuted(labels[:, block], axis=1)

    adjusted = design.adjusted(np.vstack([design.case, labels]))
    keys = np.round(adjusted * 2**24).astype(np.int64)
    keys *= np.sign(np.take_along_axis(keys, (keys != 0).argmax(axis=1)[:, None], axis=1))
    others = np.sort(np.unique(keys, axis=0, return_index=True)[1])[1:]
    # A labelling that the covariates explain in full has no t statistic.
    return adjusted[others[keys[others].any(axis=1)]]


def log_tail(
    influence: Floats32,
    nodes: Ints,
    classes: Ints,
    adjusted: Floats,
    design: Design,
    others: Floats,
    done: Callable[[int], None],
) -> tuple[Floats, Floats]:
    """Each pathway's z and log p among the labellings. `adjusted` has a row for each of `nodes`.

    A gene's strength is taken among the genes of its class.

    Counting cannot give a p-value small enough to pass a false discovery rate, so the rare scores
    are read on a fitted tail. Its spread comes from shuffles of the residuals: in the data
    themselves, a true change makes its genes move together, and so would hide itself.
    """

    order = np.argsort(classes, kind="stable")
    nodes, adjusted = nodes[order], adjusted[order]
    by_class = list(itertools.starmap(slice, itertools.pairwise(offsets(np.bincount(classes)))))

    def scores(values: Floats, labellings: Floats) -> Floats:
        def seeds(start: int) -> Floats32:
            t = t_statistics(values, labellings[start : start + _SHUFFLES_AT_ONCE], design.freedom)
            sizes = np.abs(t, out=t)
            most = _LARGEST_STRENGTH * sizes.mean(axis=1, keepdims=True)
            np.minimum(sizes, most, out=sizes)
            for genes in by_class:
                sizes[:, genes] = ranked.standardised(sizes[:, genes])
            return sizes.astype(np.float32)

        strengths = np.vstack(list(in_threads(seeds, range(0, len(labellings), _SHUFFLES_AT_ONCE))))

        def part(first: int) -> Floats:
            genes = slice(first, first + _GENES_AT_ONCE)
            return (strengths[:, genes] @ influence[nodes[genes]]).astype(np.float64)

        return functools.reduce(np.add, in_threads(part, range(0, len(nodes), _GENES_AT_ONCE)))

    observed = scores(adjusted, design.labels[None])[0]
    noise = scores(design.residuals(adjusted), others[:_RESIDUAL_SHUFFLES])
    z = (observed - noise.mean(axis=0)) / np.maximum(noise.std(axis=0, ddof=1), _TIED)
    at_least = np.zeros(len(observed))
    for start in range(0, len(others), 4 * _SHUFFLES_AT_ONCE):
        batch = others[start : start + 4 * _SHUFFLES_AT_ONCE]
        at_least += np.count_nonzero(scores(adjusted, batch) >= observed - _TIED, axis=0)
        done(start + len(batch))

    counted = np.log((at_least + 1) / (len(others) + 1))
    rare = at_least <= _RARE * len(others)
    return z, np.where(rare, np.minimum(counted, ranked.log_tail(z)), counted)
