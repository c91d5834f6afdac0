from math import comb, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathdistill.methods import fisher, stratified


def literal_log_tails(members, listed, sizes):
    """For every overlap, by counting lists in whole numbers."""
    ways = np.array([1], object)
    for own, drawn, size in zip(
        *(map(int, each) for each in (members, listed, sizes)), strict=True
    ):
        counts = [comb(own, x) * comb(size - own, drawn - x) for x in range(min(own, drawn) + 1)]
        ways = np.convolve(ways, np.array(counts, object))
    return [log(tail) - log(ways.sum()) for tail in np.cumsum(ways[::-1])[::-1]]


def check_every_overlap(members, listed, sizes):
    exact = literal_log_tails(members, listed, sizes)
    same = np.tile(np.array(members)[:, None], len(exact))
    ours = stratified.log_tail(np.arange(len(exact)), same, np.array(listed), np.array(sizes))
    np.testing.assert_allclose(ours, exact, atol=2e-4)


@given(st.integers(0, 10_000), st.integers(1, 12), st.sampled_from([0.002, 0.05, 0.4, 1]))
def test_the_tail_equals_counting_lists(seed, classes, fullest):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 400, classes)
    members = rng.binomial(sizes, rng.uniform(0, 0.12, classes))
    check_every_overlap(members, rng.binomial(sizes, rng.uniform(0, fullest, classes)), sizes)


@pytest.mark.parametrize("listed", [3, 45, 200, 700])
def test_the_tail_of_a_large_set_is_exact_to_its_end(listed):
    check_every_overlap([40] * 12, np.linspace(listed / 10, listed, 12).astype(int), [1500] * 12)


def test_one_class_is_fishers_test():
    overlap, size = np.array([0, 3, 30, 300]), np.array([5, 20, 90, 400])
    ours = stratified.log_tail(overlap, size[None], np.array([900]), np.array([20_000]))
    np.testing.assert_allclose(ours, fisher.log_tail(overlap, size, 900, 20_000), 1e-7)


@given(st.integers(1, 5000), st.floats(0, 0.9), st.floats(0, 0.5))
def test_classes_rise_with_the_level_and_keep_ties_together(count, zeros, unknown):
    levels = np.maximum(np.arange(count) - zeros * count, 0)
    levels[: int(unknown * zeros * count)] = np.nan
    classes = stratified.classes_of(levels)
    assert set(np.diff(classes)) <= {0, 1}
    assert len(set(classes[levels == 0])) <= 1
    assert classes.max() < max(count // 200, 1) + 1
