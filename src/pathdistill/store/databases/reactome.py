"""Reactome, from its GMT file or from a table of all levels, with its hierarchy."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pathdistill.store import naming
from pathdistill.store.databases.contract import Database, Offer, ParseContext, ParsedTable
from pathdistill.store.databases.files import File, LayoutError, only
from pathdistill.store.download import Client
from pathdistill.store.microbes import is_microbial
from pathdistill.store.schemas import (
    GeneNumbering,
    GeneSet,
    pathway_table,
)
from pathdistill.store.species import HUMAN, Species

_VERSION = "https://reactome.org/ContentService/data/database/version"
_FOLDER = "https://reactome.org/download/current/"
_GMT = "ReactomePathways.gmt.zip"  # of human pathways only
_TABLE = "NCBI2Reactome_All_Levels.txt"
_RELATIONS = "ReactomePathwaysRelation.txt"
_CODES = {"hsa", "mmu", "rno", "dre", "dme", "cel", "sce", "gga", "ssc", "bta", "xtr"}


def with_parents(sets: Iterable[GeneSet], relations: File) -> Iterator[GeneSet]:
    """Give each pathway its nearest ancestors among `sets`."""
    by_id = {s.pathway_id: s for s in sets if s.genes}
    parents = defaultdict(list)
    for parent, child, *_ in relations.rows(2):
        if not naming.REACTOME_ID.fullmatch(child):
            raise LayoutError(f"{relations.name} is cut off, or its layout has changed")
        parents[child].append(parent)

    def nearest(pathway: str) -> set[str]:
        return set().union(*({p} if p in by_id else nearest(p) for p in parents[pathway]))

    return (s._replace(parents=nearest(s.pathway_id)) for s in by_id.values())


def _locate(client: Client, species: Species) -> Offer:
    version = client.search(_VERSION, r"\A\s*(\d+)\s*\Z", "a release number")[0]
    return Offer([_FOLDER + (_GMT if species == HUMAN else _TABLE), _FOLDER + _RELATIONS], version)


def _parse(files: list[File], context: ParseContext) -> ParsedTable:
    relations = [file for file in files if "Relation" in file.name]
    file = only([file for file in files if file not in relations])
    read = _from_table if "PathwayBrowser" in file.head else _from_gmt
    sets = read(file, context.numbering)
    table = pathway_table(with_parents(sets, only(relations)) if relations else sets)
    return ParsedTable(table, date=file.date)


def _from_gmt(file: File, numbering: GeneNumbering) -> Iterator[GeneSet]:
    if numbering.genes.species != HUMAN:
        raise LayoutError(f"Reactome's GMT file is human, and other organisms need {_TABLE}")
    for title, pathway, members in file.sets():
        if not naming.REACTOME_ID.fullmatch(pathway):
            raise LayoutError(f"the layout has changed: column 2 is {pathway[:40]!r}, not an id")
        human = (member for member in members if not is_microbial(member, numbering.genes))
        yield GeneSet(pathway, *naming.describe(title, pathway), numbering.each(human))


def _from_table(file: File, numbering: GeneNumbering) -> Iterator[GeneSet]:
    if "All_Levels" not in file.name:
        raise LayoutError("only the tables named All_Levels hold whole pathways")
    members: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    prefix = f"R-{numbering.genes.species.code.upper()}-"
    for gene, pathway, _, name, *_ in file.rows(6):
        if pathway.startswith(prefix):
            genes = numbering.carriers("uniprot", gene.partition("-")[0])
            members[pathway, name.strip()].update(genes or numbering.each([gene.partition(".")[0]]))
    for (pathway, name), found in members.items():
        yield GeneSet(pathway, name, naming.REACTOME_PAGE + pathway, found)


REACTOME = Database(
    name="reactome",
    kind="pathways",
    title="Reactome",
    licence="CC0 1.0",
    citation="Milacic et al. 2024, Nucleic Acids Res 52:D672",
    files=f"{_GMT} or {_TABLE} and, for the hierarchy, {_RELATIONS}",
    covers=lambda species: species.code in _CODES,
    locate=_locate,
    parse=_parse,
    members=r"\.gmt$",
)
