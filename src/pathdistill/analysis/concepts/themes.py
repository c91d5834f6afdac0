"""The method "themes": concepts as sets of list genes, each named after a term that fits them."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT, joined
from pathdistill.analysis.concepts.concept_table import LABELS, OTHER_NAMES, Grouping, Names
from pathdistill.analysis.evidence.overlap import Enrichment
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.universe import Universe
from pathdistill.methods import consolidation, fisher, naming, themes
from pathdistill.methods.arrays import Floats, Ints, Mask, Sets
from pathdistill.reference.words import Rarity, words_of

# A term that has more genes than this in all is too broad to say much, even if the background
# leaves few enough of them to test it. Its strength is scaled down by the root of the excess.
_BROAD = 500
TOO_BROAD = 2000  # a term with more genes, such as "Metabolism", says nothing
_RUNNER_UP = 0.25  # a term that fits less well than this part of the name is not offered
_COMPONENTS = r"(?i)(^|[^a-z])cc($|[^a-z])|cellular.component"  # as any tool calls GO's
# These hold diseases and the models of single papers, whose genes do many unrelated things. A GO
# term, a signature or a user's own set is taken to have one meaning.
_TELL_STORIES = pa.array(["biocarta", "kegg", "panther", "pid", "reactome", "wikipathways"], TEXT)


class Terms(NamedTuple):
    """The significant pathways, best first, and after them untested terms that are as enriched."""

    labels: pa.Table
    hits: Sets  # places among the list's genes
    log_p: Floats
    sizes: Floats  # of the whole terms; NaN if not known
    pathways: int
    tests: float  # how many pathways were tested
    rarity: Rarity

    @classmethod
    def of(
        cls, universe: Universe, rows: Ints, hits: Sets, log_p: Floats, rarity: Rarity
    ) -> "Terms":
        """From rows of a universe's atlas."""
        atlas = universe.atlas
        labels, sizes = atlas.labels.select(LABELS).take(rows), atlas.pathways.sizes[rows]
        tests = len(universe.tested)
        return cls(labels, hits, log_p, sizes.astype(np.float64), len(rows), tests, rarity)

    @classmethod
    def of_table(cls, rows: pa.Table, hits: Sets, tests: float, rarity: Rarity) -> "Terms":
        """From the significant rows of any table of tests, and the genes behind each."""
        log_p = rows["log10_p"].to_numpy() * np.log(10)
        sizes = rows["size"].to_numpy().astype(np.float64)
        return cls(rows.select(LABELS), hits, log_p, sizes, len(rows), tests, rarity)

    def followed_by(self, others: "Terms") -> "Terms":
        """With more terms, none of which counts as a pathway."""
        return self._replace(
            labels=pa.concat_tables([self.labels, others.labels]),
            hits=self.hits.followed_by(others.hits),
            log_p=np.concatenate([self.log_p, others.log_p]),
            sizes=np.concatenate([self.sizes, others.sizes]),
        )

    def words(self, terms: Ints) -> list[list[str]]:
        return [words_of(name) for name in self.labels["name"].take(terms).to_pylist()]

    @property
    def strengths(self) -> Floats:
        return np.maximum(-self.log_p, 1e-9) * np.sqrt(np.fmin(1, _BROAD / self.sizes))


def may_be_stories(labels: pa.Table) -> Mask:
    return pc.is_in(labels["source"], _TELL_STORIES).to_numpy()


def are_components(labels: pa.Table) -> Mask:
    return pc.match_substring_regex(labels["source"], _COMPONENTS).to_numpy()


def enriched_terms(context: Context, enrichment: Enrichment) -> Terms:
    rows = np.flatnonzero(enrichment.significant & (enrichment.hits.sizes > 0))
    tested, rarity = enrichment.universe, context.atlas.rarity
    log_p = enrichment.table["log10_p"].to_numpy()[rows] * np.log(10)
    terms = Terms.of(tested, enrichment.pathways[rows], enrichment.hits.take(rows), log_p, rarity)
    untested = context.untested(tested.background) if len(rows) else None
    if untested is None:
        return terms
    genes, size = enrichment.foreground
    hits = untested.sets.within(genes)
    log_p = fisher.log_tail(hits.sizes, untested.sets.sizes, size, untested.size)
    more = np.flatnonzero((log_p <= terms.log_p.max()) & (hits.sizes > 0))
    return terms.followed_by(
        Terms.of(untested, untested.tested[more], hits.take(more), log_p[more], rarity)
    )


def theme_grouping(terms: Terms) -> Grouping:
    """Its rows are places among the terms. A theme with no significant pathway is no concept."""
    genes, choices = named_themes(terms)
    holder, missed = _holders(terms, genes)
    names = _best(choices)[missed]
    untested = terms.labels.take(names[names >= terms.pathways])
    if terms.pathways and (holder < 0).all():
        # The evidence is scattered, so the best pathway stands alone.
        genes = terms.hits.take(np.zeros(1, np.intp))
        choices = _name_choices(terms, genes)
        holder, _ = _holders(terms, genes)
    return filed_under(holder, terms, genes, choices)._replace(missed=untested)


