"""Experiments in which nothing happened, made from real ones."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.common import data
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.inputs.query import Match

GROUP_SIZE = 6
GROUPS = ["control"] * GROUP_SIZE + ["case"] * GROUP_SIZE
_RUN = 50  # genes of about the same abundance


class Matrix(NamedTuple):
    logs: pd.DataFrame  # with each group moved to the mean of all, and NaN for a gap
    are_counts: bool

    def samples(self, rng: np.random.Generator) -> pd.DataFrame:
        """Some at random, to be labelled by `GROUPS`, on the scale on which they came."""
        values = 2 ** self.logs.sample(len(GROUPS), axis=1, random_state=rng)
        return (values - 1).clip(0).round() if self.are_counts else values

    def table(self, rng: np.random.Generator) -> pd.DataFrame:
        """Their t-tests, once the samples are scaled to the same typical gene."""
        logs = self.logs.sample(len(GROUPS), axis=1, random_state=rng).dropna()
        logs = logs[logs.mean(axis=1) > np.log2(10)] if self.are_counts else logs
        return t_statistics(logs - logs.sub(logs.mean(axis=1), axis=0).median())


@cache
def count_matrices() -> dict[str, Matrix]:
    """Counts and protein intensities, with the differences between their groups taken out."""
    sheet = pd.read_table(data("counts/samples.tsv"), index_col="sample")
    sheet = sheet[sheet.matrix != "prot_mouse_liver"]  # mouse accessions are not embedded
    found = {}
    for name, own in sheet.groupby("matrix"):
        values = pd.read_table(data(f"counts/{name}.tsv.gz"), index_col=0)[own.index]
        are_counts = own.kind.iloc[0] == "counts"
        logs = np.log2(values + 1 if are_counts else values.where(values > 0))
        means = logs.T.groupby(own.group).transform("mean").T
        found[name] = Matrix((logs - means).add(logs.mean(axis=1), axis=0), are_counts)
    return found


def t_statistics(logs: pd.DataFrame) -> pd.DataFrame:
    """The result table of the last columns against the first."""
    first, last = np.array_split(logs.to_numpy(), 2, axis=1)
    test = stats.ttest_ind(last, first, axis=1)
    columns = {"log2FC": last.mean(axis=1) - first.mean(axis=1), "t": test.statistic}
    table = pd.DataFrame(columns | {"pvalue": test.pvalue, "AveExpr": logs.mean(axis=1)})
    return table.dropna().rename_axis("gene")


def within_abundance(levels: pd.Series, rng: np.random.Generator) -> np.ndarray:
    """A new order of the rows, in which each moves only among its neighbours by abundance."""
    order = np.lexsort([rng.random(len(levels)), levels.to_numpy()])
    moved = np.empty_like(order)
    moved[order] = order[np.lexsort([rng.random(len(order)), np.arange(len(order)) // _RUN])]
    return moved


def shuffled(experiment: Experiment, levels: pd.Series, rng: np.random.Generator) -> Experiment:
    """Each gene of a table that has been read takes the result of another of about its level."""
    ((name, table),) = experiment.whole_tables.items()
    genes = table.ranking.scores.index
    new = pd.Series(genes, genes)
    # Genes that could not be listed, such as those that DESeq2 filtered, stay among themselves.
    for _, part in new.groupby(genes.isin(experiment.background.genes)):
        new[part.index] = part.to_numpy()[within_abundance(levels.reindex(part.index), rng)]

    def moved(values: pd.Series | None) -> pd.Series | None:
        return None if values is None else values.set_axis(new[values.index].to_numpy())

    lists = [
        replace(
            each,
            matches=[Match((gene,), "") for gene in new[new.index.isin(each.genes)]],
            effects=moved(each.effects),
            strengths=moved(each.strengths),
        )
        for each in experiment.query.lists
    ]
    ranking = replace(table.ranking, scores=moved(table.ranking.scores), z=moved(table.ranking.z))
    return replace(
        experiment,
        query=replace(experiment.query, lists=lists),
        whole_tables={name: table._replace(ranking=ranking)},
    )
