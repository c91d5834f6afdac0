"""Which cell type a list of markers shows, and which cell types may name a concept."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT
from pathdistill.analysis.concepts.concept import Evidence
from pathdistill.analysis.concepts.tables import rows_of
from pathdistill.methods.arrays import Floats, Mask
from pathdistill.methods.themes import gene_weights
from pathdistill.reference.cell_types import cell_types

UNCLEAR = "unclear"
_LISTED = 0.15  # what a gene of a type's set counts, where one that defines it counts 1
_CLEAR = 1.5  # times the runner-up's weight, on the genes in which the two differ
_FEWEST = 2  # defining markers
_SHOWN = 8
_SCHEMA = pa.schema(
    {"cell_type": TEXT, "runner_up": TEXT, "q_value": pa.float64(), "markers": TEXT}
    | {"pathway_id": TEXT, "test": TEXT}
)


class _Candidate(NamedTuple):
    id: str
    name: str
    q_value: float
    test: str  # that finds it, if any
    votes: pd.Series  # by gene


def cell_type_of(evidence: Evidence, strengths: pd.Series) -> pa.Table | None:
    """One row. The best type must beat the next on the genes in which they differ. Otherwise
    the answer is the plainer type that both belong to, or else "unclear"."""
    known, rows = cell_types(), _tested_types(evidence)
    if not rows:
        return None
    weights = pd.Series(gene_weights(strengths.rank(ascending=False, na_option="bottom")))
    found = [_candidate(row, weights) for row in rows if _shows(row["pathway_id"], row["genes"])]
    found.sort(key=lambda each: -each.votes.sum())
    best = next((each for each in found if each.test), None)
    if best is None:
        return _row(None, next(iter(found), None), found[0].votes if found else None)
    parent, markers = known[best.id].parent, known[best.id].markers
    rival = next((each for each in found if not known[each.id].markers <= markers), None)
    if rival is None:
        return _row(best, None, best.votes)
    lead = best.votes.sub(rival.votes, fill_value=0)
    if lead[lead > 0].sum() >= -(_CLEAR if rival.test else 1) * lead[lead < 0].sum():
        return _row(best, rival, lead[lead > 0])
    shared = {best.id, parent} & {rival.id, known[rival.id].parent}
    plainer = next((each for each in found if each.id in shared and each.test), None)
    return _row(plainer, rival if plainer is best else best, (plainer or best).votes)


def _tested_types(evidence: Evidence) -> list[dict[str, Any]]:
    """Their overlaps. One that overlap misses takes the whole table's word, if that finds it."""
    ids = list(cell_types())
    rows = {r["pathway_id"]: r for r in rows_of(evidence.tables["overlap"], ids).to_pylist()}
    if "whole table" in evidence.tables:
        for hit in rows_of(evidence.hits("whole table"), ids).to_pylist():
            if not (row := rows.get(hit["pathway_id"], hit))["significant"]:
                row |= {"q_value": hit["q_value"], "significant": True, "test": "whole table"}
    return list(rows.values())


def _candidate(row: Mapping[str, Any], weights: pd.Series) -> _Candidate:
    genes, markers = row["genes"].split(";"), cell_types()[row["pathway_id"]].markers
    votes = weights[genes] * [1 if gene.upper() in markers else _LISTED for gene in genes]
    test = row.get("test", "overlap") if row["significant"] else ""
    return _Candidate(row["pathway_id"], row["name"], row["q_value"], test, votes)


def _row(called: _Candidate | None, other: _Candidate | None, votes: pd.Series | None) -> pa.Table:
    deciding = [] if votes is None else votes.sort_index().nlargest(_SHOWN).index
    row = {
        "cell_type": called.name if called else UNCLEAR,
        "runner_up": other.name if other else "",
        "q_value": called.q_value if called else np.nan,
        "markers": ";".join(deciding),
        "pathway_id": called.id if called else "",
        "test": called.test if called else "",
    }
    return pa.Table.from_pylist([row], _SCHEMA)


def are_believable(hits: pa.Table, strengths: Floats) -> Mask:
    """Organs share many markers, so a cell type must show some that define it. That of a single
    organ must lead the list or show half of its own. And a term that names it must have twice the
    strength of the plainer type."""
    known, ids = cell_types(), hits["pathway_id"].to_pylist()
    strength, believable = dict(zip(ids, strengths.tolist(), strict=True)), np.ones(len(ids), bool)
    for row, term in enumerate(ids):
        if term in known:
            is_minor = known[term].is_local and 2 * strength[term] < strengths.max()
            believable[row] = _shows(term, hits["genes"][row].as_py(), is_minor / 2)
    for each in known.values():
        if each.is_local and each.parent in strength:
            word = each.name.removesuffix(" cell")
            names_it = pc.match_substring(hits["name"], word, ignore_case=True).to_numpy()
            believable &= ~names_it | (strengths >= 2 * strength[each.parent])
    return believable


def _shows(term: str, genes: str, share: float = 0) -> bool:
    """For the type of a single organ, only the markers that no other type has will do."""
    own = cell_types()[term]
    others = [each.markers for each in cell_types().values() if own.is_local and each is not own]
    telling = own.markers.difference(*others)
    return len(telling.intersection(genes.upper().split(";"))) >= max(_FEWEST, share * len(telling))
