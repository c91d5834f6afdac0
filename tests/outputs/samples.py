"""Small made-up results, with names that are awkward on purpose."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.stats import false_discovery_control, norm

import pathdistill
from pathdistill.analysis.columns import to_frame
from pathdistill.api.results import rank_result
from pathdistill.inputs.query import Upload
from pathdistill.store.installed import EXAMPLE

FORMULA = "=1+1"
MARKUP = "<script>alert(1)</script>"
LONG = "Regulation of " + "a very long and winding process " * 6
GREEK = "NF-κB & (β) signalling"


def genes(first, last):
    return [f"G{number}" for number in range(first, last + 1)]


SETS = {
    FORMULA: genes(1, 10),
    MARKUP: genes(11, 20),
    f"{LONG}in the liver": genes(21, 30),
    f"{LONG}in the kidney": genes(31, 40),
    GREEK: genes(41, 50),
    "Inside the first": genes(1, 6),
    "Untouched": genes(101, 120),
}
HITS = [gene for start in range(1, 50, 10) for gene in genes(start, start + 7)]
NO_HITS = genes(200, 220)
BACKGROUND = genes(1, 400)
PAIRS = [(f"G{n}", f"G{n + step}") for n in range(1, 398) for step in (1, 2)]


def gmt(sets, description="https://example.org/set"):
    lines = ("\t".join([name, description, *members]) for name, members in sets.items())
    return Upload("sets.gmt", "\n".join(lines).encode())


def run(listed=HITS, sets=SETS, background=BACKGROUND, **options):
    return pathdistill.run(listed, background, **{"gmt": gmt(sets), "ids": "as-is", **options})


@cache
def example():
    return pathdistill.run(EXAMPLE)


@cache
def plain():
    """No network and no GO Slim."""
    return run()


@cache
def empty():
    return run(["G1", *NO_HITS], network=PAIRS)


@cache
def many():
    return run({"strong": HITS, "weak": NO_HITS, "unusable": ["X1"]}, network=PAIRS)


def matrix():
    samples = [f"{group}{number}" for group in ("control", "case") for number in range(6)]
    values = pd.DataFrame(np.random.default_rng(0).normal(8, 0.3, (400, 12)), BACKGROUND, samples)
    values.iloc[:10, 6:] += 3
    values.iloc[10:20, 6:] -= 3
    return values


@cache
def with_matrix():
    values = matrix()
    groups = pd.Series(values.columns.str[:-1], values.columns)
    return run(network=PAIRS, matrix=values, groups=groups, permutations=200)


@cache
def samples_only():
    return run(None, background=None, matrix=matrix())


def result_table(raised=HITS[:24], lowered=HITS[24:]):
    """As DESeq2 writes it. By default, G1 to G30 are raised, and G31 to G50 lowered."""
    stat = pd.Series(np.random.default_rng(1).normal(0, 0.7, 400), BACKGROUND)
    changed = [*raised, *lowered]
    stat[changed] = [(9 - at / 10) * (1 if g in raised else -1) for at, g in enumerate(changed)]
    p = 2 * norm.sf(stat.abs())
    columns = {"baseMean": 100.0, "log2FoldChange": stat / 3, "lfcSE": 1 / 3, "stat": stat}
    table = pd.DataFrame({**columns, "pvalue": p, "padj": false_discovery_control(p)})
    return Upload("treated.csv", table.to_csv(index_label="gene").encode())


@cache
def directed():
    return run(result_table(), background=None, network=PAIRS, direction="each")


@cache
def contrasts():
    """Three tables. The first set is raised in all, and the last moves both ways."""
    tables = {
        "liver": result_table(),
        "lung": result_table(HITS[:16] + HITS[32:], HITS[24:32]),
        "skin": result_table(HITS[:7], HITS[16:24]),
    }
    return run(tables, background=None, network=PAIRS, direction="each")


@cache
def markers():
    cell_types = {
        "list": ["0", "1", "2"],
        "cell_type": ["B cell", MARKUP, "unclear"],
        "runner_up": ["Plasma cell", "", ""],
        "q_value": [1e-9, 2e-4, np.nan],
        "markers": ["G1;G2;G3;G4", "G11;G12", ""],
    }
    result = run({"0": HITS[:8], "1": HITS[8:24], "2": NO_HITS})
    return replace(result, cell_types=to_frame(pa.table(cell_types)))


@cache
def with_causes():
    """Regulons of which one is switched on in the first table, and off in the second."""
    weights = dict.fromkeys(HITS[:16], 1.0) | dict.fromkeys(HITS[32:], -1.0)
    rows = [("TF1", gene, weight) for gene, weight in weights.items()]
    rows += [("TF2", gene, 1.0) for gene in NO_HITS]
    regulons = pd.DataFrame(rows, columns=["source", "target", "weight"])
    tables = {"on": result_table(), "off": result_table(HITS[24:], HITS[:24])}
    return run(tables, background=None, direction="each", regulons=regulons)


@cache
def ranked():
    """A whole table, with no list."""
    options = {"gmt": gmt(SETS), "ids": "as-is", "network": PAIRS}
    return rank_result(result_table(), None, None, **options)


@cache
def distilled():
    """Another tool's results, in EnrichmentMap's generic format. They hold no sizes."""
    rows = [
        f"ID{n}\t{name}\t1e-{9 - n}\t1e-{8 - n}\t+1\t{','.join(members[:8])}"
        for n, (name, members) in enumerate(SETS.items())
    ]
    header = "GO.ID\tDescription\tp.Val\tFDR\tPhenotype\tGenes"
    return pathdistill.distill(Upload("results.gem.txt", "\n".join([header, *rows]).encode()))


KINDS = [
    plain,
    empty,
    many,
    with_matrix,
    directed,
    ranked,
    distilled,
    samples_only,
    markers,
    with_causes,
]
