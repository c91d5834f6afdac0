"""Packs a block of view data for the browser, where frontend/widgets/blocks.js unpacks it.

A block is gzipped JSON, then a zero byte, then its arrays of numbers. An array is stored as planes:
all its first bytes, all its second bytes, and so on. That compresses far better than digits do.
"""

import json
import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

_GZIP_HEADER = bytes([0x1F, 0x8B, 8, 0, 0, 0, 0, 0, 0, 0xFF])


def packed(block: dict[str, Any]) -> bytes:
    """Whole numbers must not be negative. Other numbers keep seven significant digits."""
    planes = bytearray()

    def stored(array: NDArray[Any]) -> dict[str, Any]:
        kind = "f" if array.dtype.kind == "f" else "u"
        width = 4 if kind == "f" else (int(array.max(initial=0)).bit_length() + 7) // 8
        start = len(planes)
        with np.errstate(over="ignore"):
            planes.extend(
                array.astype(f"<{kind}4").view(np.uint8).reshape(-1, 4).T[:width].tobytes()
            )
        return {"$array": [kind, width, start, len(array)]}

    text = json.dumps(block, separators=(",", ":"), allow_nan=False, default=stored)
    return _gzipped(text.encode() + b"\0", bytes(planes))


def _gzipped(text: bytes, planes: bytes) -> bytes:
    """One stream of two parts. Planes hold runs but no phrases, so searching them is wasted."""
    words = zlib.compressobj(3, wbits=-zlib.MAX_WBITS)
    numbers = zlib.compressobj(1, wbits=-zlib.MAX_WBITS, memLevel=6, strategy=zlib.Z_RLE)
    check = struct.pack("<II", zlib.crc32(planes, zlib.crc32(text)), len(text) + len(planes))
    first = words.compress(text) + words.flush(zlib.Z_SYNC_FLUSH)
    return b"".join([_GZIP_HEADER, first, numbers.compress(planes), numbers.flush(), check])


def as_json(block: dict[str, Any]) -> str:
    """The same block as plain JSON, at full precision."""

    def listed(array: NDArray[Any]) -> list[Any]:
        if array.dtype.kind == "f":
            return np.where(np.isfinite(array), array, np.array(None)).tolist()
        return array.astype(np.intp).tolist()

    return json.dumps(block, separators=(",", ":"), allow_nan=False, default=listed)
