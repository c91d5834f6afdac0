"""report.html: the views and their data in one file, which may load and run nothing else."""

import base64
import hashlib
import json
import zlib
from collections.abc import Iterator
from html import escape
from string import Template

import pandas as pd

from pathdistill.outputs.report import assets
from pathdistill.outputs.report.packing import packed
from pathdistill.outputs.report.view_data import ViewData, title
from pathdistill.results.tables import ResultTables
from pathdistill.wording import count

_ROWS_IN_A_NOTEBOOK = 12


def report_pieces(tables: ResultTables) -> Iterator[bytes]:
    """In pieces, since the report of many lists is large."""
    data, script = ViewData(tables), assets.script("report.js")
    start, end = assets.source("report.html").split("$blocks")
    fields = {
        "title": escape(title(tables.record)),
        "style": assets.style("styles"),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # The browser keeps the reader's choices under this, apart from those in other reports.
        "checksum": zlib.crc32(json.dumps(tables.record).encode()),
    }
    # A file's name need not be valid Unicode.
    yield Template(start).substitute(fields).encode(errors="replace")
    for number in range(data.blocks):
        block = base64.b64encode(packed(data.block(number)))
        yield b'<script type="application/gzip" class="block">%b</script>\n' % block
    yield Template(end).substitute(fields).encode()


def headline(tables: ResultTables) -> str:
    record = tables.record
    if tables.summary is None:
        samples = count(tables.sample_scores.shape[1] - 2, "sample")
        return f"{count(record['pathways']['tested'], 'pathway')} scored in {samples}"
    tests: pd.DataFrame = tables.rank if tables.enrichment is None else tables.enrichment
    size = (
        count(len(record["lists"]), "list")
        if record["many"]
        else count(record["lists"][0]["genes"], "gene")
    )
    hits = tests.loc[tests["significant"], "pathway_id"].nunique()
    return (
        f"{size}; {hits:,} of {count(record['pathways']['tested'], 'pathway')} at "
        f"{record['pathways']['significance']}; {count(len(tables.summary), 'concept')}"
    )


def summary_html(tables: ResultTables) -> str:
    """What a notebook shows: the cause and the leading concepts, with no script."""
    shown = _leading_rows(tables).loc[:, lambda rows: (rows != "").any()]
    table = shown.to_html(index=False, border=0, float_format="{:.2g}".format) if len(shown) else ""
    notes = "".join(f"<li>{escape(note)}</li>" for note in tables.record["notes"])
    heading = f"<b>{escape(title(tables.record))}</b>: {escape(headline(tables))}"
    return f"<p>{heading}</p>{table}<ul>{notes}</ul>"


def _leading_rows(tables: ResultTables) -> pd.DataFrame:
    if tables.cell_types is not None:
        return tables.cell_types
    if tables.summary is None:
        return tables.sample_overview.iloc[:_ROWS_IN_A_NOTEBOOK, :8]
    columns = ["list", "concept", "concept_name", "q_value", "test", "leading_genes", "cause"]
    shown = tables.summary.sort_values("concept", kind="stable").head(_ROWS_IN_A_NOTEBOOK)
    return shown.sort_index().filter(columns)
