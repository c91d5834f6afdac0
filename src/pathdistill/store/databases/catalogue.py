"""Every upstream data set, in the order in which they are updated."""

from pathdistill.store import installed
from pathdistill.store.databases import (
    biogrid,
    collectri,
    commons,
    go,
    hcop,
    hgnc,
    hprd,
    kegg,
    msigdb,
    ncbi,
    reactome,
    string,
    wikipathways,
)
from pathdistill.store.databases.contract import Database

DATABASES = {
    database.data_set: database
    for database in (
        hgnc.GENES,
        ncbi.MOUSE_GENES,
        reactome.REACTOME,
        wikipathways.WIKIPATHWAYS,
        kegg.KEGG,
        commons.PID,
        msigdb.BIOCARTA,
        commons.HUMANCYC,
        commons.PANTHER,
        msigdb.HALLMARK,
        go.PROCESSES,
        go.FUNCTIONS,
        go.COMPONENTS,
        go.SLIM,
        string.STRING,
        string.PHYSICAL,
        biogrid.BIOGRID,
        hprd.HPRD,
        collectri.COLLECTRI,
        hcop.ORTHOLOGS,
    )
}


def find_database(data_set: str) -> Database | None:
    """The database behind a name such as kegg or mouse.kegg, or None for a user's own data."""
    if data_set in DATABASES:
        return DATABASES[data_set]
    organism, _, source = data_set.partition(".")
    species = next((each for each in installed.species() if each.name == organism), None)
    return DATABASES[source].of(species) if species and source in DATABASES else None
