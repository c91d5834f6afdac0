"""What happened to the cells: the causes whose footprints fit the changes of one origin."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.columns import TEXT, joined
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.inputs.query import GeneList, Ranking
from pathdistill.methods import footprints as fitting
from pathdistill.methods.arrays import Floats, Ints, Mask, Sets
from pathdistill.methods.footprints import WeightedSets
from pathdistill.reference.footprints import Footprints, texts

SURE = 3.9  # times the size of the fit that unrelated experiments give
_REGULON_SPREAD = 0.02  # a typical footprint's, for regulons, which have none of their own
_FEWEST_SHOWN = 4  # changed genes behind a call
_FALSE_DISCOVERIES = 0.05
_DIRECTIONS = pa.array(["inhibited", "", "activated"], TEXT)


class Causes(NamedTuple):
    table: pa.Table  # cause, direction, score, called, targets, genes, alike and sources
    evidence: pa.Table  # cause, gene, weight and effect: of the called causes, or else the first
    note: str  # why none could be called, whatever the scores, or ""


class _Changes(NamedTuple):
    """One origin's evidence. Each array has a value for every measured gene."""

    genes: pa.Array
    weighted: WeightedSets  # the footprints, over `genes`
    values: Floats  # a ranking's scores, or 1 and -1 for listed genes
    ends: Floats
    effects: Floats  # for the figure
    passed: Mask  # the genes that passed a test, or all if there was none
    signed: bool


def causes_by_origin(footprints: Footprints, experiment: Experiment) -> dict[str, Causes]:
    lists: dict[str, list[GeneList]] = {}
    for each in experiment.query.lists:
        lists.setdefault(each.origin, []).append(each)
    rankings = {origin: table.ranking for origin, table in experiment.whole_tables.items()}
    found = {}
    for origin in lists | rankings:
        own = lists.get(origin, [])
        shared = experiment.query.background or experiment.background  # which loads the pathways
        background = (own and own[0].background) or shared.genes
        found[origin] = find_causes(footprints, own, rankings.get(origin), background)
    return found


def find_causes(
    footprints: Footprints,
    lists: Sequence[GeneList],
    ranking: Ranking | None,
    background: frozenset[str],
) -> Causes:
    """From the whole table if there is one, else from the lists within their background."""
    if ranking is not None and (ranking.signed or not any(map(_has_signs, lists))):
        changes, kind = _of_ranking(footprints, ranking, lists), ranking.kind
    else:
        changes, kind = _of_lists(footprints, lists, background), lists[0].kind
    weighted = changes.weighted if changes.signed else changes.weighted.unsigned
    built_in, measured = footprints.is_built_in, max(len(changes.genes), 3)
    fits = weighted.correlations(changes.ends if built_in else changes.values)
    if not changes.signed:
        fits = np.maximum(fits, 0)
    spreads = fitting.null_spreads(_spreads(footprints, changes), measured)
    scores = fits / spreads if built_in else fitting.t_values(fits, measured)
    order = np.argsort(-np.abs(scores).round(10), kind="stable")
    order = order[weighted.scorable[order]]

    shown = _shown(weighted, changes, np.sign(scores))
    tested = np.bincount(shown.owners, changes.passed[shown.members], len(shown))
    sure = np.abs(fits) >= SURE * spreads
    note = ""
    if built_in and kind in ("screen", "markers"):
        what = "A screen's hits" if kind == "screen" else "Markers"
        note, sure[:] = f"{what} are no response to a treatment, so no cause is named.", False
    elif sure[order].any() and not (sure := sure & (tested >= _FEWEST_SHOWN))[order].any():
        note = "No cause is named, because too few of its genes changed significantly."
    calls = fitting.call(weighted, fits, SURE * spreads, order[sure[order]])
    order = np.concatenate([np.array(calls.called, np.intp), order[~np.isin(order, calls.called)]])

    explained = np.array(list(calls.explained_by.items()), np.intp).reshape(-1, 2)
    alike = Sets.from_pairs(explained[:, 1], explained[:, 0], (len(fits), len(fits)))
    sources = footprints.sources or pa.repeat(pa.scalar(footprints.title, TEXT), len(fits))
    columns = {
        "cause": footprints.names.take(order),
        "direction": _DIRECTIONS.take(np.sign(scores[order]).astype(int) * changes.signed + 1),
        "score": scores[order],
        "called": np.arange(len(order)) < len(calls.called),
        "targets": weighted.sets.sizes[order],
        "genes": joined(shown.take(order), changes.genes),
        "alike": joined(alike.take(order), footprints.names),
        "sources": sources.take(order),
    }
    drawn = order[: max(1, len(calls.called))]
    return Causes(pa.table(columns), _evidence(footprints, changes, drawn), note)


