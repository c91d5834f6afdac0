"""The functions that give one table."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, Unpack

import pandas as pd

from pathdistill.analysis.columns import stacked, to_frame
from pathdistill.analysis.concepts.groupings import cluster_table
from pathdistill.analysis.evidence.causes import causes_by_origin, caveat
from pathdistill.analysis.evidence.many_lists import enrichment_frame
from pathdistill.analysis.evidence.samples import activities, score_samples
from pathdistill.analysis.experiment.entries import entry_notes
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.experiment.request import Request
from pathdistill.analysis.run.notes import (
    analysis_notes,
    ranking_notes,
    reading_notes,
    selection_notes,
)
from pathdistill.analysis.run.runner import ANALYSES, Outcomes, analyse
from pathdistill.api.conventions import public, warn_of
from pathdistill.errors import InputError
from pathdistill.inputs.lists.parts import as_scores
from pathdistill.inputs.reading import Input
from pathdistill.options import (
    DE_NOVO_METHODS,
    OPTIONS,
    CauseOptions,
    Options,
    OverlapOptions,
    RankMethod,
    ReadingOptions,
    SampleOptions,
    TreeOptions,
    WholeTableOptions,
    checked_switch,
)
from pathdistill.progress import Progress, silent
from pathdistill.reference.loading import Reference


@public
def match_genes(
    genes: Input,
    background: Input | None = None,
    *,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[ReadingOptions],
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
    notes = [*selection_notes(experiment), *reading_notes(experiment)]
    return _noted(to_frame(table), map(str, notes))  # It is asked for in order to see these.


@public
def enrich(
    genes: Input,
    background: Input | None = None,
    *,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[OverlapOptions],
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


@public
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
    name = "summary" if checked_switch("summary", summary) else "concepts"
    return _list_table(name, genes, background, Request.of(reference, options, progress))


@public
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
    name = "network_concepts" if checked_switch("concepts", concepts) else "network"
    return _list_table(name, genes, background, Request.of(reference, options, progress))


@public
def rank_enrich(
    scores: Input,
    groups: Input | None = None,
    *,
    method: RankMethod | None = None,
    background: Input | None = None,
    concepts: bool = False,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[WholeTableOptions],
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
    name = "rank_concepts" if checked_switch("concepts", concepts) else "rank"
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
    return _noted(to_frame(outcomes.table(name, experiment.query.many_origins)), notes)


@public
def causes(
    genes: Input | None = None,
    background: Input | None = None,
    *,
    matrix: Input | None = None,
    groups: Input | None = None,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[CauseOptions],
) -> pd.DataFrame:
    """Infer what happened to the cells, from the genes that each cause raises and lowers.

    Args:
        {genes}
        matrix: Expression by gene and sample, in place of `genes`. With `regulons` and no
            `groups`, a statistic by gene and contrast.
        groups: The group of each sample of `matrix`.
        {common}

    Returns:
        The `causes` table, the surest first. Only the rows that are `called` stand out. For a
        matrix of statistics: `cause`, and a column of scores for each contrast.

    Example:
        >>> causes(["MDM2", "CDKN1A", "BAX", "DDB2", "GADD45A"]).cause[0]
        'p53'
    """
    request = Request.of(reference, options, progress)
    is_matrix_alone = genes is None and groups is None and background is None
    if matrix is not None and is_matrix_alone and "regulons" in request.given:
        return _activities(request, matrix)
    experiment = Experiment.of_lists(request, genes, background, matrix, groups)
    request, query = experiment.request, experiment.query
    if not (footprints := experiment.footprints):
        raise InputError(f"No causes are built in for {query.species} genes. Give `regulons`.")
    found = causes_by_origin(footprints, experiment)
    notes = [*reading_notes(experiment), *footprints.notes, *(each.note for each in found.values())]
    notes += [caveat(footprints), *request.unused(["causes", "control"])]
    table = stacked({origin: each.table for origin, each in found.items()}, query.many_origins)
    notes += entry_notes(experiment.context(), query.lists)
    return _noted(to_frame(table), filter(None, dict.fromkeys(notes)))


def _activities(request: Request, matrix: Input) -> pd.DataFrame:
    experiment = Experiment.of_samples(request, matrix)
    levels, footprints = experiment.levels(), experiment.footprints
    assert levels and footprints
    notes = [*reading_notes(experiment), *footprints.notes, caveat(footprints)]
    return _noted(to_frame(activities(footprints, levels.values)), notes)


@public
def sample_scores(
    matrix: Input,
    *,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[SampleOptions],
) -> pd.DataFrame:
    """Score every pathway and every cause in each sample, with no groups.

    Args:
        matrix: Expression by gene and sample, on any scale. Of an AnnData object, each cluster
            of cells is a sample.
        {common}

    Returns:
        The `sample_scores` table: `pathway_id`, `name`, and a column for each sample.

    Example:
        >>> scores = sample_scores("counts.tsv").set_index("name")

    References:
        The score is ssGSEA, by Barbie et al. 2009, Nature 462:108.
    """
    experiment = Experiment.of_samples(Request.of(reference, options, progress), matrix)
    levels, footprints, request = experiment.levels(), experiment.footprints, experiment.request
    assert levels
    table = score_samples(experiment.context(), levels.values, footprints).table
    notes = [*reading_notes(experiment), *request.data.notes]
    notes += footprints.notes if footprints else []
    return _noted(to_frame(table), [*notes, *request.unused(SampleOptions.__annotations__, ())])


@public
def cluster_pathways(
    by: Literal["membership", "goslim", "ppi"] = "membership",
    *,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[TreeOptions],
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
    return _noted(to_frame(table), [*request.data.notes, *request.unused(["tree"])])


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
    return _noted(frame, [*notes, *request.unused(used)])


def _noted(frame: pd.DataFrame, notes: Iterable[str]) -> pd.DataFrame:
    warn_of(notes := list(notes))
    frame.attrs["notes"] = list(map(str, notes))
    return frame
