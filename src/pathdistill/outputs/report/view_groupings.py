"""The groupings that the reader of a report can choose."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

from pathdistill.analysis.concepts.groupings import cut_tree
from pathdistill.options import DE_NOVO_METHODS, OPTIONS
from pathdistill.outputs.text.methods_text import EDITED, methods_paragraph
from pathdistill.results.editing import edits_of, grouping_key
from pathdistill.results.regrouping import tree_merges
from pathdistill.results.tables import ResultTables

_PAPER_CUTS = (5, 10, 20, 40, 50, 100, 200, 500)


def groupings(tables: ResultTables, only_own: bool) -> list[dict[str, Any]]:
    """Each has its methods paragraph, and the run's own is first. One that is not `stored` has the
    `clusters` of the pathways. A cut of 0 is none. Its `edits` are still to be made.
    """
    record, options = tables.record, tables.record["options"]
    leaves = int(tables.pathways["in_trees"].sum())
    usual_cut = min(options["clusters"] or OPTIONS["clusters"].default, leaves)
    by_count = options["method"] in DE_NOVO_METHODS and options["clusters"]
    own = (options["method"], usual_cut if by_count else 0)
    choices = [own]
    if tables.consolidations is not None:
        choices += [(method, 0) for method in record["groupings"] if method not in DE_NOVO_METHODS]
    if tables.trees is not None:
        cuts = sorted({usual_cut, *(min(cut, leaves) for cut in _PAPER_CUTS)})
        choices += [(method, cut) for method in tables.trees["method"].unique() for cut in cuts]
    merges = cache(partial(tree_merges, vars(tables)))

    def described(method: str, cut: int) -> dict[str, Any]:
        changes = {"method": method} | ({"clusters": cut, "similarity": None} if cut else {})
        is_own = (method, cut) == own
        edits = [] if is_own else edits_of(vars(tables), options | changes)
        was_edited = bool(edits) or (method in record["edited"] and (is_own or not cut))
        chosen = record | {"options": options | changes, "edited": [method] * was_edited}
        return {
            "key": grouping_key(vars(tables), options | changes),
            "method": method,
            "cut": cut,
            "stored": "own" if is_own else None if cut else method,
            "clusters": cut_tree(merges(method), cut, None) if cut and not is_own else None,
            "usual": is_own or cut in (0, usual_cut),
            "options": changes,
            "edits": edits,
            "paragraph": methods_paragraph(replace(tables, record=chosen)),
            "onEditing": "" if was_edited else EDITED,
        }

    return [described(*choice) for choice in dict.fromkeys([own] if only_own else choices)]
