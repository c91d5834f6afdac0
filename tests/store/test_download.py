import gzip
import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from pathdistill.store import download, installed
from pathdistill.store.databases.catalogue import DATABASES
from pathdistill.store.download import SECONDS_BETWEEN_CALLS, Client, DownloadError
from pathdistill.store.genes import GeneTable
from pathdistill.store.installing import installer
from pathdistill.store.species import MOUSE
from tests import samples

pytest_plugins = ["tests.mirror"]


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr("time.sleep", lambda seconds: seconds and slept.append(seconds))
    return slept


def test_a_passing_failure_is_retried_with_longer_waits(mirror, waits):
    samples.serve(mirror, "biogrid")
    faults = iter([503, "cut", 429])
    mirror.fault = lambda path: next(faults, None)
    assert mirror.install("biogrid").release.size == 10
    assert [later / earlier for earlier, later in pairwise(waits)] == [2, 2]


@pytest.mark.parametrize("status", [520, 522, 524])
def test_cloudflares_errors_are_retried(mirror, tmp_path, status):
    mirror.files["host/file"], faults = b"data", iter([status])
    mirror.fault = lambda path: next(faults, None)
    with Client(tmp_path, mirror.address) as client:
        assert client.fetch("https://host/file").read_bytes() == b"data"


@pytest.mark.parametrize(("later", "wait"), [(30, 30), (-30, 0.001), (9000, 60)])
@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_seconds_or_a_date(
    mirror, tmp_path, waits, monkeypatch, later, wait, as_date
):
    now = int(time.time())
    monkeypatch.setattr("time.time", lambda: now)
    mirror.headers["Retry-After"] = formatdate(now + later, usegmt=True) if as_date else later
    mirror.files["host/file"], faults = b"data", iter([429])
    mirror.fault = lambda path: next(faults, None)
    with Client(tmp_path, mirror.address) as client:
        client.fetch("https://host/file")
    assert waits == [wait]


@pytest.mark.parametrize(("ranges", "starts"), [(True, [0, 512, 768]), (False, [0, 512, 512])])
def test_a_cut_download_goes_on_where_it_stopped(mirror, tmp_path, ranges, starts):
    mirror.files["host/file"], faults = bytes(range(256)) * 4, iter(["cut", "cut"])
    mirror.serves_ranges, mirror.fault = ranges, lambda path: next(faults, None)
    with Client(tmp_path, mirror.address) as client:
        assert client.fetch("https://host/file").read_bytes() == mirror.files["host/file"]
    assert [request.start for request in mirror.requests] == starts


def test_a_file_that_changed_since_the_cut_is_taken_whole(mirror, tmp_path):
    def fault(path):
        is_first = len(mirror.requests) == 1
        mirror.files[path] = (b"a" if is_first else b"b") * 100
        return "cut" if is_first else None

    mirror.serves_ranges, mirror.fault = True, fault
    with Client(tmp_path, mirror.address) as client:
        assert client.fetch("https://host/file").read_bytes() == b"b" * 100


def test_text_of_no_stated_length_is_refused_since_a_cut_would_not_show(mirror):
    [path] = samples.serve(mirror, "biocarta")
    mirror.files[path] = b"".join(mirror.files[path].splitlines(keepends=True)[:-2])
    mirror.framing = "none"
    with pytest.raises(download.DownloadError, match="did not say how long"):
        mirror.install("biocarta")
    assert "biocarta" not in installed.names()


def test_chunks_and_packed_files_show_their_own_ends(mirror):
    samples.serve(mirror, "biocarta")
    mirror.framing = "chunks"
    assert mirror.install("biocarta").release.size == 10
    [path] = samples.serve(mirror, "orthologs")
    mirror.framing, whole = "none", mirror.files[path]
    mirror.files[path] = whole[:-8]
    with pytest.raises(download.DownloadError, match="cut off"):
        mirror.install("orthologs", force=True)
    mirror.files[path] = whole
    assert mirror.install("orthologs", force=True).release.size == 10


def test_kegg_is_called_less_than_three_times_a_second(mirror, monkeypatch, waits):
    monkeypatch.setattr(download, "SECONDS_BETWEEN_CALLS", SECONDS_BETWEEN_CALLS)
    monkeypatch.setattr(download.time, "monotonic", lambda: 100.0)
    samples.serve(mirror, "kegg")
    mirror.install("kegg")
    assert len(mirror.requests) == 2
    assert len(waits) == 1 and waits[0] > 1 / 3


def test_agent_progress_and_provenance(mirror):
    [path] = samples.serve(mirror, "biocarta")
    reports = []
    release = mirror.install("biocarta", progress=lambda *report: reports.append(report)).release
    assert all(r.agent.startswith("Mozilla/5.0 (compatible; pathdistill/") for r in mirror.requests)
    assert any(done == total == len(mirror.files[path]) for _, done, total in reports)
    assert (release.version, release.date) == ("2026.1", "2026-11-03")
    assert release.via == f"MSigDB, the mirror {mirror.address}"


