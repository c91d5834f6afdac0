"""Compares a new release with the one in use."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.store.genes import current_layout
from pathdistill.store.release import Kind, has_text_members
from pathdistill.store.schemas import pair_codes

UNITS: dict[Kind, str] = {
    "pathways": "pathways",
    "goslim": "terms",
    "network": "pairs",
    "genes": "genes",
    "orthologs": "pairs",
    "regulons": "regulons",
}


def great_loss(kind: Kind, old: pa.Table, new: pa.Table) -> str:
    """Words for the first part of the content that has lost over half, or "" if none has."""
    now = _amounts(kind, new)
    for what, before in _amounts(kind, old).items():
        if 2 * now.get(what, 0) < before:
            return f"{now.get(what, 0):,} {what}, against {before:,} in the release in use"
    return ""


def differences(kind: Kind, old: pa.Table, new: pa.Table) -> str:
    """For example "pathways: 340 added, 18 removed, 412 with other genes"."""
    if kind == "network" and not (has_text_members(old) or has_text_members(new)):
        shared = _shared_pairs(old, new)
        return f"pairs: {len(new) - shared:,} added, {len(old) - shared:,} removed"
    keys, values, verb = {
        "network": (["a", "b"], [], ""),
        "orthologs": (["species", "symbol", "ncbi", "ensembl", "hgnc"], [], ""),
        "genes": (["number"], ["symbol"], "renamed"),
        "regulons": (["name"], ["genes", "weights"], "with other genes or weights"),
    }.get(kind, (["pathway_id"], ["genes"], "with other genes"))
    if kind == "genes":
        old, new = current_layout(old), current_layout(new)
    before, after = (_by_key(table, keys, values) for table in (old, new))
    kept = before.keys() & after.keys()
    text = f"{UNITS[kind]}: {len(after) - len(kept):,} added, {len(before) - len(kept):,} removed"
    return f"{text}, {sum(before[k] != after[k] for k in kept):,} {verb}" if verb else text


def _amounts(kind: Kind, table: pa.Table) -> dict[str, int]:
    table = current_layout(table) if kind == "genes" else table
    amounts = {UNITS[kind]: len(table)}
    for field in table.schema:
        if pa.types.is_list(field.type) and field.name not in ("parents", "weights"):
            what = "memberships" if field.name == "genes" else f"{field.name} identifiers"
            amounts[what] = len(pc.list_flatten(table[field.name]))
    if kind == "genes":
        amounts["protein-coding genes"] = pc.sum(table["in_background"]).as_py()
    if kind == "orthologs":
        counts = pc.value_counts(table["species"]).to_pylist()
        amounts |= {f"{count['values']} pairs": count["counts"] for count in counts}
    return amounts


def _shared_pairs(old: pa.Table, new: pa.Table) -> int:
    before, after = (pair_codes(table["a"], table["b"]) for table in (old, new))
    return int(np.sum(before.take(np.searchsorted(before, after), mode="clip") == after))


def _by_key(table: pa.Table, keys: list[str], values: list[str]) -> dict[object, object]:
    rows = zip(*(table[name].to_pylist() for name in (*keys, *values)), strict=True)
    return {row[: len(keys)]: row[len(keys) :] for row in rows}
