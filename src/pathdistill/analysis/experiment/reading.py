"""A user's input once it has been read: gene lists, whole tables and their background."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import pandas as pd

from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.contrasts import Contrast, compare_groups
from pathdistill.analysis.experiment.request import Request
from pathdistill.analysis.experiment.typical import with_typical_abundance
from pathdistill.analysis.experiment.whole_table import WholeTable
from pathdistill.errors import InputError
from pathdistill.inputs.background import read_background
from pathdistill.inputs.files.sources import settled
from pathdistill.inputs.lists.layout import with_options
from pathdistill.inputs.query import Background, GeneList, Query, Ranking, ReadOptions
from pathdistill.inputs.reading import Input, read_query, read_rankings
from pathdistill.inputs.samples.control import Comparison
from pathdistill.inputs.samples.expression import Expression, read_expression
from pathdistill.inputs.samples.levels import Levels, read_levels
from pathdistill.options import OPTIONS
from pathdistill.reference.footprints import Footprints, load_footprints

Measured = TypeVar("Measured", GeneList, Ranking)


@dataclass(frozen=True)
class Experiment:
    request: Request
    query: Query
    whole_tables: dict[str, WholeTable]
    expression: Expression | None = None
    differential: dict[str, pd.DataFrame] = field(default_factory=dict)  # by contrast of samples
    matrix: Input | Levels | None = None  # as it was given, for the samples' scores

    @classmethod
    def of_lists(
        cls,
        request: Request,
        genes: Input | None,
        background: Input | None,
        matrix: Input | None = None,
        groups: Input | None = None,
    ) -> "Experiment":
        """With no `genes`, the lists are the genes that differ between the groups of samples."""
        if matrix is None and (groups is not None or request.settings.control is not None):
            raise InputError(
                "`groups` and `control` describe the samples of `matrix`, which is missing."
            )
        if genes is None and groups is None:
            raise InputError("Give genes to analyse, or `matrix` with `groups`.")
        matrix = None if matrix is None else settled(matrix)
        request, (query, tables, expression, contrasts) = request.read(
            lambda each: _read(each, genes, background, matrix, groups)
        )
        if background is not None and query.background:
            tables = _within(tables, query.background.genes)
        return replace(cls._of(request, query, tables, expression, contrasts), matrix=matrix)

    @classmethod
    def of_samples(cls, request: Request, matrix: Input, for_record: bool = False) -> "Experiment":
        """A matrix with no groups gives no list, only a score for each sample."""
        matrix = settled(matrix)
        request, levels = request.read(
            lambda each: read_levels(matrix, _for_matrix(each.reading, matrix), each.data.matcher)
        )
        inputs = [levels.fingerprint()] if for_record else []
        query = Query([], False, "", levels.species, None, {}, False, levels.notes, inputs)
        return cls(request, query, {}, matrix=levels)

    @classmethod
    def of_whole_tables(
        cls, request: Request, table: Input, groups: Input | None, background: Input | None
    ) -> "Experiment":
        """With `groups`, the table is an expression matrix."""
        if groups is None and request.settings.control is not None:
            raise InputError("`control` names one of the samples' groups, so it needs `groups`.")
        request, (query, tables, contrasts) = request.read(
            lambda each: _read_whole(each, table, groups)
        )
        if background is not None:
            given = read_background(
                background, query.species, request.reading, request.data.matcher
            )
            tables = _within(tables, given.background.genes)
            if not tables:
                raise InputError("No gene of the table is in the background.")
            query = replace(
                query, notes=[*query.notes, *given.notes], inputs=[*query.inputs, given.fingerprint]
            )
        return cls._of(request, query, tables, None, contrasts)

    @classmethod
    def _of(
        cls,
        request: Request,
        query: Query,
        tables: Mapping[str, WholeTable],
        expression: Expression | None,
        contrasts: Mapping[str, Contrast],
    ) -> "Experiment":
        column = request.reading.abundance_column
        is_plain = request.settings.paper if column is None else column.casefold() == "none"

        label = " ".join(request.given.get("contrast", "").split())

        def labelled(each: Measured) -> Measured:
            each = replace(each, contrast=label) if label else each
            return replace(each, abundance=None) if is_plain else each

        lists = query.lists if is_plain else with_typical_abundance(query.lists, tables)
        query = replace(query, lists=[labelled(each) for each in lists])
        tables = {name: t._replace(ranking=labelled(t.ranking)) for name, t in tables.items()}
        differential = {name: each.table for name, each in contrasts.items()}
        return cls(request, query, tables, expression, differential)

    @property
    def background(self) -> Background:
        """Of all the lists together. One of them may have a smaller background of its own."""
        atlas = self.request.data.atlas
        return self.query.background or Background(
            atlas.in_any_pathway, "the union of the loaded sets"
        )

    @property
    def lists(self) -> dict[str, GeneList]:
        return {each.name: each for each in self.query.lists}

    @property
    def listed(self) -> set[str]:
        """The genes of all the lists."""
        return set().union(*(each.genes for each in self.query.lists))

    @cached_property
    def footprints(self) -> Footprints | None:
        request = self.request
        return load_footprints(request.data, request.given.get("regulons"), self.query.species)

    def levels(self) -> Levels | None:
        """The matrix unscaled, so that no sample's score depends on another sample."""
        if self.matrix is None or isinstance(self.matrix, Levels):
            return self.matrix
        has_genes = any(each.role == "genes" for each in self.query.inputs)
        reading = _for_matrix(self.request.reading, self.matrix, has_genes)
        return read_levels(self.matrix, reading, self.request.data.matcher)

    def context(self) -> Context:
        return replace(self.request.context(self.background.genes), footprints=self.footprints)


