"""Runs an earlier analysis again from its run.json: the same options, data releases and inputs."""

import hashlib
import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from pathdistill._version import __version__
from pathdistill.analysis.run.private_paths import remembered_location
from pathdistill.analysis.run.record import FORMAT, InputRecord, Record
from pathdistill.api.results import run
from pathdistill.errors import InputError
from pathdistill.progress import Progress, silent
from pathdistill.reference.loading import load_reference
from pathdistill.result import Result


def repeat(record: str | os.PathLike[str], *, progress: Progress = silent, **moved: Any) -> Result:
    """Repeat an analysis with its recorded options and data releases.

    Args:
        record: A run.json, or the folder that holds it.
        progress: Called with (task, done, total) during long work.
        **moved: Inputs that have moved or were no files, as `genes`, `background`, `gmt`,
            `network`, `regulons`, `matrix` or `groups`. Their content must be the same as before.

    Example:
        >>> again = repeat("results", genes="archive/genes.txt")
    """
    path = Path(record).expanduser()
    path = path / "run.json" if path.is_dir() else path
    try:
        earlier: Record = json.loads(path.read_bytes())
        if earlier["format"] > FORMAT:
            raise InputError(f"{path} was written by a newer pathdistill. Upgrade to repeat it.")
        if earlier["format"] == 1:
            raise InputError(
                f"{path} was written by pathdistill {earlier['version']}, which did not record all "
                "its settings. Install that version to repeat it, or run the analysis anew."
            )
        if earlier["background"] is None and earlier["lists"][0].get("kind") != "samples":
            raise InputError(f"{path} is of a whole-table test alone. Use `pathdistill rank`.")
        options, pins = dict(earlier["options"]), [release["pin"] for release in earlier["data"]]
        inputs = _inputs(earlier, _named_inputs(earlier) | moved, path.absolute().parent)
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} cannot be read as a run.json ({error}).") from error

    network = options.pop("network")
    reference = load_reference(
        options.pop("sources"), inputs.pop("gmt", None), inputs.pop("network", network), pins=pins
    )
    result = run(**(options | inputs), reference=reference, progress=progress)
    if changed := _checksums(earlier) ^ _checksums(result.record):
        roles = ", ".join(sorted({role for role, _ in changed}))
        raise InputError(f"The content of an input is not what {path} records: {roles}.")
    if _list_sizes(earlier) != _list_sizes(result.record):
        raise InputError(
            f"pathdistill {earlier['version']} read other lists from this input than this version "
            f"does, so the run cannot be repeated exactly. Run it anew, or repeat it with "
            f"{earlier['version']}."
        )
    if earlier["version"] == __version__:
        return result
    note = (
        f"This repeats a run of pathdistill {earlier['version']} with its options and data. "
        f"The version differs ({__version__}), so results may too: see the changelog."
    )
    return replace(result, record=result.record | {"notes": [note, *result.record["notes"]]})


def _named_inputs(record: Record) -> dict[str, str]:
    """The background "genome" is no file."""
    by_name = any(each["role"] == "background" and not each["sha256"] for each in record["inputs"])
    return {"background": "genome"} if by_name else {}


def _list_sizes(record: Record) -> list[int]:
    return sorted(each["entries"] for each in record["lists"] if each.get("entries"))


def _inputs(record: Record, moved: dict[str, Any], folder: Path) -> dict[str, Any]:
    paths: dict[str, list[Path]] = {}
    for each in record["inputs"]:
        if each["role"] not in moved:
            paths.setdefault(each["role"], []).append(_find(each, folder))
    inputs = {role: found if len(found) > 1 else found[0] for role, found in paths.items()} | moved

    # Files that were given under names keep them, also after a move.
    names = [each["key"] for each in record["inputs"] if each["role"] == "genes" and each["name"]]
    files = inputs.get("genes")
    files = [files] if isinstance(files, str | os.PathLike) else files
    if isinstance(files, list) and len(files) == len(names) and all(names):
        inputs["genes"] = dict(zip(names, files, strict=True))
    return inputs


def _find(recorded: InputRecord, folder: Path) -> Path:
    """The file where it was, or here, or near the record. One with the same content comes first."""
    name = Path(recorded["name"])
    nearby = [
        place / tail for place in (Path(), folder, folder.parent) for tail in (name, name.name)
    ]
    places = [name.expanduser(), remembered_location(recorded["sha256"]), *nearby]
    files = [place for place in places if place and place.is_file()]
    if not files:
        given = "as the genes" if recorded["role"] == "genes" else f"as `{recorded['role']}`"
        raise InputError(
            f"The {recorded['role']} input {recorded['name']!r} is not a file here. "
            f"Give it {given}."
        )
    return next((file for file in files if _sha256(file) == recorded["sha256"]), files[0])


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _checksums(record: Record) -> set[tuple[str, str]]:
    return {(each["role"], each["sha256"]) for each in record["inputs"] if each["sha256"]}
