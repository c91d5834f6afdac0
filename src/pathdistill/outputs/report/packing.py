"""Packs a block of view data for the browser, where frontend/widgets/blocks.js unpacks it.

A block is gzipped JSON, then a zero byte, then its arrays of numbers. An array is stored as planes:
all its first bytes, all its second bytes, and so on. That compresses far better than digits do.
"""

import gzip
import json
from typing import Any

import numpy as np
from numpy.typing import NDArray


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
    return gzip.compress(text.encode() + b"\0" + planes, 1, mtime=0)


def as_json(block: dict[str, Any]) -> str:
    """The same block as plain JSON, at full precision."""

    def listed(array: NDArray[Any]) -> list[Any]:
        if array.dtype.kind == "f":
            return np.where(np.isfinite(array), array, np.array(None)).tolist()
        return array.astype(np.intp).tolist()

    return json.dumps(block, separators=(",", ":"), allow_nan=False, default=listed)
