"""From a path or an upload to bytes and text, within the size limits."""

import bz2
import gzip
import hashlib
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple, TypeAlias, TypeGuard

import numpy as np
import pandas as pd

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import as_text
from pathdistill.inputs.query import Fingerprint, Upload

MAX_BYTES = 1_000_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 70_000  # a matrix with samples in rows has one for each gene
MAX_CELLS = 200_000_000

File: TypeAlias = str | os.PathLike[str] | Upload
Input: TypeAlias = File | Iterable[Any]

_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11"
_UNPACKERS: dict[bytes, Any] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_DAMAGE = (OSError, EOFError, KeyError, ValueError, RuntimeError, zlib.error, lzma.LZMAError)
_PACKED = (".gz", ".bz2", ".xz", ".zip")
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252", "cp1251", "cp932", "gb18030"]
_OTHER_FORMATS = {
    "a PDF document": rb"%PDF",
    "an image": rb"\x89PNG|\xff\xd8\xff",
    "an HDF5 file": rb"\x89HDF",
    "a Parquet file": rb"PAR1\x15",
    "an R data file": rb"X\n\x00\x00|RDX\d\n",
    "packed with zstd": rb"\x28\xb5\x2f\xfd",
    "a rich-text document": rb"\{\\rtf",
    "a web page or XML": rb"(?i)<(!doctype|html|\?xml)",
}


class Content(NamedTuple):
    """A file's bytes, unpacked."""

    name: str
    data: bytes
    sha256: str  # of the file as it is

    @property
    def suffix(self) -> str:
        return _unpacked_path(self.name).suffix.lower()

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith((_ZIP, _XLS))

    def fingerprint(self, role: str) -> Fingerprint:
        return Fingerprint(role, self.name.encode(errors="replace").decode(), self.sha256)

    def text(self) -> str:
        for kind, start in _OTHER_FORMATS.items():
            if re.match(start, self.data):
                raise _not_a_table(self.name, kind)
        if self.data.isascii() and b"\0" not in self.data:
            return self.data.decode()
        from charset_normalizer import from_bytes

        # Identifiers are no language, so nothing is turned down for looking untidy.
        fits = from_bytes(
            self.data, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False
        )
        if not fits:
            raise _not_a_table(self.name, "not text")
        return str(max(fits, key=lambda fit: "utf_8" in fit.could_be_from_charset)).replace(
            "\0", ""
        )


def is_file(source: object) -> TypeGuard[File]:
    return isinstance(source, str | os.PathLike | Upload)


def settled(source: Input) -> Any:
    """A source that can be looked at twice: a generator becomes a list."""
    if is_file(source) or isinstance(source, list | pd.DataFrame | pd.Series | Mapping):
        return source
    if hasattr(source, "var_names"):  # AnnData
        return source
    if isinstance(source, np.ndarray):
        return source.ravel().tolist() if 1 in (source.ndim, *source.shape) else source.tolist()
    if isinstance(source, pd.Index):
        return source.tolist()
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise InputError(
            "Genes are a path, a list of identifiers, a DataFrame or a mapping of names to these, "
            f"not {type(source).__name__}."
        )
    if isinstance(source, io.IOBase):
        data = source.read()
        return Upload("the open file", data if isinstance(data, bytes) else data.encode())
    return sorted(source, key=as_text) if isinstance(source, set | frozenset) else list(source)


def name_of(file: File) -> str:
    return file.name if isinstance(file, Upload) else os.fspath(file)


def stem(name: str) -> str:
    return _unpacked_path(name).stem.encode(errors="replace").decode()  # may hold stray bytes


