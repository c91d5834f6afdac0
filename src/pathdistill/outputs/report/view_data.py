"""What the views and figures are drawn from: a result in blocks, which frontend/model reads.

Block 0 describes the study. Each later block is a page: the lists and the ranking of one origin.
Tables are stored by column, with genes and pathways as their places in the study's lists of them.
Nothing is cut short or rounded here.
"""

from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT, significant_rows, to_arrow
from pathdistill.options import ARGUMENT_LABELS, OPTIONS
from pathdistill.outputs.report.view_columns import (
    Block,
    Encoder,
    GeneCells,
    as_text,
    distinct,
    gene_cells,
    web_addresses,
)
from pathdistill.outputs.report.view_text import groupings, results_by_origin
from pathdistill.results.by_list import ByList
from pathdistill.results.tables import ResultTables

LABELS = {name: option.label for name, option in OPTIONS.items()} | ARGUMENT_LABELS
_SPLIT_BY_LIST = (
    *("genes", "effects", "enrichment", "concepts", "consolidations", "network"),
    *("network_concepts", "rank", "rank_concepts", "scores"),
)


def title(record: dict[str, Any]) -> str:
    inputs = {
        role: [e["name"] for e in record["inputs"] if e["role"] == role]
        for role in ("genes", "matrix")
    }
    names = inputs["genes"] or inputs["matrix"]
    if len(names) == 1 and names[0]:
        return names[0]
    origins = {each["origin"] for each in record["lists"]}
    return f"{len(origins)} gene lists" if len(origins) > 1 else "Gene list"


def pages(record: dict[str, Any]) -> dict[str, list[int]]:
    """The numbers of each origin's lists."""
    lists = defaultdict(list)
    for number, each in enumerate(record["lists"]):
        lists[each["origin"]].append(number)
    return dict(lists)


