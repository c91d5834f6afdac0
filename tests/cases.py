"""Made-up genes, sets and networks."""

from typing import NamedTuple

import numpy as np

import pathdistill

P53_TARGETS = ["CDKN1A", "MDM2", "BAX", "GADD45A", "DDB2", "SESN1", "BBC3", "FAS", "TP53I3", "BTG2"]


def genes(first, last):
    return [f"G{number}" for number in range(first, last + 1)]


class World(NamedTuple):
    sets: dict
    edges: list
    background: set
    genes: set

    @property
    def options(self):
        reference = pathdistill.load_reference(gmt=self.sets, network=self.edges, ids="as-is")
        return {"background": sorted(self.background), "reference": reference, "min_size": 1}


def world(seed, size=120, pathways=30, listed=25):
    """Overlapping sets, a network with hubs that misses some genes, and a list with real signal."""
    rng = np.random.default_rng(seed)
    names = np.array(genes(1, size))
    sets = {}
    for index in range(pathways):
        window = np.roll(names, -rng.integers(size))[: size // 5]
        count = rng.integers(2, max(3, size // 7))
        sets[f"S{index:02}"] = set(rng.choice(window, count, replace=False).tolist())
    sets["S99"] = sets["S00"]
    pull = rng.pareto(2, size) + 0.1
    edges = rng.choice(names, (3 * size, 2), p=pull / pull.sum()).tolist()
    background = set(rng.choice(names, int(0.9 * size), replace=False).tolist())
    signal = sorted((sets["S00"] | sets["S01"] | sets["S02"]) & background)
    chosen = rng.permutation(signal)[: listed * 3 // 4].tolist()
    chosen += rng.choice(sorted(background - set(chosen)), listed - len(chosen), False).tolist()
    return World(sets, [tuple(edge) for edge in edges], background, set(chosen))


def name_of(table, gene):
    """Of the one concept that holds the gene, in lower case."""
    [name] = {
        row.concept_name for row in table.itertuples() if gene in row.concept_genes.split(";")
    }
    return name.lower()
