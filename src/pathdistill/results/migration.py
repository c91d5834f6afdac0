"""Brings records and tables that an earlier release stored up to today's format."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pathdistill.analysis.columns import stacked, to_arrow, to_frame
from pathdistill.analysis.concepts import tables as concept_tables
from pathdistill.analysis.concepts.concept import OTHER_NAMES, TESTS, Concept
from pathdistill.analysis.concepts.tables import FEW_GENES, GROUPING_COLUMNS
from pathdistill.results.concepts import FILED_IN, ListReader, concept_of
from pathdistill.results.regrouping import stored_concepts

Tables = dict[str, pd.DataFrame]


def migrated(version: int, record: dict[str, Any], tables: Tables) -> tuple[dict[str, Any], Tables]:
    if version < 2:
        record, tables = _second_record(record), _second_tables(tables)
    if version < 3:
        record = _third_record(record)
        tables = _third_tables(record, tables)
    return record, tables


def _second_record(record: dict[str, Any]) -> dict[str, Any]:
    lists = [
        {"origin": each["name"], "direction": "", "contrast": "", **each}
        for each in record["lists"]
    ]
    rankings = [
        {"name": each["name"], "genes": each.get("background", each["genes"]), "contrast": ""}
        | record["rank"]
        for each in lists
        if record["rank"] and not each["problem"]
    ]
    network = record["network"] and record["network"] | {
        "sources": [*record["pathways"]["sources"]]
    }
    return record | {
        "options": record["options"] | {"rank_method": "network"},
        "inputs": [{"key": "", **each} for each in record["inputs"]],
        "network": network,
        "symbols_of": "as-is" if record["species"] == "as-is" else "human",
        "rankings": rankings,
        "tables": [],
        "groupings": ["enrichment", "weighted"],
        "renamed": False,
        "many_origins": record["many"],
        "lists": lists,
    }


def _second_tables(first_format: Tables) -> Tables:
    """In format 1, a concept had its representative's name and the genes of all its pathways."""
    tables = dict(first_format)
    tables["pathways"] = tables["pathways"].assign(in_trees=True)
    if "concepts" in tables:
        enrichment, switch = tables["enrichment"], tables["consolidations"]
        tables["concepts"] = _named(tables["concepts"], direction="", contrast="")
        tables["left_over"] = enrichment.head(0)
        named = _named(switch.merge(enrichment, how="left"), direction="", contrast="")
        tables["consolidations"] = named[list(dict.fromkeys([*switch, *GROUPING_COLUMNS]))]
    if (hits := tables.get("network_concepts")) is not None:
        few = hits["genes"].str.count(";") < FEW_GENES
        tables["network_concepts"] = _named(
            hits, few_genes=few, direction="", contrast="", supports=0
        )
    if "rank" in tables:
        tables["rank"] = tables["rank"].assign(contrast="")
        tables["rank_concepts"] = _named(tables["rank_concepts"], contrast="", supports=0)
    if "comparison" in tables:
        shared, cells = tables["shared_concepts"], tables["comparison"]
        first = shared.groupby("concept")["name"].transform("first")
        hits = tables["enrichment"][tables["enrichment"]["significant"]]
        where = shared["pathway_id"].map(hits.groupby("pathway_id")["list"].agg(" | ".join))
        tables["shared_concepts"] = shared.assign(significant_in=where, concept_name=first)
        tables["comparison"] = cells.assign(concept_name=cells["name"], own_concept=0)
    return {name: to_frame(to_arrow(table)) for name, table in tables.items()}


def _named(table: pd.DataFrame, **more: Any) -> pd.DataFrame:
    keys = [key for key in ("list", "method", "cut", "concept") if key in table]
    concepts = table.groupby(keys, sort=False)

    def each(column: str, summary: Any) -> pd.Series:
        return concepts[column].transform(summary).astype(table[column].dtype)

    return table.assign(
        concept_name=each("name", "first"),
        concept_genes=each("genes", _union),
        name_id=table["representative"],
        name_source=each("source", "first"),
        name_url=each("url", "first"),
        other_names=each("name", lambda names: " | ".join(names.tolist()[1 : 1 + OTHER_NAMES])),
        **more,
    )


