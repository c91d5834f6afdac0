import random
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import pathdistill
from pathdistill import InputError
from pathdistill.analysis.evidence import many_lists
from tests import literal
from tests.cases import P53_TARGETS, genes, world

SETS = {"A": genes(1, 5), "B": genes(6, 10)}
LIST = ["G1", "G2", "G3", "G50"]
BACKGROUND = genes(1, 100)


def enrich(listed=LIST, sets=SETS, background=BACKGROUND, **options):
    options = {"gmt": sets, "ids": "as-is", "min_size": 1} | options
    return pathdistill.enrich(listed, background, **options).set_index("pathway_id")


def test_the_background_keeps_genes_that_are_in_no_set():
    a = enrich().loc["A"]
    assert (a.p_value, a.q_value) == pytest.approx((0.0002435, 0.0004871), rel=2e-4)
    assert (a.odds_ratio, a.fold_enrichment, a.background_size) == (141, 15, 100)
    assert a.genes == "G1;G2;G3"


def test_an_unrelated_set_changes_no_p_value():
    assert enrich(sets=SETS | {"C": genes(60, 90)}).p_value["A"] == enrich().p_value["A"]


def test_genes_outside_the_background_are_set_aside_and_named():
    table = enrich([*genes(1, 4), "X"], {"A": [*genes(1, 3), "X"]}, genes(1, 8))
    assert table.p_value["A"] == pytest.approx(0.07143, rel=1e-4)
    assert "set aside (1): X." in " ".join(table.attrs["notes"])


def test_a_set_that_covers_the_background_cannot_be_enriched():
    assert enrich(genes(1, 5), {"A": genes(1, 50)}, genes(1, 10)).p_value["A"] == 1


def test_a_list_that_equals_the_background_says_why_every_p_is_one():
    table = enrich(BACKGROUND)
    assert (table.p_value == 1).all()
    assert "holds the whole background" in " ".join(table.attrs["notes"])


def test_sets_with_no_overlap_count_in_the_false_discovery_rate():
    sets = {f"S{n:02}": genes(5 * n + 1, 5 * n + 5) for n in range(20)}
    best = enrich(["G1", "G2", "G101"], sets, genes(1, 101)).iloc[0]
    assert (best.p_value, best.q_value) == pytest.approx((0.005821, 0.1164), rel=2e-4)


def test_an_extreme_p_value_stays_finite():
    best = enrich(genes(1, 300), {"A": genes(1, 300)}, genes(1, 20_000)).iloc[0]
    assert best.log10_p == pytest.approx(-674.84, abs=0.005)
    assert 0 < best.p_value <= best.q_value


def test_without_a_background_as_is_uses_the_union_of_the_sets():
    assert enrich(background=None).loc["A", ["list_size", "background_size"]].tolist() == [3, 10]


def test_size_limits_apply_within_the_background():
    sets = {"shrinks": genes(95, 700), "too small": genes(97, 110)}
    assert enrich(sets=sets, min_size=None).index.tolist() == ["shrinks"]


@given(st.integers(0, 10_000))
def test_the_table_equals_a_literal_one(seed):
    case = world(seed)
    table = pathdistill.enrich(case.genes, **case.options)
    cut = {name: members & case.background for name, members in case.sets.items()}
    assert set(table.pathway_id) == {name for name, members in cut.items() if members}
    expected = [literal.fisher(cut[name], case.genes, case.background) for name in table.pathway_id]
    np.testing.assert_allclose(table.p_value, expected, rtol=1e-9)
    np.testing.assert_allclose(table.q_value, stats.false_discovery_control(expected), rtol=1e-9)
    assert table.genes.tolist() == [";".join(sorted(cut[n] & case.genes)) for n in table.pathway_id]
    assert table.equals(table.sort_values(["p_value", "pathway_id"]))


