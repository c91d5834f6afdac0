"""A result's concepts, read from its tables and written back to them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from pathdistill.analysis.columns import stacked, to_frame
from pathdistill.analysis.concepts import tables
from pathdistill.analysis.concepts.comparison import compare
from pathdistill.analysis.concepts.concept import Concept, Evidence, Test
from pathdistill.results.by_list import ByList

Fields: TypeAlias = dict[str, Any]  # of a result, by name
Answers: TypeAlias = dict[str, tuple[list[Concept], Evidence]]  # by list

TESTED_IN: dict[Test, str] = {"overlap": "enrichment", "whole table": "rank", "network": "network"}
FILED_IN: dict[Test, str] = {
    "overlap": "concepts",
    "whole table": "rank_concepts",
    "network": "network_concepts",
}


class ListReader:
    """Gives any list's part of a result."""

    def __init__(self, result: Mapping[str, Any]) -> None:
        self._result, self._split = result, dict[str, ByList]()
        self._origins = {each["name"]: each["origin"] for each in result["record"]["lists"]}
        self.lists = {
            each["name"]: each for each in result["record"]["lists"] if not each["problem"]
        }

    def rows(self, table: str, name: str) -> pa.Table | None:
        """None if the analysis was not run, or gave the list no row."""
        if table not in self._split:
            self._split[table] = ByList(self._result.get(table))
        of_origin = table in ("rank", "rank_concepts", "scores", "causes", "footprints")
        return self._split[table].get(self._origins[name] if of_origin else name)

    def evidence(self, name: str) -> Evidence:
        found = {
            test: rows for test, table in TESTED_IN.items() if (rows := self.rows(table, name))
        }
        scores = self.rows("scores", name)
        by_gene = None if scores is None else to_frame(scores).set_index("gene")["score"]
        facts, causes = self.lists[name], self.rows("causes", name)
        return Evidence(found, facts["direction"], facts["contrast"], by_gene, causes)

    def concepts(self, name: str) -> list[Concept]:
        filed: dict[int, dict[Test, list[str]]] = defaultdict(lambda: defaultdict(list))
        for test in FILED_IN:
            for row in self.filed(test, name, ["concept", "summary_concept", "pathway_id"]):
                # Before there was a summary, each table numbered its concepts in its own way.
                filed[row.get("summary_concept", row["concept"])][test].append(row["pathway_id"])
        picked = picked_p_values(self.rows("concepts", name))
        summary = self.rows("summary", name)
        return [
            concept_of(row, row["term_id"], row["test"], dict(filed[row["concept"]]), picked)
            for row in (summary.to_pylist() if summary else ())
        ]

    def filed(self, test: Test, name: str, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
        if rows := self.rows(FILED_IN[test], name):
            wanted = [each for each in {*columns, "direction"} if each in rows.column_names]
            way = self.lists[name]["direction"] if test == "whole table" else ""
            yield from (
                row for row in rows.select(wanted).to_pylist() if not way or row["direction"] == way
            )

    def answers(self) -> Answers:
        return {name: (self.concepts(name), self.evidence(name)) for name in self.lists}


def concept_of(
    row: Mapping[str, Any],
    term: str,
    test: Test,
    pathways: dict[Test, list[str]],
    picked: Mapping[int, float],
) -> Concept:
    """From any row that has the columns of a concept."""
    return Concept(
        row["concept"],
        row["concept_name"],
        term,
        test,
        list(filter(None, row["concept_genes"].split(";"))),
        pathways,
        row["direction"],
        list(filter(None, row["other_names"].split(" | "))),
        picked.get(row["concept"], np.nan),
        _number(row.get("interactions")),
        _number(row.get("connectivity_p")),
        row.get("cause", ""),
    )


def _number(value: float | None) -> float:
    return np.nan if value is None else value


def picked_p_values(concepts: pa.Table | None) -> dict[int, float]:
    if concepts is None:
        return {}
    numbers, picked = (concepts[name].to_pylist() for name in ("concept", "picked_p_value"))
    return {number: p for number, p in zip(numbers, picked, strict=True) if p is not None}


def concept_tables(result: Mapping[str, Any], answers: Answers) -> Fields:
    """Every table of the result that tells of concepts, made anew."""
    record, reader = result["record"], ListReader(result)
    makers = {
        "summary": tables.summary,
        "concepts": tables.overlap_rows,
        "left_over": tables.left_over,
    }
    needs: dict[str, Test] = {
        "concepts": "overlap",
        "left_over": "overlap",
        "network_concepts": "network",
    }
    made = {}
    for table, make in (makers | {"network_concepts": tables.network_rows}).items():
        parts = {
            n: make(*each)
            for n, each in answers.items()
            if table not in needs or needs[table] in each[1].tables
        }
        if parts:
            made[table] = stacked(parts, record["many"])
    if result["members"] is not None:
        parts = {
            n: tables.members(each[0], _effects(reader.rows("members", n)))
            for n, each in answers.items()
        }
        made["members"] = stacked(parts, record["many"])
    if result["rank"] is not None:
        origins = defaultdict(list)
        for name, answer in answers.items():
            origins[reader.lists[name]["origin"]].append(answer)
        whole = ByList(result["rank"])
        parts = {
            n: tables.whole_table_rows(origins[n], rows)
            for n in (each["name"] for each in record["rankings"])
            if (rows := whole.get(n))
        }
        made["rank_concepts"] = stacked(parts, "list" in result["rank"])
    if result["comparison"] is not None:
        made |= compare(answers)
    return {name: to_frame(table) for name, table in made.items()}


def _effects(members: pa.Table | None) -> pd.Series:
    return (
        pd.Series([], dtype=float)
        if members is None
        else to_frame(members).set_index("gene")["effect"]
    )
