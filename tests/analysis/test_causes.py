from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pathdistill.analysis.evidence.causes import causes_by_origin, caveat, find_causes
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.experiment.request import Request
from pathdistill.errors import InputError
from pathdistill.inputs.query import Ranking
from pathdistill.progress import silent
from pathdistill.reference.footprints import load_footprints
from pathdistill.store.installed import EXAMPLE


@pytest.fixture(scope="module")
def find(reference):
    def found(genes=None, regulons=None, matrix=None, groups=None, **options):
        request = Request.of(reference, options, silent)
        experiment = Experiment.of_lists(request, genes, None, matrix, groups)
        footprints = load_footprints(experiment.request.data, regulons, experiment.query.species)
        (causes,) = causes_by_origin(footprints, experiment).values()
        return causes

    return found


@pytest.fixture(scope="module")
def footprints(reference):
    return load_footprints(reference.load())


@pytest.fixture(scope="module")
def scores(reference):
    """Noise, in which the example's genes, which are p53's, rise."""
    genes = sorted(reference.load().matcher.protein_coding)
    values = pd.Series(np.random.default_rng(0).normal(size=len(genes)), genes)
    return values + 5 * values.index.isin(EXAMPLE.read_text().split())


def first(causes):
    row = causes.table.slice(0, 1).to_pylist()[0]
    return row["cause"], row["direction"], row["called"]


def called(causes):
    return causes.table.filter(causes.table["called"])["cause"].to_pylist()


def of_ranking(footprints, scores, **fields):
    return find_causes(footprints, [], Ranking(scores, True, "", **fields), frozenset())


def test_a_list_with_no_direction_names_a_cause_without_one(find):
    causes = find(EXAMPLE)
    assert first(causes) == ("p53", "", True) and called(causes) == ["p53"]
    assert min(causes.table["score"].to_pylist()) >= 0
    assert {"CDKN1A", "DDB2", "SESN1"} < set(causes.table["genes"][0].as_py().split(";"))
    assert len(causes.table) >= 30


@pytest.mark.parametrize(("sign", "direction"), [(1, "activated"), (-1, "inhibited")])
def test_a_cut_table_gives_the_direction_and_the_evidence(find, sign, direction):
    genes = EXAMPLE.read_text().split()
    causes = find(pd.DataFrame({"gene": genes, "log2FC": sign * np.linspace(1, 3, len(genes))}))
    assert first(causes) == ("p53", direction, True)
    evidence = causes.evidence.to_pandas().set_index("gene")
    assert set(evidence.cause) == {"p53"}
    assert evidence.weight["BTG2"] > 0.3 and sign * evidence.effect["BTG2"] > 1
    assert evidence.effect["MDM2"] == 0


@pytest.mark.parametrize(
    ("genes", "cause"),
    [
        ("FKBP5 TSC22D3 PER1 DUSP1 KLF15 ZBTB16 SGK1 CRISPLD2", "Glucocorticoid"),
        ("IHH HAND2 HSD11B2 FKBP5 WNT4 PAEP HSD17B2 IGFBP1 PRL", "Progesterone"),
        ("KLK3 KLK2 TMPRSS2 NKX3-1 FKBP5 SGK1 ZBTB16 PMEPA1", "Androgen"),
    ],
)
def test_of_hormones_that_share_targets_the_closest_fit_leads(find, genes, cause):
    assert first(find(genes.split())) == (cause, "", True)


def test_mouse_genes_are_scored_by_the_mouse_footprints(find):
    causes = find([gene.capitalize() for gene in EXAMPLE.read_text().split()], species="mouse")
    assert first(causes) == ("p53", "", True)
    assert "Cdkn1a" in causes.table["genes"][0].as_py()


def test_organisms_far_from_us_have_no_built_in_causes(reference):
    assert load_footprints(reference.load(species="fly"), species="fly") is None


def test_a_ranking_counts_by_its_order_alone(footprints, scores):
    causes = of_ranking(footprints, scores)
    assert first(causes) == ("p53", "activated", True)
    again = of_ranking(footprints, scores.iloc[::-1] ** 3).table
    assert again["score"].to_pylist() == pytest.approx(causes.table["score"].to_pylist())


