import statistics
from functools import cache

import pyarrow.compute as pc
import pytest

from pathdistill.store import installed
from pathdistill.store.databases.catalogue import DATABASES
from pathdistill.store.databases.files import File
from pathdistill.store.genes import GeneTable
from pathdistill.store.release import content_checksum
from pathdistill.store.schemas import GeneNumbering
from pathdistill.store.species import BUILT_IN, WITH_ORTHOLOGS

OF_EACH = ["genes", "reactome", "wikipathways", "hallmark", "cell-types", "string", "goslim"]
OF_EACH += ["go-bp", "go-mf", "go-cc", "causes", "responses"]
NAMES = sorted(["pid", "orthologs", *(s.data_set(name) for s in BUILT_IN for name in OF_EACH)])

PINS_OF_0_2_0 = """
cell-types@f826b3feeed2 genes@b425c36c4066 go-bp@6980754c0194 go-cc@56d557347542
go-mf@dc0f47be2b35 goslim@cab202cb74ea hallmark@ae395ddd970a mouse.cell-types@dcbc1ff860fe
mouse.genes@c397b9ec8f60 mouse.go-bp@4704e027aaae mouse.go-cc@c93115b54569
mouse.go-mf@ca875c71f62f mouse.goslim@f1045182b87e mouse.hallmark@0f519d1797ab
mouse.reactome@d10889f4611d mouse.string@964681a76d4e mouse.wikipathways@4a7e6b0d2ba8
orthologs@789bc196fce3 pid@07de97dbcd32 reactome@6013878552ad string@80d67f32b870
wikipathways@3483f09d7ebd
"""


@cache
def genes_of(species):
    return GeneTable(installed.find(species.data_set("genes")))


@pytest.fixture
def genes():
    return genes_of(BUILT_IN[0])


def named(name, title):
    """The symbols of the pathway with this title."""
    stored = installed.find(name)
    table, genes = stored.read(), genes_of(stored.release.organism)
    numbers = pc.list_flatten(table.filter(pc.equal(table["name"], title))["genes"])
    return {genes.symbols[row] for row in genes.rows_of(numbers)}


def members(name):
    return {row["pathway_id"]: set(row["genes"]) for row in installed.find(name).read().to_pylist()}


def test_the_package_holds_open_data_only_and_stays_small(home):
    assert installed.names() == NAMES
    assert not any(database.terms for name, database in DATABASES.items() if name in NAMES)
    assert sum(path.stat().st_size for path in installed.EMBEDDED.rglob("*.*")) < 16e6


@pytest.mark.parametrize("name", NAMES)
def test_each_release_is_whole_and_credited(name):
    stored = installed.find(name)
    release, table = stored.release, stored.read()
    assert (release.name, release.size) == (name, len(table))
    assert content_checksum(table) == release.checksum
    assert all([release.date, release.licence, release.citation, release.address, release.via])
    for column in {"genes", "a", "b", "hgnc"} & set(table.column_names):
        numbers = pc.list_flatten(table[column]) if column == "genes" else table[column]
        assert (genes_of(release.organism).rows_of(numbers) >= 0).all()
    if "url" in table.column_names:
        assert pc.all(pc.starts_with(table["url"], "https://")).as_py()
        assert not pc.any(pc.match_substring_regex(table["name"], "^[A-Z]+_|^$")).as_py()
    if "parents" in table.column_names:
        assert pc.all(pc.is_in(pc.list_flatten(table["parents"]), table["pathway_id"])).as_py()


@pytest.mark.parametrize(
    ("name", "title", "some"),
    [
        ("go-bp", "DNA replication", "MCM2 POLA1"),
        ("go-mf", "Protein kinase activity", "CDK1 EGFR"),
        ("go-cc", "Immunoglobulin complex", "IGHG1 IGKC"),
        ("go-bp", "mRNA processing", "SRSF1"),
        ("hallmark", "IL-6/JAK/STAT3 signaling", "STAT3"),
        ("cell-types", "B cell", "MS4A1 CD79A CD19"),
        ("cell-types", "Natural killer (NK) cell", "NKG7 GNLY KLRD1"),
        ("cell-types", "Monocyte", "CD14 FCN1 LYZ"),
        ("responses", "Response to glucocorticoid", "FKBP5 TSC22D3 PER1 DUSP1 ZBTB16"),
        ("mouse.responses", "p53 targets", "Cdkn1a Mdm2 Trp53inp1"),
        ("mouse.cell-types", "B cell", "Ms4a1 Cd79a"),
        ("mouse.go-bp", "Lactation", "Csn2 Prlr"),
        ("mouse.reactome", "Cell Cycle Checkpoints", "Chek1 Trp53"),
        ("mouse.hallmark", "Oxidative phosphorylation", "Atp5a1"),
    ],
)
def test_well_known_sets_have_their_names_and_genes(name, title, some):
    assert set(some.split()) <= named(name, title)


