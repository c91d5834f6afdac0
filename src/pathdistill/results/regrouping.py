"""Another method's concepts, made from a finished result's own tables."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT, split_genes
from pathdistill.analysis.concepts.completion import completed
from pathdistill.analysis.concepts.concept import Concept, Evidence
from pathdistill.analysis.concepts.groupings import cut_tree, of_groups, with_connectivity
from pathdistill.analysis.run.record import Record
from pathdistill.errors import InputError
from pathdistill.methods import consolidation
from pathdistill.methods.arrays import Floats, undirected
from pathdistill.methods.words import Rarity
from pathdistill.options import DE_NOVO_METHODS, OPTIONS, checked
from pathdistill.results.concepts import (
    Answers,
    Fields,
    ListReader,
    concept_of,
    concept_tables,
    picked_p_values,
)
from pathdistill.results.editing import after, edits_of

Grouper = Callable[[str, Evidence], list[Concept]]


def regrouped(result: Fields, method: str, clusters: int | None) -> Fields:
    checked({"method": method, "clusters": clusters})
    record: Record = result["record"]
    options = record["options"] | {"method": method}
    if method in DE_NOVO_METHODS and clusters:
        options |= {"clusters": int(clusters), "similarity": None}
    if options == record["options"]:
        return {}
    if result["enrichment"] is None:
        raise InputError("This result has no gene list, so there is nothing to group again.")
    edits = edits_of(result, options)
    answers = after(edits, answers_by(result, options))
    edited = [each for each in record["edited"] if each not in DE_NOVO_METHODS]
    edited = sorted({*edited, method}) if edits else edited
    return concept_tables(result, answers) | {
        "record": record | {"options": options, "edited": edited}
    }


def answers_by(result: Fields, options: Mapping[str, Any]) -> Answers:
    """As they were before any edit."""
    reader, method, answers = ListReader(result), options["method"], {}
    group = (
        _by_tree(result, options)
        if method in DE_NOVO_METHODS
        else _as_stored(result, reader, method)
    )
    rarity = Rarity(result["pathways"]["name"].tolist() if method == "themes" else [])
    for name in reader.lists:
        evidence, alpha = reader.evidence(name), options["alpha"] or OPTIONS["alpha"].default
        answers[name] = completed(group(name, evidence), evidence, method, alpha, rarity), evidence
    return answers


def stored_concepts(rows: pa.Table | None, tested: pa.Table) -> list[Concept]:
    """From rows of `concepts` or `consolidations`."""
    if rows is None:
        return []
    ids, pathways = set(tested["pathway_id"].to_pylist()), defaultdict(list)
    for number, pathway in zip(
        rows["concept"].to_pylist(), rows["pathway_id"].to_pylist(), strict=True
    ):
        pathways[number].append(pathway)
    heads, picked = (
        rows.filter(pc.equal(rows["representative"], rows["pathway_id"])),
        picked_p_values(rows),
    )
    return [
        concept_of(
            row,
            row["name_id"] if row["name_id"] in ids else row["pathway_id"],
            "overlap",
            {"overlap": pathways[row["concept"]]},
            picked,
        )
        for row in heads.to_pylist()
    ]


def _as_stored(result: Fields, reader: ListReader, method: str) -> Grouper:
    if result["consolidations"] is None or method not in result["record"]["groupings"]:
        raise InputError(f'This result was made without `method="{method}"`. Run it again.')

    def group(name: str, evidence: Evidence) -> list[Concept]:
        rows = reader.rows("consolidations", name)
        return stored_concepts(
            rows and rows.filter(pc.equal(rows["method"], method)), evidence.tables["overlap"]
        )

    return group


def tree_merges(result: Mapping[str, Any], method: str) -> Floats:
    trees = result["trees"]
    if trees is None:
        raise InputError("This result has no trees, as it knows only some genes of each term.")
    merges = trees.loc[trees["method"] == method, ["left", "right", "height", "count"]]
    if merges.empty and result["pathways"]["in_trees"].sum() > 1:
        raise InputError(f"This result has no tree by {method}. Run it again with that.")
    return merges.to_numpy(np.float64)


def _by_tree(result: Fields, options: Mapping[str, Any]) -> Grouper:
    merges, pathways = tree_merges(result, options["method"]), result["pathways"]
    clusters = cut_tree(merges, options["clusters"], options["similarity"])
    leaves = pa.array(pathways.loc[pathways["in_trees"], "pathway_id"].tolist(), TEXT)

    def group(name: str, evidence: Evidence) -> list[Concept]:
        table = evidence.tables["overlap"]
        table = table.filter(
            pc.and_(pc.greater(table["overlap"], 0), pc.is_in(table["pathway_id"], leaves))
        )
        hits, genes = split_genes(table["genes"])
        groups = consolidation.from_labels(
            clusters[pc.index_in(table["pathway_id"], leaves).to_numpy()]
        )
        concepts = of_groups(table, hits, genes, groups, evidence.direction)
        if not result["record"]["network"]:
            return concepts
        places = pd.Index(genes.to_pylist()).get_indexer
        a, b = (places(result["interactions"][end]) for end in ("gene_a", "gene_b"))
        inside = (a >= 0) & (b >= 0)
        return with_connectivity(concepts, genes, undirected(a[inside], b[inside], len(genes)))

    return group
