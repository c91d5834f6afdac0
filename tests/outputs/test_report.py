"""The report, opened from disk in a real browser."""

import io
import re
from dataclasses import replace

import pandas as pd
import pytest
from PIL import Image

import pathdistill
from pathdistill.inputs.query import Upload
from pathdistill.outputs.report import view_columns, view_data
from tests.outputs import samples
from tests.outputs.browser import (
    choose_list,
    concept_names,
    download,
    fits_the_screen,
    group_by,
    open_concept,
    open_tab,
    rename_concept,
    rename_first_concept,
    saved,
)

# Opens every tab, with its first concept and each of its figures, and tells what is wrong.
TOUR = """async () => {
  const faults = [];
  const check = (place) => {
    if (document.documentElement.scrollWidth > innerWidth) faults.push(`${place} is too wide`);
    if (/NaN|undefined|\\[object|`/.test(document.body.innerText)) faults.push(`${place} has code`);
    for (const canvas of document.querySelectorAll(".canvas"))
      if (canvas.scrollWidth > canvas.clientWidth + 1) faults.push(`${place} cuts a figure off`);
  };
  for (const tab of document.querySelectorAll(".tabs button")) {
    tab.click();
    document.querySelector(".concept > summary")?.click();
    await new Promise((resolve) => setTimeout(resolve, 10));
    check(tab.textContent);
    for (const choice of document.querySelectorAll(".gallery > .segments input")) {
      choice.click();
      check(choice.parentNode.textContent);
    }
  }
  return faults;
}"""


def column(page, title):
    return page.locator(f"tbody td[data-title='{title}']").all_text_contents()


def heads(result):
    return result.concepts.drop_duplicates([c for c in ("list", "concept") if c in result.concepts])


def search(page, text):
    page.get_by_role("searchbox").fill(text)


@pytest.mark.parametrize("kind", samples.KINDS[1:])
def test_every_view_and_figure_fits_a_phone(page, show, kind):
    page.set_viewport_size({"width": 390, "height": 700})
    show(kind())
    assert page.evaluate(TOUR) == []


def test_a_phone_shows_a_pathways_name_beside_its_q_value(page, show):
    page.set_viewport_size({"width": 390, "height": 700})
    show(samples.directed(), "pathways")
    name, q = (page.locator(f"td[data-title={t}]").first.bounding_box() for t in ("Pathway", "q"))
    assert abs(name["y"] - q["y"]) < 5
    assert 0 < name["x"] < q["x"] < 390 - q["width"]
    assert fits_the_screen(page)


def test_the_first_screen_says_what_the_list_is_about(page, show):
    result = samples.example()
    show(result)
    first = heads(result)
    assert page.locator(".kicker").inner_text() == "Likely cause"
    cause, leaders = page.locator("h1").inner_text().splitlines()
    assert (cause, leaders.startswith(first["concept_name"].iloc[0])) == ("p53 responded", True)
    assert first["concept_name"].iloc[0] in page.locator(".cause .in-concept").first.inner_text()
    rest = result.members.query("concept == 0")["gene"].tolist()
    assert page.locator(".unexplained .gene").all_text_contents()[:12] == rest[:12]
    assert "Not in the network" not in page.locator("main").inner_text()
    assert concept_names(page) == first["concept_name"].tolist()[:10]
    facts = page.locator("summary .fact[data-title=Genes]").all_text_contents()
    assert list(map(int, facts)) == first["concept_size"].tolist()[:10]
    assert not re.search("Interactions|Weighted", page.locator("main").inner_text())
    page.get_by_text("The evidence").click()
    assert "Weight in the footprint" in page.locator("[data-figure=cause] svg").text_content()
    page.get_by_text("The evidence").click()

    page.locator("summary.concept-row").first.press("Enter")
    best = page.locator(".concept tbody tr").first
    best.get_by_role("button").click()
    genes = first["genes"].iloc[0].split(";")
    assert sorted(best.locator(".gene").all_text_contents()) == sorted(genes)
    assert best.locator("a").first.get_attribute("href") == first["url"].iloc[0]
    assert "hgnc_id/HGNC:" in best.locator(".gene a").first.get_attribute("href")


