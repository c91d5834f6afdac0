"""What the views and figures are drawn from: a result in blocks, which frontend/model reads.

Block 0 describes the study. Each later block is a page: the lists and the ranking of one origin.
Tables are stored by column, with genes and pathways as their places in the study's lists of them.
Nothing is rounded here.
"""

from collections import defaultdict
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT, to_arrow
from pathdistill.analysis.run.record import ListRecord, Record
from pathdistill.options import ARGUMENT_LABELS, OPTIONS
from pathdistill.outputs.file_names import numbered_labels
from pathdistill.outputs.report.view_columns import (
    Block,
    Encoder,
    GeneCells,
    as_text,
    distinct,
    gene_cells,
    logarithms,
    repeating,
    short_labels,
    web_addresses,
)
from pathdistill.outputs.report.view_groupings import groupings
from pathdistill.outputs.report.view_samples import sample_matrices
from pathdistill.outputs.text.methods_text import CAUSELESS_KINDS
from pathdistill.results.concepts import Answers, ListReader
from pathdistill.results.regrouping import answers_by
from pathdistill.results.tables import ResultTables
from pathdistill.wording import direction_words

LABELS = {name: option.label for name, option in OPTIONS.items()} | ARGUMENT_LABELS
_OF_GROUPS = ["concept", "pathway_id", "interactions", "connectivity_p"]
_CAUSES_WITH_GENES = 12
_ROOM_FOR_DRIVERS = 2_400_000  # letters, for all the network and whole-table tests together


def title(record: Record) -> str:
    inputs = {
        role: [e["name"] for e in record["inputs"] if e["role"] == role]
        for role in ("genes", "matrix")
    }
    names = inputs["genes"] or inputs["matrix"]
    if len(names) == 1 and names[0]:
        return names[0]
    origins = {each["origin"] for each in record["lists"]}
    return f"{len(origins)} gene lists" if len(origins) > 1 else "Gene list"


def pages(record: Record) -> dict[str, list[int]]:
    """The numbers of each origin's lists."""
    lists = defaultdict(list)
    for number, each in enumerate(record["lists"]):
        lists[each["origin"]].append(number)
    return dict(lists)


