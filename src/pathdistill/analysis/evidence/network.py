"""Network enrichment (NetPEA) of one list."""

from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pathdistill.analysis.columns import TEXT, joined, significance_columns, test_table
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.settings import PAPER_Z, Settings
from pathdistill.analysis.experiment.universe import Universe
from pathdistill.errors import InputError
from pathdistill.inputs.query import GeneList
from pathdistill.methods.arrays import Floats32, Ints, Mask, Sets, offsets
from pathdistill.methods.explanation import NAMED_IN_A_MISS, main_contributors, route
from pathdistill.methods.null import Null
from pathdistill.methods.significance import normal_log_tail, rank_tests
from pathdistill.methods.walk import Walk
from pathdistill.reference.atlas import Atlas
from pathdistill.wording import count, examples

_NAMED_IN_A_HIT = 50
_GENES_EXPLAINED = 5
_TARGETS_NAMED = 4
# A shorter list lies so far from some pathways that their scores are lost in the stored influence's
# rounding, so it gets a walk of its own.
_LONG_LIST = 100


class TestTable(NamedTuple):
    table: pa.Table
    null: str = ""  # what was allowed for besides degree, in words


def network_test(context: Context, gene_list: GeneList) -> TestTable:
    settings, progress = context.settings, context.progress
    universe = context.universe(context.background_of(gene_list), context.core)
    foreground = universe.foreground(gene_list)
    atlas, network = universe.atlas, universe.atlas.require_network()
    nodes = network.nodes(foreground.genes)
    if foreground.size and not len(nodes):
        raise InputError(f"The network {network.name} shares no gene with the list.")
    check_network_covers_pathways(universe)
    null = universe.null(settings, progress, foreground.strata)
    contributions = null.influence[nodes].take(null.columns, axis=1)
    draws = null.draws_like(nodes)
    totals = contributions.sum(axis=0, dtype=np.float64)
    z = null.z_scores(draws, totals)
    log_p = normal_log_tail(z) if settings.tail == "normal" else null.log_tail(draws, totals)

    ranked = rank_tests(log_p)
    rows = np.flatnonzero(universe.in_network)[ranked.order]
    columns = significance_columns(ranked, settings)
    if settings.by_z:
        columns["significant"] = z[ranked.order] > PAPER_Z
    hits = np.flatnonzero(columns["significant"])

    pathways = universe.network_members
    of_hits = main_contributors(contributions.T[ranked.order[hits]])
    chosen = ranked.order.copy()
    chosen[hits] = len(rows) + np.arange(len(hits))
    drivers = main_contributors(contributions.T, NAMED_IN_A_MISS).followed_by(of_hits)
    links = [""] * len(rows)
    routes = _links(atlas, nodes, of_hits, pathways.take(ranked.order[hits]))
    for row, text in zip(hits, routes, strict=True):
        links[row] = text
    if len(nodes) < _LONG_LIST:
        scores = Walk(network.graph, settings.restart).scores(nodes, pathways)
    else:
        scores = totals / pathways.sizes
    gene_names = atlas.names.take(network.genes[nodes])
    table = test_table(
        universe,
        rows,
        {
            "overlap": universe.sets.within(foreground.genes).sizes[rows],
            "score": scores[ranked.order],
            "z": z[ranked.order],
            **columns,
            "genes": joined(drivers.first(_NAMED_IN_A_HIT).take(chosen), gene_names),
            "links": pa.array(links, TEXT),
        },
    )
    passed = np.zeros(len(rows), bool)
    passed[ranked.order[hits]] = True
    neighbours = _neighbour_columns(
        universe, null, nodes, contributions, gene_names, passed, settings
    )
    for name, values in neighbours.items():
        table = table.append_column(name, values.take(ranked.order))
    words = ""
    if strata := foreground.strata:
        words = f"genes drawn within classes of abundance ({strata.abundance.rule})"
    return TestTable(table, words)


