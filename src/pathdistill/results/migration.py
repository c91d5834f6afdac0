"""Brings records and tables that an earlier release stored up to today's format."""

import re
from typing import Any

import pandas as pd

from pathdistill.analysis.columns import to_arrow, to_frame
from pathdistill.analysis.concepts.concept_table import CONCEPT_COLUMNS, OTHER_NAMES
from pathdistill.analysis.concepts.driver_themes import FEW_GENES
from pathdistill.analysis.run.provenance import RECORD_FORMAT
from pathdistill.inputs.first_release import options_of_first_release

_GUESSED_CONTROL = re.compile(
    r"The control group is (.*), (?:as it comes first|going by its name);"
)


def current_options(record: dict[str, Any]) -> dict[str, Any]:
    """The options that make today's code do what a run.json or batch.json records."""
    if record["format"] == RECORD_FORMAT:
        return dict(record["options"])
    options = record["options"] | options_of_first_release(record)
    options.pop("background", None)  # an input, which `implied_inputs` gives
    for note in record.get("notes", ()):
        if guessed := _GUESSED_CONTROL.match(note):
            options["control"] = guessed[1]
    mapped = record["species"] not in ("human", "as-is")
    return options | {
        "go_everywhere": True,
        **({"orthologs": True, "species": record["species"]} if mapped else {}),
        "rank_method": "network",
    }


def implied_inputs(record: dict[str, Any]) -> dict[str, str]:
    """The background "genome", if it was asked for by name or was the default at the time."""
    by_name = any(each["role"] == "background" and not each["sha256"] for each in record["inputs"])
    by_default = record["format"] == 1 and "background" in options_of_first_release(record)
    return {"background": "genome"} if by_name or by_default else {}


def current_record(record: dict[str, Any]) -> dict[str, Any]:
    if record["format"] == RECORD_FORMAT:
        return record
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
        "format": RECORD_FORMAT,
        "options": current_options(record),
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


def current_tables(first_format: dict[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """In format 1, a concept had its representative's name and the genes of all its pathways."""
    tables = dict(first_format)
    tables["pathways"] = tables["pathways"].assign(in_trees=True)
    if "concepts" in tables:
        enrichment, switch = tables["enrichment"], tables["consolidations"]
        tables["concepts"] = _named(tables["concepts"], direction="", contrast="")
        tables["left_over"] = enrichment.head(0)
        named = _named(switch.merge(enrichment, how="left"), direction="", contrast="")
        tables["consolidations"] = named[list(dict.fromkeys([*switch, *CONCEPT_COLUMNS]))]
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
