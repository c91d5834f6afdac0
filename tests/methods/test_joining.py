import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform

from pathdistill.methods.joining import join_by_average
from tests import literal


@given(st.integers(0, 10_000), st.integers(2, 60), st.floats(0.1, 0.95))
def test_the_clusters_are_scipys(seed, count, least):
    rng = np.random.default_rng(seed)
    profiles = (rng.random((count, 8)) ** 4)[rng.integers(count, size=count)]  # some are equal
    distances = pdist(profiles, "cosine")
    expected = fcluster(linkage(distances, "average"), 1 - least, "distance")
    found = join_by_average(1 - squareform(distances), least)
    assert literal.partition(range(count), found) == literal.partition(range(count), expected)