def test_raised_and_lowered_concepts_share_a_page_and_a_figure(page, show):
    result = samples.directed()
    show(result)
    first = heads(result)
    assert concept_names(page) == first["concept_name"].tolist()
    assert page.locator(".concept-head h3").all_text_contents() == [
        "▲ Raised: 24 genes",
        "▼ Lowered: 16 genes",
    ]
    up, down = first.loc[first["concept"] == 1, "concept_name"]
    assert (
        page.locator("h1").text_content()
        == f"▲\xa0{up}, ▼\xa0{down} and {len(first) - 2} more concepts"
    )
    for place in (".lead", "[data-figure=directions] svg"):
        assert first["contrast"].iloc[0] in page.locator(place).text_content()
    genes = open_concept(page, 0).locator("td[data-title=Genes]").first.locator(".gene")
    strongest = [g for g in result.members["gene"] if g in first["genes"].iloc[0].split(";")]
    assert genes.all_text_contents() == strongest[:6]
    gene = page.locator(".leading .gene.down").first
    effect = result.effects.set_index("gene")["effect"][gene.inner_text()]
    assert gene.get_attribute("title") == f"Log fold change {effect:.2f}"


@pytest.mark.parametrize(
    ("label", "method", "clusters"),
    [("Enrichment", "enrichment", None), ("Weighted", "weighted", None), ("GO Slim", "goslim", 50)],
)
def test_what_is_shown_saved_and_described_is_one_grouping(page, show, label, method, clusters):
    show(samples.example())
    group_by(page, label, clusters)
    regrouped = samples.example().regrouped(method, clusters)
    expected = regrouped.summary
    counts = page.locator("summary .fact[data-title=Network]").all_text_contents()
    assert counts == [f"{n:,}" if n else "\N{EN DASH}" for n in expected["network_pathways"][:10]]
    assert page.locator("h1").inner_text().endswith(f" and {len(expected) - 1} more concepts")
    assert concept_names(page) == expected["concept_name"].tolist()[:10]

    table = pd.read_table(io.BytesIO(download(page, "TSV")))
    for name in ("concept", "concept_name", "concept_genes"):
        assert table[name].tolist() == expected[name].tolist()
    members = regrouped.concepts.groupby("concept")["pathway_id"].agg(";".join)
    assert table["pathway_ids"].tolist() == members.tolist()

    open_tab(page, "Methods")
    assert page.locator(".prose").all_text_contents() == [regrouped.results(), regrouped.methods()]
    assert page.locator(".settings div", has_text="Group by").locator("dd").inner_text() == method


def test_a_tree_is_never_said_to_have_more_clusters_than_pathways(page, show):
    show(samples.plain())
    group_by(page, "Shared genes")
    assert page.locator(".grouping option").all_text_contents() == ["5", "7"]
    open_tab(page, "Methods")
    assert "cut into 7 clusters" in page.locator(".prose.methods").inner_text()


def test_a_new_name_reaches_the_text_the_figures_and_the_downloads(page, show, tmp_path):
    name = 'My "own" <b>name'
    show(samples.directed())
    rename_first_concept(page, name)
    assert concept_names(page)[0] == name
    renamed = samples.directed().renamed({1: name}, samples.directed().record["lists"][0]["name"])
    figure = page.locator("[data-figure=directions]")
    svg = saved(page, figure.get_by_role("button", name="SVG"))[1].decode()
    assert svg == renamed.figure("directions").svg
    assert download(page, "GMT").decode().splitlines()[0].split("\t")[1] == name
    assert pd.read_table(io.BytesIO(download(page, "TSV")))["concept_name"][0] == name

    open_tab(page, "Methods")
    assert page.locator(".prose.results").inner_text() == renamed.results()
    assert name in renamed.results()
    assert (
        page.locator(".prose.methods").inner_text()
        == renamed.methods()
        != samples.directed().methods()
    )
    open_tab(page, "Concepts")

    (tmp_path / "copy.html").write_bytes(download(page, "This report"))
    page.evaluate("sessionStorage.clear()")
    page.goto((tmp_path / "copy.html").as_uri())
    page.wait_for_selector("h1")
    assert concept_names(page)[0] == name


