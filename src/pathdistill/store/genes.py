"""One organism's genes, and the exact look-up of their identifiers."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pathdistill.store.release import StoredRelease

IDENTIFIER_KINDS = (
    "previous",
    "alias",
    "ncbi",
    "ensembl",
    "transcript",  # Ensembl's transcripts and proteins: too many to index with its genes
    "uniprot",
    "refseq",
    "locus",  # locus tags, and the ids of an organism's own database
)
_SCHEMA = pa.schema(
    [
        ("number", pa.int32()),
        ("id", pa.string()),
        ("symbol", pa.string()),
        ("name", pa.string()),
        ("in_background", pa.bool_()),
        *((kind, pa.list_(pa.string())) for kind in IDENTIFIER_KINDS),
    ]
)
NO_ROW, SEVERAL_ROWS = -1, -2
_DENSE_NUMBERS = 10**6
_SHAPES = re.compile(
    r"(?P<ncbi>\d+)|(?P<id>(?:HGNC|MGI):\d+)|(?P<ensembl>ENS[A-Z]{0,6}G\d{11})"
    r"|(?P<transcript>ENS[A-Z]{0,6}[TP]\d{11})|(?P<refseq>[NX][MRPGC]_\d+|[YW]P_\d+)"
)
UNIPROT = re.compile(r"[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2}")
# The segments of immunoglobulins and T-cell receptors, which no database calls protein-coding.
RECEPTOR_SEGMENT = re.compile(r"IG[HKL][VDJ]\d|IG[KL]C|IGH[ADEGM]|TR[ABGD][VDJC]", re.IGNORECASE)


class Carriers(NamedTuple):
    """The genes that carry an identifier."""

    kind: str  # id, symbol, or one of IDENTIFIER_KINDS
    rows: tuple[int, ...]  # of the gene table; several if the identifier is ambiguous


def kind_by_shape(identifier: str) -> str | None:
    """The kind of an identifier in capitals, if its shape alone tells."""
    shape = _SHAPES.fullmatch(identifier)
    return shape.lastgroup if shape else None


def gene_table(genes: Iterable[dict[str, Any]]) -> pa.Table:
    """The stored table, from one mapping of its columns for each gene."""
    rows = [dict.fromkeys(IDENTIFIER_KINDS, ()) | gene for gene in genes]
    return pa.Table.from_pylist(sorted(rows, key=lambda gene: gene["symbol"]), _SCHEMA)


def current_layout(genes: pa.Table) -> pa.Table:
    """A table of format 1, which was for human genes alone, with today's columns."""
    if "hgnc" not in genes.column_names:
        return genes
    rows = genes.to_pylist()
    for gene in rows:
        ensembl = gene["ensembl"]
        gene["number"], gene["id"] = gene["hgnc"], f"HGNC:{gene['hgnc']}"
        gene["in_background"] = gene["protein_coding"]
        gene["ensembl"] = [each for each in ensembl if each.startswith("ENSG")]
        gene["transcript"] = [each for each in ensembl if not each.startswith("ENSG")]
    return gene_table(rows)


