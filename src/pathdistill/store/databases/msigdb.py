"""Hallmark and BioCarta, from MSigDB's GMT files."""

import re
from functools import partial

from pathdistill.store import naming
from pathdistill.store.databases.contract import (
    RESTRICTED,
    Database,
    Offer,
    ParseContext,
    ParsedTable,
)
from pathdistill.store.databases.files import File, LayoutError, only
from pathdistill.store.download import Client
from pathdistill.store.schemas import (
    GeneSet,
    pathway_table,
)
from pathdistill.store.species import BUILT_IN, MOUSE, Species

_RELEASES = "https://data.broadinstitute.org/gsea-msigdb/msigdb/release/"


def _locate(collection: str, client: Client, species: Species) -> Offer:
    start, end = ("m", "Mm") if species == MOUSE else ("", "Hs")
    listed = client.search(_RELEASES, rf"(\d{{4}}\.\d+)\.{end}", "a list of releases")
    version = max(listed, key=lambda label: [int(part) for part in label.split(".")])
    folder = f"{version}.{end}"
    return Offer([f"{_RELEASES}{folder}/{start}{collection}.v{folder}.symbols.gmt"], version)


def parse(prefix: str, files: list[File], context: ParseContext) -> ParsedTable:
    """The sets whose names start with `prefix`, so a file of several collections serves too."""
    file = only(files)
    theirs = "mouse" if "/mouse/" in file.head else "human"
    if theirs != context.species.name:
        raise LayoutError(f"these are {theirs} sets, not {context.species.name} ones")
    sets = [
        GeneSet(
            name,
            naming.unshout(name.removeprefix(prefix)),
            naming.MSIGDB_PAGE.format(theirs, name),
            context.numbering.each(members),
        )
        for name, _, members in file.sets()
        if name.startswith(prefix)
    ]
    if not sets:
        raise LayoutError(f"the layout is not MSigDB's: no set's name starts with {prefix}")
    version = re.search(r"\.v((20\d\d)\.\d+)", file.name)
    if not version:
        return ParsedTable(pathway_table(sets), via="MSigDB")
    date = min(file.date, f"{version[2]}-12")  # a copy can be much younger than its release
    return ParsedTable(pathway_table(sets), version[1], date, "MSigDB")


HALLMARK = Database(
    name="hallmark",
    kind="pathways",
    title="MSigDB Hallmark",
    licence="CC BY 4.0",
    citation="Liberzon et al. 2015, Cell Syst 1:417",
    files="h.all.vVERSION.Hs.symbols.gmt",
    locate=partial(_locate, "h.all"),
    parse=partial(parse, "HALLMARK_"),
    covers=BUILT_IN.__contains__,
)
BIOCARTA = Database(
    name="biocarta",
    kind="pathways",
    title="BioCarta",
    licence=RESTRICTED,
    citation="Nishimura 2001, Biotech Softw Internet Rep 2:117",
    files="c2.cp.biocarta.vVERSION.Hs.symbols.gmt",
    locate=partial(_locate, "c2.cp.biocarta"),
    parse=partial(parse, "BIOCARTA_"),
    terms="The BioCarta sets are BioCarta's copyright, and MSigDB gives them under terms of their "
    "own: https://www.gsea-msigdb.org/gsea/msigdb_license_terms.jsp",
)
