"""What a concept is, and the evidence that it is made from."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

Test: TypeAlias = Literal["overlap", "whole table", "network"]
TESTS: tuple[Test, ...] = ("overlap", "whole table", "network")  # the order in which they speak
OTHER_NAMES = 4


@dataclass(frozen=True)
class Concept:
    """Genes that have one meaning, with the pathways that show it."""

    number: int  # within its list, from 1
    name: str
    term: str  # the id of the pathway that gave the name, and whose q-value stands beside it
    test: Test  # which gives that q-value
    genes: list[str]  # the leading ones first
    pathways: Mapping[Test, list[str]]  # ids; the first of each test represents it there
    direction: str = ""
    other_names: list[str] = field(default_factory=list)
    picked_p: float = math.nan  # of the representative, in enrichment consolidation
    interactions: float = math.nan
    connectivity_p: float = math.nan
    cause: str = ""  # that explains its genes

    def joined_by(self, test: Test, pathways: list[str], genes: Sequence[str] = ()) -> "Concept":
        return replace(
            self,
            pathways={**self.pathways, test: [*self.pathways.get(test, ()), *pathways]},
            genes=list(dict.fromkeys([*self.genes, *genes])),
        )


class Evidence(NamedTuple):
    """What the tests say of one list."""

    tables: Mapping[Test, pa.Table]  # of the tests that were run, the best rows first
    direction: str
    contrast: str
    scores: pd.Series | None = None  # the whole table's statistic, by gene
    causes: pa.Table | None = None

    def hits(self, test: Test) -> pa.Table:
        """The significant rows. Those of a whole table must go the list's way."""
        table = self.tables[test]
        hits = table.filter(table["significant"])
        if test == "whole table" and self.direction:
            return hits.filter(pc.equal(hits["direction"], self.direction))
        return hits


def homes_of(concepts: Sequence[Concept]) -> dict[str, int]:
    """For each pathway, the place of its concept."""
    return {
        pathway: at
        for at, concept in enumerate(concepts)
        for pathways in concept.pathways.values()
        for pathway in pathways
    }
