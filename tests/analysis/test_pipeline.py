import gc

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from threadpoolctl import threadpool_limits

import pathdistill
from pathdistill.analysis.run.steps import ListSteps
from pathdistill.store.installed import EXAMPLE_TABLE
from tests.cases import P53_TARGETS, genes, world


def test_run_holds_the_tables_of_the_single_functions(reference):
    result = pathdistill.run(P53_TARGETS, reference=reference)
    single = {
        "genes": pathdistill.match_genes,
        "enrichment": pathdistill.enrich,
        "concepts": pathdistill.consolidate,
        "network": pathdistill.network_enrich,
    }
    for name, function in single.items():
        pd.testing.assert_frame_equal(
            getattr(result, name), function(P53_TARGETS, reference=reference), check_exact=True
        )
    assert result.rank is None


def test_the_number_of_threads_changes_no_digit(reference):
    def with_threads(count):
        with threadpool_limits(count):
            return pathdistill.run(EXAMPLE_TABLE, reference=reference)

    one, two = with_threads(1), with_threads(2)
    for name in ("summary", "causes", "enrichment", "network", "rank"):
        pd.testing.assert_frame_equal(getattr(one, name), getattr(two, name), check_exact=True)


@pytest.mark.parametrize("method", ["themes", "enrichment", "weighted", "membership", "ppi"])
def test_a_saved_result_regroups_as_a_new_run_would(method, tmp_path):
    case = world(2)
    lists = {"a": case.genes, "b": sorted(case.sets["S05"] | case.sets["S06"])}
    pathdistill.run(lists, **case.options).save(tmp_path)
    regrouped = pathdistill.load_result(tmp_path).regrouped(method, 7)
    asked = pathdistill.run(lists, method=method, clusters=7, **case.options)
    for table in ("concepts", "left_over"):
        ours, expected = (
            getattr(each, table).drop(columns="connectivity_p", errors="ignore")
            for each in (regrouped, asked)
        )
        pd.testing.assert_frame_equal(ours, expected)
    assert regrouped.record["options"]["method"] == method


def test_a_new_name_reaches_every_table_and_only_its_own_list():
    sets = {"A": genes(1, 10), "B": genes(21, 30)}
    lists = {"a": genes(1, 8), "b": genes(21, 27)}
    result = pathdistill.run(lists, genes(1, 500), gmt=sets, ids="as-is")
    renamed = result.renamed({1: "Mine"}, "a")
    assert renamed.concepts.concept_name.tolist() == ["Mine", "B"]
    assert renamed.concepts.other_names.tolist() == ["A", ""]
    assert renamed.shared_concepts.concept_name.tolist() == ["Mine", "B"]
    assert result.concepts.concept_name.tolist() == ["A", "B"]
    with pytest.raises(pathdistill.InputError, match="no concept 2"):
        result.renamed({2: "Mine"}, "a")


def test_a_whole_table_adds_the_rank_test():
    case = world(1, size=3000, listed=200)
    measured = sorted(case.background)
    t = np.random.default_rng(0).normal(size=len(measured)) + 5 * np.isin(
        measured, list(case.genes)
    )
    p = 2 * stats.norm.sf(np.abs(t))
    table = pd.DataFrame(
        {
            "gene": measured,
            "logFC": t / 3,
            "t": t,
            "P.Value": p,
            "adj.P.Val": stats.false_discovery_control(p),
        }
    )
    reference = case.options["reference"]
    result = pathdistill.run(table, reference=reference)
    assert result.record["background"]["size"] == len(measured)
    pd.testing.assert_frame_equal(result.rank, pathdistill.rank_enrich(table, reference=reference))

    half = measured[::2]
    within = pathdistill.run(table, half, reference=reference).rank
    expected = pathdistill.rank_enrich(table, background=half, reference=reference)
    pd.testing.assert_frame_equal(within, expected)
    assert within["size"].sum() < result.rank["size"].sum()


def test_a_matrix_gives_expression_and_shuffles_its_samples():
    case = world(1, size=400)
    values = pd.DataFrame(
        8 + np.random.default_rng(0).normal(size=(360, 10)), sorted(case.background)
    ).add_prefix("s")
    result = pathdistill.run(
        case.genes, matrix=values, groups=["control", "case"] * 5, **case.options
    )
    assert set(result.expression.gene) == case.genes
    assert result.record["rank"]["null"].endswith("125 shuffles of the sample labels")


