import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pathdistill
from pathdistill.methods import themes
from pathdistill.methods.arrays import Sets
from pathdistill.store.installed import EXAMPLE
from tests import literal
from tests.cases import P53_TARGETS, genes, world

seeds = st.integers(0, 10_000)
PROTEASOME = [f"PSM{family}{n}" for family in "AB" for n in range(1, 8)]
RIBOSOME = [f"RPS{n}" for n in (2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 19)]
NUCLEAR_PORE = [f"NUP{n}" for n in (35, 37, 43, 50, 54, 85, 88, 93, 107, 133, 153, 155, 205, 214)]
INTERFERON = [
    "ISG15",
    "MX1",
    "OAS1",
    "OAS2",
    "IFIT1",
    "IFIT3",
    "IFI6",
    "IFI27",
    "RSAD2",
    "IFITM1",
    "BST2",
    "IRF7",
    "XAF1",
    "USP18",
]


def heads(table):
    """The first row of each concept, with its genes as a set."""
    first = table.drop_duplicates([key for key in ("list", "concept") if key in table])
    return first.assign(members=[set(text.split(";")) for text in first.concept_genes])


def name_of(table, gene):
    [name] = [row.concept_name for row in heads(table).itertuples() if gene in row.members]
    return name.lower()


@given(seeds)
@settings(max_examples=15)
def test_themes_equal_the_literal_procedure(seed):
    rng = np.random.default_rng(seed)
    windows = (np.roll(np.arange(40), -rng.integers(40))[:12] for _ in range(14))
    sets = [np.sort(rng.choice(window, rng.integers(2, 10), replace=False)) for window in windows]
    strengths = np.sort(3 + rng.exponential(8, len(sets)))[::-1]
    found = themes.find_themes(Sets.of(sets, 40), strengths, 6)
    expected = literal.themes([set(each.tolist()) for each in sets], strengths.tolist(), 6)
    assert [set(found[n].tolist()) for n in range(len(found))] == expected


@given(seeds)
def test_concepts_part_the_genes_and_account_for_every_significant_pathway(seed):
    case = world(seed)
    options = case.options
    tested = pathdistill.enrich(case.genes, **options)
    table = pathdistill.consolidate(case.genes, **options)
    members = heads(table).members.tolist()
    assert sum(map(len, members)) == len(set().union(*members))
    assert set().union(*members) <= case.genes
    assert table.significant.all() and table.pathway_id.is_unique
    assert table.empty == (not tested.significant.any())
    assert heads(table).p_value.is_monotonic_increasing
    for row in table.itertuples():
        listed = set(row.genes.split(";"))
        assert 2 * len(listed & members[row.concept - 1]) >= len(listed)

    shuffled = np.random.default_rng(seed).permutation(sorted(case.genes)).tolist()
    pd.testing.assert_frame_equal(pathdistill.consolidate(shuffled, **options), table)


def test_a_pathway_that_spans_concepts_is_left_over():
    sets = {
        f"{name}{n}": genes(at, at + 9 + n)
        for name, at in zip("ABC", (1, 31, 61), strict=True)
        for n in (0, 1)
    }
    sets["story"] = genes(1, 3) + genes(31, 33) + genes(61, 63) + genes(200, 230)
    listed = genes(1, 10) + genes(31, 40) + genes(61, 70)
    result = pathdistill.run(listed, genes(1, 1000), gmt=sets, ids="as-is")
    assert heads(result.concepts).concept_name.tolist() == ["A0", "B0", "C0"]
    assert heads(result.concepts).other_names.tolist()[1] == "B1"
    assert result.left_over.pathway_id.tolist() == ["story"]


@pytest.mark.parametrize("listed", [["MDM2", "CDKN1A", "BAX", "DDB2", "GADD45A"], EXAMPLE])
def test_p53_targets_are_one_concept_named_for_p53(reference, listed):
    [name] = heads(pathdistill.consolidate(listed, reference=reference)).concept_name
    assert "p53" in name


