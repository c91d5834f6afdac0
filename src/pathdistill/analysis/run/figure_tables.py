"""The tables that figures and exports are drawn from, so that a result needs no reference."""

from collections.abc import Mapping, Set

import numpy as np
import pandas as pd
import pyarrow as pa

from pathdistill.analysis.columns import TEXT, joined
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.whole_table import WholeTable
from pathdistill.inputs.query import GeneList
from pathdistill.methods.arrays import Floats
from pathdistill.reference.atlas import Atlas
from pathdistill.reference.loading import ReferenceData


def effects(gene_list: GeneList) -> pa.Table | None:
    if gene_list.effects is None:
        return None
    own = gene_list.effects[gene_list.effects.index.isin(gene_list.genes)]
    return _by_gene(own.sort_index(), "effect")


def scores(whole_table: WholeTable) -> pa.Table:
    return _by_gene(whole_table.ranking.scores.sort_index(), "score")


def _by_gene(values: pd.Series, name: str) -> pa.Table:
    genes = pa.array(values.index.tolist(), TEXT)
    return pa.table({"gene": genes, name: values.to_numpy(np.float64)})


def pathways(context: Context) -> pa.Table:
    atlas = context.atlas
    table = atlas.labels.append_column("genes", joined(atlas.pathways, atlas.names))
    return table.append_column("in_trees", [context.core_rows >= 0])


def trees(by_method: Mapping[str, Floats]) -> pa.Table:
    merges = np.vstack([np.zeros((0, 4)), *by_method.values()])
    left, right, _, leaves = merges.astype(np.intp).T
    methods = pa.array([by for by, tree in by_method.items() for _ in tree], TEXT)
    columns = {"left": left, "right": right, "height": merges[:, 2], "count": leaves}
    return pa.table({"method": methods, **columns})


def interactions(atlas: Atlas, listed: Set[str]) -> pa.Table:
    a = b = np.zeros(0, dtype=np.intp)
    if atlas.network:
        genes = atlas.numbers(listed)
        edges = atlas.network.among(genes)
        once = edges.owners < edges.members
        a, b = genes[edges.owners[once]], genes[edges.members[once]]
    return pa.table({"gene_a": atlas.names.take(a), "gene_b": atlas.names.take(b)})


def background(genes: Set[str], data: ReferenceData) -> pa.Table:
    symbols = sorted(genes)
    ids = pa.array(data.gene_ids(symbols), TEXT)
    return pa.table({"gene": pa.array(symbols, TEXT), "hgnc_id": ids})


def expression(values: pd.DataFrame, listed: Set[str]) -> pa.Table:
    rows = values[values.index.isin(listed)].sort_index()
    columns = [pa.array(rows.index.tolist(), TEXT), *rows.to_numpy(np.float64).T]
    return pa.table(columns, names=["gene", *map(str, rows.columns)])
