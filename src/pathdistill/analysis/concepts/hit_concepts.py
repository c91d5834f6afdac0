"""Concepts among the hits of the network test and of a whole-table test."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT, joined, prefixed, repeated, split_genes
from pathdistill.analysis.concepts.concept_table import Grouping, ListConcepts, Names, grouped
from pathdistill.analysis.concepts.driver_themes import (
    FEW_GENES,
    Drivers,
    driver_grouping,
    strengths_of,
)
from pathdistill.analysis.concepts.stories import GOOD_PART
from pathdistill.analysis.concepts.themes import beyond_chance, strongest_first
from pathdistill.analysis.evidence.network import TestTable
from pathdistill.analysis.evidence.whole_table.testing import RankTest
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.whole_table import WholeTable
from pathdistill.inputs.query import GeneList
from pathdistill.methods import consolidation
from pathdistill.methods.arrays import Floats32, Ints, Sets

_MOST_DRIVERS = 50  # a broad hit has thousands


def of_network(
    context: Context, gene_list: GeneList, network: TestTable, own: ListConcepts
) -> pa.Table:
    """With themes, a hit supports one of the list's concepts, or else may give a new one."""
    hits = network.table.filter(network.table["significant"])
    few = network.drivers.sizes <= FEW_GENES
    hits = hits.append_column("few_genes", [few])
    for key in ("direction", "contrast"):
        hits = hits.append_column(key, repeated(getattr(gene_list, key), len(hits)))
    if context.settings.method != "themes" or not len(hits):
        return _by_evidence(hits, network.evidence)

    order, old = np.argsort(few, kind="stable"), own.grouping
    hits, drivers = hits.take(order), _network_drivers(network, own.gene_names).take(order)
    row = pc.index_in(hits["pathway_id"], own.table["pathway_id"].combine_chunks())
    filed = own.table["concept"].take(row).fill_null(0).to_numpy() - 1
    holder = np.where(filed >= 0, filed, drivers.holders(old.genes))

    rest, least = np.flatnonzero(holder < 0), _least_strength(hits, len(network.table))
    others = drivers.take(rest).without(old.genes.members)
    new = driver_grouping(context, context.background_of(gene_list), hits.take(rest), others, least)
    # The new concepts are numbered after the list's, unless they have the name of one of those.
    names = old.names.followed_by(new.names)
    number = names.firsts(context.atlas.rarity)[len(old.genes) :]
    holder[rest[new.rows]] = number[new.concepts.concept]
    genes = old.genes.followed_by(strongest_first(new.genes, own.gene_names, gene_list.strengths))

    rows = np.flatnonzero(holder >= 0)
    concepts = consolidation.from_labels(holder[rows])
    kept = holder[rows][concepts.representatives]
    supports = np.where(kept < len(old.genes), kept + 1, 0)
    texts = joined(genes.take(kept), own.gene_names)
    table = _table(hits.take(rows), concepts, texts, names.take(kept), supports)
    return _with_the_rest(_numbered_as_one([table]), hits)


def _network_drivers(network: TestTable, gene_names: pa.Array) -> Drivers:
    genes = network.drivers
    weights = network.evidence[genes.owners, genes.members].astype(np.float64)
    places = pc.index_in(network.gene_names, gene_names).to_numpy().astype(np.intp)
    genes = Sets(genes.starts, places[genes.members], len(gene_names))
    return Drivers.weighted(genes, weights, gene_names)


def of_rank(context: Context, whole_table: WholeTable, rank: RankTest) -> pa.Table:
    """With themes, each direction has concepts of its own."""
    hits = rank.table.filter(rank.table["significant"])
    if context.settings.method != "themes" or not len(hits):
        return _by_evidence(hits, rank.evidence)
    scores, parts = whole_table.ranking.scores, []
    measured = frozenset(scores.index.tolist())
    for direction in sorted(hits["direction"].unique().to_pylist()):
        rows = hits.filter(pc.equal(hits["direction"], direction))
        by_hit, gene_names = split_genes(rows["genes"])
        if direction:  # the network test counts drivers that go the other way too
            raised = scores.reindex(gene_names.to_pylist()).to_numpy() > 0
            by_hit = by_hit.keep(raised == (direction == "up"))
        drivers = Drivers.weighted(by_hit, np.ones(len(by_hit.members)), gene_names)
        least = _least_strength(rows, len(rank.table))
        found = driver_grouping(context, measured, rows, drivers, least)
        genes = joined(strongest_first(found.genes, gene_names, scores.abs()), gene_names)
        parts.append(_table(rows.take(found.rows), found.concepts, genes, found.names))
    return _with_the_rest(_numbered_as_one(parts), hits)


