"""Themes: a list's genes, clustered by the enriched terms that they share.

Grouping genes, and not pathways, is what keeps a complex that rides in many pathways from gluing
their themes together. A term's strength is -ln p. Terms arrive strongest first.
"""

import numpy as np

from pathdistill.methods.arrays import Floats, Ints, Mask, Sets
from pathdistill.methods.joining import join_by_average

# Genes start in one cluster if their terms' mean cosine reaches this. From 0.2 to 0.35 the
# benchmark hardly moves: lower values fuse more themes, and higher ones repeat more.
SIMILAR = 0.25
# A concept's genes are those of the terms whose evidence for it is at least this part of the best.
STRONG = 0.5
_FAIR_SHARE = 0.25
_MOST_GENES = 3000  # bounds the table of similarities
_SAME_PATHWAYS = 0.5  # the cosine from which concepts of two lists are one


def find_themes(hits: Sets, strengths: Floats, bar: float) -> Sets:
    """The genes of each theme, strongest first, and in each the most central first.

    `hits` are the list genes of each term. A theme needs evidence of at least `bar`.
    """
    cluster = _keep_themes(hits, strengths, bar, _cluster_genes(hits, strengths))
    themes = []
    for label in np.unique(cluster[cluster >= 0]):
        genes = np.flatnonzero(cluster == label)
        evidence = _evidence(_share(hits, genes), strengths)
        terms = hits.transposed.take(genes)
        best = np.maximum.reduceat(evidence[terms.members], terms.starts[:-1])
        order = np.argsort(-_centrality(hits, strengths, genes), kind="stable")
        themes.append((-best.max(), genes[order][best[order] >= STRONG * best.max()]))
    return Sets.of([genes for _, genes in sorted(themes, key=lambda theme: theme[0])], hits.width)


def true_to_names(hits: Sets, strengths: Floats, themes: Sets, names: Ints) -> Sets:
    """Each theme as the genes of the term that names it, and its other genes that are as typical.

    The rest came in through one strong term of another kind, and the name would be untrue of them.
    The other genes are never the majority.
    """
    kept, free = [], np.ones(hits.width, bool)
    for theme, term in enumerate(names):
        genes = themes[theme]
        centrality, named = _centrality(hits, strengths, genes), np.isin(genes, hits[term])
        others = np.flatnonzero(~named & (centrality >= STRONG * np.median(centrality[named])))
        others = others[np.argsort(-centrality[others], kind="stable")[: named.sum()]]
        kept.append(genes[np.union1d(np.flatnonzero(named), others)])
        free[kept[-1]] = False
    for theme, term in enumerate(names):
        kept[theme] = np.concatenate([kept[theme], hits[term][free[hits[term]]]])
        free[hits[term]] = False
    return Sets.of(kept, hits.width)


def shares_of(hits: Sets, themes: Sets) -> Floats:
    """Term by theme: the part of the term's list genes that the theme holds."""
    shares = [_share(hits, themes[theme]) for theme in range(len(themes))]
    return np.array(shares).reshape(len(themes), len(hits)).T


def holders(shares: Floats) -> Ints:
    """For each term, the theme that holds at least half of its list genes, or -1."""
    if not shares.shape[1]:
        return np.full(len(shares), -1)
    return np.where(shares.max(axis=1) >= 0.5, shares.argmax(axis=1), -1)


def best_evidence(shares: Floats, strengths: Floats) -> Floats:
    """By theme."""
    return _evidence(shares.T, strengths).max(axis=1, initial=0)


def holders_for_all(shares: Floats, sizes: Ints, certain: Mask) -> Ints:
    """As `holders`, but a certain theme that holds half of no term is not lost.

    It takes each term that is left over, if it holds a fair share of that term's `sizes` genes,
    more than one, and no other theme holds more.
    """
    holder = holders(shares)
    least = np.maximum(np.maximum(_FAIR_SHARE, 1.5 / sizes), shares.max(axis=1, initial=0))
    for theme in np.setdiff1d(np.flatnonzero(certain), holder):
        holder[(holder < 0) & (shares[:, theme] >= least)] = theme
    return holder


def _share(hits: Sets, genes: Ints) -> Floats:
    return np.bincount(hits.transposed.take(genes).members, minlength=len(hits)) / hits.sizes


