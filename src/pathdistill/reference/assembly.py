"""Joins gene sets and a network into the arrays of an atlas."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.errors import InputError
from pathdistill.methods.arrays import Sets, distinct_pairs, offsets, undirected
from pathdistill.reference.atlas import Network
from pathdistill.reference.contents import LABELS, Members, NetworkPairs, SourceSets
from pathdistill.reference.members import MemberFinder
from pathdistill.reference.pooling import Pathway, pool
from pathdistill.store.genes import GeneTable


def pooled(sources: Sequence[SourceSets], finder: MemberFinder) -> tuple[pa.Table, Sets]:
    """The labels and genes of all pathways that have a gene, sorted by their unique ids."""
    each = [gene_sets(source, finder) for source in sources]
    labels = pa.concat_tables([source.labels for source in sources]).combine_chunks()
    own = [source.source for source in sources if not source.members.species]
    # Different databases hold no copies of each other's pathways, but a user's files may.
    may_repeat = (own and len(sources) > 1) or len(labels["pathway_id"].unique()) < len(labels)
    if may_repeat:
        pathways = pool([_pathways(s, sets) for s, sets in zip(sources, each, strict=True)])
        columns = [[getattr(p, name) for p in pathways] for name in LABELS.names]
        genes = Sets.of([pathway.genes for pathway in pathways], len(finder.symbols))
        return pa.table(columns, schema=LABELS), genes
    sizes = np.concatenate([sets.sizes for sets in each])
    members = np.concatenate([sets.members for sets in each])
    order = pc.sort_indices(labels["pathway_id"]).to_numpy().astype(np.intp)
    order = order[sizes[order] > 0]
    return labels.take(order), Sets(offsets(sizes), members, len(finder.symbols)).take(order)


def gene_sets(source: SourceSets, finder: MemberFinder) -> Sets:
    genes = finder.find(source.members, source.source)
    owners = np.repeat(np.arange(len(source.sizes)), np.diff(genes.starts[offsets(source.sizes)]))
    return distinct_pairs(owners, genes.members, (len(source.sizes), genes.width))


def network(pairs: NetworkPairs, finder: MemberFinder) -> Network:
    genes = finder.find(pairs.nodes, pairs.name)
    distinct = pairs.a != pairs.b  # a node's own orthologs do not interact
    first = genes.take(pairs.a[distinct].astype(np.intp))
    second = genes.take(pairs.b[distinct].astype(np.intp)[first.owners])
    neighbours = undirected(first.members[second.owners], second.members, genes.width)
    if not len(neighbours.members):
        raise InputError(f"The network {pairs.name} has no edge between two different known genes.")
    return Network(pairs.name, neighbours)


def names_in(members: Members, genes: GeneTable) -> set[str]:
    """For matching as is: text as it is written, and numbered genes by their symbols."""
    distinct = members.values.unique()
    if not members.species:
        return set(distinct.to_pylist())
    rows = genes.rows_of(distinct)
    return {genes.symbols[row] for row in rows[rows >= 0]}


def _pathways(source: SourceSets, sets: Sets) -> list[Pathway]:
    rows = zip(*source.labels.to_pydict().values(), strict=True)
    return [
        Pathway(pathway_id, name, origin, url, sets[index], not source.members.species)
        for index, (pathway_id, name, origin, url) in enumerate(rows)
    ]