def test_a_complex_is_named_as_the_complex_and_glues_nothing(reference):
    listed = PROTEASOME + RIBOSOME + NUCLEAR_PORE + INTERFERON
    table = pathdistill.consolidate(listed, reference=reference)
    assert table.concept.max() == 4
    assert "proteasome" in name_of(table, "PSMA1")
    assert "ribosom" in name_of(table, "RPS6")
    assert "nuclear pore" in name_of(table, "NUP153")
    assert "interferon" in name_of(table, "MX1")


@pytest.mark.parametrize(
    ("members", "others", "name"),
    [
        ("PSMD7 PSMD13 PSMC1 PSMC5 SEM1 PSMB1 PSMB3", "UBA52 RBX1 DVL1", "proteasome complex"),
        (
            "H2AC4 H2AC8 H2AC14 H2AC20 H2BC4 H2BC5 H2BC9 H2BC12 H3C2 H3C4 H3C8 H4C2 H4C3 H4C5",
            "JUN FOS CDKN2A CDK6 UBB",
            "nucleosome",
        ),
    ],
)
def test_a_few_more_genes_do_not_give_a_complex_the_name_of_a_story(
    reference, members, others, name
):
    table = pathdistill.consolidate(f"{members} {others}".split(), reference=reference)
    assert name_of(table, members.split()[0]) == name


@pytest.mark.parametrize(
    ("listed", "word"),
    [
        ("PNPLA2 LPL FABP4 LIPE CD36 PLIN1 PLIN4 CIDEC DGAT2 MGLL ADIPOQ PPARG CEBPA", "lipid"),
        ("IGKC IGHV1-69 IGHV7-81 IGLC1 IGLV1-44 IGHG3", "antigen"),
        ("FANCA FANCB FANCC FANCD2 FANCE FANCF FANCG FANCI FANCL FANCM UBE2T", "fanconi"),
    ],
)
def test_a_story_names_only_the_genes_that_another_source_says_it_fits(reference, listed, word):
    first = pathdistill.consolidate(listed.split(), reference=reference).iloc[0]
    assert word in first.concept_name.lower()
    assert len(first.other_names.split(" | ")) <= 4


@pytest.mark.parametrize(
    ("listed", "word"),
    [
        ("FOS FOSB JUN JUNB EGR1 EGR2 EGR3 ATF3 NR4A1 NR4A2 DUSP1 ZFP36 IER2 BTG2 CCN1", "ap-1"),
        ("NFKBIA TNFAIP3 RELB NFKB2 BIRC3 TRAF1 ICAM1 CXCL1 CXCL2 CCL2 IL6 SOD2 NFKBIE", "tnf"),
    ],
)
def test_a_signature_names_a_cause_only_if_another_source_sees_it(reference, listed, word):
    first = pathdistill.consolidate(listed.split(), reference=reference).iloc[0]
    assert word in first.concept_name.lower()
    assert "TNF-alpha signaling via NF-kB" in (
        first.concept_name,
        first.other_names.split(" | ")[0],
    )


def test_a_themes_name_holds_at_least_half_of_its_genes():
    hits = Sets.of([np.arange(2), np.arange(10), np.arange(8, 10)], 10)
    theme = Sets.of([np.arange(10)], 10)
    kept = themes.true_to_names(hits, np.array([10.0, 20, 10]), theme, np.array([0]))
    assert kept[0].tolist() == [0, 1, 8, 9]


def test_a_certain_theme_takes_left_over_terms_only_if_it_has_no_other():
    shares = np.array(
        [
            [0.6, 0.4, 0, 0],
            [0.4, 0.3, 0, 0],  # the first theme has a term, and is nearer than the second
            [0.1, 0.3, 0, 0],
            [0, 0.2, 0, 0],
            [0, 0, 0.4, 0],  # of a theme that is not certain
            [0, 0, 0, 0.25],  # one gene
        ]
    )
    sizes, certain = np.array([10, 10, 10, 10, 10, 4]), np.array([True, True, False, True])
    assert themes.holders_for_all(shares, sizes, certain).tolist() == [0, -1, 1, -1, -1, -1]


