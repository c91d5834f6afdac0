"""A heading proposes, and the values decide."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pathdistill.errors import InputError
from pathdistill.inputs.tables.values import adjustment


@pytest.fixture(scope="module")
def table(experiment):
    table = experiment[::5].rename(columns={"log2FoldChange": "effect", "pvalue": "p"})
    random = np.random.default_rng(0)
    base = random.gamma(2, 200, len(table))
    return table.assign(
        q=stats.false_discovery_control(table["p"]),
        base=base,
        changed=base * 2 ** table["effect"],
        fold=2 ** table["effect"].abs(),
        noise=random.normal(size=len(table)),
    )


def named(table, columns):
    return pd.DataFrame({"gene": table["gene"]} | {k: table.eval(v) for k, v in columns.items()})


def right(table):
    return [set(table.query(f"q <= 0.05 and effect {side} 0")["gene"]) for side in "><"]


def lists(query):
    return [found.genes for found in query.lists]


WORDS = (
    "Adj,adjusted,corr,corrected,FDR,BH,log,Log2,LN,ln,Q,q,P,p,T,z,B,b,FC,fold,ratio,raw,SE,DE,sig,"
    "test,stat,score,rank,mean,up,down,Quiescent,Pre,Tumor,Holm,Wald,beta,delta,diff,HR,OR,10,2,prob"
)
SAMPLE = st.sampled_from(WORDS.split(",")) | st.from_regex(
    "[A-Za-z][A-Za-z0-9]{0,5}", fullmatch=True
)
LAYOUTS = [
    {"log2FC": "effect", "{a}_vs_{b}_pvalue": "p"},
    {"log2FC": "effect", "pvalue_{a}_vs_{b}": "p"},
    {"{a}_vs_{b}_log2FC": "effect", "{a}_vs_{b}_pvalue": "p"},
    {"logFC ({a} vs {b})": "effect", "P.Value ({a} vs {b})": "p", "adj.P.Val ({a} vs {b})": "q"},
    {"Mean {a}": "changed", "Mean {b} ": "base", "log2FC": "effect", "FDR": "q"},
    {"log2FoldChange_{a}": "effect", "padj_{a}": "q"},
]


@settings(max_examples=120)
@given(st.sampled_from(LAYOUTS), SAMPLE, SAMPLE)
def test_renaming_samples_never_changes_the_list(read, table, layout, a, b):
    columns = {name.format(a=a, b=b): values for name, values in layout.items()}
    assert lists(read(named(table, columns))) == right(table)


@settings(max_examples=25)
@given(st.lists(SAMPLE, min_size=2, max_size=2, unique_by=str.lower))
def test_renaming_stacked_contrasts_never_changes_the_list(read, table, names):
    one = named(table, {"logFC": "effect", "FDR": "q"})
    both = [one.assign(contrast=f"{names[0]} vs {names[1]}")]
    both.append(one.assign(contrast=f"{names[1]} vs {names[0]}", logFC=-one["logFC"]))
    assert lists(read(pd.concat(both))) == right(table) + right(table)[::-1]


@pytest.mark.parametrize(
    "columns",
    [
        {"log2FC": "effect", "Tumor_Adj_pvalue": "p"},
        {"log2FC": "effect", "Tumor_Adj_pvalue": "q"},
        {"log2FC": "effect", "pvalue": "p", "Log2Quantity": "log(base)"},
        {"log2FC": "effect", "prob": "1 - q"},
        {"log2FC": "effect", "Prob": "p"},
        {"qval": "q", "b": "effect"},
        {"P_VALUE": "p", "CHANGE": "effect"},
        {"FDR": "q", "corr": "tanh(stat / 10)"},
        {"FDR": "q", "what": "effect", "other": "noise"},
    ],
)
def test_the_values_say_what_a_column_is(read, table, columns):
    assert lists(read(named(table, columns))) == right(table)


def test_a_chance_of_change_runs_the_other_way(read, table):
    noiseq = named(table, {"theta": "stat", "chance": "1 - q", "log2FC": "effect"})
    query = read(noiseq, p_column="chance")
    assert lists(query) == right(table) and "1 - chance <= 0.05" in query.rule
    assert lists(read(noiseq.rename(columns={"chance": "prob"}).query("prob > 0.9"))) == right(
        table
    )


def test_an_abundance_is_no_test(read, table):
    query = read(named(table, {"PG.Log2Quantity": "10 + log(base)"}))
    assert lists(query) == [set(table["gene"])] and query.rule.startswith("every row")


@pytest.mark.parametrize(("name", "values"), [("pvalue", "q"), ("FDR", "p")])
def test_a_heading_against_its_values_is_a_question(read, table, name, values):
    wrong = named(table, {"logFC": "effect", name: values})
    with pytest.raises(InputError, match=f"{name} is named as .* `p_column`"):
        read(wrong)
    answered = (
        read(wrong, p_column=name) if values == "q" else read(wrong.rename(columns={name: "raw_p"}))
    )
    assert lists(answered) == right(table)
    assert len(read(wrong, top=10).lists[0].genes) == 10  # Here it makes no difference.


@pytest.mark.parametrize("digits", [2, 3, 17])
def test_rounding_and_exact_tests_are_no_plateaus(digits):
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 3000, 8))
    a[:300] += 2
    for p in (stats.ttest_ind(a, b, axis=1).pvalue, stats.mannwhitneyu(a, b, axis=1).pvalue):
        for values, wrong in ((p, "adjusted"), (stats.false_discovery_control(p), "raw")):
            assert adjustment(np.array([float(f"{v:.{digits}g}") for v in values])) != wrong


def test_real_p_values_are_never_taken_for_the_other_kind(shared):
    for path in sorted(shared.glob("targets/[GT]*.tsv.gz"))[::4]:
        table = pd.read_table(path)
        assert adjustment(table["p"].to_numpy()) != "adjusted"
        assert adjustment(table["padj"].to_numpy()) != "raw"


@pytest.mark.parametrize("other", [{"B": "stat ** 2 - 5"}, {"GC skew": "noise"}])
def test_a_signed_column_that_is_no_effect_is_named(read, table, other):
    query = read(named(table, {"FDR": "q"} | other))
    assert lists(query) == [set.union(*right(table))]
    assert any(f"not used: {next(iter(other))}" in note for note in query.notes)


@pytest.mark.parametrize("means", [("Mean control", "Mean KO"), ("Mean KO", "Mean control")])
def test_two_means_part_unsigned_fold_changes(read, table, means):
    columns = {name: "base" if "control" in name else "changed" for name in means}
    cut = named(table.query("q <= 0.05"), columns | {"Fold change": "fold", "FDR": "q"})
    query = read(cut)
    assert lists(query) == right(table)
    assert query.lists[0].contrast == "Mean KO minus Mean control above 0"
    assert (query.lists[1].effects < 0).all()
    [large] = read(cut.drop(columns=list(means)), min_effect=1).lists
    assert (large.genes, large.direction) == (set(cut.loc[cut["Fold change"] >= 2, "gene"]), "")


@pytest.mark.parametrize(
    "columns",
    [
        {"log2FC": "effect", "padj": "q"},
        {"FC": "2 ** effect", "padj": "q"},
        {"lnFC": "effect * log(2)", "padj": "q"},
        {"target_id": "gene", "b": "effect * log(2)", "qval": "q"},
        {"pct.1": "p", "pct.2": "p", "avg_logFC": "effect * log(2)", "p_val_adj": "q"},
        {"Protein": "gene", "Label": "'KO-WT'", "log10FC": "effect * log10(2)", "adj.pvalue": "q"},
    ],
)
def test_the_smallest_effect_is_in_log2(read, table, columns):
    query = read(named(table, columns), min_effect=1.2, direction="both")
    assert lists(query) == [set(table.query("q <= 0.05 and abs(effect) >= 1.2")["gene"])]


def test_a_hole_around_zero_shows_a_cut(read, table):
    cut = table.query("p < 0.05")
    cut = cut.assign(q=cut["p"] * 20)
    query = read(named(cut, {"log2FC": "effect", "padj": "q"}))
    assert not query.rankings and "protein-coding" in query.background.reason
    assert "near 0" in query.notes[-1]
