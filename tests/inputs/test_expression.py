import numpy as np
import pandas as pd
import pytest

from pathdistill.errors import InputError
from pathdistill.inputs.query import ReadOptions, Upload
from pathdistill.inputs.samples.control import choose_control
from pathdistill.inputs.samples.expression import read_expression

SAMPLES = ["KO-1", "KO-2", "WT-1", "WT-2"]
GROUPS = ["KO", "KO", "WT", "WT"]


def upload(name, text):
    return Upload(name, text.encode())


@pytest.fixture
def matrix(symbols):
    values = np.random.default_rng(0).normal(8, 1, (50, 4)).round(3)
    return pd.DataFrame(values, sorted(symbols[:50]), SAMPLES)


@pytest.fixture
def load(matcher):
    return lambda matrix, groups=None, **more: read_expression(
        matrix, groups, ReadOptions(), matcher, **more
    )


def test_every_form_of_matrix(load, matrix):
    described = matrix.rename_axis("NAME").reset_index()
    described.insert(1, "Description", "na")
    forms = [
        matrix,
        upload("m.csv", matrix.to_csv(sep=";", decimal=",")),
        upload("m.txt", matrix.to_csv(sep="\t", index_label=False)),
        upload("m.gct", "#1.2\n50\t4\n" + described.to_csv(sep="\t", index=False)),
        matrix.assign(Chr="1", Start=5, Length=900).rename_axis("Geneid"),
    ]
    for form in forms:
        pd.testing.assert_frame_equal(load(form).values, matrix, check_names=False)


def test_samples_may_be_named_by_numbers(load, matrix):
    timed = matrix.set_axis(["0", "2", "6", "24"], axis=1)
    assert load(upload("m.csv", timed.to_csv())).values.columns.tolist() == ["0", "2", "6", "24"]


@pytest.mark.parametrize(
    "groups",
    [
        GROUPS,
        pd.Categorical(GROUPS),
        pd.Series(GROUPS, SAMPLES)[::-1],
        dict(zip(SAMPLES, GROUPS, strict=True)),
        {"KO": SAMPLES[:2], "WT": SAMPLES[2:]},
        upload("a.cls", "4 2 1\n# KO WT\n0 0 1 1\n"),
        upload("a.cls", "4 2 1\n# KO WT\n1 1 0 0\n"),
        upload("a.cls", "4 2 1\r\n#WT KO\r\nKO KO WT WT\r\n"),
        upload("a.tsv", "WT.1\tWT\nWT.2\twt\nKO.1\tKO\nKO.2\tKO\n"),
        upload("a.csv", "batch,condition,sample\na,KO,KO-1\nb,KO,KO-2\na,WT,WT-1\nb,WT,WT-2\n"),
        upload("a.csv", "Our design\n\nrun,dex\nKO-1,KO\nKO-2,KO\nWT-1,WT\nWT-2,WT\n"),
    ],
)
def test_every_form_of_groups(load, matrix, groups):
    found = load(matrix, groups)
    assert found.groups.to_dict() == dict(zip(SAMPLES, GROUPS, strict=True))
    assert found.groups.cat.categories.tolist() == ["WT", "KO"]


def test_pairs_the_control_and_samples_without_a_group(load, matrix):
    design = pd.DataFrame({"group": ["b", "a", "b"], "Patient": [1, 1, 2]}, SAMPLES[:3])
    found = load(matrix, design, control="A")
    assert found.groups.cat.categories.tolist() == ["a", "b"]
    assert found.covariates["Patient"].tolist() == ["1", "1", "2"]
    assert found.values.columns.tolist() == SAMPLES[:3]
    assert "WT-2" in found.notes[0]


@pytest.mark.parametrize("gap", [np.nan, 0])
def test_gaps_stay_gaps_and_empty_rows_are_dropped(load, matrix, gap):
    matrix.iloc[0, 0] = matrix.iloc[1, :3] = gap
    expected = matrix.drop(matrix.index[1]).replace(0, np.nan)
    pd.testing.assert_frame_equal(load(matrix).values, expected, check_names=False)


def test_a_gap_in_one_of_a_genes_rows_does_not_move_its_level(load, matrix):
    second = matrix.iloc[:1] + 10
    second.iloc[0, 0] = np.nan
    values = load(pd.concat([matrix, second])).values
    np.testing.assert_allclose(values.iloc[0], matrix.iloc[0] + 5, atol=0.5)


def test_the_zeros_of_tpm_are_drawn_as_low_values(load, counts):
    found = load(counts.where(counts > 20, 0) / 41.7, GROUPS)
    assert found.zero_is_gap
    assert found.values.min(axis=None) == 0
    assert found.values.notna().all(axis=None)


