"""Turns requests into calls of the library. Each process keeps its last few references loaded."""

import hashlib
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pathdistill._version import __version__
from pathdistill.api import results
from pathdistill.errors import InputError, InputWarning
from pathdistill.inputs.query import Upload
from pathdistill.inputs.tables.formats import FORMATS
from pathdistill.memo import Memo
from pathdistill.options import OPTIONS
from pathdistill.outputs.files.contents import contents
from pathdistill.outputs.files.tables import main_tables
from pathdistill.outputs.report.view_data import LABELS
from pathdistill.progress import Progress
from pathdistill.reference.loading import Reference, load_reference
from pathdistill.results.archive import write_archive
from pathdistill.store import installed
from pathdistill.store.release import Release
from pathdistill.web.models import Analysis, FileOptions, Options, source

_references = Memo(3)  # each can hold an influence matrix of 200 MB


def analyse(request: Analysis, path: Path, progress: Progress) -> tuple[list[str], list[str]]:
    """Save the result at `path`, and give the names of its tables and of its files."""
    warnings.simplefilter("ignore", InputWarning)  # The result has them as notes.
    genes, arguments = arguments_of(request)
    if request.rank:
        matrix = arguments.pop("matrix")
        if (genes is None) == (matrix is None) or (matrix is None) != (request.groups is None):
            raise InputError(
                "The whole-table test takes either a table, or `matrix` with `groups`."
            )
        result = results.rank_result(genes or matrix, **arguments, progress=progress)
    else:
        result = results.run(genes, **arguments, progress=progress)
    progress("Storing the result", 0, 0)
    write_archive(result, path)
    return list(main_tables(result)), list(contents(result))


def arguments_of(request: Analysis) -> tuple[Any, dict[str, Any]]:
    if request.genes is None and request.matrix is None:
        raise InputError("There are no genes. Give a list, a table or `matrix`.")
    files = {
        name: source(getattr(request, name), name) for name in ("background", "matrix", "groups")
    }
    beside = {"method": request.method, "control": request.control, "rank_method": request.rank}
    options = request.options.model_dump() | {k: v for k, v in beside.items() if v is not None}
    own = {name: file.options.model_dump() for name, file in request.described_files().items()}
    for option in FileOptions.model_fields:
        if any(each[option] is not None for each in own.values()):
            values = {
                n: options[option] if e[option] is None else e[option] for n, e in own.items()
            }
            options[option] = values if len(values) > 1 else values.popitem()[1]
    given = request.regulons
    options["regulons"] = _installed(given) if isinstance(given, str) else source(given, "regulons")
    return source(request.genes, "genes"), {**files, **options, "reference": _reference(request)}


def _reference(request: Analysis) -> Reference:
    sources = None if request.sources is None else sorted(set(map(_source, request.sources)))
    gmt = [file.as_upload() for file in request.gmt]
    given = request.network
    network = _installed(given) if isinstance(given, str) else source(given, "network")
    # The files in use change with `pathdistill data update`.
    in_use = [installed.release_files(name)[0] for name in installed.names()]
    key = repr([sources, in_use, *map(_identity, [network, *gmt])])
    return _references.get(key, lambda: load_reference(sources, gmt, network))


def about() -> dict[str, Any]:
    """What the form can offer."""
    options = [
        o for o in OPTIONS.values() if o.name in {*Options.model_fields, "network", "regulons"}
    ]
    return {
        "version": __version__,
        "sources": _sources("pathways"),
        "networks": _sources("network"),
        "regulons": [each for each in _sources("regulons") if each["name"] != "causes"],
        "species": installed.usable_species(),
        "gsea": find_spec("gseapy") is not None,
        "example": {"name": installed.EXAMPLE.name, "text": installed.EXAMPLE.read_text("utf-8")},
        "formats": {each.name: each.title for each in FORMATS} | {"none": "None of these"},
        "labels": LABELS,
        "rank_method": OPTIONS["rank_method"].default,
        "options": [
            {key: getattr(option, key) for key in ("name", "label", "help", "topic", "choices")}
            | {"type": option.type.__name__ if option.type in (bool, int, float) else "str"}
            | {"unset": option.shown_default, "by_file": option.is_by_input}
            for option in options
        ],
    }


def _releases() -> list[Release]:
    return [installed.find(name).release for name in installed.names()]


def _sources(kind: str) -> list[dict[str, Any]]:
    """One name serves every organism. The first facts are those of the human data, if any."""

    def facts(release: Release) -> dict[str, Any]:
        return {key: getattr(release, key) for key in ("title", "date", "size", "opt_in")}

    by_source: dict[str, list[Release]] = {}
    for release in sorted(_releases(), key=lambda each: each.name != each.source):
        if release.kind == kind:
            by_source.setdefault(release.source, []).append(release)
    return [
        {"name": source, "species": [each.species for each in releases]}
        | facts(releases[0])
        | {"releases": list(map(facts, releases))}
        for source, releases in by_source.items()
    ]


def _source(name: str) -> str:
    sign = name[:1] if name.startswith(("+", "-")) else ""
    return name if name == "default" else sign + _installed(name.removeprefix(sign))


def _installed(name: str) -> str:
    """The library would take any other text for the path of a file."""
    names = {each for release in _releases() for each in (release.name, release.source)}
    if name.lower() not in names:
        raise InputError(f"{name!r} is not installed. There are: {', '.join(sorted(names))}.")
    return name.lower()


def _identity(given: Upload | str | None) -> object:
    if isinstance(given, Upload):
        return given.name, hashlib.sha256(given.data).hexdigest()
    return given
