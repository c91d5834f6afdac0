"""Each group of samples compared with the control."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pathdistill.analysis.experiment.settings import Settings
from pathdistill.analysis.experiment.whole_table import Samples, WholeTable
from pathdistill.errors import InputError
from pathdistill.inputs.query import Abundance, Ranking
from pathdistill.inputs.samples.control import Comparison
from pathdistill.inputs.samples.design import is_block
from pathdistill.inputs.samples.expression import Expression
from pathdistill.methods import moderated, shuffling
from pathdistill.methods.arrays import Mask
from pathdistill.methods.significance import SMALLEST_P, q_values
from pathdistill.wording import examples

_LEAST_SPREAD = 1.5  # the quartiles of genes' means, in a typical gene's standard deviations


class Contrast(NamedTuple):
    table: pd.DataFrame  # gene, log2FoldChange, t, pvalue and padj
    whole_table: WholeTable


def compare_groups(expression: Expression, settings: Settings) -> dict[str, Contrast]:
    """By the contrast's name, such as "treated against control"."""
    assert expression.groups is not None
    control, *others = expression.groups.cat.categories
    comparisons = [Comparison(group, control) for group in others]
    return {str(each): _contrast(expression, each, settings) for each in comparisons}


def _contrast(expression: Expression, comparison: Comparison, settings: Settings) -> Contrast:
    """From the two groups' samples alone, so that a third group changes nothing."""
    from scipy.special import ndtri

    assert expression.groups is not None
    groups = expression.groups[expression.groups.isin(comparison)].sort_index()
    values = expression.values[groups.index].sort_index()
    case = (groups == comparison.group).to_numpy()
    design, terms = _design(case, expression.covariates.loc[groups.index], comparison)
    fit = moderated.fit(values.to_numpy(), design)

    p = np.maximum(fit.p, SMALLEST_P)
    order = np.argsort(p, kind="stable")
    columns = {"gene": values.index, "log2FoldChange": fit.effects, "t": fit.t, "pvalue": p}
    table = pd.DataFrame(columns).iloc[order].assign(padj=q_values(p[order]))
    ranking = Ranking(
        pd.Series(fit.t, values.index),
        signed=True,
        rule=f"the moderated t of {comparison}{terms}",
        contrast=str(comparison),
        z=pd.Series(-ndtri(p / 2) * np.sign(fit.t), values.index),
        is_test_statistic=True,
        abundance=_abundance(values),
    )
    adjusted = pd.DataFrame(design.adjusted(values.to_numpy()), values.index)
    others = shuffling.shuffles(design, settings.permutations, settings.seed)
    whole_table = WholeTable(ranking, Samples(adjusted, design, others))
    return Contrast(table.reset_index(drop=True), whole_table)


def _abundance(values: pd.DataFrame) -> Abundance | None:
    """None for ratios or centred values, in which a gene's mean only shows how it changed."""
    means = values.mean(axis=1)
    spread = means.quantile(0.75) - means.quantile(0.25)
    is_level = spread > _LEAST_SPREAD * values.std(axis=1).median()
    return Abundance(means, "the samples' mean") if is_level else None


def _design(
    case: Mask, covariates: pd.DataFrame, comparison: Comparison
) -> tuple[moderated.Design, str]:
    """With the words that say which covariates it adjusts for, and which it cannot."""
    design = moderated.Design(case, np.zeros(len(case), np.intp), np.ones((len(case), 1)))
    used, unused = [], []
    for name in sorted(covariates, key=lambda name: not is_block(name)):
        column = covariates[name]
        if column.nunique(dropna=False) == 1:
            continue
        if column.isna().any():
            problem = f"is missing for {examples(column.index[column.isna()], 3)}"
        elif (wider := _with(design, column)) is None:
            problem = "cannot be told apart from the groups"
        else:
            design = wider
            used.append(name)
            continue
        if is_block(name):
            raise InputError(
                f"For {comparison}, the {name} column {problem}, so it cannot be adjusted for. "
                "Correct it in `groups`, or remove it to compare the groups without it."
            )
        unused.append(f"{name}, which {problem}")
    if design.freedom < 1:
        fewer = f", or fewer covariates in `groups` than {', '.join(used)}" if used else ""
        raise InputError(f"To compare {comparison} takes more replicate samples{fewer}.")
    words = f", adjusted for {', '.join(used)}" if used else ""
    return design, words + (f" (not adjusted for {'; '.join(unused)})" if unused else "")


def _with(design: moderated.Design, column: pd.Series) -> moderated.Design | None:
    """The design with one more covariate, unless that would take the groups' difference with it."""
    blocks, case = design.blocks, design.case
    if column.dtype.kind == "f":
        if column[case].min() > column[~case].max() or column[case].max() < column[~case].min():
            return None
        terms = ((column - column.mean()) / column.std()).to_numpy()[:, None]
    else:
        levels = pd.factorize(column)[0]
        terms = np.eye(levels.max() + 1)[levels]
        blocks = pd.factorize(blocks * len(case) + levels)[0]
    wider = moderated.Design(case, blocks, np.hstack([design.covariates, terms]))
    return None if wider.confounded else wider
