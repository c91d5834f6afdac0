"""Ways to group pathways into concepts. Sets arrive best first, and that order breaks ties."""

from typing import NamedTuple

import numpy as np

from pathdistill.methods import fisher
from pathdistill.methods.arrays import Floats, Ints, Sets, roots
from pathdistill.methods.significance import best_first

_ROWS_AT_ONCE = 512


class Groups(NamedTuple):
    group: Ints  # of each set, counted from 0
    representatives: Ints  # the set that stands for each group


def from_labels(labels: Ints) -> Groups:
    """Number groups by their first set, which represents them."""
    _, first, group = np.unique(labels, return_index=True, return_inverse=True)
    return Groups(np.argsort(np.argsort(first))[group], np.sort(first))


def group_genes(hits: Sets, groups: Groups) -> Sets:
    """Each group's genes, those in most of its sets first."""
    keys = groups.group[hits.owners] * hits.width + hits.members
    keys, counts = np.unique(keys, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    owners, genes = np.divmod(keys[order], max(hits.width, 1))
    return Sets.from_pairs(owners, genes, (len(groups.representatives), hits.width))


def by_enrichment(
    sets: Sets, genes: Ints, list_size: int, background: int, threshold: float
) -> tuple[Groups, Floats]:
    """Pathway Distiller's procedure 1, with each representative's log p when it was picked.

    The sets are cut to the background. The two sizes count genes that have no number too.
    """

    def count(genes: Ints) -> Ints:
        return np.bincount(sets.transposed.take(genes).members, minlength=len(sets))

    sizes, overlaps = sets.sizes.copy(), count(genes)
    removed = np.zeros(sets.width, dtype=bool)
    concept, log_p = np.full(len(sets), -1), np.zeros(len(sets))
    representatives: list[int] = []
    while True:
        rows = np.flatnonzero(concept < 0)
        log_p[rows] = fisher.log_tail(overlaps[rows], sizes[rows], list_size, background)
        if representatives:
            concept[(concept < 0) & (log_p > np.log(threshold) + 1e-12)] = len(representatives) - 1
        left = np.flatnonzero(concept < 0)
        if not len(left):
            return Groups(concept, np.array(representatives, np.intp)), log_p[representatives]
        pick = int(left[best_first(log_p[left])[0]])
        concept[pick] = len(representatives)
        representatives.append(pick)

        gone = sets[pick][~removed[sets[pick]]]
        lost = np.intersect1d(gone, genes, assume_unique=True)
        removed[gone] = True
        sizes -= count(gone)
        overlaps -= count(lost)
        list_size, background = list_size - len(lost), background - len(gone)


def gene_weights(hits: Sets, genes: Ints, whole: Sets, network: Sets) -> Floats:
    """Equations 2 to 4, for each of `hits.members`: places in `genes`, by set of `whole`."""
    in_network = network.sizes > 0
    neighbours = network.take(genes)
    links = (whole.matrix() @ neighbours.matrix().T).toarray()[hits.owners, hits.members]
    expected = (
        neighbours.sizes[hits.members]
        * whole.keep(in_network).sizes[hits.owners]
        / max(in_network.sum(), 1)
    )
    return np.log2(np.maximum(links - expected, 0) + 2)


def by_weight(hits: Sets, weights: Floats) -> Groups:
    """Procedure 2. Every set links to its best partner, and the components are the concepts."""
    from scipy.sparse import hstack

    binary, weighted = hits.matrix(), hits.matrix()
    weighted.data = weights
    left = hstack([weighted, binary], format="csr")
    right = hstack([binary, weighted], format="csr").T.tocsr() / 2
    totals = np.bincount(hits.owners, weights, minlength=len(hits))

    own = np.arange(len(hits))
    partner = own.copy()
    for start in range(0, len(hits), _ROWS_AT_ONCE):
        shared = left[start : start + _ROWS_AT_ONCE] @ right
        counts, firsts = np.diff(shared.indptr), shared.indptr[:-1]
        rows = own[start : start + _ROWS_AT_ONCE]
        row, column = np.repeat(rows, counts), shared.indices
        similarity = np.round(shared.data / (totals[row] + totals[column] - shared.data), 12)
        similarity[row == column] = 0  # so a set with no partner is left with itself
        is_best = similarity == np.repeat(np.maximum.reduceat(similarity, firsts), counts)
        partner[rows] = np.minimum.reduceat(np.where(is_best, column, len(hits)), firsts)

    # Each component holds one pair of mutual partners. Make the better of the two its root.
    mutual = partner[partner] == own
    return from_labels(roots(np.where(mutual, np.minimum(own, partner), partner)))
