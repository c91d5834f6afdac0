"""Files for other tools: concepts and clusters as GMT, and what Cytoscape's EnrichmentMap reads."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import joined, rows_where, significant_rows, split_genes, to_arrow
from pathdistill.methods.arrays import distinct_pairs
from pathdistill.outputs.file_names import numbered_labels
from pathdistill.results.by_list import ByList
from pathdistill.results.tables import ResultTables

_BREAKS = re.compile(r"[\s\x00-\x1f]+")
_GENERIC_HEADER = ("GO.ID", "Description", "p.Val", "FDR", "Phenotype", "Genes")
_PHENOTYPES = {"up": "+1", "down": "-1", "": "0"}
_TEST_NAMES = {"enrichment": "enrichment", "network": "network", "rank": "whole-table"}
# EnrichmentMap takes any file with one of these in its name for classes, expression or ranks.
_MISLEADING = re.compile(r"(cla(?=ss)|ex(?=pr)|ra(?=nk))", re.IGNORECASE)


def exports(tables: ResultTables) -> dict[str, Callable[[], str]]:
    files: dict[str, Callable[[], str]] = {}
    if tables.summary is None:  # a matrix with no groups has no tests
        return files
    files["concepts.gmt"] = partial(_concepts_gmt, tables.summary)
    if tables.clusters is not None:
        files["clusters.gmt"] = partial(_clusters_gmt, tables)
    found = {
        test: significant_rows(table)
        for test in _TEST_NAMES
        if (table := getattr(tables, test)) is not None
    }
    # EnrichmentMap draws only the pathways that some result names.
    named = pd.concat(each["pathway_id"] for each in found.values())
    pathways = rows_where(tables.pathways, tables.pathways["pathway_id"].isin(named.unique()))
    ids = cache(partial(_map_ids, pathways))
    files["enrichmentmap/pathways.gmt"] = partial(_pathways_gmt, pathways, ids)
    for test, rows in found.items():
        table, test_name, hits = getattr(tables, test), _TEST_NAMES[test], ByList(rows)
        tested = set(table["list"].unique()) if "list" in table else None
        # A whole table is tested once for all the lists that came from it.
        directions = {
            each["origin"] if test == "rank" else each["name"]: each["direction"]
            for each in tables.record["lists"]
        }
        labels = numbered_labels(directions)
        for label, (name, direction) in zip(labels, directions.items(), strict=True):
            if tested is None or name in tested:
                prefix = "" if tested is None else _MISLEADING.sub(r"\1-", label) + "_"
                files[f"enrichmentmap/{prefix}{test_name}.gem.txt"] = partial(
                    _generic, hits.get(name), direction, ids
                )
    return files


def _lines(rows: Iterable[Iterable[str]]) -> str:
    return "".join("\t".join(row) + "\n" for row in rows)


def _field(text: str) -> str:
    return (text if text.isprintable() else _BREAKS.sub(" ", text)).strip()


def _concepts_gmt(summary: pd.DataFrame) -> str:
    """Each concept as its own genes."""
    return _lines(
        [
            _field(f"{head.list + ':' if 'list' in summary else ''}concept_{head.concept}"),
            _field(head.concept_name),
            head.concept_genes.replace(";", "\t"),
        ]
        for head in summary.itertuples()
    )


def _clusters_gmt(tables: ResultTables) -> str:
    """Each cluster as all the genes of its pathways, described by the largest of them."""
    rows, pathways = to_arrow(tables.clusters), to_arrow(tables.pathways)
    places = pc.index_in(rows["pathway_id"], pathways["pathway_id"].combine_chunks())
    members, names = split_genes(pathways["genes"].take(places))
    numbers, cluster = np.unique(rows["cluster"].to_numpy(), return_inverse=True)
    genes = distinct_pairs(cluster[members.owners], members.members, (len(numbers), len(names)))
    by_size = np.lexsort((-members.sizes, cluster))
    largest = rows["name"].take(by_size[np.searchsorted(cluster[by_size], range(len(numbers)))])
    return _lines(
        [f"cluster_{number}", _field(name), text]
        for number, name, text in zip(
            numbers, largest.to_pylist(), joined(genes, names, "\t").to_pylist(), strict=True
        )
    )


def _map_ids(pathways: pd.DataFrame) -> dict[str, str]:
    """EnrichmentMap puts ids in upper case, so those that differ only by case get a number."""
    seen: dict[str, int] = {}
    ids = {}
    for pathway_id in pathways["pathway_id"].tolist():
        upper = _field(pathway_id).upper()
        seen[upper] = seen.get(upper, 0) + 1
        ids[pathway_id] = upper if seen[upper] == 1 else f"{upper}#{seen[upper]}"
    return ids


def _pathways_gmt(pathways: pd.DataFrame, ids: Callable[[], dict[str, str]]) -> str:
    return _lines(
        [pathway_id, _field(name), genes.replace(";", "\t")]
        for pathway_id, name, genes in zip(
            ids().values(), pathways["name"].tolist(), pathways["genes"].tolist(), strict=True
        )
        if genes
    )


def _generic(hits: pa.Table | None, direction: str, ids: Callable[[], dict[str, str]]) -> str:
    """EnrichmentMap's generic format, which it reads by position."""
    needed = {"pathway_id", "name", "p_value", "q_value", "direction", "genes"}
    rows = (
        [
            ids()[hit["pathway_id"]],
            _field(hit["name"]),
            repr(hit["p_value"]),
            repr(hit["q_value"]),
            _PHENOTYPES[hit.get("direction", direction or "up")],
            hit["genes"].replace(";", ","),
        ]
        for hit in (hits.select(list(needed & set(hits.column_names))).to_pylist() if hits else ())
    )
    return _lines([_GENERIC_HEADER, *rows])
