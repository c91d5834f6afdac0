"""Columns of result tables as the browser takes them: arrays, with numbers for names."""

import re
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT
from pathdistill.methods.arrays import Ints

Block: TypeAlias = dict[str, Any]

_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
# The columns that go to the browser as they are, under its names for them.
_OF_TESTS = {
    "size": "size",
    "overlap": "overlap",
    "fold_enrichment": "fold",
    "z": "z",
    "normalized_score": "nes",
    "direction": "direction",
    "log10_p": "logP",
    "significant": "significant",
    "links": "routes",
}
_OF_CONCEPTS = {
    "direction": "direction",
    "interactions": "interactions",
    "connectivity_p": "connectivityP",
    "supports": "supports",
    "few_genes": "fewGenes",
}


class GeneCells(NamedTuple):
    """A column in which each cell holds several genes."""

    sizes: Ints  # of each cell
    places: Ints  # in `genes`, for all the cells end to end
    genes: pa.Array


class Encoder:
    """Numbers genes and pathways by their places in the study's lists of them."""

    def __init__(self, genes: pa.Array, pathway_ids: pa.Array) -> None:
        self._genes = {gene: number for number, gene in enumerate(genes.to_pylist())}
        self._pathway_ids = pathway_ids

    def test(self, table: pa.Table, with_genes: bool) -> Block:
        return {
            "pathway": self.pathway_numbers(table["pathway_id"]),
            **_columns(table, _OF_TESTS),
            "logQ": np.log10(np.maximum(table["q_value"].to_numpy(), 5e-324)),
            "genes": self._compact(table["genes"]) if with_genes else None,
        }

    def concepts(self, table: pa.Table | None, tests: pa.Table | None) -> Block | None:
        """Each concept's rows of `tests`, and the facts that `table` repeats on all of them."""
        table = table and table.filter(pc.greater(table["concept"], 0))  # 0 is for those in none
        if not table or not tests:
            return None
        first = np.unique(table["concept"].to_numpy(), return_index=True)[1]
        heads = table.take(first)
        rows = pc.index_in(table["pathway_id"], as_text(tests["pathway_id"]))
        return {
            "rows": {"sizes": np.diff(first, append=len(table)), "values": rows.to_numpy()},
            "genes": self.numbered(gene_cells(heads["concept_genes"])),
            **_columns(heads, _OF_CONCEPTS),
            **({} if _has_plain_names(heads) else _naming(heads)),
        }

    def pathway_numbers(self, ids: Any) -> Ints:
        return pc.index_in(as_text(ids), self._pathway_ids).to_numpy()

    def gene_numbers(self, genes: Any) -> Ints:
        return np.array([self._genes[gene] for gene in genes.to_pylist()], np.intp)

    def _compact(self, column: pa.ChunkedArray) -> Block:
        """Rows of genes as places in a short `vocabulary`, in which the commonest come first."""
        sizes, places, genes = gene_cells(column)
        order = np.argsort(-np.bincount(places), kind="stable")
        vocabulary = self.gene_numbers(genes)[order]
        return {"sizes": sizes, "values": np.argsort(order)[places], "vocabulary": vocabulary}

    def numbered(self, column: GeneCells) -> Block:
        return {"sizes": column.sizes, "values": self.gene_numbers(column.genes)[column.places]}

    def unions(self, groups: Ints, genes: pa.Array, count: int) -> Block:
        """The genes of each group's rows, those in most rows first, and then as they come."""
        numbered, width = self.numbered(gene_cells(genes)), max(len(self._genes), 1)
        keys = np.repeat(groups, numbered["sizes"]) * width + numbered["values"]
        keys, first, times = np.unique(keys, return_index=True, return_counts=True)
        owners, values = np.divmod(keys[np.lexsort((first, -times, keys // width))], width)
        return {"sizes": np.bincount(owners, minlength=count), "values": values}


def _has_plain_names(heads: pa.Table) -> bool:
    """Whether the browser can name the concepts itself, after their first pathways."""
    is_plain = "method" in heads.column_names and heads["method"][0].as_py() in (
        "enrichment",
        "weighted",
    )
    return is_plain and heads["name_id"].equals(heads["pathway_id"])


def _naming(heads: pa.Table) -> Block:
    names = {"concept_name": "name", "name_id": "nameId", "name_source": "nameSource"}
    columns = _columns(heads, names | {"other_names": "otherNames"})
    return columns | {"nameUrl": web_addresses(heads["name_url"])}


def _columns(table: pa.Table, names: dict[str, str]) -> Block:
    present = {key: table[name] for name, key in names.items() if name in table.column_names}
    return {k: c.to_pylist() if c.type == TEXT else c.to_numpy() for k, c in present.items()}


def web_addresses(column: pa.ChunkedArray) -> list[str]:
    return [url if _WEB_ADDRESS.match(url) else "" for url in column.to_pylist()]


def as_text(column: Any) -> pa.Array:
    array = pa.array(column, TEXT) if isinstance(column, pd.Series) else column
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def distinct(column: pd.Series) -> pa.Array:
    return pa.array(column, TEXT).unique()


def gene_cells(column: Any) -> GeneCells:
    text = as_text(column)
    lists = pc.split_pattern(pc.if_else(pc.equal(text, ""), None, text), ";")  # "" holds no gene
    encoded = lists.flatten().dictionary_encode()
    return GeneCells(
        np.diff(lists.offsets.to_numpy()), encoded.indices.to_numpy(), encoded.dictionary
    )
