"""Keeps the folders of a user's files, and so the user's name, out of what people publish.

A record names such a file without its folder. Where it was is noted in the user's own data folder,
under the file's checksum, so that a run still repeats on the machine that made it.
"""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pathdistill.analysis.run.record import InputRecord
from pathdistill.files import data_folder

_Stored = TypeVar("_Stored", bound=Mapping[str, Any])  # the record of a run or of a batch
# The folders of a path that starts at a root, a drive, the home folder or a parent folder.
_START = r"(?:~\w*|\.\.|[A-Za-z]:)?[/\\]"
_FOLDERS = re.compile(rf"(?<='){_START}[^']*[/\\]|(?<![^\s(]){_START}(?:[^\s/\\]+[/\\])+")
_NAMES = ("name", "origin", "key")  # a list keeps its name, by which the tables refer to it


def without_private_paths(record: _Stored) -> _Stored:
    paths = [each["name"] for each in record["inputs"] if _is_private(each["name"])]
    names = {path: Path(path).name for path in sorted(paths, key=len, reverse=True)}

    # An option may name its file by its path. The name of its list serves wherever the file is.
    keys = {e["name"]: e["key"] or names[e["name"]] for e in record["inputs"] if e["name"] in names}

    def shown(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            return {keys.get(name, name): shown(each, name) for name, each in value.items()}
        if isinstance(value, list):
            return [shown(each, key) for each in value]
        if not isinstance(value, str):
            return value
        for path, name in names.items():
            value = value.replace(path, name)
        return without_folders(value) if key in ("notes", "problem") else value

    lists = record["lists"]
    if isinstance(lists, list):
        lists = [shown(each) | {key: each[key] for key in _NAMES if key in each} for each in lists]
    return shown(record) | {"lists": lists}


def without_folders(message: str) -> str:
    """A file that could not be read is named in a message, though it is no recorded input."""
    return _FOLDERS.sub("", message)


def locations_of(inputs: Iterable[InputRecord]) -> dict[str, str]:
    """The whole path of each input that is a file here, by its checksum."""
    paths = {each["sha256"]: os.path.expanduser(each["name"]) for each in inputs}  # noqa: PTH111
    return {
        checksum: str(Path(path).absolute())
        for checksum, path in paths.items()
        if os.path.isfile(path)  # noqa: PTH113 - Path.is_file raises on a name that is too long
    }


def remember_locations(locations: Mapping[str, str]) -> None:
    """Where nothing can be written, a repeat has to be told where the files are."""
    for checksum, path in locations.items():
        with suppress(OSError):
            _note(checksum).parent.mkdir(parents=True, exist_ok=True)
            _note(checksum).write_bytes(os.fsencode(path))


def remembered_location(checksum: str) -> Path | None:
    with suppress(OSError):
        return Path(os.fsdecode(_note(checksum).read_bytes()))
    return None


def _note(checksum: str) -> Path:
    return data_folder() / ".locations" / Path(checksum).name


def _is_private(name: str) -> bool:
    return bool(Path(name).anchor) or name.startswith("~") or ".." in Path(name).parts
