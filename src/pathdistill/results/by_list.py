"""Each list's rows of a result table."""

from itertools import pairwise

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import to_arrow


class ByList:
    """Finds the lists once, since searching a table of many lists for each of them is slow."""

    def __init__(self, frame: pd.DataFrame | None) -> None:
        self._table = None if frame is None else to_arrow(frame)
        self._runs: dict[str, list[pa.Table]] | None = None
        if self._table is not None and "list" in self._table.column_names:
            self._runs, runs = {}, pc.run_end_encode(self._table["list"].combine_chunks())
            bounds = pairwise([0, *runs.run_ends.to_pylist()])
            rows = self._table.drop_columns("list")
            for name, (start, end) in zip(runs.values.to_pylist(), bounds, strict=True):
                self._runs.setdefault(name, []).append(rows[start:end])

    def get(self, name: str) -> pa.Table | None:
        """None if the analysis was not run, or gave no row for this list."""
        if self._runs is not None:
            return pa.concat_tables(self._runs[name]) if name in self._runs else None
        return self._table if self._table is not None and len(self._table) else None
