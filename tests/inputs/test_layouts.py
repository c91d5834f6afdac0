"""Tables and lists that are laid out in ways of their own."""

import numpy as np
import pandas as pd
import pytest

from pathdistill.errors import InputError
from pathdistill.inputs.query import Upload


def passing(table, side="!="):
    return set(table.query(f"padj <= 0.05 and stat {side} 0")["gene"])


def by_name(query):
    return {found.name: found.genes for found in query.lists}


def test_loupe_has_adjusted_markers_side_by_side(read, experiment):
    table = pd.DataFrame({"FeatureID": experiment["gene"], "FeatureName": experiment["gene"]})
    for name, sign in (("Treated", 1), ("Control", -1)):
        table[f"{name} Average"] = np.arange(3000) * sign + 4000
        table[f"{name} Log2 Fold Change"] = sign * experiment["log2FoldChange"]
        table[f"{name} P-Value"] = experiment["padj"]
    query = read(table)
    assert by_name(query) == {
        "Treated": passing(experiment, ">"),
        "Control": passing(experiment, "<"),
    }
    assert (query.lists[0].kind, query.lists[0].contrast) == ("markers", "Treated against the rest")


@pytest.mark.parametrize("as_file", [True, False])
def test_columns_of_the_same_genes_are_rankings(read, symbols, as_file):
    orders = {"0": symbols[:400], "1": symbols[:400][::-1], "2": symbols[100:400] + symbols[:100]}
    table = "Markers,,,\n" + pd.DataFrame(orders).to_csv() if as_file else pd.DataFrame(orders)
    for top, size in ((None, 40), (7, 7)):
        query = read(table, top=top)
        assert by_name(query) == {name: set(genes[:size]) for name, genes in orders.items()}
        assert query.background.genes == set(symbols[:400]) and query.lists[0].is_our_cut


def test_one_test_beside_each_group_s_mean_is_one_list(read, experiment):
    one = experiment[["gene", "pvalue", "padj"]]
    means = np.random.default_rng(0).random(6000)
    table = pd.concat([one.assign(Treatment=name) for name in ("Mock", "Virus")]).assign(mean=means)
    [found] = read(table.sort_values("gene")).lists
    assert sorted(found.entries) == sorted(passing(experiment))


def test_covariates_and_genes_nearby_are_not_the_subject(read, experiment):
    inside = experiment["gene"].where(experiment.index % 3 > 0, ".")
    table = pd.DataFrame(
        {
            "dose.p": experiment["pvalue"],
            "age.p": experiment["pvalue"].to_numpy()[::-1],
            "dose.beta": experiment["stat"],
            "age.beta": experiment["stat"].to_numpy()[::-1],
            "genes": inside,
            "genes_flanking": experiment["gene"],
            "dose.fdr": experiment["padj"],
        }
    )
    query, named = read(table), experiment[inside != "."]
    assert by_name(query) == {"up": passing(named, ">"), "down": passing(named, "<")}
    assert "not used: age.p, age.beta" in query.notes[0]


@pytest.mark.parametrize("heading", ["", "My genes of interest\n"])
@pytest.mark.parametrize("gap", ["\t", " ", ""])
@pytest.mark.parametrize(
    "bullet", [*"\u2022\uf0b7\xb7\u25e6\u25aa\u27a2\uf0a7o-\u2013", "1.", "a)"]
)
def test_bullets(read, heading, gap, bullet):
    if not gap and (bullet.isascii() or bullet == "\u2013"):
        gap = "\xa0"
    genes = ["TP53", "MDM2", "BAX", "CDKN1A"]
    [found] = read(heading + "".join(f"{bullet}{gap}{gene}\n" for gene in genes)).lists
    assert found.entries == genes


def test_a_few_genes_that_all_fit_yeast_but_not_human(read):
    with pytest.raises(InputError, match="look like yeast genes"):
        read(["CDC20", "CDH1", "SIC1"])
    for human in (["CDC20", "CDH1", "CDK1"], ["CDC20", "CDH1", "SIC1", "TP53"], ["CDK1", "XYZ1"]):
        assert read(human).species == "human"


