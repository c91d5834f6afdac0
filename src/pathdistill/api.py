"""The public functions that analyse genes. Each is a thin call of the one runner."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar, Unpack

import pandas as pd
import pyarrow as pa

from pathdistill.analysis.columns import stacked, to_frame
from pathdistill.analysis.concepts.groupings import cluster_table
from pathdistill.analysis.evidence.causes import causes_by_origin, caveat
from pathdistill.analysis.evidence.many_lists import enrichment_frame
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.experiment.request import Request
from pathdistill.analysis.run.distilled_terms import read_terms
from pathdistill.analysis.run.distilling import distil
from pathdistill.analysis.run.notes import (
    analysis_notes,
    ranking_notes,
    reading_notes,
    selection_notes,
)
from pathdistill.analysis.run.pipeline import run_pipeline
from pathdistill.analysis.run.runner import ANALYSES, Outcomes, analyse
from pathdistill.errors import InputError
from pathdistill.inputs.enrichment_results.columns import EnrichedTermsError
from pathdistill.inputs.files.sources import settled
from pathdistill.inputs.lists.parts import as_scores
from pathdistill.inputs.reading import Input
from pathdistill.options import DE_NOVO_METHODS, OPTIONS, Options
from pathdistill.progress import Progress, silent
from pathdistill.reference.loading import Reference
from pathdistill.result import Result

F = TypeVar("F", bound=Callable[..., Any])

_ARGUMENTS = {
    "genes": """genes: Any iterable of identifiers, a path, a DataFrame, or a mapping of names to
            lists. A result table is cut down to its significant genes.
        background: The genes that could have been in the list. By default those of the table,
            else the organism's coding genes.""",
    "common": """reference: From `load_reference`, to save loading the data again.
        progress: Called with (task, done, total) during long work.
        **options: Any of the options in docs/commands.md, such as `max_size=200`.""",
    "distiller": "Doderer et al. 2012, BMC Genomics 13(Suppl 6):S18.",
    "netpea": "Liu and Ruan 2013, IEEE BIBM, 218-221.",
}


def _documented(function: F) -> F:
    """Fill in the parts of the docstring that the functions share."""
    function.__doc__ = function.__doc__ and function.__doc__.format(**_ARGUMENTS)
    return function


@_documented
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
            be left out: each group is then compared with the control.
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
        return Result(**run_pipeline(Experiment.of_samples(request, matrix)))
    genes = None if genes is None else settled(genes)  # so that an open file can be read twice
    try:
        experiment = Experiment.of_lists(request, genes, background, matrix, groups)
    except EnrichedTermsError:
        if genes is None or matrix is not None:
            raise
        return distill(genes, reference=reference, progress=progress, **options)
    return Result(**run_pipeline(experiment))


