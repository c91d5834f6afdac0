"""A result table with its meaning: each comparison's genes, rows and measures."""

import re
from collections.abc import Callable, Container
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pathdistill.errors import InputError
from pathdistill.inputs.enrichment_results.columns import EnrichedTermsError, holds_terms
from pathdistill.inputs.files.cells import coded, matches
from pathdistill.inputs.files.grid import TEXT
from pathdistill.inputs.query import Kind, Match, ReadOptions, TableSummary
from pathdistill.inputs.tables import headings, precision
from pathdistill.inputs.tables.comparisons import Comparison, find_comparisons
from pathdistill.inputs.tables.completeness import why_cut
from pathdistill.inputs.tables.gene_column import GeneFinder, gene_columns
from pathdistill.inputs.tables.grouping import (
    VERSUS,
    Rows,
    group_columns,
    labels,
    split_rows,
    without_copies,
)
from pathdistill.inputs.tables.table import Table
from pathdistill.wording import count

_GROUPED_DIGITS = r"^([1-9]\d{0,2}([,.' \x{a0}\x{202f}]\d{3})*)?$"
_MAY_NAME_GENES = re.compile("gene|symbol|name|id$|entrez|ensembl|hgnc|uniprot|accession|^$")
_REJECTING = {
    "reverse|decoy|(potential)?contaminant|onlyidentifiedbysite": r"(?i)^(\+|true|yes|1)$",
    "status": "(?i)^(notest|lowdata|hidata|fail)$",  # Cuffdiff's
}


@dataclass(frozen=True)
class Entries:
    """A table's gene column."""

    distinct: list[str]  # in alphabetical order
    codes: Rows  # each row's place in `distinct`
    rows: Rows  # those that name a gene and that the table does not itself reject
    notes: list[str]

    def of(self, rows: Rows) -> list[str]:
        return [self.distinct[code] for code in self.codes[rows].tolist()]

    def distinct_of(self, rows: Rows) -> list[str]:
        return list(compress(self.distinct, np.bincount(self.codes[rows]).tolist()))


