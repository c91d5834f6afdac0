"""Real experiments, judged by what is known of them."""

import pandas as pd
import pytest

import pathdistill
from tests.cases import name_of

AIRWAY = "more-user-tables/deseq2.airway-dexamethasone.csv.gz"


@pytest.fixture
def concepts(shared, reference):
    def of(name, **options):
        return pathdistill.consolidate(shared / name, reference=reference, **options)

    return of


def names(table):
    return table.concept_name.drop_duplicates().str.lower().tolist()


@pytest.mark.parametrize("options", [{}, {"min_effect": 1}])
def test_dexamethasone_raises_the_response_to_glucocorticoid_and_not_to_tnf(concepts, options):
    up = concepts(AIRWAY, **options).query("direction == 'up'")
    for gene in ("FKBP5", "TSC22D3", "PER1", "DUSP1", "ZBTB16"):
        assert name_of(up, gene) == names(up)[0] == "response to glucocorticoid"
    assert not any("tnf" in name or "nf-kb" in name for name in names(up))


def test_toxoplasma_raises_one_interferon_concept(concepts):
    up = concepts("more-user-tables/deseq2.mouse-toxoplasma.csv.gz").query("direction == 'up'")
    assert [name for name in names(up) if "interferon" in name] == names(up)[:1]
    assert name_of(up, "Irgm1") == name_of(up, "Stat1") == names(up)[0]


def test_kidney_cancer_is_hypoxic_and_has_macrophages_not_microglia(shared, reference):
    matrix = pd.read_csv(shared / "expression/GSE14762.tsv.gz", sep="\t", index_col=0)
    groups = {sample: sample.split("_")[0] for sample in matrix}
    summary = pathdistill.run(matrix=matrix, groups=groups, reference=reference).summary
    up = summary.query("direction == 'up'")
    assert all("hypoxia" in name_of(up, gene) for gene in ("EGLN3", "VEGFA", "ANGPTL4"))
    assert "macrophage" in names(up) and len(up) <= 6
    assert not summary.concept_name.str.contains("(?i)microglia|retina|gastric").any()


def test_the_whole_table_names_what_a_screens_few_hits_cannot(shared, reference, concepts):
    screen = "more-user-tables/mageck_rra.mouse.txt.gz"
    summary = concepts(screen, summary=True).query("direction == 'down'")
    assert "tnf" in name_of(summary, "Ikbkb") and summary.test.iloc[0] == "whole table"
    assert len(summary) <= 6
    assert names(concepts(screen).query("direction == 'down'")) == names(summary)[:1]


def test_one_table_has_one_list_of_concepts_for_overlap_and_network(shared, reference):
    path = shared / "user-tables/deseq2_results.id-and-symbol.tsv"
    result = pathdistill.run(path, reference=reference)
    up, down = (result.summary.query(f"direction == '{way}'") for way in ("up", "down"))
    assert name_of(down, "MX1") == names(down)[0] and "interferon" in names(down)[0]
    assert "NUP" not in down.concept_genes.iloc[0] and "nuclear" in name_of(up, "NUP153")
    assert name_of(up, "PLK1") == name_of(up, "BUB1B") == name_of(up, "MKI67")
    known = result.summary.set_index(["direction", "concept"]).concept_name
    for table in (result.concepts, result.network_concepts):
        filed = table.query("concept > 0")
        assert len(filed)
        assert known[zip(filed.direction, filed.concept, strict=True)].tolist() == [
            *filed.concept_name
        ]


@pytest.mark.parametrize("name", ["deseq2_results.ensembl.csv", "edger_toptags.ensembl.csv"])
def test_immediate_early_genes_are_not_named_after_tnf(concepts, name):
    table = concepts(f"user-tables/{name}")
    assert all("immediate-early" in name_of(table, gene) for gene in ("FOS", "EGR1", "JUNB"))


def test_a_signature_does_not_name_a_cause_whose_own_targets_are_missing(concepts):
    table = concepts("distiller/cisplatin_gse8057.txt")
    assert "HALLMARK_TNFA_SIGNALING_VIA_NFKB" in set(table.pathway_id)
    assert "immediate-early" in name_of(table, "JUNB")


