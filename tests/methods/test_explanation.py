import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pathdistill.methods.arrays import Sets
from pathdistill.methods.explanation import main_contributors, main_members, route


@given(st.lists(st.lists(st.integers(0, 9), min_size=6, max_size=6), min_size=1, max_size=5))
def test_main_contributors_are_the_fewest_that_give_three_quarters(rows):
    values = np.array(rows, dtype=np.float32)
    dense = main_contributors(values)
    ragged = main_members(Sets.of([np.arange(6)] * len(rows), 6), values.ravel())
    for index, row in enumerate(rows):
        expected = []
        for column in sorted(range(6), key=lambda column: -row[column]):
            if sum(row[taken] for taken in expected) < 0.75 * sum(row):
                expected.append(column)
        assert dense[index].tolist() == ragged[index].tolist() == expected
        assert main_contributors(values, 2)[index].tolist() == expected[:2]


def test_route_is_a_shortest_one():
    network = Sets.of([[1, 4], [0, 2], [1, 3], [2, 4], [0, 3, 5], [4], []], 7)
    assert route(0, np.isin(range(7), [3, 5]), network) == [0, 4]
    assert route(0, np.arange(7) == 6, network) == [0]