@contextmanager
def opened(file: File) -> Iterator[io.BufferedReader | io.BytesIO]:
    """A stream that can be read twice. A pipe, as in <(cut -f1 table.tsv), is copied for that."""
    with (
        explained(name := name_of(file)),
        io.BytesIO(file.data)
        if isinstance(file, Upload)
        else Path(name).expanduser().open("rb") as stream,
    ):
        yield stream if stream.seekable() else io.BytesIO(stream.read(MAX_BYTES + 1))


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Any failure to read a file becomes a message."""
    try:
        yield
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError(
            f"There is no file {name[:200]!r}. Text is taken as the path of a file of genes."
        ) from error
    except (*_DAMAGE, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
        raise InputError(f"Cannot read {name[:200]}: {cause}.") from error


def load(file: File) -> Content:
    name = name_of(file)
    with opened(file) as stream:
        data = _read(_unpacked(stream, name), name)
        stream.seek(0)
        digest = hashlib.file_digest(stream, "sha256")
    if not data or data.isspace():
        raise InputError(f"{name} is empty.")
    return Content(name, data, digest.hexdigest())


def check_size(name: str, rows: int, columns: int = 0, cells: int = 0) -> None:
    limits = {"rows": (rows - 1, MAX_ROWS), "columns": (columns, MAX_COLUMNS)}
    for what, (size, limit) in (limits | {"cells": (cells, MAX_CELLS)}).items():
        if size > limit:
            raise InputError(
                f"{name} has more than {limit:,} {what}, which is the limit. Filter or split it."
            )


def _unpacked(stream: IO[bytes], name: str) -> IO[bytes]:
    _check_bytes(size := stream.seek(0, io.SEEK_END), name)
    stream.seek(max(size - 4, 0))
    stated = int.from_bytes(stream.read(4), "little")
    stream.seek(0)
    start = stream.read(10)
    stream.seek(0)
    # A gzip file ends in its unpacked size. One beyond deflate's best ratio is damage.
    if start.startswith(b"\x1f\x8b") and stated <= size * 1032:
        _check_bytes(stated, name, " A file that was cut short can look so too.")
    return next((read(stream) for s, read in _UNPACKERS.items() if re.match(s, start)), stream)


def _read(stream: IO[bytes], name: str) -> bytes:
    """A large stream is measured first, so that it is not held until it is known to fit."""
    data = stream.read(small := min(MAX_BYTES, MAX_ROWS, MAX_CELLS))
    if len(data) == small:
        _measure(stream, name)
        stream.seek(0)
        data = stream.read()
    return _unzip(data, name) if data.startswith(_ZIP) else data


def _measure(stream: IO[bytes], name: str) -> None:
    stream.seek(0)
    is_text = not stream.read(4).startswith((_ZIP, _XLS))
    rows = cells = 0
    while chunk := stream.read(1 << 22):
        _check_bytes(stream.tell(), name)
        if is_text:
            rows += chunk.count(b"\n") or chunk.count(b"\r")
            cells += max(map(chunk.count, b"\t,;| "))
            # A list typed on one line, or a GMT, may be far wider than a table.
            check_size(name, rows, cells // (rows + 1) * (cells > MAX_ROWS), cells + rows - 1)


def _unzip(data: bytes, name: str) -> bytes:
    """A workbook as it is, or the one file in an archive."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_bytes(sum(member.file_size for member in archive.infolist()), name)
        names = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        if _WORKBOOK_PARTS.intersection(names):
            return data
        if len(names) != 1 or names[0].lower().endswith(_PACKED):
            raise _not_a_table(name, "an archive or a document, not a single table")
        with archive.open(names[0]) as member:
            return _read(member, name)


def _check_bytes(size: int, name: str, doubt: str = "") -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{name} is over the limit of {MAX_BYTES / 1e9:g} GB, unpacked. Filter or split it."
            + doubt
        )


def _not_a_table(name: str, kind: str) -> InputError:
    return InputError(f"{name} is {kind}. Save the data as plain text, CSV, TSV or xlsx.")


def _unpacked_path(name: str) -> PurePath:
    path = PurePath(name)
    return path.with_suffix("") if path.suffix.lower() in _PACKED else path
