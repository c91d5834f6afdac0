"""Helpers for building result tables. They are Arrow tables until they reach the user."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pathdistill.analysis.experiment.settings import Settings
from pathdistill.analysis.experiment.universe import Universe
from pathdistill.methods.arrays import Ints, Sets, offsets
from pathdistill.methods.significance import SortedTests

TEXT = pa.large_string()
# pandas 3's own text type, which keeps Arrow's memory. Before 2.3 it went by another name.
_STRING = (
    pd.StringDtype("pyarrow_numpy")
    if pd.__version__.startswith("2.2.")
    else pd.StringDtype("pyarrow", na_value=np.nan)
)
_SHORT_TABLE = 1000  # rows


def joined(sets: Sets, names: pa.Array, separator: str = ";") -> pa.Array:
    """Each set as one text of its members' names."""
    lists = pa.LargeListArray.from_arrays(sets.starts, names.take(sets.members))
    return pc.binary_join(lists, pa.scalar(separator, TEXT))


def split_genes(column: pa.ChunkedArray) -> tuple[Sets, pa.Array]:
    """The reverse of `joined`: sets of places in the sorted names."""
    text = column.combine_chunks()
    lists = pc.split_pattern(pc.if_else(pc.equal(text, ""), None, text), ";")
    names = lists.flatten().unique().sort()
    members = pc.index_in(lists.flatten(), names).to_numpy().astype(np.intp)
    sizes = pc.list_value_length(lists).fill_null(0).to_numpy()
    return Sets(offsets(sizes), members, len(names)), names


def repeated(text: str, times: int) -> pa.Array:
    return pa.repeat(pa.scalar(text, TEXT), times)


def test_table(universe: Universe, rows: Ints, columns: Mapping[str, Any]) -> pa.Table:
    """The results for `rows` of the tested pathways, between their labels and their links."""
    labels = universe.labels.take(rows)
    named = {name: labels[name] for name in ("pathway_id", "name", "source")}
    return pa.table({**named, "size": universe.sets.sizes[rows], **columns, "url": labels["url"]})


def significance_columns(ranked: SortedTests, settings: Settings) -> dict[str, Any]:
    return {
        "p_value": ranked.p_value,
        "log10_p": ranked.log10_p,
        "q_value": ranked.q_value,
        "significant": (ranked.p_value if settings.paper else ranked.q_value)
        <= settings.alpha * (1 + 1e-12),
    }


def prefixed(table: pa.Table, **columns: Any) -> pa.Table:
    """With more columns in front. A single value fills its column."""
    for name, values in reversed(columns.items()):
        if isinstance(values, str):
            values = repeated(values, len(table))
        elif isinstance(values, int):
            values = np.full(len(table), values)
        table = table.add_column(0, name, [values])
    return table


def stacked(by_list: Mapping[str, pa.Table], many: bool) -> pa.Table:
    if not many:
        return next(iter(by_list.values()))
    table = pa.concat_tables(prefixed(table, list=name) for name, table in by_list.items())
    # Each piece slows every later step, but joining large ones would double the memory.
    return table.combine_chunks() if len(table) < _SHORT_TABLE * len(by_list) else table


def to_frame(table: pa.Table) -> pd.DataFrame:
    return frame_of(dict(zip(table.column_names, table.columns, strict=True)))


def frame_of(columns: Mapping[str, pa.ChunkedArray | NDArray[Any]]) -> pd.DataFrame:
    return pd.DataFrame({name: _for_pandas(each) for name, each in columns.items()}, copy=False)


def _for_pandas(column: pa.ChunkedArray | NDArray[Any]) -> Any:
    if isinstance(column, np.ndarray):
        return column
    if _is_text(column.type):
        return _STRING.__from_arrow__(column)
    # Joining several chunks makes a copy, but a single one is a view of Arrow's memory.
    values = column.to_numpy()
    return values if values.flags.writeable else values.copy()


def to_arrow(frame: pd.DataFrame) -> pa.Table:
    columns = [pa.array(column.values, from_pandas=True) for _, column in frame.items()]
    typed = [c.cast(TEXT) if c.type in (pa.string(), pa.null()) else c for c in columns]
    return pa.table(typed, list(map(str, frame.columns)))


def rows_where(frame: pd.DataFrame, wanted: pd.Series) -> pd.DataFrame:
    """pandas would first copy each text column of many lists into one piece."""
    return to_frame(to_arrow(frame).filter(wanted.to_numpy(bool)).combine_chunks())


def significant_rows(frame: pd.DataFrame) -> pd.DataFrame:
    return rows_where(frame, frame["significant"])


def _is_text(kind: pa.DataType) -> bool:
    return kind in (TEXT, pa.string())
