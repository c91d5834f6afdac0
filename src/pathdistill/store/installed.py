"""Finds data sets: the user's installed copy if there is one, else the embedded one.

An installed data set is a folder with one file per release, named by its checksum, and an index
that lists them with the one in use first. Replacing the index is the only step that changes what
an analysis sees, so readers take no lock and an interrupted change leaves the data as it was.
Releases that were restored to repeat an old run lie in a subfolder, where only a pin finds them.
"""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa

from pathdistill.errors import InputError
from pathdistill.files import PARTIAL_SUFFIX, data_folder, replacing
from pathdistill.progress import Progress, silent
from pathdistill.store.release import (
    PIN_LENGTH,
    EarlierRelease,
    Release,
    StoredRelease,
    damaged,
    write_release,
)
from pathdistill.store.species import BUILT_IN, WITH_ORTHOLOGS, Species, known_species

EMBEDDED = Path(__file__).parent.parent / "data"
EXAMPLE = EMBEDDED / "cisplatin.txt"
EXAMPLE_TABLE = EMBEDDED / "androgen.csv.gz"

_INDEX = "releases.json"
_INDEX_FORMAT = 1
_RESTORED = "restored"
_NAME = re.compile(r"[a-z0-9](?:[a-z0-9._-]{0,62}[a-z0-9])?")
# The pins that earlier versions of the package embedded, and that this one does not.
_ONCE_EMBEDDED = {
    "0.1.0": {
        "genes@97439b148e73",
        "go-bp@1242ad083cce",
        "goslim@7b0f7ab2eae6",
        "hallmark@e9f0bbec62e8",
        "orthologs@b502959038a3",
        "reactome@35f58244ea04",
        "string@b16cd6d530b8",
        "wikipathways@a39a8227b49e",
    },
}


def names() -> list[str]:
    """Every data set that can be used, in alphabetical order."""
    added = {index.parent.name for index in data_folder().glob(f"*/{_INDEX}")}
    return sorted(added | {path.stem for path in EMBEDDED.glob("*.parquet")})


def all_names() -> list[str]:
    """Also those of which only a restored release is here."""
    restored = {path.parent.parent.name for path in data_folder().glob(f"*/{_RESTORED}/*.parquet")}
    return sorted(restored.union(names()))


def find(name: str) -> StoredRelease:
    """The release in use of `name`, or the exact release that a pin (`name@checksum`) selects."""
    name = name.strip().lower()
    if "@" in name:
        if stored := find_pinned(name):
            return stored
        raise not_installed([name])
    homes = data_folder() / name / _INDEX, embedded_file(name)
    if not (_NAME.fullmatch(name) and any(map(Path.exists, homes))):
        raise InputError(
            f"No data set is called {name!r}. Installed: {', '.join(names())}. "
            "`pathdistill data add` installs more."
        )
    return StoredRelease.open([*_installed_files(name), embedded_file(name)][0])


def species() -> list[Species]:
    """The organisms that have data of their own: those built in, then those added."""
    found = {each.name: each for each in BUILT_IN}
    for name in names():
        if name.endswith(".genes") and name.removesuffix(".genes") not in found:
            with suppress(InputError):  # `data list` reports the damage
                if (release := find(name).release).kind == "genes":
                    found[release.species] = release.organism
    return list(found.values())


def usable_species() -> list[str]:
    """Every name that `species` takes: those with data of their own, then those with orthologs."""
    return list(dict.fromkeys(each.name for each in (*species(), *WITH_ORTHOLOGS)))


def find_species(text: str) -> Species | None:
    """The installed or well-known organism with this name or taxon."""
    if (known := known_species(text)) in BUILT_IN:
        return known
    installed = species()
    called = [each for each in installed if each.name == text.lower()]
    called = called or [each for each in installed if each.is_called(text)]
    if len(called) > 1:
        raise InputError(f"{text!r} could be {' or '.join(each.name for each in called)}.")
    return called[0] if called else known


def added_for(organism: str) -> list[str]:
    """The data sets added for the organism of this name, with its genes first."""
    prefix = f"{organism.lower()}."
    if organism.lower() in all_names() or f"{prefix}genes" not in all_names():
        return []
    added = [n for n in all_names() if n.startswith(prefix) and (data_folder() / n).exists()]
    return sorted(added, key=lambda name: name != f"{prefix}genes")


def release_files(name: str) -> list[Path]:
    """Every release of a data set, the one in use first."""
    embedded = filter(Path.exists, [embedded_file(name)])
    return [*_installed_files(name), *embedded, *_restored_files(name)]


def embedded_file(name: str) -> Path:
    return EMBEDDED / f"{name}.parquet"


def earlier_file(pin: str) -> Path:
    return EMBEDDED / "earlier" / f"{pin}.rows"


def checked_name(name: str) -> str:
    """The name in lower case, if it can name a data set."""
    if not _NAME.fullmatch(name.lower()):
        raise InputError(
            f"{name!r} cannot name a data set. Use up to 64 letters and digits, "
            "with '-', '_' or '.' between them."
        )
    return name.lower()


