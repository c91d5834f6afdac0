"""Themes among the genes that drive the hits of a test that needs no overlap.

A hit's drivers are mostly its own genes, so its name fits them whatever it says. Only a term of
another database can show that they mean one thing, and do not merely share a story.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT
from pathdistill.analysis.concept_table import LABELS, Grouping
from pathdistill.analysis.context import Context
from pathdistill.analysis.themes import Terms, beyond_chance, distinct_names, named_themes
from pathdistill.analysis.universe import Universe
from pathdistill.methods import consolidation, fisher, themes
from pathdistill.methods.arrays import Floats, Ints, Mask, Sets, distinct_pairs

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FEW_GENES = 2
# These hold diseases and the models of single papers, whose genes do many unrelated things. A GO
# term, a signature or a user's own set is taken to have one meaning.
_TELL_STORIES = pa.array(["biocarta", "kegg", "panther", "pid", "reactome", "wikipathways"], TEXT)


class Drivers(NamedTuple):
    genes: Sets  # by hit, as places among the names
    shares: Floats  # by member: its part of what all the hit's drivers give
    counts: Ints  # by hit: all its drivers
    names: pa.Array  # sorted

    @classmethod
    def weighted(cls, genes: Sets, weights: Floats, names: pa.Array) -> "Drivers":
        shares = weights / np.bincount(genes.owners, weights)[genes.owners]
        return cls(genes, shares, genes.sizes, names)

    def take(self, hits: Ints) -> "Drivers":
        places = Sets(self.genes.starts, np.arange(len(self.shares)), len(self.shares)).take(hits)
        shares = self.shares[places.members]
        return Drivers(self.genes.take(hits), shares, self.counts[hits], self.names)

    def without(self, genes: Ints) -> "Drivers":
        kept = np.bincount(genes, minlength=self.genes.width) == 0
        return self._replace(
            genes=self.genes.keep(kept), shares=self.shares[kept[self.genes.members]]
        )

    def given_by(self, groups: Sets) -> "csr_array":
        """Hit by group of genes: the share that the group gives."""
        shares = self.genes.matrix()
        shares.data = self.shares
        return shares @ groups.transposed.matrix()

    def holders(self, concepts: Sets) -> Ints:
        """For each hit, the concept that gives at least half, or -1."""
        return themes.holders(np.round(self.given_by(concepts).toarray(), 9))


def driver_grouping(terms: Terms, hits: pa.Table, drivers: Drivers, least: float) -> Grouping:
    """The themes that hold a hit of at least the strength `least`. Hits arrive best first."""
    genes, choices = named_themes(terms._replace(pathways=len(terms.hits)))
    holder = drivers.holders(genes)
    rows = np.flatnonzero((holder >= 0) & np.isin(holder, holder[strengths_of(hits) >= least]))
    concepts = consolidation.from_labels(holder[rows])
    kept = holder[rows][concepts.representatives]
    names = distinct_names(terms, [choices[theme] for theme in kept])
    return Grouping(rows, concepts, genes.take(kept), names)


def strengths_of(hits: pa.Table) -> Floats:
    return -hits["log10_p"].to_numpy() * np.log(10)


def describing_terms(
    context: Context, background: frozenset[str], hits: pa.Table, drivers: Drivers
) -> Terms:
    """Those of the tested pathways and of the vocabulary that describe some hit's drivers."""
    universe, untested = context.universe(background), context.untested(background)
    stories = pc.is_in(hits["source"], _TELL_STORIES).to_numpy()
    stories = stories & (untested is not None or len(context.atlas.sources) > 1)
    facts = hits, stories, drivers, context.atlas.numbers(drivers.names.to_pylist())
    terms = _describing(context, universe, *facts)
    return terms.followed_by(_describing(context, untested, *facts)) if untested else terms


def with_partners(terms: Terms, hits: pa.Table, drivers: Drivers) -> Terms:
    """A pathway that holds no list gene describes its drivers as its partners in the network."""
    rows = np.flatnonzero((hits["overlap"].to_numpy() == 0) & (drivers.genes.sizes > FEW_GENES))
    table = hits.take(rows)
    names = pa.array([f"Partners of {name}" for name in table["name"].to_pylist()], TEXT)
    table = table.set_column(table.column_names.index("name"), "name", names)
    partners = Terms.of_table(table, drivers.genes.take(rows), terms.tests, terms.rarity)
    return terms.followed_by(partners)


def _describing(
    context: Context,
    universe: Universe,
    hits: pa.Table,
    stories: Mask,
    drivers: Drivers,
    numbers: Ints,
) -> Terms:
    """A term describes a hit if it holds more than a few of the drivers, more than chance would,
    and those give half. Its genes are those drivers, and its p-value is that of its best overlap.
    """
    held = universe.sets.within(numbers)
    given = drivers.given_by(held).tocoo()
    half = np.round(given.data, 9) >= 0.5
    hit, term = given.row[half].astype(np.intp), given.col[half].astype(np.intp)
    same = pc.equal(hits["source"].take(hit), universe.labels["source"].take(term)).to_numpy()
    hit, term = (ends[~(same & stories[hit])] for ends in (hit, term))

    shared = Sets.from_matrix(drivers.genes.take(hit).matrix().multiply(held.take(term).matrix()))
    sizes, tests = universe.sets.sizes[term], len(universe.tested)
    log_p = fisher.log_tail(shared.sizes, sizes, drivers.counts[hit], universe.size)
    pairs = np.flatnonzero((shared.sizes > FEW_GENES) & (-log_p >= beyond_chance(tests)))
    terms, place = np.unique(term[pairs], return_inverse=True)
    best, shared = np.zeros(len(terms)), shared.take(pairs)
    np.minimum.at(best, place, log_p[pairs])
    return Terms(
        universe.labels.select(LABELS).take(terms),
        distinct_pairs(place[shared.owners], shared.members, (len(terms), shared.width)),
        best,
        universe.atlas.pathways.sizes[universe.tested[terms]].astype(np.float64),
        len(terms),
        tests,
        context.atlas.rarity,
    )
