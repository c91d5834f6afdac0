"""Writes tables as an Excel workbook (ECMA-376). Text is always text, never a formula.

Workbook libraries write one cell at a time, which took longer than all the rest of a run. Here
Arrow's kernels make the XML of a whole column at once.
"""

import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

MOST_ROWS = 1_048_575  # under the header
_MOST_CHARACTERS = 32_767
_ROWS_AT_ONCE = 5000
_FORBIDDEN = r"[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]"  # in XML

# The numbers of the cell formats in _STYLES.
PLAIN, HEADER, SCIENTIFIC, DECIMAL, WRAPPED = range(5)

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATION = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_STYLES = f"""<styleSheet {_MAIN}>
<numFmts count="1"><numFmt numFmtId="164" formatCode="0.000"/></numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="3"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill>
<fill><patternFill patternType="solid"><fgColor rgb="FFEEF2F5"/></patternFill></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="5"><xf xfId="0"/><xf xfId="0" fontId="1" fillId="2" applyFont="1" applyFill="1"/>
<xf xfId="0" numFmtId="11" applyNumberFormat="1"/>
<xf xfId="0" numFmtId="164" applyNumberFormat="1"/>
<xf xfId="0" applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf></cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""


class Sheet(NamedTuple):
    name: str  # only letters and "_"
    table: pa.Table
    widths: Sequence[int]  # of each column, in characters
    formats: Sequence[int]


def write_xlsx(sheets: Sequence[Sheet], path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        parts = {name: iter([xml.encode()]) for name, xml in _frame(sheets).items()}
        parts |= {f"xl/worksheets/sheet{n}.xml": _sheet(s) for n, s in enumerate(sheets, 1)}
        for name, pieces in parts.items():
            with book.open(name, "w") as part:
                part.write(b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n')
                part.writelines(pieces)


def _frame(sheets: Sequence[Sheet]) -> dict[str, str]:
    """The parts that tie the sheets together."""
    paths = [f"worksheets/sheet{number}.xml" for number in range(1, len(sheets) + 1)]
    kinds = dict.fromkeys(paths, "worksheet") | {"styles.xml": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{part}" ContentType="{_TYPE}.{kind}+xml"/>'
        for part, kind in {"workbook.xml": "sheet.main", **kinds}.items()
    )
    names = "".join(
        f'<sheet name="{sheet.name}" sheetId="{number}" r:id="rId{number}"/>'
        for number, sheet in enumerate(sheets, 1)
    )
    # Excel needs this name for the range of each filter before it will sort by one.
    filters = "".join(
        f'<definedName name="_xlnm._FilterDatabase" localSheetId="{place}" hidden="1">'
        f"{sheet.name}!{_extent(sheet.table, '$')}</definedName>"
        for place, sheet in enumerate(sheets)
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        '<Default Extension="xml" ContentType="application/xml"/><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        "_rels/.rels": _relationships({"xl/workbook.xml": "officeDocument"}),
        "xl/_rels/workbook.xml.rels": _relationships(kinds),
        "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_RELATION}">'
        f"<bookViews><workbookView/></bookViews><sheets>{names}</sheets>"
        f"<definedNames>{filters}</definedNames></workbook>",
        "xl/styles.xml": _STYLES,
    }


def _relationships(kinds: dict[str, str]) -> str:
    items = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATION}/{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(kinds.items(), 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{items}</Relationships>'


def _extent(table: pa.Table, fixed: str = "") -> str:
    first, last = divmod(table.num_columns - 1, 26)
    column = (ascii_uppercase[first - 1] if first else "") + ascii_uppercase[last]
    return f"{fixed}A{fixed}1:{fixed}{column}{fixed}{len(table) + 1}"


def _sheet(sheet: Sheet) -> Iterator[bytes]:
    table = sheet.table
    widths = "".join(
        f'<col min="{number}" max="{number}" width="{width}" customWidth="1"/>'
        for number, width in enumerate(sheet.widths, 1)
    )
    yield (
        f'<worksheet {_MAIN}><dimension ref="{_extent(table)}"/><sheetViews>'
        '<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" '
        f'state="frozen"/></sheetView></sheetViews><cols>{widths}</cols><sheetData>'
    ).encode()
    yield _rows([_cells(pa.array([name]), HEADER) for name in table.column_names])
    for batch in table.to_batches(_ROWS_AT_ONCE):
        yield _rows(list(map(_cells, batch.columns, sheet.formats)))
    yield f'</sheetData><autoFilter ref="{_extent(table)}"/></worksheet>'.encode()


def _rows(cells: list[pa.Array]) -> bytes:
    rows = _joined("<row>", *(each.fill_null("<c/>") for each in cells), "</row>")
    return b"".join(rows.cast(pa.binary()).to_pylist())


def _cells(column: pa.Array, style: int) -> pa.Array:
    """The XML of each cell, or null for an empty one."""
    start = f'<c s="{style}"' if style else "<c"
    if pa.types.is_boolean(column.type):
        return pc.if_else(column, '<c t="b"><v>1</v></c>', '<c t="b"><v>0</v></c>')
    text = column.cast(pa.string())
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        cells = _joined(f"{start}><v>", text, "</v></c>")
        if pc.all(pc.is_finite(column)).as_py() is not False:
            return cells
        # Excel has no infinity, so that is written as text.
        others = _cells(pc.if_else(pc.is_inf(column), text, None), PLAIN)
        return pc.if_else(pc.is_finite(column), cells, others)
    content = pc.if_else(pc.equal(text, ""), None, _escaped(text))
    return _joined(f'{start} t="inlineStr"><is><t xml:space="preserve">', content, "</t></is></c>")


def _escaped(text: pa.Array) -> pa.Array:
    too_long = pc.greater(pc.utf8_length(text), _MOST_CHARACTERS)
    if pc.any(too_long).as_py():
        cut = pc.utf8_slice_codeunits(text, 0, _MOST_CHARACTERS - 1)
        text = pc.if_else(too_long, _joined(cut, "…"), text)
    if not pc.any(pc.match_substring_regex(text, f"[&<>]|_x|{_FORBIDDEN}")).as_py():
        return text
    for letter, entity in {"&": "&amp;", "<": "&lt;", ">": "&gt;"}.items():
        text = pc.replace_substring(text, letter, entity)
    # Excel reads _x0041_ as "A".
    text = pc.replace_substring_regex(text, "_(x[0-9A-Fa-f]{4}_)", r"_x005F_\1")
    return pc.replace_substring_regex(text, _FORBIDDEN, " ")


def _joined(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")
