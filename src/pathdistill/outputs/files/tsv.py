"""Tables as tab-separated text, at full precision."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import to_arrow

_ROWS_AT_ONCE = 10_000
_FORMULA = r"^\s*[=+@-]"
_FORMULA_STARTS = np.frombuffer(b"=+@- \t\n\r\f", np.uint8)
_QUOTED = '\t\n\r"'


def tsv(table: pd.DataFrame, for_spreadsheets: bool = False) -> Iterator[bytes]:
    """In UTF-8 pieces. Arrow's kernels do this ten times faster than `DataFrame.to_csv`.

    `for_spreadsheets` puts an apostrophe before text that Excel would run as a formula.
    """
    yield _lines([pa.array([str(name)]) for name in table.columns], False)
    for batch in to_arrow(table).to_batches(_ROWS_AT_ONCE):
        yield _lines(batch.columns, for_spreadsheets)


def _lines(columns: list[pa.Array], for_spreadsheets: bool) -> bytes:
    *first, last = (_cells(column, for_spreadsheets) for column in columns)
    ended = pc.binary_join_element_wise(last, "", "\n", null_handling="replace")
    return _content(pc.binary_join_element_wise(*first, ended, "\t", null_handling="replace"))[0]


def _cells(column: pa.Array, for_spreadsheets: bool) -> pa.Array:
    if pa.types.is_boolean(column.type):
        return pc.if_else(column, "True", "False")
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        numbers = column.dictionary_encode()  # most recur, and each takes long to write out
        return numbers.dictionary.cast(pa.string()).take(numbers.indices)
    text = column.cast(pa.string())
    # Few columns need either change, and a look at their bytes is far quicker than a pattern.
    content, starts = _content(text)
    if (
        for_spreadsheets
        and np.isin(np.frombuffer(content, np.uint8)[starts], _FORMULA_STARTS).any()
    ):
        text = pc.replace_substring_regex(text, f"({_FORMULA})", r"'\1", max_replacements=1)
    if any(letter in content for letter in _QUOTED.encode()):
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
        text = pc.if_else(pc.match_substring_regex(text, f"[{_QUOTED}]"), quoted, text)
    return text


def _content(text: pa.Array) -> tuple[bytes, np.typing.NDArray[np.int32]]:
    """All the cells end to end, and where those that are not empty start."""
    _, offsets, data = text.buffers()
    ends = np.frombuffer(offsets, np.int32, len(text) + 1, 4 * text.offset)
    content = data[ends[0] : ends[-1]].to_pybytes() if data else b""
    return content, ends[:-1][np.diff(ends) > 0] - ends[0]