def test_the_fly_screen_parts_the_ribosome_from_the_proteasome(shared):
    table = pathdistill.consolidate(shared / "distiller/fly_viability_hits.txt", species="fly")
    assert "ribosom" in name_of(table, "RPS3")
    assert "proteasom" in name_of(table, "PSMA5")


def test_squamous_cancer_is_squamous_and_liver_cancer_is_not(shared, reference):
    paths = {name: shared / f"targets/TCGA_{name}.tsv.gz" for name in ("LUSC", "LIHC")}
    result = pathdistill.run(paths, reference=reference)
    cells, filed = result.comparison, result.rank_concepts.query("concept > 0")
    assert set(filed.concept_name) <= set(result.summary.concept_name) and len(filed) > 20
    squamous = cells.query("concept_name == 'Squamous epithelial cell' and significant")
    assert squamous["list"].tolist() == ["LUSC: up"]
    assert squamous.q_value.item() < 1e-10


def test_blood_clusters_get_their_cell_types(shared, reference):
    path = shared / "user-tables/seurat_findallmarkers.avg_log2FC.csv"
    result = pathdistill.run(path, reference=reference)
    called = result.cell_types.set_index("list")
    assert called.cell_type.to_dict() == {
        "CD14+ Mono": "Monocyte",
        "Naive CD4+ T": "CD4 T cell",
        "B cell": "B cell",
        "CD8+ T": "CD8 T cell",
        "FCGR3A+ Mono": "Non-classical monocyte",
        "NK cell": "Natural killer (NK) cell",
        "DC": "Platelet or megakaryocyte",  # mislabelled in the file: its markers are PF4 and GP9
    }
    assert called.runner_up["CD14+ Mono"] == "Macrophage" and "FCN1" in called.markers["CD14+ Mono"]
    tested = result.enrichment.set_index(["list", "pathway_id"]).q_value
    assert tested[zip(called.index, called.pathway_id, strict=True)].tolist() == [*called.q_value]
    filled = result.comparison.query("own_concept > 0")
    pages = result.summary.set_index(["list", "concept"]).concept_name
    assert pages[zip(filled["list"], filled.own_concept, strict=True)].tolist() == [
        *filled.concept_name
    ]


def test_the_krt14_cluster_is_basal(shared, reference):
    path = shared / "user-tables/scanpy_rank_genes_groups_df.csv"
    result = pathdistill.run(path, reference=reference)
    assert result.cell_types.cell_type[1] == "Basal epithelial cell"
    name = name_of(result.summary.query("list == '1'"), "KRT14")
    assert name in ("basal epithelial cell", "keratinization")


def markers(**clusters):
    rows = [
        (name, gene, 2.0, 10.0 ** (at - 40), 10.0 ** (at - 36), 0.9, 0.1)
        for name, listed in clusters.items()
        for at, gene in enumerate(listed.split())
    ]
    columns = ["cluster", "gene", "avg_log2FC", "p_val", "p_val_adj", "pct.1", "pct.2"]
    return pd.DataFrame(rows, columns=columns)


def test_relatives_that_tie_give_their_parent_and_strangers_give_nothing(reference):
    table = markers(
        mixed="CD3D CD3E CD3G CD2 TRAC CD8A IL7R CCR7 CD8B LEF1 GZMK",
        doublets="CD79A HBB MS4A1 ALAS2 CD19 GYPA BANK1 AHSP PAX5 SLC4A1",
        dividing="MKI67 TOP2A CDK1 CCNB1 BIRC5 UBE2C CENPF",
    )
    called = pathdistill.run(table, reference=reference).cell_types
    assert called.cell_type.tolist() == ["T cell", "unclear", "unclear"]
    assert called.q_value.notna().tolist() == [True, False, False]


def test_mouse_markers_get_their_cell_types():
    table = markers(
        a="P2ry12 Tmem119 Cx3cr1 Hexb C1qa Siglech", b="Ly6g S100a8 Retnlg Ltf Camp Mmp9"
    )
    assert pathdistill.run(table).cell_types.cell_type.tolist() == ["Microglia", "Neutrophil"]
