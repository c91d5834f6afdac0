"""The app, in a real browser."""

import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest

from pathdistill.options import OPTIONS
from pathdistill.web import library
from tests.outputs import samples
from tests.outputs.browser import (
    concept_names,
    download,
    fits_the_screen,
    group_by,
    open_tab,
    rename_first_concept,
)
from tests.web import slow_work
from tests.web.gestures import DROP_BESIDE, passing, workbook

HITS = "\n".join(samples.HITS)


@pytest.fixture
def app(page, client, monkeypatch):
    monkeypatch.setattr(library, "analyse", slow_work.analyse)
    page.goto(str(client.base_url))
    page.wait_for_selector("#sources input")
    return page


@pytest.fixture
def small(app):
    """The form, set up for the made-up sets."""
    unfold(app)
    choose(app, "gmt", "sets.gmt", samples.gmt(samples.SETS).data.decode())
    app.fill("#background", "\n".join(samples.BACKGROUND))
    app.select_option("[name=ids]", "as-is")
    return app


def unfold(app):
    app.evaluate("document.querySelectorAll('form details').forEach((each) => each.open = true)")


def choose(app, field, name, text):
    data = text if isinstance(text, bytes) else text.encode()
    file = {"name": name, "mimeType": "text/plain", "buffer": data}
    app.set_input_files(f"[data-files={field}] input[type=file]", file)


def result(app):
    app.wait_for_selector("#report:visible, #error:visible")
    assert app.locator("#error").text_content() == ""
    return app.locator("#report h1").inner_text()


def run(app):
    app.get_by_role("button", name="Run the analysis").press("Enter")
    return result(app)


def test_the_example_by_keyboard(app):
    for key in ("Tab", "Tab", "Enter"):
        app.keyboard.press(key)
    app.get_by_text("49 matched").wait_for()
    assert samples.example().concepts["concept_name"][0] in run(app)
    record = json.loads(download(app, "run.json"))
    assert record["options"] == samples.example().record["options"]


def test_the_form_has_every_option_as_it_is_defined(app):
    for option in OPTIONS.values():
        if option.name not in ("sources", "gmt", "jobs") and not option.is_by_input:
            field = app.locator("label", has=app.locator(f"[name={option.name}]"))
            assert field.text_content().strip().startswith(option.label)
    assert app.get_attribute("[name=max_size]", "placeholder") == str(OPTIONS["max_size"].default)


def test_downloads_have_the_grouping_and_names_on_the_screen(small):
    small.fill("#genes", HITS)
    run(small)
    group_by(small, "Shared genes", 5)
    rename_first_concept(small, "Mine")
    shown = concept_names(small)
    archive = zipfile.ZipFile(io.BytesIO(download(small, "Everything (ZIP)")))
    table = pd.read_table(archive.open("pathdistill-results/concepts.tsv"))
    assert table.drop_duplicates("concept")["concept_name"].str.lstrip("'").tolist() == shown
    lines = download(small, "concepts.gmt").decode().splitlines()
    assert [line.split("\t")[1] for line in lines] == shown
    book = openpyxl.load_workbook(io.BytesIO(download(small, "results.xlsx")))
    open_tab(small, "Methods")
    assert "cut into 5 clusters" in dict(book["about"].values)["Methods"]
    assert "cut into 5 clusters" in small.locator(".prose.methods").inner_text()

    small.route("**/zip", lambda route: route.abort())
    small.locator(".downloads summary").click()
    small.get_by_text("Everything (ZIP)").click()
    assert "results.zip was not saved" in small.locator(".failure").inner_text()


def test_several_files_on_a_narrow_screen(small):
    small.set_viewport_size({"width": 360, "height": 700})
    choose(small, "genes", "<b>hits.txt", HITS)
    choose(small, "genes", "others.txt", "\n".join(samples.NO_HITS))
    choose(small, "genes", "foreign.txt", "X1\nX2")
    small.get_by_text("63 entries in 2 lists").wait_for()
    assert "foreign will be left out" in small.locator("#reading .notice").inner_text()
    assert small.locator("#sources :checked").count() == 0
    assert fits_the_screen(small)
    assert run(small).endswith("and 4 more shared concepts")
    assert "2 lists compared · 1 left out" in small.locator("#report .lead").inner_text()
    assert "<b>hits" in small.locator("figure svg").text_content()


