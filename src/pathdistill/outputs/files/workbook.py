"""results.xlsx: a sheet for each table, and one that says what they hold."""

from pathlib import Path

import pandas as pd
import pyarrow as pa

from pathdistill.analysis.columns import rows_where, to_arrow
from pathdistill.outputs.files import xlsx
from pathdistill.outputs.files.tables import MAIN_TABLES, main_tables
from pathdistill.outputs.text.methods_text import methods_paragraph
from pathdistill.results.tables import ResultTables

# With more tests in all, their sheets keep only the rows that are significant or have p <= 0.05.
MOST_TESTS_IN_FULL = 25_000
_TESTS = ("enrichment", "network", "rank")
_WIDTHS = {
    **dict.fromkeys(["name", "concept_name", "other_names", "url", "name_url"], 50),
    **dict.fromkeys(["genes", "concept_genes", "leading_genes", "links"], 50),
    **dict.fromkeys(["list", "pathway_id", "representative", "name_id", "entry", "status"], 21),
    **dict.fromkeys(["source", "contrast"], 14),
}


def write_workbook(tables: ResultTables, path: Path) -> None:
    sheets, about = [], []
    given = main_tables(tables)
    tests = sum(len(given[name]) for name in _TESTS if name in given)
    for name, table in given.items():
        rows, remark = _fitting(name, table, name in _TESTS and tests > MOST_TESTS_IN_FULL)
        widths = [_WIDTHS.get(column, max(len(column) + 4, 10)) for column in rows]
        sheets.append(xlsx.Sheet(name, to_arrow(rows), widths, [_format(rows[c]) for c in rows]))
        about.append((name, f"{MAIN_TABLES[name]}.{remark}"))
    about.append(("Methods", methods_paragraph(tables)))
    about.extend(("Note", note) for note in tables.record["notes"])
    # A file's name, in a note, need not be valid Unicode.
    texts = [{"item": item, "text": text.encode(errors="replace").decode()} for item, text in about]
    sheets.append(xlsx.Sheet("about", pa.Table.from_pylist(texts), [20, 130], [xlsx.WRAPPED] * 2))
    xlsx.write_xlsx(sheets, path)


def _fitting(name: str, table: pd.DataFrame, only_hits: bool) -> tuple[pd.DataFrame, str]:
    rows, limits = table, []
    if only_hits:
        rows = rows_where(rows, rows["significant"] | (rows["p_value"] <= 0.05))
        limits.append("the rows that are significant or have p ≤ 0.05")
    if len(rows) > xlsx.MOST_ROWS:
        rows = rows.head(xlsx.MOST_ROWS)
        limits.append("as many rows as Excel takes")
    remark = f" This sheet holds only {', and '.join(limits)}; {name}.tsv has all {len(table):,}."
    return rows, remark if limits else ""


def _format(column: pd.Series) -> int:
    if column.dtype.kind != "f" or column.name in ("interactions", "size", "overlap"):
        return xlsx.PLAIN
    is_tiny = column.name.endswith("_value") or column.name == "connectivity_p"
    return xlsx.SCIENTIFIC if is_tiny else xlsx.DECIMAL
