import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pathdistill.analysis.evidence.whole_table import coexpression
from pathdistill.methods import directional
from pathdistill.methods.arrays import Sets
from pathdistill.methods.combination import better_of
from tools.coexpression import learn

GENES = 2000
SETS = Sets.of([np.arange(50), np.arange(40, 140), np.arange(500, 510)], GENES)


def loadings():
    """The first 50 genes share one factor, and so have a correlation of 0.49."""
    rows = np.random.default_rng(0).normal(0, 0.05, (GENES, 3)).astype(np.float32)
    rows[:50, 0] = 0.7
    return rows


def noise(rows, columns, seed=1):
    rng = np.random.default_rng(seed)
    own = np.sqrt(1 - (rows**2).sum(axis=1, keepdims=True))
    return rows @ rng.normal(size=(3, columns)) + own * rng.normal(size=(len(rows), columns))


def literal_inflation(correlations):
    """The variance of each set's difference from all genes, over that of independent genes."""
    contrasts = SETS.matrix().toarray() - SETS.sizes[:, None] / GENES
    return np.diag(contrasts @ correlations @ contrasts.T) / (contrasts**2).sum(axis=1)


def true_correlations():
    correlations = loadings() @ loadings().T
    np.fill_diagonal(correlations, 1)
    return correlations


def test_the_modelled_inflation_equals_a_literal_one():
    found = directional.modelled_inflation(SETS, loadings()).factor
    np.testing.assert_allclose(found, np.maximum(literal_inflation(true_correlations()), 1), 0.01)


def test_many_samples_outweigh_the_model():
    prior = directional.modelled_inflation(SETS, np.zeros((GENES, 3), np.float32))
    found = directional.measured_inflation(SETS, noise(loadings(), 2000), 2000, prior).factor
    np.testing.assert_allclose(found, literal_inflation(true_correlations()), 0.1)


def test_genes_that_the_model_lacks_are_taken_to_be_like_the_rest_of_their_set():
    rows = loadings()
    whole = directional.modelled_inflation(SETS, rows)
    rows[:20] = 0
    partial = directional.modelled_inflation(SETS, rows)
    assert partial.factor[0] == pytest.approx(whole.factor[0], rel=0.05)
    assert partial.freedom[0] < whole.freedom[0]


def test_p_values_hold_for_genes_that_move_together():
    inflation = directional.modelled_inflation(SETS, loadings())
    log_tails = [
        directional.test(SETS, directional.normal_scores(z), inflation, directional.noise_share(z))[
            1
        ]
        for z in noise(loadings(), 1000).T
    ]
    shares = (np.exp(log_tails) < 0.025).mean(axis=0)
    assert ((shares > 0.025) & (shares < 0.065)).all()


def test_the_penalty_fades_only_when_the_whole_table_is_strong():
    z = stats.norm.ppf((np.arange(GENES) + 0.5) / GENES)
    assert directional.noise_share(1.4 * z) == 1
    assert directional.noise_share(z + 5) == 1
    assert directional.noise_share(np.where(np.abs(z) > 2.5, 40 * z, z)) == 1
    assert directional.noise_share(4 * z) == pytest.approx(2 / 16, rel=0.01)


def test_a_table_of_mostly_zeros_does_not_make_a_few_genes_a_hit():
    statistics = np.zeros(GENES)
    statistics[::20] = np.random.default_rng(0).normal(size=GENES // 20)
    members = np.concatenate([np.argsort(statistics)[-2:], [1, 2, 3]])
    independent = directional.Inflation(np.ones(1), np.full(1, 1e6))
    scores = directional.normal_scores(statistics)
    log_tail = directional.test(Sets.of([members], GENES), scores, independent, 1)[1]
    assert np.exp(log_tail[0]) > stats.hypergeom.sf(1, GENES, 2, 5)


@given(st.lists(st.integers(-5, 5), min_size=2, max_size=40))
def test_normal_scores_keep_order_and_ties_and_mirror_with_the_signs(values):
    values = np.array(values, float)
    scores = directional.normal_scores(values)
    np.testing.assert_array_equal(stats.rankdata(scores), stats.rankdata(values))
    np.testing.assert_allclose(directional.normal_scores(-values), -scores, atol=1e-12)


def test_the_tool_learns_a_planted_correlation_and_the_file_keeps_it(tmp_path):
    names = [f"G{gene}" for gene in range(GENES)]
    matrices = [pd.DataFrame(noise(loadings(), 60, seed), names) for seed in range(5)]
    matrices[0] = matrices[0].iloc[10:]
    learn(matrices, factors=4).save(tmp_path / "model.npz")
    learned = coexpression.load(tmp_path / "model.npz").of(names)
    found = directional.modelled_inflation(SETS, learned).factor
    np.testing.assert_allclose(found[0], literal_inflation(true_correlations())[0], 0.15)
    assert found[2] < 1.2


def test_the_combined_p_value_is_uniform_for_independent_tests_and_safe_for_equal_ones():
    first, second = np.log(np.random.default_rng(0).random((2, 400_000)))
    for level in (0.001, 0.05, 0.5):
        assert (better_of(first, second)[0] < np.log(level)).mean() == pytest.approx(level, rel=0.1)
        assert (better_of(first, first)[0] < np.log(level)).mean() < level


def test_in_the_far_tail_either_test_pays_a_factor_of_two():
    log_p, by_network = better_of(np.array([-900.0, 0]), np.array([0, -900.0]))
    np.testing.assert_allclose(log_p, np.log(2) - 900)
    assert by_network.tolist() == [False, True]
