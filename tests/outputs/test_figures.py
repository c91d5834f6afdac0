import io
import re
from dataclasses import replace
from xml.etree import ElementTree

import dukpy
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from PIL import Image
from scipy.cluster.hierarchy import linkage

from pathdistill import InputError
from pathdistill.outputs.figures.figure import Artist, Place, every_figure
from pathdistill.outputs.file_names import numbered_labels
from pathdistill.outputs.report import assets
from pathdistill.wording import examples
from tests.outputs import samples

SVG = "{http://www.w3.org/2000/svg}"


def texts(figure):
    return [each.text for each in ElementTree.fromstring(figure.svg).iter(f"{SVG}text")]


def size(figure):
    root = ElementTree.fromstring(figure.svg)
    return float(root.get("width")), float(root.get("height"))


def check_size_in_print(figure, millimetres):
    root = ElementTree.fromstring(figure.svg)
    assert root.get("width") == f"{millimetres}mm", figure.name
    assert root.get("height").endswith("mm")
    points = millimetres / 25.4 * 72 / float(root.get("viewBox").split()[2])
    smallest = min(float(each.get("font-size")) for each in root.iter(f"{SVG}text"))
    assert smallest * points >= 6, figure.name


@pytest.fixture(scope="module")
def script():
    """Runs code in which the exports of all the figures' modules are known."""
    engine = dukpy.JSInterpreter()
    engine.evaljs(
        assets.script("headless.js") + "Object.assign(globalThis, ...Object.values(modules)); 0"
    )
    return engine.evaljs


@pytest.mark.parametrize("kind", samples.KINDS[1:])
def test_every_figure_is_finite_whole_and_as_wide_as_asked(kind):
    figures = every_figure(kind(), 85)
    assert figures
    for name, figure in figures.items():
        assert len(figure.data) or "interactions" in name or kind is samples.empty, name
        for fault in ("NaN", "Infinity", "undefined", "null", "<script", "…"):
            assert fault not in figure.svg + figure.caption, name
        check_size_in_print(figure, 85)


def test_a_crowded_figure_shows_less_and_keeps_its_text():
    sets = {f"Set {n}": samples.genes(4 * n + 1, 4 * n + 8) for n in range(60)}
    lists = {f"List {n}": samples.genes(6 * n + 1, 6 * n + 8) for n in range(30)}
    comparison = samples.run(lists, sets).figure("comparison", width=85)
    assert "Only the first 19 of 30 lists fit this width" in texts(comparison)
    check_size_in_print(comparison, 85)

    values = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (400, 120)), samples.BACKGROUND)
    values = values.add_prefix("Patient ")
    result = samples.run(samples.genes(1, 120), sets, matrix=values, network=samples.PAIRS)
    artist = Artist(result)
    for name in ("similarity", "map", "grid", "interactions", "gene_heatmap", "sample_overview"):
        top = None if name == "sample_overview" else 8 if "heat" in name else 50
        check_size_in_print(artist.draw(name, Place(0), 85, top=top), 85)


@pytest.mark.parametrize("name", ["concepts", "map", "network_concepts"])
def test_figures_of_an_empty_result_carry_a_warning(name):
    assert "Not significant: shown for orientation only" in texts(samples.empty().figure(name))


def test_a_significant_gene_is_not_stamped_for_its_pathways_weakness():
    table = samples.result_table(["G1", *samples.NO_HITS], [])
    result = samples.run(table, background=None, rank_method="directional", alpha=1e-6)
    assert not len(result.summary)
    labels = texts(result.figure("effects"))
    assert "G1" in labels
    assert not any("significant" in each for each in labels)


def test_the_figures_follow_the_input():
    always = ["concepts", "dotplot", "map", "grid", "similarity", "dendrogram"]
    assert samples.plain().figures() == always
    assert {"rank", "evidence", "concept_heatmap"} < set(samples.with_matrix().figures())
    assert {"directions", "effects", "running_score"} < set(samples.directed().figures())
    assert samples.ranked().figures() == ["rank", "running_score"]
    assert samples.samples_only().figures() == ["sample_overview"]
    assert samples.many().figures("unusable") == ["comparison"]


