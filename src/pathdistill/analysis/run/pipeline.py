"""The main job: every analysis that the input allows, gathered into the tables of a result."""

from typing import Any

import pyarrow as pa

from pathdistill.analysis.columns import stacked, to_arrow, to_frame
from pathdistill.analysis.concepts.comparison import compare
from pathdistill.analysis.concepts.groupings import cluster_table
from pathdistill.analysis.evidence.samples import score_samples
from pathdistill.analysis.experiment.context import Context
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.run import figure_tables
from pathdistill.analysis.run.notes import analysis_notes
from pathdistill.analysis.run.provenance import build_record, input_locations
from pathdistill.analysis.run.runner import ANALYSES, analyse
from pathdistill.errors import InputError
from pathdistill.inputs.samples.levels import Levels
from pathdistill.methods.arrays import Floats
from pathdistill.options import DE_NOVO_METHODS

MOST_LISTS = 100
MOST_LISTS_GROUPED_EVERY_WAY = 20  # with more, the groupings that few open are most of the work
MOST_PATHWAYS_CLUSTERED_UNASKED = 7000  # the distances of more take a gigabyte


class TooManyListsError(InputError):
    """More lists than one report can show."""


def run_pipeline(experiment: Experiment) -> dict[str, Any]:
    """A result's fields. With no gene list, it has the whole-table test or the samples' scores."""
    query, request = experiment.query, experiment.request
    if (origins := len({each.origin for each in query.lists})) > MOST_LISTS:
        raise TooManyListsError(
            f"One report takes {MOST_LISTS} lists, and there are {origins:,}. "
            "`pathdistill batch`, or run_batch() in Python, takes any number."
        )
    all_ways = len(query.lists) <= MOST_LISTS_GROUPED_EVERY_WAY
    names = [name for name in ANALYSES if all_ways or name != "consolidations"]
    context, outcomes = experiment.context(), analyse(experiment, [*names, "answer"])
    context.core.release_influence()
    for name in ("enrichment", "concepts") if query.lists else ("rank",):
        outcomes.require(name)
    if request.reference.network_chosen:
        outcomes.require("network")

    notes = analysis_notes(experiment, outcomes)
    tables: dict[str, Any] = {
        name: outcomes.table(name, query.many if each.subject == "list" else query.many_origins)
        for name, each in ANALYSES.items()
    }
    genes = set().union(*(each.ranking.scores.index for each in experiment.whole_tables.values()))
    if query.lists:
        genes, listed = set(context.background), context.background & experiment.listed
        trees = _trees(context, notes)
        tables["trees"] = figure_tables.trees(trees)
        tables["interactions"] = figure_tables.interactions(context.atlas, listed)
        if (
            by := context.settings.method
            if context.settings.method in trees
            else next(iter(trees), "")
        ):
            tables["clusters"] = cluster_table(context, by)
        if query.many:
            tables |= compare(outcomes.found["answer"])
        if experiment.expression:
            tables["expression"] = figure_tables.expression(experiment.expression.values, listed)
    if levels := experiment.levels():
        genes = genes or set(levels.values.index)
        tables |= _sample_tables(experiment, levels)
    tables["pathways"] = figure_tables.pathways(context)
    tables["background"] = figure_tables.background(genes, request.data)
    record = build_record(experiment, outcomes, notes, genes)
    del outcomes  # so that each table is freed as soon as it has become a DataFrame
    frames = {
        name: to_frame(table) for name in list(tables) if (table := tables.pop(name)) is not None
    }
    return {"record": record, "locations": input_locations(experiment), **frames}


def _sample_tables(experiment: Experiment, levels: Levels) -> dict[str, pa.Table]:
    scores = score_samples(experiment.context(), levels.values, experiment.footprints)
    tables = {"sample_scores": scores.table, "sample_overview": scores.overview()}
    if by_contrast := {name: to_arrow(each) for name, each in experiment.differential.items()}:
        tables["differential"] = stacked(by_contrast, len(by_contrast) > 1)
    return tables


def _trees(context: Context, notes: list[str]) -> dict[str, Floats]:
    """Every de novo tree that the data allows, for the report's other groupings."""
    atlas, settings = context.core, context.settings
    too_many = len(atlas.pathways) > MOST_PATHWAYS_CLUSTERED_UNASKED
    if too_many and settings.method not in DE_NOVO_METHODS:
        notes.append(
            f"With over {MOST_PATHWAYS_CLUSTERED_UNASKED:,} pathways, de novo clusters are made "
            "only when `method` asks for them."
        )
        return {}
    compared = {"membership": atlas.pathways, "goslim": atlas.goslim, "ppi": atlas.network}
    return {
        by: atlas.tree(by, settings.linkage, context.progress)
        for by in DE_NOVO_METHODS
        if compared[by] is not None
    }
