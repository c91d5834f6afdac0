"""Experiments in which nothing happened, made from real ones."""

from functools import cache

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.common import data

GROUP_SIZE = 6
GROUPS = ["control"] * GROUP_SIZE + ["case"] * GROUP_SIZE
_RUN = 50  # genes of about the same abundance


def within_abundance(levels: pd.Series, rng: np.random.Generator) -> np.ndarray:
    """A new order of the rows, in which each moves only among its neighbours by abundance."""
    order = np.argsort(levels.to_numpy(), kind="stable")
    moved = np.empty_like(order)
    moved[order] = order[np.lexsort([rng.random(len(order)), np.arange(len(order)) // _RUN])]
    return moved


@cache
def count_matrices() -> dict[str, tuple[pd.DataFrame, pd.Series]]:
    """Counts and protein intensities, with the group of each sample."""
    sheet = pd.read_table(data("counts/samples.tsv"), index_col="sample")
    sheet = sheet[sheet.matrix != "prot_mouse_liver"]  # mouse accessions are not embedded
    return {
        name: (pd.read_table(data(f"counts/{name}.tsv.gz"), index_col=0), own.group)
        for name, own in sheet.groupby("matrix")
    }


def t_statistics(logs: pd.DataFrame) -> pd.DataFrame:
    """The result table of the last columns against the first."""
    first, last = np.array_split(logs.to_numpy(), 2, axis=1)
    test = stats.ttest_ind(last, first, axis=1)
    columns = {"log2FC": last.mean(axis=1) - first.mean(axis=1), "t": test.statistic}
    table = pd.DataFrame(columns | {"pvalue": test.pvalue, "AveExpr": logs.mean(axis=1)})
    return table.dropna().rename_axis("gene")
