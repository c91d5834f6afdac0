import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from pathdistill.methods import fisher
from pathdistill.methods.significance import rank_tests


@given(st.integers(1, 60_000), st.floats(0, 1), st.integers(0, 99))
def test_p_values_are_scipys(background, share, seed):
    rng = np.random.default_rng(seed)
    listed = int(background * share**3)
    sizes = (background * rng.random(40) ** 4).astype(int)
    lowest, highest = np.maximum(0, sizes + listed - background), np.minimum(sizes, listed)
    typical = rng.hypergeometric(sizes, background - sizes, listed)
    overlaps = np.where(rng.random(40) < 0.5, typical, rng.integers(lowest, highest + 1))
    expected = stats.hypergeom.sf(overlaps - 1, background, sizes, listed)
    found = np.exp(fisher.log_tail(overlaps, sizes, listed, background))
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-290)


def test_each_set_may_have_a_list_size_of_its_own():
    rng = np.random.default_rng(0)
    sizes, listed = rng.integers(1, 400, (2, 200))
    overlaps = rng.integers(0, np.minimum(sizes, listed) // 4 + 2)
    expected = stats.hypergeom.sf(overlaps - 1, 5000, sizes, listed)
    found = np.exp(fisher.log_tail(overlaps, sizes, listed, 5000))
    np.testing.assert_allclose(found, expected, rtol=1e-9)


def test_log_p_is_exact_below_the_smallest_float():
    ways = sum(math.comb(900, k) * math.comb(19_100, 800 - k) for k in range(600, 801))
    exact = Fraction(ways, math.comb(20_000, 800))
    log_p = fisher.log_tail(np.array([600]), np.array([900]), 800, 20_000)[0]
    assert log_p == pytest.approx(math.log(exact.numerator) - math.log(exact.denominator), 1e-12)


@given(st.lists(st.floats(-60, 0), min_size=1, max_size=50))
def test_q_values_are_scipys(log_p):
    ranked = rank_tests(np.array(log_p))
    expected = stats.false_discovery_control(np.exp(log_p))[ranked.order]
    np.testing.assert_allclose(ranked.q_value, expected, rtol=1e-12)
    assert (np.diff(ranked.p_value) >= 0).all()


def test_p_values_that_underflow_stay_in_order():
    ranked = rank_tests(np.array([-800.0, -1.0, -900.0]))
    assert ranked.order.tolist() == [2, 0, 1]
    assert (ranked.p_value > 0).all()