def test_the_comparison_follows_names_merges_drops_and_a_regrouping(page, show):
    def check(expected):
        open_tab(page, "Compare lists")
        figure = page.locator("[data-figure=comparison]")
        svg = saved(page, figure.get_by_role("button", name="SVG"))[1].decode()
        assert svg == expected.figure("comparison").svg
        assert page.locator(".prose.results").inner_text() == expected.results()
        names = expected.shared_concepts.drop_duplicates("concept")["concept_name"]
        assert column(page, "Concept") == [f"{n}. {name}" for n, name in enumerate(names, 1)]

    result = samples.contrasts()
    show(result, "concepts")
    numbers = result.summary.set_index(["list", "concept_name"])["concept"]
    rename_concept(page, concept_names(page).index(samples.FORMULA), "Inside the first")
    open_concept(page, concept_names(page).index(samples.GREEK)).get_by_text("Drop").click()
    choose_list(page, "lung")
    rename_concept(page, concept_names(page).index(samples.FORMULA), "Mine")
    check(
        result.renamed({numbers["liver: up", samples.FORMULA]: "Inside the first"}, "liver: up")
        .without([numbers["liver: down", samples.GREEK]], "liver: down")
        .renamed({numbers["lung: up", samples.FORMULA]: "Mine"}, "lung: up")
    )
    open_tab(page, "Concepts")
    group_by(page, "Shared genes", 5)
    open_concept(page, 0).get_by_label("Merge in").select_option(index=1)
    check(result.regrouped("membership", 5).merged([1, 2], "lung: up"))


def test_a_copy_keeps_the_names_of_every_grouping_and_the_contrasts_label(page, show, tmp_path):
    show(samples.directed())
    rename_first_concept(page, "By theme")
    page.get_by_label("The contrast").fill("drug against vehicle")
    page.keyboard.press("Enter")
    group_by(page, "Weighted")
    rename_first_concept(page, "By weight")
    (tmp_path / "copy.html").write_bytes(download(page, "This report"))
    page.evaluate("sessionStorage.clear()")
    page.goto((tmp_path / "copy.html").as_uri())
    page.wait_for_selector("h1")
    assert concept_names(page)[0] == "By weight"
    group_by(page, "Themes")
    assert concept_names(page)[0] == "By theme"
    assert "drug against vehicle" in page.locator("[data-figure=directions] svg").text_content()
    page.get_by_text("Undo the last").click()
    assert concept_names(page) == samples.directed().summary["concept_name"].tolist()


def test_names_given_in_python_outlast_a_regrouping(page, show):
    result = samples.plain().regrouped("weighted").renamed({1: "By weight"}).regrouped("themes")
    result = result.renamed({1: "By theme"}).regrouped("membership", 5).renamed({1: "By tree"})
    assert (
        result.regrouped("themes").regrouped("membership").summary["concept_name"][0] == "By tree"
    )
    show(result.regrouped("enrichment"))
    names = {"Weighted": "By weight", "Themes": "By theme", "Shared genes": "By tree"}
    for method, name in names.items():
        group_by(page, method)
        assert concept_names(page)[0] == name


def test_no_tab_denies_what_only_the_network_finds(page, show):
    near = [(gene, member) for gene in samples.NO_HITS[:8] for member in samples.genes(1, 10)]
    result = samples.run(samples.NO_HITS[:8], network=samples.PAIRS + near)
    assert not result.enrichment["significant"].any()
    show(result)
    assert concept_names(page) == result.summary["concept_name"].tolist() != []
    and_back = result.renamed({1: "Mine"}).regrouped("weighted").regrouped("themes")
    assert and_back.summary["concept_name"][0] == "Mine"
    assert "network only" in page.locator("summary.concept-row").first.inner_text()
    assert "→" in open_concept(page, 0).locator(".routes").first.inner_text()
    for tab in ("Concepts", "Network"):
        open_tab(page, tab)
        assert "No pathway is" not in page.locator("main").inner_text()
    assert (
        f"reaches {result.network['significant'].sum()} of" in page.locator(".panel").inner_text()
    )


def test_a_report_of_markers_leads_with_the_cell_types(page, show):
    show(samples.markers())
    assert "cell-types" in page.locator(".panel > *").first.get_attribute("class")
    assert column(page, "Cell type") == samples.markers().cell_types["cell_type"].tolist()
    assert column(page, "Runner-up")[0] == "Plasma cell"
    assert column(page, "Markers that decide")[0].split() == ["G1", "G2", "G3", "G4"]
    page.locator(".cell-types").get_by_role("button", name="1", exact=True).click()
    page.locator(".kicker", has_text="Likely cell type").wait_for()
    assert page.locator("h1").inner_text().splitlines()[0] == samples.MARKUP


