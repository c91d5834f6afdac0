"""The method "themes": concepts as clusters of genes, each named after a term that was tested.

The tests speak in turn. Overlap makes the first concepts. The hits of the whole table, and then
those of the network, join these or else make further ones, while the slide has room.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import split_genes
from pathdistill.analysis.concepts.cell_types import are_believable
from pathdistill.analysis.concepts.concept import (
    OTHER_NAMES,
    TESTS,
    Concept,
    Evidence,
    Test,
    homes_of,
)
from pathdistill.analysis.concepts.signatures import are_borne_out
from pathdistill.analysis.concepts.tables import rows_of
from pathdistill.methods import themes
from pathdistill.methods.arrays import Floats, Ints, Mask, Sets
from pathdistill.methods.naming import name_scores
from pathdistill.methods.words import Rarity

MARGIN = 1.5  # real genes move together, so overlap must beat chance by this factor
BAR = 1.3  # times the strength that chance reaches in one list of two
SLIDE = 6  # concepts: the later tests add none beyond
_DRIVERS = 30  # of a hit that needs no overlap; a broad one has thousands
_ONTOLOGY = r"^(GO|CL):\d{7}$|^GO(BP|CC|MF)_"


def overlap_concepts(
    evidence: Evidence,
    tested: float,
    strengths: pd.Series,
    rarity: Rarity,
    are_overlaps: bool = True,
) -> list[Concept]:
    """`strengths` has a value for each gene of the list. Another tool's whole sets or leading
    edges are no overlaps, so their sizes say nothing of their fold enrichment."""
    margin = MARGIN if are_overlaps else 1
    hits = evidence.hits("overlap")
    hits = hits.filter(pc.not_equal(hits["genes"], ""))
    if not len(hits):
        return []
    genes, names = split_genes(hits["genes"])
    ranked = strengths.rank(ascending=False, na_option="bottom")
    places = pc.index_in(names, pa.array(ranked.index.tolist(), names.type)).to_numpy()
    ranks = ranked.to_numpy()[places]
    findings = themes.Findings.of(genes, _strengths(hits), themes.gene_weights(ranks), margin)
    may_name = _may_name(hits)
    best = findings.evidence()[may_name].max(initial=0)
    bar = min(best, BAR * math.log(2 * tested))
    clusters = themes.find_clusters(findings, bar, may_name, np.zeros(len(names), bool))
    clusters = _in_order(clusters, ranks)
    return _named(hits, "overlap", findings, clusters, names, may_name, rarity, [], evidence)


def with_other_tests(
    concepts: Sequence[Concept], evidence: Evidence, alpha: float, rarity: Rarity
) -> list[Concept]:
    concepts = list(concepts)
    if "whole table" in evidence.tables:
        hits = evidence.hits("whole table")
        for direction in hits["direction"].unique().to_pylist():
            rows, one_way = (
                hits.filter(pc.equal(hits["direction"], direction)),
                evidence._replace(direction=direction),
            )
            concepts = _with_hits(concepts, rows, "whole table", one_way, alpha, rarity)
    if "network" in evidence.tables:
        concepts = _with_hits(
            concepts, evidence.hits("network"), "network", evidence, alpha, rarity
        )
    return concepts


def _with_hits(
    concepts: list[Concept],
    hits: pa.Table,
    test: Test,
    evidence: Evidence,
    alpha: float,
    rarity: Rarity,
) -> list[Concept]:
    """A hit goes where its pathway is, or else to the concept that has half of its drivers."""
    drivers, names = _drivers(hits, test, evidence)
    ids, homes = hits["pathway_id"].to_pylist(), homes_of(concepts)
    home = np.array([homes.get(each, -1) for each in ids], np.intp)
    # A concept reaches as far as the drivers of its own pathways.
    reach = np.full(len(names), -1)
    theirs = np.flatnonzero(home[drivers.owners] >= 0)[::-1]
    reach[drivers.members[theirs]] = home[drivers.owners[theirs]]
    place = dict(zip(names.to_pylist(), range(len(names)), strict=True))
    for at, concept in reversed(list(enumerate(concepts))):
        reach[[place[gene] for gene in concept.genes if gene in place]] = at
    taken = np.flatnonzero(reach >= 0)
    extents = Sets.from_pairs(reach[taken], taken, (len(concepts), len(names)))
    home = np.where(home >= 0, home, themes.holders(drivers, extents)[0])
    filed = Sets.from_pairs(home[home >= 0], np.flatnonzero(home >= 0), (len(concepts), len(ids)))
    concepts = [
        each.joined_by(test, [ids[row] for row in filed[at]]) for at, each in enumerate(concepts)
    ]

    if test == "whole table":
        concepts = [
            _by_surest_test(each, hits.take(filed[at]), evidence, rarity)
            for at, each in enumerate(concepts)
        ]

    # Each test is one more chance for a false concept, so these get a third of the level.
    rest = np.flatnonzero((home < 0) & (drivers.sizes > 0))
    may_lead = (_may_name(hits) & (hits["q_value"].to_numpy() <= alpha / len(TESTS)))[rest]
    if "by_neighbours" in hits.column_names:
        # A long list is near to much. Only a few genes that are no members can make a concept.
        is_focused = pc.count_substring(hits["genes"], ";").to_numpy() < _DRIVERS
        is_sure = hits["neighbour_q_value"].to_numpy() <= alpha / len(TESTS)
        may_lead &= (hits["by_neighbours"].to_numpy() & is_focused & is_sure)[rest]
    room = SLIDE - sum(each.direction == evidence.direction for each in concepts)
    if room <= 0 or not may_lead.any():
        return concepts
    strengths = _strengths(hits)
    findings = themes.Findings.of(drivers.take(rest), strengths[rest], np.ones(len(names)), 1)
    clusters = themes.find_clusters(findings, strengths.max() / 2, may_lead, reach >= 0)
    if evidence.scores is not None:
        clusters = _in_order(clusters, -evidence.scores.reindex(names.to_pylist()).abs().to_numpy())
    return _named(
        hits.take(rest),
        test,
        findings,
        clusters,
        names,
        may_lead,
        rarity,
        concepts,
        evidence,
    )[: len(concepts) + room]


def _by_surest_test(concept: Concept, own: pa.Table, evidence: Evidence, rarity: Rarity) -> Concept:
    """A few list genes fit many names. If the whole table is surer, it names the concept."""
    if not len(own) or not concept.pathways.get("overlap"):
        return concept
    by_overlap = rows_of(evidence.tables["overlap"], [concept.term, *concept.pathways["overlap"]])
    strengths = _strengths(own) * _may_name(own) * are_borne_out(own, _strengths(own), evidence)
    is_the_users = concept.name not in by_overlap["name"].to_pylist()
    if is_the_users or strengths.max() <= _strengths(by_overlap).max():
        return concept
    rows = np.flatnonzero(strengths)
    best, *others = own.take(_best_names(own, rows, strengths[rows], rarity)).to_pylist()
    names = [each["name"] for each in others[:OTHER_NAMES]]
    return replace(
        concept, name=best["name"], term=best["pathway_id"], test="whole table", other_names=names
    )


def _drivers(hits: pa.Table, test: Test, evidence: Evidence) -> tuple[Sets, pa.Array]:
    genes, names = split_genes(hits["genes"])
    if test == "whole table" and evidence.direction and evidence.scores is not None:
        raised = evidence.scores.reindex(names.to_pylist()).to_numpy() > 0
        genes = genes.keep(raised == (evidence.direction == "up"))
    return genes.first(_DRIVERS), names


def _named(
    hits: pa.Table,
    test: Test,
    findings: themes.Findings,
    clusters: Sets,
    genes: pa.Array,
    may_name: Mask,
    rarity: Rarity,
    earlier: list[Concept],
    evidence: Evidence,
) -> list[Concept]:
    """The earlier concepts, and one for each cluster that holds a hit, the best first."""
    home, shares = themes.holders(findings.genes, clusters)
    fit = findings.evidence() * shares
    ids, names = (np.array(hits[column].to_pylist(), object) for column in ("pathway_id", "name"))
    concepts, may_name = list(earlier), may_name & are_borne_out(hits, _strengths(hits), evidence)
    for cluster in dict.fromkeys(home[(home >= 0) & may_name].tolist()):
        rows = np.flatnonzero((home == cluster) & may_name)
        if 2 * fit[rows].max() < fit[home == cluster].max():  # only a doubted term fits
            continue
        best, *others = _best_names(hits, rows, fit[rows], rarity)
        members, pathways = genes.take(clusters[cluster]).to_pylist(), ids[home == cluster].tolist()
        twin = [
            at for at, each in enumerate(concepts) if each.name.casefold() == names[best].casefold()
        ]
        if twin:  # databases repeat each other's names
            concepts[twin[0]] = concepts[twin[0]].joined_by(
                test, pathways, members if not earlier else []
            )
            continue
        runners_up = names[others[:OTHER_NAMES]].tolist()
        number = len(concepts) + 1
        concepts.append(
            Concept(
                number,
                names[best],
                ids[best],
                test,
                members,
                {test: pathways},
                evidence.direction,
                runners_up,
            )
        )
    return concepts


def _best_names(hits: pa.Table, rows: Ints, fit: Floats, rarity: Rarity) -> list[int]:
    """Some of the `rows`, one for each name, the best first."""
    own = hits.select(["pathway_id", "name", "source"]).take(rows)
    names, sources = own["name"].to_pylist(), own["source"].to_pylist()
    in_ontology = pc.match_substring_regex(own["pathway_id"], _ONTOLOGY).to_numpy()
    scores = name_scores(names, sources, in_ontology, fit, rarity)
    firsts: dict[str, int] = {}
    for at in np.argsort(-scores, kind="stable").tolist():
        firsts.setdefault(names[at].casefold(), int(rows[at]))
    return list(firsts.values())


def _in_order(clusters: Sets, ranks: Floats) -> Sets:
    order = np.lexsort((ranks[clusters.members], clusters.owners))
    return Sets(clusters.starts, clusters.members[order], clusters.width)


def _strengths(hits: pa.Table) -> Floats:
    return np.maximum(-hits["log10_p"].to_numpy() * np.log(10), 1e-6)


def _may_name(hits: pa.Table) -> Mask:
    return are_believable(hits, _strengths(hits))
