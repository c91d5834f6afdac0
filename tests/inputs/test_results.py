from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pathdistill.errors import InputError


def hits(table):
    return table[table["padj"] <= 0.05]


def genes(table):
    return set(table["gene"])


def pooled(query):
    return set().union(*(found.genes for found in query.lists))


def test_a_direction_gives_two_lists_and_one_ranking(read, experiment):
    query = read(experiment.to_csv(index=False), name="dex.csv")
    assert query.many and not query.many_origins and list(query.rankings) == ["dex"]
    for found, way, sign in zip(query.lists, ("up", "down"), (1, -1), strict=True):
        rows = hits(experiment[experiment["stat"] * sign > 0]).set_index("gene").sort_index()
        assert (found.name, found.direction, found.origin) == (way, way, "dex")
        assert found.contrast == "log2FoldChange above 0"
        assert found.effects.to_dict() == pytest.approx(rows["log2FoldChange"].to_dict())
        assert found.strengths.to_dict() == pytest.approx((-np.log10(rows["pvalue"])).to_dict())
    assert query.tables[0].chosen == {
        "gene_column": "gene",
        "p_column": "padj",
        "effect_column": "log2FoldChange",
        "score_column": "stat",
    }
    for one in (read(experiment, direction="both"), read(experiment[["gene", "padj"]])):
        assert not one.many and [(f.genes, f.direction) for f in one.lists] == [(pooled(query), "")]


def test_tables_in_a_mapping_keep_their_names(read, experiment):
    query = read({"a": experiment, "b": experiment, "c": experiment[:0]})
    assert [f.name for f in query.lists] == ["a: up", "a: down", "b: up", "b: down", "c"]
    assert query.lists[-1].problem and list(query.rankings) == ["a", "b"]
    assert [each.key for each in query.inputs] == ["a", "b"]


def test_a_direction_with_no_gene_is_no_problem(read, experiment):
    table = experiment.assign(padj=experiment["padj"].where(experiment["stat"] > 0, 1))
    query = read(table)
    assert [(bool(f.entries), f.problem) for f in query.lists] == [(True, ""), (False, "")]
    assert not query.notes
    assert [f.name for f in read(hits(table)).lists] == ["up"]


def test_a_passing_row_with_no_direction_is_named(read):
    query = read("gene,logFC,FDR\nTP53,1,0.01\nBAX,NA,0.01\nATM,-1,0.01\n")
    assert pooled(query) == {"TP53", "ATM"} and "BAX" in query.notes[0]


def test_when_most_rows_pass_the_strongest_are_taken(read, symbols):
    random = np.random.default_rng(0)
    z = random.normal(0, 5, 8000)
    p = 2 * stats.norm.sf(np.abs(z))
    table = pd.DataFrame({"gene": symbols[:8000], "logFC": z * random.uniform(0.1, 1, 8000)})
    table = table.assign(pvalue=p, padj=stats.false_discovery_control(p))
    query = read(table)
    assert query.lists[0].genes == genes(hits(table).nlargest(800, "logFC"))
    assert query.lists[1].genes == genes(hits(table).nsmallest(800, "logFC"))
    assert f"{len(hits(table)):,} of 8,000" in query.notes[0] and "800" in query.notes[0]
    assert len(query.background.genes) == 8000
    for options in ({"max_p": 0.05}, {"min_effect": 0}, {"top": 8000, "max_p": 0.05}):
        assert pooled(read(table, **options)) == genes(hits(table))


def test_options_choose_the_rows(read, experiment):
    def chosen(**options):
        return pooled(read(experiment, **{"direction": "both"} | options))

    assert chosen(max_p=0.001) == genes(experiment.query("padj <= 0.001"))
    assert chosen(p_column="PValue") == genes(experiment.query("pvalue <= 0.05"))
    assert chosen(min_effect=1) == genes(hits(experiment).query("abs(log2FoldChange) >= 1"))
    assert chosen(top=1000) == genes(experiment[:1000])
    assert chosen(top=1000, max_p=0.05) == genes(hits(experiment))
    assert chosen(top=20, direction="down") == genes(experiment.query("stat < 0")[:20])
    with pytest.raises(InputError, match=r"no column 'fdr'.*pvalue, padj"):
        chosen(p_column="fdr")


CUTS = {
    "significant": hits,
    "best third": lambda table: table[:1000],
    "best two thirds": lambda table: table[:2000],
    "raised": lambda table: table.query("stat > 0"),
    "large effects": lambda table: table.query("abs(log2FoldChange) > 0.25"),
    "best and worst": lambda table: pd.concat([table[:600], table[-40:]]),
    "best and untested": lambda table: pd.concat([table[:900], table[-400:].assign(padj=np.nan)]),
}


@pytest.mark.parametrize("cut", CUTS.values(), ids=CUTS)
def test_a_cut_table_is_no_background(read, experiment, cut):
    table = cut(experiment)
    query = read(table)
    assert pooled(query) == genes(hits(table))
    assert query.background.reason == "all protein-coding genes"
    assert not query.rankings
    assert "cut down" in query.notes[-1]
    assert read(table, whole=True).background.genes == genes(table.dropna())


