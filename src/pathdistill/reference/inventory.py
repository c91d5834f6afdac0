"""What `data list` shows."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

import pandas as pd

from pathdistill.errors import InputError
from pathdistill.store import installed
from pathdistill.store.release import StoredRelease

_COLUMNS = ["name", "kind", "date", "size", "licence", "status"]
_DETAILS = ["pin", "title", "version", "min_score", "address", "via", "checksum", "citation"]
_DAMAGED = {"status": "damaged", "size": 0, "min_score": 0}


class Inventory(NamedTuple):
    table: pd.DataFrame  # one row per data set or, with details, per release
    notes: list[str]


def inventory(details: bool = False) -> Inventory:
    """A damaged file gets a row and a note, so that the rest can still be seen."""
    notes: list[str] = []
    rows = [row for name in installed.all_names() for row in _rows(name, notes)]
    if not details:
        if kept := [row["pin"] for row in rows if row["status"] == "added, earlier"]:
            notes.append(f"Earlier releases, kept for repeats: {', '.join(kept)}.")
        rows = [row for row in rows if not row["status"].endswith("earlier")]
    columns = _COLUMNS + _DETAILS * details
    cells = [[row.get(column, "") for column in columns] for row in rows]
    table = pd.DataFrame(cells, columns=columns, dtype=object)
    if table["status"].str.endswith("old").any():
        notes.append("old: over two years. `pathdistill data update` downloads current releases.")
    notes.append("`pathdistill data add --help` names the databases that can be added.")
    return Inventory(table, notes)


def redundancy_table(sources: str | None) -> pd.DataFrame:
    from pathdistill.reference.loading import load_reference
    from pathdistill.reference.redundancy import redundancy

    return redundancy(load_reference(sources).load().atlas)


def _rows(name: str, notes: list[str]) -> Iterator[dict[str, Any]]:
    try:
        paths = installed.release_files(name)
    except InputError as error:
        notes.append(str(error))
        yield {"name": name, **_DAMAGED}
        return
    in_use = installed.names()
    for path in paths:
        embedded = path == installed.embedded_file(name)
        try:
            stored = StoredRelease.open(path)
            if not embedded:
                stored.read()
        except InputError as error:
            notes.append(str(error))
            yield {"name": name if embedded else f"{name}@{path.stem}", **_DAMAGED}
            continue
        release = stored.release
        status = ["embedded" if embedded else "added"]
        if path != paths[0] or name not in in_use:
            status.append("earlier")
        else:
            status += ["opt-in"] * release.opt_in + ["old"] * release.is_old
            notes += _outdated(stored) if not embedded else []
        yield asdict(release) | {"status": ", ".join(status), "pin": release.pin}


def _outdated(added: StoredRelease) -> list[str]:
    """An added release stays in use after an upgrade, even if the package's has overtaken it."""
    name, path = added.release.name, installed.embedded_file(added.release.name)
    if path.exists():
        embedded = StoredRelease.open(path)
        lacks_columns = not set(embedded.columns) <= set(added.columns)
        if added.release.date[:7] < embedded.release.date[:7] or lacks_columns:
            return [
                f"The package has a newer or fuller {name} than the one you added. Run "
                f"`pathdistill data update {name}` or `pathdistill data remove {name}`."
            ]
    return []