def test_a_matrix_alone_shows_its_samples(page, show):
    show(samples.samples_only())
    assert page.locator(".tabs button").all_text_contents() == ["Samples", "Methods"]
    assert page.locator("h1").inner_text() == "How 12 samples differ"
    assert "case5" in page.locator("[data-figure=sample_overview] svg").text_content()


def test_a_concept_opens_to_its_scores_by_group(page, show):
    show(samples.with_matrix())
    figure = open_concept(page, 0).locator("[data-figure=concept_scores] svg")
    assert figure.locator("title", has_text="case").count() == 6


def test_figures_open_on_the_direction_that_has_something(page, show):
    table = samples.result_table(["G1", *samples.NO_HITS], samples.HITS[24:])
    show(samples.run(table, background=None, direction="each"), "figures")
    for title in ("Pathway map", "Genes by pathway", "Genes by effect"):
        page.get_by_role("radio", name=title).check()
        assert "Lowered genes" in page.locator("figure svg").text_content()


def test_a_large_report_says_which_genes_it_leaves_out(page, show, monkeypatch):
    monkeypatch.setattr(view_data, "_ROOM_FOR_DRIVERS", 0)
    monkeypatch.setattr(view_columns, "_BEST_ROWS", 1)
    monkeypatch.setattr(view_columns, "_LEADING_DRIVERS", 2)
    result = replace(samples.ranked())
    show(result, "whole-table")
    page.get_by_label("Show", exact=True).select_option("All tested")
    expected = [
        f"{' '.join(row.genes.split(';')[:2])} · all in rank.tsv"
        if row.significant
        else "See rank.tsv"
        for row in result.rank.itertuples()
    ]
    assert [" ".join(cell.split()) for cell in column(page, "Driven by")] == expected


def test_a_report_of_ten_lists_stays_under_six_megabytes():
    pathways = samples.example().pathways
    large = pathways.loc[pathways["genes"].str.count(";").between(400, 480), "genes"]
    lists = {f"list {n}": genes.split(";") for n, genes in enumerate(large.head(10))}
    assert len(lists) == 10
    assert len(pathdistill.run(lists).html().encode()) < 6e6


def test_numbers_are_rounded_once(page, show):
    result = samples.plain()
    changed = result.enrichment.assign(fold_enrichment=7.647, q_value=1.2496e-5, log10_p=-4.6291)
    show(replace(result, enrichment=changed), "pathways")
    assert [column(page, title)[0] for title in ("Fold", "p", "q")] == ["7.6", "2.3e-5", "1.2e-5"]


def test_tables_filter_sort_and_search(page, show):
    show(samples.plain(), "pathways")
    assert len(column(page, "Pathway")) == 6
    page.get_by_label("Show", exact=True).select_option("All tested")
    page.get_by_role("button", name="Overlap").click()
    assert column(page, "Overlap") == ["8/10"] * 5 + ["6/6", "0/20"]
    search(page, "inside g3")
    assert column(page, "Overlap") == ["6/6"]


def test_an_exact_gene_or_id_comes_first_and_the_match_is_shown(page, show):
    sets = {"WP2374": samples.genes(11, 20), "WP23": samples.genes(1, 5) + samples.genes(300, 310)}
    show(samples.run(sets=sets), "pathways")
    for text, marked in [("g1", "G1"), ("wp23", "WP23")]:
        search(page, text)
        assert [name.split()[0] for name in column(page, "Pathway")] == ["WP23", "WP2374"]
        assert page.locator("tbody tr").first.locator("mark").all_text_contents() == [marked]
        assert page.locator("tbody tr").nth(1).inner_text().startswith("Other matches")
    for text in ("G2, G12", "G2 G12"):
        search(page, text)
        assert page.locator("tbody mark").all_text_contents() == ["G12", "G2"]


