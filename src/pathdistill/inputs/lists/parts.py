"""Each source of an input, read but not yet matched to genes."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pandas as pd

from pathdistill.errors import InputError
from pathdistill.inputs.enrichment_results.columns import EnrichedTermsError
from pathdistill.inputs.files.cells import present
from pathdistill.inputs.files.sources import Input, settled
from pathdistill.inputs.lists.layout import Opened, named_sources, open_source, with_options
from pathdistill.inputs.lists.ranking import Statistic, statistic
from pathdistill.inputs.lists.selection import DEFAULT_MAX_P, Selection
from pathdistill.inputs.query import Fingerprint, ReadOptions, TableSummary
from pathdistill.inputs.tables import headings
from pathdistill.inputs.tables.columns import P_ROLES
from pathdistill.inputs.tables.formats import Format
from pathdistill.inputs.tables.gene_column import GeneFinder
from pathdistill.inputs.tables.results import Results, read_results
from pathdistill.inputs.tables.table import Table
from pathdistill.wording import count, examples


class Compared(NamedTuple):
    """One comparison of a table, and what is drawn from it."""

    results: Results
    selection: Selection | None
    statistic: Statistic | None
    ranked: list[str]  # the groups that are whole


@dataclass
class Part:
    name: str
    problem: str = ""
    fingerprint: Fingerprint | None = None
    notes: list[str] = field(default_factory=list)
    many: bool = False  # it holds several origins, or is of a kind that can
    lists: dict[str, list[str]] = field(default_factory=dict)  # as they were given
    compared: list[Compared] = field(default_factory=list)
    summary: TableSummary | None = None

    def pools(self) -> dict[str, list[str]]:
        """The entries that show each list's species: all of a table's, chosen or not."""
        columns = {each.results.gene_column: each.results.entries for each in self.compared}
        pool = [entry for each in columns.values() for entry in each.distinct_of(each.rows)]
        return {"": pool} if columns else self.lists


Reader = Callable[[Opened, ReadOptions, GeneFinder], Part]


def read_parts(
    source: Input, options: ReadOptions, finder: GeneFinder, read: Reader
) -> tuple[list[Part], bool]:
    """The parts, and whether the input is a collection of sources. A bad one stops no other."""

    named = named_sources(source := settled(source))
    parts, terms = [], []
    for name, (member, own) in with_options(named or {"": source}, options).items():
        try:
            part = read(open_source(settled(member), "genes", own, finder), own, finder)
        except InputError as error:
            terms.append(isinstance(error, EnrichedTermsError))
            if not named or sum(terms) == len(named):
                raise
            part = Part(name, str(error))
        if named:
            part.name = name
            part.fingerprint = part.fingerprint and part.fingerprint._replace(key=name)
        parts.append(part)
    return parts, bool(named)


def list_part(opened: Opened, options: ReadOptions, finder: GeneFinder) -> Part:
    name, body, fingerprint, notes = opened
    if isinstance(body, Table):
        part, results = _table_part(opened, body, options, finder)
        for each in results:
            chosen = Selection(each, options)
            found = statistic(each.comparison, options) if chosen.whole_groups else None
            part.compared.append(Compared(each, chosen, found, chosen.whole_groups))
            part.notes += chosen.notes
        return part
    if given := selecting(options, "min_effect", "top", "effect_column", "group_column"):
        raise InputError(f"{given} chooses rows of a table, and the input is a plain list.")
    if isinstance(body, dict):
        if not body:
            raise InputError(f"{fingerprint.name} holds no lists.")
        return Part(name, "", fingerprint, list(notes), True, body)
    entries = present(body, finder.missing_genes)
    if blanks := len(body) - len(entries):
        notes += (f"Left out {count(blanks, 'blank or missing value')}.",)
    return Part(name, "", fingerprint, list(notes), False, {name: entries})


def ranked_part(opened: Opened, options: ReadOptions, finder: GeneFinder) -> Part:
    origin = opened.fingerprint.name or "The input"
    if not isinstance(opened.body, Table):
        raise InputError(
            f"{origin} has genes but no scores, so it cannot be ranked. Give a table with a "
            "statistic for every measured gene, or use `pathdistill enrich` for a list."
        )
    part, results = _table_part(opened, opened.body, options, finder)
    cut: dict[str, str] = {}
    for each in results:
        if (found := statistic(each.comparison, options)) is None:
            raise InputError(
                f"No statistic was found in {origin}. Name one with `score_column`: "
                f"{each.table.listing()}. For an expression matrix, give `groups`."
            )
        cut |= {f"{each.comparison.name} {g}".strip(): why for g, why in each.cuts.items() if why}
        whole = [group for group, why in each.cuts.items() if not why]
        part.compared.append(Compared(each, None, found, whole))
        if lacking := int(pd.isna(found.values[each.entries.rows]).sum()):
            part.notes.append(f"Left out {count(lacking, 'row')} with no value for {found.rule}.")
    if not any(each.ranked for each in part.compared):
        raise InputError(
            f"{origin} seems cut down to its best rows ({next(iter(cut.values()))}), and ranking "
            "needs every measured gene. Give the whole table, or use `pathdistill enrich`. If it "
            "is whole, say so with `whole=True`."
        )
    if cut:
        part.notes.append(f"Left out as cut down to their best rows: {examples(cut)}.")
    return part


def as_scores(series: pd.Series, options: ReadOptions) -> tuple[pd.DataFrame, ReadOptions]:
    """A Series of numbers that is to be ranked holds scores, or p-values if its name says so."""
    if series.isna().all():
        raise InputError("The Series is empty, or holds nothing but missing values.")
    meanings = {each.role for each in headings.readings(str(series.name), Format())}
    holds_p = not meanings.isdisjoint(P_ROLES) and not (series < 0).any()
    name = series.name if holds_p or "statistic" in meanings else "score"
    frame = series.rename_axis(series.index.name or "gene").to_frame(name)
    return frame, replace(options, gene_column="1", score_column=None if holds_p else "2")


def selecting(options: ReadOptions, *names: str) -> str:
    """The first option that asks for more than the defaults, of these, `max_p` and `direction`."""
    given = [name for name in names if getattr(options, name) is not None]
    given += ["max_p"] * (options.max_p not in (None, DEFAULT_MAX_P))
    given += ["direction"] * (options.direction not in (None, "both"))
    return f"`{given[0]}`" if given else ""


def _table_part(
    opened: Opened, table: Table, options: ReadOptions, finder: GeneFinder
) -> tuple[Part, list[Results]]:
    results, summary, notes = read_results(table, options, finder)
    many = len(results) > 1 or bool(results[0].group_columns)
    notes = [*opened.notes, *notes]
    return Part(opened.name, "", opened.fingerprint, notes, many, summary=summary), results
