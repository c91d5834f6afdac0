import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathdistill import InputError
from pathdistill.outputs.files.folder import last_whole, write_folder

FIRST = {"a.tsv": "a1", "maps/b.txt": "b1", "stale.tsv": "s1", "run.json": "r1"}
SECOND = {"a.tsv": "a2", "maps/b.txt": "b2", "fresh.tsv": "f2", "run.json": "r2"}
RENAMES = 2 + len(FIRST) + len(SECOND)


def save(folder, texts):
    write_folder(folder, {n: lambda path, t=text: path.write_text(t) for n, text in texts.items()})


def visible(folder):
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return {name: (folder / name).read_text() for name in names if not name.startswith(".")}


@given(st.lists(st.dictionaries(st.sampled_from([*FIRST, *SECOND]), st.text("abc")), max_size=4))
def test_a_folder_holds_the_last_save_and_the_users_files(tmp_path_factory, saves):
    folder = tmp_path_factory.mktemp("folder")
    (folder / "notes.txt").write_text("mine")
    for texts in saves:
        save(folder, texts)
        assert visible(folder) == {**texts, "notes.txt": "mine"}


@pytest.mark.parametrize("name", ["a.tsv", "maps"])
def test_a_users_file_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=f"{name}, which pathdistill did not write"):
        save(tmp_path, FIRST)
    assert list(tmp_path.iterdir()) == [tmp_path / name]


@pytest.mark.parametrize("name", ["a.tsv", "stale.tsv", "fresh.tsv"])
def test_what_the_user_changed_or_added_is_kept(tmp_path, name):
    save(tmp_path, FIRST)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        save(tmp_path, SECOND)
    assert visible(tmp_path) == {**FIRST, name: "mine"}


def test_a_file_in_place_of_the_folder_is_refused(tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match="Cannot write to the folder"):
        save(tmp_path / "file", FIRST)


@pytest.mark.parametrize(("listing", "cause"), [("{", "damaged"), ('{"format": 99}', "newer")])
def test_an_unreadable_list_of_files_stops_a_save(tmp_path, listing, cause):
    save(tmp_path, FIRST)
    (tmp_path / ".pathdistill/files.json").write_text(listing)
    with pytest.raises(InputError, match=cause):
        save(tmp_path, SECOND)
    assert visible(tmp_path) == FIRST


def test_a_list_of_files_cannot_reach_outside_its_folder(tmp_path):
    save(tmp_path / "out", FIRST)
    (tmp_path / "mine").write_text(FIRST["a.tsv"])
    listing = tmp_path / "out/.pathdistill/files.json"
    fields = json.loads(listing.read_text())
    fields["files"]["../mine"] = fields["files"]["a.tsv"]
    listing.write_text(json.dumps(fields))
    save(tmp_path / "out", SECOND)
    assert (tmp_path / "mine").exists()


def test_a_full_disk_leaves_the_earlier_result(tmp_path):
    def fail(path):
        raise OSError("No space left on device")

    save(tmp_path, FIRST)
    with pytest.raises(OSError, match="No space"):
        write_folder(tmp_path, {"a.tsv": lambda path: path.write_text("a2"), "run.json": fail})
    assert visible(tmp_path) == FIRST


def stop_at_rename(number, stop):
    """A stand-in for Path.replace that calls `stop` at the given call."""
    calls, replace = iter(range(1000)), Path.replace
    return lambda source, target: stop() if next(calls) == number else replace(source, target)


@pytest.mark.parametrize("number", range(RENAMES))
def test_an_interrupted_save_is_undone(tmp_path, monkeypatch, number):
    def interrupt():
        raise KeyboardInterrupt

    save(tmp_path, FIRST)
    monkeypatch.setattr(Path, "replace", stop_at_rename(number, interrupt))
    with pytest.raises(KeyboardInterrupt):
        save(tmp_path, SECOND)
    assert visible(tmp_path) == FIRST


def die_while_saving(folder, number):
    Path.replace = stop_at_rename(int(number), lambda: os._exit(9))
    save(Path(folder), SECOND)


@pytest.mark.parametrize("number", [0, 3, 7, RENAMES - 1])
def test_a_killed_save_never_mixes_two_runs(tmp_path, number):
    save(tmp_path, FIRST)
    code = "import sys, tests.outputs.test_folder as t; t.die_while_saving(*sys.argv[1:])"
    command = [sys.executable, "-c", code, tmp_path, str(number)]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == 9

    left = visible(tmp_path)
    assert left.items() <= FIRST.items() or left.items() <= SECOND.items()
    assert "run.json" not in left or left in (FIRST, SECOND)
    assert {name: last_whole(tmp_path, name).read_text() for name in FIRST} == FIRST
    save(tmp_path, {"run.json": "r3"})
    assert visible(tmp_path) == {"run.json": "r3"}
