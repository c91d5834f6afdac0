import json
import math
import re
import zipfile
from dataclasses import fields, replace

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from pathdistill import InputError, load_result
from pathdistill.outputs.files import workbook, xlsx
from tests.outputs import samples


def saved(result, folder):
    result.save(folder)
    return folder


def rows(path):
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()]


@pytest.mark.parametrize("kind", samples.KINDS)
def test_a_saved_result_opens_equal_and_rebuilds_its_report(tmp_path, kind):
    result = kind()
    opened = load_result(saved(result, tmp_path))
    assert opened.record == result.record == json.loads((tmp_path / "run.json").read_bytes())
    for name in {each.name for each in fields(result)} - {"record", "locations"}:
        if getattr(result, name) is None:
            assert getattr(opened, name) is None
        else:
            pd.testing.assert_frame_equal(
                getattr(opened, name), getattr(result, name), check_exact=True
            )
    assert opened.html().encode() == (tmp_path / "report.html").read_bytes()


def test_tables_are_written_at_full_precision(tmp_path):
    path = saved(samples.plain(), tmp_path) / "enrichment.tsv"
    written = pd.read_table(path, converters={"p_value": float})
    assert written["p_value"].tolist() == samples.plain().enrichment["p_value"].tolist()


def test_a_saved_table_holds_nothing_that_a_spreadsheet_would_run(tmp_path):
    written = pd.read_table(saved(samples.plain(), tmp_path) / "enrichment.tsv")
    assert f"'{samples.FORMULA}" in written["name"].tolist()


def test_saving_again_drops_the_tables_of_the_earlier_run(tmp_path):
    assert (saved(samples.many(), tmp_path) / "comparison.tsv").exists()
    assert not (saved(samples.plain(), tmp_path) / "comparison.tsv").exists()
    assert load_result(tmp_path).network is None


def test_a_missing_damaged_or_newer_result_is_named(tmp_path):
    with pytest.raises(InputError, match="not a saved result"):
        load_result(tmp_path)
    archive = saved(samples.plain(), tmp_path) / "result.pathdistill"
    whole = archive.read_bytes()
    middle = len(whole) // 2
    for damaged in (b"", whole[:middle], whole[:middle] + b"#" * 200 + whole[middle + 200 :]):
        archive.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            load_result(tmp_path)
    with zipfile.ZipFile(archive, "w") as newer:
        newer.writestr("index.json", '{"format": 99}')
    with pytest.raises(InputError, match="newer pathdistill"):
        load_result(tmp_path)


def test_the_workbook_keeps_text_as_text_and_numbers_as_numbers(tmp_path):
    sets = {**samples.SETS, "<r>a&b</r>": samples.genes(1, 5), "{=SUM(1)}": samples.genes(2, 7)}
    result = samples.run(sets=sets)
    book = openpyxl.load_workbook(saved(result, tmp_path) / "results.xlsx")
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n", "b"}
    header, *values = book["enrichment"].values
    table = pd.DataFrame(values, columns=header)
    assert set(table["pathway_id"].str.strip()) == set(sets)
    assert table["p_value"].tolist() == pytest.approx(
        result.enrichment["p_value"].tolist(), rel=1e-14, abs=0
    )
    assert "inf" in table["odds_ratio"].tolist()


CELLS = st.one_of(
    st.lists(
        st.text(st.characters(categories=["L", "N", "P", "S", "Zs"]) | st.sampled_from("_x41\n<&"))
    ),
    st.lists(st.floats()),
    st.lists(st.integers(-(2**50), 2**50)),
    st.lists(st.booleans()),
)


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
@given(CELLS.filter(len))
@example(["_x0041_", " padded ", "]]>", "", "=A1"])
def test_any_column_reads_back_from_a_workbook(tmp_path_factory, values):
    path = tmp_path_factory.mktemp("book") / "book.xlsx"
    table = pa.table({"value": values, "row": range(len(values))})
    xlsx.write_xlsx([xlsx.Sheet("cells", table, [10, 10], [xlsx.PLAIN] * 2)], path)
    _, *rows = CalamineWorkbook.from_path(path).get_sheet_by_name("cells").to_python()
    expected = ["" if v != v else str(v) if v in (math.inf, -math.inf) else v for v in values]
    assert rows == [[value, row] for row, value in enumerate(expected)]


def test_a_workbook_holds_no_cell_that_excel_refuses(tmp_path):
    table = pa.table({"text": ["a\x00b\x1b", "G;" * 20_000]})
    xlsx.write_xlsx([xlsx.Sheet("cells", table, [10], [xlsx.PLAIN])], tmp_path / "book.xlsx")
    _, (controls,), (long,) = openpyxl.load_workbook(tmp_path / "book.xlsx")["cells"].values
    assert (controls, len(long), long[-1]) == ("a b ", 32_767, "…")


