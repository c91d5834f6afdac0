"""From a grouping of pathways to the `concepts` table, whatever method made it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pathdistill.analysis.columns import joined, prefixed, repeated
from pathdistill.methods import connectivity, consolidation, naming
from pathdistill.methods.arrays import Floats, Ints, Sets
from pathdistill.methods.consolidation import Concepts
from pathdistill.reference.words import Rarity, words_of

LEADING_GENES = 8
OTHER_NAMES = 4
LABELS = ["pathway_id", "name", "source", "url"]
# What `consolidations` keeps of a concept table. The rest is in `enrichment`.
CONCEPT_COLUMNS = [
    *("concept", "representative", "pathway_id", "picked_p_value", "concept_size"),
    *("leading_genes", "interactions", "connectivity_p", "concept_name", "concept_genes"),
    *("direction", "contrast", "name_id", "name_source", "name_url", "other_names"),
]
_ONLY_IN_ENRICHMENT = ["list_size", "background_size", "odds_ratio"]


class Names(NamedTuple):
    """By concept."""

    terms: pa.Table  # the LABELS of the term that names it
    others: pa.Array  # the runners-up, as one text

    def take(self, concepts: Ints) -> "Names":
        return Names(self.terms.take(concepts), self.others.take(concepts))

    def followed_by(self, more: "Names") -> "Names":
        terms = pa.concat_tables([self.terms, more.terms])
        return Names(terms, pa.concat_arrays([self.others, more.others]))

    def firsts(self, rarity: Rarity) -> Ints:
        """For each name, the first that says the same."""
        return naming.same_names(list(map(words_of, self.terms["name"].to_pylist())), rarity)

    def columns(self) -> dict[str, Any]:
        headers = ("name_id", "concept_name", "name_source", "name_url")
        columns = dict(zip(headers, self.terms.select(LABELS).columns, strict=True))
        return {"concept_name": columns["concept_name"], **columns, "other_names": self.others}


class Grouping(NamedTuple):
    rows: Ints  # those of a table of tests that are in a concept
    concepts: Concepts  # of each of these rows
    genes: Sets  # by concept, the leading ones first
    names: Names
    missed: pa.Table | None = None  # the LABELS of untested terms whose themes hold no pathway

    @classmethod
    def of_pathways(cls, table: pa.Table, rows: Ints, hits: Sets, concepts: Concepts) -> "Grouping":
        """As in the paper, a concept has its pathways' genes and its representative's name."""
        labels = table.select(LABELS).take(rows)
        others = np.setdiff1d(np.arange(len(rows)), concepts.representatives)
        shape = len(concepts.representatives), len(rows)
        runners_up = Sets.from_pairs(concepts.concept[others], others, shape).first(OTHER_NAMES)
        names = Names(
            labels.take(concepts.representatives),
            joined(runners_up, labels["name"].combine_chunks(), " | "),
        )
        return cls(rows, concepts, consolidation.concept_genes(hits, concepts), names)

    def merged(self, firsts: Ints) -> "Grouping":
        """Each concept as part of the one in `firsts`, which is itself or an earlier one."""
        kept, number = np.unique(firsts, return_inverse=True)
        return self._replace(
            concepts=Concepts(number[self.concepts.concept], self.concepts.representatives[kept]),
            genes=self.genes.united(number),
            names=self.names.take(kept),
        )


class ListConcepts(NamedTuple):
    table: pa.Table
    grouping: Grouping
    gene_names: pa.Array  # of the numbers in `grouping.genes`


def concept_table(
    enrichment: pa.Table,
    grouping: Grouping,
    gene_names: pa.Array,
    gene_list: Mapping[str, Any],
    edges: Sets | None = None,
    random_interactions: NDArray[np.int32] | None = None,
    picked_p: Floats | None = None,
) -> ListConcepts:
    """`edges` are the interactions among the list's genes, and `picked_p` is by grouped row."""
    genes = grouping.genes
    interactions = p = np.full(len(genes), np.nan)
    if edges is not None:
        interactions = observed = connectivity.interactions(genes, edges)
        if random_interactions is not None:
            p = connectivity.p_values(observed, genes.sizes, random_interactions)
    by_concept = {
        "concept_size": genes.sizes,
        "leading_genes": joined(genes.first(LEADING_GENES), gene_names),
        "interactions": interactions,
        "connectivity_p": p,
        "concept_genes": joined(genes, gene_names),
        **grouping.names.columns(),
        **{key: repeated(gene_list[key], len(genes)) for key in ("direction", "contrast")},
    }
    rows = enrichment.drop_columns(_ONLY_IN_ENRICHMENT).take(grouping.rows)
    picked_p = np.full(len(rows), np.nan) if picked_p is None else picked_p
    table = grouped(rows.append_column("picked_p_value", [picked_p]), grouping.concepts, by_concept)
    return ListConcepts(table, grouping, gene_names)


def grouped(rows: pa.Table, concepts: Concepts, by_concept: Mapping[str, Any]) -> pa.Table:
    """Rows by concept, each led by its representative, with what is known of their concept."""
    representative = concepts.representatives[concepts.concept]
    order = np.lexsort((representative != np.arange(len(rows)), concepts.concept))
    facts = pa.table(by_concept).take(concepts.concept[order])
    table = prefixed(
        rows.take(order),
        concept=concepts.concept[order] + 1,
        representative=rows["pathway_id"].take(representative[order]).combine_chunks(),
    )
    return pa.table([*table.columns, *facts.columns], table.column_names + facts.column_names)


def left_over_rows(enrichment: pa.Table, concepts: ListConcepts) -> pa.Table:
    hits = enrichment.filter(enrichment["significant"])
    placed = pc.is_in(hits["pathway_id"], concepts.table["pathway_id"].combine_chunks())
    return hits.filter(pc.invert(placed))