def test_a_matrix_with_samples_in_rows_is_turned_round(load, matrix):
    labelled = matrix.T.rename_axis("sample")
    labelled.insert(0, "tissue", "liver")
    for form in matrix.T, upload("m.csv", matrix.T.to_csv()), upload("m.csv", labelled.to_csv()):
        found = load(form, dict(zip(SAMPLES, GROUPS, strict=True)))
        pd.testing.assert_frame_equal(found.values, matrix, check_names=False)
        assert "turned round" in " ".join(found.notes)


def test_a_matrix_past_the_limit_is_refused(load):
    huge = pd.DataFrame(np.broadcast_to(1.0, (30_000, 4000)), copy=False)
    with pytest.raises(InputError, match="limit for a matrix is 100,000,000"):
        load(huge)


@pytest.mark.parametrize(
    ("groups", "cause"),
    [(GROUPS[:3], "3 group labels for 4"), (["a"] * 4, "two groups"), ({"x": "a"}, "names none")],
)
def test_bad_groups(load, matrix, groups, cause):
    with pytest.raises(InputError, match=cause):
        load(matrix, groups)


def test_a_real_gct_with_its_cls(load, shared):
    found = load(shared / "netpea/gsea2005/p53.gct.gz", shared / "netpea/gsea2005/p53.cls")
    table = pd.read_table(shared / "netpea/gsea2005/p53.gct.gz", skiprows=2, index_col=0)
    assert found.groups.value_counts(sort=False).to_dict() == {"WT": 17, "MUT": 33}
    np.testing.assert_allclose(found.values.loc["BAX"], np.log2(table.iloc[:, 1:].loc["BAX"] + 1))


def test_a_numeric_cls_reads_as_the_named_one(load, shared):
    matrix = shared / "netpea/gsea2005/p53.gct.gz"
    named = load(matrix, shared / "netpea/gsea2005/p53.cls")
    numeric = load(matrix, shared / "misread/p53-numeric.cls")
    pd.testing.assert_series_equal(numeric.groups, named.groups)
    assert "1 is MUT, 0 is WT" in " ".join(numeric.notes)


@pytest.fixture
def counts(symbols):
    """Nothing differs between the groups but the depth of sequencing."""
    rng = np.random.default_rng(0)
    means = rng.lognormal(4.5, 1.5, (1500, 1)) * [1, 2, 1, 3]
    return pd.DataFrame(rng.poisson(means), sorted(symbols[:1500]), SAMPLES)


def typical_change(expression):
    values = expression.values
    return (values[SAMPLES[:2]].mean(axis=1) - values[SAMPLES[2:]].mean(axis=1)).median()


@pytest.mark.parametrize(
    "unit",
    [
        lambda counts: counts,
        lambda counts: counts / counts.sum() * 1e6,
        lambda counts: np.log2(counts / counts.sum() * 1e6 + 1),
        lambda counts: np.log2((counts + 0.5) / counts.sum()),
    ],
    ids=["counts", "CPM", "log CPM", "log shares"],
)
def test_one_abundant_gene_moves_no_other(load, counts, unit):
    counts.iloc[0, :2] = 2 * counts.sum().iloc[:2]
    found = load(unit(counts), GROUPS)
    assert abs(typical_change(found)) < 0.02
    assert "median of ratios" in " ".join(found.notes)


def test_normalised_values_are_only_logged(load, matrix):
    np.testing.assert_allclose(load(2**matrix, GROUPS).values, np.log2(2**matrix + 1))


@pytest.mark.parametrize("row", ["__no_feature", "N_unmapped", "alignment_not_unique"])
def test_unassigned_reads_are_no_gene(load, counts, row):
    plain = load(counts, GROUPS)
    counts.loc[row] = [9_000_000, 9_000_000, 5, 7]
    found = load(counts, GROUPS)
    pd.testing.assert_frame_equal(found.values, plain.values)
    assert found.notes == plain.notes


def test_genes_with_low_counts_are_left_out_unless_one_group_has_them(load, counts):
    counts.iloc[:2] = [[0, 3, 0, 5], [40, 80, 0, 0]]
    kept = load(counts, GROUPS).values.index
    assert (counts.index[0] in kept, counts.index[1] in kept) == (False, True)


@pytest.mark.parametrize("named", [False, True])
def test_samples_may_be_called_start_and_end(load, counts, named):
    counts.columns = ["start", "middle", "end", "later"]
    groups = dict(zip(counts, GROUPS, strict=True)) if named else GROUPS
    assert load(counts, groups).values.columns.tolist() == counts.columns.tolist()


