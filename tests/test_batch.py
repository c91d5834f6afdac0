import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest

import pathdistill
from pathdistill import InputError
from pathdistill.batch import workers
from pathdistill.memo import Memo
from tests.cases import world

CASE = world(0)
ANALYSES = {"enrichment": "enrich", "concepts": "consolidate", "network": "network_enrich"}


@pytest.fixture(scope="module")
def lists():
    rng, background = np.random.default_rng(0), sorted(CASE.background)
    drawn = {f"list {n}": rng.choice(background, 12, replace=False).tolist() for n in range(110)}
    return drawn | {"list 7": ["nowhere"], "list 60": sorted(CASE.genes)}


@pytest.fixture(scope="module")
def alone(lists, tmp_path_factory):
    return pathdistill.run_batch(
        lists, tmp_path_factory.mktemp("batch"), analyses=ANALYSES, **CASE.options
    )


def parts(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*")}


@pytest.mark.parametrize("table", ANALYSES)
def test_the_tables_are_those_of_the_library(lists, alone, table):
    expected = getattr(pathdistill, ANALYSES[table])(lists, **CASE.options)
    pd.testing.assert_frame_equal(alone.read(table), expected, check_exact=True)


def test_a_bad_list_is_reported_and_stops_nothing(alone):
    assert alone.problems["list"].tolist() == ["list 7"]
    assert "nowhere" in alone.problems.problem[0]
    assert len(alone.read("enrichment", list="list 109")) > 0


def test_local_workers_change_no_byte(lists, alone, tmp_path):
    pathdistill.run_batch(lists, tmp_path, analyses=ANALYSES, jobs=2, **CASE.options)
    assert parts(tmp_path) == parts(alone.folder)


def test_a_dask_cluster_changes_no_byte(lists, alone, tmp_path):
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        pathdistill.run_batch(
            lists, tmp_path, analyses=ANALYSES, executor=client.get_executor(), **CASE.options
        )
    assert parts(tmp_path) == parts(alone.folder)


def test_a_worker_that_lacks_the_job_is_sent_it(lists, alone, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_JOBS", Memo(0))
    with ThreadPoolExecutor(1) as pool:
        pathdistill.run_batch(lists, tmp_path, analyses=ANALYSES, executor=pool, **CASE.options)
    assert parts(tmp_path) == parts(alone.folder)


def test_a_killed_batch_resumes_where_it_stopped(lists, alone, tmp_path):
    script = (
        "import os, pathdistill\nfrom tests.cases import world\n"
        f"pathdistill.run_batch({lists!r}, {str(tmp_path)!r}, analyses={list(ANALYSES)!r}, "
        "**world(0).options, progress=lambda task, done, total: done == 50 and os._exit(9))"
    )
    root = Path(__file__).parents[1]
    assert subprocess.run([sys.executable, "-c", script], cwd=root).returncode == 9
    (tmp_path / "enrichment" / ".left-by-the-kill.partial").write_text("half")

    seen = []
    pathdistill.run_batch(
        lists,
        tmp_path,
        analyses=ANALYSES,
        progress=lambda task, done, _: seen.append(done),
        **CASE.options,
    )
    assert seen == [50, 100, 110]
    assert parts(tmp_path) == parts(alone.folder)


@pytest.mark.skipif(sys.platform == "win32", reason="an orphan cannot tell that it is one")
def test_workers_end_with_a_killed_batch(lists, tmp_path):
    script = (
        "import pathdistill\nfrom tests.cases import world\n"
        f"pathdistill.run_batch({lists!r}, {str(tmp_path)!r}, jobs=2, **world(0).options, "
        "progress=lambda task, done, total: done and input('working\\n'))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    batch = subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[1], **pipes)
    batch.stdout.readline()
    workers = psutil.Process(batch.pid).children()
    with pytest.raises(InputError, match="Another batch is writing"):
        pathdistill.run_batch(lists, tmp_path, **CASE.options)
    batch.kill()
    batch.wait()

    def alive(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 20  # idle workers would end by themselves after 30 seconds
    while any(map(alive, workers)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert len(workers) >= 2
    assert not any(map(alive, workers))


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "user"))
    pathdistill.run_batch({"a": CASE.genes}, "~/out", **CASE.options)
    assert [path.name for path in tmp_path.iterdir()] == ["user"]
    assert pathdistill.load_batch("~/out").read("enrichment")["list"].unique().tolist() == ["a"]


def test_a_folder_of_something_else_is_left_alone(lists, alone, tmp_path):
    with pytest.raises(InputError, match="other lists, options or data"):
        pathdistill.run_batch(lists, alone.folder, analyses=ANALYSES, alpha=0.1, **CASE.options)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        pathdistill.run_batch(lists, tmp_path, **CASE.options)


def test_a_batch_has_the_summary_of_run_when_it_is_asked_for(tmp_path):
    case = world(3)
    lists = {"a": sorted(case.genes), "b": sorted(case.genes)[5:]}
    result = pathdistill.run(lists, **case.options)
    batch = pathdistill.run_batch(lists, tmp_path, analyses="concepts,summary", **case.options)
    for name in ("summary", "members", "concepts"):
        pd.testing.assert_frame_equal(batch.read(name), getattr(result, name), check_dtype=False)


def test_a_batch_that_lost_a_part_is_unfinished_until_it_is_resumed(lists, alone, tmp_path):
    folder = shutil.copytree(alone.folder, tmp_path / "batch")
    (folder / "enrichment/part-000001.parquet").unlink()
    with pytest.raises(pathdistill.InputError, match="finish"):
        pathdistill.load_batch(folder)
    pathdistill.run_batch(lists, folder, analyses=ANALYSES, **CASE.options)
    assert parts(folder) == parts(alone.folder)