@pytest.mark.parametrize("columns", [["padj"], ["pvalue"], ["log2FoldChange", "padj"], ["stat"]])
def test_few_columns_still_show_a_cut(read, experiment, columns):
    table = experiment[["gene", *columns]]
    assert read(table).background.genes == genes(table)
    assert read(table[:1200]).background.reason == "all protein-coding genes"


def test_untested_rows_are_ranked_but_are_no_background(read, experiment):
    table = experiment.assign(padj=experiment["padj"].where(experiment.index % 5 > 0))
    query = read(table)
    assert query.background.genes == genes(table.dropna())
    assert len(query.rankings["genes"].scores) == 3000


def test_no_passing_row_is_an_empty_result(read, experiment):
    query = read(experiment, max_p=1e-300)
    assert query.lists[0].entries == [] and not query.lists[0].problem
    assert "`top`" in query.notes[0]
    assert len(query.rankings["genes"].scores) == 3000


def test_scores_alone_give_a_stated_rule(read, experiment):
    query = read(experiment[["gene", "stat"]].to_csv(sep="\t", header=False, index=False))
    assert query.lists[0].genes == genes(experiment.nlargest(300, "stat"))
    assert "best 300" in query.rule


@pytest.mark.parametrize("name", ["", "ID", "gene"])
def test_row_numbers_are_not_ncbi_ids(read, experiment, name):
    table = experiment.drop(columns="gene").rename_axis(name)
    with pytest.raises(InputError, match="Row numbers"):
        read(table.to_csv())


def test_the_numbers_of_kept_rows_are_not_ncbi_ids(read, experiment):
    with pytest.raises(InputError, match="Row numbers"):
        read(experiment.drop(columns="gene").sample(200, random_state=0).to_csv())


def test_order_changes_nothing_and_the_frame_is_left_alone(read, experiment):
    table = experiment.assign(gene=np.resize(experiment["gene"][:1000], 3000)).round(2)
    shuffled = table.sample(frac=1, random_state=0)
    before = shuffled.copy()
    first, second = read(table, top=50), read(shuffled, top=50)
    assert first.lists[0].genes == second.lists[0].genes
    assert first.rankings["genes"].scores.equals(second.rankings["genes"].scores)
    assert first.notes == second.notes
    assert shuffled.equals(before)


def test_markers_are_the_raised_genes_of_each_cluster(read, experiment):
    parts = [hits(experiment).assign(cluster=10), hits(experiment)[:80].assign(cluster=2)]
    table = pd.concat(parts).rename(columns={"log2FoldChange": "avg_log2FC"}).drop(columns="stat")
    table.index = table["gene"] + np.where(table["cluster"] == 2, "1", "")
    query = read(table.rename_axis(None).to_csv())
    assert [found.name for found in query.lists] == ["10", "2"]
    assert [found.genes for found in query.lists] == [genes(p.query("stat > 0")) for p in parts]


def test_groups_under_any_name_and_verdicts_under_none(read, experiment):
    stacked = pd.concat([experiment.assign(versus="A"), experiment.assign(versus="B")])
    assert list(read(stacked).rankings) == ["A", "B"]
    assert not read(stacked, group_column="none").many_origins
    verdicts = np.where(
        experiment["padj"] > 0.05, "NS", np.where(experiment["stat"] > 0, "Up", "Down")
    )
    assert not read(experiment.assign(group=verdicts)).many_origins


def test_a_perturbed_gene_is_not_the_gene_column(read, experiment):
    table = pd.concat([experiment.assign(target=target) for target in ("TP53", "MYC")])
    assert {
        found.name: found.genes for found in read(table, direction="both").lists
    } == dict.fromkeys(("MYC", "TP53"), genes(hits(experiment)))


def test_a_cut_marker_table_is_its_own_background(read, experiment):
    parts = [hits(experiment)[part::3].assign(cluster=part) for part in range(3)]
    table = pd.concat(parts).drop(columns="stat").assign(log2FoldChange=1.5)
    query = read(table)
    assert query.background.genes == genes(table) and not query.rankings
    assert query.lists[0].contrast == "0 against the rest"
    assert read(table, Path("genome")).background is read(["ATM"]).background


def test_a_group_may_be_spelled_loosely_or_written_once(read, symbols):
    table = pd.DataFrame({"gene": symbols[:6]})
    for labels in (
        ["B cell", "b cell", "B\xa0cell", "T", "T", "T"],
        ["B cell", "", "", "T", "", ""],
    ):
        query = read(table.assign(cluster=labels))
        assert {f.name: f.entries for f in query.lists} == {
            "B cell": symbols[:3],
            "T": symbols[3:6],
        }


def test_an_unexplained_column_does_not_cut_a_list(read, symbols):
    table = pd.DataFrame({"gene": symbols[:1500], "papers": np.arange(1500) % 37})
    assert read(table).lists[0].entries == symbols[:1500]
    with pytest.raises(InputError, match="`p_column`"):
        read(table.assign(papers=np.linspace(0, 1, 1500)))


@pytest.mark.parametrize("mark", [",", ".", "\xa0"])
def test_ids_with_thousands_separators(read, mark):
    text = "entrez;FDR\n7_157;0,01\n581;0,02\n11_200;0,03\n".replace("_", mark)
    assert read(text).lists[0].genes == {"TP53", "BAX", "CHEK2"}