def test_a_whole_table_alone(small):
    choose(small, "genes", "treated.csv", samples.result_table().data.decode())
    choose(small, "network", "pairs.tsv", "\n".join(map("\t".join, samples.PAIRS)))
    small.select_option("#analyses", "rank")
    run(small)
    tabs = small.locator(".tabs button").all_text_contents()
    assert "Whole table" in tabs and "Pathways" not in tabs
    rename_first_concept(small, "Mine")
    assert b"\tMine\t" in download(small, "rank_concepts.tsv")


def test_a_matrix_and_groups_are_enough(small):
    values = samples.matrix()
    choose(small, "matrix", "matrix.tsv", values.to_csv(sep="\t", index_label="gene"))
    choose(
        small, "groups", "groups.csv", "sample,group\n" + "\n".join(f"{s},{s[:-1]}" for s in values)
    )
    small.locator("#reading .tag.matched").wait_for()
    run(small)
    assert "case against control" in small.locator("#report .lead").inner_text()
    open_tab(small, "Expression")
    assert "case5" in small.locator("figure svg").text_content()


def test_the_preview_shows_translations_and_entries_can_be_mended(app):
    choose(app, "genes", "list.txt", "TP53\nP21\nMDM2\nNOTAGENE\nBAX\nHER2")
    app.get_by_role("button", name="Use CDKN1A").click()
    app.get_by_text("5 matched").wait_for()
    assert app.locator("#reading td").all_text_contents()[:2] == ["HER2", "ERBB2"]
    app.locator(".mend").get_by_role("button", name="Edit").click()
    app.keyboard.type("DDB2")
    app.get_by_text("6 matched").wait_for()
    assert app.input_value("#genes") == "TP53\nCDKN1A\nMDM2\nDDB2\nBAX\nHER2"


def test_the_preview_shows_the_columns_and_can_change_them(small):
    choose(small, "genes", "treated.csv", samples.result_table().data.decode())
    menu = small.locator("#reading").get_by_label(OPTIONS["p_column"].label)
    assert menu.input_value() == "padj"
    menu.select_option("pvalue")
    small.locator("#reading .notes").get_by_text("pvalue").first.wait_for()


def test_an_error_names_its_field_and_goes_with_its_cause(small):
    small.fill("#genes", HITS)
    for name, typed, cause in [
        ("max_p", "0,01", "with a point"),
        ("min_size", "2.5", "a whole number"),
    ]:
        small.fill(f"[name={name}]", typed)
        small.click("#run")
        small.locator("#error").get_by_role("button", name=OPTIONS[name].label).click()
        assert small.evaluate("document.activeElement.name") == name
        assert cause in small.inner_text("#error")
        assert name not in small.inner_text("#error")
        small.fill(f"[name={name}]", "")
        assert small.locator("#error").is_hidden()
    assert small.input_value("#genes") == HITS


def test_typed_genes_are_never_overwritten_for_good(app):
    app.fill("#genes", "TP53 MDM2")
    for overwrite in ("Load the example", "Edit"):
        if overwrite == "Edit":
            choose(app, "genes", "list.txt", "CDKN1A\nBAX")
        app.get_by_role("button", name=overwrite, exact=True).click()
        undo = app.get_by_role("button", name="Undo")
        undo.wait_for()
        assert "CDKN1A" in app.input_value("#genes")
        undo.click()
        assert app.input_value("#genes") == "TP53 MDM2"


def test_a_list_typed_over_the_example_does_not_take_its_name(small):
    small.get_by_role("button", name="Load the example").click()
    small.fill("#genes", HITS)
    run(small)
    assert small.locator("#report .file").inner_text() == "pasted genes"


def test_a_reload_keeps_the_input_the_run_and_the_result(small):
    choose(small, "genes", "hits.txt", HITS)
    small.fill("[name=seed]", str(slow_work.UNTIL_RELEASED))
    small.click("#run")
    small.get_by_text("Thinking…").wait_for()
    small.reload()
    small.get_by_text("Thinking…").wait_for()
    assert small.locator(".picker .tag").all_text_contents() == [
        "hits.txtEditRemove",
        "sets.gmtRemove",
    ]

    small.route("**/api/analyses/*", lambda route: route.abort(), times=1)
    small.get_by_text("Trying again").wait_for()
    slow_work.release()
    headline = result(small)
    open_tab(small, "Pathways")
    small.reload()
    assert result(small) == headline
    small.go_back()
    small.wait_for_selector(".concept")

    small.get_by_role("button", name="Edit the input").click()
    small.fill("[name=seed]", "")
    assert run(small) == headline  # from files that the browser has long forgotten
    assert (
        small.evaluate("async () => localStorage.length + (await indexedDB.databases()).length")
        == 0
    )


