"""What each release stored keeps opening. The files in released/ were written by those versions."""

import json
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import pathdistill
from pathdistill import InputError
from tests.manual import follow

OWN = {"ids": "as-is", "sources": "toy-sets", "network": "toy-network"}
LISTS = [Path("inputs/a.txt"), Path("inputs/b.txt")]
ANALYSES = "genes,enrichment,concepts,network"
RELEASED = Path(__file__).parent / "released"


@pytest.fixture(params=["0.1.0", "0.2.0"])
def version(request, tmp_path, monkeypatch):
    folder = shutil.copytree(RELEASED / request.param, tmp_path / "copy")
    monkeypatch.chdir(folder)
    monkeypatch.setenv("PATHDISTILL_HOME", str(folder / "home"))
    return request.param


def stored_tables(folder):
    with zipfile.ZipFile(f"{folder}/result.pathdistill") as archive:
        names = json.loads(archive.read("index.json"))["tables"]
        return {name: pd.read_parquet(archive.open(f"{name}.parquet")) for name in names}


def assert_holds(table, stored):
    pd.testing.assert_frame_equal(table[stored.columns], stored, check_dtype=False, rtol=1e-4)


def test_added_sets_and_network_open(version):
    table = pathdistill.network_enrich("inputs/a.txt", **OWN)
    assert (len(table), table.name[0]) == (22, "Made-up set 1")


@pytest.mark.parametrize("folder", ["table", "lists"])
def test_a_saved_result_opens_whole_and_saves_again(version, folder):
    result = pathdistill.load_result(folder)
    result.save("again")
    for opened in (result, pathdistill.load_result("again")):
        for name, stored in stored_tables(folder).items():
            assert_holds(getattr(opened, name), stored)
    first = "Made-up set 1" if version == "0.1.0" else "My own name"
    assert result.concepts.concept_name[0] == result.summary.concept_name[0] == first
    assert first in result.figure("concepts").svg
    assert f"pathdistill {version}" in result.methods()
    assert result.regrouped("weighted").concepts.concept.max() >= 1
    owner = result.summary.get("list", [None])[0]
    assert result.renamed({1: "Newer"}, owner).concepts.concept_name[0] == "Newer"


@pytest.mark.parametrize("version", ["0.2.0"], indirect=True)
@pytest.mark.parametrize("folder", ["table", "lists", "embedded"])
def test_a_record_repeats_with_its_options_and_data_and_says_that_the_version_differs(
    version, folder
):
    again, record = (
        pathdistill.repeat(folder).record,
        json.loads(Path(folder, "run.json").read_text()),
    )
    assert record["options"].items() <= again["options"].items()
    pins = {each["name"]: each["pin"] for each in record["data"]}
    assert all(pins.get(each["name"], each["pin"]) == each["pin"] for each in again["data"])
    assert "run of pathdistill 0.2.0" in again["notes"][0]


@pytest.mark.parametrize("version", ["0.1.0"], indirect=True)
def test_a_record_that_lacks_some_settings_says_which_version_repeats_it(version):
    with pytest.raises(InputError, match=r"0\.1\.0.*Install that version"):
        pathdistill.repeat("table")


def test_a_batch_opens_but_does_not_go_on(version):
    stored = pd.read_parquet("batch/concepts")
    assert_holds(pathdistill.load_batch("batch").read("concepts"), stored)
    with pytest.raises(InputError, match="must not mix two versions"):
        pathdistill.run_batch(LISTS, "batch", analyses=ANALYSES, **OWN)
    assert_holds(pd.read_parquet("batch/concepts"), stored)


def test_the_examples_of_the_last_releases_manual_run_word_for_word(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = follow(RELEASED / "0.2.0/manual/tutorial.md")["result"]
    names = result.concepts.groupby("direction").concept_name.agg(" ".join)
    assert "p53 targets" in names["up"] and "replication" in names["down"].lower()
    assert Path("concepts.pdf").read_bytes().startswith(b"%PDF")
    assert Path("twofold/comparison.tsv").exists()
    table = follow(RELEASED / "0.2.0/manual/python.md")["table"]
    assert set(table.source) == {"reactome", "hallmark"}