def test_lists_share_one_set_of_concepts_and_all_appear():
    sets = {"A": genes(1, 10), "A again": genes(1, 11), "B": genes(21, 30), "C": genes(41, 50)}
    lists = {
        "a": genes(1, 8),
        "ab": genes(1, 5) + genes(21, 27),
        "quiet": genes(100, 110),
        "bad": ["nowhere"],
    }
    result = pathdistill.run(lists, genes(1, 500), gmt=sets, ids="as-is")
    assert result.shared_concepts.groupby("concept").pathway_id.agg(list).tolist() == [
        ["A", "A again"],
        ["B"],
    ]
    grid = result.comparison.pivot(
        index="list", columns="representative", values="significant_pathways"
    )
    assert grid.to_dict("index") == {
        "a": {"A": 2, "B": 0},
        "ab": {"A": 2, "B": 1},
        "quiet": {"A": 0, "B": 0},
    }
    assert [bool(each["problem"]) for each in result.record["lists"]] == [False, False, False, True]


def test_the_comparison_calls_each_concept_what_its_list_does():
    sets = {"Left": genes(1, 20), "Right": genes(5, 24)}
    lists = {"strong": genes(1, 20), "weak": genes(16, 24), "weaker": genes(17, 24)}
    result = pathdistill.run(lists, genes(1, 500), gmt=sets, ids="as-is")
    own = result.comparison.query("own_concept > 0").set_index("list").concept_name
    assert own.to_dict() == result.summary.set_index("list").concept_name.to_dict()
    assert (result.comparison.pathway_id == result.comparison.concept_name).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_shared_concepts_of_one_list_are_its_own(seed):
    case = world(seed)
    result = pathdistill.run({"only": case.genes}, **case.options)
    columns = ["concept", "representative", "pathway_id"]
    pd.testing.assert_frame_equal(result.shared_concepts[columns], result.concepts[columns])


def test_the_time_course_shows_p53_rising(shared, reference):
    result = pathdistill.run(shared / "distiller/gse8057_de_by_time.tsv", reference=reference)
    own = result.comparison.query("own_concept > 0")
    [concept] = own[own.concept_name.str.contains("p53")].concept.unique()
    lists = set(own[own.concept == concept]["list"])
    assert {"24h cisplatin", "24h oxaliplatin"} <= lists
    assert not any(name.startswith("0h") for name in lists)


def test_each_table_is_its_own_lists_background(reference, tmp_path):
    coding = sorted(reference.load().matcher.protein_coding)
    enzymes = (
        pathdistill.run(P53_TARGETS, reference=reference)
        .pathways.set_index("name")
        .genes["Metabolism"]
    )
    rng, tables = np.random.default_rng(0), {}
    for name, measured in {"rna": coding, "protein": enzymes.split(";")}.items():
        p = np.where(rng.random(len(measured)) < 0.1, 1e-6, rng.random(len(measured)))
        p[np.isin(measured, P53_TARGETS)] = 1e-9
        tables[name] = pd.DataFrame(
            {"gene": measured, "pvalue": p, "padj": stats.false_discovery_control(p)}
        )
    tables["plain"] = P53_TARGETS
    result = pathdistill.run(tables, reference=reference)
    batch = pathdistill.run_batch(tables, tmp_path, reference=reference)
    for name, table in tables.items():
        alone = pathdistill.enrich(table, reference=reference)
        for together in (result.enrichment, batch.read("enrichment")):
            own = together[together["list"] == name].drop(columns="list").reset_index(drop=True)
            pd.testing.assert_frame_equal(own, alone)
    assert not result.enrichment.query("list == 'protein'").significant.any()
    assert "each is tested against its own" in result.methods()
    result.figure("comparison").save(tmp_path / "comparison.svg")
    assert "protein" in (tmp_path / "comparison.svg").read_text(encoding="utf-8")


def test_no_table_waits_for_the_garbage_collector(reference):
    """It seldom runs in a command, so a batch's memory would grow with its lists."""
    gc.collect()
    gc.disable()
    try:
        pathdistill.run(P53_TARGETS, reference=reference)
        assert not any(type(each) is ListSteps for each in gc.get_objects())
    finally:
        gc.enable()
