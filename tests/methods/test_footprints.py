import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pathdistill.methods import footprints
from pathdistill.methods.arrays import Sets
from pathdistill.methods.footprints import WeightedSets

seeds = st.integers(0, 10**6)


def weighted(vectors):
    owners, members = np.nonzero(vectors)
    return WeightedSets(Sets.from_pairs(owners, members, vectors.shape), vectors[owners, members])


@given(seeds)
def test_scores_are_the_t_values_of_a_regression_on_the_measured_genes(seed):
    random = np.random.default_rng(seed)
    vectors = random.normal(size=(6, 80)) * (random.random((6, 80)) < 0.3)
    vectors[[0, 5]] = 0
    measured, values = random.permutation(80)[:60], random.normal(3, 2, 60)
    places = np.full(80, -1)
    places[measured] = np.arange(60)
    found = footprints.t_values(weighted(vectors).at(places, 60).correlations(values), 60)
    fits = [stats.linregress(vector[measured], values) for vector in vectors[1:5]]
    assert found == pytest.approx([0, *(fit.slope / fit.stderr for fit in fits), 0])


def test_what_does_not_vary_has_no_score():
    sets = weighted(np.array([[0.1] * 9, [1] * 4 + [0] * 5, [1] * 5 + [0] * 4]))
    assert sets.scorable.tolist() == [False, False, True]
    assert not sets.correlations(np.full(9, 0.1)).any()


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=60))
def test_ends_fade_with_the_number_of_stronger_genes(numbers):
    most = max(1, len(numbers) // 4)
    literal = [
        np.sign(n) * max(0, 1 - sum(abs(other) > abs(n) for other in numbers) / most)
        for n in numbers
    ]
    assert footprints.ends(np.array(numbers, float), len(numbers)) == pytest.approx(literal)


def test_a_set_that_fits_only_through_a_called_one_is_not_called():
    vectors = np.zeros((4, 400))
    vectors[0, :30], vectors[1, 100:130], vectors[2, 10:40], vectors[3, 100:130] = 1, -1, 1, -1
    sets = weighted(vectors)
    fits = sets.correlations(2 * vectors[0] - vectors[1])
    assert (np.abs(fits) > 0.3).all()
    calls = footprints.call(sets, fits, np.full(4, 0.3), np.array([0, 2, 1, 3]))
    assert calls == ([0, 1], {2: 0, 3: 1})
