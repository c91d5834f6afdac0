"""An expression matrix, on a log scale, by gene."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pathdistill.errors import InputError
from pathdistill.inputs.files.sources import Input
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.inputs.lists.ranking import GeneRows
from pathdistill.inputs.query import Fingerprint, ReadOptions
from pathdistill.inputs.samples.control import Comparison, choose_control, comparison_of
from pathdistill.inputs.samples.design import read_design
from pathdistill.inputs.samples.matrix import lay_out, open_matrix
from pathdistill.inputs.samples.scaling import prepare
from pathdistill.methods import gaps
from pathdistill.methods.arrays import Floats, Ints
from pathdistill.wording import examples


@dataclass(frozen=True)
class Expression:
    """An expression matrix, and the design of the experiment if it is known."""

    values: pd.DataFrame  # distinct genes by samples; on a log scale, with NaN for gaps
    groups: pd.Series | None  # each sample's group, an ordered categorical: the control is first
    covariates: pd.DataFrame  # by sample: numbers, or text; NaN where missing
    species: str
    notes: list[str]
    inputs: list[Fingerprint]
    comparisons: dict[str, Comparison] = field(default_factory=dict)  # those of the user's tables
    sheet: pd.DataFrame = field(default_factory=pd.DataFrame)  # all that is said of each sample
    zero_is_gap: bool = False  # as in TPM: it is drawn as the lowest value, but was not seen


def read_expression(
    matrix: Input,
    groups: Input | None,
    options: ReadOptions,
    matcher: Matcher,
    control: str | None = None,
    effects: Mapping[str, pd.Series] | None = None,
) -> Expression:
    """`effects` are the signed statistics of the user's tables, which can show the control."""
    if groups is None and control is not None:
        raise InputError("`control` names one of the samples' groups, so it needs `groups`.")
    table, fingerprint = open_matrix(matrix, options, matcher)
    layout = lay_out(table, options, matcher, fewest_samples=2)
    table, columns, samples, rows = layout.table, layout.columns, layout.samples, layout.rows
    species, gene_rows = layout.species, layout.gene_rows
    design = None if groups is None else read_design(groups, samples, list(columns), control)
    samples = samples if design is None else design.groups.index.tolist()
    values = np.column_stack([table.numbers(columns[name]) for name in samples])
    if design and len(empty := design.groups.index[~np.nan_to_num(values[rows]).any(axis=0)]):
        raise InputError(f"These samples hold only zeros or gaps: {examples(empty)}. Remove them.")
    values, rows, notes, low = prepare(values, rows, design and pd.factorize(design.groups)[0])
    genes, means = _gene_means(gene_rows, values, rows)
    if not len(genes):
        raise InputError(
            f"No gene in {table.origin} has enough values that differ between samples."
        )
    notes += gene_rows.notes("matrix")
    notes += layout.notes
    frame = pd.DataFrame(np.nan_to_num(means) if low else means, genes, samples)
    if design is None:
        return Expression(frame, None, pd.DataFrame(index=samples), species, notes, [fingerprint])

    names = design.groups.unique().tolist()
    whole = pd.DataFrame(gaps.filled(means), genes, samples)
    found = {
        key: comparison_of(each, whole, design.groups) for key, each in (effects or {}).items()
    }
    comparisons = {key: each for key, each in found.items() if each}
    first, why = choose_control(names, control, list(comparisons.values()))
    ordered = design.groups.astype(pd.CategoricalDtype([*dict.fromkeys([first, *names])], True))
    notes, inputs = [*notes, *design.notes, why], [fingerprint, design.fingerprint]
    return Expression(
        frame, ordered, design.covariates, species, notes, inputs, comparisons, design.sheet, low
    )


def _gene_means(gene_rows: GeneRows, values: Floats, rows: Ints) -> tuple[pd.Index, Floats]:
    """A gap in one of a gene's rows must not move the gene to the level of its other rows."""
    if not np.isnan(values[rows]).any():
        return gene_rows.means(values, rows)
    seen, levels = ~np.isnan(values), np.zeros((len(values), 1))
    levels[rows, 0] = np.nanmean(values[rows], axis=1)
    genes, means = gene_rows.means(np.hstack([levels, np.nan_to_num(values - levels), seen]), rows)
    level, changes, shares = np.split(means, [1, 1 + values.shape[1]], axis=1)
    return genes, level + changes / np.where(shares > 0, shares, np.nan)