def test_a_figure_saves_in_three_formats(tmp_path):
    figure = samples.plain().figure("concepts")
    for name, start in {"f.svg": b"<svg", "f.PNG": b"\x89PNG", "f.pdf": b"%PDF"}.items():
        figure.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    image = Image.open(tmp_path / "f.PNG")
    assert image.size == pytest.approx([side * 300 / 96 for side in size(figure)], abs=2)
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert b"/FontFile2" in (tmp_path / "f.pdf").read_bytes()  # an embedded TrueType font
    with pytest.raises(InputError, match="must end in"):
        figure.save(tmp_path / "f.jpg")


def test_saving_with_figures_names_each_list(tmp_path):
    samples.many().save(tmp_path, figures="svg")
    names = {path.name for path in (tmp_path / "figures").iterdir()}
    assert {"comparison.svg", "1_strong_concepts.svg", "1_strong_map.svg"} < names
    assert ">strong<" in (tmp_path / "figures/1_strong_map.svg").read_text("utf-8")
    with pytest.raises(InputError, match="`figures` takes svg, png and pdf, not 'gif'"):
        samples.many().save(tmp_path, figures=["svg", "gif"])
    samples.ranked().save(tmp_path, figures=["pdf"])
    assert {p.name for p in (tmp_path / "figures").iterdir()} == {"rank.pdf", "running_score.pdf"}


def test_long_names_keep_the_part_that_differs():
    start, end = "Differential expression in primary airway smooth muscle cells of ", " at day 3"
    for tail in ("", end * 9):
        names = [f"{start}{who}{tail}" for who in ("donor A", "donor B")]
        for short in (numbered_labels(names), examples(names).split(", ")):
            assert [re.findall(r"\b[AB]\b", each.replace("_", " ")) for each in short] == [
                ["A"],
                ["B"],
            ]


def test_a_figure_is_laid_out_for_its_panel_and_stays_inside_it():
    page = Figure(figsize=(9, 6), layout="constrained")
    left, right = page.subplots(1, 2)
    figure = samples.run(sets={"Costs $5 or $6": samples.genes(1, 10)}).figure("dotplot")
    assert figure.plot(ax=left) is left
    right.plot([0, 1])
    page.savefig(io.BytesIO(), format="png")
    assert "Costs $5 or $6" in [text.get_text() for text in left.texts]
    for text in left.texts:
        assert 6 < text.get_fontsize() < 12
        assert all(
            left.bbox.padded(2).contains(*corner) for corner in text.get_window_extent().corners()
        )


def test_a_figures_data_are_those_of_the_tables():
    result = samples.directed()
    data = result.figure("directions").data.set_index(["direction", "concept"]).sort_index()
    heads = result.concepts.groupby(["direction", "concept"]).first()
    for column in ("concept_name", "concept_genes", "pathway_id", "log10_p", "fold_enrichment"):
        assert data[column].tolist() == heads[column].tolist()
    assert data["q_value"].tolist() == pytest.approx(heads["q_value"].tolist(), rel=1e-12, abs=0)

    down = result.record["lists"][1]["name"]
    effects = result.figure("effects", list_name=down, concept=2).data.set_index("gene")["effect"]
    genes = heads.loc[("down", 2), "concept_genes"].split(";")
    assert effects.to_dict() == result.effects.set_index("gene")["effect"][genes].to_dict()


def test_every_figure_with_a_direction_names_its_contrast():
    contrast = samples.directed().record["lists"][0]["contrast"]
    assert contrast
    for name, figure in every_figure(samples.directed(), None).items():
        assert contrast in " ".join(texts(figure)), name


def test_the_running_score_is_gseas():
    result = samples.ranked()
    scores = result.scores.set_index("gene")["score"].sort_values(ascending=False)
    member = scores.index.isin(samples.SETS[samples.GREEK])
    steps = np.where(member, scores.abs() / scores[member].abs().sum(), -1 / (~member).sum())
    data = result.figure("running_score", pathway=samples.GREEK).data
    assert data["gene"].tolist() == scores.index[member].tolist()
    assert data["running_score"].tolist() == pytest.approx(np.cumsum(steps)[member].tolist())


def test_long_names_are_wrapped_whole():
    artist = Artist(samples.plain())
    for name in artist.names(Place(0)):
        figure = artist.draw(name, Place(0), None)
        assert size(figure)[0] < 800
        for organ in ("liver", "kidney"):
            assert f"{samples.LONG}in the {organ}" in " ".join(texts(figure)), name