def test_a_shortened_sheet_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_TESTS_IN_FULL", 5)
    book = openpyxl.load_workbook(saved(samples.plain(), tmp_path) / "results.xlsx")
    assert book["enrichment"].max_row - 1 == samples.plain().enrichment["significant"].sum() == 6
    assert "enrichment.tsv has all 7" in dict(book["about"].values)["enrichment"]


def test_concepts_and_clusters_are_gene_sets(tmp_path):
    saved(samples.plain(), tmp_path)
    concepts = rows(tmp_path / "concepts.gmt")
    assert [row[0] for row in concepts] == [f"concept_{number}" for number in range(1, 6)]
    assert {row[1]: row[2:] for row in concepts}[samples.FORMULA] == samples.genes(1, 8)
    clusters = {frozenset(row[2:]) for row in rows(tmp_path / "clusters.gmt")}
    assert clusters == set(map(frozenset, samples.SETS.values()))


def test_enrichment_map_files_agree_with_each_other(tmp_path):
    result = samples.run(sets={"abc": samples.genes(1, 10), "ABC": samples.genes(11, 20)})
    folder = saved(result, tmp_path) / "enrichmentmap"
    sets = {row[0].upper(): set(row[2:]) for row in rows(folder / "pathways.gmt")}
    _, *hits = rows(folder / "enrichment.gem.txt")
    assert len(sets) == len(hits) == 2
    for (id_, _, p, q, phenotype, genes), row in zip(
        hits, result.enrichment.itertuples(), strict=True
    ):
        assert (float(p), float(q), phenotype) == (row.p_value, row.q_value, "+1")
        assert set(genes.split(",")) < sets[id_]


def test_enrichment_map_cannot_mistake_an_export_for_another_kind_of_file(tmp_path):
    lists = {"Classical monocytes": samples.HITS, "Top-ranked, expressed": samples.HITS[:20]}
    names = [
        path.name
        for number, result in enumerate([samples.run(lists), samples.directed()])
        for path in (saved(result, tmp_path / str(number)) / "enrichmentmap").iterdir()
    ]
    assert {"1_Cla-ssical-monocytes_enrichment.gem.txt", "whole-table.gem.txt"} < set(names)
    assert not re.search("class|rank|expr", " ".join(names), re.IGNORECASE)


def test_enrichment_map_is_told_which_lists_are_lowered(tmp_path):
    folder = saved(samples.directed(), tmp_path) / "enrichmentmap"
    files = sorted(folder.glob("*enrichment.gem.txt"))
    assert [{row[4] for row in rows(path)[1:]} for path in files] == [{"+1"}, {"-1"}]


def test_enrichment_map_is_not_told_that_a_pathway_with_no_direction_is_raised(tmp_path):
    result = samples.directed()
    folder = saved(replace(result, rank=result.rank.assign(direction="")), tmp_path)
    assert {row[4] for row in rows(folder / "enrichmentmap/whole-table.gem.txt")[1:]} == {"0"}


def test_exports_follow_a_new_name(tmp_path):
    folder = saved(samples.plain().renamed({2: "My name"}), tmp_path)
    assert rows(folder / "concepts.gmt")[1][:2] == ["concept_2", "My name"]
    sheet = openpyxl.load_workbook(folder / "results.xlsx")["concepts"]
    assert "My name" in {cell for row in sheet.values for cell in row}


def test_enrichment_map_header_is_that_of_gprofiler(tmp_path, shared):
    ours = saved(samples.plain(), tmp_path) / "enrichmentmap/enrichment.gem.txt"
    assert rows(ours)[0] == rows(shared / "tool-outputs/gprofiler.gem.txt")[0]


def test_the_methods_paragraph_states_this_run():
    result = samples.example()
    text = result.methods()
    for release in result.record["data"]:
        if release["kind"] in ("pathways", "network", "genes"):
            assert release["date"] in text
            assert release["citation"] in text
    assert f"background of {result.record['background']['size']:,} genes" in text
    other = samples.run(paper=True, method="membership", clusters=3).methods()
    assert "p ≤ 0.05" in other
    assert "linkage, cut into 3 clusters" in other
    assert "NetPEA" not in other


def test_what_is_shown_to_others_names_no_folder(tmp_path):
    background = tmp_path / "private" / "measured.txt"
    background.parent.mkdir()
    background.write_text("\n".join(samples.BACKGROUND))
    text = samples.run(background=background).methods()
    assert "measured.txt" in text
    assert "private" not in text


def test_a_notebook_shows_the_concepts_as_text():
    html = samples.plain()._repr_html_()
    assert "&lt;script&gt;" in html
    assert "<script" not in html
    assert repr(samples.plain()) == "<Result: 40 genes; 6 of 7 pathways at q ≤ 0.05; 5 concepts>"
