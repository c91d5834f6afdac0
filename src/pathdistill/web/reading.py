"""How a request's input would be read, with what the page needs to mend it."""

from contextlib import suppress
from typing import Any

import pandas as pd

from pathdistill.api.preview import Preview, preview
from pathdistill.errors import Caution, InputError
from pathdistill.inputs import places
from pathdistill.inputs.files.grid import text_grid
from pathdistill.inputs.files.sources import load
from pathdistill.inputs.files.workbook import read_grid, sheet_names
from pathdistill.inputs.query import TableSummary, Upload
from pathdistill.inputs.tables.table import grid_table
from pathdistill.web.library import arguments_of
from pathdistill.web.models import Analysis, File, Reading

_MOST_UNMATCHED = 500
_MOST_BYTES_TO_EDIT = 2e6
_OF_TERMS = ["sheet", "p_column", "group_column"]


class UnreadableError(InputError):
    """It keeps each file's sheets and columns, since choosing among them may mend it."""

    def __init__(self, cause: InputError, files: list[dict[str, Any]]) -> None:
        super().__init__(str(cause))
        self.files = files


def read(request: Analysis, only_unmatched: bool, only_changed: bool) -> Reading:
    try:
        genes, arguments = arguments_of(request)
        found = preview(genes, **arguments)
    except InputError as error:
        raise UnreadableError(error, _files(request, Preview([], ""))) from error
    rows = table = pd.DataFrame(columns=["entry", "status", "gene", "matched_by"], dtype="str")
    if found.genes is not None:
        rows = table = found.genes
    if only_unmatched:
        rows = _doubtful_first(table[table["status"] != "matched"]).head(_MOST_UNMATCHED)
    elif only_changed:
        same = table["entry"].str.upper() == table["gene"].str.upper()
        rows = _doubtful_first(table[(table["status"] != "matched") | ~same])
    return Reading(
        lists=len(found.lists),
        counts=table["status"].value_counts().to_dict(),
        notes=found.notes,
        cautions=[note for note in found.notes if isinstance(note, Caution)],
        entries=rows.to_dict("records"),
        gene_lists=list(found.lists),
        tables=[each._asdict() for each in found.tables],
        species=found.species,
        summary=found.summary,
        files=_files(request, found),
        places=_places(request, found, table) if only_changed else {},
    )


def editable_text(file: Upload) -> str:
    """As a browser's text box holds it."""
    return load(file).text().replace("\r\n", "\n").replace("\r", "\n")


def _doubtful_first(entries: pd.DataFrame) -> pd.DataFrame:
    """Those that can be mended lead. Among the rest, a rare kind of identifier is suspect."""
    entries = entries.drop_duplicates(["entry", "status"])
    order = {
        "mendable": entries["status"].map({"ambiguous": 0, "unknown": 1}).fillna(2),
        "usual": entries.groupby("matched_by")["entry"].transform("size"),
    }
    return entries.loc[pd.DataFrame(order).sort_values(list(order), kind="stable").index]


def _files(request: Analysis, found: Preview) -> list[dict[str, Any]]:
    """Each with the options that apply to it, if not all do."""
    tables, files = {each.name: each for each in found.tables}, []
    lists = [each["origin"] for each in found.lists if each["genes"]]
    for name, file in request.described_files().items():
        is_list = any(origin.partition(": ")[0] == name for origin in lists)
        summary = tables.get(file.name) or _outline(file, with_columns=not is_list)
        own = ["sheet", "gene_column"] if file is request.matrix else None
        files.append(summary._asdict() | {"options": _OF_TERMS if found.holds_terms else own})
    return files


def _outline(file: File, with_columns: bool) -> TableSummary:
    """As much as can be seen of a file that was not read as a table of genes."""
    sheets, columns = [], []
    with suppress(InputError):
        sheets = sheet_names(content := load(file.as_upload()))
        if with_columns and content.suffix not in (".gmt", ".gmx"):
            table = grid_table(read_grid(content, file.options.sheet))
            columns = list(map(table.label, range(len(table.names)))) * (len(table) > 0)
    return TableSummary(file.name, "", {}, columns, sheets)


def _places(request: Analysis, found: Preview, table: pd.DataFrame) -> places.Places:
    entries = table.loc[table["status"].isin(["unknown", "ambiguous"]), "entry"]
    files, wanted = request.described_files().values(), entries.unique()[:_MOST_UNMATCHED].tolist()
    if len(files) != 1 or not wanted or request.genes is None:
        return {}
    [file] = files
    if len((content := load(file.as_upload())).data) > _MOST_BYTES_TO_EDIT or content.is_workbook:
        return {}
    text = file.text or editable_text(file.as_upload())
    if not found.tables:
        return places.in_list(text, wanted, table["entry"].unique().tolist())
    column = found.tables[0].columns.index(found.tables[0].chosen["gene_column"])
    return places.in_table(text, wanted, text_grid(content).separator or "\t", column)