class ViewData:
    def __init__(self, tables: ResultTables, own_grouping_only: bool = False) -> None:
        self._tables, self._own_grouping_only = tables, own_grouping_only
        self._pathways = to_arrow(tables.pathways).combine_chunks()
        self._reader = ListReader(vars(tables))
        self._pages = pages(tables.record)
        self.blocks = 1 + len(self._pages)
        tests = len(tables.record["lists"]) + len(tables.record["rankings"])
        self._room = _ROOM_FOR_DRIVERS / tests

    def block(self, number: int) -> Block:
        return self._page(list(self._pages)[number - 1]) if number else self._study()

    @cached_property
    def _tested(self) -> pa.Array:
        tests = [t for t in (self._tables.enrichment, self._tables.rank) if t is not None]
        tested = pa.chunked_array([distinct(t["pathway_id"]) for t in tests], TEXT).unique()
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
            (tables.summary, "concept_genes"),
            (tables.members, "gene"),
            (tables.footprints, "gene"),
        ]
        if tables.scores is None:  # as in a result saved by 0.1.0
            columns.append((tables.rank, "genes"))
        named = [gene_cells(distinct(t[name])).genes for t, name in columns if t is not None]
        return pa.concat_arrays([self._members.genes, *named]).unique().sort()

    @cached_property
    def _groupings(self) -> list[Block]:
        return groupings(self._tables, self._own_grouping_only)

    @cached_property
    def _other_answers(self) -> dict[str, Answers]:
        """Of the groupings whose concepts do not follow from their pathways alone."""
        result, record = vars(self._tables), self._tables.record
        return {
            method: answers_by(result, record["options"] | {"method": method})
            for method in self._other_methods
            if method == "themes" or method in record["edited"]
        }

    @cached_property
    def _other_methods(self) -> list[str]:
        return [each["method"] for each in self._groupings[1:] if not each["cut"]]

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._genes, as_text(self._pathways["pathway_id"]))

    def _study(self) -> Block:
        tables, record = self._tables, self._tables.record
        ends = ("gene_a", "gene_b")
        return {
            "title": title(record),
            "record": record | {"lists": list(map(_without_genes, record["lists"]))},
            "labels": LABELS,
            "hasLists": tables.enrichment is not None,
            "hasEntries": tables.genes is not None,
            "pages": self._page_facts(),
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
            "groupings": self._groupings,
            "comparison": None if tables.comparison is None else self._comparison(),
            "cellTypes": None if tables.cell_types is None else _cell_types(tables.cell_types),
            "matrices": sample_matrices(tables, self._encoder),
        }

    def _page_facts(self) -> list[Block]:
        record, names = self._tables.record, list(self._pages)
        ranked = {each["name"] for each in record["rankings"]}
        firsts = [record["lists"][lists[0]] for lists in self._pages.values()]
        return [
            {
                "name": name,
                "label": label,
                "fileLabel": file_label,
                "lists": self._pages[name],
                "ranked": name in ranked,
                "isCauseless": first["kind"] in CAUSELESS_KINDS,
                "words": direction_words(first["kind"]),
                "causes": self._causes(first["name"]),
            }
            for name, label, file_label, first in zip(
                names, short_labels(names), numbered_labels(names), firsts, strict=True
            )
        ]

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
                "source": repeating(table["source"]),
                "url": web_addresses(table["url"].to_pylist(), ids),
                "tested": self._tested.to_numpy(zero_copy_only=False),
                "total": pc.count_substring(table["genes"], ";").to_numpy()
                + pc.not_equal(table["genes"], "").to_numpy(),
                "leaf": np.cumsum(in_trees) * in_trees,  # from 1, or 0 if it is in no tree
            },
            "memberGaps": {"sizes": members["sizes"], "values": gaps},
        }

    def _causes(self, name: str) -> Block | None:
        """Those of the origin of a list."""
        if (causes := self._reader.rows("causes", name)) is None:
            return None
        texts = causes["genes"][: max(_CAUSES_WITH_GENES, pc.sum(causes["called"]).as_py())]
        genes: list[list[str]] = [text.split(";") if text else [] for text in texts.to_pylist()]
        facts = causes.select(["cause", "direction", "score", "called", "alike"]).to_pydict()
        return facts | {"genes": genes + [[]] * (len(causes) - len(genes))}

    def _comparison(self) -> Block:
        tables = self._tables
        cells, shared = tables.comparison, tables.shared_concepts
        own = tables.summary.set_index(["list", "concept"])
        own = own.reindex(pd.MultiIndex.from_frame(cells[["list", "own_concept"]]))
        genes = cells.assign(
            genes=own["concept_genes"].fillna(cells["genes"].set_axis(own.index)).to_numpy()
        )
        genes = genes[(cells["own_concept"] > 0) | ~cells["own_concept"].any()]
        first = np.unique(shared["concept"], return_index=True)[1]
        names = [each["name"] for each in tables.record["lists"]]
        hits = [self._reader.rows("enrichment", name) for name in names]
        return {
            "names": shared["concept_name"].iloc[first].tolist(),
            "hitsByList": [pc.sum(rows["significant"]).as_py() if rows else 0 for rows in hits],
            "members": {
                "sizes": np.diff(first, append=len(shared)),
                "values": self._encoder.pathway_numbers(as_text(shared["pathway_id"])),
            },
            "significantIn": shared["significant_in"].tolist(),
            "genes": self._encoder.unions(
                genes["concept"].to_numpy() - 1, as_text(genes["genes"]), len(first)
            ),
            "cells": {
                "list": pd.Index(names).get_indexer(cells["list"]),
                "concept": cells["concept"].to_numpy(),
                "own": cells["own_concept"].to_numpy(),
                **self._encoder.test(to_arrow(cells)),
            },
        }

    def _page(self, origin: str) -> Block:
        names = [self._tables.record["lists"][number]["name"] for number in self._pages[origin]]
        footprints = self._reader.rows("footprints", names[0])
        return {
            "lists": list(map(self._list, names)),
            "rank": self._rank(origin, names[0]),
            "footprints": footprints
            and {
                "cause": footprints["cause"].to_pylist(),
                "gene": self._encoder.gene_numbers(footprints["gene"]),
                **{name: footprints[name].to_numpy() for name in ("weight", "effect")},
            },
        }

    def _list(self, name: str) -> Block:
        reader, encoder = self._reader, self._encoder
        entries, members, enrichment, network = (
            reader.rows(table, name) for table in ("genes", "members", "enrichment", "network")
        )
        stored = self._stored_groupings(name, enrichment) if name in reader.lists else {}
        has_effects = reader.rows("effects", name) is not None
        return {
            "genes": encoder.gene_numbers(members["gene"]) if members else [],
            "effects": members["effect"].to_numpy() if members and has_effects else None,
            "entries": entries and entries.to_pydict(),
            # A row's genes are its pathway's list genes, unless another tool chose them.
            "enrichment": enrichment
            and (encoder.test(enrichment) if entries else encoder.test_with_genes(enrichment)),
            "network": network and encoder.test_with_genes(network, self._room),
            "groupings": stored,
        }

    def _stored_groupings(self, name: str, enrichment: pa.Table) -> Block:
        reader, encoder = self._reader, self._encoder
        stored = {"own": encoder.concepts(reader.concepts(name), reader.evidence(name))}
        for method in self._other_methods:
            if method in self._other_answers:
                stored[method] = encoder.concepts(*self._other_answers[method][name])
            elif rows := reader.rows("consolidations", name):
                rows = rows.select(_OF_GROUPS).filter(pc.equal(rows["method"], method))
                stored[method] = encoder.groups(rows, enrichment)
        return stored

    def _rank(self, origin: str, name: str) -> Block | None:
        ranking = next((r for r in self._tables.record["rankings"] if r["name"] == origin), None)
        tests, scores = self._reader.rows("rank", name), self._reader.rows("scores", name)
        if ranking is None or tests is None:
            return None
        scores = scores and scores.sort_by([("score", "descending")])
        return {
            "ranking": ranking,
            "tests": self._encoder.test_with_genes(tests, self._room)
            | {"score": tests["score"].to_numpy()},
            "scores": scores
            and {
                "gene": self._encoder.gene_numbers(scores["gene"]),
                "score": scores["score"].to_numpy(),
            },
        }


def first_page(record: Record) -> int:
    """The first that holds a list with no problem."""
    usable = [
        any(not record["lists"][n]["problem"] for n in each) for each in pages(record).values()
    ]
    return usable.index(True)


def _without_genes(facts: ListRecord) -> dict[str, Any]:
    return {key: value for key, value in facts.items() if key != "missing_from_network"}


def _cell_types(table: pd.DataFrame) -> Block:
    return {
        "list": table["list"].tolist(),
        "cellType": table["cell_type"].tolist(),
        "runnerUp": table["runner_up"].tolist(),
        "logQ": logarithms(table["q_value"].to_numpy(np.float64)),
        "markers": [text.split(";") if text else [] for text in table["markers"]],
    }
