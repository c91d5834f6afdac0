"""The stored format: one Parquet file per release of a data set, described in its own metadata.

Genes are numbers (int32) that outlive a change of symbol: HGNC's for human, NCBI's for mouse. A
user's own sets and networks keep their members as text, and are matched when they are loaded.

pathways   pathway_id, name, url, genes (list) and, in a hierarchy, parents (list of ids)
goslim     the same, one row per slim term
regulons   name, genes and weights (lists). Built-in ones add spread, unsigned_spread and sources
network    a, b: each undirected pair once
genes      number, id, symbol, name, in_background, and a text list for each kind of identifier
orthologs  species, symbol, ncbi, ensembl (text, "" if none), hgnc, support (agreeing databases)

Format 1 was for human data alone. It had no parents, and other columns for genes.
"""

import datetime
import hashlib
import json
import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import BinaryIO, Literal, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pathdistill.errors import InputError
from pathdistill.files import replacing
from pathdistill.store.species import HUMAN, Species, known_species

FORMAT_VERSION = 2
PIN_LENGTH = 12
_METADATA_KEY = b"pathdistill"
_HASHED_ROWS = 4096
# Default sources that earlier releases stored as opt-in.
_ONCE_OPT_IN = ("go-bp", "go-cc", "hallmark", "cell-types")

Kind: TypeAlias = Literal["pathways", "network", "genes", "goslim", "orthologs", "regulons"]


@dataclass(frozen=True)
class Release:
    """What `data list` shows and `run.json` records of a data set."""

    name: str
    kind: Kind
    title: str
    version: str  # the maker's own label
    date: str  # YYYY-MM-DD or YYYY-MM
    size: int  # rows: pathways, regulons, pairs or genes
    licence: str
    citation: str
    address: str  # the maker's address, or the name of the user's file
    via: str  # the copy that it came through; "" if straight from the maker
    checksum: str  # SHA-256 of the content
    opt_in: bool = False  # pathways that are analysed only when `sources` names them
    min_score: int = 0  # the cut of a scored network
    species: str = HUMAN.name
    taxon: int = HUMAN.taxon
    scientific_name: str = HUMAN.scientific_name

    @property
    def organism(self) -> Species:
        plain = Species(self.species, self.taxon, self.scientific_name)
        return replace(known_species(str(self.taxon)) or plain, name=self.species)

    @property
    def source(self) -> str:
        """The name without the organism's: go-bp for mouse.go-bp."""
        return self.name.removeprefix(self.organism.data_set(""))

    @property
    def pin(self) -> str:
        """The name that selects exactly this release."""
        return f"{self.name}@{self.checksum[:PIN_LENGTH]}"

    @property
    def is_old(self) -> bool:
        """Whether it dates from more than two years ago."""
        today = datetime.date.today()
        return self.date < f"{today.year - 2}-{today:%m-%d}"[: len(self.date)]


@dataclass(frozen=True)
class StoredRelease:
    """A release on disk."""

    release: Release
    path: Path

    @classmethod
    def open(cls, path: Path) -> "StoredRelease":
        try:
            fields = json.loads(pq.read_metadata(path).metadata[_METADATA_KEY])
            version = fields.pop("format")
            if fields["citation"] and fields["name"].rpartition(".")[2] in _ONCE_OPT_IN:
                fields["opt_in"] = False
            if version <= FORMAT_VERSION:
                return cls(Release(**fields), path)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise damaged(path) from error
        raise InputError(f"{path} was stored by a newer pathdistill. Upgrade to read it.")

    @property
    def columns(self) -> list[str]:
        return list(pq.read_schema(self.path).names)

    def read(self, columns: list[str] | None = None) -> pa.Table:
        try:
            with pq.ParquetFile(self.path, page_checksum_verification=True) as file:
                return file.read(columns, use_threads=False).combine_chunks()
        except (OSError, ValueError) as error:
            raise damaged(self.path) from error


@dataclass(frozen=True)
class EarlierRelease(StoredRelease):
    """Sets that an earlier version embedded. `path` holds only those that differ from `later`'s,
    and without genes those that it did not have."""

    later: StoredRelease

    def read(self, columns: list[str] | None = None) -> pa.Table:
        own, later = super().read(), self.later.read()
        same = later.filter(pc.invert(pc.is_in(later["pathway_id"], own["pathway_id"])))
        whole = pa.concat_tables(
            [own.filter(pc.list_value_length(own["genes"]).cast("bool")), same]
        )
        whole = whole.sort_by("pathway_id").combine_chunks()
        return whole.select(columns) if columns else whole


def content_checksum(table: pa.Table) -> str:
    """SHA-256 of the values, whatever the version of Arrow or the layout in memory."""
    digest = hashlib.sha256()
    for name in table.column_names:
        digest.update(name.encode())
        for start in range(0, len(table), _HASHED_ROWS):
            digest.update(json.dumps(table[name].slice(start, _HASHED_ROWS).to_pylist()).encode())
    return digest.hexdigest()


def has_text_members(table: pa.Table) -> bool:
    """Whether these sets or pairs are a user's own, and so hold text, not genes' numbers."""
    members = table["a"].type if "a" in table.column_names else table["genes"].type.value_type
    return not pa.types.is_integer(members)


def write_release(path: Path, release: Release, table: pa.Table) -> None:
    with replacing(path) as partial, partial.open("wb") as file:
        write_table(file, release, table)
        file.flush()
        os.fsync(file.fileno())


def write_table(stream: BinaryIO, release: Release, table: pa.Table) -> None:
    metadata = {_METADATA_KEY: json.dumps({"format": FORMAT_VERSION, **asdict(release)})}
    numbers = [name for name in ("a", "b", "genes") if name in table.column_names]
    deltas = {
        name if name != "genes" else "genes.list.element": "DELTA_BINARY_PACKED"
        for name in numbers
        if not has_text_members(table)
    }
    pq.write_table(
        table.replace_schema_metadata(metadata),
        stream,
        compression="zstd",
        compression_level=15,
        use_dictionary=False,
        column_encoding=deltas,
        write_page_checksum=True,
    )


def damaged(path: Path) -> InputError:
    return InputError(
        f"The data file {path} is empty or damaged. If you added it, remove it with "
        "`pathdistill data remove` and add it again; otherwise reinstall pathdistill."
    )
