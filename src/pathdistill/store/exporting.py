"""Writes a stored release as text that reads back to the same analysis."""

import gzip
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import pyarrow as pa

from pathdistill.errors import InputError
from pathdistill.files import replacing
from pathdistill.store import installed
from pathdistill.store.genes import GeneTable
from pathdistill.store.naming import description_of
from pathdistill.store.release import StoredRelease, has_text_members, write_table

_BATCH_ROWS = 65_536


def export(stored: StoredRelease, target: Path, overwrite: bool = False) -> None:
    """The suffix .parquet asks for the stored release itself, and .gz for compressed text."""
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {target}: the folder {target.parent} does not exist.")
    if target.is_file() and target.stat().st_size and not overwrite:
        raise InputError(f"{target} exists already. Choose another name, or add --force.")
    opener: Any = gzip.open if target.suffix == ".gz" else open
    is_device = target.exists() and not target.is_file()
    with nullcontext(target) if is_device else replacing(target.resolve()) as path:
        if target.suffix == ".parquet":
            with path.open("wb") as stream:
                write_table(stream, stored.release, stored.read())
        else:
            with opener(path, "wt", encoding="utf-8", newline="") as file:
                file.writelines(export_lines(stored))


def export_lines(stored: StoredRelease) -> Iterator[str]:
    """Pathways as GMT and a network as pairs, by approved symbol; anything else as a table."""
    table = stored.read()
    if stored.release.kind in ("genes", "orthologs"):
        yield _line(*table.column_names)
        for row in _rows(table):
            yield _line(*("|".join(cell) if isinstance(cell, list) else str(cell) for cell in row))
        return
    as_text, symbols = has_text_members(table), {}
    if not as_text:
        genes = GeneTable(installed.find(stored.release.organism.data_set("genes")))
        symbols = dict(zip(genes.numbers.tolist(), genes.symbols, strict=True))

    def spelled(members: Any) -> list[str]:
        return list(members) if as_text else [symbols[m] for m in members if m in symbols]

    if stored.release.kind == "network":
        yield from (_line(*pair) for row in _rows(table) if len(pair := spelled(row)) == 2)
    elif stored.release.kind == "regulons":
        yield _line("source", "target", "weight")
        for name, members, weights, *_ in _rows(table):
            for member, weight in zip(members, weights, strict=True):
                yield from (_line(name, gene, repr(weight)) for gene in spelled([member]))
    else:
        for pathway_id, name, url, members, *_ in _rows(table):
            if known := sorted(spelled(members)):
                yield _line(pathway_id, description_of(name, url), *known)


def _rows(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    for batch in table.to_batches(_BATCH_ROWS):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _line(*cells: str) -> str:
    return "\t".join(cells) + "\n"