def test_a_search_takes_what_people_paste(page, show):
    sets = {
        "WP1": ("TGF beta receptor signaling", samples.genes(1, 10)),
        "WP2": ("Signaling by TGF-β family", samples.genes(11, 20)),
        "GO:3": ("Receptor for NF-kappaB signaling", samples.genes(21, 30)),
        "GO:4": ("Absent", samples.genes(101, 120)),
    }
    lines = ("\t".join([key, name, *genes]) for key, (name, genes) in sets.items())
    show(samples.run(gmt=Upload("sets.gmt", "\n".join(lines).encode())), "pathways")
    expected = {
        "g101 g22 g12": "WP2 GO:3",  # the first is not in the list
        "NOSUCHGENE G22": "GO:3",
        "wp1 go:3": "WP1 GO:3",
        '"receptor signaling"': "WP1",
        "“receptor signaling”": "WP1",
        "receptor signaling": "WP1 GO:3",
        "TGF-beta": "WP1 WP2",
        "tgfβ": "WP2",
        "NFkB": "GO:3",
        "( -": "",
    }
    for text, ids in expected.items():
        search(page, text)
        found = [each.get_attribute("title") for each in page.locator("tbody .source").all()]
        assert sorted(found) == sorted(ids.split()), text


def test_the_id_that_a_concept_cites_is_found(page, show):
    show(samples.example(), "pathways")
    for row in samples.example().summary.query("test == 'overlap'").itertuples():
        search(page, row.name_id)
        assert column(page, "Pathway")[0].startswith(row.concept_name)
        assert column(page, "Concept")[0] == f"{row.concept}{row.concept_name}"


def test_a_search_tells_of_what_it_does_not_show(page, show):
    sets = {"Apoptosis": samples.genes(1, 10), "Apoptosis, late": samples.genes(101, 120)}
    show(samples.run(sets=sets | {"Apoptosis, tiny": ["G1", "G2"]}), "pathways")
    search(page, "apoptosis")
    assert len(column(page, "Pathway")) == 1
    assert (
        "1 more row matches, but is not significant" in page.locator(".search-hints").inner_text()
    )
    page.get_by_role("button", name="Show all matches").click()
    assert len(column(page, "Pathway")) == 2
    page.get_by_text("1 matching pathway was not tested").click()
    assert "tiny" in page.locator(".search-hints li").inner_text()
    search(page, "G101")
    assert "Your list does not hold G101" in page.locator(".search-hints").inner_text()


def test_the_network_table_holds_every_gene_and_route(page, show):
    network = samples.example().network
    show(samples.example(), "network")
    page.get_by_label("Show", exact=True).select_option("All tested")
    search(page, "GADD45A")
    expected = network["genes"].str.split(";").map(lambda genes: "GADD45A" in genes).sum()
    assert re.search(
        rf"\b{expected:,} (rows$|with the exact)", page.locator(".table-foot span").inner_text()
    )

    row = network.loc[(network["links"].str.count(" > ") * network["genes"].str.len()).idxmax()]
    search(page, row["pathway_id"])
    cell = page.locator("td[data-title='Driven by']").first
    for more in reversed(cell.get_by_role("button").all()):
        more.click()
    assert cell.locator(".gene").all_text_contents() == row["genes"].split(";")
    routes = [each.replace(" > ", " → ") for each in row["links"].split("; ") if " > " in each]
    assert len(routes) > 3
    assert cell.locator(".routes").inner_text().split("; ") == routes


def test_shared_concepts_are_searched_by_gene(page, show):
    show(samples.many())
    search(page, "G42")
    assert [samples.GREEK in name for name in column(page, "Concept")] == [True]


def test_choices_outlast_a_change_of_tab_a_reload_and_back(page, show):
    show(samples.plain())
    group_by(page, "Weighted")
    rename_first_concept(page, "Mine")
    open_tab(page, "Pathways")
    search(page, "inside")
    page.reload()
    assert page.get_by_role("searchbox").input_value() == "inside"
    assert len(column(page, "Pathway")) == 1
    page.go_back()
    assert page.locator(".concept[open] strong").inner_text() == "Mine"
    assert page.get_by_role("radio", name="Weighted").is_checked()
    assert not re.search("inside|Mine", page.url)


def test_names_stay_text_and_links_go_only_to_the_web(page, show):
    result = samples.run()
    result.pathways["url"] = result.concepts["name_url"] = "javascript:alert(1)"
    show(result)
    assert {samples.FORMULA, samples.MARKUP} < set(concept_names(page))
    page.locator("summary.concept-row").first.click()
    page.wait_for_selector(".rename")
    assert page.locator("main a, main script").count() == 0


