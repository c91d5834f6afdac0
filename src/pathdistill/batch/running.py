"""Starts a batch, or goes on with one that was stopped."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, Unpack

from pathdistill._version import __version__
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.experiment.request import Request
from pathdistill.analysis.run.notes import reading_notes, selection_notes
from pathdistill.analysis.run.private_paths import without_private_paths
from pathdistill.analysis.run.provenance import provenance
from pathdistill.analysis.run.runner import ANALYSES
from pathdistill.api.conventions import public, warn_of
from pathdistill.batch import folder as on_disk
from pathdistill.batch.folder import Batch
from pathdistill.batch.workers import Chunk, Job, finished_chunks
from pathdistill.errors import InputError
from pathdistill.inputs.reading import Input
from pathdistill.options import Option, Options
from pathdistill.progress import Progress, silent
from pathdistill.reference.loading import Reference
from pathdistill.store.cache import digest

_LISTS_PER_CHUNK = 50
_CHOICES = ("genes", "enrichment", "concepts", "network", "rank", "summary")
_ANALYSIS = Option("work", "Analyses", "", name="analyses", choices=_CHOICES)


@public
def run_batch(
    genes: Input,
    folder: str | os.PathLike[str],
    background: Input | None = None,
    *,
    analyses: str | Iterable[str] = _CHOICES[:3],
    executor: Executor | None = None,
    reference: Reference | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> Batch:
    """Analyse any number of lists into Parquet files. The same call again resumes the batch.

    Args:
        genes: A mapping of names to lists, a GMT of lists, or anything else that `run` takes.
        folder: A new or empty folder, or that of the batch to resume.
        background: The genes that could have been in the lists.
        analyses: Any of genes, enrichment, concepts, network, rank and summary.
        executor: Runs the chunks, for example a Dask client's `get_executor()`. Without one,
            the option `jobs` sets the number of local processes.
        {common}

    Example:
        >>> batch = run_batch("screen.gmt", "screen", jobs=4)
        >>> hits = batch.read("enrichment", significant=True)
    """
    folder = Path(folder).expanduser()
    given = analyses.split(",") if isinstance(analyses, str) else list(analyses)
    names = sorted({_ANALYSIS.checked(name.strip()) for name in given or [""]})
    request = Request.of(reference, options, progress)
    experiment = Experiment.of_lists(request, genes, background)
    if "rank" in names and not experiment.whole_tables:
        raise InputError("The rank analysis needs a table that holds all measured genes.")
    chunks = _chunks(experiment)
    manifest = _manifest(experiment, names, len(chunks))
    notes = [*selection_notes(experiment), *reading_notes(experiment)]
    warn_of(notes)

    with on_disk.claimed(folder):
        if (earlier := on_disk.read_manifest(folder)) is None:
            on_disk.write_manifest(folder, manifest)
        elif earlier["version"] != __version__:
            raise InputError(
                f"{folder} holds a batch of pathdistill {earlier['version']}, and one batch must "
                "not mix two versions' results. Choose a new folder. What it has can still be read."
            )
        elif earlier != manifest:
            raise InputError(
                f"{folder} holds a batch of other lists, options or data. Choose a new folder."
            )
        left = {n: chunk for n, chunk in enumerate(chunks) if not on_disk.is_done(folder, n)}
        total = manifest["lists"]
        done = total - sum(len(chunk.lists) for chunk in left.values())
        job, jobs = _job(experiment, names), request.settings.jobs
        progress("Analysing lists", done, total)
        for number, files in finished_chunks(job, left, jobs, executor):
            on_disk.write_chunk(folder, number, files)
            done += len(left[number].lists)
            progress("Analysing lists", done, total)
    return Batch(folder, total, notes)


def _chunks(experiment: Experiment) -> list[Chunk]:
    """A whole table goes with its lists, which come in ones or twos."""
    chunks = [Chunk({}, {})]
    for origin, lists in groupby(experiment.query.lists, attrgetter("origin")):
        if len(chunks[-1].lists) >= _LISTS_PER_CHUNK:
            chunks.append(Chunk({}, {}))
        chunks[-1].lists.update((each.name, each) for each in lists)
        if origin in experiment.whole_tables:
            chunks[-1].whole_tables[origin] = experiment.whole_tables[origin]
    return chunks


def _job(experiment: Experiment, names: list[str]) -> Job:
    # The summary needs every test, so it comes unasked only with the slowest.
    wanted = {*names, *(["summary", "members"] if {"summary", "network"} & {*names} else [])}
    tables = [name for name in ANALYSES if name.removesuffix("_concepts") in wanted]
    context = experiment.context()
    if wanted & {"summary", "network", "rank"} and context.core.network:
        context.core.influence(context.settings.restart, context.progress)  # not by every worker
    return Job(
        replace(context, settings=replace(context.settings, jobs=1), progress=silent), tables
    )


def _manifest(experiment: Experiment, analyses: list[str], chunks: int) -> dict[str, Any]:
    lists = [repr((each.name, each.entries)) for each in experiment.query.lists]
    scores = [each.ranking.scores.to_numpy() for each in experiment.whole_tables.values()]
    manifest = {
        **provenance(experiment),
        "analyses": analyses,
        "lists": len(lists),
        "chunks": chunks,
        "checksum": digest(*lists, *scores, repr(sorted(experiment.background.genes))),
    }
    return without_private_paths(manifest)