def test_a_tests_best_pathway_is_named_whole():
    assert (
        " ".join(texts(samples.ranked().figure("rank"))).count(f"{samples.LONG}in the liver") == 2
    )


def test_figures_follow_a_new_name():
    figure = samples.plain().renamed({1: "My name"}).figure("map")
    assert "My name" in texts(figure)


def test_a_p_value_below_the_smallest_float_is_drawn():
    genes = samples.genes(1, 300)
    result = samples.run(genes, {"all": genes}, samples.genes(1, 20_000))
    assert result.enrichment["log10_p"][0] < -600
    assert size(result.figure("concepts"))[0] < 950


def test_lists_with_no_hit_or_a_problem_are_in_the_comparison():
    assert {"strong", "weak", "unusable", "n/a"} < set(texts(samples.many().figure("comparison")))
    nothing = samples.run({"one": samples.NO_HITS, "two": samples.genes(300, 310)})
    assert {"one", "two"} < set(texts(nothing.figure("comparison")))


def test_a_comparison_always_has_each_lists_best_concept():
    sets = {f"S{n}": samples.genes(10 * n + 1, 10 * n + 10) for n in range(8)}
    lists = {"strong": samples.genes(1, 60), "a": samples.genes(61, 64), "b": samples.genes(71, 74)}
    data = samples.run(lists, sets).figure("comparison", top=1).data
    assert set(data.loc[data["significant"], "list"]) == set(lists)


def test_a_time_course_keeps_its_treatments_apart():
    names = [f"{drug} {hours}h" for hours in (24, 2, 6) for drug in ("cisplatin", "oxaliplatin")]
    expected = [f"{drug} {hours}h" for drug in ("cisplatin", "oxaliplatin") for hours in (2, 6, 24)]
    values = samples.matrix().iloc[:, :6].set_axis(names, axis=1)
    result = samples.run(dict.fromkeys(names, samples.HITS), matrix=values)
    for name in ("comparison", "gene_heatmap"):
        labels = ElementTree.fromstring(result.figure(name).svg).iter(f"{SVG}text")
        places = {each.text: float(each.get("x")) for each in labels if each.get("transform")}
        gaps = np.diff([places[each] for each in expected])
        assert gaps[2] > gaps[0] + 3 > 3, name
        assert gaps[[1, 3, 4]] == pytest.approx(gaps[0], abs=0.02), name


def test_doses_keep_their_order():
    names = ["drug 1uM", "drug 10nM", "drug 10uM", "drug 100nM"]
    labels = texts(samples.run(dict.fromkeys(names, samples.HITS)).figure("comparison"))
    assert [each for each in labels if each in names] == [names[at] for at in (1, 3, 0, 2)]


def test_a_contrast_is_one_column_in_two_colours():
    figure = samples.contrasts().figure("comparison")
    assert [each for each in texts(figure) if each in ("liver", "lung", "skin")] == [
        "liver",
        "lung",
        "skin",
    ]
    dots = {}
    for dot in ElementTree.fromstring(figure.svg).iter(f"{SVG}rect"):
        name, _, rest = (dot.findtext(f"{SVG}title") or "").partition("\n")
        if rest.startswith(samples.GREEK):
            red, _, blue = bytes.fromhex(dot.get("fill")[1:])
            dots[name] = red > blue
    assert dots == {"liver: down": False, "lung: up": True}


def test_sixty_samples_with_long_names_can_be_told_apart():
    names = [
        f"Project-2291_liver_biopsy_donor{n:02}_total-RNA_aligned.sorted.bam" for n in range(60)
    ]
    values = pd.DataFrame(
        np.random.default_rng(0).normal(8, 1, (400, 60)), samples.BACKGROUND, names
    )
    labels = texts(samples.run(matrix=values).figure("gene_heatmap"))
    assert [each for each in labels if "donor" in each] == [f"…donor{n:02}…" for n in range(60)]


@pytest.mark.parametrize("name", ["concept_heatmap", "pathway_heatmap", "concept_scores"])
def test_concepts_are_drawn_by_scores_that_know_no_groups(name):
    data = samples.with_matrix().figure(name, centre=False).data
    scores = samples.samples_only().sample_scores.set_index("name")
    assert set(samples.with_matrix().summary["concept_name"]) <= set(data["row"])
    assert data["value"].tolist() == [
        scores.loc[r, s] for r, s in zip(data["row"], data["sample"], strict=True)
    ]
    assert (data["group"] == data["sample"].str[:-1]).all()


