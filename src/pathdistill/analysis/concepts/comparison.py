"""One set of concepts for several lists, and how each list scores on each.

A shared concept is made of the lists' own concepts, at most one from each list. So every list's
concepts appear, and a pathway comes only from a list in which it is significant.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from pathdistill.analysis.columns import TEXT, joined, prefixed, stacked
from pathdistill.analysis.concepts.concept_table import ListConcepts, grouped
from pathdistill.analysis.concepts.themes import may_be_stories
from pathdistill.methods.arrays import Floats, Ints, Mask, Sets
from pathdistill.methods.consolidation import Concepts
from pathdistill.methods.themes import match_concepts

_BEST_PATHWAYS = 5


class Tests(Protocol):
    """A list's table of tests."""

    @property
    def pathways(self) -> Ints: ...
    @property
    def significant(self) -> Mask: ...
    @property
    def table(self) -> pa.Table: ...


class _OwnConcept(NamedTuple):
    list: int
    number: int
    name: str
    may_be_story: bool
    pathways: Ints  # its significant rows of the labels, the representative first
    strengths: Floats


def compare(
    labels: pa.Table, enrichments: Mapping[str, Tests], own: Mapping[str, ListConcepts]
) -> tuple[pa.Table, pa.Table]:
    """The tables `shared_concepts` and `comparison`. `labels` has a row for every pathway."""
    lists = list(own)
    row_of = {name: row for row, name in enumerate(labels["pathway_id"].to_pylist())}
    concepts = [c for n, name in enumerate(lists) for c in _own_concepts(n, own[name], row_of)]
    # The lists' names break ties, so that their order does not matter.
    concepts.sort(key=lambda each: (-each.strengths[0], lists[each.list], each.number))
    shared_of = match_concepts(
        Sets.of([each.pathways for each in concepts], len(row_of)),
        np.concatenate([np.zeros(0), *(each.strengths for each in concepts)]),
        np.array([each.list for each in concepts], np.intp),
        np.unique([each.name for each in concepts], return_inverse=True)[1],
    )
    members: list[list[_OwnConcept]] = [[] for _ in range(shared_of.max(initial=-1) + 1)]
    for concept, shared in zip(concepts, shared_of, strict=True):
        members[shared].append(concept)
    distinct = (dict.fromkeys(row for each in group for row in each.pathways) for group in members)
    pathways = Sets.of([np.array(list(rows), np.intp) for rows in distinct], len(row_of))
    names = pa.array(map(_shared_name, members), TEXT)

    significant, cells = np.zeros((len(row_of), len(lists)), bool), {}
    for n, name in enumerate(lists):
        enrichment = enrichments[name]
        significant[enrichment.pathways, n] = enrichment.significant
        mine = [next((each for each in group if each.list == n), None) for group in members]
        representatives = labels["pathway_id"].take(pathways.first(1).members)
        cells[name] = _cells(enrichment, mine, pathways, significant[:, n], names, representatives)

    rows = labels.select(["pathway_id", "name", "source"]).take(pathways.members)
    row, n_list = np.nonzero(significant[pathways.members])
    where = Sets.from_pairs(row, n_list, (len(rows), len(lists)))
    rows = rows.append_column("significant_in", joined(where, pa.array(lists, TEXT), " | "))
    grouping = Concepts(pathways.owners, pathways.starts[:-1])
    return grouped(rows, grouping, {"concept_name": names}), stacked(cells, True)


def _own_concepts(n: int, concepts: ListConcepts, row_of: Mapping[str, int]) -> list[_OwnConcept]:
    table = concepts.table.filter(concepts.table["significant"])
    rows = np.array([row_of[each] for each in table["pathway_id"].to_pylist()], np.intp)
    numbers, starts = np.unique(table["concept"].to_numpy(), return_index=True)
    names, strengths = concepts.grouping.names.terms.take(numbers - 1), -table["log10_p"].to_numpy()
    facts = numbers.tolist(), names["name"].to_pylist(), may_be_stories(names).tolist()
    parts = np.split(rows, starts)[1:], np.split(strengths, starts)[1:]
    return [_OwnConcept(n, *each) for each in zip(*facts, *parts, strict=True)]


def _shared_name(group: list[_OwnConcept]) -> str:
    """The name that most lists give, then one that tells no story, then the best concept's."""
    votes = Counter(each.name for each in group)
    return min(group, key=lambda each: (-votes[each.name], each.may_be_story)).name


def _cells(
    enrichment: Tests,
    mine: list[_OwnConcept | None],
    pathways: Sets,
    significant: Mask,
    names: pa.Array,
    representatives: pa.ChunkedArray,
) -> pa.Table:
    """A list shows the best pathway of its own concept or, if it has none, a typical one."""
    shown = [
        each.pathways[0] if each else _typical(pathways[n], significant)
        for n, each in enumerate(mine)
    ]
    place = np.full(pathways.width, -1)
    place[enrichment.pathways] = np.arange(len(enrichment.pathways))
    rows = place[np.array(shown, np.intp)]
    tested = np.flatnonzero(rows >= 0)
    numbers = np.array([each.number if each else 0 for each in mine], np.intp)
    table = enrichment.table.take(rows[tested])
    table = table.append_column("significant_pathways", [pathways.keep(significant).sizes[tested]])
    table = table.append_column("concept_name", names.take(tested))
    table = table.append_column("own_concept", [numbers[tested]])
    representative = representatives.take(tested).combine_chunks()
    return prefixed(table, concept=tested + 1, representative=representative)


def _typical(pathways: Ints, significant: Mask) -> int:
    """The representative, unless it is significant and most of the best pathways are not.

    Other genes then ride in it, as the nuclear pore does in "Interferon Signaling".
    """
    best = pathways[:_BEST_PATHWAYS]
    found = significant[best]
    return int(best[0] if 2 * found.sum() >= len(best) else best[found.argmin()])
