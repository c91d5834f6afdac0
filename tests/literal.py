"""Slow versions of each method that follow the papers' words, on Python sets and dense matrices."""

import itertools
import math

import numpy as np
from scipy import stats


def fisher(pathway, genes, background):
    return stats.hypergeom.sf(len(pathway & genes) - 1, len(background), len(pathway), len(genes))


def enrichment_consolidation(sets, order, genes, background):
    """`order` holds the enriched pathways, best first. Returns concepts, representative first."""
    left = {name: sets[name] & background for name in order}
    concepts = []
    while left:
        p = {name: fisher(members, genes, background) for name, members in left.items()}
        best = min(left, key=lambda name: float(f"{p[name]:.10e}"))
        taken = left.pop(best)
        genes, background = genes - taken, background - taken
        left = {name: members - taken for name, members in left.items()}
        joined = [
            name for name in left if not fisher(left[name], genes, background) <= 0.05 + 1e-13
        ]
        concepts.append([best, *joined])
        left = {name: members for name, members in left.items() if name not in joined}
    return concepts


def neighbours_of(edges):
    neighbours = {}
    for a, b in edges:
        if a != b:
            neighbours.setdefault(a, set()).add(b)
            neighbours.setdefault(b, set()).add(a)
    return neighbours


def weighted_consolidation(sets, order, genes, neighbours):
    """`order` holds the pathways with a list gene, best first. Returns concepts as sets."""

    def weight(gene, name):
        around = neighbours.get(gene, set())
        in_network = len(sets[name] & neighbours.keys())
        excess = len(around & sets[name]) - len(around) * in_network / len(neighbours)
        return math.log2(excess + 2) if excess > 0 else 1

    def similarity(a, b):
        in_a, in_b = sets[a] & genes, sets[b] & genes
        shared = sum((weight(gene, a) + weight(gene, b)) / 2 for gene in in_a & in_b)
        alone = sum(weight(g, a) for g in in_a - in_b) + sum(weight(g, b) for g in in_b - in_a)
        return round(shared / (shared + alone), 12)

    pairs = sorted(itertools.combinations(order, 2), key=lambda pair: -similarity(*pair))
    cluster = {}
    for a, b in pairs:
        if similarity(a, b) > 0 and not (a in cluster and b in cluster):
            cluster[a] = cluster[b] = cluster.get(a, cluster.get(b, a))
    return partition(order, [cluster.get(name, name) for name in order])


def jaccard_distances(sets):
    return [1 - len(a & b) / len(a | b) if a | b else 1 for a, b in itertools.combinations(sets, 2)]


def partition(names, labels):
    groups = {}
    for name, label in zip(names, labels, strict=True):
        groups.setdefault(label, set()).add(name)
    return {frozenset(group) for group in groups.values()}


def walk_scores(sets, neighbours, restart):
    """A function from a list to each pathway's score, by a dense linear solve."""
    nodes = sorted(neighbours)
    adjacency = np.array([[b in neighbours[a] for b in nodes] for a in nodes], dtype=float)
    transition = adjacency / adjacency.sum(axis=0)
    solved = restart * np.linalg.inv(np.eye(len(nodes)) - (1 - restart) * transition)
    members = np.array([[node in pathway for node in nodes] for pathway in sets], dtype=float)
    by_gene = dict(zip(nodes, (members @ solved / members.sum(axis=1)[:, None]).T, strict=True))
    return lambda genes: sum(by_gene[gene] for gene in genes if gene in by_gene)


def log_tail_by_counting(values, draws, observed):
    """ln P(sum >= observed) for whole-number values, by a table of subsets by size and sum."""
    ways = np.zeros((draws + 1, observed + 1))  # the last column collects all larger sums
    ways[0, 0] = 1
    for value in np.minimum(values, observed):
        added = np.zeros_like(ways)
        added[1:, value:] = ways[:-1, : observed + 1 - value]
        added[1:, -1] += ways[:-1, observed + 1 - value :].sum(axis=1)
        ways += added
    return math.log(ways[draws, -1]) - math.log(math.comb(len(values), draws))


def surprise(count, chance):
    return count * math.log(count / chance) - count + chance if count > chance else 0


def clusters(findings, weights, bar, alike, twin):
    """`findings` are (genes, strength, count by chance), and `weights` is by gene."""
    everything = set(weights)

    def evidence(finding, free):
        genes, strength, chance = finding
        plain = surprise(len(genes & free), chance * len(free) / len(everything))
        heavy = sum(weights[gene] for gene in genes & free)
        heavy = surprise(heavy, chance * sum(weights[gene] for gene in free) / len(everything))
        return round(max((plain + heavy) / 2, strength / 1000 * len(genes & free) / len(genes)), 9)

    def unit(vector):
        return vector / np.linalg.norm(vector)

    whole = [evidence(each, everything) for each in findings]
    profile = {
        gene: unit(np.array([w * (gene in f[0]) for f, w in zip(findings, whole, strict=True)]))
        for gene in everything
    }

    def centre(genes):
        return unit(sum(profile[gene] for gene in genes))

    def merit(finding):
        coherence = np.mean([profile[a] @ profile[b] for a in finding[0] for b in finding[0]])
        return round(evidence(finding, free) * coherence, 9)

    free, cores, twins = set(everything), [], []
    waiting = [each for each, strength in zip(findings, whole, strict=True) if strength >= bar]
    while standing := [
        f for f in waiting if 2 * len(f[0] & free) > len(f[0]) and evidence(f, free) >= bar
    ]:
        best = max(standing, key=merit)
        waiting.remove(best)
        shared = [sum(weights[gene] for gene in best[0] & core) for core in cores]
        if cores and max(shared) >= twin * sum(weights[gene] for gene in best[0]):
            twins.append((best[0], np.argmax(shared)))
        else:
            cores.append(best[0] & free)
            free = {g for g in free - best[0] if round(profile[g] @ centre(cores[-1]), 9) < alike}

    found = [set() for _ in cores]
    for gene in everything - free:
        found[np.argmax([round(profile[gene] @ centre(core), 9) for core in cores])].add(gene)
    for genes, home in twins:
        found[home] |= genes & free
        free -= genes
    found = [each for each in found if each]
    while len(found) > 1:
        a, b = max(
            itertools.combinations(found, 2), key=lambda two: centre(two[0]) @ centre(two[1])
        )
        if centre(a) @ centre(b) < alike:
            break
        found.remove(b)
        a |= b
    return found


def name_score(term, terms, rarity, norm, own_vote, short, brevity):
    """Each term has a `name`, its `words`, a `source`, a `fit` and `in_ontology`."""
    best = max(each.fit for each in terms)

    def support(word):
        total = 0
        for source in {each.source for each in terms}:
            fits = [
                each.fit / best for each in terms if each.source == source and word in each.words
            ]
            vote = sum(fit**norm for fit in fits) ** (1 / norm)
            total += vote * (own_vote if source == term.source and not term.in_ontology else 1)
        return total

    weight = sum(rarity[word] for word in term.words)
    agreement = math.prod(support(word) ** (rarity[word] / weight) for word in term.words)
    return term.fit / best * agreement * min(1, short / len(term.name)) ** brevity
