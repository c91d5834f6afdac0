"""GO's three aspects and its generic slim, from the ontology and an organism's annotations."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

import pyarrow as pa

from pathdistill.store.databases.contract import Database, Offer, ParseContext, ParsedTable
from pathdistill.store.databases.files import File, only
from pathdistill.store.databases.ontology import Ontology
from pathdistill.store.download import Client
from pathdistill.store.schemas import GeneNumbering, pathway_table
from pathdistill.store.species import HUMAN, MOUSE, Species

_ONTOLOGY = "https://purl.obolibrary.org/obo/go/go-basic.obo"
_ANNOTATIONS = "https://current.geneontology.org/annotations/gaf/{}.gaf.gz"
_ANNOTATION_FILES = {HUMAN: "HUMAN-uniprot", MOUSE: "MOUSE-mod"}
_GENE_DATABASES = ("UniProtKB", "MGI")  # other rows are of RNAs and complexes
NAMESPACES = {
    "go-bp": "biological_process",
    "go-mf": "molecular_function",
    "go-cc": "cellular_component",
}


def term_table(name: str, ontology: Ontology, annotations: Iterable[tuple[str, int]]) -> pa.Table:
    """The terms of one aspect or, for the name "goslim", those of the slim."""
    terms = ontology.gene_sets(annotations)
    if name == "goslim":
        return pathway_table(genes._replace(parents=()) for term, genes in terms if term.in_slim)
    return pathway_table(genes for term, genes in terms if term.namespace == NAMESPACES[name])


def _locate(client: Client, species: Species) -> Offer:
    return Offer([_ONTOLOGY, _ANNOTATIONS.format(_ANNOTATION_FILES[species])])


def _parse(name: str, files: list[File], context: ParseContext) -> ParsedTable:
    graphs = [
        f for f in files if f.head.startswith("format-version:") and "/subsets/" not in f.head
    ]
    ontology = Ontology.read(only(graphs, "whole ontology (OBO)").ended_lines())
    gaf = only([file for file in files if "!gaf-version:" in file.head], "annotation file (GAF)")
    generated = re.search(r"!date-generated: (\d{4}-\d\d-\d\d)", gaf.head, re.IGNORECASE)
    date = generated[1] if generated else gaf.date
    table = term_table(name, ontology, _annotations(gaf, context.numbering))
    return ParsedTable(table, f"{ontology.date}, annotations {date}", date)


def _annotations(gaf: File, numbering: GeneNumbering) -> Iterator[tuple[str, int]]:
    taxon = f":{numbering.genes.species.taxon}"
    for row in gaf.rows(15, comment="!"):
        database, product, symbol, relation, term, _, evidence = row[:7]
        ours = database in _GENE_DATABASES and row[12].partition("|")[0].endswith(taxon)
        if ours and evidence != "ND" and not relation.startswith("NOT"):  # ND: no data
            kind = "uniprot" if database == "UniProtKB" else "id"
            for gene in numbering.carriers(kind, product) or numbering.each([symbol]):
                yield term, gene


def _database(name: str, title: str, opt_in: bool = False) -> Database:
    return Database(
        name=name,
        kind="goslim" if name == "goslim" else "pathways",
        title=title,
        licence="CC BY 4.0",
        citation="Ashburner et al. 2000, Nat Genet 25:25; "
        "The Gene Ontology Consortium 2023, Genetics 224:iyad031",
        files="go-basic.obo, and HUMAN-uniprot.gaf.gz or MOUSE-mod.gaf.gz",
        locate=_locate,
        parse=partial(_parse, name),
        opt_in=opt_in,
        covers=_ANNOTATION_FILES.__contains__,
    )


PROCESSES = _database("go-bp", "GO biological process")
FUNCTIONS = _database("go-mf", "GO molecular function", opt_in=True)
COMPONENTS = _database("go-cc", "GO cellular component")
SLIM = _database("goslim", "Generic GO Slim")
