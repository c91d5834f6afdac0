"""Concepts from the terms that another tool found, with that tool's own p-values."""

import re
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa

from pathdistill._version import __version__
from pathdistill.analysis.columns import split_genes, stacked, to_arrow, to_frame
from pathdistill.analysis.concepts import tables as concept_tables
from pathdistill.analysis.concepts.comparison import compare
from pathdistill.analysis.concepts.concept import Concept, Evidence
from pathdistill.analysis.concepts.themes import overlap_concepts
from pathdistill.analysis.experiment.request import Request
from pathdistill.analysis.run.private_paths import without_private_paths
from pathdistill.analysis.run.record import FORMAT, InputRecord, ListRecord, Record
from pathdistill.errors import InputError
from pathdistill.inputs.enrichment_results.terms import ToolResults
from pathdistill.inputs.files.sources import stem
from pathdistill.methods.significance import SMALLEST_P
from pathdistill.methods.words import Rarity
from pathdistill.store.naming import GO_PAGE, REACTOME_PAGE, WIKIPATHWAYS_PAGE

_DIRECTIONS = {1: "up", -1: "down"}
_MOST_LISTS = 200
_FEWEST_TESTED = 100  # for a table whose only p-values are adjusted, or were never to be
# Tables put semicolons between genes. The one in a name such as PIP1;2 becomes its look-alike.
_INNER_SEMICOLON = "\u037e"

_PAGES = {
    r"GO:\d{7}": GO_PAGE,
    r"R-[A-Z]{3}-\d+": REACTOME_PAGE,
    r"WP\d+": WIKIPATHWAYS_PAGE,
    r"[a-z]{3}\d{5}": "https://www.kegg.jp/entry/",
}


def distil(results: ToolResults, request: Request) -> dict[str, Any]:
    """The fields of a result."""
    request, symbols, notes = _symbols(results, request)
    genes = [
        ";".join(dict.fromkeys(map(symbols.__getitem__, each))) for each in results.table["genes"]
    ]
    terms = results.table.assign(genes=genes, url=results.table["pathway_id"].map(_page))
    del genes
    pathways = _pathways(terms)
    contrast = request.given.get("contrast") or results.contrast
    lists = _lists(terms, stem(results.inputs[0].name) or "results", contrast)
    rarity, many = Rarity(pathways["name"].tolist()), len(lists) > 1
    answers = {
        facts["name"]: _answer(
            _enrichment(rows, request.settings.alpha), facts, rarity, results.are_overlaps
        )
        for facts, rows in lists
    }
    makers: dict[str, Callable[[list[Concept], Evidence], pa.Table]] = {
        "enrichment": lambda _, evidence: evidence.tables["overlap"],
        "summary": concept_tables.summary,
        "members": lambda concepts, evidence: concept_tables.members(
            concepts, _genes(evidence) * np.nan
        ),
        "concepts": concept_tables.overlap_rows,
        "left_over": concept_tables.left_over,
    }
    tables = {
        table: stacked({name: make(*each) for name, each in answers.items()}, many)
        for table, make in makers.items()
    }
    tables |= {"pathways": to_arrow(pathways), **(compare(answers) if many else {})}
    record = _record(results, request, [facts for facts, _ in lists], pathways, notes)
    frames = {name: to_frame(table) for name, table in tables.items()}
    return {"record": record, "locations": {}, **frames}


def _symbols(results: ToolResults, request: Request) -> tuple[Request, dict[str, str], list[str]]:
    """Stable ids are shown as symbols, where their organism is installed. Names stay as written."""
    entries = sorted(set().union(*results.table["genes"]))
    as_written = {entry: entry.replace(";", _INNER_SEMICOLON) for entry in entries}
    try:
        request, species = request.read(
            lambda r: r.data.matcher.species(entries, r.reading.species)
        )
    except InputError:
        if request.reading.species:
            raise
        return request, as_written, []
    matches = (
        request.data.matcher.match(entries, species) if species == request.data.species else []
    )
    symbols = {
        entry: match.genes[0]
        for entry, match in zip(entries, matches, strict=False)
        if len(match.genes) == 1 and match.matched_by in ("ncbi", "ensembl", "uniprot", "refseq")
    }
    if 2 * len(symbols) <= len(entries):
        return request, as_written, []
    note = f"{len(symbols):,} of the {len(entries):,} gene ids are shown as {species} symbols."
    return request, as_written | symbols, [note]


def _page(term_id: str) -> str:
    """g:Profiler writes its source before an id, as in REAC:R-HSA-109581."""
    for pattern, page in _PAGES.items():
        if found := re.fullmatch(f"(?:[A-Z]+:)??({pattern})", term_id):
            return page + found[1]
    return ""


