import json
import pickle
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import pathdistill
from pathdistill import InputError
from pathdistill.reference import assembly
from pathdistill.reference.pooling import pool
from pathdistill.store import installed, installing
from pathdistill.store.genes import GeneTable
from pathdistill.store.release import content_checksum

MILK = ["Csn1s1", "Csn1s2a", "Csn2", "Csn3", "Wap", "Lalba", "Prlr", "Stat5a", "Xdh", "Glycam1"]
P53 = ["MDM2", "CDKN1A", "BAX", "DDB2", "GADD45A", "TP53"]
MOUSE_P53 = ["Mdm2", "Cdkn1a", "Bax", "Ddb2", "Gadd45a", "Trp53"]


def test_one_reference_serves_each_organism_with_its_own_data(reference):
    human, mouse = reference.load(), reference.load(species="Mus musculus")
    assert (human.species, mouse.species) == ("human", "mouse")
    both = {"go-bp", "go-cc", "reactome", "wikipathways", "hallmark", "cell-types", "responses"}
    assert (human.atlas.sources, mouse.atlas.sources) == (both | {"pid"}, both)
    assert {release.species for release in mouse.releases} == {"mouse"}
    assert (human.gene_ids(["TP53"]), mouse.gene_ids(["Trp53"])) == (["HGNC:11998"], ["MGI:98834"])
    assert reference.load(species="10090") is mouse
    assert reference.load(species="rat").species == "human"


def test_a_mouse_list_needs_no_option_and_keeps_its_symbols(reference):
    best = pathdistill.enrich(MILK, reference=reference).iloc[0]
    assert best["name"] == "Lactation" and "Csn2" in best.genes
    mapped = pathdistill.enrich(MOUSE_P53, orthologs=True, reference=reference)
    assert set(mapped.genes[0].split(";")) <= set(P53)


def test_pooling_in_arrays_agrees_with_pooling_one_by_one():
    data = pathdistill.load_reference("pid,wikipathways,hallmark").load()
    sources = list(map(assembly.SourceSets.stored, data._tested))
    finder = data._finder(data.genes.symbols)
    slow = pool([assembly._pathways(s, assembly.gene_sets(s, finder)) for s in sources])
    assert data.atlas.labels["pathway_id"].to_pylist() == [p.pathway_id for p in slow]
    assert all(np.array_equal(data.atlas.pathways[at], p.genes) for at, p in enumerate(slow))


@pytest.mark.parametrize("members", [P53, MOUSE_P53, [gene.upper() for gene in MOUSE_P53]])
def test_a_mouse_list_takes_sets_of_either_organism(members):
    table = pathdistill.enrich(MOUSE_P53, gmt={"p53": members})
    assert table.genes[0] == ";".join(sorted(MOUSE_P53))


def test_mouse_sets_do_not_turn_a_human_list_into_a_mouse_one():
    table = pathdistill.enrich(P53, gmt={"p53": MOUSE_P53})
    assert table.genes[0] == ";".join(sorted(P53))
    assert "The mouse genes of own were replaced by human orthologs." in table.attrs["notes"]
    with pytest.raises(InputError, match=r"gene sets or the network.*yeast"):
        pathdistill.enrich(P53, gmt={"G1": ["CDC28", "CLN3", "CDC20", "SIC1", "RAD9", "CLB5"]})


def test_human_sources_serve_the_mouse_through_orthologs_but_not_the_reverse():
    reference = pathdistill.load_reference("pid")
    best = pathdistill.enrich(MOUSE_P53, reference=reference).iloc[0]
    assert "p53" in best["name"] and "Trp53" in best.genes
    assert {"pid", "orthologs"} < {r.name for r in reference.load(species="mouse").releases}
    with pytest.raises(InputError, match="holds mouse genes"):
        pathdistill.enrich(P53, sources="mouse.hallmark")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sources": "nothing"}, "No data set is called"),
        ({"sources": "string"}, "holds network"),
        ({"network": "pid"}, "holds pathways"),
        ({"species": "pig"}, "data add species --taxon 9823"),
        ({"species": "31337"}, "data add species --taxon 31337"),
        ({"species": "mouse", "ids": "as-is"}, "Drop one"),
        ({"pins": ["reactome@35f58244ea04"]}, "0.1.0 embedded reactome.*data restore"),
    ],
)
def test_mistakes_are_reported_at_loading(options, cause):
    with pytest.raises(InputError, match=cause):
        pathdistill.load_reference(**options)


def test_a_reference_can_be_sent_to_another_process(reference):
    assert pickle.loads(pickle.dumps(reference)).load(species="mouse").species == "mouse"


def test_genes_of_format_1_are_restored_from_a_wheel_for_their_pin_alone(home, tmp_path):
    lists = {"previous": [], "alias": ["P53"], "ncbi": ["7157"], "uniprot": [], "refseq": []}
    gene = {"hgnc": 11998, "symbol": "TP53", "name": "", "protein_coding": True, **lists}
    table = pa.Table.from_pylist([gene | {"ensembl": ["ENSG00000141510", "ENST00000269305"]}])
    fields = dict.fromkeys(
        ["title", "version", "date", "licence", "citation", "address", "via"], ""
    )
    fields |= {"format": 1, "name": "genes", "kind": "genes", "size": 1}
    fields["checksum"] = content_checksum(table)
    table = table.replace_schema_metadata({"pathdistill": json.dumps(fields)})
    pq.write_table(table, tmp_path / "genes.parquet")
    with zipfile.ZipFile(tmp_path / "old.whl", "w") as wheel:
        wheel.write(tmp_path / "genes.parquet", "pathdistill/data/genes.parquet")
    in_use = installed.find("genes")
    [release] = installing.restore([tmp_path / "old.whl"])
    assert installed.find("genes") == in_use
    genes = GeneTable(installed.find(release.pin))
    for identifier in ("ENSG00000141510", "ENST00000269305", "HGNC:11998", "p53"):
        assert genes.find(identifier).rows == (0,)
    matcher = pathdistill.load_reference(pins=[release.pin]).load().matcher
    assert matcher.default_background("human").genes == {"TP53"}