def test_clusterprofilers_published_p_values(shared):
    folder = shared / "golden" / "clusterprofiler"
    table = pathdistill.enrich(
        folder / "genes.txt", gmt=folder / "wikipathways-20180810.gmt.gz", ids="as-is"
    )
    table.index = table.pathway_id.str.split("%").str[2]
    published = pd.read_table(folder / "enricher_top6.tsv", index_col="ID")
    ours = table.loc[published.index]
    np.testing.assert_allclose(ours.p_value, published.pvalue, rtol=1e-6)
    assert [f"{k}/{n}" for k, n in zip(ours["size"], ours.background_size, strict=True)] == list(
        published.BgRatio
    )


def test_the_order_of_the_list_and_earlier_calls_change_nothing(reference):
    first = pathdistill.enrich(P53_TARGETS, reference=reference)
    pathdistill.enrich(["EGFR", "KRAS"], reference=reference, paper=True)
    shuffled = random.Random(0).sample(P53_TARGETS, len(P53_TARGETS))
    pd.testing.assert_frame_equal(first, pathdistill.enrich(shuffled, reference=reference))
    assert "p53" in first.name[0].lower()


def test_the_table_can_be_changed_without_harm(reference):
    table = pathdistill.enrich(P53_TARGETS, reference=reference)
    expected = table.copy(deep=True)
    table.loc[0, ["name", "size", "p_value"]] = ["mine", 0, 1.0]
    pd.testing.assert_frame_equal(pathdistill.enrich(P53_TARGETS, reference=reference), expected)


@given(st.integers(0, 10_000), st.integers(1, 200))
def test_lists_tested_in_blocks_equal_those_tested_alone(seed, rows_at_once):
    case, rng = world(seed), np.random.default_rng(seed)
    options, pool = case.options, sorted(case.background)
    lists = {f"L{n}": rng.choice(pool, rng.integers(1, 40), False).tolist() for n in range(9)}
    with patch.object(many_lists, "_ROWS_AT_ONCE", rows_at_once):
        table = pathdistill.enrich(lists, **options)
    alone = {name: pathdistill.enrich(each, **options) for name, each in lists.items()}
    expected = pd.concat(alone.values(), ignore_index=True)
    pd.testing.assert_frame_equal(table.drop(columns="list"), expected, check_exact=True)
    assert table["list"].tolist() == [name for name, each in alone.items() for _ in each.index]

    table.loc[0, ["name", "size"]] = ["mine", 0]
    assert table.pathway_id.equals(expected.pathway_id)


def test_one_bad_list_does_not_stop_the_others():
    lists = {"good": LIST, "bad": ["nowhere"], "other": genes(6, 9)}
    table = enrich(lists, jobs=2)
    assert table["list"].unique().tolist() == ["good", "other"]
    assert "List bad was left out" in " ".join(table.attrs["notes"])
    pd.testing.assert_frame_equal(table[table["list"] == "good"].drop(columns="list"), enrich())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_size": 9, "max_size": 3}, "`min_size=9` is above `max_size=3`"),
        ({"min_size": 50}, "No pathway is within the size limits"),
        ({"alpha": 0}, "`alpha` must be a number"),
        ({"alpha": float("nan")}, "`alpha` must be a number"),
        ({"restart": 2}, "`restart` must be a number from"),
        ({"clusters": 0}, "`clusters` must be a whole number"),
        ({"clusters": 5, "similarity": 0.5}, "Give one"),
        ({"similarity": 0.5, "linkage": "ward"}, "not similarities"),
        ({"null": "other"}, "`null` must be one of degree, uniform"),
        ({"species": "mouse"}, "`species` maps identifiers"),
        ({"sources": "nonesuch"}, "nonesuch"),
        ({"sources": "string"}, "network"),
        ({"listed": ["nowhere"]}, "No gene of the list"),
        ({"listed": ["G50"], "background": genes(50, 60)}, "No background gene"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        enrich(**options)


def test_a_misspelt_option_is_refused():
    with pytest.raises(TypeError, match="minsize"):
        enrich(minsize=3)


def test_an_explicit_option_wins_over_paper(reference):
    assert pathdistill.enrich(P53_TARGETS, reference=reference, paper=True)["size"].max() > 500
    limited = pathdistill.enrich(P53_TARGETS, reference=reference, paper=True, max_size=50)
    assert (limited["size"].min(), limited["size"].max()) == (1, 50)
