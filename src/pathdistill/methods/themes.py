"""Clusters genes around the findings that they share.

A finding is a significant term with the genes behind it, and its strength is -ln p. Clustering
genes, and not terms, keeps a complex that rides in many pathways from gluing them together.
"""

from typing import NamedTuple

import numpy as np

from pathdistill.methods.arrays import Floats, Ints, Mask, Sets

ALIKE = 0.3  # the cosine from which a gene joins a cluster, and two clusters are one
TWIN = 0.25  # a finding with so much of its weight in an earlier one's genes is its twin
MOST = 3000  # findings shape the clusters, since the work grows with the square of their number
_TRACE = 1e-3  # a finding keeps this part of its strength, so that the weakest have an order too


class Findings(NamedTuple):
    genes: Sets
    strengths: Floats
    chance: Floats  # how many genes each would hold by chance
    weights: Floats  # by gene, with a mean of 1

    @classmethod
    def of(cls, genes: Sets, strengths: Floats, weights: Floats, margin: float) -> "Findings":
        """Chance is read back from the p-value, so it allows for whatever the test did. A `margin`
        above 1 asks for more than chance, which a broad term gives least easily."""
        low, high = np.full(len(genes), -700.0), np.zeros(len(genes))
        for _ in range(50):
            middle = (low + high) / 2
            above = surprise(genes.sizes, genes.sizes * np.exp(middle)) > strengths
            low, high = np.where(above, middle, low), np.where(above, high, middle)
        return cls(genes, strengths, margin * genes.sizes * np.exp(low), weights)

    def evidence(self, free: Mask | None = None) -> Floats:
        """How surprising each finding's free genes are: by their number, and by their weight."""
        free = np.ones(self.genes.width, bool) if free is None else free
        plain, weighed = (
            surprise(_sums(self.genes, values), self.chance * max(values.mean(), 1e-9))
            for values in (free.astype(np.float64), np.where(free, self.weights, 0))
        )
        trace = _TRACE * self.strengths * _sums(self.genes, free) / self.genes.sizes
        return np.maximum((plain + weighed) / 2, trace).round(9)


def surprise(count: Floats | Ints, chance: Floats) -> Floats:
    """-ln of the Chernoff bound on a Poisson tail."""
    count = np.maximum(count, chance)
    return count * (np.log(count) - np.log(chance)) - count + chance


def gene_weights(ranks: Floats) -> Floats:
    """The strongest of 2,000 genes weighs as much as 14 of the weakest."""
    weights = (ranks + 10) ** -0.5
    return weights / weights.mean()


def find_clusters(findings: Findings, bar: float, may_lead: Mask, taken: Mask) -> Sets:
    """The genes of each cluster, the most typical first. None of them is `taken`.

    The best finding claims its genes and those like them. The rest are weighed again without
    those genes, until none reaches the bar. A twin starts no cluster, and gives the genes that no
    other claims to the cluster that it resembles.
    """
    if len(findings.genes) > MOST:
        best = np.sort(np.lexsort((-findings.evidence(), ~may_lead))[:MOST])
        kept = findings.genes.take(best), findings.strengths[best], findings.chance[best]
        findings, may_lead = Findings(*kept, findings.weights), may_lead[best]
    genes, whole = findings.genes, findings.evidence()
    profiles = genes.transposed.matrix()
    profiles.data = whole[profiles.indices]
    lengths = np.sqrt(np.bincount(genes.members, whole[genes.owners] ** 2, genes.width))
    profiles.data /= lengths[genes.transposed.owners]

    def centre(members: Ints) -> Floats:
        total = np.bincount(members, minlength=genes.width) @ profiles
        return total / np.linalg.norm(total)

    # The mean likeness of a finding's genes is low if it is broad, or spans unrelated complexes.
    leaders = np.flatnonzero(may_lead & (whole >= bar))
    sums = genes.take(leaders).matrix() @ profiles
    coherence = np.zeros(len(genes))
    coherence[leaders] = sums.power(2).sum(axis=1) / genes.sizes[leaders] ** 2

    free, homes, centres, twins = ~taken, np.full(genes.width, -1), list[Floats](), []
    while True:
        evidence = findings.evidence(free)
        stands = (evidence >= bar) & (2 * _sums(genes, free) > genes.sizes)
        merit = np.round(stands * evidence * coherence, 9)
        if not merit.any():
            break
        own, coherence[merit.argmax()] = genes[merit.argmax()], 0
        shared = np.bincount(homes[own] + 1, findings.weights[own], 2).round(9)
        if shared[1:].max() >= TWIN * shared.sum():
            twins.append((own, shared[1:].argmax()))
            continue
        homes[own[free[own]]] = len(centres)
        centres.append(centre(own[free[own]]))
        free &= (homes < 0) & (np.round(profiles @ centres[-1], 9) < ALIKE)
    if not centres:
        return Sets.of([], genes.width)

    claimed = np.flatnonzero(~free & ~taken)
    homes[claimed] = np.round(profiles[claimed] @ np.transpose(centres), 9).argmax(axis=1)
    for own, home in reversed(twins):
        homes[own[free[own]]] = home
    clusters = [np.flatnonzero(homes == home) for home in np.unique(homes[homes >= 0])]
    directions = np.array([centre(each) for each in clusters])
    cosines = directions @ directions.T
    while len(clusters) > 1:
        likeness = np.triu(np.round(cosines, 9), 1)
        if likeness.max() < ALIKE:
            break
        first, second = np.unravel_index(likeness.argmax(), likeness.shape)
        clusters[first] = np.union1d(clusters[first], clusters.pop(second))
        directions[first] = centre(clusters[first])
        cosines[first] = cosines[:, first] = directions @ directions[first]
        directions = np.delete(directions, second, 0)
        cosines = np.delete(np.delete(cosines, second, 0), second, 1)
    typical = (np.round(profiles[each] @ centre(each), 9) for each in clusters)
    ordered = [c[np.argsort(-t, kind="stable")] for c, t in zip(clusters, typical, strict=True)]
    return Sets.of(ordered, genes.width)


def holders(genes: Sets, clusters: Sets) -> tuple[Ints, Floats]:
    """For each set, the cluster that holds half of it or else -1, and the share that it holds."""
    held = (genes.matrix() @ clusters.transposed.matrix()).toarray()
    shares = held.max(axis=1, initial=0) / np.maximum(genes.sizes, 1)
    best = held.argmax(axis=1) if len(clusters) else np.zeros(len(genes), np.intp)
    return np.where(shares >= 0.5, best, -1), shares


def _sums(genes: Sets, values: Floats | Mask) -> Floats:
    return np.bincount(genes.owners, values[genes.members], len(genes)).astype(np.float64)
