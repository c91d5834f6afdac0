"""Arrays that take seconds to compute, kept on disk under the hash of what they are made from.

An entry is a .npy file followed by a checksum of its array. The cache is only ever a short cut:
a damaged entry is rebuilt, and where nothing can be written the array is used from memory.
"""

import hashlib
import mmap
import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
import xxhash
from numpy.typing import NDArray

from pathdistill.errors import InputError
from pathdistill.files import PARTIAL_SUFFIX, cache_folder, replacing
from pathdistill.progress import Progress

FORMAT_VERSION = 3
_DEFAULT_MEGABYTES = 2000


def digest(*parts: NDArray[Any] | str | float) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        data = part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode()
        hashed.update(len(data).to_bytes(8, "little") + data)
    return hashed.hexdigest()[:32]


def cached(key: str, build: Callable[[], NDArray[Any]], progress: Progress) -> NDArray[Any]:
    path = cache_folder() / f"v{FORMAT_VERSION}-{key}.npy"
    if (array := _load(path)) is not None:
        return array

    from filelock import FileLock

    capacity = _capacity()
    with ExitStack() as stack:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path.parent / "lock"))
        if (array := _load(path)) is not None:  # another process built it while this one waited
            return array
        if os.path.exists(path):  # noqa: PTH110 - Path.exists raises in a folder it may not enter
            progress(f"Replacing the damaged cache file {path}", 0, 0)
        array = build()
        if array.nbytes < capacity:
            with suppress(OSError):
                _make_room(path.parent, capacity - array.nbytes)
                _save(path, array)
                return np.asarray(np.lib.format.open_memmap(path, mode="r"))
        return array


def release(array: NDArray[Any]) -> None:
    """Give back the memory of an array that is mapped from the cache. It stays usable."""
    owner: Any = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    if isinstance(owner, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        owner.madvise(mmap.MADV_DONTNEED)


def _load(path: Path) -> NDArray[Any] | None:
    try:
        array = np.asarray(np.lib.format.open_memmap(path, mode="r"))
        with path.open("rb") as file:
            checksum = _checksum(array)
            file.seek(-len(checksum), os.SEEK_END)
            if file.read() != checksum:
                return None
    except (OSError, ValueError, SyntaxError, TypeError, TokenError):
        return None
    with suppress(OSError):
        os.utime(path)  # marks it as recently used
    return array


def _save(path: Path, array: NDArray[Any]) -> None:
    with replacing(path) as partial, partial.open("wb") as file:
        np.save(file, array, allow_pickle=False)
        file.write(_checksum(array))


def _checksum(array: NDArray[Any]) -> bytes:
    """Of the values in the order in which `np.save` writes them."""
    hashed = xxhash.xxh3_64(repr((array.shape, np.isfortran(array), array.dtype.str)).encode())
    hashed.update(array.ravel("A").data)
    return hashed.digest()


def _make_room(folder: Path, room: int) -> None:
    """Drop what killed writers left, then the entries unused for longest. Needs the lock."""
    for partial in folder.glob(f".*{PARTIAL_SUFFIX}"):
        partial.unlink()
    for path in sorted(folder.glob("v*-*.npy"), key=lambda path: -path.stat().st_mtime):
        room -= path.stat().st_size
        if room < 0:
            path.unlink()


def _capacity() -> int:
    megabytes = os.environ.get("PATHDISTILL_CACHE_MB", str(_DEFAULT_MEGABYTES))
    if not megabytes.isdecimal():
        raise InputError(f"PATHDISTILL_CACHE_MB must be a whole number, not {megabytes!r}.")
    return int(megabytes) * 10**6
