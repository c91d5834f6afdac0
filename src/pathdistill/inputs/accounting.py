"""What became of every entry."""

from pathdistill.errors import Caution
from pathdistill.inputs.query import GeneList, Match, Status
from pathdistill.wording import examples


def entry_table(gene_list: GeneList, background: frozenset[str]) -> dict[str, list[str]]:
    seen: set[str] = set()
    statuses: list[str] = []
    for match in gene_list.matches:
        statuses.append(_status(match, seen, background))
        seen.update(match.genes)
    return {
        "entry": gene_list.entries,
        "status": statuses,
        "gene": [";".join(match.genes) for match in gene_list.matches],
        "matched_by": [match.matched_by for match in gene_list.matches],
        "candidates": [";".join(match.candidates) for match in gene_list.matches],
    }


def unmatched_notes(entries: list[str], matches: list[Match], whose: str) -> list[str]:
    """For the inputs that have no `genes` table of their own."""
    lost = sorted(entry for entry, match in zip(entries, matches, strict=True) if not match.genes)
    note = f"{len(lost):,} of the {whose}'s {len(entries):,} entries gave no gene: "
    note += f"{examples(lost, 3)}."
    # Every whole table has some ids that were retired.
    return [Caution(note) if 20 * len(lost) > len(entries) else note] if lost else []


def _status(match: Match, seen: set[str], background: frozenset[str]) -> Status:
    if not match.genes:
        return "ambiguous" if match.candidates else "unknown"
    if seen.issuperset(match.genes):
        return "duplicate"
    if background.isdisjoint(match.genes):
        return "outside_background"
    return "duplicate" if seen.issuperset(background.intersection(match.genes)) else "matched"
