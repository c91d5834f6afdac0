"""Changes to a finished result, made from its own tables: other groupings, and other names."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pathdistill.analysis.columns import split_genes, to_arrow, to_frame
from pathdistill.analysis.concepts.concept_table import Grouping, concept_table
from pathdistill.analysis.concepts.groupings import cut_tree
from pathdistill.errors import InputError
from pathdistill.methods import consolidation
from pathdistill.methods.arrays import undirected
from pathdistill.options import DE_NOVO_METHODS, checked
from pathdistill.wording import examples

Fields = dict[str, Any]  # those of a result that change


def regrouped(result: Fields, method: str, clusters: int | None) -> Fields:
    checked({"method": method, "clusters": clusters})
    options = result["record"]["options"]
    changed = options | {"method": method}
    if method in DE_NOVO_METHODS and clusters:
        changed |= {"clusters": int(clusters), "similarity": None}
    if changed == options:
        return {}
    if result["enrichment"] is None:
        raise InputError("This result has no gene list, so there is nothing to group again.")

    if method in DE_NOVO_METHODS:
        concepts = _from_tree(result, changed)
    else:
        concepts = _from_consolidations(result, method)
    key = [column for column in ("list", "pathway_id") if column in concepts]
    hits = result["enrichment"][result["enrichment"]["significant"]]
    placed = pd.MultiIndex.from_frame(hits[key]).isin(pd.MultiIndex.from_frame(concepts[key]))
    # The numbers that point at the earlier concepts no longer mean anything.
    pointers = {"network_concepts": "supports", "rank_concepts": "supports"}
    pointers["comparison"] = "own_concept"
    return {
        **{t: result[t].assign(**{c: 0}) for t, c in pointers.items() if result[t] is not None},
        "record": result["record"] | {"options": changed, "renamed": False},
        "concepts": concepts,
        "left_over": hits[~placed].reset_index(drop=True),
    }


def _from_consolidations(result: Fields, method: str) -> pd.DataFrame:
    stored = result["consolidations"]
    if stored is None or method not in result["record"]["groupings"]:
        raise InputError(f'This result was made without `method="{method}"`. Run it again.')
    rows = stored[stored["method"] == method].drop(columns=["method", "cut"])
    return rows.merge(result["enrichment"], how="left")[result["concepts"].columns]


def _from_tree(result: Fields, options: Mapping[str, Any]) -> pd.DataFrame:
    trees, pathways, enrichment = result["trees"], result["pathways"], result["enrichment"]
    if trees is None:
        raise InputError("This result has no trees, as it knows only some genes of each term.")
    merges = trees.loc[trees["method"] == options["method"], ["left", "right", "height", "count"]]
    leaves = pd.Index(pathways.loc[pathways["in_trees"], "pathway_id"])
    if merges.empty and len(leaves) > 1:
        raise InputError(f"This result has no tree by {options['method']}. Run it again with that.")
    clusters = cut_tree(merges.to_numpy(np.float64), options["clusters"], options["similarity"])

    rows = enrichment[(enrichment["overlap"] > 0) & enrichment["pathway_id"].isin(leaves)]
    tables = []
    for each in result["record"]["lists"]:
        own = rows[rows["list"] == each["name"]] if "list" in rows else rows
        table = to_arrow(own.drop(columns="list", errors="ignore"))
        hits, genes = split_genes(table["genes"])
        concepts = consolidation.from_labels(clusters[leaves.get_indexer(own["pathway_id"])])
        edges = None
        if result["record"]["network"]:
            places = pd.Index(genes.to_pylist()).get_indexer
            a, b = (places(result["interactions"][end]) for end in ("gene_a", "gene_b"))
            inside = (a >= 0) & (b >= 0)
            edges = undirected(a[inside], b[inside], len(genes))
        grouping = Grouping.of_pathways(table, np.arange(len(table)), hits, concepts)
        table = concept_table(table, grouping, genes, each, edges).table
        tables.append(table.add_column(0, "list", pa.repeat(each["name"], len(table))))
    concepts_frame = to_frame(pa.concat_tables(tables))
    return concepts_frame[result["concepts"].columns]


def renamed(result: Fields, names: Mapping[int, str], list_name: str | None) -> Fields:
    lists = {each["name"]: each for each in result["record"]["lists"]}
    if list_name is None and len(lists) == 1:
        [list_name] = lists
    if list_name not in lists:
        raise InputError(f"Give `list_name` as one of the result's lists: {examples(lists, 12)}.")
    owner = lists[list_name]
    main = "rank_concepts" if result["concepts"] is None else "concepts"
    tables = {name: table.copy() for name in _NAMED if (table := result[name]) is not None}

    def rows(table: str, column: str, number: int) -> pd.Series:
        frame = tables[table]
        chosen = frame[column] == number
        if table == "rank_concepts" and owner["direction"]:
            chosen &= frame["direction"] == owner["direction"]
        if table == "consolidations":
            chosen &= frame["method"] == result["record"]["options"]["method"]
        subject = owner["origin" if table == "rank_concepts" else "name"]
        return chosen & (frame["list"] == subject) if "list" in frame else chosen

    for number, name in names.items():
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"The new name of concept {number} must be some text, not {name!r}.")
        if not (own := rows(main, "concept", number)).any():
            raise InputError(f"There is no concept {number!r} in the list {list_name}.")
        old = tables[main].loc[own, "concept_name"].iloc[0]
        chosen = {t: rows(t, c, number) for t, c in _NAMED.items() if c and t in tables}
        chosen[main] = own
        if "comparison" in tables:  # a shared concept follows the list concept that named it
            cells = tables["comparison"]
            shared = cells.loc[chosen["comparison"] & (cells["concept_name"] == old), "concept"]
            chosen |= {
                t: tables[t]["concept"].isin(shared) for t in ("comparison", "shared_concepts")
            }
        for table, where in chosen.items():
            _rename(tables[table], where, " ".join(name.split()))
    return tables | {"record": result["record"] | {"renamed": True}}


# The tables that name concepts, with the column that holds the number of a list's own concept.
_NAMED = {
    "concepts": "concept",
    "consolidations": "concept",
    "network_concepts": "supports",
    "rank_concepts": "supports",
    "comparison": "own_concept",
    "shared_concepts": "",
}


def _rename(table: pd.DataFrame, rows: pd.Series, name: str) -> None:
    """The earlier name becomes the first runner-up, and the new one cites no term."""
    if "other_names" in table:
        others = table.loc[rows, "concept_name"] + " | " + table.loc[rows, "other_names"]
        table.loc[rows, "other_names"] = others.str.removesuffix(" | ")
        table.loc[rows, ["name_id", "name_source", "name_url"]] = ""
    table.loc[rows, "concept_name"] = name