def _evidence(share: Floats, strengths: Floats) -> Floats:
    """Half of a term's genes are far less than half as surprising as all of them."""
    return strengths * share**2


def _centrality(hits: Sets, strengths: Floats, genes: Ints) -> Floats:
    """How typical each gene is of a theme: the squared evidence of its terms, summed."""
    terms, weights = hits.transposed.take(genes), _evidence(_share(hits, genes), strengths) ** 2
    return np.add.reduceat(weights[terms.members], terms.starts[:-1])


def _cluster_genes(hits: Sets, strengths: Floats) -> Ints:
    """By average linkage on the strengths of each gene's terms. A gene in no term gets -1."""
    squares = np.bincount(hits.members, strengths[hits.owners] ** 2, hits.width)
    genes = np.sort(
        np.argsort(-squares, kind="stable")[: min(np.count_nonzero(squares), _MOST_GENES)]
    )
    cluster = np.full(hits.width, -1)
    cluster[genes] = 0
    if len(genes) > 1:
        terms = hits.transposed.take(genes)
        profiles = terms.matrix()
        profiles.data = strengths[terms.members] / np.sqrt(squares[genes])[terms.owners]
        cluster[genes] = join_by_average((profiles @ profiles.T).toarray().round(9), SIMILAR)
    return cluster


def _keep_themes(hits: Sets, strengths: Floats, bar: float, cluster: Ints) -> Ints:
    """Dissolve, weakest first, the clusters that are only the fringe of another.

    A cluster stands if it has a term of its own, one that has most of its list genes there, whose
    evidence reaches the bar and half of the cluster's best. Otherwise the genes of its main term
    join the cluster that holds most of that term, unless the term is weak beside that cluster's.
    """
    cluster, count = cluster.copy(), cluster.max(initial=-1) + 1
    pairs = cluster[hits.members] * len(hits) + hits.owners
    counts = np.bincount(pairs[pairs >= 0], minlength=count * len(hits))
    shares = counts.reshape(count, len(hits)) / hits.sizes
    best = _evidence(shares, strengths).max(axis=1, initial=0)
    unjudged, left = np.ones(count, bool), count
    while unjudged.any() and left > 1:
        label = np.flatnonzero(unjudged)[best[unjudged].argmin()]
        unjudged[label] = False
        own = _evidence(shares[label], strengths)[shares[label] > 0.5].max(initial=0)
        if own >= max(bar, best[label] / 2):
            continue
        main = (shares[label] * strengths).argmax()
        moving = hits[main][cluster[hits[main]] == label]
        cluster[cluster == label], shares[label], left = -1, 0, left - 1
        takers = shares[:, main] * (strengths[main] >= STRONG * best)
        if takers.any() and strengths[main] >= bar:
            taker = np.lexsort((best, takers))[-1]
            cluster[moving], unjudged[taker] = taker, True
            shares[taker] = _share(hits, np.flatnonzero(cluster == taker))
            best[taker] = _evidence(shares[taker], strengths).max()
    return cluster


def match_concepts(pathways: Sets, strengths: Floats, lists: Ints, names: Ints) -> Ints:
    """Number the shared concepts of several lists' concepts, which arrive best first.

    A concept joins the shared one that has its name, or else the one whose first concept has the
    most similar pathways. A shared concept takes one concept at most from each list.
    """
    profiles = pathways.matrix()
    norms = np.sqrt(np.bincount(pathways.owners, strengths**2, len(pathways)))
    profiles.data = strengths / np.maximum(norms, 1e-12)[pathways.owners]
    by_pathway = profiles.T.tocsr()
    shared, firsts = np.full(len(pathways), -1), np.zeros(0, np.intp)
    for concept in range(len(pathways)):
        likeness = (profiles[[concept]] @ by_pathway).toarray()[0, firsts]
        likeness += names[firsts] == names[concept]
        likeness[shared[:concept][lists[:concept] == lists[concept]]] = 0
        if likeness.max(initial=0) >= _SAME_PATHWAYS:
            shared[concept] = likeness.argmax()
        else:
            shared[concept], firsts = len(firsts), np.append(firsts, concept)
    return shared