def test_each_result_leads_back_to_its_own_input(small):
    for genes, alpha in [(HITS, "0.01"), ("G1\nG2\nG3", "0.2")]:
        small.fill("#genes", genes)
        small.fill("[name=alpha]", alpha)
        run(small)
        small.get_by_role("button", name="Edit the input").click()
    small.evaluate("history.go(-3)")
    small.get_by_text("40 genes").first.wait_for()
    small.get_by_role("button", name="Edit the input").click()
    assert (small.input_value("#genes"), small.input_value("[name=alpha]")) == (HITS, "0.01")


def test_cancel_answers_at_once_and_frees_the_server(small):
    small.fill("#genes", HITS)
    small.fill("[name=seed]", str(slow_work.ENDLESS))
    for _ in range(2):  # as many as the server has workers
        small.click("#run")
        small.get_by_text("Thinking…").wait_for()
        small.click("#cancel")
        small.get_by_text("Cancelled.").wait_for()
    small.fill("[name=seed]", "")
    assert run(small).endswith("4 more concepts")


def test_the_api_docs_need_nothing_from_outside_and_back_keeps_the_form(small):
    choose(small, "genes", "hits.txt", HITS)
    small.get_by_text("40 matched").wait_for()
    small.get_by_role("link", name="API").click()
    small.wait_for_selector(".opblock")
    assert "/api/analyses" in small.locator(".opblock-summary-path").all_text_contents()
    small.go_back()
    small.get_by_text("40 matched").wait_for()
    assert small.input_value("[name=ids]") == "as-is"


def menu(app, file, option):
    return app.locator(f"#reading:not(.stale) [data-file='{file}'] [data-option={option}]")


def lists_read(app):
    return app.locator("#reading:not(.stale) > p").first.inner_text()


def test_a_choice_belongs_to_its_file_and_goes_with_it(small):
    text = passing(30, 10).to_csv(index=False)
    for name in ("a.csv", "a.csv"):
        choose(small, "genes", name, text)
    menu(small, "a (2)", "p_column").select_option("pvalue")
    assert lists_read(small).endswith("a (10 genes), a (2) (30 genes)")
    small.reload()
    assert menu(small, "a (2)", "p_column").input_value() == "pvalue"
    run(small)
    record = json.loads(download(small, "run.json"))
    assert record["options"]["p_column"] == {"a": None, "a (2)": "pvalue"}

    small.get_by_role("button", name="Edit the input").click()
    small.locator("[data-files=genes]").get_by_role("button", name="Remove").last.click()
    choose(small, "genes", "b.csv", text)
    assert lists_read(small).endswith("a (10 genes), b (10 genes)")


def test_a_choice_for_pasted_text_does_not_outlive_it(small):
    table = passing(30, 10)
    small.fill("#genes", table.to_csv(index=False))
    menu(small, "pasted genes", "p_column").select_option("pvalue")
    assert lists_read(small) == "30 entries"
    small.fill("#genes", table.to_csv(index=False, sep="\t"))
    assert lists_read(small) == "10 entries"


def test_an_error_leaves_the_menus_that_mend_it(small):
    book = workbook(early=passing(30, 10), late=passing(40, 20))
    choose(small, "genes", "days.xlsx", book)
    small.locator("#reading .notice").get_by_role("button", name="Sheet").click()
    assert small.evaluate("document.activeElement.dataset.option") == "sheet"
    menu(small, "days", "sheet").select_option("late")
    assert lists_read(small) == "20 entries"
    menu(small, "days", "p_column").select_option("gene")
    assert "is not a number" in lists_read(small)
    menu(small, "days", "p_column").select_option("pvalue")
    assert lists_read(small) == "40 entries"
    menu(small, "days", "sheet").select_option("early")
    assert lists_read(small) == "10 entries"


def test_no_passing_row_is_not_blamed_on_the_identifiers(small):
    choose(small, "genes", "flat.csv", passing(30, 0).to_csv(index=False))
    menu(small, "flat", "p_column").wait_for()
    text = small.inner_text("#reading")
    assert "No row passes" in small.inner_text("#reading .notice")
    assert "left out" not in text and "recognised" not in text and "pathdistill rank" not in text
    small.get_by_role("button", name="Only the whole-table test").click()
    assert small.evaluate("document.activeElement.name") == "analyses"


