"""Keeps the pins of a released version working, where its sets have since been corrected.

Usage: python -m tools.earlier DATA_FOLDER_OF_THAT_VERSION
"""

import sys
from pathlib import Path

import pyarrow as pa

from pathdistill.store import installed
from pathdistill.store.release import EarlierRelease, StoredRelease, content_checksum, write_release


def keep_differences(old: StoredRelease, target: Path) -> None:
    """Write the rows of `old` that the embedded release does not have."""
    now, table = StoredRelease.open(installed.embedded_file(old.release.name)), old.read()
    same = {row["pathway_id"]: row for row in now.read().to_pylist()}
    differs = [row != same.get(row["pathway_id"]) for row in table.to_pylist()]
    added = [
        same[each] | {"genes": []} for each in sorted(same.keys() - table["pathway_id"].to_pylist())
    ]
    rows = pa.concat_tables([table.filter(differs), pa.Table.from_pylist(added, table.schema)])
    write_release(target, old.release, rows)
    if content_checksum(EarlierRelease(old.release, target, now).read()) != old.release.checksum:
        target.unlink()
        sys.exit(f"{old.release.pin} cannot be rebuilt, so list it as once embedded.")


if __name__ == "__main__":
    for released in map(StoredRelease.open, sorted(Path(sys.argv[1]).glob("*.parquet"))):
        embedded = StoredRelease.open(installed.embedded_file(released.release.name))
        if embedded.release.checksum != released.release.checksum:
            keep_differences(released, installed.earlier_file(released.release.pin))
