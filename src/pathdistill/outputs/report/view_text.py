"""The paragraphs that the report shows, prepared so that they follow the reader's choices."""

from dataclasses import replace
from typing import Any

from pathdistill.analysis.columns import significant_rows
from pathdistill.options import DE_NOVO_METHODS, OPTIONS
from pathdistill.outputs.text.methods_text import methods_paragraph
from pathdistill.outputs.text.results_text import results_paragraph
from pathdistill.results.tables import ResultTables

_PAPER_CUTS = (5, 10, 20, 40, 50, 100, 200, 500)


def groupings(tables: ResultTables) -> list[dict[str, Any]]:
    """The groupings that the reader can choose, each with its methods paragraph. The run's own is
    first. The browser cuts those that are not `stored`, and a cut of 0 is none.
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

    def described(method: str, cut: int) -> dict[str, Any]:
        changes = {"method": method} | ({"clusters": cut, "similarity": None} if cut else {})
        is_own = (method, cut) == own
        chosen = record | {"options": options | changes, "renamed": is_own and record["renamed"]}
        return {
            "method": method,
            "cut": cut,
            "stored": "own" if is_own else None if cut else method,
            "usual": is_own or cut in (0, usual_cut),
            "options": changes,
            "paragraph": methods_paragraph(replace(tables, record=chosen)),
        }

    return [described(*choice) for choice in dict.fromkeys(choices)]


def results_by_origin(tables: ResultTables) -> dict[str, str]:
    """Each page's results paragraph, with a mark in place of each concept's name.

    A mark holds the number of the list, or "rank", and that of the concept. The browser puts in
    the name that the reader sees.
    """
    lists = tables.record["lists"]
    numbers = {each["name"]: str(number) for number, each in enumerate(lists)}
    # The paragraph reads only significant rows, and is far quicker if it is given no others.
    hits = {
        name: significant_rows(table)
        for name in ("enrichment", "network", "rank", "concepts", "rank_concepts")
        if (table := getattr(tables, name)) is not None
    }
    for name in hits.keys() & {"concepts", "rank_concepts"}:
        heads = hits[name].drop_duplicates(
            [key for key in ("list", "concept") if key in hits[name]]
        )
        owners = [numbers.get(each) for each in heads.get("list", [lists[0]["name"]] * len(heads))]
        marks = [
            f"\ue000{owner if name == 'concepts' else 'rank'} {concept}\ue001"
            for owner, concept in zip(owners, heads["concept"], strict=True)
        ]
        hits[name] = heads.assign(concept_name=marks)
    marked = replace(tables, **hits)
    origins = dict.fromkeys(each["origin"] for each in lists)
    return {origin: results_paragraph(marked, origin) for origin in origins}