class GeneTable:
    """Rows are sorted by symbol. Each kind of identifier is indexed when it is first needed."""

    def __init__(self, stored: StoredRelease) -> None:
        self.stored = stored
        self.species = stored.release.organism
        self._migrated = current_layout(stored.read()) if "hgnc" in stored.columns else None
        self.symbols: list[str] = self.column("symbol").to_pylist()
        self.numbers: NDArray[np.int32] = self.column("number").to_numpy()
        self.in_background: NDArray[np.bool_] = np.asarray(self.column("in_background"))
        self._indexes: dict[str, dict[str, tuple[int, ...]]] = {}
        self._carried: dict[str, tuple[pa.Array, NDArray[np.intp]]] = {}

    def column(self, name: str) -> pa.Array:
        table = self.stored.read([name]) if self._migrated is None else self._migrated
        return table[name].combine_chunks()

    def find(self, identifier: str) -> Carriers | None:
        """Look up a clean identifier in any letter case. A better kind hides the worse ones."""
        key = identifier.upper()
        for kind in _kinds(key):
            if rows := self.index(kind).get(key):
                if kind == "symbol" and len(rows) > 1:  # the fly's dl and Dl are two genes
                    rows = tuple(row for row in rows if self.symbols[row] == identifier) or rows
                return Carriers(kind, rows)
        return None

    def index(self, kind: str) -> dict[str, tuple[int, ...]]:
        """Upper-case identifiers of one kind, with the rows that carry each."""
        if kind not in self._indexes:
            self._indexes[kind] = self._build_index(kind)
        return self._indexes[kind]

    def rows_with(self, kind: str, keys: pa.Array) -> NDArray[np.intp]:
        """For many upper-case keys, with no index: each one's row, NO_ROW or SEVERAL_ROWS."""
        values, rows = self._identifiers(kind)
        encoded = keys.dictionary_encode()
        places = pc.index_in(values, encoded.dictionary).fill_null(-1).to_numpy()
        places, rows = places[places >= 0], rows[places >= 0]
        found = np.full(len(encoded.dictionary), NO_ROW, np.intp)
        found[places] = rows
        found[places[found[places] != rows]] = SEVERAL_ROWS
        return found[encoded.indices.to_numpy()]

    def rows_of(self, numbers: pa.Array | pa.ChunkedArray) -> NDArray[np.intp]:
        """The row of each gene's number, or -1 where this release does not have the gene."""
        if len(numbers) > len(self.numbers) and self.numbers.max() < _DENSE_NUMBERS:
            return self._by_number.take(np.asarray(numbers), mode="clip") - 1
        rows = pc.index_in(numbers, pa.array(self.numbers)).fill_null(-1)
        return np.asarray(rows, dtype=np.intp)

    @cached_property
    def _by_number(self) -> NDArray[np.intp]:
        """Each row plus 1, which is faster to look up than a hash table. The last is no gene's."""
        rows = np.zeros(self.numbers.max() + 2, np.intp)
        rows[self.numbers] = np.arange(1, len(self.numbers) + 1)
        return rows

    @cached_property
    def approved(self) -> frozenset[str]:
        """The symbols, as they are written."""
        return frozenset(self.symbols)

    @cached_property
    def _single_rows(self) -> list[tuple[int, ...]]:
        return list(zip(range(len(self.symbols))))

    def _identifiers(self, kind: str) -> tuple[pa.Array, NDArray[np.intp]]:
        """All of one kind in upper case, and the row of each."""
        if kind not in self._carried:
            values, rows = self.column(kind), np.arange(len(self.symbols))
            if pa.types.is_list(values.type):
                values, rows = pc.list_flatten(values), pc.list_parent_indices(values).to_numpy()
            self._carried[kind] = pc.utf8_upper(values), rows
        return self._carried[kind]

    def _build_index(self, kind: str) -> dict[str, tuple[int, ...]]:
        if kind == "symbol":  # most runs need this one, and few organisms have symbols that clash
            index = dict(zip(map(str.upper, self.symbols), self._single_rows, strict=True))
            if len(index) == len(self.symbols):
                return index
        values, rows = self._identifiers(kind)
        encoded = values.dictionary_encode()
        keys, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
        first = np.empty(len(keys), np.intp)
        first[codes[::-1]] = rows[::-1]
        index = dict(zip(keys, map(self._single_rows.__getitem__, first.tolist()), strict=True))
        further = rows != first[codes]
        for code, row in zip(codes[further].tolist(), rows[further].tolist(), strict=True):
            if row not in index[keys[code]]:
                index[keys[code]] += (row,)
        return index


def _kinds(key: str) -> tuple[str, ...]:
    if kind := kind_by_shape(key):
        return kind, "symbol"  # STRING calls a gene that has no name by its id
    if UNIPROT.fullmatch(key):  # so are some symbols, such as P2RX7
        return "symbol", "previous", "uniprot", "locus", "alias"
    return "symbol", "previous", "locus", "alias"