def caveat(footprints: Footprints) -> str:
    """Says what a called cause is worth."""
    if not footprints.is_built_in:
        return (
            f"A cause is an inference from how its targets in {footprints.title} changed, not a "
            "measurement. Regulons overlap, so the factor that fits best is often not the one "
            "that was moved."
        )
    return (
        "A cause is an inference from its footprint, the genes that it raises and lowers, not a "
        "measurement. In experiments with a known treatment, the first cause named was that "
        "treatment's about 4 times in 5. A further cause may be a consequence of the first."
    )


def _spreads(footprints: Footprints, changes: _Changes) -> Floats:
    """Any list leans towards genes that respond to much. Only opposite signs cancel that."""
    two_sided = changes.ends.min(initial=0) < 0 < changes.ends.max(initial=0)
    spreads = footprints.spreads if two_sided else footprints.unsigned_spreads
    return np.full(len(footprints.names), _REGULON_SPREAD) if spreads is None else spreads


def _has_signs(gene_list: GeneList) -> bool:
    return bool(gene_list.direction) or gene_list.effects is not None


def _of_ranking(footprints: Footprints, ranking: Ranking, lists: Sequence[GeneList]) -> _Changes:
    genes = texts(ranking.scores.index)
    values = ranking.scores.to_numpy(np.float64)
    if ranking.z is not None:
        passed = _discoveries(ranking.z.to_numpy())
    elif lists and not any(each.is_our_cut for each in lists):
        passed = np.asarray(pc.is_in(genes, _listed(lists)))
    else:
        passed = np.ones(len(values), bool)
    strengths = values if ranking.signed else values - values.min()
    ends = fitting.ends(strengths, len(values))
    return _Changes(genes, footprints.over(genes), values, ends, values, passed, ranking.signed)


def _of_lists(
    footprints: Footprints, lists: Sequence[GeneList], background: frozenset[str]
) -> _Changes:
    def prepare() -> tuple[pd.Index, pa.Array, WeightedSets]:
        names = sorted(background)
        genes = pa.array(names, TEXT)
        return pd.Index(names, dtype=object), genes, footprints.over(genes)

    index, genes, weighted = footprints.memo.get(background, prepare)
    signed = all(map(_has_signs, lists))
    values, strengths = np.zeros(len(index)), np.zeros(len(index))
    effects = np.full(len(index), np.nan)
    for each in lists:
        listed = pd.Index(list(each.genes & background), dtype=object)
        places = index.get_indexer(listed)
        if each.effects is not None:
            effects[places] = each.effects.reindex(listed).to_numpy()
        if each.strengths is not None:
            strengths[places] = each.strengths.reindex(listed).fillna(0).to_numpy()
        signs = {"up": 1.0, "down": -1.0}.get(each.direction, np.sign(effects[places]))
        values[places] += np.nan_to_num(signs) if signed else 1
    values = np.sign(values)
    ends = fitting.ends(values * (1 + strengths - strengths.min(initial=0)), len(index))
    effects = np.where(np.isnan(effects), values, effects)
    return _Changes(genes, weighted, values, ends, effects, values != 0, signed)


def _listed(lists: Sequence[GeneList]) -> pa.Array:
    return pa.array([gene for each in lists for gene in each.genes], TEXT)


def _discoveries(z: Floats) -> Mask:
    """By Benjamini and Hochberg's rule."""
    sizes = np.abs(z)
    strongest = np.sort(sizes[sizes > 1.95])[::-1]  # no weaker one can pass
    p = np.array(list(map(math.erfc, (strongest / math.sqrt(2)).tolist())))
    passing = strongest[p <= _FALSE_DISCOVERIES * np.arange(1, len(p) + 1) / len(z)]
    return sizes >= passing.min(initial=np.inf)


def _shown(weighted: WeightedSets, changes: _Changes, signs: Floats) -> Sets:
    """For each cause, the changed genes that go its way, the most telling first."""
    sets = weighted.sets
    entries = np.flatnonzero((changes.ends != 0)[sets.members])
    owners, members = sets.owners[entries], sets.members[entries]
    support = weighted.weights[entries] * changes.ends[members] * signs[owners]
    order = np.argsort(-support, kind="stable")[: np.count_nonzero(support > 0)]
    return Sets.from_pairs(owners[order], members[order], (len(sets), sets.width))


def _evidence(footprints: Footprints, changes: _Changes, causes: Ints) -> pa.Table:
    sets = changes.weighted.sets
    entries = Sets(sets.starts, np.arange(len(sets.members)), len(sets.members)).take(causes)
    genes = sets.members[entries.members]
    columns = {
        "cause": footprints.names.take(causes[entries.owners]),
        "gene": changes.genes.take(genes),
        "weight": changes.weighted.weights[entries.members],
        "effect": changes.effects[genes],
    }
    return pa.table(columns)