def _union(genes: pd.Series) -> str:
    return ";".join(filter(None, dict.fromkeys(";".join(genes.tolist()).split(";"))))


def _third_record(record: dict[str, Any]) -> dict[str, Any]:
    lists = [{"kind": "list", "is_ranked": False, **each} for each in record["lists"]]
    edited = [record["options"]["method"]] * record["renamed"]
    rest = {key: value for key, value in record.items() if key != "renamed"}
    return rest | {"format": 3, "lists": lists, "edited": edited, "causes": None}


def _third_tables(record: dict[str, Any], tables: Tables) -> Tables:
    """In format 2, each test had its own concepts. They keep their tables, and gain a summary."""
    tables, reader = dict(tables), ListReader({"record": record, **tables})
    summaries, members, numbers = {}, {}, defaultdict[str, dict[tuple[str, int], int]](dict)
    for name, facts in reader.lists.items():
        evidence, concepts = reader.evidence(name), []
        if "overlap" in evidence.tables:
            concepts = stored_concepts(reader.rows("concepts", name), evidence.tables["overlap"])
        for test in TESTS[1:]:
            subject = name if test == "network" else facts["origin"]
            own = _hit_concepts(reader, name, test, concepts)
            numbers[FILED_IN[test]] |= {(subject, old): new for old, new in own.items()}
        summaries[name] = concept_tables.summary(concepts, evidence)
        members[name] = concept_tables.members(concepts, _effects(reader, name))
    for table in numbers.keys() & tables.keys():
        rows, renumbered = tables[table], numbers[table]
        only = next(iter(renumbered), ("",))[0]
        keys = zip(rows.get("list", [only] * len(rows)), rows["concept"], strict=True)
        tables[table] = rows.assign(
            summary_concept=np.array([renumbered.get(key, 0) for key in keys], np.int64)
        )
    tables["summary"] = to_frame(stacked(summaries, record["many"]))
    if "enrichment" in tables:
        tables["members"] = to_frame(stacked(members, record["many"]))
    if "comparison" in tables:
        tables["comparison"] = tables["comparison"].assign(test="overlap")
    return tables


def _hit_concepts(
    reader: ListReader, name: str, test: Any, concepts: list[Concept]
) -> dict[int, int]:
    """Adds the test's concepts to the list's, and gives their new numbers by their old ones."""
    columns = ["concept", "concept_name", "concept_genes", "other_names", "name_id", "pathway_id"]
    groups, numbers = defaultdict(list), {}
    for row in reader.filed(test, name, columns):
        groups[row["concept"]].append(row)
    groups.pop(0, None)
    for old, (first, *rest) in groups.items():
        ids = [row["pathway_id"] for row in (first, *rest)]
        at = next(
            (n for n, each in enumerate(concepts) if each.name == first["concept_name"]),
            len(concepts),
        )
        if at == len(concepts):
            term = first["name_id"] if first["name_id"] in ids else ids[0]
            concepts.append(replace(concept_of(first, term, test, {}, {}), number=at + 1))
        concepts[at], numbers[old] = concepts[at].joined_by(test, ids), concepts[at].number
    return numbers


def _effects(reader: ListReader, name: str) -> pd.Series:
    """Of each gene of a list. Their strengths were not stored."""
    entries, effects = reader.rows("genes", name), reader.rows("effects", name)
    tests = reader.rows("enrichment", name)
    texts = tests["genes"].to_pylist() if tests else []
    if entries:
        texts = [row["gene"] for row in entries.to_pylist() if row["status"] == "matched"]
    genes = sorted(set(";".join(texts).split(";")) - {""})
    known = to_frame(effects).set_index("gene")["effect"] if effects else pd.Series([], dtype=float)
    return known.reindex(genes)
