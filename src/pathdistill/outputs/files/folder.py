"""Replaces the files of a result folder all together, and touches no file of anyone else's.

A hidden subfolder lists the files that we wrote, with their checksums. A save writes everything to
`new`, moves the earlier files to `old`, and only then moves the new ones in, so two runs never lie
side by side. Renaming the pending list completes it; until then, it can be undone.
"""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import TypeAlias

from pathdistill.errors import InputError
from pathdistill.files import replacing
from pathdistill.wording import sample

Writer: TypeAlias = Callable[[Path], object]

_FORMAT = 1
_STATE = Path(".pathdistill")
_WRITTEN, _PENDING = _STATE / "files.json", _STATE / "pending.json"
_NEW, _OLD = _STATE / "new", _STATE / "old"


def write_folder(folder: Path, files: Mapping[str, Writer]) -> None:
    """The last of `files` is the first to go and the last to arrive: it marks a whole folder."""
    from filelock import FileLock

    if not (folder / _STATE).is_dir():
        _refuse_others(folder, files, {})
    try:
        (folder / _STATE).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write to the folder {folder}: {error.strerror}.") from error
    with FileLock(folder / _STATE / "lock"):
        _settle(folder)
        try:
            _replace_files(folder, files)
        finally:
            _settle(folder)


def last_whole(folder: Path, name: str) -> Path:
    """Where a file of the last completed save is, even if a later one was killed."""
    set_aside = folder / _OLD / name
    return set_aside if (folder / _PENDING).exists() and set_aside.exists() else folder / name


def _replace_files(folder: Path, files: Mapping[str, Writer]) -> None:
    earlier = _checksums(folder / _WRITTEN)
    _refuse_others(folder, files, earlier)
    written = _write_all(folder / _NEW, files)
    _refuse_others(folder, files, earlier)  # writing took a while
    with replacing(folder / _PENDING) as partial:
        partial.write_text(json.dumps({"format": _FORMAT, "files": written}, indent=1))
    for name in reversed(earlier):
        if (folder / name).exists():
            _move(folder / name, folder / _OLD / name)
    for name in files:
        _move(folder / _NEW / name, folder / name)
    (folder / _PENDING).replace(folder / _WRITTEN)
    _drop_empty_subfolders(folder, earlier)


def _write_all(folder: Path, files: Mapping[str, Writer]) -> dict[str, str | None]:
    """Give each file's checksum. Most of the work is in Arrow and zlib, so two threads help."""

    def write(name: str) -> str | None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        files[name](folder / name)
        return _checksum(folder / name)

    with ThreadPoolExecutor(2) as threads:
        return dict(zip(files, threads.map(write, files), strict=True))


def _settle(folder: Path) -> None:
    """Undo a save that did not finish, and clear away what any save leaves behind."""
    pending = _checksums(folder / _PENDING)
    for name in reversed(pending):
        if not (folder / _NEW / name).exists() and _checksum(folder / name) == pending[name]:
            _move(folder / name, folder / _NEW / name)
    for name in _checksums(folder / _WRITTEN) if pending else ():
        if (folder / _OLD / name).exists() and not (folder / name).exists():
            _move(folder / _OLD / name, folder / name)
    (folder / _PENDING).unlink(missing_ok=True)
    _drop_empty_subfolders(folder, pending)
    for scratch in (_NEW, _OLD):
        shutil.rmtree(folder / scratch, ignore_errors=True)


def _refuse_others(folder: Path, names: Iterable[str], ours: Mapping[str, str]) -> None:
    present = {n for n in {*names, *ours} if (folder / n).exists() or (folder / n).is_symlink()}
    subfolders = {name.rpartition("/")[0] for name in names} - {""}
    foreign = (present - ours.keys()) | {name for name in subfolders if (folder / name).is_file()}
    if foreign:
        raise InputError(
            f"{folder} holds {sample(foreign)}, which pathdistill did not write and will not "
            "overwrite. Choose another folder, or move that away."
        )
    if edited := [name for name in present if _checksum(folder / name) != ours[name]]:
        raise InputError(
            f"In {folder}, {sample(edited)} changed after pathdistill wrote it, and saving there "
            "would lose the changes. Choose another folder, or move that away."
        )


def _checksums(listing: Path) -> dict[str, str]:
    try:
        fields = json.loads(listing.read_bytes())
        if fields["format"] <= _FORMAT:
            return {name: checksum for name, checksum in fields["files"].items() if _inside(name)}
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{listing} is damaged, so it is not known which files can be replaced. "
            "Choose another folder."
        ) from error
    raise InputError(f"{listing} was written by a newer pathdistill. Choose another folder.")


def _inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts


def _checksum(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)


def _drop_empty_subfolders(folder: Path, names: Iterable[str]) -> None:
    for parent in {PurePosixPath(name).parent for name in names if "/" in name}:
        with suppress(OSError):
            (folder / parent).rmdir()
