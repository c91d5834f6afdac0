"""A whole result in one file: a ZIP of its record as JSON and its tables as Parquet."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import cast

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from pathdistill.analysis.columns import to_arrow, to_frame
from pathdistill.analysis.run.private_paths import locations_of, without_private_paths
from pathdistill.analysis.run.record import Record
from pathdistill.errors import InputError
from pathdistill.results.migration import migrated
from pathdistill.results.tables import TABLES, ResultTables

ARCHIVE = "result.pathdistill"
FORMAT_VERSION = 3

_INDEX = "index.json"
_ROWS_AT_ONCE = 100_000
# Related pathways repeat each other's genes, which only a long page lets zstd see.
_PARQUET = {"compression": "zstd", "compression_level": 3, "data_page_size": 2**24}
_PARQUET |= {"use_dictionary": False, "write_statistics": False}


def write_archive(found: ResultTables, path: Path) -> None:
    tables = {name: table for name in TABLES if (table := getattr(found, name)) is not None}
    index = {"format": FORMAT_VERSION, "tables": list(tables), "record": found.record}
    with zipfile.ZipFile(path, "w") as archive:
        # A bare ZipInfo has a fixed date, so that equal results give equal files.
        archive.writestr(zipfile.ZipInfo(_INDEX), json.dumps(index))
        for name, table in tables.items():
            with archive.open(zipfile.ZipInfo(f"{name}.parquet"), "w", force_zip64=True) as file:
                rows = to_arrow(table)
                pq.write_table(rows, file, _ROWS_AT_ONCE, **_PARQUET)


def read_archive(path: Path) -> ResultTables:
    try:
        with zipfile.ZipFile(path) as archive:
            index = json.loads(archive.read(_INDEX))
            if index["format"] <= FORMAT_VERSION:
                tables = {name: _frame(archive.read(f"{name}.parquet")) for name in index["tables"]}
                record, tables = migrated(index["format"], index["record"], tables)
                locations = {}
                if index["format"] == 1:  # which named the folders of its inputs
                    record, locations = (
                        without_private_paths(record),
                        locations_of(record["inputs"]),
                    )
                return ResultTables(cast(Record, record), locations, **tables)
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(
            f"{path.parent} is not a saved result: it has no {ARCHIVE}. Give the folder that "
            "`pathdistill run` or Result.save() wrote."
        ) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged. Copy it again, or repeat the run.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    raise InputError(f"{path} was saved by a newer pathdistill. Upgrade to read it.")


def _frame(parquet: bytes) -> pd.DataFrame:
    return to_frame(pq.ParquetFile(pa.BufferReader(parquet)).read())
