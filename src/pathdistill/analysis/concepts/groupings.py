"""A list's pathways, grouped into concepts by any method."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from pathdistill.analysis.columns import prefixed
from pathdistill.analysis.concepts.concept_table import (
    CONCEPT_COLUMNS,
    Grouping,
    ListConcepts,
    concept_table,
    left_over_rows,
)
from pathdistill.analysis.concepts.stories import without_stories
from pathdistill.analysis.concepts.themes import enriched_terms, strongest_first, theme_grouping
from pathdistill.analysis.evidence.overlap import Enrichment
from pathdistill.analysis.experiment.context import Context
from pathdistill.inputs.query import GeneList
from pathdistill.methods import consolidation, denovo
from pathdistill.methods.arrays import Floats, Ints
from pathdistill.methods.significance import p_values
from pathdistill.options import LIST_METHODS


def own_concepts(context: Context, gene_list: GeneList, enrichment: Enrichment) -> ListConcepts:
    """By the method that the user chose."""
    method, network = context.settings.method, context.atlas.network
    genes, size = enrichment.foreground
    gene_names, picked_p = context.atlas.names.take(genes), None
    if method == "themes":
        grouping = theme_grouping(enriched_terms(context, enrichment))
        grouping = without_stories(context, enrichment.universe.background, grouping, genes)
        grouping = grouping._replace(
            genes=strongest_first(grouping.genes, gene_names, gene_list.strengths)
        )
    elif method == "enrichment":
        grouping, picked_p = _by_enrichment(context, enrichment)
    else:
        grouping = _by_likeness(context, enrichment)
    edges = draws = None
    if network:
        edges = network.among(genes)
        draws = enrichment.universe.random_interactions(size) if len(grouping.rows) else None
    facts = vars(gene_list)
    return concept_table(enrichment.table, grouping, gene_names, facts, edges, draws, picked_p)


def _by_enrichment(context: Context, enrichment: Enrichment) -> tuple[Grouping, Floats]:
    rows, universe = np.flatnonzero(enrichment.significant), enrichment.universe
    concepts, log_p = consolidation.by_enrichment(
        context.atlas.pathways.take(enrichment.pathways[rows]).keep(universe.inside),
        *enrichment.foreground,
        universe.size,
        max(0.05, context.settings.alpha),  # 0.05 would merge pathways that share nothing
    )
    picked_p = np.full(len(rows), np.nan)
    picked_p[concepts.representatives] = p_values(log_p)
    hits = enrichment.hits.take(rows)
    return Grouping.of_pathways(enrichment.table, rows, hits, concepts), picked_p


def _by_likeness(context: Context, enrichment: Enrichment) -> Grouping:
    """The weighted and de novo methods cover every pathway that holds a list gene."""
    method, network = context.settings.method, context.atlas.network
    rows = np.flatnonzero(enrichment.hits.sizes * (context.core_rows[enrichment.pathways] >= 0))
    pathways, hits = enrichment.pathways[rows], enrichment.hits.take(rows)
    if method == "weighted":
        weights = np.ones(len(hits.members))
        if network:
            whole, genes = context.atlas.pathways.take(pathways), enrichment.foreground.genes
            weights = consolidation.gene_weights(hits, genes, whole, network.neighbours)
        concepts = consolidation.by_weight(hits, weights)
    else:
        concepts = consolidation.from_labels(
            _clusters(context, method)[context.core_rows[pathways]]
        )
    return Grouping.of_pathways(enrichment.table, rows, hits, concepts)


def left_over(
    context: Context, gene_list: GeneList, enrichment: Enrichment, concepts: ListConcepts
) -> pa.Table:
    return left_over_rows(enrichment.table, concepts)


def stored_methods(method: str) -> list[str]:
    """The groupings that the report cannot work out from a tree, and the run's own."""
    return list(dict.fromkeys([*LIST_METHODS, method]))


def consolidations(
    context: Context, gene_list: GeneList, enrichment: Enrichment, own: ListConcepts
) -> pa.Table:
    tables, settings = [], context.settings
    for method in stored_methods(settings.method):
        concepts, cut = own, 0 if method in LIST_METHODS else settings.clusters or 0
        if method != settings.method:
            other = replace(context, settings=replace(settings, method=method))
            concepts = own_concepts(other, gene_list, enrichment)
        tables.append(prefixed(concepts.table.select(CONCEPT_COLUMNS), method=method, cut=cut))
    return pa.concat_tables(tables)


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
