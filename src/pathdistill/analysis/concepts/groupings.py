"""A list's concepts by overlap, under the method that the user chose."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from pathdistill.analysis.columns import prefixed
from pathdistill.analysis.concepts.concept import OTHER_NAMES, Concept, Evidence
from pathdistill.analysis.concepts.themes import overlap_concepts
from pathdistill.analysis.evidence.overlap import Enrichment
from pathdistill.analysis.experiment.context import Context
from pathdistill.methods import connectivity, consolidation, denovo
from pathdistill.methods.arrays import Floats, Ints, Sets
from pathdistill.methods.consolidation import Groups
from pathdistill.methods.significance import p_values


def grouped(
    context: Context, method: str, enrichment: Enrichment, evidence: Evidence, strengths: pd.Series
) -> list[Concept]:
    genes = enrichment.foreground.genes
    names = context.atlas.names.take(genes)
    if method == "themes":
        concepts = overlap_concepts(
            evidence, len(enrichment.table), strengths, context.atlas.rarity
        )
    else:
        group = _by_enrichment if method == "enrichment" else _by_likeness
        rows, groups, picked_p = group(context, method, enrichment)
        table, hits = enrichment.table.take(rows), enrichment.hits.take(rows)
        concepts = of_groups(table, hits, names, groups, evidence.direction)
        concepts = [
            replace(c, picked_p=p) for c, p in zip(concepts, picked_p, strict=False)
        ] or concepts
    if not concepts or not (network := context.atlas.network):
        return concepts
    draws = enrichment.universe.random_interactions(max(len(each.genes) for each in concepts))
    return with_connectivity(concepts, names, network.among(genes), draws)


def of_groups(
    table: pa.Table, hits: Sets, genes: pa.Array, groups: Groups, direction: str
) -> list[Concept]:
    """As in the paper, a concept has its pathways' genes and its representative's name."""
    ids, names, symbols = (
        np.array(each.to_pylist(), object) for each in (table["pathway_id"], table["name"], genes)
    )
    order = np.argsort(groups.representatives[groups.group] != np.arange(len(ids)), kind="stable")
    rows = Sets.from_pairs(groups.group[order], order, (len(groups.representatives), len(ids)))
    members = consolidation.group_genes(hits, groups)
    return [
        Concept(
            at + 1,
            names[first],
            ids[first],
            "overlap",
            symbols[members[at]].tolist(),
            {"overlap": ids[rows[at]].tolist()},
            direction,
            names[rows[at][1 : 1 + OTHER_NAMES]].tolist(),
        )
        for at, first in enumerate(groups.representatives)
    ]


def with_connectivity(
    concepts: list[Concept], genes: pa.Array, edges: Sets, draws: np.ndarray | None = None
) -> list[Concept]:
    """`edges` are the interactions among the `genes`."""
    place = dict(zip(genes.to_pylist(), range(len(genes)), strict=True))
    members = Sets.of(
        [np.array([place[g] for g in each.genes], np.intp) for each in concepts], len(place)
    )
    counts = connectivity.interactions(members, edges)
    p = (
        np.full(len(counts), np.nan)
        if draws is None
        else connectivity.p_values(counts, members.sizes, draws)
    )
    return [
        replace(each, interactions=float(counts[at]), connectivity_p=p[at])
        for at, each in enumerate(concepts)
    ]


def _by_enrichment(
    context: Context, method: str, enrichment: Enrichment
) -> tuple[Ints, Groups, list[float]]:
    rows, universe = np.flatnonzero(enrichment.significant), enrichment.universe
    groups, log_p = consolidation.by_enrichment(
        context.atlas.pathways.take(enrichment.pathways[rows]).keep(universe.inside),
        *enrichment.foreground,
        universe.size,
        max(0.05, context.settings.alpha),  # 0.05 would merge pathways that share nothing
    )
    return rows, groups, p_values(log_p).tolist()


def _by_likeness(
    context: Context, method: str, enrichment: Enrichment
) -> tuple[Ints, Groups, list[float]]:
    """The weighted and de novo methods cover every pathway that holds a list gene."""
    rows = np.flatnonzero(enrichment.hits.sizes * (context.core_rows[enrichment.pathways] >= 0))
    pathways, hits = enrichment.pathways[rows], enrichment.hits.take(rows)
    if method != "weighted":
        return (
            rows,
            consolidation.from_labels(_clusters(context, method)[context.core_rows[pathways]]),
            [],
        )
    weights = np.ones(len(hits.members))
    if network := context.atlas.network:
        whole, genes = context.atlas.pathways.take(pathways), enrichment.foreground.genes
        weights = consolidation.gene_weights(hits, genes, whole, network.neighbours)
    return rows, consolidation.by_weight(hits, weights), []


def cluster_table(context: Context, by: str) -> pa.Table:
    clusters, labels = _clusters(context, by), context.core.labels
    table = prefixed(labels.select(["pathway_id", "name", "source"]), cluster=clusters + 1)
    return table.take(np.argsort(clusters, kind="stable"))


def cut_tree(merges: Floats, clusters: int | None, similarity: float | None) -> Ints:
    if clusters is None:
        return denovo.cut_at_similarity(merges, similarity or 0)
    return denovo.cut_at_count(merges, clusters)


def _clusters(context: Context, by: str) -> Ints:
    settings = context.settings
    merges = context.core.tree(by, settings.linkage, context.progress)
    return cut_tree(merges, settings.clusters, settings.similarity)
