"""Other ways to make concepts: the paper's, and those of Metascape, WebGestalt and MGSA."""

from collections.abc import Callable
from typing import NamedTuple

import genesets
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

import pathdistill
from benchmarks.common import gene_sets


class Concept(NamedTuple):
    name: str
    genes: set[str]


# Given a list, its background and its significant pathways: the concepts, best first.
Grouper = Callable[[list[str], list[str], pd.DataFrame], list[Concept]]


def groupers(reference: pathdistill.Reference) -> dict[str, Grouper]:
    return {
        "The paper's `enrichment`": as_in_the_paper(reference),
        "Kappa clustering at 0.3": kappa_clusters,
        "Weighted set cover": set_cover,
        "MGSA": model_based(reference),
    }


def significant(genes: list[str], background: list[str], reference: object) -> pd.DataFrame:
    table = pathdistill.enrich(genes, background, reference=reference)
    hits = table[table.significant].set_index("pathway_id")
    return hits.assign(members=[set(text.split(";")) for text in hits.genes])


def as_in_the_paper(reference: pathdistill.Reference) -> Grouper:
    """A concept is judged by its representative's genes, as the others are."""

    def group(genes: list[str], background: list[str], hits: pd.DataFrame) -> list[Concept]:
        table = pathdistill.consolidate(genes, background, method="enrichment", reference=reference)
        return _concepts(table[table.significant].representative.unique().tolist(), hits)

    return group


def kappa_clusters(genes: list[str], background: list[str], hits: pd.DataFrame) -> list[Concept]:
    """Cohen's kappa over the list's enriched genes, average linkage, cut at 0.3."""
    labels = np.ones(len(hits))
    if len(hits) > 1:
        members = hits.genes.str.get_dummies(";").to_numpy(float)
        share = members.mean(axis=1)
        agreement = (members @ members.T + (1 - members) @ (1 - members).T) / members.shape[1]
        chance = np.outer(share, share) + np.outer(1 - share, 1 - share)
        kappa = np.divide(
            agreement - chance, 1 - chance, out=np.ones_like(chance), where=chance < 1
        )
        distances = squareform(np.maximum(1 - kappa, 0), checks=False)
        labels = fcluster(linkage(distances, "average"), 0.7, "distance")
    return [
        Concept(rows.name.iloc[0], rows.members.iloc[0])
        for _, rows in hits.groupby(labels, sort=False)
    ]


def set_cover(genes: list[str], background: list[str], hits: pd.DataFrame) -> list[Concept]:
    """Take the set with the most new genes times -log p, until all are covered."""
    left, chosen = set().union(*hits.members), []
    while left:
        chosen.append((hits.members.map(left.intersection).map(len) * -hits.log10_p).idxmax())
        left -= hits.members[chosen[-1]]
    return _concepts(chosen, hits)


def model_based(reference: pathdistill.Reference) -> Grouper:
    """The significant pathways that MGSA takes to be active, with a posterior of a half or more."""
    sets = gene_sets(reference)

    def group(genes: list[str], background: list[str], hits: pd.DataFrame) -> list[Concept]:
        measured, listed = set(background), set(genes)
        cut = {name: members & measured for name, members in sets.items() if members & listed}
        pairs = [
            (g, name)
            for name, members in cut.items()
            if 5 <= len(members) <= 500
            for g in sorted(members)
        ]
        terms = genesets.mgsa(pairs, genes, background)["terms"] if len(hits) else []
        active = {term["id"] for term in terms if term["posterior"] >= 0.5}
        return _concepts([name for name in hits.index if name in active], hits)

    return group


def _concepts(chosen: list[str], hits: pd.DataFrame) -> list[Concept]:
    return [Concept(hits.name[each], hits.members[each]) for each in chosen]
