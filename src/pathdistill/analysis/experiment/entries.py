"""What became of a list's entries: the `genes` table, and the notes that sum it up."""

from collections.abc import Iterable

import pyarrow as pa

from pathdistill.analysis.columns import TEXT
from pathdistill.analysis.experiment.context import Context
from pathdistill.errors import Caution
from pathdistill.inputs.accounting import entry_table
from pathdistill.inputs.query import GeneList
from pathdistill.wording import sample


def genes_table(context: Context, gene_list: GeneList) -> pa.Table:
    table = entry_table(gene_list, context.background_of(gene_list))
    return pa.table({name: pa.array(column, TEXT) for name, column in table.items()})


def entry_notes(context: Context, lists: Iterable[GeneList]) -> list[str]:
    unmatched: dict[str, tuple[str, ...]] = {}
    outside: set[str] = set()
    holds_background = False
    for each in lists:
        genes, background = each.genes, context.background_of(each)
        pairs = zip(each.entries, each.matches, strict=True)
        unmatched |= {entry: match.candidates for entry, match in pairs if not match.genes}
        outside |= genes - background
        holds_background |= genes >= background
    groups = {
        "Not recognised": {entry for entry, candidates in unmatched.items() if not candidates},
        "Ambiguous, so left out": {
            f"{entry} ({' or '.join(candidates)})"
            for entry, candidates in unmatched.items()
            if candidates
        },
        "Outside the background, so set aside": outside,
    }
    notes = [
        f"{title} ({len(names):,}): {sample(names)}." for title, names in groups.items() if names
    ]
    if holds_background:
        notes.append(
            "The list holds the whole background, so nothing can be over-represented and every "
            "p-value is 1. The background should be all the genes that were measured."
        )
    return list(map(Caution, notes))