def test_a_gene_links_to_its_organisms_database(page, show):
    ids = {"G1": "MGI:98834", "G2": "NCBIGene:24842", "G3": "511145.b0002", "G4": "javascript:1"}
    background = samples.plain().background
    linked = background.assign(hgnc_id=[ids.get(gene, "") for gene in background["gene"]])
    show(replace(samples.plain(), background=linked), "genes")
    assert [link.get_attribute("href") for link in page.locator(".gene a").all()] == [
        "https://www.informatics.jax.org/marker/MGI:98834",
        "https://www.ncbi.nlm.nih.gov/gene/24842",
        "https://string-db.org/network/511145.b0002",
    ]


def test_hits_in_no_concept_are_listed_and_can_be_searched(page, show):
    result = samples.directed().without([1, 2], "down")
    show(result)
    page.locator(".left-over summary").click()
    page.wait_for_selector(".left-over td")
    assert len(column(page, "Pathway")) == len(result.left_over) == 2
    search(page, "G42")
    assert [samples.GREEK in name for name in column(page, "Pathway")] == [True]


def test_an_empty_result_says_so_and_marks_the_best(page, show):
    show(samples.empty())
    assert page.locator("h1").inner_text() == "No pathway is significant"
    assert "not significant" in page.locator("summary.concept-row").first.inner_text()


def test_each_of_several_lists_can_be_opened(page, show):
    show(samples.many())
    assert column(page, "List") == ["strong", "weak", "unusable"]
    assert page.locator(".lead").inner_text().startswith("2 lists compared · 1 left out")
    page.get_by_role("button", name="weak").click()
    page.get_by_text("No tested pathway holds a gene of the list").wait_for()
    page.get_by_label("List", exact=True).select_option("unusable")
    page.get_by_text("This list could not be analysed").wait_for()


def test_a_figure_of_the_earlier_list_cannot_be_saved_as_the_new_ones(page, show):
    show(samples.run({"first": samples.HITS[:16], "second": samples.HITS[16:]}), "figures")
    buttons_left = page.get_by_label("List", exact=True).evaluate("""(menu) => {
      menu.selectedIndex = 1;
      menu.dispatchEvent(new Event("change"));
      return document.querySelectorAll(".saving button").length;
    }""")
    assert buttons_left == 0
    name, svg = saved(page, page.get_by_role("button", name="SVG"))
    assert (name, b">second<" in svg) == ("2_second_concepts.svg", True)


def test_long_names_that_differ_late_give_different_files(page, show):
    names = [f"{samples.LONG}{who}, {samples.LONG}" for who in ("female", "male")]
    show(samples.run(dict.fromkeys(names, samples.HITS)), "figures")
    assert "female" in saved(page, page.get_by_role("button", name="SVG"))[0]


def test_a_figure_saves_in_three_formats_at_a_chosen_width(page, show):
    show(samples.plain(), "figures")
    page.get_by_label("Width").select_option("180 mm")
    svg, png, pdf = (
        saved(page, page.get_by_role("button", name=n))[1] for n in ("SVG", "PNG", "PDF")
    )
    assert svg.decode() == samples.plain().figure("concepts", width=180).svg
    image = Image.open(io.BytesIO(png))
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert image.width == round(180 / 25.4 * 300)
    image.verify()
    assert b"/MediaBox [0 0 510.24 " in pdf
    assert f"<{samples.MARKUP.encode().hex()}> Tj".encode() in pdf
    assert pdf.count(b" BI ") == 1  # the name in Greek
    for number, place in enumerate(re.findall(rb"(\d{10}) 00000 n", pdf), 1):
        assert pdf[int(place) :].startswith(b"%d 0 obj" % number)
    assert pdf[int(pdf.split()[-2]) :].startswith(b"xref")


def test_a_figure_that_cannot_be_saved_says_so(page, show):
    show(samples.plain(), "figures")
    page.evaluate("() => { HTMLCanvasElement.prototype.toBlob = (done) => done(null); }")
    page.get_by_role("button", name="PNG").click()
    assert "concepts.png was not saved" in page.get_by_role("alert").inner_text()
