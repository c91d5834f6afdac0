"""Finds a table's genes by what its columns hold."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import FLY_GENES, is_whole, looks_numeric, present
from pathdistill.inputs.files.grid import Grid
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.inputs.identifiers.species import named_species
from pathdistill.inputs.query import ReadOptions
from pathdistill.inputs.tables import headings
from pathdistill.inputs.tables.table import Table
from pathdistill.wording import examples

_SAMPLE = 600
_GLANCE = 40
_NEARBY = re.compile("flank|near|close|neighbo|stream")


class Candidate(NamedTuple):
    merit: float
    index_: int
    share: float  # of its values that are genes
    numeric: bool


class GeneFinder:
    """Tells genes from other text before the species is settled."""

    def __init__(self, matcher: Matcher, species: str | None) -> None:
        self.matcher = matcher
        self.as_is = matcher.genes is None
        self._option, self._stated = species, matcher.likely_species([], species)
        self.missing_genes = FLY_GENES if self._stated == "fly" else ()

    def genes(self, entries: Sequence[str]) -> list[tuple[str, ...]]:
        """What each entry could mean."""
        matches = self.matcher.match(entries, self.matcher.likely_species(entries, self._option))
        return [match.genes or match.candidates for match in matches]

    def share(self, entries: Sequence[str]) -> float:
        pairs = zip(entries, self.genes(entries), strict=True)
        return sum(bool(genes or named_species(entry)) for entry, genes in pairs) / max(
            len(entries), 1
        )

    def candidates(self, table: Table) -> list[Candidate]:
        """The columns that hold genes, the best first."""
        rate = self._rate_as_is if self.as_is else self._rate
        found = filter(None, (rate(table, index) for index in range(len(table.names))))
        return sorted(found, key=lambda c: (-round(c.merit, 6), table.keys[c.index_], c.index_))

    def rivals(self, table: Table, candidates: list[Candidate], least: float) -> list[int]:
        """Other columns of genes, which are not the best column's genes by another name."""
        best, *others = candidates
        return [
            other.index_
            for other in others
            if other.share >= least
            and (best.numeric or not other.numeric)
            and not self.same_genes(table, best.index_, other.index_)
        ]

    def choose(self, table: Table) -> int:
        if not (candidates := self.candidates(table)):
            return _likeliest(table)
        best = candidates[0].index_
        if self.as_is:
            return best
        sure = [
            c.index_
            for c in candidates
            if c.share > 0.7 and table.is_named(c.index_, headings.GENE)
        ]
        # More sites have a gene nearby than lie in one.
        if sure and _NEARBY.search(table.keys[best]):
            return sure[0]
        rivals = self.rivals(table, [c for c in candidates if c.merit > 0.7] or candidates[:1], 0.7)
        if rivals and table.has_header:
            named = [i for i in (best, *rivals) if headings.GENE.fullmatch(table.keys[i])]
            if len(named) != 1:
                raise InputError(
                    f"{table.origin} has different genes in the columns "
                    f"{examples(map(table.label, sorted((best, *rivals))))}. Choose one with "
                    "`gene_column`."
                )
            return named[0]
        return best

    def same_genes(self, table: Table, first: int, second: int) -> bool:
        if self.as_is:
            return False
        rows = np.arange(0, len(table), max(1, len(table) // _GLANCE))
        one, other = (self.genes(table.texts(i).take(rows).to_pylist()) for i in (first, second))
        shared = [not set(a).isdisjoint(b) for a, b in zip(one, other, strict=True) if a and b]
        return bool(shared) and 2 * sum(shared) > len(shared)

    def _rate(self, table: Table, index: int) -> Candidate | None:
        key = table.keys[index]
        named = bool(headings.GENE.fullmatch(key))
        glance = table.sample(index, _GLANCE)
        numeric = 2 * sum(map(looks_numeric, glance)) > len(glance)
        if numeric and not (named or headings.LABEL.fullmatch(key) or not table.has_header):
            return None
        if numeric and 2 * sum(map(is_whole, glance)) <= len(glance):
            return None
        if not named and glance and not numeric and not self._may_be_genes(glance):
            return None
        values, codes = table.coded(index)
        # Sorted first, so that the order of the rows cannot sway the choice.
        sample = values.take(np.sort(codes)[:: max(1, len(table) // _SAMPLE)]).to_pylist()
        distinct = len(values)
        filled = present(sample)
        share = self.share(filled)
        names_species = self.matcher.likely_species(filled, self._option) != self._stated
        if numeric and not self._are_gene_ids(table, index, filled, named or names_species):
            return None
        if share < 0.2 or (not named and distinct < min(len(table) / 3, 50)):
            return None
        merit = share * len(filled) / len(sample) + 0.1 * named + 0.3 * names_species
        return Candidate(merit + 0.01 * distinct / len(table), index, share, numeric)

    def _may_be_genes(self, glance: list[str]) -> bool:
        """Lists of numbers, such as MaxQuant's peptide counts, are not."""
        worded = [value for value in glance if value.strip("0123456789;,. ")]
        return 2 * len(worded) >= len(glance) and self.share(worded) > 0

    def _are_gene_ids(self, table: Table, index: int, sample: list[str], vouched: bool) -> bool:
        """Over half of all small numbers are some gene's NCBI id; hardly any large ones are."""
        if _counts_rows(table, index):
            return False
        if not vouched and all(len(value.partition(".")[0]) < 3 for value in sample):
            return False  # These are counts, or the ends of names such as BCL 2.
        large = [value for value in sample if len(value.partition(".")[0]) > 5]
        return (
            vouched
            or (self.share(sample) >= 0.85 and 2 * len(set(sample)) > len(sample))
            or (20 * len(large) > len(sample) and self.share(large) >= 0.4)
        )

    def _rate_as_is(self, table: Table, index: int) -> Candidate | None:
        """Any text could be a gene here, so names and variety have to tell."""
        key, sample = table.keys[index], table.sample(index)
        named = bool(headings.GENE.fullmatch(key))
        numeric = table.is_numeric(index)
        if not sample or (numeric and not all(map(is_whole, sample))):
            return None
        if numeric and not named and (index or _counts_rows(table, index)):
            return None
        variety = len(set(sample)) / len(sample)
        terse = sum(" " not in value for value in sample) / len(sample)
        if not named and (min(variety, terse) <= 0.5 or headings.GROUP.fullmatch(key)):
            return None
        return Candidate(2 * named + (not numeric) - index / 1e5, index, 1, numeric)


def holds_genes(grid: Grid, finder: GeneFinder) -> bool:
    columns = (
        present(grid.column(index)[:100].to_pylist()) for index in range(min(50, grid.widths.max()))
    )
    texts = ([cell for cell in cells if not cell.isdecimal() or len(cell) > 3] for cells in columns)
    return any(finder.share(cells) > 0.3 for cells in texts)


def find_genes(table: Table, options: ReadOptions, finder: GeneFinder) -> int:
    if not len(table):
        raise InputError(f"{table.origin} has column names but no rows.")
    if options.gene_column is not None:
        return table.find(options.gene_column, "`gene_column`")
    return table.format_genes[0] if table.format_genes else finder.choose(table)


def gene_columns(table: Table, options: ReadOptions, finder: GeneFinder) -> list[int]:
    """One column, or one for each of several tables that stand side by side."""
    tests = [index for index, name in enumerate(table.names) if headings.is_measure(name)]
    if len(table) and tests and not all(map(table.is_numeric, range(tests[0], tests[-1]))):
        candidates = finder.candidates(table)
        if finder.as_is:
            stems = [re.sub(r"\d", "", key) for key in table.keys]
            candidates = [c for c in candidates if stems[c.index_] == stems[candidates[0].index_]]
        rivals = finder.rivals(table, candidates, 0.7) if candidates else []
        if rivals and len(starts := sorted([candidates[0].index_, *rivals])) > 1:
            blocks = set(np.searchsorted(starts, tests).tolist())
            named = options.gene_column is None or find_genes(table, options, finder) in starts
            if named and blocks == set(range(1, len(starts) + 1)):
                return starts
    return [find_genes(table, options, finder)]


def _counts_rows(table: Table, index: int) -> bool:
    values = table.texts(index)
    whole = values.filter(pc.match_substring_regex(values, r"^\d{1,15}(\.0?)?$"))
    numbers = np.unique(whole.cast("float64").to_numpy())
    if len(numbers) < 2:
        return bool(len(numbers) and numbers[0] <= 1)
    dense = numbers[-1] - numbers[0] < 1.2 * len(numbers)
    return bool(dense and (numbers[0] <= 1 or len(numbers) >= 20))


def _likeliest(table: Table) -> int:
    """With no known genes in sight: the column to name in the message that follows."""
    texts = [i for i in range(len(table.names)) if table.sample(i) and not table.is_numeric(i)]
    for index, key in enumerate(table.keys):
        if headings.GENE.fullmatch(key) and table.sample(index) and not _counts_rows(table, index):
            return index
    if texts and (not table.has_header or headings.LABEL.fullmatch(table.keys[texts[0]])):
        return texts[0]
    shown = (
        f"{table.label(i)} ({examples(table.sample(i)[:1])})" for i in range(len(table.names[:8]))
    )
    raise InputError(
        f"No column of {table.origin} holds recognised genes: {', '.join(shown)}. Row numbers and "
        "probe ids are not genes. Name the column with `gene_column`, or the organism with "
        "`species`."
    )
