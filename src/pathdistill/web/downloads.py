"""A result in the forms that the API sends."""

import json
import math
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from pathdistill.outputs.files.contents import contents
from pathdistill.outputs.files.folder import write_folder
from pathdistill.results.tables import ResultTables
from pathdistill.web.models import Choices, Edit

FOLDER_NAME = "pathdistill-results"


def as_chosen(tables: ResultTables, choices: Choices | None) -> ResultTables:
    """The result as the user sees it: grouped and named by their choices."""
    if choices is None:
        return tables
    # Edits are kept by grouping, so each other grouping has only to hand its own to the record.
    for other in choices.others:
        method = other.method or tables.record["options"]["method"]
        edits = _edited(tables.regrouped(method, other.clusters), other.edits).record["edits"]
        tables = replace(tables, record=tables.record | {"edits": edits})
    if choices.method or choices.clusters:
        method = choices.method or tables.record["options"]["method"]
        tables = tables.regrouped(method, choices.clusters)
    for list_name, names in choices.names.items():
        tables = tables.renamed(names, list_name)
    tables = _edited(tables, choices.edits)
    for origin, contrast in choices.contrasts.items():
        tables = tables.labelled(contrast, origin)
    return tables


def _edited(tables: ResultTables, edits: list[Edit]) -> ResultTables:
    for edit in edits:
        if edit.action == "rename":
            tables = tables.renamed(dict.fromkeys(edit.concepts, edit.name), edit.list_name)
        else:
            change = tables.merged if edit.action == "merge" else tables.without
            tables = change(edit.concepts, edit.list_name)
    return tables


def one_file(tables: ResultTables, name: str, within: Path) -> bytes:
    with TemporaryDirectory(dir=within) as scratch:
        path = Path(scratch, "file")
        contents(tables)[name](path)
        return path.read_bytes()


def zipped_folder(tables: ResultTables, within: Path) -> bytes:
    with TemporaryDirectory(dir=within) as scratch:
        folder = Path(scratch, FOLDER_NAME)
        write_folder(folder, contents(tables, ["svg"]))
        return Path(shutil.make_archive(str(folder), "zip", scratch, FOLDER_NAME)).read_bytes()


def json_rows(table: pd.DataFrame) -> str:
    """At full precision. JSON has no infinity, so that is the text "Infinity"."""
    columns = [_json_values(table[name]) for name in table.columns]
    names = table.columns.tolist()
    return json.dumps([dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)])


def _json_values(column: pd.Series) -> list[Any]:
    if column.dtype.kind != "f":
        return column.tolist()
    return [
        value if math.isfinite(value) else None if math.isnan(value) else json.dumps(value)
        for value in column.tolist()
    ]