def test_a_strong_theme_that_has_no_pathway_is_named_in_a_note(reference):
    cilia = ["CAPS", "CAPSL", "CIMIP1", "MORN5", "SNTN", "TMEM190", "MS4A8", "LRRIQ1", "CCDC170"]
    notes = pathdistill.consolidate(PROTEASOME + cilia, reference=reference).attrs["notes"]
    assert "Ciliated cell" in notes[-1] and "cell-types" in notes[-1]
    tested = pathdistill.consolidate(PROTEASOME + cilia, sources=["reactome", "cell-types"])
    assert name_of(tested, "SNTN") == "ciliated cell"
    assert not any("Ciliated cell" in note for note in tested.attrs["notes"])


def test_a_place_does_not_displace_a_name_that_the_sources_agree_on(reference):
    listed = ["C9", "C6", "C7", "C8A", "C8B", "C1R", "FCN2", "FCN3", "CFP", "MASP1"]
    assert "complement" in name_of(pathdistill.consolidate(listed, reference=reference), "C9")


def test_a_disease_names_the_genes_that_are_specific_to_it():
    sets = {"Gaucher disease": genes(1, 8), "Lipid metabolism": genes(1, 3) + genes(100, 160)}
    table = pathdistill.consolidate(genes(1, 8), genes(1, 2000), gmt=sets, ids="as-is")
    assert set(table.concept_name) == {"Gaucher disease"}


def test_leading_genes_follow_the_users_statistic(reference):
    ordered = P53_TARGETS[::-1]
    p = np.logspace(-12, -3, len(ordered))
    table = pd.DataFrame({"gene": ordered, "log2FoldChange": 2.0, "pvalue": p / 10, "padj": p})
    [row] = heads(pathdistill.consolidate(table, reference=reference)).itertuples()
    assert row.concept_genes.split(";") == [gene for gene in ordered if gene in row.members]
    assert row.concept_genes.startswith(row.leading_genes)
    assert (row.direction, row.contrast) == ("up", "log2FoldChange above 0")


def test_random_lists_seldom_give_a_concept(reference):
    rng, coding = np.random.default_rng(0), sorted(reference.load().matcher.protein_coding)
    sizes = (20, 100, 500) * 20
    lists = {
        str(n): rng.choice(coding, size, replace=False).tolist() for n, size in enumerate(sizes)
    }
    assert pathdistill.consolidate(lists, reference=reference)["list"].nunique() <= 3


def test_network_hits_support_the_lists_concepts_and_weak_ones_come_last(reference):
    result = pathdistill.run(P53_TARGETS + PROTEASOME, reference=reference)
    hits, own = result.network_concepts, heads(result.concepts).set_index("concept")
    assert set(hits.pathway_id) == set(result.network.query("significant").pathway_id)
    for row in heads(hits).query("supports > 0").itertuples():
        assert (row.concept_name, row.members) == tuple(
            own.loc[row.supports, ["concept_name", "members"]]
        )
    assert set(hits.supports) >= set(own.index)
    assert (
        hits.few_genes.any() and heads(hits).query("concept > 0").few_genes.is_monotonic_increasing
    )
    filed = hits[hits.supports > 0].groupby("concept").few_genes
    assert filed.is_monotonic_increasing.all()


def test_real_programmes_meet_the_targets(shared, reference, monkeypatch):
    monkeypatch.syspath_prepend(shared.parent / "tools")
    scoring = pytest.importorskip("concept_score")
    coding = sorted(reference.load().matcher.protein_coding)

    def distil(listed):
        first = heads(pathdistill.consolidate(listed, reference=reference))
        return list(zip(first.concept_name, first.members, strict=True))

    # A quarter of the benchmark's lists, so with a margin below its targets.
    score = scoring.score(distil, scoring.cases(scoring.PROGRAMMES, coding, 30, 7))
    assert min(score["named"], score["right"]) > 0.72
    assert score["coverage"] > 0.45 and score["concepts"] < 1.6


