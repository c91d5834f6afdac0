"""Columns of result tables as the browser takes them: arrays, with numbers for names."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT
from pathdistill.analysis.concepts.concept import Concept, Evidence
from pathdistill.methods.arrays import Floats, Ints
from pathdistill.wording import differing_parts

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
    "by_neighbours": "byNeighbours",
}
_LEADING_DRIVERS = 30
_BEST_ROWS = 50
_LONGEST_LABEL = 24  # letters
_OF_CONCEPTS = {name: name for name in ("number", "name", "test", "direction", "cause")} | {
    "other_names": "otherNames"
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

    def test(self, table: pa.Table) -> Block:
        return {
            "pathway": self.pathway_numbers(table["pathway_id"]),
            **_columns(table, _OF_TESTS),
            "logQ": logarithms(table["q_value"].to_numpy()),
        }

    def test_with_genes(self, table: pa.Table, room: float = np.inf) -> Block:
        """A long list drives each pathway by hundreds of genes. If their text exceeds the `room`,
        only the best and the significant rows keep theirs, and then only the leading ones."""
        genes = as_text(table["genes"])
        lengths = pc.binary_length(genes).to_numpy()
        kept = np.ones(len(table), bool)
        if lengths.sum() > room:
            kept = table["significant"].to_numpy() | (np.arange(len(table)) < _BEST_ROWS)
        most = _LEADING_DRIVERS if lengths[kept].sum() > room else None
        cells = gene_cells(genes.filter(kept), most)
        sizes, is_cut = np.zeros(len(table), np.intp), ~kept & (lengths > 0)
        sizes[kept] = cells.sizes
        if most:
            is_cut[kept] = pc.count_substring(genes.filter(kept), ";").to_numpy() >= most
        genes = self._compact(cells._replace(sizes=sizes))
        return self.test(table) | {"genes": genes, "isCut": is_cut}

    def groups(self, rows: pa.Table, tests: pa.Table) -> Block:
        """A grouping of the papers, from `consolidations`: only which pathways go together."""
        _, first, sizes = np.unique(rows["concept"].to_numpy(), True, return_counts=True)
        places = pc.index_in(rows["pathway_id"], as_text(tests["pathway_id"])).to_numpy()
        return {
            "groups": {"sizes": sizes, "values": places},
            "interactions": rows["interactions"].to_numpy()[first].astype(np.float64),
            "connectivityP": rows["connectivity_p"].to_numpy()[first].astype(np.float64),
        }

    def concepts(self, concepts: Sequence[Concept], evidence: Evidence) -> Block:
        """Each one's pathways are rows of the tests' tables, and so is the term that names it."""
        rows, terms = {}, np.zeros(len(concepts), np.intp)
        for test, table in evidence.tables.items():
            ids = as_text(table["pathway_id"])
            filed = [each.pathways.get(test, []) for each in concepts]
            places = pc.index_in(pa.array(chain(*filed), TEXT), ids).to_numpy()
            rows[test] = {"sizes": np.array(list(map(len, filed)), np.intp), "values": places}
            own = [at for at, each in enumerate(concepts) if each.test == test]
            terms[own] = pc.index_in(
                pa.array([concepts[at].term for at in own], TEXT), ids
            ).to_numpy()
        facts = {
            key: [getattr(each, name) for each in concepts] for name, key in _OF_CONCEPTS.items()
        }
        genes = pa.array([gene for each in concepts for gene in each.genes], TEXT)
        return {
            **facts,
            "interactions": np.array([each.interactions for each in concepts], np.float64),
            "connectivityP": np.array([each.connectivity_p for each in concepts], np.float64),
            "term": terms,
            "rows": rows,
            "genes": {
                "sizes": np.array([len(each.genes) for each in concepts], np.intp),
                "values": self.gene_numbers(genes),
            },
        }

    def pathway_numbers(self, ids: Any) -> Ints:
        return pc.index_in(as_text(ids), self._pathway_ids).to_numpy()

    def gene_numbers(self, genes: Any) -> Ints:
        return np.fromiter(map(self._genes.__getitem__, genes.to_pylist()), np.intp, len(genes))

    def _compact(self, cells: GeneCells) -> Block:
        """Rows of genes as places in a short `vocabulary`, in which the commonest come first."""
        sizes, places, genes = cells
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


def logarithms(q_values: Floats) -> Floats:
    return np.log10(np.maximum(q_values, 5e-324))


def short_labels(names: list[str]) -> list[str]:
    """For the columns of a figure."""
    return differing_parts(names) if max(map(len, names), default=0) > _LONGEST_LABEL else names


def _columns(table: pa.Table, names: dict[str, str]) -> Block:
    present = {key: table[name] for name, key in names.items() if name in table.column_names}
    return {k: c.to_pylist() if c.type == TEXT else c.to_numpy() for k, c in present.items()}


def repeating(texts: Any) -> Block:
    """A column that has few distinct texts."""
    encoded = as_text(texts).dictionary_encode()
    return {"texts": encoded.dictionary.to_pylist(), "places": encoded.indices.to_numpy()}


def web_addresses(urls: list[str], ids: list[str]) -> Block:
    """With a mark in place of the id, a database's addresses are all alike."""
    marked = [
        "\0".join(url.rsplit(id_, 1)) if id_ else url for id_, url in zip(ids, urls, strict=True)
    ]
    column = repeating(pa.array(marked, TEXT))
    return column | {"texts": [url if _WEB_ADDRESS.match(url) else "" for url in column["texts"]]}


def as_text(column: Any) -> pa.Array:
    array = pa.array(column, TEXT) if isinstance(column, pd.Series) else column
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def distinct(column: pd.Series) -> pa.Array:
    return pa.array(column, TEXT).unique()


def gene_cells(column: Any, most: int | None = None) -> GeneCells:
    text = as_text(column)
    lists = pc.split_pattern(pc.if_else(pc.equal(text, ""), None, text), ";")  # "" holds no gene
    lists = pc.list_slice(lists, 0, most) if most and len(lists) else lists
    encoded = lists.flatten().dictionary_encode()
    sizes = pc.list_value_length(lists).fill_null(0).to_numpy()
    return GeneCells(sizes, encoded.indices.to_numpy(), encoded.dictionary)