def _neighbour_columns(
    universe: Universe,
    null: Null,
    nodes: Ints,
    contributions: Floats32,
    names: pa.Array,
    significant: Mask,
    settings: Settings,
) -> dict[str, pa.Array]:
    """The same test on the genes that are not a pathway's members. It clears theirs in place."""
    listed = universe.network_members.transposed.take(nodes)
    contributions[listed.owners, listed.members] = 0
    totals = contributions.sum(axis=0, dtype=np.float64)
    ranked = rank_tests(null.neighbour_log_tail(nodes, totals, universe.outsiders(null)))
    places = np.argsort(ranked.order)
    found = significant & (ranked.q_value[places] <= settings.alpha)
    drivers = main_contributors(contributions[:, found].T, _NAMED_IN_A_HIT)
    sizes = np.zeros(len(found), np.intp)
    sizes[found] = drivers.sizes
    return {
        "neighbour_p_value": pa.array(ranked.p_value[places]),
        "neighbour_q_value": pa.array(ranked.q_value[places]),
        "by_neighbours": pa.array(found),
        "neighbour_genes": joined(Sets(offsets(sizes), drivers.members, len(nodes)), names),
    }


def quick_network_test(context: Context, gene_list: GeneList) -> TestTable | None:
    """For another thread. None if the work is long, and so must show progress and be stoppable."""

    def give_up(task: str, done: int, total: int) -> None:
        raise CancelledError

    with suppress(CancelledError):
        return network_test(replace(context, progress=give_up), gene_list)
    return None


def check_network_covers_pathways(universe: Universe) -> None:
    network = universe.atlas.require_network()
    if not universe.in_network.any() or not len(network.nodes(universe.genes)):
        raise InputError(
            f"The network {network.name} shares no gene with the tested pathways or the background."
        )


def missing_from_network(atlas: Atlas, genes: set[str]) -> list[str]:
    if atlas.network is None:
        return []
    degrees = atlas.network.neighbours.sizes
    return sorted(g for g in genes if g not in atlas.number or not degrees[atlas.number[g]])


def network_notes(universe: Universe, genes: set[str], settings: Settings) -> list[str]:
    notes = []
    if missing := missing_from_network(universe.atlas, genes & universe.background):
        notes.append(f"Not in the network ({len(missing):,}): {examples(missing, 8)}.")
    if left_out := int(np.count_nonzero(~universe.in_network)):
        notes.append(f"The network test left out {count(left_out, 'pathway')} with no gene in it.")
    if settings.tail == "normal":
        notes.append(
            "Network p-values use the published normal tail, which is far too small: on random "
            'lists it finds dozens of false pathways. `tail="true"` gives valid ones.'
        )
    return notes


def _links(atlas: Atlas, nodes: Ints, drivers: Sets, pathways: Sets) -> list[str]:
    """For each pathway, how its first drivers reach it, and the first of those outside it."""
    network = atlas.require_network()
    names = atlas.names.take(network.genes)
    member = np.zeros((len(pathways), pathways.width), bool)
    member[pathways.owners, pathways.members] = True

    rows, genes = drivers.owners, nodes[drivers.members]
    inside, first = member[rows, genes], drivers.starts[drivers.owners]
    outside_before = offsets(~inside)
    rank = np.where(
        inside, np.arange(len(rows)) - first, outside_before[:-1] - outside_before[first]
    )
    rows, genes, inside = (each[rank < _GENES_EXPLAINED] for each in (rows, genes, inside))

    def reached_from(genes: Ints) -> Sets:
        around = network.graph.take(genes)
        kept = member[rows[around.owners], around.members]
        sizes = np.bincount(around.owners[kept], minlength=len(genes))
        return Sets(offsets(sizes), around.members[kept], around.width)

    # Nearly all are next to their pathway. The others take a step or more to a gene that is.
    steps = names.take(genes).to_pylist()
    for at in np.flatnonzero((reached_from(genes).sizes == 0) & ~inside):
        way = route(genes[at], member[rows[at]], network.graph)
        genes[at], steps[at] = way[-1], " > ".join(names.take(way).to_pylist())

    targets = reached_from(genes)
    named = joined(targets.first(_TARGETS_NAMED), names, ", ").to_pylist()
    texts: list[list[str]] = [[] for _ in range(len(pathways))]
    for row, is_member, way_there, reached, more in zip(
        rows.tolist(), inside, steps, named, (targets.sizes - _TARGETS_NAMED).tolist(), strict=True
    ):
        ending = " (member)" if is_member else f" > {reached}" + (f" +{more}" if more > 0 else "")
        texts[row].append(way_there + ending)
    return ["; ".join(each) for each in texts]
