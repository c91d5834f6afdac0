"""The concepts of several lists side by side.

Concepts that have one name are one shared concept, and one term scores it in every list.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT, prefixed, stacked
from pathdistill.analysis.concepts.concept import Concept, Evidence, Test
from pathdistill.analysis.concepts.tables import rows_of

_SIGNIFICANCE = ["p_value", "log10_p", "q_value", "significant"]
_SHARED = ["representative", "pathway_id", "name", "source", "significant_in", "concept_name"]


class _Shared(NamedTuple):
    name: str
    term: str
    owners: dict[str, Concept]  # by list
    pathways: list[str]  # the term first


def compare(lists: Mapping[str, tuple[Sequence[Concept], Evidence]]) -> dict[str, pa.Table]:
    """The tables `shared_concepts` and `comparison`."""
    shared, labels = _shared(lists)
    hits = {
        name: set(e.hits("overlap")["pathway_id"].to_pylist()) for name, (_, e) in lists.items()
    }
    rows = [
        labels[pathway]
        | {"concept": number, "representative": each.term, "concept_name": each.name}
        | {"significant_in": " | ".join(name for name in lists if pathway in hits[name])}
        for number, each in enumerate(shared, 1)
        for pathway in each.pathways
    ]
    schema = pa.schema({"concept": pa.int64(), **dict.fromkeys(_SHARED, TEXT)})
    cells = {
        name: _cells(name, evidence, shared, hits[name]) for name, (_, evidence) in lists.items()
    }
    return {
        "shared_concepts": pa.Table.from_pylist(rows, schema),
        "comparison": stacked(cells, True),
    }


def _shared(
    lists: Mapping[str, tuple[Sequence[Concept], Evidence]],
) -> tuple[list[_Shared], dict[str, dict[str, Any]]]:
    """The best first, with the labels of their pathways."""
    found, labels = [], dict[str, dict[str, Any]]()
    for name, (concepts, evidence) in lists.items():
        for test in {each.test for each in concepts}:
            hits = evidence.hits(test).select(["pathway_id", "name", "source", "log10_p"])
            own = {row["pathway_id"]: row for row in hits.to_pylist()}
            labels |= own
            for each in concepts:
                if each.test == test and each.term in own:
                    pathways = [pathway for pathway in each.pathways[test] if pathway in own]
                    found.append((own[each.term]["log10_p"], name, each, pathways))
    groups = defaultdict(list)
    for _, name, concept, pathways in sorted(found, key=lambda each: each[:2]):
        groups[concept.name.casefold()].append((name, concept, pathways))
    shared = []
    for group in groups.values():
        term = Counter(concept.term for _, concept, _ in group).most_common(1)[0][0]
        owners = {name: concept for name, concept, _ in reversed(group)}
        pathways = list(dict.fromkeys([term, *(each for *_, some in group for each in some)]))
        shared.append(_Shared(group[0][1].name, term, owners, pathways))
    return shared, labels


def _cells(name: str, evidence: Evidence, shared: list[_Shared], hits: set[str]) -> pa.Table:
    """A term's row is that of overlap, unless only another test finds it."""
    overlap = evidence.tables["overlap"]
    places = pc.index_in(
        pa.array([each.term for each in shared], TEXT), overlap["pathway_id"].combine_chunks()
    )
    tested = [
        (number, each) for number, each in enumerate(shared, 1) if places[number - 1].is_valid
    ]
    rows, terms = overlap.take(places.drop_null()).to_pylist(), list({each.term for each in shared})
    others: dict[Test, dict[str, Any]] = {
        test: {
            row.pop("pathway_id"): row
            for row in rows_of(evidence.hits(test), terms)
            .select(["pathway_id", *_SIGNIFICANCE])
            .to_pylist()
        }
        for test in evidence.tables.keys() - {"overlap"}
    }
    for row, (_, each) in zip(rows, tested, strict=True):
        own = each.owners.get(name)
        test = own.test if own else "overlap" if row["significant"] else "whole table"
        other = others.get(test, {}).get(each.term, {})
        row |= other | {
            "test": test if other else "overlap",
            "significant_pathways": len(hits.intersection(each.pathways)),
            "concept_name": each.name,
            "own_concept": own.number if own else 0,
        }
    more = {
        "test": TEXT,
        "significant_pathways": pa.int64(),
        "concept_name": TEXT,
        "own_concept": pa.int64(),
    }
    table = pa.Table.from_pylist(rows, pa.schema([*overlap.schema, *more.items()]))
    numbers = pa.array([number for number, _ in tested], pa.int64())
    return prefixed(table, concept=numbers, representative=table["pathway_id"].combine_chunks())
