"""A paragraph for a manuscript's results. It states only what the tables hold."""

from collections.abc import Callable
from typing import Any, TypeAlias

import pandas as pd

from pathdistill.results.tables import ResultTables
from pathdistill.wording import count, series

Row: TypeAlias = dict[str, Any]

_OF_CONCEPTS = ("concept", "concept_name", "concept_genes", "direction", "q_value")
_CONCEPTS = 4
_GENES = 3
_GENE_WORDS = {"up": "raised gene", "down": "lowered gene", "": "gene"}


def results_paragraph(result: ResultTables, origin: str | None = None) -> str:
    """On one list, or the two directions of one table. By default on each in turn."""
    lists = [each for each in result.record["lists"] if not each["problem"]]
    sentences = []
    for name in dict.fromkeys(each["origin"] for each in lists) if origin is None else [origin]:
        own = [each for each in lists if each["origin"] == name]
        if contrast := next((each["contrast"] for each in own if each["direction"]), ""):
            sentences.append(f"In {name}, raised means {contrast}.")
        if result.enrichment is not None:
            sentences += [_list(result, each) for each in own if each["genes"]]
        sentences.append(_whole_table(result, name))
    return " ".join(filter(None, sentences))


def _rows(table: pd.DataFrame, name: str, *columns: str) -> list[Row]:
    """The significant rows of a list."""
    wanted = table["significant"].to_numpy(bool)
    wanted = wanted & (table["list"] == name).to_numpy() if "list" in table else wanted
    values = (table[column].array[wanted].tolist() for column in columns)
    return [dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True)]


def _pathways(table: pd.DataFrame, name: str) -> set[str]:
    return {row["pathway_id"] for row in _rows(table, name, "pathway_id")}


def _concepts(table: pd.DataFrame, name: str) -> list[Row]:
    """The first significant row of each."""
    firsts: dict[int, Row] = {}
    for row in _rows(table, name, *_OF_CONCEPTS):
        firsts.setdefault(row["concept"], row)
    return [row for concept, row in firsts.items() if concept > 0]


def _list(result: ResultTables, facts: dict[str, Any]) -> str:
    record = result.record
    genes = f"the {count(facts['genes'], _GENE_WORDS[facts['direction']])}"
    genes += f" of {facts['origin']}" if record["many_origins"] else ""
    hits, rule = _pathways(result.enrichment, facts["name"]), record["pathways"]["significance"]
    if len(hits):
        concepts = _concepts(result.concepts, facts["name"])
        text = (
            f"Among {genes}, {count(len(hits), 'pathway')} {_were(len(hits))} enriched ({rule}), "
            f"giving {count(len(concepts), 'concept')}{_listing(concepts, _with_genes)}."
        )
    else:
        text = f"No pathway was enriched among {genes} ({rule})."
    if result.network is None:
        return text
    more = len(_pathways(result.network, facts["name"]) - hits)
    return f"{text} The network test added {count(more, 'pathway')}." if more else text


def _whole_table(result: ResultTables, origin: str) -> str:
    record = result.record
    ranking = next((each for each in record["rankings"] if each["name"] == origin), None)
    if ranking is None:
        return ""
    hits, concepts = _pathways(result.rank, origin), _concepts(result.rank_concepts, origin)
    contrast = f"; up means {ranking['contrast']}" if ranking["contrast"] and len(hits) else ""
    return (
        f"Over all {count(ranking['genes'], 'measured gene')}, "
        f"{count(len(hits), 'pathway') if len(hits) else 'no pathway'} changed "
        f"({record['pathways']['significance']}{contrast})"
        + (f", in {count(len(concepts), 'concept')}" if len(concepts) else "")
        + f"{_listing(concepts, _with_direction)}."
    )


def _listing(concepts: list[Row], details: Callable[[Row], str]) -> str:
    named = series([f"{row['concept_name']} ({details(row)})" for row in concepts[:_CONCEPTS]])
    return named and (f", led by {named}" if len(concepts) > _CONCEPTS else f": {named}")


def _with_genes(row: Row) -> str:
    genes = row["concept_genes"].split(";")
    some = f"{count(len(genes), 'gene')}, including " if len(genes) > _GENES else ""
    return f"{some}{series(genes[:_GENES])}; best pathway q = {row['q_value']:.2g}"


def _with_direction(row: Row) -> str:
    return "; ".join(filter(None, [row["direction"], f"best pathway q = {row['q_value']:.2g}"]))


def _were(number: int) -> str:
    return "was" if number == 1 else "were"