def test_entries_are_mended_whatever_stands_around_them(app):
    app.fill("#genes", "# \U0001f9ec\n[\u201cP21\u201d, TP53, P21-ARC, MDM2, BAX, NOTAGENE]")
    app.get_by_role("button", name="Use CDKN1A").click()
    app.locator("#reading:not(.stale) .mend li", has_text="NOTAGENE").get_by_role("button").click()
    app.keyboard.type("DDB2")
    assert app.input_value("#genes").endswith(
        "[\u201cCDKN1A\u201d, TP53, P21-ARC, MDM2, BAX, DDB2]"
    )


def test_edit_the_input_can_be_undone_for_the_whole_form(small):
    small.fill("#genes", HITS)
    run(small)
    small.go_back()
    small.fill("#background", "G1\nG2")
    small.fill("[name=alpha]", "0.2")
    small.go_forward()
    small.get_by_role("button", name="Edit the input").click()
    assert small.input_value("[name=alpha]") == ""
    small.fill("[name=min_size]", "3")
    small.reload()
    undo = small.get_by_role("button", name="bring back the whole form")
    undo.click()
    assert [small.input_value(each) for each in ("#background", "[name=alpha]")] == [
        "G1\nG2",
        "0.2",
    ]
    undo.click()
    assert small.input_value("[name=min_size]") == "3"


def test_back_during_a_run_keeps_it_in_sight(small):
    small.fill("#genes", HITS)
    for seed in (slow_work.ENDLESS, slow_work.UNTIL_RELEASED):
        small.fill("[name=seed]", str(seed))
        small.click("#run")
        small.get_by_text("Thinking…").wait_for()
        small.go_back()
        small.wait_for_function("!location.hash.includes('analysis')")
        small.get_by_text("Thinking…").wait_for()
        if seed == slow_work.ENDLESS:
            small.click("#cancel")
            small.get_by_text("Cancelled.").wait_for()
    slow_work.release()
    small.get_by_role("button", name="Show the result").click()
    assert result(small)


def test_a_file_that_is_dropped_beside_a_card_goes_to_the_nearest(app):
    unfold(app)
    for field in ("genes", "background"):
        assert app.evaluate(DROP_BESIDE, field)
        assert app.inner_text(f"[data-files={field}] .tag").startswith("dropped.txt")


def test_the_ticked_collections_are_those_that_are_tested(app):
    def ticked():
        app.locator("#reading:not(.stale) .tag.matched").wait_for()
        return set(app.locator("#sources :checked").evaluate_all("all => all.map((b) => b.value)"))

    app.fill("#genes", "TP53 MDM2 BAX")
    assert "pid" in ticked()
    app.fill("#genes", "Trp53 Mdm2 Cdkn1a Bax Ccng1 Sesn2 Trp53inp1")
    usual = ticked()
    assert "pid" not in usual
    app.uncheck("#sources [value=go-bp]")
    app.check("#sources [value=go-mf]")
    assert ticked() == usual - {"go-bp"} | {"go-mf"}
    with app.expect_request("**/api/genes*") as sent:
        app.fill("[name=contrast]", "treated")
    assert sent.value.post_data_json["sources"] == ["-go-bp", "+go-mf"]


def test_regulons_and_the_contrast_have_controls(small):
    choose(small, "genes", "treated.csv", samples.result_table().data.decode())
    rows = "".join(f"Mine,{gene},1\n" for gene in samples.HITS)
    choose(small, "regulons", "regulons.csv", f"source,target,weight\n{rows}")
    small.fill("[name=contrast]", "drug against none")
    run(small)
    assert "drug against none" in small.inner_text("#report")
    assert b"Mine\t" in download(small, "causes.tsv")


def test_a_matrix_alone_gives_each_sample_its_scores(small):
    small.fill("#background", "")
    choose(small, "matrix", "matrix.tsv", samples.matrix().to_csv(sep="\t", index_label="gene"))
    small.get_by_text("in 12 samples").wait_for()
    run(small)
    assert b"case5" in download(small, "sample_scores.tsv")


def test_another_tools_terms_are_distilled(app):
    app.fill("#genes", "Term\tP-value\tGenes\nsugar\t1e-9\tA;B;C;D\nmore sugar\t1e-7\tA;B;C")
    app.get_by_text("2 enriched terms").wait_for()
    assert "sugar" in run(app)
