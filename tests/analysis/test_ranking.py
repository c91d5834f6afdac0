import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pathdistill
from pathdistill import InputError
from pathdistill.analysis.evidence.whole_table import coexpression
from pathdistill.methods.combination import better_of
from tests import literal
from tests.cases import world

CASE = world(7, size=1200, pathways=25)
GENES = sorted(CASE.background)
METHODS = ["combined", "directional", "network", "gsea"]


@pytest.fixture(scope="module")
def options():
    return {"reference": CASE.options["reference"]}


def planted(shift):
    scores = pd.Series(np.random.default_rng(0).normal(size=len(GENES)), GENES)
    return scores + shift * scores.index.isin(CASE.sets["S01"])


def matrix(samples, shift=0.0, seed=0):
    """Cases come last. The genes of S02 move together whatever the group."""
    rng = np.random.default_rng(seed)
    values = pd.DataFrame(8 + rng.normal(size=(len(GENES), samples)), GENES).add_prefix("s")
    values[values.index.isin(CASE.sets["S02"])] += 2 * rng.normal(size=samples)
    values.loc[values.index.isin(CASE.sets["S01"]), values.columns[samples // 2 :]] += shift
    groups = ["control"] * (samples // 2) + ["case"] * (samples - samples // 2)
    return values, pd.DataFrame({"sample": values.columns, "group": groups})


def test_the_network_score_equals_a_literal_one(options):
    scores = planted(1)
    table = pathdistill.rank_enrich(scores, method="network", **options)
    neighbours = literal.neighbours_of(CASE.edges)
    walk = literal.walk_scores([CASE.sets[name] for name in table.pathway_id], neighbours, 0.5)
    influence = pd.DataFrame({gene: walk([gene]) for gene in neighbours}).T
    measured = influence.loc[sorted(CASE.background & neighbours.keys())]
    ranks = stats.rankdata(scores[measured.index].abs())
    seeds = stats.halfnorm.ppf((ranks - 0.5) / len(ranks))
    z = np.array([stats.pearsonr(seeds, measured[p]).statistic for p in measured]) * np.sqrt(
        len(seeds) - 1
    )

    centred = influence - influence.mean()
    pairs = [(a, b) for a in neighbours for b in neighbours[a]]
    together = (
        centred.loc[[a for a, _ in pairs]].values * centred.loc[[b for _, b in pairs]].values
    ).sum(0)
    correlation = min(2 * len(neighbours) / len(pairs), 0.5)
    inflation = 1 + correlation * np.maximum(together, 0) / (centred**2).sum().values
    np.testing.assert_allclose(table.score, z / np.sqrt(inflation), atol=1e-3)
    bent = np.where(table.score > 3, 1 + table.score * 2 / 3, table.score)
    np.testing.assert_allclose(table.p_value, stats.logistic.sf(bent, scale=3**0.5 / np.pi))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("shift", "direction"), [(3, "up"), (-3, "down")])
def test_a_planted_pathway_leads_with_its_direction_and_genes(options, method, shift, direction):
    best = pathdistill.rank_enrich(planted(shift), method=method, concepts=True, **options).iloc[0]
    assert (best.concept, best.representative, best.direction) == (1, "S01", direction)
    assert set(best.genes.split(";")[:10]) <= CASE.sets["S01"]


@pytest.mark.parametrize("method", METHODS)
def test_the_order_of_the_table_changes_nothing_even_with_ties(options, method):
    scores = planted(1).round(1)
    first, second = (
        pathdistill.rank_enrich(each, method=method, **options)
        for each in (scores, scores.sample(frac=1, random_state=0))
    )
    pd.testing.assert_frame_equal(first, second)


def test_the_scale_of_the_statistic_changes_no_p_value(options):
    plain, cubed = (pathdistill.rank_enrich(planted(1) ** power, **options) for power in (1, 3))
    np.testing.assert_allclose(plain.p_value, cubed.p_value)


def test_several_tables_in_one_call(options):
    table = pathdistill.rank_enrich({"up": planted(3), "down": planted(-3)}, **options)
    assert table.groupby("list", sort=False).direction.first().tolist() == ["up", "down"]


def test_a_background_limits_the_measured_genes(options):
    limited = pathdistill.rank_enrich(planted(1), background=GENES[:800], **options)
    pd.testing.assert_frame_equal(limited, pathdistill.rank_enrich(planted(1)[:800], **options))


def test_gsea_scores_are_fgseas(shared):
    folder = shared / "golden" / "fgsea"
    table = pathdistill.rank_enrich(
        folder / "naive.vs.th1.rnk.gz",
        method="gsea",
        gmt=folder / "mouse.reactome.gmt.gz",
        ids="as-is",
        min_size=15,
        permutations=100,
    )
    published = pd.read_table(folder / "fgsea_res.tsv")
    ours = table.set_index(table.pathway_id.str.extract(r"^(\d+)")[0].astype(int))
    assert len(ours) == len(published) == 586
    np.testing.assert_allclose(ours.score[published.pathway], published.ES, atol=1e-6)


def test_shuffling_finds_a_real_change_and_repeats_exactly(options):
    values, groups = matrix(16, shift=-2)
    table = pathdistill.rank_enrich(values, groups, **options)
    assert table.loc[0, ["pathway_id", "direction", "significant"]].tolist() == [
        "S01",
        "down",
        True,
    ]
    assert "shuffles of the sample labels" in " ".join(table.attrs["notes"])
    pd.testing.assert_frame_equal(
        table, pathdistill.rank_enrich(values.iloc[::-1, ::-1], groups, **options)
    )


@pytest.mark.parametrize("samples", [8, 16, 40])
def test_a_stronger_change_gives_a_smaller_shuffled_p_value(options, samples):
    tables = (
        pathdistill.rank_enrich(*matrix(samples, shift), method="network", **options)
        for shift in (2, 5)
    )
    weaker, stronger = (table.set_index("pathway_id").q_value["S01"] for table in tables)
    assert stronger < weaker < 1e-3


def test_a_series_of_p_values_ranks_the_small_ones_first(options):
    p = pd.Series(2 * stats.norm.sf(planted(3).abs()), GENES, name="pvalue")
    best = pathdistill.rank_enrich(p, **options).iloc[0]
    assert (best.pathway_id, best.direction) == ("S01", "")


def test_a_pathway_with_no_driver_goes_the_way_of_its_genes():
    scores = pd.Series(np.random.default_rng(0).normal(size=len(GENES)), GENES)
    scores[:2] = -0.01
    edges = [GENES[:2], *itertools.pairwise(GENES[2:])]
    table = pathdistill.rank_enrich(
        scores, method="network", gmt={"A": GENES[:2]}, network=edges, ids="as-is", min_size=1
    )
    assert table.loc[0, ["direction", "genes"]].tolist() == ["down", ""]


def test_options_that_do_not_apply_are_not_passed_over(options):
    with pytest.raises(InputError, match="`top` chooses rows"):
        pathdistill.rank_enrich(planted(1), top=10, **options)
    assert (
        "`seed` has no effect"
        in pathdistill.rank_enrich(planted(1), seed=1, **options).attrs["notes"][-1]
    )


@pytest.mark.parametrize("method", ["network", "combined"])
def test_samples_keep_genes_that_move_together_from_being_found(options, method):
    tables = [
        pathdistill.rank_enrich(*matrix(10, seed=seed), method=method, **options)
        for seed in range(20)
    ]
    p = pd.concat(tables).set_index("pathway_id").p_value
    assert (p < 0.05).mean() < 0.08
    assert (p["S02"] < 0.05).sum() <= 3


def test_too_few_samples_to_shuffle_are_tested_as_a_table(options):
    table = pathdistill.rank_enrich(*matrix(6, shift=3), **options)
    assert table.pathway_id[0] == "S01"
    assert "too few to shuffle" in " ".join(table.attrs["notes"])


def test_the_combined_p_value_is_the_better_one_corrected_for_two_chances(options):
    scores = 4 * planted(0.8).rename("t")
    changed = scores.index.isin(CASE.sets["S03"])
    scores[changed] = 12 * (-1) ** np.arange(changed.sum())  # strong, but both ways
    combined, directional, network = (
        pathdistill.rank_enrich(scores, method=method, **options).set_index("pathway_id")
        for method in METHODS[:3]
    )
    parts = {"directional": directional, "network": network}
    log_p, _ = better_of(*(np.log(each.p_value[combined.index]) for each in parts.values()))
    np.testing.assert_allclose(combined.p_value, np.exp(log_p))
    assert combined.test[["S01", "S03"]].tolist() == ["directional", "network"]
    assert combined.direction[["S01", "S03"]].tolist() == ["up", ""]
    for pathway, row in combined.iterrows():
        own = ["score", "up_share", "genes"]
        assert row[own].equals(parts[row.test].loc[pathway, own])


def test_without_a_network_the_directional_test_stands_alone():
    own = {"gmt": CASE.sets, "ids": "as-is"}
    combined = pathdistill.rank_enrich(planted(2), **own)
    directional = pathdistill.rank_enrich(planted(2), method="directional", **own)
    pd.testing.assert_frame_equal(combined.drop(columns="test"), directional)
    assert combined.significant.sum() >= 1
    notes = " ".join(combined.attrs["notes"])
    assert "no network" in notes
    assert "fixed correlation" in notes


def test_scores_with_no_direction_are_tested_by_their_strength():
    p = pd.Series(2 * stats.norm.sf(planted(3).abs()), GENES, name="pvalue")
    table = pathdistill.rank_enrich(p, gmt=CASE.sets, ids="as-is")
    assert table.loc[0, ["pathway_id", "test", "significant"]].tolist() == ["S01", "strength", True]
    with pytest.raises(InputError, match="needs a signed statistic"):
        pathdistill.rank_enrich(p, method="directional", gmt=CASE.sets, ids="as-is")


@pytest.mark.parametrize("nothing", [0, 1e-14])
@pytest.mark.parametrize("seed", range(2))
def test_gsea_copes_with_scores_of_zero(seed, nothing):
    scores = pd.Series(np.random.default_rng(seed).normal(size=1000)).add_prefix("G")
    scores.iloc[::4] = nothing
    best = {"TOP": scores.nlargest(5).index.tolist()}
    table = pathdistill.rank_enrich(scores, method="gsea", gmt=best, ids="as-is")
    assert table.p_value[0] < 1e-8


def test_mouse_symbols_borrow_the_model():
    model = coexpression.shipped()
    human = ["CCNB1", "CDC20", "COL1A1", "COL1A2"]
    loadings = model.of(human)
    correlations = loadings @ loadings.T
    assert min(correlations[0, 1], correlations[2, 3]) > 0.3 > abs(correlations[0, 2])
    np.testing.assert_array_equal(model.of([gene.title() for gene in human]), loadings)
    np.testing.assert_array_equal(model.of(["Trp53", "H2-Ab1"]), model.of(["TP53", "HLA-DQB1"]))


@pytest.mark.parametrize(
    ("members", "source"),
    [
        (["Ccnb1", "Cdc20", "Gm1"], "a model learned"),
        (["CDC20", "SIC1", "CLB2"], "fixed correlation"),
    ],
)
def test_the_model_applies_if_it_knows_the_sets_whatever_else_was_measured(members, source):
    scores = pd.Series(np.arange(len(GENES) + 3.0), [*GENES, *members])
    table = pathdistill.rank_enrich(scores, gmt={"A": members}, ids="as-is", min_size=1)
    assert source in " ".join(table.attrs["notes"])


def test_lung_adenocarcinoma_is_led_by_the_cell_cycle(shared, reference):
    table = pathdistill.rank_enrich(shared / "targets/TCGA_LUAD.tsv.gz", reference=reference)
    best = table[table.source == "reactome"].iloc[0]
    assert (best.direction, best.significant) == ("up", True)
    assert {"TOP2A", "CCNB1"} <= set(best.genes.split(";")[:15])
    assert "Cell Cycle, Mitotic" in table.name[table.source == "reactome"][:10].tolist()
