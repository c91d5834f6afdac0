"""What is known of the built-in cell types, beyond their sets. The table is model-labelled."""

import csv
from functools import cache
from typing import NamedTuple

from pathdistill.store.installed import EMBEDDED


class CellType(NamedTuple):
    id: str  # of the Cell Ontology
    name: str
    parent: str  # the id of a plainer type that shares many of its markers, if there is one
    is_local: bool  # it belongs to one organ or niche
    pattern: str  # fits the names of its published marker lists
    markers: frozenset[str]  # that define it: human and mouse symbols, in capitals


@cache
def cell_types() -> dict[str, CellType]:
    _, *rows = csv.reader((EMBEDDED / "cell_types.tsv").read_text().splitlines(), delimiter="\t")
    return {
        term: CellType(term, name, parent, local == "yes", pattern, frozenset(markers.split()))
        for term, name, parent, local, pattern, markers in rows
    }