def test_noise_and_a_few_genes_name_no_cause(find, footprints, scores):
    shuffled = pd.Series(np.random.default_rng(1).permutation(scores), scores.index)
    assert not called(of_ranking(footprints, shuffled))
    assert not called(find(["MDM2", "CDKN1A", "BBC3"]))


def test_genes_that_pass_no_test_name_no_cause(footprints, scores):
    causes = of_ranking(footprints, scores, z=scores / 3)
    assert first(causes) == ("p53", "activated", False) and "too few" in causes.note
    assert called(of_ranking(footprints, scores, z=scores)) == ["p53"]


@pytest.mark.parametrize("kind", ["screen", "markers"])
def test_screens_and_markers_name_no_cause(footprints, scores, kind):
    causes = of_ranking(footprints, scores, kind=kind)
    assert not called(causes) and "no response" in causes.note


def test_regulons_score_as_a_linear_model(find, scores):
    random = np.random.default_rng(2)
    regulons = pd.DataFrame(
        [("TP53", gene, 1.0) for gene in EXAMPLE.read_text().split()]
        + [("MYC", gene, random.normal()) for gene in random.choice(scores.index, 40, False)]
        + [("FEW", "MDM2", 1.0), ("MYC", "NOT-A-GENE", 1.0)],
        columns=["source", "target", "weight"],
    )
    causes = find(scores.rename("stat").rename_axis("gene").reset_index(), regulons)
    assert causes.table["cause"].to_pylist() == ["TP53", "MYC"]
    assert called(causes) == ["TP53"]
    for row in causes.table.to_pylist():
        weights = regulons[regulons.source == row["cause"]].set_index("target").weight
        fit = stats.linregress(weights.reindex(scores.index, fill_value=0), scores)
        assert row["score"] == pytest.approx(fit.slope / fit.stderr)


def test_regulons_are_matched_like_other_genes(reference):
    regulons = pd.DataFrame({"source": "X", "target": ["HER2", "ERBB2", "7157", "NOT-A-GENE"]})
    found = load_footprints(reference.load(), regulons.assign(weight=[1, 3, -1, 1]))
    assert found.symbols.to_pylist() == ["ERBB2", "TP53"]
    assert found.weighted.weights.tolist() == [2, -1]
    assert "NOT-A-GENE" in found.notes[0] and "inference" in caveat(found)
    mouse = load_footprints(reference.load(species="mouse"), regulons[1:2])
    assert mouse.symbols.to_pylist() == ["Erbb2"]
    with pytest.raises(InputError, match="pathways, not regulons"):
        load_footprints(reference.load(), "reactome")


def test_input_that_meets_no_footprint_gives_an_empty_table(footprints):
    causes = of_ranking(footprints, pd.Series([1.0, -2.0], ["a", "b"]))
    assert len(causes.table) == len(causes.evidence) == 0
    assert not called(of_ranking(replace(footprints, spreads=None), pd.Series([1.0], ["MDM2"])))


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("more-user-tables/deseq2.airway-dexamethasone.csv.gz", "Glucocorticoid"),
        ("more-user-tables/deseq2.mouse-toxoplasma.csv.gz", "Interferon"),
        ("targets/GSE14762.tsv.gz", "Hypoxia"),
    ],
)
def test_real_experiments_name_their_cause(find, shared, file, cause):
    assert first(find(shared / file)) == (cause, "activated", True)


def test_radiation_activates_p53_only_where_there_is_p53(find, shared):
    counts = pd.read_csv(shared / "counts/GSE71176_p53_radiation.tsv.gz", sep="\t", index_col=0)

    def irradiated(genotype):
        matrix = counts.filter(like=genotype)
        groups = pd.Series([name.split("_")[1] for name in matrix], matrix.columns)
        return find(matrix=matrix, groups=groups, control="mock")

    assert first(irradiated("p53")) == ("p53", "activated", True)
    assert "p53" not in called(irradiated("null"))
