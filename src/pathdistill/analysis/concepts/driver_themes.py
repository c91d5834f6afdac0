"""Themes among the genes that drive the hits of a test that needs no overlap.

A hit's drivers are mostly its own genes, so its name fits them whatever it says. Only a term of
another database can show that they mean one thing, and do not merely share a story.
"""

from collections import defaultdict
from functools import reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT
from pathdistill.analysis.concepts.concept_table import Grouping
from pathdistill.analysis.concepts.stories import GOOD_PART, without_stories
from pathdistill.analysis.concepts.themes import (
    TOO_BROAD,
    Terms,
    beyond_chance,
    filed_under,
    may_be_stories,
    named_themes,
)
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.universe import Universe
from pathdistill.methods import fisher, naming, themes
from pathdistill.methods.arrays import Floats, Ints, Mask, Sets
from pathdistill.reference.words import Rarity, words_of

FEW_GENES = 2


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

    def overlaps(self, groups: Sets, least: float) -> tuple[Ints, Ints, Floats, Ints]:
        """Each hit and group of genes that gives it a share of `least` or more, with that share
        and the number of drivers behind it."""
        weights = self.genes.matrix()
        weights.data = self.shares + 1j  # so that one product sums the shares and counts them
        sums = (weights @ groups.transposed.matrix()).tocoo()
        shares = np.round(sums.data.real, 9)
        kept = shares >= round(least, 9)
        hit, group, count = (a[kept].astype(np.intp) for a in (sums.row, sums.col, sums.data.imag))
        return hit, group, shares[kept], count

    def holders(self, concepts: Sets) -> Ints:
        """For each hit, the concept that gives at least half, or -1."""
        hit, concept, share, _ = self.overlaps(concepts, 0.5)
        shares = np.zeros((len(self.genes), len(concepts)))
        shares[hit, concept] = share
        return themes.holders(shares)


def driver_grouping(
    context: Context, background: frozenset[str], hits: pa.Table, drivers: Drivers, least: float
) -> Grouping:
    """The themes that hold a hit of at least the strength `least`. Hits arrive best first."""
    numbers = context.atlas.numbers(drivers.names.to_pylist())
    terms = _describing_terms(context, background, hits, drivers, numbers)
    if "overlap" in hits.column_names:  # a whole table has no list to overlap with
        terms = _with_partners(terms, hits, drivers)
    genes, choices = named_themes(terms._replace(pathways=len(terms.hits)))
    holder = drivers.holders(genes)
    stands = np.isin(holder, holder[strengths_of(hits) >= least])
    grouping = filed_under(np.where(stands, holder, -1), terms, genes, choices)
    return without_stories(context, background, grouping, numbers)


def strengths_of(hits: pa.Table) -> Floats:
    return -hits["log10_p"].to_numpy() * np.log(10)


class _Overlaps(NamedTuple):
    """Pairs of a hit and a term that holds more than a few of its drivers, and more than chance
    would. Those give a good part of what all its drivers give."""

    universe: Universe
    held: Sets  # by term, the genes among the drivers' names
    hit: Ints
    term: Ints
    share: Floats
    log_p: Floats
    across: Mask  # whether their sources differ

    @classmethod
    def of(cls, universe: Universe, hits: pa.Table, drivers: Drivers, numbers: Ints) -> "_Overlaps":
        held = universe.sets.within(numbers)
        hit, term, share, count = drivers.overlaps(held, GOOD_PART)
        log_p = fisher.log_tail(
            count, universe.sets.sizes[term], drivers.counts[hit], universe.size
        )
        kept = (count > FEW_GENES) & (-log_p >= beyond_chance(len(universe.tested)))
        kept &= universe.atlas.pathways.sizes[universe.tested[term]] <= TOO_BROAD
        hit, term = hit[kept], term[kept]
        across = pc.not_equal(hits["source"].take(hit), universe.labels["source"].take(term))
        return cls(universe, held, hit, term, share[kept], log_p[kept], across.to_numpy())

    def describing(self, drivers: Drivers, stories: Mask, rarity: Rarity) -> Terms:
        """The terms that give half for some hit, each with those drivers and its best p-value."""
        pairs = np.flatnonzero((self.share >= 0.5) & (self.across | ~stories[self.hit]))
        terms, place = np.unique(self.term[pairs], return_inverse=True)
        log_p = np.zeros(len(terms))
        np.minimum.at(log_p, place, self.log_p[pairs])
        described = Sets.from_pairs(place, self.hit[pairs], (len(terms), len(drivers.genes)))
        genes = described.matrix(bool) @ drivers.genes.matrix(bool)
        held = Sets.from_matrix(genes.multiply(self.held.take(terms).matrix(bool)))
        return Terms.of(self.universe, self.universe.tested[terms], held, log_p, rarity)


def _describing_terms(
    context: Context, background: frozenset[str], hits: pa.Table, drivers: Drivers, numbers: Ints
) -> Terms:
    """Those of the tested pathways and of the vocabulary that describe some hit's drivers."""
    universes = context.naming_universes(background)
    overlaps = [_Overlaps.of(each, hits, drivers, numbers) for each in universes]
    rarity = context.atlas.rarity
    stories = may_be_stories(hits) & (len(overlaps) > 1 or len(context.atlas.sources) > 1)
    stories[_borne_out(hits, stories, overlaps, rarity)] = False
    return reduce(
        Terms.followed_by, (each.describing(drivers, stories, rarity) for each in overlaps)
    )


def _borne_out(
    hits: pa.Table, stories: Mask, overlaps: list[_Overlaps], rarity: Rarity
) -> list[int]:
    """The possible stories of whose drivers another source says the same."""
    said, names = defaultdict(list), hits["name"].to_pylist()
    for each in overlaps:
        pairs = each.across & stories[each.hit]
        others = each.universe.labels["name"].take(each.term[pairs]).to_pylist()
        for hit, name in zip(each.hit[pairs].tolist(), others, strict=True):
            said[hit].append(words_of(name))
    return [hit for hit in said if naming.is_borne_out(words_of(names[hit]), said[hit], rarity)]


def _with_partners(terms: Terms, hits: pa.Table, drivers: Drivers) -> Terms:
    """A pathway that holds no list gene describes its drivers as its partners in the network."""
    rows = np.flatnonzero((hits["overlap"].to_numpy() == 0) & (drivers.genes.sizes > FEW_GENES))
    table = hits.take(rows)
    names = pa.array([f"Partners of {name}" for name in table["name"].to_pylist()], TEXT)
    table = table.set_column(table.column_names.index("name"), "name", names)
    partners = Terms.of_table(table, drivers.genes.take(rows), terms.tests, terms.rarity)
    return terms.followed_by(partners)