def test_a_real_table_keeps_its_directions_and_themes_apart(shared, reference):
    result = pathdistill.run(
        shared / "user-tables/deseq2_results.id-and-symbol.tsv", reference=reference
    )
    up, down = (result.concepts[result.concepts.direction == way] for way in ("up", "down"))
    assert "interferon" in name_of(down, "MX1")
    assert name_of(up, "NUP153") in ("nuclear pore", "rna transport")
    assert name_of(up, "PLK1") == name_of(up, "BUB1B") == name_of(up, "MKI67")
    assert any(word in name_of(up, "PLK1") for word in ("mitotic", "cell cycle", "g2/m"))

    significant = result.enrichment.query("significant").groupby("pathway_id")["list"].agg(set)
    owners = result.comparison.query("own_concept > 0").groupby("concept")["list"].agg(set)
    for row in result.shared_concepts.itertuples():
        assert set(row.significant_in.split(" | ")) == significant[row.pathway_id]
        assert owners[row.concept] & significant[row.pathway_id]
    assert owners.map(len).sum() == len(heads(result.concepts))
    interferon = result.comparison[result.comparison.concept_name.str.contains("Interferon")]
    assert interferon.query("significant")["list"].tolist() == ["down"]

    network = heads(result.network_concepts).query("concept > 0")
    assert len(network) <= 2 * len(heads(result.concepts))
    assert network.query("concept == 1").supports.tolist() == [1, 1]
    assert not network.concept_name.str.contains("cancer|SARS|microglia|syndrome").any()
    assert "amino acid" in name_of(network.query("direction == 'up'"), "SLC7A5")


def test_a_whole_tables_concepts_take_the_names_of_the_lists(shared, reference):
    result = pathdistill.run(shared / "targets/TCGA_LUAD.tsv.gz", reference=reference)
    supporting = heads(result.rank_concepts).query("supports > 0")
    assert set(supporting.concept_name) & set(result.concepts.concept_name)
    assert set(result.rank_concepts.pathway_id) == set(result.rank.query("significant").pathway_id)
    # The list's glycolysis genes are a small part of the whole table's nucleotide concept.
    assert "nucleo" in name_of(result.rank_concepts.query("direction == 'up'"), "PAICS")


def test_a_small_background_lets_no_huge_term_name_a_concept(shared, reference):
    path = shared / "user-tables/scanpy_rank_genes_groups_df.csv"
    result = pathdistill.run(path, reference=reference)
    names = {*result.rank_concepts.concept_name, *result.network_concepts.concept_name}
    assert len(names) > 10
    assert names.isdisjoint({"Metabolism", "Signal Transduction", "Immune System"})


@pytest.mark.parametrize("name", ["deseq2_results.ensembl.csv", "edger_toptags.ensembl.csv"])
def test_immediate_early_genes_are_named_for_their_own_factors(shared, reference, name):
    table = pathdistill.consolidate(shared / "user-tables" / name, reference=reference)
    assert all("ap-1" in name_of(table, gene) for gene in ("FOS", "EGR1", "JUNB"))


def test_the_fly_screen_parts_the_ribosome_from_the_proteasome(shared, reference):
    path = shared / "distiller/fly_viability_hits.txt"
    table = pathdistill.consolidate(path, species="fly", reference=reference)
    assert "ribosom" in name_of(table, "RPS3")
    assert "proteasom" in name_of(table, "PSMA5")


def test_marker_genes_show_their_cells(shared, reference):
    path = shared / "user-tables/seurat_findallmarkers.avg_log2FC.csv"
    result = pathdistill.run(path, reference=reference)
    table, drawn = result.concepts, result.figure("comparison").data.query("q_value <= 0.05")
    assert drawn.concept_name.drop_duplicates().str.contains("ribosom").sum() == 1
    for cluster, gene, cell in [
        ("B cell", "CD79A", "b cell"),
        ("NK cell", "GNLY", "natural killer"),
        ("CD14+ Mono", "CD14", "monocyte"),
        ("FCGR3A+ Mono", "FCGR3A", "non-classical monocyte"),
    ]:
        assert cell in name_of(table[table["list"] == cluster], gene)
        assert drawn[drawn["list"] == cluster].concept_name.str.lower().str.contains(cell).any()
