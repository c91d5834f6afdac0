"""Other ways to do the same work, for the speed benchmarks."""

import gseapy
import numpy as np
import pandas as pd
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

GSEAPY_SCRIPT = """
import sys, gseapy
lists, background, gmt, output = sys.argv[1:]
sets, background = gseapy.read_gmt(gmt), open(background).read().split()
for name, genes in gseapy.read_gmt(lists).items():
    result = gseapy.enrich(genes, gene_sets=sets, background=background, outdir=None, no_plot=True)
    result.results.to_csv(output, sep="\\t", mode="a")
"""


def gseapy_enrich(genes: list[str], sets: dict[str, list[str]], background: list[str]) -> object:
    return gseapy.enrich(genes, gene_sets=sets, background=background, outdir=None, no_plot=True)


def gseapy_multilevel(scores: pd.Series, sets: dict[str, list[str]]) -> object:
    return gseapy.prerank(scores, sets, min_size=5, max_size=500, method="multilevel", threads=2)


def scipy_tree(members: np.ndarray) -> np.ndarray:
    return linkage(np.sqrt(pdist(members, "jaccard")), "ward")


def published_netpea(
    adjacency: sparse.csr_array, pathways: sparse.csr_array, listed: np.ndarray
) -> np.ndarray:
    """The paper's z: the list's walk and 1,000 random ones, all at once, until they settle."""
    rng = np.random.default_rng(0)
    transition = (adjacency @ sparse.diags_array(1 / adjacency.sum(axis=0))).tocsr()
    seeds = np.zeros((adjacency.shape[0], 1001))
    seeds[listed, 0] = 1
    for column in range(1, 1001):
        seeds[rng.choice(len(seeds), len(listed), replace=False), column] = 1
    walked, change = seeds, np.inf
    while change > 1e-6:
        following = 0.5 * (transition @ walked) + 0.5 * seeds
        walked, change = following, np.abs(following[:, 0] - walked[:, 0]).max()
    scores = pathways @ walked
    return (scores[:, 0] - scores[:, 1:].mean(axis=1)) / np.maximum(
        scores[:, 1:].std(axis=1), 1e-300
    )
