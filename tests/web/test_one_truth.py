"""After the reader's changes, the app's screen and every download hold the same concepts."""

import io
import zipfile

import openpyxl
import pandas as pd

from tests.outputs import samples
from tests.outputs.browser import (
    choose_list,
    download,
    group_by,
    open_concept,
    open_tab,
    rename_concept,
)

LISTS = {"liver": samples.HITS, "lung": samples.HITS[:24]}


def on_screen(page):
    """The list, number, name and genes of every concept."""
    open_tab(page, "Concepts")
    concepts = []
    for name in LISTS:
        choose_list(page, name)
        for place in range(page.locator("details.concept").count()):
            concept = open_concept(page, place)
            genes = concept.locator(".disclosed > p > .genes").first.inner_text().split()
            number, title = (
                concept.locator(f"summary {s}").inner_text() for s in (".badge", "strong")
            )
            concepts.append((name, int(number), title, genes))
    return concepts


def shared_on_screen(page):
    open_tab(page, "Compare lists")
    page.wait_for_selector("[data-figure=comparison]")
    cells = page.locator("tbody td[data-title=Concept]").all_text_contents()
    return [cell.split(". ", 1)[1] for cell in cells]


def test_the_screen_the_workbook_the_gmt_and_the_report_agree(page, client, tmp_path):
    page.goto(str(client.base_url))
    page.wait_for_selector("#sources input")
    page.evaluate("document.querySelectorAll('form details').forEach((each) => each.open = true)")
    files = {f"{name}.txt": "\n".join(genes).encode() for name, genes in LISTS.items()}
    for field, given in {
        "genes": files,
        "gmt": {"sets.gmt": samples.gmt(samples.SETS).data},
    }.items():
        chosen = [{"name": n, "mimeType": "text/plain", "buffer": b} for n, b in given.items()]
        page.set_input_files(f"[data-files={field}] input[type=file]", chosen)
    page.fill("#background", "\n".join(samples.BACKGROUND))
    page.select_option("[name=ids]", "as-is")
    page.get_by_role("button", name="Run the analysis").click()

    open_tab(page, "Concepts")
    rename_concept(page, 0, "By theme")
    group_by(page, "Weighted")
    rename_concept(page, 0, "In the liver")
    open_concept(page, 1).get_by_label("Merge in").select_option(index=2)
    open_concept(page, 3).get_by_role("button", name="Drop").click()
    choose_list(page, "lung")
    rename_concept(page, 0, "In the lung")
    shown, shared = on_screen(page), shared_on_screen(page)
    assert [(n, len(genes)) for _, n, _, genes in shown] == [
        (1, 8),
        (2, 16),
        (4, 8),
        (1, 8),
        (2, 8),
        (3, 8),
    ]
    assert {"In the liver", "In the lung"} < set(shared)

    book = openpyxl.load_workbook(io.BytesIO(download(page, "results.xlsx")))
    summary, comparison = (
        pd.DataFrame(rows[1:], columns=rows[0])
        for rows in (list(book[name].values) for name in ("summary", "shared_concepts"))
    )
    rows = summary[["list", "concept", "concept_name", "concept_genes"]].to_numpy()
    assert [(*row[:3], row[3].split(";")) for row in rows] == shown
    assert comparison.drop_duplicates("concept")["concept_name"].tolist() == shared
    open_tab(page, "Methods")
    assert page.locator(".prose.methods").inner_text() == dict(book["about"].values)["Methods"]

    sets = [[f"{name}:concept_{number}", title, *genes] for name, number, title, genes in shown]
    gmt = download(page, "concepts.gmt")
    assert [line.split("\t") for line in gmt.decode().splitlines()] == sets
    archive = zipfile.ZipFile(io.BytesIO(download(page, "Everything (ZIP)")))
    assert archive.read("pathdistill-results/concepts.gmt") == gmt
    assert b"In the lung" in archive.read("pathdistill-results/figures/comparison.svg")

    reports = {
        "alone.html": download(page, "report.html"),
        "zipped.html": archive.read("pathdistill-results/report.html"),
    }
    for name, content in reports.items():
        (tmp_path / name).write_bytes(content)
        page.goto((tmp_path / name).as_uri())
        assert (on_screen(page), shared_on_screen(page)) == (shown, shared)
        assert download(page, "GMT") == gmt
        open_tab(page, "Concepts")
        group_by(page, "Themes")
        assert on_screen(page)[0][2] == "By theme"
