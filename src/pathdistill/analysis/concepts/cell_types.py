"""Which cell type a list of markers shows, and which cell types may name a concept."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT
from pathdistill.methods.arrays import Floats, Mask
from pathdistill.methods.themes import gene_weights
from pathdistill.reference.cell_types import cell_types

UNCLEAR = "unclear"
_LISTED = 0.15  # what a gene of a type's set counts, where one that defines it counts 1
_CLEAR = 1.5  # times the runner-up's weight, on the genes in which the two differ
_FEWEST_DEFINING = 2
_SHOWN = 8
_SCHEMA = pa.schema(
    {"cell_type": TEXT, "runner_up": TEXT, "q_value": pa.float64(), "markers": TEXT}
    | {"pathway_id": TEXT}
)


class _Candidate(NamedTuple):
    id: str
    name: str
    q_value: float
    is_called: bool  # it is significant, and has enough of the markers that define it
    votes: pd.Series  # by gene


def cell_type_of(overlap: pa.Table, strengths: pd.Series) -> pa.Table | None:
    """One row. The best type must beat the next on the genes in which they differ. Otherwise
    the answer is the plainer type that both belong to, or else "unclear"."""
    known = cell_types()
    rows = overlap.filter(pc.is_in(overlap["pathway_id"], pa.array(known, TEXT))).to_pylist()
    if not rows:
        return None
    weights = pd.Series(gene_weights(strengths.rank(ascending=False, na_option="bottom")))
    found = sorted((_candidate(row, weights) for row in rows), key=lambda each: -each.votes.sum())
    best = next((each for each in found if each.is_called), None)
    if best is None:
        return _row(None, found[0] if len(found[0].votes) else None, None)
    parent = known[best.id].parent
    rival = next((each for each in found if each.id not in (best.id, parent)), None)
    if rival is None or not len(rival.votes):
        return _row(best, None, best.votes)
    lead = best.votes.sub(rival.votes, fill_value=0)
    if lead[lead > 0].sum() >= -_CLEAR * lead[lead < 0].sum():
        return _row(best, rival, lead[lead > 0])
    shared = {best.id, parent} & {rival.id, known[rival.id].parent}
    plainer = next((each for each in found if each.id in shared and each.is_called), None)
    return _row(plainer, rival if plainer is best else best, (plainer or best).votes)


def _candidate(row: Mapping[str, object], weights: pd.Series) -> _Candidate:
    term, genes = str(row["pathway_id"]), list(filter(None, str(row["genes"]).split(";")))
    defines = np.array([gene.upper() in cell_types()[term].markers for gene in genes], bool)
    is_called = bool(row["significant"]) and defines.sum() >= _FEWEST_DEFINING
    votes = weights[genes] * np.where(defines, 1, _LISTED)
    return _Candidate(term, str(row["name"]), row["q_value"], is_called, votes)


def _row(called: _Candidate | None, other: _Candidate | None, votes: pd.Series | None) -> pa.Table:
    deciding = [] if votes is None else votes.sort_index().nlargest(_SHOWN).index
    row = {
        "cell_type": called.name if called else UNCLEAR,
        "runner_up": other.name if other else "",
        "q_value": called.q_value if called else np.nan,
        "markers": ";".join(deciding),
        "pathway_id": called.id if called else "",
    }
    return pa.Table.from_pylist([row], _SCHEMA)


def are_believable(hits: pa.Table, strengths: Floats) -> Mask:
    """Organs share many markers. So a cell type must show some that define it, and one of a single
    organ must also have twice the strength of its plainer type. Less is an echo of another cell."""
    known, ids = cell_types(), hits["pathway_id"].to_pylist()
    strength, believable = dict(zip(ids, strengths.tolist(), strict=True)), np.ones(len(ids), bool)
    for row, term in enumerate(ids):
        if each := known.get(term):
            shown = len(each.markers.intersection(hits["genes"][row].as_py().upper().split(";")))
            believable[row] = shown >= _FEWEST_DEFINING and (
                not each.is_local
                or (
                    3 * shown >= len(each.markers)
                    and strength[term] >= 2 * strength.get(each.parent, 0)
                )
            )
    return believable