def test_the_network_has_the_genes_that_experiments_find(genes):
    pairs = installed.find("string").read()
    nodes = {genes.symbols[row] for end in "ab" for row in genes.rows_of(pairs[end].unique())}
    assert len(nodes) >= 16_000
    assert {"VEGFA", "CCNA2", "LDHA", "CCL5", "CLTC"} <= nodes


@pytest.mark.parametrize("species", BUILT_IN, ids=lambda species: species.name)
def test_the_background_has_receptor_segments_and_no_rna_genes(species):
    genes = genes_of(species)
    inside = {
        s.upper() for s, wanted in zip(genes.symbols, genes.in_background, strict=True) if wanted
    }
    assert {"IGHG1", "IGKC", "IGHM", "TRAC", "TRBC1", "MT-CO1", "MDM2"} <= inside
    assert not {"XIST", "MALAT1"} & inside
    assert 19_000 < len(inside) < 23_000


@pytest.mark.parametrize(
    ("name", "file", "least_mean"),
    [
        ("reactome", "reactome/ReactomePathways.2024-10-30.gmt", 0.96),
        ("pid", "msigdb/c2.cp.pid.v2026.1.Hs.symbols.gmt", 0.99),
        ("hallmark", "msigdb/h.all.v2023.2.Hs.symbols.gmt", 0.99),
        ("wikipathways", "wikipathways/wikipathways-20250910-gmt-Homo_sapiens.gmt", 0.9),
    ],
)
def test_membership_agrees_with_the_makers_files(shared, genes, name, file, least_mean):
    ours, numbering = members(name), GeneNumbering(genes)
    theirs = {
        label: numbering.each(listed)
        for first, second, listed in File(shared / "upstream" / file).sets()
        for label in (*first.split("%"), second)
        if label in ours
    }
    assert len(theirs) > 0.95 * len(ours)
    jaccard = (len(ours[key] & theirs[key]) / len(ours[key] | theirs[key]) for key in theirs)
    assert statistics.mean(jaccard) > least_mean


@pytest.mark.parametrize(
    ("name", "child", "parent"),
    [
        ("go-bp", "GO:0006915", "GO:0012501"),  # apoptosis, a programmed cell death
        ("reactome", "R-HSA-69620", "R-HSA-1640170"),  # checkpoints, in the cell cycle
        ("mouse.reactome", "R-MMU-69620", "R-MMU-1640170"),
    ],
)
def test_the_hierarchies_are_kept(name, child, parent):
    table = installed.find(name).read(["pathway_id", "parents"])
    assert parent in dict(zip(*table.to_pydict().values(), strict=True))[child]


def test_mouse_genes_are_not_in_the_terms_that_deny_them():
    kinases = named("mouse.go-mf", "Protein kinase activity")
    assert "Ripk3" in kinases and not {"Trib1", "Mlkl", "Strada"} & kinases
    assert "Shisa7" not in named("mouse.go-cc", "AMPA glutamate receptor complex")


@pytest.mark.parametrize("pin", PINS_OF_0_2_0.split())
def test_the_pins_of_the_last_version_give_its_data(home, pin):
    stored = installed.find(pin)
    assert stored.release.pin == pin
    if stored.path != installed.embedded_file(stored.release.name):
        assert content_checksum(stored.read()) == stored.release.checksum


def test_go_is_carried_up_by_is_a_and_part_of():
    terms = members("go-bp")
    assert terms["GO:0006915"] < terms["GO:0012501"]  # apoptosis is a programmed cell death
    assert terms["GO:0097190"] < terms["GO:0006915"]  # its signalling is a part of it


@pytest.mark.parametrize(
    "identifier",
    ["7157", "ENSG00000141510", "P04637", "NM_001126112", "NP_000537", "ENST00000269305"],
)
def test_identifiers_of_each_kind(genes, identifier):
    assert [genes.symbols[row] for row in genes.find(identifier).rows] == ["TP53"]


def test_orthologs_and_the_example(genes):
    assert set(installed.find("orthologs").read()["species"].to_pylist()) == {
        each.name for each in WITH_ORTHOLOGS
    }
    assert {"CDKN1A", "DDB2"} < set(installed.EXAMPLE.read_text().split()) < set(genes.symbols)
