"""Keeps a disease, a story or a supposed cause from naming genes that it is not true of."""

from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT
from pathdistill.analysis.concepts.concept_table import OTHER_NAMES, Grouping, Names
from pathdistill.analysis.concepts.themes import (
    TOO_BROAD,
    Terms,
    are_components,
    best_names,
    beyond_chance,
    beyond_doubt,
    distinct_names,
    may_be_stories,
)
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.universe import Universe
from pathdistill.methods import fisher, naming
from pathdistill.methods.arrays import Ints, Mask
from pathdistill.reference.words import words_of

# A term speaks of a concept if it holds this part of its genes. One that has less than this part of
# the story's strength for them shows that they are specific to the story.
GOOD_PART = 1 / 3
# A signature is the genes that respond to one cause, and is named for it, though other causes move
# them too. They do many things, so no curated term holds a good part of them.
_SIGNATURES = "hallmark"
_PART_OF_A_SIGNATURE = 1 / 5


def without_stories(
    context: Context, background: frozenset[str], grouping: Grouping, numbers: Ints
) -> Grouping:
    """A possible story or a signature keeps its concept if another source says the same of the
    genes, or if no other term describes them. Concepts that end with one name become one.

    `numbers` are the atlas's for the grouping's genes.
    """
    names, every = grouping.names, np.arange(len(grouping.genes))
    signatures = pc.equal(names.terms["source"], _SIGNATURES).to_numpy()
    for concept in np.flatnonzero(may_be_stories(names.terms) | signatures).tolist():
        terms = _terms_of(context, background, numbers[grouping.genes[concept]])
        [story] = names.terms.slice(concept, 1).to_pylist()
        if better := _better_name(terms, story):
            names = names.followed_by(better).take(np.where(every == concept, len(every), every))
    return grouping._replace(names=names).merged(names.firsts(context.atlas.rarity))


def _better_name(terms: Terms, story: dict[str, str]) -> Names | None:
    """The story becomes its first runner-up."""
    is_signature, genes = story["source"] == _SIGNATURES, np.arange(terms.hits.width)
    part = _PART_OF_A_SIGNATURE if is_signature else GOOD_PART
    speaking = terms.hits.sizes >= part * len(genes)
    if _is_borne_out(story, terms, speaking):
        return None
    is_story = pc.equal(terms.labels["pathway_id"], story["pathway_id"]).to_numpy()
    fitting = np.flatnonzero(speaking & (_curated if is_signature else _plain)(terms, is_story))
    if not len(fitting):
        return None
    ranked = best_names(terms, fitting, genes, terms.strengths[fitting])
    [best] = terms.labels.take(ranked[:1]).to_pylist()
    if 2 * terms.hits.sizes[ranked[0]] < len(genes) and not _is_borne_out(best, terms, True):
        return None  # it is one database's word for a minority of the genes
    better = distinct_names(terms, [ranked[:OTHER_NAMES]])
    runners_up = f"{story['name']} | {better.others[0].as_py()}".removesuffix(" | ")
    return better._replace(others=pa.array([runners_up], TEXT))


def _is_borne_out(term: dict[str, str], terms: Terms, among: Mask | bool) -> bool:
    others = among & pc.not_equal(terms.labels["source"], term["source"]).to_numpy()
    said = terms.words(np.flatnonzero(others))
    return naming.is_borne_out(words_of(term["name"]), said, terms.rarity)


def _curated(terms: Terms, is_signature: Mask) -> Mask:
    """The terms of other sources that are beyond doubt, and speak of the signature's own genes."""
    own = terms.hits.take(np.flatnonzero(is_signature)).members
    return (
        pc.not_equal(terms.labels["source"], _SIGNATURES).to_numpy()
        & (terms.strengths >= beyond_doubt(terms.tests))
        & (terms.hits.within(own).sizes >= _PART_OF_A_SIGNATURE * len(own))
    )


def _plain(terms: Terms, is_story: Mask) -> Mask:
    """The terms that tell no story, and describe the genes nearly as well as this one."""
    labels = terms.labels
    return (
        (2 * terms.hits.sizes >= terms.hits.width)
        & (terms.strengths >= GOOD_PART * terms.strengths[is_story].max(initial=0))
        & ~may_be_stories(labels)
        & ~(are_components(labels) & (terms.sizes > naming.LARGEST_COMPLEX))  # a place says less
    )


def _terms_of(context: Context, background: frozenset[str], genes: Ints) -> Terms:
    """The terms, tested or not, that hold more of the genes than chance would."""

    def of_one(universe: Universe) -> Terms:
        held = universe.atlas.pathways.within_once(genes)
        rows = np.flatnonzero((held.sizes > 1) & (universe.atlas.pathways.sizes <= TOO_BROAD))
        sizes = universe.all_sizes[rows]
        log_p = fisher.log_tail(held.sizes[rows], sizes, len(genes), universe.size)
        kept = -log_p >= beyond_chance(len(universe.tested))
        rows = rows[kept]
        return Terms.of(universe, rows, held.take(rows), log_p[kept], context.atlas.rarity)

    return reduce(Terms.followed_by, map(of_one, context.naming_universes(background)))