def test_a_retired_id_falls_back_on_its_row(read):
    text = "id,symbol,padj\nENSG00000141510,TP53,0.01\nENSG00000117289,TXNIP,0.01\n"
    text += "ENSG00000135679,MDM2,0.01\nENSG00000999999,,0.01\n"
    [found] = read(text + "ENSG00000087088,,0.01\n" * 2).lists
    assert found.genes == {"TP53", "TXNIP", "MDM2", "BAX"}
    assert found.matches[1].matched_by == "symbol in symbol"
    assert read(text, gene_column="id").lists[0].genes == {"TP53", "MDM2"}
    # A column of other genes is no stand-in.
    text = text.replace("symbol", "partner name").replace("TP53", "ATM").replace("MDM2", "FAS")
    assert "TXNIP" not in read(text + "ENSG00000087088,,0.01\n" * 9).lists[0].genes


def test_markers_are_no_background_for_a_list_that_is_most_of_them(read, symbols):
    def reason(first):
        clusters = ["a"] * first + ["b", "c"] * ((200 - first) // 2)
        table = pd.DataFrame({"gene": symbols[:200], "cluster": clusters})
        return read(table.assign(avg_log2FC=1.0, p_val_adj=1e-5)).background.reason

    assert "marker table" in reason(80) and "protein-coding" in reason(140)


def test_the_background_says_what_gave_no_gene(read, experiment):
    table = experiment.assign(gene=[*experiment["gene"][:-3], "Z1X", "Z2X", "Z3X"])
    assert "3 of the background's 3,000 entries gave no gene: Z1X, Z2X, Z3X." in read(table).notes


def test_contrasts_keep_their_order_unless_the_rows_are_mixed(read, experiment):
    doses = ["low", "mid", "high", "10x", "2x"]
    parts = [experiment[:40].assign(dose=dose) for dose in doses]
    table = pd.concat(parts, ignore_index=True)
    for rows, order in (
        (table, doses),
        (table.sort_values("gene", kind="stable"), doses),
        (table.sample(frac=1, random_state=0), ["2x", "10x", "high", "low", "mid"]),
    ):
        assert list(by_name(read(rows, direction="both"))) == order


def test_settings_belong_to_a_file(read):
    one = Upload("in/one.csv", b"gene,padj,mine\nTP53,0.01,0.9\nBAX,0.9,0.01\n")
    two = Upload("two.csv", b"gene,FDR\nATM,0.01\nFAS,0.9\n")
    for name in ("one", "one.csv", "in/one.csv"):
        assert by_name(read([one, two], p_column={name: "mine"})) == {
            "one": {"BAX"},
            "two": {"ATM"},
        }
        assert by_name(read(one, p_column={name: "mine"})) == {"one": {"BAX"}}
    assert by_name(read({"x": one, "y": one}, p_column={"y": "mine"})) == {
        "x": {"TP53"},
        "y": {"BAX"},
    }
    with pytest.raises(InputError, match="`sheet` names three, but the inputs are: one, two"):
        read([one, two], sheet={"three": "1"})


@pytest.mark.parametrize("as_text", [False, True])
def test_a_wide_matrix_given_as_the_genes_is_refused(read, symbols, as_text):
    counts = np.random.default_rng(0).poisson(50, (12, 2100))
    by_sample = pd.DataFrame(counts, [f"S{n}" for n in range(12)], symbols[:2100])
    by_gene = pd.DataFrame(counts, symbols[:12], [f"cell{n}" for n in range(2100)])
    for matrix in (by_sample, by_gene):
        with pytest.raises(InputError, match=r"2,101 columns.* is 2,000.*`matrix`"):
            read(matrix.to_csv() if as_text else matrix)


def test_a_wide_table_with_a_test_is_read_up_to_its_limit(read, symbols, monkeypatch):
    monkeypatch.setattr("pathdistill.inputs.lists.layout._MOST_UNTESTED", 5)
    counts = np.random.default_rng(0).poisson(50, (12, 10))
    matrix = pd.DataFrame(counts, symbols[:12], [f"cell{n}" for n in range(10)])
    table = matrix.assign(padj=[0.01] * 3 + [0.9] * 9).to_csv()
    query = read(table, matrix)
    assert (query.lists[0].genes, query.background.genes) == ({*symbols[:3]}, {*symbols[:12]})
    monkeypatch.setattr("pathdistill.inputs.lists.layout._MOST_COLUMNS", 11)
    with pytest.raises(InputError, match="12 columns, and the limit for a table of genes is 11"):
        read(table)
