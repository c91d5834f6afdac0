"""The steps of an analysis. Each is taken when it is first needed, and only once."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from pathdistill.analysis.concepts import groupings, tables
from pathdistill.analysis.concepts.cell_types import cell_type_of
from pathdistill.analysis.concepts.completion import completed
from pathdistill.analysis.concepts.concept import Concept, Evidence, Test
from pathdistill.analysis.evidence.causes import Causes, find_causes
from pathdistill.analysis.evidence.confirmation import confirmed
from pathdistill.analysis.evidence.network import TestTable, network_test
from pathdistill.analysis.evidence.overlap import Enrichment, over_representation
from pathdistill.analysis.evidence.whole_table.testing import RankTest, rank_test
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.entries import genes_table
from pathdistill.analysis.experiment.whole_table import WholeTable
from pathdistill.analysis.run import figure_tables
from pathdistill.errors import InputError
from pathdistill.inputs.query import GeneList
from pathdistill.options import LIST_METHODS

S = TypeVar("S", bound="ListSteps | OriginSteps")
T = TypeVar("T")
_Tests = dict[Test, RankTest | TestTable | None]


def once(step: Callable[[S], T]) -> Callable[[S], T]:
    """A step that the user must mend fails again at once, as do those that need it."""

    @wraps(step)
    def remembered(steps: S) -> T:
        if step not in steps.done:
            try:
                steps.done[step] = step(steps)
            except InputError as error:
                steps.done[step] = InputError(str(error))  # a traceback would hold on to the steps
        if isinstance(outcome := steps.done[step], InputError):
            raise InputError(str(outcome))
        return outcome

    return remembered


def if_possible(step: Callable[[], T]) -> T | None:
    try:
        return step()
    except InputError:
        return None


@dataclass(eq=False)
class OriginSteps:
    """Of one table or comparison: its whole table, if it has one, and its lists."""

    context: Context
    whole_table: WholeTable | None
    lists: dict[str, "ListSteps"] = field(default_factory=dict)
    done: dict[object, Any] = field(default_factory=dict)

    @once
    def rank(self) -> RankTest:
        if self.whole_table is None:
            raise InputError("The input holds no whole table.")
        return rank_test(self.context, self.whole_table)

    @once
    def causes(self) -> Causes | None:
        context, ranking = self.context, self.whole_table and self.whole_table.ranking
        lists = [each.gene_list for each in self.lists.values() if not each.stands_in]
        if context.footprints is None or any(each.problem for each in lists):
            return None
        background = context.background_of(lists[0]) if lists else context.background
        return find_causes(context.footprints, lists, ranking, background)

    def footprints(self) -> pa.Table | None:
        causes = self.causes()
        return causes and causes.evidence

    def scores(self) -> pa.Table | None:
        return self.whole_table and figure_tables.scores(self.whole_table)

    def rank_concepts(self) -> pa.Table:
        lists = filter(None, (if_possible(each.answer) for each in self.lists.values()))
        return tables.whole_table_rows(list(lists), self.rank().table)


@dataclass(eq=False)
class ListSteps:
    context: Context
    gene_list: GeneList
    origin: OriginSteps
    stands_in: bool = False  # for a whole table that is tested alone
    walk: Future[TestTable | None] | None = None  # the network test, if another core has begun it
    done: dict[object, Any] = field(default_factory=dict)

    def genes(self) -> pa.Table:
        return genes_table(self.context, self.gene_list)

    def effects(self) -> pa.Table | None:
        return figure_tables.effects(self.gene_list)

    @once
    def enrichment(self) -> Enrichment:
        found = over_representation(self.context, self.gene_list)
        table = self._confirmed(found.table)
        return found._replace(table=table, significant=table["significant"].to_numpy())

    @once
    def network(self) -> TestTable:
        found = (self.walk and self.walk.result()) or network_test(self.context, self.gene_list)
        return found._replace(table=self._confirmed(found.table))

    @once
    def by_overlap(self) -> tuple[list[Concept], Evidence]:
        if self.stands_in:
            return [], self._evidence({})
        return self._grouped(self.context.settings.method)

    @once
    def without_network(self) -> tuple[list[Concept], Evidence]:
        """The walk takes longest, and changes nothing of these concepts but their pathways."""
        return self._completed({"whole table": if_possible(self.origin.rank)}, None)

    @once
    def answer(self) -> tuple[list[Concept], Evidence]:
        """The list's concepts, from all the tests that apply."""
        network = None if self.stands_in else if_possible(self.network)
        others: _Tests = {"whole table": if_possible(self.origin.rank), "network": network}
        return self._completed(others, self.origin.causes())

    def summary(self) -> pa.Table:
        return tables.summary(*self.answer())

    def members(self) -> pa.Table:
        effects = self.gene_list.effects
        effects = pd.Series(np.nan, []) if effects is None else effects
        return tables.members(self.answer()[0], effects.reindex(self._strengths().index))

    def cell_types(self) -> pa.Table | None:
        if self.gene_list.kind != "markers" or self.gene_list.direction == "down":
            return None
        return cell_type_of(self.without_network()[1], self._strengths())

    def concepts(self) -> pa.Table:
        return tables.overlap_rows(*self.without_network())

    def left_over(self) -> pa.Table:
        return tables.left_over(*self.by_overlap())

    def network_concepts(self) -> pa.Table:
        self.network()
        return tables.network_rows(*self.answer())

    def consolidations(self) -> pa.Table:
        settings = self.context.settings
        return pa.concat_tables(
            tables.grouping_rows(
                *(self.by_overlap() if method == settings.method else self._grouped(method)),
                method,
                0 if method in LIST_METHODS else settings.clusters or 0,
            )
            for method in stored_methods(settings.method)
        )

    def _completed(self, others: _Tests, causes: Causes | None) -> tuple[list[Concept], Evidence]:
        (concepts, evidence), settings = self.by_overlap(), self.context.settings
        found = {test: each.table for test, each in others.items() if each}
        evidence = evidence._replace(
            tables={**evidence.tables, **found}, causes=causes and causes.table
        )
        method, rarity = "themes" if self.stands_in else settings.method, self.context.atlas.rarity
        return completed(concepts, evidence, method, settings.alpha, rarity), evidence

    def _grouped(self, method: str) -> tuple[list[Concept], Evidence]:
        enrichment = self.enrichment()
        evidence = self._evidence({"overlap": enrichment.table})
        return groupings.grouped(
            self.context, method, enrichment, evidence, self._strengths()
        ), evidence

    def _evidence(self, found: dict[Test, pa.Table]) -> Evidence:
        scores = self.origin.whole_table and self.origin.whole_table.ranking.scores
        return Evidence(found, self.gene_list.direction, self.gene_list.contrast, scores)

    @once
    def _strengths(self) -> pd.Series:
        """Of every gene of the list, the strongest first. A typed list's are all the same."""
        genes = sorted(self.gene_list.genes & self.context.background_of(self.gene_list))
        known = self.gene_list.strengths
        strengths = pd.Series(0.0, genes) if known is None else known.reindex(genes)
        return strengths.sort_values(ascending=False, kind="stable")

    def _confirmed(self, table: pa.Table) -> pa.Table:
        needs_it = self.gene_list.is_our_cut and not self.context.settings.paper
        rank = if_possible(self.origin.rank) if needs_it else None
        return confirmed(table, rank.table, self.gene_list.direction) if rank else table


def stored_methods(method: str) -> list[str]:
    """The groupings that cannot be worked out from a tree, and the run's own."""
    return list(dict.fromkeys([*LIST_METHODS, method]))
