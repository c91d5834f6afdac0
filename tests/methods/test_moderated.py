import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pathdistill.methods import moderated, shuffling


def design(case, blocks=None, numbers=()):
    blocks = np.zeros(len(case), int) if blocks is None else np.array(blocks)
    terms = np.column_stack([np.eye(blocks.max() + 1)[blocks], *numbers])
    return moderated.Design(np.array(case, bool), blocks, terms)


def test_effects_and_plain_t_equal_least_squares(monkeypatch):
    monkeypatch.setattr(shuffling, "_PRIOR_SAMPLES", 0)
    rng = np.random.default_rng(0)
    values = rng.normal(size=(30, 12))
    made = design(np.arange(12) >= 5, np.arange(12) % 3, [rng.normal(size=12)])
    terms = np.column_stack([made.case, made.covariates])
    effects, squares, *_ = np.linalg.lstsq(terms, values.T)
    t = effects[0] / np.sqrt(squares / (12 - 5) * np.linalg.inv(terms.T @ terms)[0, 0])
    np.testing.assert_allclose(moderated.fit(values, made).effects, effects[0])
    found = shuffling.t_statistics(made.adjusted(values), made.labels[None], made.freedom)
    np.testing.assert_allclose(found[0], t, atol=1e-8)


@pytest.mark.parametrize("samples", [4, 6, 20])
def test_p_values_hold_at_every_level_when_variance_falls_with_the_mean(samples):
    rng = np.random.default_rng(0)
    means = np.linspace(2, 12, 30_000)[:, None]
    deviations = 4 / means * np.sqrt(6 / rng.chisquare(6, means.shape))
    values = means + deviations * rng.normal(size=(len(means), samples)) / 4
    p = moderated.fit(values, design(np.arange(samples) % 2)).p
    for third in np.split(p, 3):
        assert (third < 0.05).mean() == pytest.approx(0.05, abs=0.01)
    assert (p < 0.001).mean() < 0.0016


def test_t_is_near_limmas_on_a_real_experiment(shared):
    values = pd.read_table(shared / "targets/matrices/GSE3585.tsv.gz", index_col=0)
    published = pd.read_table(shared / "targets/GSE3585.tsv.gz", index_col=0).loc[values.index]
    fit = moderated.fit(values.to_numpy(), design(values.columns.str.startswith("case")))
    np.testing.assert_allclose(fit.effects, published.log2fc, atol=0.01)
    assert np.corrcoef(fit.t, published.t)[0, 1] > 0.99
    assert fit.t.std() == pytest.approx(published.t.std(), rel=0.03)


def test_shuffles_stay_within_pairs_and_are_distinct():
    others = shuffling.shuffles(design(np.arange(12) >= 6, np.arange(12) % 6), 1000, seed=0)
    assert len(others) == 2**5 - 1
    np.testing.assert_allclose(others[:, :6], -others[:, 6:])


def test_shuffles_keep_each_batchs_number_of_cases():
    made = design([1] * 9 + [0] * 3 + [1] * 3 + [0] * 9, [0] * 12 + [1] * 12)
    cases = shuffling.shuffles(made, 200, seed=0) > 0
    assert len(cases) > 190
    assert set(cases[:, :12].sum(axis=1)) == {9}
    assert set(cases[:, 12:].sum(axis=1)) == {3}


def test_shuffled_p_values_equal_literal_enumeration():
    rng = np.random.default_rng(0)
    values, influence = rng.normal(size=(50, 7)), rng.random((50, 20), dtype=np.float32)
    made = design(np.arange(7) >= 4)
    adjusted = made.adjusted(values)

    def score(cases):
        labels = made.adjusted(np.isin(np.arange(7), cases)[None])
        return stats.zscore(np.abs(shuffling.t_statistics(adjusted, labels, 5))[0]) @ influence

    null = np.array([score(cases) for cases in itertools.combinations(range(7), 3)])
    expected = (null >= score([4, 5, 6])).mean(axis=0)
    others = shuffling.shuffles(made, 1000, 0)
    p = np.exp(
        shuffling.log_tail(
            influence, np.arange(50), np.zeros(50, int), adjusted, made, others, abs
        )[1]
    )
    np.testing.assert_allclose(np.maximum(p, 1 / 35), expected)