@contextmanager
def changing(progress: Progress = silent) -> Iterator[Path]:
    """Hold the lock that `keep` and `remove` need, and yield an empty folder for downloads."""
    from filelock import FileLock, Timeout

    scratch = data_folder() / ".downloads"
    data_folder().mkdir(parents=True, exist_ok=True)
    lock = FileLock(data_folder() / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        progress("Waiting for another `pathdistill data` command", 0, 0)
        lock.acquire()
    try:
        shutil.rmtree(scratch, ignore_errors=True)  # what a killed command left
        for partial in data_folder().rglob(f".*{PARTIAL_SUFFIX}"):
            partial.unlink()
        scratch.mkdir()
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        lock.release()


def keep(releases: Iterable[tuple[Release, pa.Table]]) -> None:
    """Store releases and, once all are written, put them in use. The earlier ones stay."""
    indexes = []
    for release, table in releases:
        path = _file_of(release.name, release.checksum)
        path.parent.mkdir(exist_ok=True)
        try:
            earlier = _installed_files(release.name)
        except InputError:
            earlier = sorted(path.parent.glob("*.parquet"))  # mends a damaged index
        write_release(path, release, table)
        indexes.append([path, *(other for other in earlier if other != path)])
    for files in indexes:
        _write_index(files[0].parent, files)


def restore(release: Release, table: pa.Table) -> None:
    """Store a release for its pin to find, and leave the one in use as it is."""
    if find_pinned(release.pin) is None:
        path = _restored_file(checked_name(release.name), release.checksum)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_release(path, release, table)


def remove(name: str) -> None:
    """Remove every added or restored release of `name`, or the one that a pin selects."""
    name, pinned, checksum = name.strip().lower().partition("@")
    folder = data_folder() / checked_name(name)
    unwanted = _restored_files(name)
    if not (folder / _INDEX).exists() and not unwanted:
        find(name)
        raise InputError(f"Nothing to remove: the only copy of {name} is the one in the package.")
    kept: list[Path] = []
    if pinned:
        files = [*_installed_files(name), *unwanted]
        unwanted = [file for file in files if file.stem == checksum[:PIN_LENGTH]]
        if not unwanted:
            pins = ", ".join(f"{name}@{file.stem}" for file in files)
            raise InputError(f"{name}@{checksum} is not among the releases you added: {pins}.")
        kept = [file for file in _installed_files(name) if file not in unwanted]
    if kept:
        _write_index(folder, kept)
    else:
        (folder / _INDEX).unlink(missing_ok=True)
        unwanted += folder.glob("*.parquet")
    for file in unwanted:
        file.unlink(missing_ok=True)
    for emptied in (folder / _RESTORED, folder):
        with suppress(OSError):  # a folder that still holds files stays
            emptied.rmdir()


def find_pinned(pin: str) -> StoredRelease | None:
    name, _, checksum = pin.partition("@")
    if not re.fullmatch(f"[0-9a-f]{{{PIN_LENGTH},64}}", checksum):
        raise InputError(
            f"{pin} is not a pin: {PIN_LENGTH} characters of a checksum must follow "
            "the @. `pathdistill data list --details` shows the pins."
        )
    name = checked_name(name)
    paths = _file_of(name, checksum), embedded_file(name), _restored_file(name, checksum)
    found: Iterable[StoredRelease] = (StoredRelease.open(path) for path in paths if path.exists())
    if (rows := earlier_file(f"{name}@{checksum[:PIN_LENGTH]}")).exists():
        later = StoredRelease.open(embedded_file(name))
        found = [EarlierRelease(StoredRelease.open(rows).release, rows, later)]
    return next((each for each in found if each.release.checksum.startswith(checksum)), None)


def not_installed(pins: list[str]) -> InputError:
    """One error that says how to get all of these releases."""
    sentences = [f"These releases are not installed here: {', '.join(pins)}."]
    for version, embedded in _ONCE_EMBEDDED.items():
        if theirs := [pin for pin in pins if pin in embedded]:
            sentences.append(
                f"pathdistill {version} embedded {', '.join(p.partition('@')[0] for p in theirs)}. "
                "Run `pathdistill data restore PATH`, where PATH is that version's wheel "
                f"(pathdistill-{version}-py3-none-any.whl), or the folder of its source or its "
                "installed package. That leaves the data in use as it is."
            )
            pins = [pin for pin in pins if pin not in embedded]
    sentences += [
        f"Where {pin} is installed, run `pathdistill data export {pin} -o {pin}.parquet`; then, "
        f"here, `pathdistill data restore {pin}.parquet`."
        for pin in pins
    ]
    return InputError(" ".join(sentences))


def _restored_file(name: str, checksum: str) -> Path:
    return data_folder() / name / _RESTORED / f"{checksum[:PIN_LENGTH]}.parquet"


def _restored_files(name: str) -> list[Path]:
    return sorted((data_folder() / name / _RESTORED).glob("*.parquet"))


def _file_of(name: str, checksum: str) -> Path:
    return data_folder() / name / f"{checksum[:PIN_LENGTH]}.parquet"


def _installed_files(name: str) -> list[Path]:
    index = data_folder() / name / _INDEX
    try:
        fields = json.loads(index.read_bytes())
        if fields["format"] <= _INDEX_FORMAT:
            in_use, *earlier = fields["releases"]
            return [_file_of(name, checksum) for checksum in (in_use, *earlier)]
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(index) from error
    raise InputError(f"{index} was stored by a newer pathdistill. Upgrade to read it.")


def _write_index(folder: Path, files: list[Path]) -> None:
    with replacing(folder / _INDEX) as partial, partial.open("w") as index:
        json.dump({"format": _INDEX_FORMAT, "releases": [file.stem for file in files]}, index)
        index.flush()
        os.fsync(index.fileno())
