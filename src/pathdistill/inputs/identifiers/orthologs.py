"""Another species' genes, and the human genes that stand for them."""

from collections.abc import Callable
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.errors import InputError
from pathdistill.inputs.query import Match
from pathdistill.store import installed
from pathdistill.store.genes import GeneTable
from pathdistill.store.release import StoredRelease
from pathdistill.store.species import WITH_ORTHOLOGS

HUMAN = "human"
MAX_TIED = 3  # a larger family, counted whole, would pass for many independent hits


def species_name(given: str) -> str:
    """The short name of an installed or well-known organism."""
    if species := installed.find_species(str(given)):
        return species.name
    taxon = given if str(given).isdecimal() else "TAXON"
    raise InputError(
        f"`species` can be {', '.join(installed.usable_species())}, not {given!r}. Install another "
        f'organism with `pathdistill data add species --taxon {taxon}`, or use `ids="as-is"` '
        "with your own `gmt`."
    )


class Orthologs:
    def __init__(self, species: str, read_all: Callable[[], pa.Table], genes: GeneTable) -> None:
        self.species, self._read_all, self._genes = species, read_all, genes
        self._index = cache(self._build_index)

    @classmethod
    def of_each(cls, stored: StoredRelease, genes: GeneTable) -> dict[str, "Orthologs"]:
        """They share one reading of the file, which waits until one of them needs it."""
        read_all = cache(stored.read)
        return {each.name: cls(each.name, read_all, genes) for each in WITH_ORTHOLOGS}

    def find(self, identifier: str) -> Match | None:
        # Case matters in the fly, where dl and Dl are two genes.
        if (found := self.listed(identifier)) or identifier.isdecimal():
            return found
        if identifier.upper() in self._ensembl:
            return self._index("ensembl")[self._ensembl[identifier.upper()]]
        return self._folded.get(identifier.upper()) or self._renamed(identifier)

    def listed(self, identifier: str) -> Match | None:
        """An NCBI id or a symbol, exactly as the table has it."""
        return self._index("ncbi" if identifier.isdecimal() else "symbol").get(identifier)

    def _renamed(self, symbol: str) -> Match | None:
        """A rodent symbol newer or older than the table's: these follow the human gene's."""
        found = self._genes.find(symbol) if self.species in ("mouse", "rat") else None
        if found and found.kind in ("symbol", "previous") and len(found.rows) == 1:
            gene = self._genes.symbols[found.rows[0]]
            if gene in self._namesakes:
                return Match((gene,), f"{self.species} symbol")
        return None

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(self._table["symbol"].to_pylist()) - {""}

    @cached_property
    def ncbi_ids(self) -> frozenset[str]:
        return frozenset(self._table["ncbi"].to_pylist())

    @cached_property
    def _namesakes(self) -> frozenset[str]:
        """The human genes whose ortholog carries their symbol, or a previous one."""
        human, previous = self._genes.symbols, self._genes.index("previous")
        pairs = zip(self._table["symbol"].to_pylist(), self._table["row"].to_pylist(), strict=True)
        return frozenset(
            human[row]
            for symbol, row in pairs
            if symbol.upper() == human[row].upper() or row in previous.get(symbol.upper(), ())
        )

    @cached_property
    def reached(self) -> frozenset[str]:
        """Every human gene that a list of this species could hold."""
        matches = (*self._index("symbol").values(), *self._index("ensembl").values())
        return frozenset(gene for match in matches for gene in match.genes)

    @cached_property
    def _table(self) -> pa.Table:
        """The organism's pairs, with the row of the human gene."""
        table = self._read_all()
        table = table.filter(pc.equal(table["species"], self.species))
        rows = self._genes.rows_of(table["hgnc"])
        return table.append_column("row", [rows]).filter(rows >= 0)

    @cached_property
    def _ensembl(self) -> dict[str, str]:
        return {key.upper(): key for key in self._index("ensembl")}

    @cached_property
    def _folded(self) -> dict[str, Match]:
        folded: dict[str, Match] = {}
        for symbol, match in self._index("symbol").items():
            other = folded.setdefault(symbol.upper(), match)
            if other != match:
                genes = {*other.genes, *other.candidates, *match.genes, *match.candidates}
                folded[symbol.upper()] = Match((), match.matched_by, tuple(sorted(genes)))
        return folded

    def _build_index(self, kind: str) -> dict[str, Match]:
        encoded = self._table[kind].combine_chunks().dictionary_encode()
        keys, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
        human, own = self._genes.symbols, self._table["symbol"].to_pylist()
        rows = np.asarray(self._table["row"])
        same_name = [human[r].upper() == s.upper() for r, s in zip(rows, own, strict=True)]
        merit = 2 * self._table["support"].to_numpy().astype(np.int64) + same_name
        best = np.zeros(len(keys), np.int64)
        np.maximum.at(best, codes, merit)
        chosen = merit == best[codes]
        tied: dict[str, set[str]] = {}
        for code, row in zip(codes[chosen].tolist(), rows[chosen].tolist(), strict=True):
            tied.setdefault(keys[code], set()).add(human[row])
        tied.pop("", None)
        label = f"{self.species} {kind}"
        return {key: _match(tuple(sorted(genes)), label) for key, genes in tied.items()}


def _match(genes: tuple[str, ...], label: str) -> Match:
    return Match(genes, label) if len(genes) <= MAX_TIED else Match((), label, genes)