@dataclass(frozen=True)
class Results:
    """One set of columns. Each group of its rows is one origin of lists and of a ranking."""

    table: Table
    comparison: Comparison
    gene_column: int
    entries: Entries
    group_columns: list[int]
    groups: dict[str, Rows]  # one called "", if nothing splits the table
    options: ReadOptions

    @cached_property
    def abundance(self) -> precision.Levels | None:
        return precision.abundance(self.table, self.comparison, self.options.abundance_column)

    @property
    def kind(self) -> Kind:
        table, found = self.table, self.comparison
        if table.format.screen or any(map(headings.GUIDES.search, table.keys)):
            return "screen"
        return "markers" if self.holds_markers else "expression" if found.columns else "list"

    @property
    def group_label(self) -> str:
        return " and ".join(map(self.table.label, self.group_columns))

    @cached_property
    def cuts(self) -> dict[str, str]:
        """For each group, why it seems cut down; "" if it is whole."""
        detected = len(self.table.detected or ()) or np.inf
        return {
            name: ""
            if self.options.whole or len(rows) >= detected
            else why_cut(self.comparison, rows)
            for name, rows in self.groups.items()
        }

    @cached_property
    def holds_markers(self) -> bool:
        """Each group is tested against the rest, so that only its raised genes describe it."""
        table, columns = self.table, self.group_columns
        if (name := self.comparison.name) and table.format.single_cell and not table.format.groups:
            return not VERSUS.search(name)  # The format has its groups side by side.
        if not columns or any(map(headings.ABUNDANCE.fullmatch, table.keys)):
            return False
        by_cluster = any(table.is_named(index, headings.CLUSTER) for index in columns)
        is_marked = table.format.single_cell or any(map(headings.MARKER.fullmatch, table.keys))
        return (by_cluster or is_marked) and not all(map(VERSUS.search, self.groups))

    def matches(self, match: Callable[[list[str]], list[Match]]) -> tuple[list[Match], list[str]]:
        """For each distinct entry. One that gives no gene, as a retired id does, falls back on
        any column that names the same genes in another way."""
        table, entries, notes = self.table, self.entries, []
        found = match(entries.distinct)
        some = entries.rows[:: len(entries.rows) // 40 + 1]
        for index, key in enumerate(table.keys[:200] if self.options.gene_column is None else ()):
            if index == self.gene_column or not _MAY_NAME_GENES.search(key):
                continue
            texts = table.texts(index)
            pairs = zip(match(entries.of(some)), match(texts.take(some).to_pylist()), strict=True)
            alike = [a.genes == b.genes and a != b for a, b in pairs if a.genes and b.genes]
            if sum(alike) <= 0.8 * len(alike):
                continue
            is_lost = np.array([not each.genes for each in found])
            rows = entries.rows[is_lost[entries.codes[entries.rows]]]
            others = pd.Series(texts.take(rows).to_pylist(), entries.codes[rows]).groupby(level=0)
            sure = others.first()[others.nunique() == 1]
            saved = {c: m for c, m in zip(sure.index, match(sure.tolist()), strict=True) if m.genes}
            for code, other in saved.items():
                found[code] = Match(other.genes, f"{other.matched_by} in {table.label(index)}")
            if saved:
                notes.append(
                    f"{table.label(index)} gave the gene for {count(len(saved), 'unknown entry')}."
                )
        return found, notes

    def contrast(self, group: str) -> str:
        """What "up" means, as exactly as the table says."""
        table, sign = self.table, self.comparison.sign
        if sign is None:
            return ""
        if self.holds_markers:
            return f"{group or self.comparison.name} against the rest"
        if table.format.samples and set(names := table.format.samples.split()) <= set(table.keys):
            row = int(self.groups[group][0])
            return " against ".join(labels(table, table.keys.index(n))[row].as_py() for n in names)
        own = "" if len(self.group_columns) != 1 else group
        # A slash in a group's name, as in CD4+/CD25, is no division.
        for subject, is_named in ((own, VERSUS.search(own)), (sign.column.subject, True)):
            usual = headings.CONTRAST.match(subject) if is_named else None
            if found := usual or re.match(table.format.contrast or "(?!)", subject):
                return " against ".join(side.strip("()' ") for side in found.groups())
        return table.format.up or f"{sign.name} above 0"


def read_results(
    table: Table, options: ReadOptions, finder: GeneFinder
) -> tuple[list[Results], TableSummary, list[str]]:
    """One for each comparison that stands side by side, and notes on what was left out."""
    if options.gene_column is None and holds_terms(table, finder):
        raise EnrichedTermsError(
            f"{table.origin} holds enriched terms, not genes. `pathdistill distill` groups them "
            "into concepts. If its rows are genes, name them with `gene_column`."
        )
    table = replace(table, named_format=options.format) if options.format else table
    genes = gene_columns(table, options, finder)
    comparisons, notes = find_comparisons(table, genes, options)
    # Where each comparison has a gene column of its own, that is the nearest one to its left.
    beside = [
        max((g for g in genes if g < max(c.columns, default=0)), default=genes[0])
        for c in comparisons
    ]
    wanted = None if options.gene_column is None else table.find(options.gene_column, "")
    pairs = [p for p in zip(comparisons, beside, strict=True) if wanted in (None, p[1])]
    if not pairs:
        raise InputError(f"In {table.origin}, `gene_column` belongs to another comparison.")
    entries = {index: column_entries(table, index, finder.missing_genes) for index in set(beside)}
    results = []
    for found, index in pairs:
        own = entries[index]
        columns = group_columns(table, index, own.codes, own.rows, found, options.group_column)
        groups = split_rows(table, columns, own.rows)
        if options.group_column is None:
            rows = without_copies(table, found, own.codes, groups)
            if rows is not None or (len(groups) == 1 and table.format.samples):
                columns, groups = [], {"": own.rows if rows is None else rows}
                own = replace(own, rows=groups[""])
        found = found if len(pairs) > 1 else replace(found, name="")
        results.append(Results(table, found, index, own, columns, groups, options))
        notes += own.notes
    return results, _summary(results), [*table.notes, *dict.fromkeys(notes)]


def column_entries(table: Table, index: int, genes: Container[str] = ()) -> Entries:
    """`genes` are symbols that look like missing values."""
    texts = _identifiers(table, index, genes)
    for other in table.format_genes[1:] if table.format_genes[:1] == [index] else ():
        texts = pc.if_else(pc.equal(texts, ""), _identifiers(table, other, genes), texts)
    named = pc.not_equal(texts, "").to_numpy(zero_copy_only=False)
    if not named.any():
        raise InputError(f"{table.origin} has no values in {table.label(index)}.")
    rejected = _rejected(table, texts)
    notes = []
    if rejected.any():
        notes.append(
            f"Left out {count(int(rejected.sum()), 'row')} that the table marks as decoys, "
            "contaminants, identified by site alone, or not tested."
        )
    if unnamed := int(np.sum(~named & ~rejected)):
        notes.append(f"Left out {count(unnamed, 'row')} with nothing in {table.label(index)}.")
    if not len(rows := np.flatnonzero(named & ~rejected)):
        raise InputError(f"{table.origin} has no usable row. {' '.join(notes)}")
    distinct, codes = table.coded(index) if texts is table.texts(index) else coded(texts)
    return Entries(distinct.to_pylist(), codes, rows, notes)


def _identifiers(table: Table, index: int, genes: Container[str]) -> pa.Array:
    texts, cells = table.texts(index), table.column(index)
    if genes and cells.type == TEXT:
        texts = pc.if_else(pc.is_in(cells, pa.array(genes, TEXT)), cells, texts)
    if table.format.proteins:
        texts = pc.replace_substring_regex(texts, r"^;+|\s*;.*", "")
    # NCBI ids with thousands separators
    if all(matches(some, _GROUPED_DIGITS).all() for some in (texts[:20], texts)):
        return pc.replace_substring_regex(texts, r"\D", "")
    return texts


def _rejected(table: Table, genes: pa.Array) -> NDArray[np.bool_]:
    rejected = matches(genes, "^(REV|CON)__")
    for name, marks in _REJECTING.items():
        for index in table.named(name):
            rejected = rejected | matches(table.texts(index), marks)
    return rejected


def _summary(results: list[Results]) -> TableSummary:
    first, table = results[0], results[0].table
    found = first.comparison if len(results) == 1 else Comparison()
    measures = {"p": found.adjusted or found.raw, "effect": found.effect, "score": found.score}
    chosen = {f"{k}_column": table.label(m.column.index) for k, m in measures.items() if m}
    chosen["gene_column"] = table.label(first.gene_column)
    if first.abundance and len(results) == 1:
        chosen["abundance_column"] = ",".join(first.abundance.names)
    if first.group_columns:
        chosen["group_column"] = ",".join(map(table.label, first.group_columns))
    names = list(map(table.label, range(len(table.names))))
    return TableSummary(table.origin, table.format.title, chosen, names, list(table.sheets))
