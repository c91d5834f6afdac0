"""The manual's examples run, its links lead somewhere, and it names every option and function."""

import re
from pathlib import Path

import pandas as pd
import pytest

import pathdistill
from pathdistill.cli.main import cli
from pathdistill.reference.cell_types import cell_types
from tests import manual
from tools import options_table

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def follow(page, languages=("sh", "python")):
    return manual.follow(ROOT / "docs" / page, languages)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_tutorial():
    left = follow("tutorial.md")
    result, slide = left["result"], left["slide"]
    assert result.causes.query("called").cause.tolist() == ["Androgen"]
    up, down = (result.summary[result.summary.direction == way] for way in ("up", "down"))
    assert "androgen" in up.concept_name.iloc[0].lower()
    assert up.concept_name.iloc[1] == "Response to amino acid starvation"
    assert {"ASNS", "CHAC1", "TRIB3", "DDIT3"} < set(up.concept_genes.iloc[1].split(";"))
    assert down.concept_name.tolist() == ["E2F targets", "Cytoplasmic ribosomal proteins"]
    assert "ribosom" not in slide.results()
    assert "NCAPD3" in slide.results() and "ATF4 targets" in slide.results()
    assert Path("concepts.pdf").read_bytes().startswith(b"%PDF")


def test_the_page_on_clusters(shared):
    Path("markers.csv").symlink_to(shared / "user-tables/seurat_findallmarkers.avg_log2FC.csv")
    called = follow("clusters.md")["result"].cell_types.set_index("list")
    assert called.cell_type["CD14+ Mono"] == "Monocyte" and "Platelet" in called.cell_type["DC"]
    assert f"{len(cell_types())} common types" in text("clusters.md")
    assert "<svg" in Path("clusters.svg").read_text(encoding="utf-8")


def test_the_page_on_a_screen(shared, capsys):
    Path("gene_summary.txt").symlink_to(shared / "more-user-tables/mageck_rra.mouse.txt.gz")
    follow("screen.md")
    printed = capsys.readouterr().out
    assert "Depleted" in printed and "No cause stands out" not in printed
    first = pd.read_table("screen/summary.tsv").query("concept == 1").set_index("direction")
    assert "interferon" in first.concept_name["up"] and "TNF" in first.concept_name["down"]
    assert first.test["down"] == "whole table"


def test_the_page_on_a_cohort(shared):
    samples = pd.read_table(shared / "counts/samples.tsv").query("matrix == 'tcga_luad'")
    samples = samples[samples.other.isin(samples.other.unique()[:8])]
    counts = pd.read_table(shared / "counts/tcga_luad.tsv.gz", index_col=0)
    counts[samples["sample"]].to_csv("counts.tsv", sep="\t")
    samples.rename(columns={"other": "patient"})[["sample", "group", "patient"]].to_csv(
        "samples.csv", index=False
    )
    left = follow("cohort.md")
    result, by_group = left["result"], left["growth"].groupby(samples.set_index("sample").group)
    assert by_group.median().idxmin() == "normal"
    assert result.summary.query("direction == 'down'").concept_name.str.contains("Alveolar").any()
    alone = pathdistill.load_result("cohort").sample_scores
    pd.testing.assert_frame_equal(alone, result.sample_scores)


def test_the_page_on_a_time_course(shared):
    Path("by_time.tsv").symlink_to(shared / "distiller/gse8057_de_by_time.tsv")
    p53 = follow("time-course.md")["strength"].loc["p53 targets"]
    assert p53["24h oxaliplatin"] < p53["6h oxaliplatin"] < p53["0h oxaliplatin"]


def test_the_python_page():
    assert set(follow("python.md")["table"].source) == {"reactome", "hallmark"}


def test_the_report_page():
    Path("genes.txt").write_bytes(pathdistill.store.installed.EXAMPLE.read_bytes())
    pathdistill.run("genes.txt").save("pathdistill-results")
    follow("report.md", ["python"])
    assert (
        Path("copy/report.html").read_bytes()
        == Path("pathdistill-results/report.html").read_bytes()
    )


def test_the_page_on_batches():
    left = follow("many-lists.md", ["python"])
    assert set(left["hits"]["list"]) == {"p53", "MCM"}
    assert left["batch"].problems["list"].tolist() == ["bad"]


def test_the_table_of_options_is_current():
    assert options_table.page() == text("commands.md"), "run python -m tools.options_table"


def test_every_command_option_and_function_is_described():
    pages = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for command in [*cli.commands.values(), *cli.commands["data"].commands.values()]:
        assert command.name in text("commands.md")
        for option in (
            name for each in command.params for name in each.opts if name.startswith("--")
        ):
            assert option in pages
    for name in pathdistill.__all__:
        assert f"`{name}" in text("python.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
