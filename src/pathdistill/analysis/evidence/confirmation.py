"""Holds a list that we cut from a ranking to what the test of the whole ranking finds."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def confirmed(table: pa.Table, whole_table: pa.Table, direction: str) -> pa.Table:
    """Each pathway gets the larger of its two q-values.

    The ends of any ranking hold genes that move together, so a test that takes them as independent
    finds pathways in pure noise.
    """
    if direction:
        whole_table = whole_table.filter(pc.equal(whole_table["direction"], direction))
    rows = pc.index_in(table["pathway_id"], whole_table["pathway_id"].combine_chunks())
    q = whole_table["q_value"].take(rows).fill_null(1).to_numpy()
    found = whole_table["significant"].take(rows).fill_null(False).to_numpy()
    changed = {"q_value": np.maximum(table["q_value"].to_numpy(), q)} | {
        name: table[name].to_numpy() & found
        for name in ("significant", "by_neighbours")
        if name in table.column_names
    }
    for name, values in changed.items():
        table = table.set_column(table.column_names.index(name), name, [values])
    return table
