"""The network test on a whole table: the walk is seeded with every gene's strength."""

from typing import NamedTuple

import numpy as np

from pathdistill.methods.arrays import Floats, Floats32, Ints, Sets
from pathdistill.methods.directional import by_rank
from pathdistill.methods.threads import in_threads

# A gene's correlations with all its neighbours add up to this. Like the two numbers of the far
# tail, it was chosen on expression data with shuffled labels, where nothing should be found.
NEIGHBOUR_CORRELATION = 2.0
_FAR_Z = 3
_FAR_SLOPE = 2 / 3

_NEAR = 0.02  # a gene is named as a driver only if this much of its walk ends in the pathway
_LEAST_VARIANCE = 1e-5  # of the sum of squares; less is the rounding of float32 sums
_GENES_AT_ONCE = 256
_PATHWAYS_AT_ONCE = 32


class Sums(NamedTuple):
    """Over the measured genes, by pathway."""

    z: Floats  # of the score, were genes independent
    near: Sets  # the genes of above-average strength that are close to each pathway
    evidence: Floats32  # how much each of `near.members` lifts its pathway's score


def strengths(statistics: Floats, classes: Ints) -> Floats:
    """Absolute statistics on the scale of |z|, by rank in their class, with ties shared.

    A t statistic under the null is left as it is; a fold change or a log p-value is tamed, so that
    a few huge values cannot carry a pathway.
    """
    from scipy.special import ndtri

    return by_rank(np.abs(statistics), classes, lambda share: ndtri((1 + share) / 2))


def standardised(values: Floats) -> Floats:
    centred = values - values.mean(axis=-1, keepdims=True)
    return centred / np.maximum(centred.std(axis=-1, keepdims=True), 1e-12)


def sums(influence: Floats32, nodes: Ints, strength: Floats) -> Sums:
    """The exact z of every pathway's score when the strengths are shuffled among `nodes`."""
    seeds, width = standardised(strength), influence.shape[1]

    def block(start: int) -> tuple[Floats, Ints, Ints, Floats32]:
        rows = influence[nodes[start : start + _GENES_AT_ONCE]]
        seed = seeds[start : start + _GENES_AT_ONCE].astype(np.float32)
        totals = [
            rows.sum(axis=0),
            np.einsum("gp,gp->p", rows, rows),
            np.einsum("gp,g->p", rows, seed),
        ]
        strong = np.flatnonzero(seed > 0)
        gene, pathway = np.divmod(np.flatnonzero(rows[strong] >= _NEAR), width)
        gene = strong[gene]
        return np.array(totals, np.float64), pathway, gene + start, rows[gene, pathway] * seed[gene]

    totals, pathways, genes, evidence = zip(
        *in_threads(block, range(0, len(nodes), _GENES_AT_ONCE)), strict=True
    )
    total, squares, score = np.sum(totals, axis=0)
    variance = (squares - total**2 / len(nodes)) * len(nodes) / max(len(nodes) - 1, 1)
    varies = variance > _LEAST_VARIANCE * squares
    z = np.where(varies, score / np.sqrt(np.where(varies, variance, 1)), 0)

    flat = np.concatenate(evidence)
    order = Sets.from_pairs(np.concatenate(pathways), np.arange(len(flat)), (width, len(flat)))
    near = Sets(order.starts, np.concatenate(genes)[order.members], len(nodes))
    return Sums(z, near, flat[order.members])


def inflation(influence: Floats32, network: Sets) -> Floats:
    """How much the variance of each pathway's score grows when neighbours move together.

    Tight complexes, such as the ribosome, grow most; they are also what shuffled labels turn up.
    """
    adjacency = network.matrix(np.float32)
    correlation = min(NEIGHBOUR_CORRELATION / network.sizes.mean(), 0.5)

    def block(start: int) -> Floats:
        columns = influence[:, start : start + _PATHWAYS_AT_ONCE]
        centred = columns - columns.mean(axis=0, dtype=np.float64).astype(np.float32)
        together = np.einsum("gp,gp->p", centred, adjacency @ centred, dtype=np.float64)
        return together / np.maximum(
            np.einsum("gp,gp->p", centred, centred, dtype=np.float64), 1e-30
        )

    ratios = np.concatenate(
        list(in_threads(block, range(0, influence.shape[1], _PATHWAYS_AT_ONCE)))
    )
    return 1 + correlation * np.maximum(ratios, 0)


def modelled_log_tail(z: Floats) -> Floats:
    """For a z whose variance comes from the network, not from samples.

    Far out, a score comes from one module of genes that moved together. Its strengths then follow
    the square of one number, whose tail falls more slowly.
    """
    return log_tail(np.minimum(z, _FAR_Z + _FAR_SLOPE * (z - _FAR_Z)))


def log_tail(z: Floats) -> Floats:
    """The logistic tail. A pathway's true variance is unknown, which makes the normal too thin."""
    return -np.logaddexp(0, z * np.pi / np.sqrt(3))
