"""One suite of faults over every parser of downloads."""

import errno
import gzip
import multiprocessing
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pyarrow.parquet as pq
import pytest

from pathdistill.files import data_folder
from pathdistill.store import installed
from pathdistill.store.databases.catalogue import DATABASES
from pathdistill.store.download import DownloadError
from pathdistill.store.installing import installer
from tests import samples

pytest_plugins = ["tests.mirror"]

ERROR_PAGE = b"<!DOCTYPE html>\n<html><body>Down for maintenance</body></html>\n"
# These share their code with another database.
TWINS = {"go-mf", "go-cc", "goslim", "humancyc", "panther", "biocarta", "string-physical"}


def _collectri(name, edition, genes, size, species):
    rows = [["source", "target", "weight", "resources", "references", "sign_decision"]]
    rows += [
        [f"TF{n}", gene["symbol"], (-1.0) ** place, "ExTRI;TRRUST", "10022128;10491298", "PMID"]
        for n in range(size)
        for place, gene in enumerate(genes[n : n + 6])
    ]
    return {}, {"zenodo.org/records/8192729/files/CollecTRI_regulons.csv": samples.text(rows, ",")}


samples._MAKERS["collectri"] = _collectri


@pytest.fixture(scope="module")
def first_editions(tmp_path_factory):
    return tmp_path_factory.mktemp("first-editions")


@pytest.fixture(params=[n for n, source in DATABASES.items() if source.locate and n not in TWINS])
def name(request, mirror, first_editions):
    """A source whose first edition is installed, while the mirror offers the second."""
    name = request.param
    if not (first_editions / name).exists():
        samples.serve(mirror, name)
        mirror.install(name, force=True)
        shutil.copytree(data_folder(), first_editions / name)
    shutil.copytree(first_editions / name, data_folder(), dirs_exist_ok=True)
    samples.serve(mirror, name, edition=2)
    return name


def data_files(name):
    return list(samples.site(name, edition=2)[1])


def installed_files():
    return {
        path: path.read_bytes()
        for path in data_folder().rglob("*")
        if path.is_file() and path.name != ".lock"
    }


@contextmanager
def refused(cause, error=DownloadError):
    before = installed_files()
    with pytest.raises(error, match=cause):
        yield
    assert installed_files() == before


def test_an_update_keeps_the_earlier_release(mirror, name):
    first = installed.find(name)
    outcome = mirror.install(name)
    assert outcome.release.size == 10
    assert outcome.release == installed.find(name).release != first.release
    assert outcome.previous == first.release
    assert "added" in outcome.changes
    assert outcome.release.address == " ".join(f"https://{path}" for path in data_files(name))
    assert installed.find(first.release.pin).read() == first.read()


def test_a_failed_transfer_is_refused(mirror, name):
    last = data_files(name)[-1]
    for fault, cause, tries in [
        (404, "404 Not Found", 1),
        (403, "403 Forbidden", 1),
        (500, "500 Internal Server Error", 2),
        ("cut", "cut off", 2),
    ]:
        mirror.requests.clear()
        mirror.fault = {last: fault}.get
        with refused(cause):
            mirror.install(name, retries=1)
        assert sum(request.path == f"/{last}" for request in mirror.requests) == tries


def test_a_stall_times_out(mirror, name):
    mirror.fault = lambda path: "stall"
    with refused("timed out"):
        mirror.install(name, timeout=0.05, retries=0)


def test_an_error_page_is_refused_wherever_it_comes(mirror, name):
    pages, files = samples.site(name, edition=2)
    for path in pages | files:
        mirror.files |= pages | files | {path: ERROR_PAGE}
        with refused("error page"):
            mirror.install(name)


def test_a_file_that_the_server_holds_in_part_is_refused(mirror, name):
    path = data_files(name)[0]
    whole = mirror.files[path]
    for part, cause in [(whole[:-25], "cut off"), (b"", "empty")]:
        mirror.files[path] = part
        with refused(cause):
            mirror.install(name)


def test_a_changed_layout_is_refused(mirror, name):
    for path in data_files(name):
        content = b"gene\tset\tweight\nTP53\tapoptosis\t1\n"
        mirror.files[path] = gzip.compress(content) if path.endswith(".gz") else content
    with refused("layout"):
        mirror.install(name)


def test_a_release_that_lost_most_of_its_content_is_refused(mirror, name):
    samples.serve(mirror, name, edition=2, size=4)
    with refused("lost most of its content"):
        mirror.install(name)


@pytest.mark.parametrize("name", ["reactome", "kegg"], indirect=True)
def test_a_full_disk_changes_nothing(mirror, name, monkeypatch):
    def fill_up(table, file, **options):
        file.write(b"PAR1")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(pq, "write_table", fill_up)
    with refused("No space", OSError):
        mirror.install(name)


def update_elsewhere(home, address, name, die_before_the_index):
    os.environ |= {"PATHDISTILL_HOME": str(home), "no_proxy": "127.0.0.1"}
    if die_before_the_index:
        installed._write_index = lambda *_: os._exit(9)
    with installer(mirror=address) as install:
        install.download(DATABASES[name])


@pytest.mark.parametrize("name", ["reactome"], indirect=True)
def test_a_kill_leaves_the_data_whole_and_the_next_update_works(mirror, name, home):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["pathdistill.store.installing", "pytest", "pandas"])
    before = installed.find(name).read()
    for while_storing in (False, True):
        mirror.fault = {}.get if while_storing else {data_files(name)[-1]: "stall"}.get
        update = processes.Process(
            target=update_elsewhere, args=(home, mirror.address, name, while_storing)
        )
        update.start()
        if not while_storing:
            assert mirror.stalling.wait(60)
            update.kill()
        update.join()
        assert abs(update.exitcode) == 9
        assert installed.find(name).read() == before
    assert mirror.install(name).changes
    assert {path.suffix for path in installed_files()} == {".parquet", ".json"}


@pytest.mark.parametrize("name", ["reactome", "kegg"], indirect=True)
def test_two_updates_at_once_take_turns(mirror, name):
    first = installed.find(name).path
    with ThreadPoolExecutor(2) as threads:
        outcomes = list(threads.map(mirror.install, [name, name]))
    assert sorted(bool(outcome.changes) for outcome in outcomes) == [False, True]
    assert installed.release_files(name)[:2] == [
        installed.find(outcomes[0].release.pin).path,
        first,
    ]
