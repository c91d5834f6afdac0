"""Builds the stored tables, in one fixed order, so that equal content has an equal checksum."""

import html
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray

from pathdistill.store.genes import GeneTable

NO_GENE = 0  # genes' numbers start at 1


class GeneSet(NamedTuple):
    pathway_id: str
    name: str
    url: str
    genes: Collection[int]
    parents: Collection[str] = ()


class Ortholog(NamedTuple):
    species: str
    symbol: str
    ncbi: str
    ensembl: str
    hgnc: int
    support: int


class GeneNumbering:
    """Turns a database's identifiers into the numbers of one organism's genes."""

    def __init__(self, genes: GeneTable) -> None:
        self.genes = genes
        self._numbers: list[int] = genes.numbers.tolist()
        self.matched: set[str] = set()
        self.unmatched: set[str] = set()

    def one(self, *identifiers: str) -> int:
        """The gene of the first identifier that names exactly one, else NO_GENE."""
        for identifier in identifiers:
            found = self.genes.find(identifier)
            if found and len(found.rows) == 1:
                self.matched.add(identifiers[0])
                return self._numbers[found.rows[0]]
        self.unmatched.add(identifiers[0])
        return NO_GENE

    def each(self, identifiers: Iterable[str]) -> set[int]:
        return {self.one(identifier) for identifier in identifiers} - {NO_GENE}

    def carriers(self, kind: str, identifier: str) -> list[int]:
        """Every gene with this identifier: fourteen genes encode histone H4, for example."""
        rows = self.genes.index(kind).get(identifier.upper(), ())
        if rows:
            self.matched.add(identifier)
        return [self._numbers[row] for row in rows]


def pathway_table(sets: Iterable[GeneSet]) -> pa.Table:
    """Sorted by id, without the sets that hold no known gene."""
    by_id = {s.pathway_id: s for s in sets if s.genes}
    kept = sorted(by_id.values(), key=lambda s: s.pathway_id)
    columns = {
        "pathway_id": pa.array([s.pathway_id for s in kept], pa.string()),
        "name": pa.array([" ".join(html.unescape(s.name).split()) for s in kept], pa.string()),
        "url": pa.array([s.url for s in kept], pa.string()),
        "genes": pa.array([sorted(set(s.genes)) for s in kept], pa.list_(pa.int32())),
    }
    parents = [sorted(by_id.keys() & s.parents) for s in kept]
    if any(parents):
        columns["parents"] = pa.array(parents, pa.list_(pa.string()))
    return pa.table(columns)


def network_table(a: ArrayLike, b: ArrayLike) -> pa.Table:
    """Each pair once and in order, without self-pairs and unknown genes."""
    return table_of_codes(pair_codes(a, b))


def pair_codes(a: ArrayLike, b: ArrayLike) -> NDArray[np.int64]:
    """One number for each pair of two known genes, the same in both directions."""
    low, high = np.minimum(a, b).astype(np.int64), np.maximum(a, b).astype(np.int32)
    return (low << 32 | high)[(low != NO_GENE) & (low != high)]


def table_of_codes(codes: NDArray[np.int64]) -> pa.Table:
    """Sorts `codes` in place: a whole network is too big to copy freely."""
    codes.sort()
    first = np.ones(len(codes), bool)
    first[1:] = codes[1:] != codes[:-1]
    codes = codes[first]
    return pa.table({"a": (codes >> 32).astype(np.int32), "b": codes.astype(np.int32)})


def ortholog_table(pairs: Iterable[Ortholog]) -> pa.Table:
    """Each pair once, with its best support."""
    best = {pair[:-1]: pair for pair in sorted(pairs) if pair.hgnc != NO_GENE}
    types = [pa.string()] * 4 + [pa.int32()] * 2
    schema = pa.schema(zip(Ortholog._fields, types, strict=True))
    return pa.Table.from_pylist([pair._asdict() for pair in best.values()], schema)


def regulon_table(pairs: pa.Table) -> pa.Table:
    """From rows of source, target and weight. A pair that recurs gets its weights' mean."""
    keys = ["source", "target"]
    ordered = pairs.sort_by([(name, "ascending") for name in (*keys, "weight")])
    once = ordered.group_by(keys, use_threads=False).aggregate([("weight", "mean")])
    once = once.sort_by([(name, "ascending") for name in keys])
    names = pc.run_end_encode(once["source"].combine_chunks())
    starts = pa.array([0, *names.run_ends.to_pylist()], pa.int32())
    targets = once["target"].combine_chunks()
    if not pa.types.is_integer(targets.type):
        targets = targets.cast(pa.string())
    columns = {
        "name": names.values.cast(pa.string()),
        "genes": pa.ListArray.from_arrays(starts, targets),
        "weights": pa.ListArray.from_arrays(starts, once["weight_mean"].combine_chunks()),
    }
    return pa.table(columns)
