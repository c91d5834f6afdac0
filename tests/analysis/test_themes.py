"""How concepts are made and named, on made-up sets and on typed lists."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pathdistill
from pathdistill.methods import naming, themes
from pathdistill.methods.arrays import Sets
from pathdistill.methods.words import Rarity, words_of
from pathdistill.store.installed import EXAMPLE
from tests import literal
from tests.cases import P53_TARGETS, genes, name_of, world

seeds = st.integers(0, 10_000)
PROTEASOME = [f"PSM{family}{n}" for family in "AB" for n in range(1, 8)]
RIBOSOME = [f"RPS{n}" for n in (2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 19)]
NUCLEAR_PORE = [f"NUP{n}" for n in (35, 37, 43, 50, 54, 85, 88, 93, 107, 133, 153, 155, 205, 214)]
INTERFERON = "ISG15 MX1 OAS1 OAS2 IFIT1 IFIT3 IFI6 IFI27 RSAD2 IFITM1 BST2 IRF7 XAF1 USP18"
HISTONES = "H2AC4 H2AC8 H2AC14 H2AC20 H2BC4 H2BC5 H2BC9 H2BC12 H3C2 H3C4 H3C8 H4C2 H4C3 H4C5"
RED_CELLS = (
    "ALAS2 SLC4A1 EPB42 GYPB CA1 SELENBP1 SNCA BPGM GMPR TMCC2 SLC14A1 OSBP2 KRT1 NFIX PLEK2"
)


@given(seeds)
@settings(max_examples=30)
def test_clusters_equal_the_literal_procedure(seed):
    rng = np.random.default_rng(seed)
    windows = (np.roll(np.arange(90), -rng.integers(90))[:14] for _ in range(24))
    sets = [rng.choice(window, rng.integers(3, 12), replace=False) for window in windows]
    used = np.unique(np.concatenate(sets))
    sets = [np.searchsorted(used, np.sort(each)) for each in sets]
    strengths = np.sort(3 + rng.exponential(10, len(sets)))[::-1]
    weights = themes.gene_weights(rng.permutation(len(used)) + 1.0)
    findings = themes.Findings.of(Sets.of(sets, len(used)), strengths, weights, 1.5)
    assert themes.surprise(findings.genes.sizes, findings.chance / 1.5) == pytest.approx(strengths)

    found = themes.find_clusters(findings, 5, strengths > 0, np.zeros(len(used), bool))
    plain = [
        (set(s.tolist()), *rest) for s, *rest in zip(sets, strengths, findings.chance, strict=True)
    ]
    rules = themes.ALIKE, themes.TWIN
    expected = literal.clusters(plain, dict(enumerate(weights)), 5, *rules)
    assert [set(found[n].tolist()) for n in range(len(found))] == expected


@given(seeds)
def test_names_are_scored_as_the_literal_formula_says(seed):
    rng = np.random.default_rng(seed)
    words = ["p53", "pathway", "translation", "translational", "of", "NF-kappa B", "NF-kB", "virus"]
    names = [" ".join(rng.choice(words, rng.integers(1, 6))) for _ in range(12)]
    sources, fit = rng.choice(["go", "reactome", "pid"], 12).tolist(), rng.uniform(1, 40, 12)
    in_ontology, rarity = np.equal(sources, "go"), Rarity(names)
    terms = [
        SimpleNamespace(name=n, words=words_of(n), source=s, fit=f, in_ontology=o)
        for n, s, f, o in zip(names, sources, fit, in_ontology, strict=True)
    ]
    rules = naming.NORM, naming.OWN_VOTE, naming.SHORT, naming.BREVITY
    expected = [literal.name_score(each, terms, rarity, *rules) for each in terms]
    scores = naming.name_scores(names, sources, in_ontology, fit, rarity)
    assert scores == pytest.approx(expected, abs=1e-8)


@given(seeds)
@settings(max_examples=15)
def test_a_concept_has_one_number_one_name_and_its_names_own_q_value(seed):
    case = world(seed)
    options = case.options
    result = pathdistill.run(case.genes, **options)
    summary, members = result.summary.set_index("concept"), result.members
    tested = {"overlap": result.enrichment, "network": result.network}
    assert set(members.gene) == case.genes and members.gene.is_unique
    for row in summary.itertuples():
        term = tested[row.test].set_index("pathway_id").loc[row.name_id]
        assert (term["name"], term.q_value, True) == (
            row.concept_name,
            row.q_value,
            term.significant,
        )
        own = set(row.concept_genes.split(";"))
        assert set(members.gene[members.concept == row.Index]) == own
    for table in (result.concepts, result.network_concepts.query("concept > 0")):
        assert table.concept_name.tolist() == summary.concept_name[table.concept].tolist()
    for row in result.concepts.itertuples():
        listed = set(row.genes.split(";"))
        assert 2 * len(listed & set(row.concept_genes.split(";"))) >= len(listed)
    filed = [*result.concepts.pathway_id, *result.left_over.pathway_id]
    assert sorted(filed) == sorted(result.enrichment.query("significant").pathway_id)

    shuffled = np.random.default_rng(seed).permutation(sorted(case.genes)).tolist()
    pd.testing.assert_frame_equal(pathdistill.consolidate(shuffled, **options), result.concepts)
    alone = pathdistill.consolidate(shuffled, summary=True, **options)
    pd.testing.assert_frame_equal(alone, result.summary)


def test_a_pathway_that_spans_concepts_is_left_over():
    sets = {
        f"{name}{n}": genes(at, at + 9 + n)
        for name, at in zip("ABC", (1, 31, 61), strict=True)
        for n in (0, 1)
    }
    sets["story"] = genes(1, 3) + genes(31, 33) + genes(61, 63) + genes(200, 230)
    listed = genes(1, 10) + genes(31, 40) + genes(61, 70)
    result = pathdistill.run(listed, genes(1, 1000), gmt=sets, ids="as-is")
    assert result.summary.concept_name.tolist() == ["A0", "B0", "C0"]
    assert result.summary.other_names[1] == "B1"
    assert result.left_over.pathway_id.tolist() == ["story"]


@pytest.mark.parametrize(("shared", "concepts"), [(2, 2), (8, 1)])
def test_a_finding_that_shares_much_with_a_stronger_one_joins_it(shared, concepts):
    sets = {"First": genes(1, 60), "Second": genes(61 - shared, 80 - shared)}
    table = pathdistill.consolidate(genes(1, 78), genes(1, 9000), gmt=sets, ids="as-is")
    assert table.concept.max() == concepts
    assert set(table.pathway_id) == set(sets)


def test_a_sharp_term_names_a_concept_before_a_broad_one():
    sets = {"Immune response": genes(1, 30) + genes(100, 400), "Complement": genes(1, 14)}
    table = pathdistill.consolidate(genes(1, 30), genes(1, 2000), gmt=sets, ids="as-is")
    assert table.concept_name[0] == "Complement"


@pytest.mark.parametrize(
    ("listed", "word"),
    [
        ("MDM2 CDKN1A BAX DDB2 GADD45A", "p53"),
        (EXAMPLE.read_text(), "p53"),
        ("FKBP5 TSC22D3 PER1 DUSP1 KLF15 ZBTB16 SGK1 CRISPLD2", "glucocorticoid"),
        (RED_CELLS, "erythroid"),
        ("MZB1 JCHAIN DERL3 TNFRSF17 FKBP11 SDC1 IGHG1 POU2AF1 TXNDC5", "plasma cell"),
        ("CD3D CD3E CD2 TRAC IL7R LCK CD5 IL32 CD6", "t cell"),
        ("PPBP PF4 GP9 ITGA2B TUBB1 NRGN GNG11 CLU TREML1 SPARC", "platelet"),
        ("CAPS CAPSL CIMIP1 MORN5 SNTN TMEM190 MS4A8 LRRIQ1 CCDC170", "ciliated"),
        ("PSMD7 PSMD13 PSMC1 PSMC5 SEM1 PSMB1 PSMB3 UBA52 RBX1 DVL1", "proteasome complex"),
        (f"{HISTONES} JUN FOS CDKN2A CDK6 UBB", "nucleosome"),
        ("PNPLA2 LPL FABP4 LIPE CD36 PLIN1 PLIN4 CIDEC DGAT2 MGLL ADIPOQ PPARG CEBPA", "adipo"),
        ("FANCA FANCB FANCC FANCD2 FANCE FANCF FANCG FANCI FANCL FANCM UBE2T", "fanconi"),
        ("FOS FOSB JUN JUNB EGR1 EGR2 EGR3 ATF3 NR4A1 NR4A2 DUSP1 ZFP36 IER2 BTG2 CCN1", "ap-1"),
        ("NFKBIA TNFAIP3 RELB NFKB2 BIRC3 TRAF1 ICAM1 CXCL1 CXCL2 CCL2 IL6 SOD2 NFKBIE", "nf-kb"),
        ("C9 C6 C7 C8A C8B C1R FCN2 FCN3 CFP MASP1", "complement"),
        ("C1QA C1QB C1QC CD163 CD68 TYROBP AIF1 CSF1R TREM2 APOE MRC1 LGMN FCER1G", "macrophage"),
        ("P2RY12 TMEM119 CX3CR1 SALL1 GPR34 OLFML3 P2RY13 CSF1R", "microglia"),
    ],
    ids=lambda value: value[:12],
)
def test_a_well_known_list_is_one_concept_of_the_right_name(reference, listed, word):
    table = pathdistill.consolidate(listed.split(), reference=reference)
    [name] = set(table.concept_name)
    assert word in name.lower()


def test_a_complex_is_named_as_the_complex_and_glues_nothing(reference):
    listed = PROTEASOME + RIBOSOME + NUCLEAR_PORE + INTERFERON.split()
    table = pathdistill.consolidate(listed, reference=reference)
    assert table.concept.max() == 4
    assert "proteasome" in name_of(table, "PSMA1")
    assert "ribosom" in name_of(table, "RPS6")
    assert "nuclear pore" in name_of(table, "NUP153")
    assert "interferon" in name_of(table, "MX1")


def test_leading_genes_follow_the_users_statistic(reference):
    ordered = P53_TARGETS[::-1]
    p = np.logspace(-12, -3, len(ordered))
    table = pd.DataFrame({"gene": ordered, "log2FoldChange": 2.0, "pvalue": p / 10, "padj": p})
    row = pathdistill.consolidate(table, reference=reference).iloc[0]
    assert row.concept_genes.split(";") == ordered
    assert row.concept_genes.startswith(row.leading_genes)
    assert (row.direction, row.contrast) == ("up", "log2FoldChange above 0")


def test_random_lists_seldom_give_a_concept(reference):
    rng, coding = np.random.default_rng(0), sorted(reference.load().matcher.protein_coding)
    sizes = (20, 100, 500) * 20
    lists = {
        str(n): rng.choice(coding, size, replace=False).tolist() for n, size in enumerate(sizes)
    }
    assert pathdistill.consolidate(lists, reference=reference)["list"].nunique() <= 3


def test_real_programmes_are_named(shared, reference, monkeypatch):
    monkeypatch.syspath_prepend(shared.parent / "tools")
    scoring = pytest.importorskip("concept_score")
    coding = sorted(reference.load().matcher.protein_coding)

    def distil(listed):
        first = pathdistill.consolidate(listed, reference=reference).drop_duplicates("concept")
        return [(row.concept_name, set(row.concept_genes.split(";"))) for row in first.itertuples()]

    # A quarter of the benchmark's lists, so with a margin below its figures.
    score = scoring.score(distil, scoring.cases(scoring.PROGRAMMES, coding, 30, 7))
    assert min(score["named"], score["right"]) > 0.78
    assert score["coverage"] > 0.5 and score["concepts"] < 1.4
