import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathdistill.methods import ssgsea
from pathdistill.methods.arrays import Sets


def walk(members, sample, weights):
    """The mean of the running sum, down the measured genes from the highest."""
    order = sorted(np.flatnonzero(~np.isnan(sample)), key=lambda gene: -sample[gene])
    heights = {
        gene: weights[gene] * (len(order) - place) ** 0.25
        for place, gene in enumerate(order)
        if gene in members
    }
    total, misses = sum(heights.values()), len(order) - len(heights)
    steps = [heights[gene] / total if gene in heights else -1 / misses for gene in order]
    return np.mean(list(itertools.accumulate(steps))) if heights else np.nan


@given(st.integers(0, 10**6), st.sampled_from([0, 0.4]))
def test_the_closed_form_equals_the_walk(seed, gaps):
    random = np.random.default_rng(seed)
    values = np.where(random.random((60, 3)) < gaps, np.nan, random.normal(size=(60, 3)))
    members = [random.choice(60, size, replace=False) for size in (1, 4, 12)]
    sets, weights = Sets.of(members, 60), random.uniform(0.1, 1, 60)
    literal = [[walk(set(each), sample, weights) for sample in values.T] for each in members]
    np.testing.assert_allclose(ssgsea.ssgsea(sets, values, weights[sets.members]), literal)


def test_ties_do_not_depend_on_the_order_of_the_genes():
    values = np.array([[0.0], [0], [0], [0], [1], [2]])
    scores = ssgsea.ssgsea(Sets.of([np.array([0, 5]), np.array([3, 5])], 6), values)
    assert scores[0] == pytest.approx(scores[1])


def test_the_most_varied_rows_leave_out_twins_and_what_is_constant():
    sets = Sets.of([np.arange(start, start + 10) for start in (0, 2, 20, 40)], 50)
    scores = np.outer([2, 3, 1, 0], [0, 1, 2, np.nan]) + 0.1
    spreads = ssgsea.deviations(scores, sets.sizes).std(axis=1)
    assert ssgsea.most_varied(spreads, sets, 4).tolist() == [1, 2]
    assert ssgsea.most_varied(spreads, sets, 1).tolist() == [1]