def test_positions_are_no_samples_but_a_named_column_always_is(load, matrix):
    placed = matrix.assign(start=np.arange(50) * 1000, end=np.arange(50) * 1000 + 700)
    assert load(placed).values.columns.tolist() == SAMPLES
    renamed = matrix.rename(columns={"KO-1": "stat"})
    assert "stat" in load(renamed, dict(zip(renamed, GROUPS, strict=True))).values


def test_covariates_are_the_columns_that_describe_the_samples(load, matrix):
    sheet = {
        "group": GROUPS,
        "batch": [1, 2, 3, 1],
        "sex": ["F", "m", "f", "M"],
        "age": [31, 45.5, 60, np.inf],
        "file": ["a.bam", "b.bam", "c.bam", "d.bam"],
        "id": [4, 1, 3, 2],
        "lib.size": [1e6, 3e6, 2e6, 4e6],
    }
    expression = load(matrix, pd.DataFrame(sheet, SAMPLES))
    assert "covariates: file, id, lib.size." in " ".join(expression.notes)
    found = expression.covariates
    assert found.columns.tolist() == ["batch", "sex", "age"]
    assert found.batch.tolist() == ["1", "2", "3", "1"]
    assert found.sex.nunique() == 2
    np.testing.assert_array_equal(found.age, [31, 45.5, 60, np.nan])


@pytest.mark.parametrize(
    "names",
    [
        ["Adjacent", "Tumor"],
        ["adjacent normal", "tumour"],
        ["non-tumor", "tumor"],
        ["Solid Tissue Normal", "Primary Tumor"],
        ["normotensive", "pre-eclampsia"],
        ["pre-treatment", "post-treatment"],
        ["untrt", "trt"],
        ["DMSO 24h", "JQ1 24h"],
        ["0 uM", "0.5 uM", "10 uM"],
        ["day 0", "day 10"],
        ["WT_0h", "WT_6h", "KO_0h", "KO_6h"],
        ["siCtrl", "siTP53"],
        ["wild type", "mutant"],
        ["negative control", "positive control"],
        ["healthy donor", "patient"],
    ],
)
def test_names_that_settle_the_control(names):
    assert choose_control(names[::-1], None, [])[0] == names[0]


@pytest.mark.parametrize(
    "names",
    [
        ["A", "B"],
        ["pre-eclampsia", "term"],
        ["pre-B", "pro-B"],
        ["poor control", "remission"],
        ["not healthy", "fit"],
        ["untreated", "vehicle", "drug"],
        ["WT treated with X", "KO untreated"],
        ["10 uM", "20 uM"],
    ],
)
def test_other_names_are_asked_about(names):
    with pytest.raises(InputError, match="Name it with `control`"):
        choose_control(names, None, [])


def test_a_tables_signs_settle_the_control_or_call_it_into_doubt(load, matrix):
    rises = {"table": matrix[SAMPLES[:2]].mean(axis=1) - matrix[SAMPLES[2:]].mean(axis=1)}
    falls = {"table": -rises["table"]}
    unrelated = {"table": matrix["KO-1"] - matrix["KO-2"]}
    assert load(matrix, list("aabb"), effects=rises).groups.cat.categories[0] == "b"
    assert load(matrix, list("aabb"), effects=falls).groups.cat.categories[0] == "a"
    with pytest.raises(InputError, match="not clear which group"):
        load(matrix, list("aabb"), effects=unrelated)
    with pytest.raises(InputError, match="signs are those of WT against KO"):
        load(matrix, GROUPS, effects=falls)
    assert "other way round" in load(matrix, GROUPS, effects=falls, control="WT").notes[-1]


@pytest.mark.parametrize(
    ("sheet", "control", "group"),
    [
        ({"cell": list("abab"), "dex": ["trt", "trt", "untrt", "untrt"]}, None, "untrt"),
        ({"treatment": ["drug", "DMSO"] * 2, "genotype": GROUPS}, None, "DMSO"),
        ({"treatment": ["drug", "DMSO"] * 2, "genotype": GROUPS}, "wt", "WT"),
    ],
)
def test_the_column_of_groups_is_found_and_the_other_adjusted_for(
    load, matrix, sheet, control, group
):
    found = load(matrix, pd.DataFrame(sheet, SAMPLES), control=control)
    assert found.groups.cat.categories[0] == group
    assert found.covariates.shape == (4, 1)


def test_a_failed_sample_is_refused(load, counts):
    with pytest.raises(InputError, match="only zeros or gaps: WT-1"):
        load(counts * [1, 1, 0, 1], GROUPS)