def test_a_concept_whose_term_has_no_score_is_drawn_by_its_next_pathway():
    result = samples.with_matrix()
    scores = result.sample_scores[result.sample_scores["name"] != samples.FORMULA]
    data = replace(result, sample_scores=scores).figure("concept_heatmap").data
    assert f"{samples.FORMULA} (by Inside the first)" in set(data["row"])


def test_the_overview_keeps_the_order_of_its_clustering():
    result = samples.samples_only()
    drawn = result.figure("sample_overview").data
    table = result.sample_overview.drop(columns="pathway_id").set_index("name").stack()
    assert list(zip(drawn["row"], drawn["sample"], strict=True)) == table.index.tolist()
    assert drawn["value"].tolist() == table.tolist()


def test_a_missing_value_is_not_drawn_as_measured():
    values = samples.matrix()
    values.loc["G1", "case0"] = np.nan
    figure = samples.run(matrix=values).figure("gene_heatmap")
    row = figure.data.query("row == 'G1'").set_index("sample")["value"]
    assert row.to_dict() == pytest.approx(
        (values.loc["G1"] - values.loc["G1"].mean()).to_dict(), nan_ok=True
    )
    assert "Not measured" in texts(figure)
    assert "case0: not measured" in figure.svg


def test_a_causes_figures_hold_its_weights_and_its_signs():
    result = samples.with_causes()
    drawn = result.figure("cause", list_name="off").data
    stored = result.footprints.query("list == 'off'").drop(columns="list").reset_index(drop=True)
    assert drawn[stored.columns].to_dict("list") == stored.to_dict("list")
    by_contrast = result.figure("causes").data.query("called")
    assert by_contrast[["list", "cause", "direction"]].to_numpy().tolist() == [
        ["on", "TF1", "activated"],
        ["off", "TF1", "inhibited"],
    ]


def test_the_similarity_table_holds_jaccard_indices():
    assert texts(samples.plain().figure("similarity")).count("60") == 2  # 6 of 10 genes


def test_the_dendrogram_marks_the_cut():
    assert "Cut into 5" in texts(
        samples.plain().figure("dendrogram", method="membership", clusters=5)
    )
    by_similarity = samples.run(method="membership", similarity=0.5)
    assert "Cut" in texts(by_similarity.figure("dendrogram"))
    assert by_similarity.figure().caption.startswith("5 concepts")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": "pie"}, "It has: concepts, dotplot"),
        ({"name": "interactions"}, "no figure"),
        ({"method": "goslim"}, "no tree by goslim"),
        ({"name": "grid", "concept": 9}, "which has 1, 2, 3, 4, 5"),
        ({"concept": 1}, "cannot be limited"),
        ({"width": 3.5}, "in millimetres"),
        ({"pathway": "x"}, "cannot be limited"),
        ({"name": "grid", "concept": [1, 2]}, "one whole number"),
        ({"top": 0}, "top must be"),
        ({"list_name": "other"}, "No list is called"),
    ],
)
def test_an_impossible_figure_says_why(options, cause):
    with pytest.raises(InputError, match=cause):
        samples.plain().figure(**options)


@given(st.text("ab W_-😀", max_size=200), st.integers(30, 300))
def test_wrapped_lines_fit_and_lose_nothing(script, text, width):
    code = "wrapped(dukpy.text, dukpy.width, 11).map((line) => [line, textWidth(line, 11)])"
    lines, widths = zip(*script(code, text=text, width=width), strict=True)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(widths) <= width + 1e-9


@given(st.integers(2, 12), st.integers(0, 1000))
def test_heat_map_rows_are_clustered_as_scipy_would(script, count, seed):
    points = np.random.default_rng(seed).normal(size=(count, 2))
    code = """(function heights(node) {
        return node.children ? [node.height, ...node.children.flatMap(heights)] : [];
    })(clusterTree(dukpy.points, (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1])))"""
    heights = sorted(script(code, points=points.tolist()))
    assert heights == pytest.approx(linkage(points, "average")[:, 2])


@given(st.floats(-300, 0))
def test_probabilities_are_shown_to_two_figures(script, log10):
    shown = float(script("probability(dukpy.log10)", log10=log10))
    assert shown == pytest.approx(10**log10, rel=0.05, abs=0)