def _least_strength(hits: pa.Table, tests: int) -> float:
    """A concept needs a hit that is beyond chance or, if none is, the best hit."""
    return min(beyond_chance(tests), strengths_of(hits).max())


def _with_the_rest(table: pa.Table, hits: pa.Table) -> pa.Table:
    """The hits that are in no concept come last, as concept 0."""
    placed = pc.is_in(hits["pathway_id"], table["pathway_id"].combine_chunks())
    rest = prefixed(hits.filter(pc.invert(placed)), concept=0, representative="")
    for name in table.column_names[rest.num_columns :]:
        blank = np.zeros(len(rest), np.intp) if name == "supports" else repeated("", len(rest))
        rest = rest.append_column(name, [blank])
    return pa.concat_tables([table, rest])


def _by_evidence(hits: pa.Table, evidence: Floats32) -> pa.Table:
    concepts = consolidation.by_evidence(evidence)
    drivers, gene_names = split_genes(hits["genes"])
    grouping = Grouping.of_pathways(
        hits, np.arange(len(hits)), drivers.first(_MOST_DRIVERS), concepts
    )
    genes = joined(grouping.genes.first(_MOST_DRIVERS), gene_names)
    return _table(hits, concepts, genes, grouping.names)


def _table(
    hits: pa.Table,
    concepts: consolidation.Concepts,
    genes: pa.Array,
    names: Names,
    supports: Ints | None = None,
) -> pa.Table:
    supports = np.zeros(len(genes), np.intp) if supports is None else supports
    return grouped(
        hits, concepts, {"concept_genes": genes, **names.columns(), "supports": supports}
    )


def _numbered_as_one(parts: list[pa.Table]) -> pa.Table:
    """The concepts of several tables by their best hit. Those that hang on few genes come last."""
    table = pa.concat_tables(parts)
    row = pc.index_in(table["representative"], table["pathway_id"].combine_chunks()).to_numpy()
    few = table["few_genes"].to_numpy() if "few_genes" in table.column_names else np.zeros(len(row))
    order = np.lexsort((row, table["log10_p"].to_numpy()[row], few[row]))
    numbers = consolidation.from_labels(row[order]).concept + 1
    return table.take(order).set_column(0, "concept", [numbers])


def named_as_the_lists(
    context: Context,
    rank_concepts: Mapping[str, pa.Table],
    own: Mapping[str, ListConcepts],
    lists: Mapping[str, GeneList],
) -> dict[str, pa.Table]:
    """A whole table's concept supports the list's concept that has the same genes, and takes its
    name. They are the same if they share half of the smaller one's genes, and if the term behind
    that name holds a good part of the whole table's concept."""
    tables = {}
    for origin, table in rank_concepts.items():
        candidates = {
            lists[name].direction: concepts
            for name, concepts in own.items()
            if lists[name].origin == origin
        }
        tables[origin] = _with_support(context, table, candidates)
    return tables


def _with_support(
    context: Context, table: pa.Table, by_direction: Mapping[str, ListConcepts]
) -> pa.Table:
    first, concept = np.unique(table["concept"].to_numpy(), return_index=True, return_inverse=True)[
        1:
    ]
    heads, used = table.take(first).to_pylist(), set()
    for head in heads:
        direction = head["direction"] if head["direction"] in by_direction else ""
        if head["concept"] and (own := by_direction.get(direction)) and len(own.grouping.genes):
            number = _same_concept(context, own, head["concept_genes"].split(";"))
            head["supports"] = number + 1
            if number >= 0 and (direction, number) not in used:
                used.add((direction, number))
                head |= {k: v[number].as_py() for k, v in own.grouping.names.columns().items()}
    for name in ("concept_name", "name_id", "name_source", "name_url", "other_names", "supports"):
        column = pa.array(
            [head[name] for head in heads], pa.int64() if name == "supports" else TEXT
        )
        table = table.set_column(table.column_names.index(name), name, column.take(concept))
    return table


def _same_concept(context: Context, own: ListConcepts, genes: list[str]) -> int:
    concepts, ids = own.grouping.genes, own.grouping.names.terms["pathway_id"].to_pylist()
    listed = pc.is_in(own.gene_names, pa.array(genes, TEXT)).to_numpy(zero_copy_only=False)
    shared = concepts.keep(listed).sizes
    same = 2 * shared >= np.minimum(concepts.sizes, len(genes))
    numbers = context.atlas.numbers(genes)
    for concept in np.flatnonzero(same):
        named = np.isin(numbers, context.genes_of(ids[concept]))
        same[concept] = named.sum() >= GOOD_PART * len(genes)
    return int((shared * same).argmax()) if same.any() else -1