def _holders(terms: Terms, genes: Sets) -> tuple[Ints, Ints]:
    """Each pathway's theme, and the themes that are beyond doubt but hold none.

    A cell type's markers can be the strongest theme, and yet be scattered over the pathways.
    """
    shares = themes.shares_of(terms.hits, genes)
    certain = themes.best_evidence(shares, terms.strengths) >= beyond_doubt(terms.tests)
    pathways = slice(terms.pathways)
    holder = themes.holders_for_all(shares[pathways], terms.hits.sizes[pathways], certain)
    return holder, np.setdiff1d(np.flatnonzero(certain), holder)


def filed_under(holder: Ints, terms: Terms, genes: Sets, choices: list[Ints]) -> Grouping:
    """The themes that hold a row, as concepts. `holder` is each row's theme, or -1."""
    rows = np.flatnonzero(holder >= 0)
    concepts = consolidation.from_labels(holder[rows])
    kept = holder[rows][concepts.representatives]
    names = distinct_names(terms, [choices[theme] for theme in kept])
    return Grouping(rows, concepts, genes.take(kept), names)


def named_themes(terms: Terms) -> tuple[Sets, list[Ints]]:
    """The themes' genes, and their names, best first. Two with the same name become one."""
    genes = themes.find_themes(terms.hits, terms.strengths, _bar(terms))
    choices = _name_choices(terms, genes)
    words = terms.words(_best(choices))
    distinct, merged = np.unique(naming.same_names(words, terms.rarity), return_inverse=True)
    if len(distinct) < len(genes):
        genes = genes.united(merged)
        choices = _name_choices(terms, genes)
    return themes.true_to_names(terms.hits, terms.strengths, genes, _best(choices)), choices


def _best(choices: list[Ints]) -> Ints:
    return np.array([each[0] for each in choices], np.intp)


def _name_choices(terms: Terms, genes: Sets) -> list[Ints]:
    """A term can name only the theme that holds most of it, if that theme has any such term."""
    shares, choices = themes.shares_of(terms.hits, genes), []
    for theme in range(len(genes)):
        share = shares[:, theme]
        nearest = (share > 0) & (share == shares.max(axis=1))
        own = np.flatnonzero(nearest if nearest.any() else share)
        choices.append(best_names(terms, own, genes[theme], terms.strengths[own] * share[own]))
    return choices


def beyond_chance(tests: float) -> float:
    """A term of this strength arises by chance less than once in two lists."""
    return math.log(2 * tests)


def beyond_doubt(tests: float) -> float:
    return 2 * beyond_chance(tests)


def _bar(terms: Terms) -> float:
    """The strength that is beyond chance and significant, or else that of the best term."""
    strengths = terms.strengths[: terms.pathways]
    bar = max(beyond_chance(terms.tests), strengths.min(initial=math.inf))
    return min(bar, strengths.max(initial=0)) - 1e-9


def best_names(terms: Terms, own: Ints, genes: Ints, fit: Floats) -> Ints:
    sources = terms.labels.select(["source"]).take(own)
    held = terms.hits.take(own).within(genes)
    candidates = naming.Candidates(held, fit, are_components(sources), terms.sizes[own])
    best, weights = candidates.shortlist()
    words = terms.words(own[best])
    votes = naming.agreement(
        words, sources["source"].take(best).to_pylist(), fit[best], terms.rarity
    )
    scores = np.round(weights * votes, 9)
    order = np.argsort(-scores, kind="stable")
    [is_story] = may_be_stories(sources.take(best[order[:1]]))
    ranked = candidates.complex_first(best[order], scores[order], is_story)
    return own[ranked[fit[ranked] >= _RUNNER_UP * fit[ranked[0]]]]


def distinct_names(terms: Terms, choices: list[Ints]) -> Names:
    """Databases repeat each other's names, so each name is used once."""
    texts = terms.labels["name"].to_pylist()
    chosen, others, taken = [], [], set()
    for ranked in choices:
        distinct = {texts[term].casefold(): term for term in ranked[::-1]}
        ordered = [term for term in ranked if distinct[texts[term].casefold()] == term]
        fresh = [term for term in ordered if texts[term].casefold() not in taken] or ordered
        taken.add(texts[fresh[0]].casefold())
        chosen.append(fresh[0])
        others.append(np.array(fresh[1 : 1 + OTHER_NAMES], np.intp))
    runners_up = joined(Sets.of(others, len(texts)), terms.labels["name"].combine_chunks(), " | ")
    return Names(terms.labels.take(np.array(chosen, np.intp)), runners_up)


def strongest_first(genes: Sets, names: pa.Array, strengths: pd.Series | None) -> Sets:
    """Each concept's genes by the user's statistic, if there is one. Ties keep their order."""
    if strengths is None:
        return genes
    values = strengths.reindex(names.to_pylist()).fillna(-np.inf).to_numpy(np.float64)
    order = np.lexsort((-values[genes.members], genes.owners))
    return Sets(genes.starts, genes.members[order], genes.width)