def test_proxies_are_honoured(mirror, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", mirror.address)
    samples.serve(mirror, "biogrid")
    mirror.install("biogrid")
    assert [request.path for request in mirror.requests] == [f"{mirror.address}/{samples.BIOGRID}"]


def test_a_mirrors_password_is_neither_shown_nor_recorded(mirror, tmp_path):
    with Client(tmp_path, mirror.address.replace("//", "//me:secret@")) as client:
        assert client.mirror == mirror.address
        with pytest.raises(DownloadError, match=f"Cannot download {mirror.address}/host/file"):
            client.fetch("https://host/file")


def test_the_installed_release_is_not_downloaded_again_unless_its_cut_changes(mirror):
    samples.serve(mirror, "string-physical")
    assert mirror.install("string-physical").release.size == 10
    mirror.requests.clear()
    assert not mirror.install("string-physical").changes
    assert [request.path for request in mirror.requests] == [f"/{samples.STRING_VERSION}"]
    assert mirror.install("string-physical", 400).changes == "pairs: 1 added, 0 removed"
    samples.serve(mirror, "string-physical", edition=2)
    assert mirror.install("string-physical").release.min_score == 400


def test_go_annotations_go_up_and_negative_ones_nowhere(mirror):
    samples.serve(mirror, "goslim", size=4)
    mirror.install("goslim", force=True)
    assert [len(genes) for genes in installed.find("goslim").read()["genes"]] == [4, 3, 2, 1]


def test_new_gene_identifiers_keep_the_embedded_ones_and_gain_strings(mirror):
    samples.serve(mirror, "genes", size=30)
    genes = samples.example_genes()[1:31]
    renamed = genes[0] | {"symbol": "NEW1", "previous": [genes[0]["symbol"]]}
    mirror.files[samples.HGNC] = samples.hgnc_table([renamed, *genes[1:]])
    assert mirror.install("genes", force=True).changes.endswith("1 renamed")
    after = GeneTable(installed.find("genes"))
    for gene in (renamed, *genes[1:]):
        for identifier in (*gene["refseq"], *gene["transcript"], *gene["ensembl"]):
            assert after.symbols[after.find(identifier).rows[0]] == gene["symbol"]
    for identifier in ("ENST99999999999", "ENSP99999999999"):
        assert after.symbols[after.find(identifier).rows[0]] == "NEW1"


@pytest.mark.parametrize(
    "name", ["reactome", "wikipathways", "kegg", "hallmark", "go-cc", "string"]
)
def test_mouse_databases_come_from_their_makers_too(mirror, name):
    human = installed.release_files(name)
    samples.serve(mirror, f"mouse.{name}")
    release = mirror.install(f"mouse.{name}", force=True).release
    assert (release.name, release.source, release.taxon) == (f"mouse.{name}", name, 10090)
    table = installed.find(release.name).read().to_pydict()
    numbers = {
        *table.get("a", []),
        *table.get("b", []),
        *(gene for genes in table.get("genes", []) for gene in genes),
    }
    assert len(numbers) >= 10
    assert numbers <= {gene["number"] for gene in samples.example_genes(MOUSE)}
    assert installed.release_files(name) == human


def test_reactomes_hierarchy_passes_over_pathways_with_no_gene(mirror):
    samples.serve(mirror, "reactome", size=3)
    mirror.files[samples.RELATIONS] = b"R-HSA-1\tR-HSA-9\nR-HSA-9\tR-HSA-2\nR-HSA-2\tR-HSA-3\n"
    mirror.install("reactome", force=True)
    parents = installed.find("reactome").read()["parents"].to_pylist()
    assert parents == [[], ["R-HSA-1"], ["R-HSA-2"]]


@pytest.mark.parametrize(
    ("start", "species"), [("fruit fly", "fly"), ("c.elegans", "worm"), ("s.cerevisiae", "yeast")]
)
def test_hcops_file_of_one_species(home, tmp_path, start, species):
    columns = [f"{start}_{column}" for column in ("entrez_gene", "ensembl_gene", "symbol")]
    rows = [["hgnc_id", *columns, "support"], ["HGNC:11998", 1, "-", "p53", "OMA,NCBI"]]
    (path := tmp_path / "hcop.txt").write_bytes(samples.text(rows))
    with installer(force=True) as install:
        install.add_files(DATABASES["orthologs"], [path])
    assert installed.find("orthologs").read()["species"].to_pylist() == [species]


@pytest.mark.parametrize(("delimiter", "suffix"), [("\t", "tsv"), (",", "csv")])
def test_strings_filtered_links_with_each_pair_once(home, tmp_path, delimiter, suffix):
    info, links = samples.site("string")[1].values()
    rows = [line.split() for line in gzip.decompress(links).decode().splitlines()][:11]
    paths = tmp_path / "info.gz", tmp_path / f"9606.protein.links.v12.5.min900.onlyAB.{suffix}.gz"
    paths[0].write_bytes(info), paths[1].write_bytes(gzip.compress(samples.text(rows, delimiter)))
    with installer(force=True) as install:
        release = install.add_files(DATABASES["string"], paths).release
    assert (release.size, release.version, release.min_score) == (10, "12.5", 900)
