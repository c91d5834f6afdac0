"""A batch on disk: batch.json and, for each table, a folder of numbered parts.

A chunk's part of `problems` is written last. It marks the chunk as done, and notes the sizes of its
other parts.
"""

import json
import math
import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet as pq
from filelock import FileLock, Timeout

from pathdistill._version import __version__
from pathdistill.analysis.columns import to_frame
from pathdistill.analysis.run.record import FORMAT
from pathdistill.errors import InputError, InputWarning
from pathdistill.files import PARTIAL_SUFFIX, replacing

PROBLEMS = "problems"
PARTS = b"parts"
_MANIFEST = "batch.json"
_LOCK = ".batch.lock"


@dataclass(frozen=True)
class Batch:
    """A finished batch. Its tables stay on disk, as they may not fit in memory."""

    folder: Path
    lists: int
    notes: list[str]

    def read(self, table: str, **filters: Any) -> pd.DataFrame:
        """One table, or its rows with given values: `read("enrichment", significant=True)`."""
        conditions = [(column, "==", value) for column, value in filters.items()]
        return to_frame(pq.read_table(self.folder / table, filters=conditions or None))

    @property
    def problems(self) -> pd.DataFrame:
        """The lists that could not be analysed, and why."""
        return self.read(PROBLEMS)


def load_batch(folder: str | os.PathLike[str]) -> Batch:
    """Open a finished batch, or what another version finished of one.

    It needs neither its input nor any reference data.

    Args:
        folder: What `run_batch` or `pathdistill batch` wrote.

    Example:
        >>> hits = load_batch("screen").read("enrichment", significant=True)
    """
    path = Path(folder).expanduser()
    if (manifest := read_manifest(path)) is None:
        raise InputError(f"{path} is not a batch: it has no {_MANIFEST}.")
    if is_finished(path, manifest):
        return Batch(path, manifest["lists"], [])
    if manifest["version"] == __version__:
        raise InputError(f"The batch in {path} is not finished. The same command resumes it.")
    note = f"This batch is not finished, and only pathdistill {manifest['version']} can resume it."
    warnings.warn(note, InputWarning, stacklevel=2)
    return Batch(path, manifest["lists"], [note])


def read_manifest(folder: Path) -> dict[str, Any] | None:
    path = folder / _MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] <= FORMAT:
            return manifest
    except OSError:
        return None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged. Give the batch a new folder.") from error
    raise InputError(f"{path} was written by a newer pathdistill. Upgrade to read it.")


def write_manifest(folder: Path, manifest: Mapping[str, Any]) -> None:
    with replacing(folder / _MANIFEST) as partial:
        partial.write_bytes(json.dumps(manifest, indent=2).encode())


def is_done(folder: Path, chunk: int) -> bool:
    """Whether the chunk was finished, and still has every part that it had then."""
    try:
        noted = pq.read_schema(_part(folder, PROBLEMS, chunk)).metadata or {}
    except (OSError, ValueError):
        return False
    sizes = json.loads(noted.get(PARTS, "{}"))  # earlier formats noted none
    parts = ((_part(folder, table, chunk), size) for table, size in sizes.items())
    return all(path.exists() and path.stat().st_size == size for path, size in parts)


def is_finished(folder: Path, manifest: Mapping[str, Any]) -> bool:
    chunks = manifest.get("chunks") or math.ceil(manifest["lists"] / manifest["lists_per_chunk"])
    return all(is_done(folder, chunk) for chunk in range(chunks))


def write_chunk(folder: Path, chunk: int, files: Mapping[str, bytes]) -> None:
    for table, data in files.items():
        (folder / table).mkdir(exist_ok=True)
        with replacing(_part(folder, table, chunk)) as partial:
            partial.write_bytes(data)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Hold a folder that is new, empty or a batch's."""
    # Another batch writes its manifest before any other file, so that is looked for last.
    if (folder.is_file() or any(folder.glob("[!.]*"))) and not (folder / _MANIFEST).exists():
        raise InputError(f"{folder} holds other files. Give the batch a new or empty folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        held = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout as error:
        raise InputError(f"Another batch is writing to {folder}.") from error
    except (NotADirectoryError, FileExistsError, PermissionError) as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error
    with held:
        for partial in folder.glob(f"*/.*{PARTIAL_SUFFIX}"):
            partial.unlink()
        yield


def _part(folder: Path, table: str, chunk: int) -> Path:
    return folder / table / f"part-{chunk:06}.parquet"
