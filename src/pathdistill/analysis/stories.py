"""Keeps a disease or a story from naming genes that are not specific to it."""

from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT
from pathdistill.analysis.concept_table import OTHER_NAMES, Grouping, Names
from pathdistill.analysis.context import Context
from pathdistill.analysis.themes import (
    Terms,
    are_components,
    best_names,
    beyond_chance,
    distinct_names,
    may_be_stories,
)
from pathdistill.analysis.universe import Universe
from pathdistill.methods import fisher, naming
from pathdistill.methods.arrays import Ints
from pathdistill.reference.words import words_of

# A term speaks of a concept if it holds this part of its genes. One that has less than this part of
# the story's strength for them shows that they are specific to the story.
GOOD_PART = 1 / 3


def without_stories(
    context: Context, background: frozenset[str], grouping: Grouping, numbers: Ints
) -> Grouping:
    """A possible story keeps its concept if another source says the same of the genes, or if no
    other term describes them. `numbers` are the atlas's for the grouping's genes."""
    names, every = grouping.names, np.arange(len(grouping.genes))
    for concept in np.flatnonzero(may_be_stories(names.terms)).tolist():
        terms = _terms_of(context, background, numbers[grouping.genes[concept]])
        if better := _better_name(terms, names, concept):
            names = names.followed_by(better).take(np.where(every == concept, len(every), every))
    return grouping._replace(names=names)


def _better_name(terms: Terms, names: Names, concept: int) -> Names | None:
    """The story becomes its first runner-up."""
    [story], labels = names.terms.slice(concept, 1).to_pylist(), terms.labels
    others = np.flatnonzero(pc.not_equal(labels["source"], story["source"]).to_numpy())
    if naming.is_borne_out(words_of(story["name"]), terms.words(others), terms.rarity):
        return None
    is_story = pc.equal(labels["pathway_id"], story["pathway_id"]).to_numpy()
    taken = pc.utf8_lower(names.terms["name"].combine_chunks())
    fitting = np.flatnonzero(
        (2 * terms.hits.sizes >= terms.hits.width)
        & (terms.strengths >= GOOD_PART * terms.strengths[is_story].max(initial=0))
        & ~may_be_stories(labels)
        & ~(are_components(labels) & (terms.sizes > naming.LARGEST_COMPLEX))  # a place says less
        & ~pc.is_in(pc.utf8_lower(labels["name"]), taken).to_numpy()
    )
    if not len(fitting):
        return None
    ranked = best_names(terms, fitting, np.arange(terms.hits.width), terms.strengths[fitting])
    better = distinct_names(terms, [ranked[:OTHER_NAMES]])
    runners_up = f"{story['name']} | {better.others[0].as_py()}".removesuffix(" | ")
    return better._replace(others=pa.array([runners_up], TEXT))


def _terms_of(context: Context, background: frozenset[str], genes: Ints) -> Terms:
    """The terms of any size that hold a good part of the genes, and more than chance would."""

    def of_one(universe: Universe) -> Terms:
        held = universe.atlas.pathways.within_once(genes)
        rows = np.flatnonzero(held.sizes >= GOOD_PART * len(genes))
        sizes = universe.all_sizes[rows]
        log_p = fisher.log_tail(held.sizes[rows], sizes, len(genes), universe.size)
        kept = -log_p >= beyond_chance(len(universe.tested))
        rows = rows[kept]
        return Terms.of(universe, rows, held.take(rows), log_p[kept], context.atlas.rarity)

    return reduce(Terms.followed_by, map(of_one, context.naming_universes(background)))
