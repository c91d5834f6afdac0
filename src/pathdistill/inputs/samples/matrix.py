"""Where a matrix holds its genes and its samples."""

import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from pathdistill.errors import InputError
from pathdistill.inputs.accounting import unmatched_notes
from pathdistill.inputs.files.sources import Input
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.inputs.lists.ranking import GeneRows
from pathdistill.inputs.query import Fingerprint, ReadOptions
from pathdistill.inputs.tables import headings
from pathdistill.inputs.tables.gene_column import GeneFinder, find_genes, holds_genes
from pathdistill.inputs.tables.results import column_entries
from pathdistill.inputs.tables.table import Table, frame_table, open_table
from pathdistill.methods.arrays import Ints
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


class Layout(NamedTuple):
    table: Table  # with a row for each gene
    is_turned: bool
    columns: dict[str, int]  # of numbers, by name
    samples: list[str]  # those of them that look like samples
    rows: Ints  # those that name something
    gene_rows: GeneRows
    species: str
    notes: list[str]

    @property
    def zero_is_gap(self) -> bool:
        """It is MaxQuant's way to say "not measured"."""
        return self.table.keys[self.columns[self.samples[0]]].startswith(_LFQ)


def open_matrix(matrix: Input, options: ReadOptions, matcher: Matcher) -> tuple[Table, Fingerprint]:
    finder = GeneFinder(matcher, options.species)
    return open_table(
        matrix, "matrix", options.sheet, lambda grid: holds_genes(grid, finder), check_size
    )


def lay_out(table: Table, options: ReadOptions, matcher: Matcher, fewest_samples: int) -> Layout:
    finder = GeneFinder(matcher, options.species)
    is_turned = _has_genes_in_columns(table, finder)
    table = _turned(table) if is_turned else table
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
    columns, samples = _columns(table, gene_column, fewest_samples)
    gene_rows = GeneRows(matcher.match(entries.distinct, species), entries.codes)
    notes = [*table.notes, *entries.notes]
    notes += ["The matrix has its samples in rows, so it was turned round."] * is_turned
    notes += unmatched_notes(pool, matcher.match(pool, species), "matrix")
    notes += matcher.notes(pool, species, options.species)
    return Layout(table, is_turned, columns, samples, rows, gene_rows, species, notes)


def check_size(name: str, values: int) -> None:
    if values > MOST_VALUES:
        raise InputError(
            f"{name} has about {values:,} values, and the limit for a matrix is {MOST_VALUES:,}. "
            "Leave out unexpressed genes or, for single cells, add up each sample's cells."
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
    gaps = np.full(len(table), np.nan)
    rows = {at: table.values(at) for at in range(len(table.names)) if at not in texts}
    rows = {at: values if len(values) else gaps for at, values in rows.items()}
    genes = pd.Index([table.names[at] for at in rows], name="gene")
    return replace(
        frame_table(pd.DataFrame(np.array([*rows.values()]), genes, names)), origin=table.origin
    )


def _columns(table: Table, gene_column: int, fewest: int) -> tuple[dict[str, int], list[str]]:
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
    likely = numeric if len(table.names) == 2 else likely  # such as one column of statistics
    samples = [table.names[index] for index in likely]
    if len(samples) < fewest:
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
