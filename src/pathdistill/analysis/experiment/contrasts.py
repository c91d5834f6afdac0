"""Each group of samples compared with the control."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pathdistill.analysis.experiment.settings import Settings
from pathdistill.analysis.experiment.subjects import independent_units
from pathdistill.analysis.experiment.whole_table import Samples, WholeTable
from pathdistill.errors import InputError
from pathdistill.inputs.query import Abundance, Ranking
from pathdistill.inputs.samples.control import Comparison
from pathdistill.inputs.samples.design import is_block, is_subject, is_usual
from pathdistill.inputs.samples.expression import Expression
from pathdistill.inputs.samples.scaling import has_enough
from pathdistill.methods import gaps, moderated, shuffling
from pathdistill.methods.arrays import Floats, Mask
from pathdistill.methods.significance import SMALLEST_P, q_values
from pathdistill.wording import examples

_COSTLY = 1.05  # a covariate that raises the least detectable effect this much has to earn it
_FEWEST_FOLLOWERS = 5  # genes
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
    values = values.where(values != 0) if expression.zero_is_gap else values
    case = (groups == comparison.group).to_numpy()
    values = values[has_enough(values.to_numpy(), case.astype(np.intp))]
    if values.empty:
        raise InputError(f"No gene has enough values to compare {comparison}.")
    described = expression.covariates.loc[groups.index], expression.sheet.loc[groups.index]
    values, case, covariates, averaged = independent_units(values, case, *described)
    complete = gaps.filled(values.to_numpy())
    design, terms = _design(complete, case, covariates, comparison, averaged)
    fit = gaps.fit(values.to_numpy(), design)

    p = np.maximum(fit.p, SMALLEST_P)
    order = np.argsort(p, kind="stable")
    columns = {"gene": values.index, "log2FoldChange": fit.effects, "t": fit.t, "pvalue": p}
    table = pd.DataFrame(columns).iloc[order].assign(padj=q_values(p[order]))
    ranking = Ranking(
        pd.Series(fit.t, values.index),
        signed=True,
        rule=f"the moderated t of {comparison}{averaged}{terms}",
        contrast=str(comparison),
        z=pd.Series(-ndtri(p / 2) * np.sign(fit.t), values.index),
        is_test_statistic=True,
        abundance=_abundance(values),
    )
    adjusted = pd.DataFrame(design.adjusted(complete), values.index)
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
    values: Floats, case: Mask, covariates: pd.DataFrame, comparison: Comparison, averaged: str
) -> tuple[moderated.Design, str]:
    """With the words that say which covariates it adjusts for, and which it cannot."""
    design = moderated.Design(case, np.zeros(len(case), np.intp), np.ones((len(case), 1)))
    used, unused = [], []
    for name in sorted(covariates, key=lambda name: (not is_block(name), not is_usual(name))):
        column = covariates[name]
        if column.nunique(dropna=False) == 1:
            continue
        if column.isna().any():
            problem = f"is missing for {examples(column.index[column.isna()], 3)}"
        elif (wider := _with(design, column)) is None:
            problem = "cannot be told apart from the groups"
        elif not is_usual(name) and _is_idle(values, design, wider):
            problem = "shows in no gene"
        else:
            design = wider
            used.append(name)
            continue
        if is_subject(name) and not column.isna().any() and column.nunique() == 2:
            raise InputError(
                f"For {comparison}, each group is one {name}, so a difference between the groups "
                f"cannot be told from one between the two. That takes more than one {name} in each."
            )
        if is_block(name):
            raise InputError(
                f"For {comparison}, the {name} column {problem}, so it cannot be adjusted for. "
                "Correct it in `groups`, or remove it to compare the groups without it."
            )
        unused.append(f"{name}, which {problem}")
    if design.freedom < 1:
        what = f"{comparison}{averaged}," if averaged else comparison
        fewer = f", or fewer covariates in `groups` than {', '.join(used)}" if used else ""
        raise InputError(f"To compare {what} takes more replicate samples{fewer}.")
    words = f", adjusted for {', '.join(used)}" if used else ""
    return design, words + (f" (not adjusted for {'; '.join(unused)})" if unused else "")


def _is_idle(values: Floats, design: moderated.Design, wider: moderated.Design) -> bool:
    """Whether a covariate would cost power, with no sign that any gene follows it."""
    from scipy.special import fdtrc, stdtrit

    def least_effect(each: moderated.Design) -> float:
        return float(stdtrit(each.freedom + 4, 0.9995) / np.linalg.norm(each.labels))

    terms = design.freedom - wider.freedom
    if wider.freedom < 1:
        return True
    if not terms or least_effect(wider) < _COSTLY * least_effect(design):
        return False
    before, after = ((d.residuals(d.adjusted(values)) ** 2).sum(axis=1) for d in (design, wider))
    fit = moderated.fit(values, wider)
    p = fdtrc(terms, fit.freedom, np.maximum(before - after, 0) / terms / fit.variances)
    return int(np.count_nonzero(q_values(np.sort(p)) <= 0.05)) < _FEWEST_FOLLOWERS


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