class ViewData:
    def __init__(self, tables: ResultTables) -> None:
        self._tables = tables
        self._pathways = to_arrow(tables.pathways).combine_chunks()
        self._rows = {name: ByList(getattr(tables, name)) for name in _SPLIT_BY_LIST}
        self._pages = pages(tables.record)
        self.blocks = 1 + len(self._pages)

    def block(self, number: int) -> Block:
        return self._page(list(self._pages)[number - 1]) if number else self._study()

    @cached_property
    def _tested(self) -> pa.Array:
        tests = [t for t in (self._tables.enrichment, self._tables.rank) if t is not None]
        tested = pa.concat_arrays([distinct(table["pathway_id"]) for table in tests])
        return pc.is_in(self._pathways["pathway_id"], tested).combine_chunks()

    @cached_property
    def _members(self) -> GeneCells:
        """The genes of each pathway that was tested."""
        return gene_cells(pc.if_else(self._tested, self._pathways["genes"], ""))

    @cached_property
    def _genes(self) -> pa.Array:
        """Every gene that a block names, in order."""
        tables = self._tables
        columns = [
            (tables.genes, "gene"),
            (tables.scores, "gene"),
            (tables.concepts, "concept_genes"),
        ]
        if tables.scores is None:  # as in a result saved by 0.1.0
            columns.append((tables.rank, "genes"))
        named = [gene_cells(distinct(t[name])).genes for t, name in columns if t is not None]
        return pa.concat_arrays([self._members.genes, *named]).unique().sort()

    @cached_property
    def _background(self) -> set[str] | None:
        background = self._tables.background
        return None if background is None else set(background["gene"].tolist())

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._genes, as_text(self._pathways["pathway_id"]))

    def _study(self) -> Block:
        tables, record = self._tables, self._tables.record
        ranked = {each["name"] for each in record["rankings"]}
        ends = ("gene_a", "gene_b")
        return {
            "title": title(record),
            "record": record,
            "labels": LABELS,
            "hasLists": tables.enrichment is not None,
            "hasEntries": tables.genes is not None,
            "pages": [
                {"name": name, "lists": lists, "ranked": name in ranked}
                for name, lists in self._pages.items()
            ],
            "firstPage": first_page(record),
            "genes": self._genes.to_pylist(),
            "geneIds": self._gene_ids(),
            **self._pathway_facts(),
            "trees": {
                method: {name: tree[name].to_numpy() for name in ("left", "right", "height")}
                for method, tree in (
                    () if tables.trees is None else tables.trees.groupby("method", sort=False)
                )
            },
            "interactions": [
                []
                if tables.interactions is None
                else self._encoder.gene_numbers(as_text(tables.interactions[end]))
                for end in ends
            ],
            "groupings": groupings(tables),
            "comparison": None if tables.comparison is None else self._comparison(),
            "expression": None if tables.expression is None else _expression(tables.expression),
        }

    def _gene_ids(self) -> list[str | None]:
        background = self._tables.background
        if background is None:
            return []
        places = pc.index_in(self._genes, as_text(background["gene"]))
        return as_text(background["hgnc_id"]).take(places).to_pylist()

    def _pathway_facts(self) -> Block:
        table, members = self._pathways, self._encoder.numbered(self._members)
        ids, in_trees = table["pathway_id"].to_pylist(), table["in_trees"].to_numpy()
        # In order, each gene is stored as its gap from the one before, which is a small number.
        starts = np.repeat(np.arange(len(table)) * len(self._genes), members["sizes"])
        genes = np.sort(starts + members["values"]) - starts
        gaps = np.where(np.diff(starts, prepend=-1) > 0, genes, np.diff(genes, prepend=0))
        return {
            "pathways": {
                "id": ids,
                "name": table["name"].to_pylist(),
                "source": table["source"].to_pylist(),
                # With a mark in place of the id, a database's addresses are all alike.
                "url": [
                    url.replace(id_, "\0", 1) if url and id_ else url
                    for id_, url in zip(ids, web_addresses(table["url"]), strict=True)
                ],
                "tested": self._tested.to_numpy(zero_copy_only=False),
                "total": pc.count_substring(table["genes"], ";").to_numpy()
                + pc.not_equal(table["genes"], "").to_numpy(),
                "leaf": np.cumsum(in_trees) * in_trees,  # from 1, or 0 if it is in no tree
            },
            "memberGaps": {"sizes": members["sizes"], "values": gaps},
        }

    def _comparison(self) -> Block:
        tables, keys = self._tables, ["list", "pathway_id"]
        cells, shared = tables.comparison, tables.shared_concepts
        own = tables.concepts.drop_duplicates(["list", "concept"]).set_index(["list", "concept"])
        own = own.reindex(pd.MultiIndex.from_frame(cells[["list", "own_concept"]]))
        hits = significant_rows(tables.enrichment)[[*keys, "genes"]]
        hits_by_list = hits["list"].value_counts()
        if cells["own_concept"].any():
            genes = cells.assign(genes=own["concept_genes"].to_numpy()).query("own_concept > 0")
        else:  # the lists were grouped again since
            genes = hits.merge(shared[["pathway_id", "concept"]])
        first = np.unique(shared["concept"], return_index=True)[1]
        names = [each["name"] for each in tables.record["lists"]]
        return {
            "names": shared["concept_name"].iloc[first].tolist(),
            "hitsByList": hits_by_list.reindex(names, fill_value=0).to_numpy(),
            "members": {
                "sizes": np.diff(first, append=len(shared)),
                "values": self._encoder.pathway_numbers(as_text(shared["pathway_id"])),
            },
            "significantIn": shared["significant_in"].tolist()
            if "significant_in" in shared
            else [],
            "genes": self._encoder.unions(
                genes["concept"].to_numpy() - 1, as_text(genes["genes"]), len(first)
            ),
            "cells": {
                "list": pd.Index(names).get_indexer(cells["list"]),
                "concept": cells["concept"].to_numpy(),
                "hits": cells["significant_pathways"].to_numpy(),
                "own": cells["own_concept"].to_numpy(),
                "givesName": own["concept_name"].to_numpy() == cells["concept_name"].to_numpy(),
                **self._encoder.test(to_arrow(cells), with_genes=True),
            },
        }

    def _page(self, origin: str) -> Block:
        lists = self._tables.record["lists"]
        return {
            "lists": [self._list(lists[number]["name"]) for number in self._pages[origin]],
            "rank": self._rank(origin),
            "results": self._results[origin],
        }

    @cached_property
    def _results(self) -> dict[str, str]:
        return results_by_origin(self._tables)

    def _list(self, name: str) -> Block:
        rows = {table: by_list.get(name) for table, by_list in self._rows.items()}
        entries, enrichment, network = rows["genes"], rows["enrichment"], rows["network"]
        genes = self._list_genes(entries, enrichment)
        stored = {"own": rows["concepts"]}
        for method in self._tables.record["groupings"]:
            if (others := rows["consolidations"]) and method != self._tables.record["options"][
                "method"
            ]:
                stored[method] = others.filter(pc.equal(others["method"], method))
        effects = rows["effects"]
        return {
            "genes": self._encoder.gene_numbers(genes),
            "effects": effects
            and effects["effect"].take(pc.index_in(genes, as_text(effects["gene"]))).to_numpy(),
            "entries": entries
            and {c: entries[c].to_pylist() for c in entries.column_names if c != "list"},
            # A row's genes are its pathway's list genes, unless another tool chose them.
            "enrichment": enrichment and self._encoder.test(enrichment, with_genes=entries is None),
            "groupings": {
                key: self._encoder.concepts(table, enrichment) for key, table in stored.items()
            },
            "network": network and self._encoder.test(network, with_genes=True),
            "networkConcepts": self._encoder.concepts(rows["network_concepts"], network),
        }

    def _list_genes(self, entries: pa.Table | None, enrichment: pa.Table | None) -> pa.Array:
        if entries is None:
            return gene_cells(
                enrichment["genes"] if enrichment else pa.array([], TEXT)
            ).genes.sort()
        inside = entries.filter(pc.not_equal(entries["status"], "outside_background"))["gene"]
        genes = gene_cells(inside).genes.sort()
        if self._background is None:
            return genes
        return pa.array([gene for gene in genes.to_pylist() if gene in self._background], TEXT)

    def _rank(self, origin: str) -> Block | None:
        ranking = next((r for r in self._tables.record["rankings"] if r["name"] == origin), None)
        tests, scores = self._rows["rank"].get(origin), self._rows["scores"].get(origin)
        if ranking is None or tests is None:
            return None
        scores = scores and scores.sort_by([("score", "descending")])
        return {
            "ranking": ranking,
            "tests": self._encoder.test(tests, with_genes=True)
            | {"score": tests["score"].to_numpy()},
            "concepts": self._encoder.concepts(self._rows["rank_concepts"].get(origin), tests),
            "scores": scores
            and {
                "gene": self._encoder.gene_numbers(scores["gene"]),
                "score": scores["score"].to_numpy(),
            },
        }


def first_page(record: dict[str, Any]) -> int:
    """The first that holds a list with no problem."""
    usable = [
        any(not record["lists"][n]["problem"] for n in each) for each in pages(record).values()
    ]
    return usable.index(True)


def _expression(table: pd.DataFrame) -> Block:
    return {
        "samples": table.columns[1:].tolist(),
        "genes": table.iloc[:, 0].tolist(),
        "values": table.iloc[:, 1:].to_numpy(np.float64).ravel(),
    }