@_documented
def match_genes(
    genes: Input,
    background: Input | None = None,
    *,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Show how each entry is read, with no analysis.

    Args:
        {genes}
        {common}

    Returns:
        The `genes` table. Its `attrs["notes"]` state the selection and the background.

    Example:
        >>> match_genes(["TP53", "7157", "HER2"]).gene.tolist()
        ['TP53', 'TP53', 'ERBB2']
    """
    experiment = Experiment.of_lists(Request.of(reference, options, progress), genes, background)
    table = analyse(experiment, ["genes"]).table("genes", experiment.query.many)
    return _noted(table, [*selection_notes(experiment), *reading_notes(experiment)])


@_documented
def enrich(
    genes: Input,
    background: Input | None = None,
    *,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Test every pathway for over-representation, by a one-sided Fisher test.

    Args:
        {genes}
        {common}

    Returns:
        The `enrichment` table, best first. Its `attrs["notes"]` say what was left out.

    Example:
        >>> table = enrich(["MDM2", "CDKN1A", "BAX", "DDB2", "GADD45A"])
        >>> hits = table[table.significant]

    References:
        The q-values are those of Benjamini and Hochberg 1995, J R Stat Soc B 57:289.
    """
    return _list_table("enrichment", genes, background, Request.of(reference, options, progress))


@_documented
def consolidate(
    genes: Input,
    background: Input | None = None,
    *,
    summary: bool = False,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Group a list's pathways into concepts, by the option `method`.

    Args:
        {genes}
        summary: Give one row for each concept, with those that only the network or the whole
            table finds.
        {common}

    Returns:
        The `concepts` table, with one row for each pathway of each concept, or `summary`.

    Example:
        >>> table = consolidate(["MDM2", "CDKN1A", "BAX", "DDB2", "GADD45A"])
        >>> concepts = table.drop_duplicates("concept")[["concept_name", "concept_genes"]]

    References:
        {distiller} The method "themes" is our own: see docs/methods.md.
    """
    name = "summary" if summary else "concepts"
    return _list_table(name, genes, background, Request.of(reference, options, progress))


@_documented
def network_enrich(
    genes: Input,
    background: Input | None = None,
    *,
    concepts: bool = False,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Find the pathways that lie close to a list on the protein network, by a random walk.

    Args:
        {genes}
        concepts: Give only the hits, grouped into concepts.
        {common}

    Returns:
        The `network` table, best first, or `network_concepts`.

    Example:
        >>> table = network_enrich(["MDM2", "CDKN1A", "BAX", "DDB2", "GADD45A"])
        >>> missed_by_overlap = table[table.significant & (table.overlap == 0)]

    References:
        {netpea}
    """
    name = "network_concepts" if concepts else "network"
    return _list_table(name, genes, background, Request.of(reference, options, progress))


@_documented
def rank_enrich(
    scores: Input,
    groups: Input | None = None,
    *,
    method: str | None = None,
    background: Input | None = None,
    concepts: bool = False,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Any,
) -> pd.DataFrame:
    """Test a whole table, with no cut-off.

    Args:
        scores: A Series of signed statistics indexed by gene, or a result table. With `groups`,
            an expression matrix.
        groups: The group of each sample, and any covariates. The null then shuffles the labels.
        method: The test, as in the option `rank_method`.
        background: Use only these genes of the table.
        concepts: Give only the hits, grouped into concepts.
        {common}

    Returns:
        The `rank` table, best first, or `rank_concepts`.

    Example:
        >>> table = rank_enrich("deseq2_results.csv")
        >>> raised = table[table.significant & (table.direction == "up")]

    References:
        See docs/whole-tables.md. GSEA is by Subramanian et al. 2005, PNAS 102:15545.
    """
    if method is not None:
        options["rank_method"] = replace(OPTIONS["rank_method"], name="method").checked(method)
    request = Request.of(reference, options, progress)
    experiment = Experiment.of_whole_tables(request, scores, groups, background)
    name = "rank_concepts" if concepts else "rank"
    if concepts:  # they are the experiment's, so they need its lists too
        if isinstance(scores, pd.Series) and scores.dtype.kind in "iuf":
            scores, reading = as_scores(scores, request.reading)
            request = replace(request, reading=reading)
        genes, matrix = (scores, None) if groups is None else (None, scores)
        experiment = Experiment.of_lists(request, genes, background, matrix, groups)
    outcomes = analyse(experiment, ["rank", name])
    outcomes.require(name)
    test = request.settings.rank_method
    walks = test in ("network", "combined")
    shuffles = test == "gsea" or (walks and groups is not None)
    used = ["rank_method", "control", *["restart"] * walks, *["permutations", "seed"] * shuffles]
    used += ANALYSES[name].options * concepts
    notes = [*ranking_notes(outcomes), *analysis_notes(experiment, outcomes), *request.unused(used)]
    return _noted(outcomes.table(name, experiment.query.many_origins), notes)


@_documented
def causes(
    genes: Input | None = None,
    background: Input | None = None,
    *,
    matrix: Input | None = None,
    groups: Input | None = None,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Infer what happened to the cells, from the genes that each cause raises and lowers.

    Args:
        {genes}
        matrix: Expression by gene and sample, in place of `genes`.
        groups: The group of each sample of `matrix`.
        {common}

    Returns:
        The `causes` table, the surest first. Only the rows that are `called` stand out.

    Example:
        >>> causes(["MDM2", "CDKN1A", "BAX", "DDB2", "GADD45A"]).cause[0]
        'p53'
    """
    request = Request.of(reference, options, progress)
    experiment = Experiment.of_lists(request, genes, background, matrix, groups)
    request, query = experiment.request, experiment.query
    if not (footprints := experiment.footprints):
        raise InputError(f"No causes are built in for {query.species} genes. Give `regulons`.")
    found = causes_by_origin(footprints, experiment)
    notes = [*reading_notes(experiment), *footprints.notes, *(each.note for each in found.values())]
    notes += [caveat(footprints), *request.unused(["causes", "control"])]
    table = stacked({origin: each.table for origin, each in found.items()}, query.many_origins)
    return _noted(table, filter(None, dict.fromkeys(notes)))


@_documented
def cluster_pathways(
    by: str = "membership",
    *,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Cluster all pathways de novo, with no list.

    Args:
        by: What pathways are compared by: their genes ("membership"), their genes' GO Slim terms
            ("goslim") or their genes' neighbours in the network ("ppi").
        {common}

    Returns:
        The `clusters` table, the largest cluster first.

    Example:
        >>> cluster_pathways("goslim", clusters=20).cluster.nunique()
        20

    References:
        {distiller}
    """
    replace(OPTIONS["method"], name="by", choices=DE_NOVO_METHODS).checked(by)
    request = Request.of(reference, options, progress)
    table = cluster_table(request.context(frozenset()), by)
    return _noted(table, [*request.data.notes, *request.unused(["tree"])])


@_documented
def distill(
    table: Input,
    genes: Input | None = None,
    *,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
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
    gmt: Any = options.pop("gmt", None)
    request = Request.of(reference, options, progress)
    if request.settings.method != "themes":
        raise InputError("The other methods need whole pathways, so `method` must be themes.")
    return Result(**distil(*read_terms(table, genes, gmt, request)))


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
    return Result(**run_pipeline(Experiment.of_whole_tables(request, scores, groups, background)))


class Preview(NamedTuple):
    genes: pd.DataFrame  # with the notes in its attrs
    lists: list[dict[str, Any]]  # name, origin, direction, contrast, genes and problem
    tables: list[dict[str, Any]]  # as in run.json


def preview(
    genes: Input | None,
    background: Input | None = None,
    *,
    matrix: Input | None = None,
    groups: Input | None = None,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Preview:
    """For the app: how `run` would read its input."""
    request = Request.of(reference, options, progress)
    experiment = Experiment.of_lists(request, genes, background, matrix, groups)
    query, context = experiment.query, experiment.context()
    outcomes = analyse(experiment, ["genes", "enrichment"])
    table, problems = outcomes.table("genes", query.many), outcomes.problems["enrichment"]
    lists = [
        {key: getattr(each, key) for key in ("name", "origin", "direction", "contrast")}
        | {"problem": problems.get(each.name, "")}
        | {"genes": len(each.genes & context.background_of(each))}
        for each in query.lists
    ]
    notes = [*selection_notes(experiment), *reading_notes(experiment)]
    return Preview(_noted(table, notes), lists, [each._asdict() for each in query.tables])


def _list_table(
    name: str, genes: Input, background: Input | None, request: Request
) -> pd.DataFrame:
    experiment = Experiment.of_lists(request, genes, background)
    lists = experiment.query.lists
    if name == "enrichment" and len(lists) > 2 and not any(each.is_our_cut for each in lists):
        outcomes = Outcomes()
        frame, outcomes.problems[name] = enrichment_frame(experiment.context(), experiment.lists)
    else:
        outcomes = analyse(experiment, [name, "network"] if name == "network_concepts" else [name])
        outcomes.require(name)
        frame = to_frame(outcomes.table(name, experiment.query.many))
    used = set(ANALYSES[name].options)
    if "concepts" in used and request.settings.method in DE_NOVO_METHODS:
        used.add("tree")
    notes = [*selection_notes(experiment), *analysis_notes(experiment, outcomes)]
    frame.attrs["notes"] = [*notes, *request.unused(used)]
    return frame


def _noted(table: pa.Table, notes: Iterable[str]) -> pd.DataFrame:
    frame = to_frame(table)
    frame.attrs["notes"] = list(notes)
    return frame
