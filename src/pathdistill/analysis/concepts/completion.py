"""From the concepts that overlap gives to those of all the evidence."""

from dataclasses import replace

from pathdistill.analysis.concepts.concept import TESTS, Concept, Evidence, homes_of
from pathdistill.analysis.concepts.themes import with_other_tests
from pathdistill.methods.words import Rarity

_EXPLAINED = 1 / 4  # of a concept's genes
_FEWEST_EXPLAINED = 3


def completed(
    concepts: list[Concept], evidence: Evidence, method: str, alpha: float, rarity: Rarity
) -> list[Concept]:
    if method != "themes":
        return _with_their_pathways(concepts, evidence)
    return [
        _with_cause(each, evidence) for each in with_other_tests(concepts, evidence, alpha, rarity)
    ]


def _with_their_pathways(concepts: list[Concept], evidence: Evidence) -> list[Concept]:
    """The papers group pathways, so another test's hit can only follow its own."""
    homes = homes_of(concepts)
    for test in TESTS[1:]:
        filed: dict[int, list[str]] = {}
        for pathway in (
            evidence.hits(test)["pathway_id"].to_pylist() if test in evidence.tables else ()
        ):
            filed.setdefault(homes.get(pathway, -1), []).append(pathway)
        concepts = [
            c.joined_by(test, filed[at]) if at in filed else c for at, c in enumerate(concepts)
        ]
    return concepts


def _with_cause(concept: Concept, evidence: Evidence) -> Concept:
    """The called cause whose footprint has most of its genes, if that is a good part of them."""
    if evidence.causes is None:
        return concept
    called, own = evidence.causes.filter(evidence.causes["called"]).to_pylist(), set(concept.genes)
    shared = {row["cause"]: len(own.intersection(row["genes"].split(";"))) for row in called}
    if max(shared.values(), default=0) < max(_EXPLAINED * len(own), _FEWEST_EXPLAINED):
        return concept
    return replace(concept, cause=max(shared, key=shared.__getitem__))
