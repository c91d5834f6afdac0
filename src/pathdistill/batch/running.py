"""Starts a batch, or goes on with one that was stopped."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from pathdistill._version import __version__
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.experiment.request import Request
from pathdistill.analysis.run.notes import reading_notes, selection_notes
from pathdistill.analysis.run.private_paths import without_private_paths
from pathdistill.analysis.run.provenance import provenance
from pathdistill.analysis.run.runner import ANALYSES
from pathdistill.batch import folder as on_disk
from pathdistill.batch.folder import Batch
from pathdistill.batch.workers import Chunk, Job, finished_chunks
from pathdistill.errors import InputError
from pathdistill.inputs.reading import Input
from pathdistill.options import Option, Options
from pathdistill.progress import Progress, silent
from pathdistill.reference.loading import Reference, load_reference
from pathdistill.results.migration import current_options
from pathdistill.store.cache import digest

_LISTS_PER_CHUNK = 50
_CHOICES = ("genes", "enrichment", "concepts", "network", "rank")
_ANALYSIS = Option("work", "Analyses", "", name="analyses", choices=_CHOICES)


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
        analyses: Any of genes, enrichment, concepts, network and rank.
        executor: Runs the chunks, for example a Dask client's `get_executor()`. Without one,
            the option `jobs` sets the number of local processes.
        reference: From `load_reference`, to save loading the data again.
        progress: Called with (task, done, total) as chunks finish.
        **options: Any of the options in docs/commands.md.

    Example:
        >>> batch = run_batch("screen.gmt", "screen", jobs=4)
        >>> hits = batch.read("enrichment", significant=True)
    """
    folder = Path(folder).expanduser()
    given = analyses.split(",") if isinstance(analyses, str) else list(analyses)
    names = sorted({_ANALYSIS.checked(name.strip()) for name in given or [""]})
    request = _request(folder, reference, dict(options), progress)
    experiment = Experiment.of_lists(request, genes, background)
    if "rank" in names and not experiment.whole_tables:
        raise InputError("The rank analysis needs a table that holds all measured genes.")
    chunks, manifest = _chunks(experiment), _manifest(experiment, names)
    notes = [*selection_notes(experiment), *reading_notes(experiment)]

    with on_disk.claimed(folder):
        if (earlier := on_disk.read_manifest(folder)) is None:
            on_disk.write_manifest(folder, manifest)
        elif not _is_same_batch(earlier, manifest):
            raise InputError(
                f"{folder} holds a batch of other lists, options or data. Choose a new folder."
            )
        elif earlier["version"] != __version__:
            notes.append(
                f"The batch keeps the options and data of pathdistill {earlier['version']}."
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


def _request(
    folder: Path, reference: Reference | None, options: dict[str, Any], progress: Progress
) -> Request:
    """A batch that an earlier release began keeps that release's defaults and data."""
    earlier = on_disk.read_manifest(folder)
    if earlier is None or earlier["version"] == __version__:
        return Request.of(reference, options, progress)
    options = current_options(earlier) | {k: v for k, v in options.items() if v is not None}
    data = [options.pop(name, None) for name in ("sources", "gmt", "network")]
    pins = [] if on_disk.is_finished(folder, earlier) else [each["pin"] for each in earlier["data"]]
    return Request.of(reference or load_reference(*data, pins=pins), options, progress)


def _chunks(experiment: Experiment) -> list[Chunk]:
    """A whole table goes with the first of its lists."""
    lists, tables, chunks = experiment.query.lists, dict(experiment.whole_tables), []
    for start in range(0, len(lists), _LISTS_PER_CHUNK):
        own = {each.name: each for each in lists[start : start + _LISTS_PER_CHUNK]}
        origins = dict.fromkeys(each.origin for each in own.values() if each.origin in tables)
        chunks.append(Chunk(own, {origin: tables.pop(origin) for origin in origins}))
    return chunks


def _job(experiment: Experiment, names: list[str]) -> Job:
    tables = [name for name in ANALYSES if name.removesuffix("_concepts") in names]
    context = experiment.context(tables)
    if {"network", "rank"}.intersection(names) and context.core.network:
        context.core.influence(context.settings.restart, context.progress)  # not by every worker
    return Job(
        replace(context, settings=replace(context.settings, jobs=1), progress=silent), tables
    )


def _manifest(experiment: Experiment, analyses: list[str]) -> dict[str, Any]:
    lists = [repr((each.name, each.entries)) for each in experiment.query.lists]
    scores = [each.ranking.scores.to_numpy() for each in experiment.whole_tables.values()]
    manifest = {
        **provenance(experiment),
        "analyses": analyses,
        "lists": len(lists),
        "lists_per_chunk": _LISTS_PER_CHUNK,
        "checksum": digest(*lists, *scores, repr(sorted(experiment.background.genes))),
    }
    return without_private_paths(manifest)


def _is_same_batch(earlier: dict[str, Any], manifest: dict[str, Any]) -> bool:
    if earlier["version"] == manifest["version"]:
        return earlier == manifest

    def inputs(of: dict[str, Any]) -> list[tuple[str, str]]:
        return [(each["role"], each["sha256"]) for each in of["inputs"]]

    return (
        inputs(earlier) == inputs(manifest)
        and all(earlier[key] == manifest[key] for key in ("analyses", "lists", "lists_per_chunk"))
        and all(
            manifest["options"][name] == value
            for name, value in current_options(earlier).items()
            if value is not None
        )
    )
