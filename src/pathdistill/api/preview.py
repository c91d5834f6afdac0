"""For the app: how `run` would read its input."""

from typing import Any, NamedTuple, Unpack

import pandas as pd

from pathdistill.analysis.columns import to_frame
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.experiment.request import Request
from pathdistill.analysis.run.distilled_terms import read_terms
from pathdistill.analysis.run.notes import reading_notes, selection_notes
from pathdistill.analysis.run.runner import analyse
from pathdistill.inputs.enrichment_results.columns import EnrichedTermsError
from pathdistill.inputs.query import GeneList, TableSummary
from pathdistill.inputs.reading import Input
from pathdistill.options import Options
from pathdistill.progress import silent
from pathdistill.reference.loading import Reference
from pathdistill.wording import count


class Preview(NamedTuple):
    notes: list[str]
    species: str  # whose data is tested
    summary: str = ""  # of an input that holds no lists of genes
    genes: pd.DataFrame | None = None
    lists: tuple[dict[str, Any], ...] = ()  # name, origin, direction, contrast, genes and problem
    tables: tuple[TableSummary, ...] = ()
    holds_terms: bool = False


def preview(
    genes: Input | None,
    background: Input | None = None,
    *,
    matrix: Input | None = None,
    groups: Input | None = None,
    reference: Reference | None = None,
    **options: Unpack[Options],
) -> Preview:
    request = Request.of(reference, options, silent)
    if genes is None and groups is None and matrix is not None:
        return _of_samples(Experiment.of_samples(request, matrix))
    try:
        return _of_lists(Experiment.of_lists(request, genes, background, matrix, groups))
    except EnrichedTermsError:
        if genes is None or matrix is not None:
            raise
    terms, request = read_terms(genes, None, None, request)
    summary = (
        f"{count(len(terms.table), 'enriched term')} from {terms.tool.title}. They will be "
        "grouped into concepts, with their own p-values."
    )
    return Preview(terms.notes, request.data.species, summary, holds_terms=True)


def _of_samples(experiment: Experiment) -> Preview:
    levels = experiment.levels()
    assert levels
    genes, samples = levels.values.shape
    summary = (
        f"{count(genes, 'gene')} in {count(samples, 'sample')}. Each sample will get its scores. "
        "To compare groups and get concepts, give `groups`."
    )
    return Preview(reading_notes(experiment), experiment.request.data.species, summary)


def _of_lists(experiment: Experiment) -> Preview:
    query, context = experiment.query, experiment.context()
    outcomes = analyse(experiment, ["genes", "enrichment"])

    def facts(each: GeneList) -> dict[str, Any]:
        genes = len(each.genes & context.background_of(each))
        problem = outcomes.problems["enrichment"].get(each.name, "")
        if each.entries and not (genes or problem):
            problem = "It has no gene that is recognised and in the background."
        own = {key: getattr(each, key) for key in ("name", "origin", "direction", "contrast")}
        return own | {"genes": genes, "problem": problem}

    return Preview(
        [*selection_notes(experiment), *reading_notes(experiment)],
        experiment.request.data.species,
        genes=to_frame(outcomes.table("genes", query.many)),
        lists=tuple(map(facts, query.lists)),
        tables=tuple(query.tables),
    )