def _read(
    request: Request,
    genes: Input | None,
    background: Input | None,
    matrix: Input | None,
    groups: Input | None,
) -> tuple[Query, dict[str, WholeTable], Expression | None, dict[str, Contrast]]:
    reading, matcher, settings = request.reading, request.data.matcher, request.settings
    query = None if genes is None else read_query(genes, background, reading, matcher)
    if matrix is None:
        assert query
        return query, _own_tables(query), None, {}
    effects = _effects(query) if query else {}
    reading = _for_matrix(reading, matrix, query is not None)
    expression = read_expression(matrix, groups, reading, matcher, settings.control, effects)
    contrasts = {} if groups is None else compare_groups(expression, settings)
    if query is None:
        query = _lists_of_contrasts(request, contrasts, background, expression.species)
    query, tables = _with_samples(query, contrasts, expression.comparisons)
    rules = [f"The samples give {each.whole_table.ranking.rule}." for each in contrasts.values()]
    notes, inputs = [*query.notes, *expression.notes, *rules], [*query.inputs, *expression.inputs]
    return replace(query, notes=notes, inputs=inputs), tables, expression, contrasts


def _for_matrix(reading: ReadOptions, matrix: Input, has_genes: bool = False) -> ReadOptions:
    """Beside genes, `sheet` is theirs."""
    if has_genes:
        return replace(reading.of(), sheet=None)
    return with_options({"": matrix}, reading)[""][1]


def _own_tables(query: Query) -> dict[str, WholeTable]:
    return {name: WholeTable(ranking) for name, ranking in query.rankings.items()}


def _effects(query: Query) -> dict[str, pd.Series]:
    """By origin: its signed statistics, or those of its lists if the table is cut down."""
    effects: dict[str, pd.Series] = {}
    for each in query.lists:
        if each.effects is not None:
            effects[each.origin] = each.effects.combine_first(
                effects.get(each.origin, each.effects)
            )
    return effects | {name: each.scores for name, each in query.rankings.items() if each.signed}


def _with_samples(
    query: Query, contrasts: Mapping[str, Contrast], comparisons: Mapping[str, Comparison]
) -> tuple[Query, dict[str, WholeTable]]:
    """Each contrast of the samples is tested in place of the user's table of that contrast."""
    origins = list(dict.fromkeys(each.origin for each in query.lists))
    origin_of = {str(comparison): origin for origin, comparison in comparisons.items()}
    if len(contrasts) == len(origins) == 1:
        origin_of = dict(zip(contrasts, origins, strict=True))
    tables = _own_tables(query)
    tables |= {origin_of.get(name, name): each.whole_table for name, each in contrasts.items()}
    # A whole table that has no abundance of its own takes that of its samples.
    levels = {name: tables[name].ranking.abundance for name in query.rankings}
    lists = [
        replace(
            each,
            contrast=str(comparisons.get(each.origin, each.contrast)),
            abundance=each.abundance or levels.get(each.origin),
        )
        for each in query.lists
    ]
    return replace(query, lists=lists, many_origins=query.many_origins or len(tables) > 1), tables


def _lists_of_contrasts(
    request: Request, contrasts: Mapping[str, Contrast], background: Input | None, species: str
) -> Query:
    """Each contrast's result table is read like a user's own. Its genes are matched already."""
    tables = {name: each.table for name, each in contrasts.items()}
    only = next(iter(contrasts)) if len(contrasts) == 1 else None
    matcher = request.data.matcher
    columns = ("format", "sheet", *(name for name in OPTIONS if name.endswith("_column")))
    home = matcher.home if matcher.genes else None
    reading = replace(request.reading, species=home, whole=True, **dict.fromkeys(columns))
    inputs = []
    if background is not None:
        given = read_background(background, species, request.reading, matcher)
        background, inputs = given.background.genes, [given.fingerprint]
    query = read_query(tables[only] if only else tables, background, reading, matcher)
    lists = []
    for each in query.lists:
        ranking = contrasts[only or each.origin].whole_table.ranking
        lists.append(replace(each, contrast=ranking.contrast, abundance=ranking.abundance))
    return replace(query, lists=lists, species=species, inputs=inputs, tables=[])


def _read_whole(
    request: Request, table: Input, groups: Input | None
) -> tuple[Query, dict[str, WholeTable], dict[str, Contrast]]:
    reading, matcher = request.reading, request.data.matcher
    if groups is None:
        query = read_rankings(table, reading, matcher)
        return query, _own_tables(query), {}
    matrix = read_expression(
        table, groups, _for_matrix(reading, table), matcher, request.settings.control
    )
    contrasts = compare_groups(matrix, request.settings)
    many = len(contrasts) > 1
    query = Query([], many, "", matrix.species, None, {}, many, matrix.notes, matrix.inputs)
    return query, {name: each.whole_table for name, each in contrasts.items()}, contrasts


def _within(tables: Mapping[str, WholeTable], background: frozenset[str]) -> dict[str, WholeTable]:
    cut = {name: table.within(background) for name, table in tables.items()}
    return {name: table for name, table in cut.items() if len(table.ranking.scores)}
