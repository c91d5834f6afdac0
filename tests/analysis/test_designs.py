"""Experiments as people have them: with covariates, several groups, and a table or none."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pathdistill
from pathdistill import InputError
from tests.cases import world

CASE = world(7, size=1200, pathways=25)
GENES = sorted(CASE.background)
OPTIONS = {"reference": CASE.options["reference"], "permutations": 200}


def experiment(shifts, **columns):
    """A matrix and its groups. `shifts` gives, by pathway, what each sample adds to its genes."""
    sheet = pd.DataFrame(columns).rename(index="s{}".format)
    noise = np.random.default_rng(0).normal(8, 0.5, (len(GENES), len(sheet)))
    values = pd.DataFrame(noise, GENES, sheet.index)
    for pathway, shift in shifts.items():
        values[values.index.isin(CASE.sets[pathway])] += np.array(shift, float)
    return values, sheet


def hits(table):
    found = table[table.significant]
    return dict(zip(found.pathway_id, found.direction, strict=True))


def notes(table):
    return " ".join(table.attrs["notes"])


GROUP = ["control"] * 12 + ["treated"] * 12
TREATED = np.arange(24) >= 12
UNEVEN = np.array([0] * 10 + [1] * 2 + [0] * 2 + [1] * 10)


@pytest.mark.parametrize("method", ["combined", "network", "directional"])
@pytest.mark.parametrize(
    "covariate",
    [{"batch": UNEVEN}, {"age": 30 + 20 * UNEVEN + np.arange(24) % 3}],
    ids=["batch", "age"],
)
def test_a_covariate_is_not_taken_for_the_treatment(method, covariate):
    ((name, column),) = covariate.items()
    shifts = {"S01": 1.5 * TREATED, "S02": 3 * column / np.ptp(column)}
    values, sheet = experiment(shifts, group=GROUP, **covariate)
    adjusted = pathdistill.rank_enrich(values, sheet, method=method, **OPTIONS)
    ignored = pathdistill.rank_enrich(values, sheet[["group"]], method=method, **OPTIONS)
    p = [table.set_index("pathway_id").p_value["S02"] for table in (adjusted, ignored)]
    assert p[0] > 0.05
    assert method != "directional" or p[1] < 0.05
    assert hits(adjusted)["S01"] == "up"
    assert f"adjusted for {name}" in notes(adjusted)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"batch": TREATED}, "batch column cannot be told apart from the groups"),
        ({"donor": TREATED}, "each group is one donor"),
        ({"batch": ["", *"ab" * 11, "a"]}, "batch column is missing for s0"),
        (
            {"donor": np.arange(24) % 12}
            | {f"sv{n}": np.sin(np.arange(24) ** 2 * n) for n in range(1, 12)},
            "fewer covariates",
        ),
    ],
)
def test_designs_that_cannot_be_adjusted_are_refused(columns, cause):
    with pytest.raises(InputError, match=cause):
        pathdistill.rank_enrich(*experiment({}, group=GROUP, **columns), **OPTIONS)


def test_columns_that_restate_the_groups_are_named_and_change_nothing():
    restated = {"colour": np.where(TREATED, "red", "blue"), "dose": TREATED * np.arange(24)}
    values, sheet = experiment({"S01": TREATED}, group=GROUP, **restated)
    table = pathdistill.rank_enrich(values, sheet, **OPTIONS)
    pd.testing.assert_frame_equal(table, pathdistill.rank_enrich(values, GROUP, **OPTIONS))
    assert "not adjusted for colour" in notes(table)


def three_groups():
    group = np.repeat(["A", "vehicle", "B"], 8)
    return experiment({"S01": 1.0 * (group == "A"), "S02": -1.0 * (group == "B")}, group=group)


def test_each_group_is_compared_with_the_control():
    values, sheet = three_groups()
    table = pathdistill.rank_enrich(values, sheet, **OPTIONS)
    best = table.groupby("contrast").first()[["pathway_id", "direction"]]
    assert best.T.to_dict("list") == {
        "A against vehicle": ["S01", "up"],
        "B against vehicle": ["S02", "down"],
    }
    alone = pathdistill.rank_enrich(values, sheet[sheet.group != "B"], **OPTIONS)
    np.testing.assert_array_equal(alone.p_value, table.p_value[table.list == "A against vehicle"])


def test_a_matrix_and_groups_are_enough_for_a_run():
    values, sheet = three_groups()
    result = pathdistill.run(matrix=values, groups=sheet, **OPTIONS)
    first = result.concepts.groupby("list").first()
    found = set(zip(first.contrast, first.direction, first.representative, strict=True))
    assert found >= {("A against vehicle", "up", "S01"), ("B against vehicle", "down", "S02")}
    assert set(result.rank.contrast) == {"A against vehicle", "B against vehicle"}


def result_table(values, case, control):
    test = stats.ttest_ind(values.loc[:, case], values.loc[:, control], axis=1)
    change = values.loc[:, case].mean(axis=1) - values.loc[:, control].mean(axis=1)
    return pd.DataFrame({"log2FoldChange": change, "stat": test.statistic, "pvalue": test.pvalue})


@pytest.mark.parametrize("direction", ["each", "both"])
def test_a_table_names_the_control_and_its_samples_are_still_shuffled(direction):
    values, sheet = experiment({"S01": 2 * TREATED}, group=np.where(TREATED, "X", "Y"))
    table = result_table(values, TREATED, ~TREATED)
    result = pathdistill.run(table, matrix=values, groups=sheet, direction=direction, **OPTIONS)
    assert "shuffles of the sample labels" in result.record["rank"]["null"]
    assert set(result.rank.contrast) == set(result.concepts.contrast) == {"X against Y"}
    assert result.rank.pathway_id.is_unique
    assert hits(result.rank)["S01"] == "up"


def test_tables_are_matched_to_their_groups_by_their_signs():
    values, sheet = three_groups()
    tables = {
        name: result_table(values, sheet.group == group, sheet.group == "vehicle")
        for name, group in (("first", "B"), ("second", "A"))
    }
    rank = pathdistill.run(tables, matrix=values, groups=sheet, **OPTIONS).rank
    assert dict(zip(rank.list, rank.contrast, strict=True)) == {
        "first": "B against vehicle",
        "second": "A against vehicle",
    }


@pytest.mark.parametrize("name", ["counts-htseq.tsv.gz", "counts-hbb.tsv.gz"])
def test_counts_that_differ_in_one_row_have_no_hit(shared, reference, name):
    folder = shared / "misread"
    table = pathdistill.rank_enrich(
        folder / name, folder / "counts.groups.csv", reference=reference
    )
    assert not table.significant.any()
