"""The functions that give a whole result, with its report."""

from collections.abc import Mapping
from typing import Any, Unpack

from pathdistill.analysis.experiment.entries import entry_notes
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.experiment.request import Request
from pathdistill.analysis.run.distilled_terms import read_terms
from pathdistill.analysis.run.distilling import distil
from pathdistill.analysis.run.notes import left_out_notes, reading_notes
from pathdistill.analysis.run.pipeline import run_pipeline
from pathdistill.api.conventions import public, warn_of
from pathdistill.errors import Caution, InputError
from pathdistill.inputs.enrichment_results.columns import EnrichedTermsError
from pathdistill.inputs.files.sources import settled
from pathdistill.inputs.reading import Input
from pathdistill.options import (
    DistillOptions,
    Options,
    checked,
)
from pathdistill.progress import Progress, silent
from pathdistill.reference.loading import Reference
from pathdistill.result import Result


@public
def run(
    genes: Input | None = None,
    background: Input | None = None,
    *,
    matrix: Input | None = None,
    groups: Input | None = None,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Result:
    """Run every analysis that the input allows. A table of enriched terms is distilled.

    Args:
        {genes}
        matrix: Expression by gene and sample, for heat maps and the whole-table test.
        groups: The group of each sample of `matrix`, and any covariates. With both, `genes` may
            be left out: each group is then compared with the control. With `matrix` alone, the
            result has each sample's scores and no concepts.
        {common}

    Returns:
        The tables, with the means to save them, draw figures and write the report.

    Example:
        >>> result = run(["MDM2", "CDKN1A", "BAX", "DDB2", "GADD45A"])
        >>> result.save("results")

    References:
        {distiller}
        {netpea}
    """
    request = Request.of(reference, options, progress)
    if genes is None and groups is None and matrix is not None:
        if background is not None:
            raise InputError("`background` needs genes, or `groups` to compare.")
        return _result(Experiment.of_samples(request, matrix, for_record=True))
    genes = None if genes is None else settled(genes)  # so that an open file can be read twice
    try:
        experiment = Experiment.of_lists(request, genes, background, matrix, groups)
    except EnrichedTermsError:
        if genes is None or matrix is not None:
            raise
        unused = [Caution("The terms are tested already, so `background` has no effect.")]
        return _distilled(
            genes, None, reference, progress, options, unused * (background is not None)
        )
    return _result(experiment)


@public
def distill(
    table: Input,
    genes: Input | None = None,
    *,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[DistillOptions],
) -> Result:
    """Find the concepts in another tool's enrichment results, keeping that tool's p-values.

    Args:
        table: A file or a DataFrame of terms with p-values, from any tool. Several become lists.
        genes: Your list. Where the table names no genes, each term takes those of these that are
            in its set: in `gmt`, or else in the built-in collections.
        {common}

    Returns:
        A result with `concepts`, `left_over` and `enrichment`, and so a report and figures.

    Example:
        >>> distill("enrichGO.csv").save("results")
    """
    return _distilled(table, genes, reference, progress, options, [])


def rank_result(
    scores: Input,
    groups: Input | None,
    background: Input | None,
    *,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Result:
    """For the app: what `rank_enrich` finds, as a result with a report."""
    request = Request.of(reference, options, progress)
    return _result(Experiment.of_whole_tables(request, scores, groups, background))


def _result(experiment: Experiment) -> Result:
    result, lists = Result(**run_pipeline(experiment)), experiment.query.lists
    notes = [*reading_notes(experiment), *entry_notes(experiment.context(), lists)]
    warn_of(notes + left_out_notes({each.name: each.problem for each in lists if each.problem}))
    return result


def _distilled(
    table: Input,
    genes: Input | None,
    reference: Reference | None,
    progress: Progress,
    options: Mapping[str, Any],
    notes: list[Caution],
) -> Result:
    """The sets of `gmt` only lend the terms their genes, so they need match no organism's."""
    gmt = checked(options).get("gmt")
    request = Request.of(reference, {**options, "gmt": None}, progress)
    if request.settings.method != "themes":
        raise InputError("The other methods need whole pathways, so `method` must be themes.")
    terms, request = read_terms(table, genes, gmt, request)
    terms.notes.extend([*notes, *request.unused([*DistillOptions.__annotations__, "method"], ())])
    result = Result(**distil(terms, request))
    warn_of(terms.notes)
    return result
