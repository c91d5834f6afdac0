"""An expression matrix, on a log scale, by gene."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from pathdistill.errors import InputError
from pathdistill.inputs.accounting import unmatched_notes
from pathdistill.inputs.files.sources import Input
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.inputs.lists.ranking import GeneRows
from pathdistill.inputs.query import Fingerprint, ReadOptions
from pathdistill.inputs.samples.control import Comparison, choose_control, comparison_of
from pathdistill.inputs.samples.design import read_design
from pathdistill.inputs.samples.scaling import prepare
from pathdistill.inputs.tables import headings
from pathdistill.inputs.tables.gene_column import GeneFinder, find_genes, holds_genes
from pathdistill.inputs.tables.results import column_entries
from pathdistill.inputs.tables.table import Table, frame_table, open_table
from pathdistill.methods import gaps
from pathdistill.methods.arrays import Floats, Ints
from pathdistill.wording import examples

MOST_VALUES = 100_000_000  # the test holds several copies, of 800 MB each
_FEWEST_GENES = 20  # fewer columns are samples, whatever their names
_ANNOTATION = re.compile(
    r"chr(om(osome)?)?|strand|(gene|effective)?length|width|description|basemean|logcpm|aveexpr"
    r"|lfcse|stat|log2?(fc|foldchange)|(adj)?[pq]val(ue)?|padj|fdr"
)
_POSITIONS = ("start", "end", "stop")
_LFQ = "lfqintensity"
# The reads that htseq-count and STAR gave to no gene.
_UNASSIGNED = re.compile(
    r"(__)?(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"
)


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
    finder = GeneFinder(matcher, options.species)
    if isinstance(matrix, pd.DataFrame):
        _check_size("The matrix", matrix.size)
    table, fingerprint = open_table(
        matrix, "matrix", options.sheet, lambda grid: holds_genes(grid, finder)
    )
    _check_size(table.origin, len(table) * (len(table.names) - 1))
    turned = _has_genes_in_columns(table, finder)
    table = _turned(table) if turned else table
    # Column options describe the gene list's table, unless the matrix has that column too.
    named = options.gene_column if options.gene_column in table.names else None
    gene_column = find_genes(table, ReadOptions(gene_column=named), finder)
    entries = column_entries(table, gene_column)
    unassigned = [code for code, text in enumerate(entries.distinct) if _UNASSIGNED.fullmatch(text)]
    rows = entries.rows[~np.isin(entries.codes[entries.rows], unassigned)]
    pool = entries.distinct_of(rows)
    species = matcher.species(pool, options.species)
    if not matcher.finds_any(pool, species):
        raise InputError(f"In the expression matrix: {matcher.failure(pool, species)}")

    columns, samples = _columns(table, gene_column)
    design = None if groups is None else read_design(groups, samples, list(columns), control)
    samples = samples if design is None else design.groups.index.tolist()
    values = np.column_stack([table.numbers(columns[name]) for name in samples])
    if design and len(empty := design.groups.index[~np.nan_to_num(values[rows]).any(axis=0)]):
        raise InputError(f"These samples hold only zeros or gaps: {examples(empty)}. Remove them.")
    values, rows, notes, low = prepare(values, rows, design and pd.factorize(design.groups)[0])
    notes += ["The matrix has its samples in rows, so it was turned round."] * turned
    gene_rows = GeneRows(matcher.match(entries.distinct, species), entries.codes)
    genes, means = _gene_means(gene_rows, values, rows)
    if not len(genes):
        raise InputError(
            f"No gene in {table.origin} has enough values that differ between samples."
        )
    notes += gene_rows.notes("matrix")
    notes += unmatched_notes(pool, matcher.match(pool, species), "matrix")
    notes += matcher.notes(pool, species, options.species)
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


def _check_size(name: str, values: int) -> None:
    if values > MOST_VALUES:
        raise InputError(
            f"{name} has {values:,} values, and the limit for a matrix is {MOST_VALUES:,}. Leave "
            "out unexpressed genes or, for single cells, add up each sample's cells."
        )


def _has_genes_in_columns(table: Table, finder: GeneFinder) -> bool:
    if len(table.names) <= max(_FEWEST_GENES, len(table)) or not len(table):
        return False
    across = finder.share(table.names[1 :: len(table.names) // 200 + 1])
    return across > 0 and all(across > finder.share(table.sample(at)) for at in _texts(table))


def _texts(table: Table) -> list[int]:
    """The first few columns that could name the rows."""
    return [
        at
        for at, key in enumerate(table.keys[:10])
        if not table.is_numeric(at) or (at == 0 and headings.LABEL.fullmatch(key))
    ]


def _turned(table: Table) -> Table:
    texts = _texts(table)
    names = max(
        (table.texts(at).to_pylist() for at in texts),
        key=lambda each: len(set(each)),
        default=[f"sample {row + 1}" for row in range(len(table))],
    )
    rows = {at: table.values(at) for at in range(len(table.names)) if at not in texts}
    rows = {at: values for at, values in rows.items() if len(values)}
    genes = pd.Index([table.names[at] for at in rows], name="gene")
    return replace(
        frame_table(pd.DataFrame(np.array([*rows.values()]), genes, names)), origin=table.origin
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


def _columns(table: Table, gene_column: int) -> tuple[dict[str, int], list[str]]:
    """The columns of numbers by name, and those of them that look like samples."""
    numeric = [
        index
        for index, name in enumerate(table.names)
        if name and index != gene_column and table.is_numeric(index)
    ]
    positions = _positions(table, numeric)
    likely = [
        index
        for index in numeric
        if not (_ANNOTATION.fullmatch(key := table.keys[index]) or headings.GENE.fullmatch(key))
        and not (index == 0 and headings.LABEL.fullmatch(key))
        and index not in positions
    ]
    likely = [index for index in likely if table.keys[index].startswith(_LFQ)] or likely
    samples = [table.names[index] for index in likely]
    if len(samples) < 2:
        raise InputError(
            f"{table.origin} is not an expression matrix: it needs a row for each gene and a "
            f"column of numbers for each sample. Its columns are {table.listing()}."
        )
    if twice := [name for name, times in Counter(samples).items() if times > 1]:
        raise InputError(f"{table.origin} has several samples called {examples(twice)}.")
    return {table.names[index]: index for index in numeric}, samples


def _positions(table: Table, numeric: list[int]) -> list[int]:
    """Columns of places on the genome. Samples, too, can be called start and end."""
    found = [index for index in numeric if table.keys[index] in _POSITIONS]
    if not found or any(re.fullmatch(r"chr(om(osome)?)?|seqnames?|strand", k) for k in table.keys):
        return found
    first, last = table.numbers(found[0]), table.numbers(found[-1])
    return (
        found if len(found) > 1 and not (last < first).any() and not (first % 1 > 0).any() else []
    )
