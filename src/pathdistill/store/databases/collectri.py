"""CollecTRI's transcription factors, each with the genes that it raises and lowers."""

import csv

import pyarrow as pa

from pathdistill.store.databases.contract import Database, Offer, ParseContext, ParsedTable
from pathdistill.store.databases.files import File, LayoutError, only
from pathdistill.store.schemas import NO_GENE, regulon_table

# The authors' own deposit, which decoupler reads too.
_URL = "https://zenodo.org/records/8192729/files/CollecTRI_regulons.csv"


def _parse(files: list[File], context: ParseContext) -> ParsedTable:
    file = only(files)
    separator = max("\t,;", key=file.head.partition("\n")[0].count)
    header, *rows = csv.reader(file.lines(), delimiter=separator)
    names = ["weight" if name == "mor" else name for name in map(str.lower, header)]  # R's word
    if missing := [name for name in ("source", "target", "weight") if name not in names]:
        raise LayoutError(f"the layout has changed: there is no column {missing[0]!r}")
    if any(len(row) < len(names) for row in rows):
        raise LayoutError(f"{file.name} is cut off: a row lacks columns")
    # R leaves its row names out of the header, so columns are counted from the right.
    source, target, weight = (names.index(n) - len(names) for n in ("source", "target", "weight"))
    pairs = [
        {"source": row[source], "target": gene, "weight": float(row[weight])}
        for row in rows
        if (gene := context.numbering.one(row[target])) != NO_GENE
    ]
    schema = pa.schema({"source": pa.string(), "target": pa.int32(), "weight": pa.float64()})
    return ParsedTable(regulon_table(pa.Table.from_pylist(pairs, schema)))


COLLECTRI = Database(
    name="collectri",
    kind="regulons",
    title="CollecTRI",
    licence="Mixed, in part CC BY-SA 4.0",
    citation="M\xfcller-Dott et al. 2023, Nucleic Acids Res 51:10934",
    files="CollecTRI_regulons.csv, or decoupler's table of source, target and weight",
    locate=lambda client, species: Offer([_URL]),
    parse=_parse,
)