def _pathways(terms: pd.DataFrame) -> pd.DataFrame:
    """Of each term, only the genes that the table names are known."""
    shared = terms["pathway_id"].duplicated(keep=False)
    unions = (
        terms[shared].groupby("pathway_id")["genes"].agg(lambda g: ";".join(sorted(_all_genes(g))))
    )
    first = terms.drop_duplicates("pathway_id").sort_values("pathway_id", ignore_index=True)
    genes = list(map(unions.to_dict().get, first["pathway_id"], first["genes"]))
    return first[["pathway_id", "name", "source", "url"]].assign(genes=genes, in_trees=False)


def _all_genes(texts: pd.Series) -> set[str]:
    return {gene for text in texts for gene in text.split(";")}


def _lists(terms: pd.DataFrame, name: str, contrast: str) -> list[tuple[ListRecord, pd.DataFrame]]:
    """One list for each group and direction. IPA gives only some of its terms a direction."""
    grouped, signed = terms["group"].nunique() > 1, bool(terms["sign"].isin(_DIRECTIONS).any())
    ways = terms["sign"].map({1: 0, -1: 1}).fillna(2)
    lists = []
    for (group, _), rows in terms.groupby(["group", ways], observed=True):
        direction, origin = _DIRECTIONS.get(rows["sign"].iloc[0], ""), group if grouped else name
        way = direction or "no direction" * signed
        facts: ListRecord = {
            "name": ": ".join(filter(None, [origin if grouped or not signed else "", way])),
            "origin": origin,
            "direction": direction,
            "contrast": contrast if direction else "",
            "kind": "list",
            "is_ranked": False,
            "genes": len(_all_genes(rows["genes"])),
            "problem": "",
        }
        lists.append((facts, rows))
    if len(lists) > _MOST_LISTS:
        raise InputError(
            f"One report takes {_MOST_LISTS} lists, and the table holds {len(lists):,}."
        )
    return lists


def _enrichment(rows: pd.DataFrame, alpha: float) -> pa.Table:
    """With the columns of our own table. What the tool does not give is missing."""
    k, size, n, total = (rows[c] for c in ("overlap", "size", "list_size", "background_size"))
    table = rows[["pathway_id", "name", "source", "size"]].assign(
        overlap=k.fillna(rows["genes"].str.count(";") + 1).astype(np.int64),
        list_size=n,
        background_size=total,
        fold_enrichment=k * total / (n * size),
        odds_ratio=k * (total - size - n + k) / ((size - k) * (n - k)),
        p_value=rows["p_value"],
        log10_p=np.log10(_above_zero(rows["p_value"].to_numpy())),
        q_value=rows["q_value"],
        significant=rows["q_value"] <= alpha,
        genes=rows["genes"],
        url=rows["url"],
    )
    return to_arrow(table)


def _above_zero(p: np.ndarray) -> np.ndarray:
    """Permutation tests write 0 for a p-value beyond their reach. It goes just past the others."""
    return np.where(p > 0, p, max(p[p > 0].min(initial=1e-3) / 10, SMALLEST_P))


def _answer(
    table: pa.Table, facts: ListRecord, rarity: Rarity, are_overlaps: bool
) -> tuple[list[Concept], Evidence]:
    evidence = Evidence({"overlap": table}, facts["direction"], facts["contrast"])
    # Tools list only some of the terms that they tested. The best one's correction shows how many.
    correction = table["q_value"][0].as_py() / max(10 ** table["log10_p"][0].as_py(), SMALLEST_P)
    tested = max(correction, _FEWEST_TESTED)
    return overlap_concepts(evidence, tested, _genes(evidence), rarity, are_overlaps), evidence


def _genes(evidence: Evidence) -> pd.Series:
    """None is known to be stronger than another."""
    return pd.Series(0.0, split_genes(evidence.tables["overlap"]["genes"])[1].to_pylist())


def _record(
    results: ToolResults,
    request: Request,
    lists: Sequence[ListRecord],
    pathways: pd.DataFrame,
    notes: list[str],
) -> Record:
    record: Record = {
        "format": FORMAT,
        "version": __version__,
        "tool": results.tool.title,
        "options": {"ids": "as-is", **asdict(request.reading), **request.settings.as_options()},
        "data": [],
        "inputs": [cast(InputRecord, each._asdict()) for each in results.inputs],
        "selection": f"the terms that {results.tool.title} reported",
        "species": request.data.species if notes else "as-is",
        "symbols_of": request.data.species if notes else "as-is",
        "background": None,
        "pathways": {
            "loaded": len(pathways),
            "tested": len(pathways),
            "sources": pathways["source"].value_counts().sort_index().to_dict(),
            "significance": request.settings.significance,
        },
        "network": None,
        "rank": None,
        "sample_groups": None,
        "causes": None,
        "rankings": [],
        "tables": [],
        "groupings": ["themes"],
        "edited": [],
        "many": len(lists) > 1,
        "many_origins": len({each["origin"] for each in lists}) > 1,
        "lists": list(lists),
        "notes": [*results.notes, *notes],
    }
    return without_private_paths(record)
