import io
import json
import socket
from functools import partial

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pathdistill
from pathdistill.cli.main import main
from pathdistill.files import data_folder
from pathdistill.reference.selection import Releases
from pathdistill.store import installed
from pathdistill.store.databases.catalogue import DATABASES
from pathdistill.store.species import HUMAN, MOUSE
from tests import samples

pytest_plugins = ["tests.mirror"]

GENES = installed.EXAMPLE.read_text().split()


@pytest.fixture
def data(mirror, capsys):
    """Runs a `data` command, checks its exit status and returns what it printed."""

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main(["data", *map(str, arguments)])
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed

    return run


def table(printed):
    return pd.read_csv(io.StringIO(printed.out), sep="\t", index_col=0)


def written(path, text):
    path.write_text(text)
    return path


def test_list_shows_dates_sizes_licences_and_age(data):
    listed = table(data("list"))
    assert list(listed.loc["pid"]) == ["pathways", "2022-01", 196, "CC BY 4.0", "embedded, old"]
    assert table(data("list", "--details")).loc["pid", "pin"] == installed.find("pid").release.pin


def test_list_says_when_the_package_has_overtaken_an_added_release(data, tmp_path):
    gmt = "A%WikiPathways_20200110%WP1%Homo sapiens\turl\t7157\n"
    data("add", "wikipathways", "--force", "--from", written(tmp_path / "old.gmt", gmt))
    assert "newer or fuller wikipathways" in data("list").err


def test_an_organism_is_added_exported_updated_and_removed(data, mirror):
    before = installed.names()
    for part in samples.organism():
        mirror.files |= part
    assert "--species bacillus-fictus" in data("add", "species", "--taxon", 1423).err
    assert "\tyaqA\tyaqB\t" in data("export", "bacillus-fictus.go-bp").out
    for part in samples.organism(version="12.5", size=55):
        mirror.files |= part
    assert "genes: 0 added, 5 removed" in data("update", "bacillus-fictus").err
    data("remove", "bacillus-fictus")
    assert installed.names() == before


def test_help_names_every_source(data):
    assert set(DATABASES) < set(data("add", "--help").out.split())


def test_redundancy(data, tmp_path):
    sets = "A\t\tTP53\tMDM2\nB\t\tmdm2\t7157\nC\t\tTP53\tMDM2\tFAS\nD\t\tFAS\nE\t\tFAS\tMYC\n"
    data("add", "mine", "--from", written(tmp_path / "sets.gmt", sets))
    counts = table(data("list", "--redundancy", "--sources", "mine")).loc["all"]
    assert counts.to_dict() == {"pathways": 5, "identical": 2, "subset": 3, "redundant": 3}


@pytest.mark.parametrize("name", ["kegg", "biocarta", "humancyc"])
def test_restricted_sources_need_a_yes_before_any_download(data, mirror, monkeypatch, name):
    samples.serve(mirror, name)
    assert "--accept-license" in data("add", name, status=2).err
    for answer, status in [("n\n", 2), ("y\n", 0)]:
        assert not mirror.requests
        monkeypatch.setattr("sys.stdin", keyboard := io.StringIO(answer))
        keyboard.isatty = lambda: True
        assert DATABASES[name].terms in data("add", name, status=status).err
    assert table(data("list")).loc[name, "licence"] == "Restricted"
    assert DATABASES[name].terms in data("export", name).err


def test_update_goes_on_past_a_failure_and_says_what_changed(data, mirror, tmp_path):
    samples.serve(mirror, "kegg")
    data("add", "kegg", "--accept-license")
    data("add", "mine", "--from", written(tmp_path / "mine.sif", "TP53 pp MDM2\n"))
    samples.serve(mirror, "kegg", edition=2, size=12)
    said = data("update", status=1).err
    assert "pathways: 2 added, 0 removed, 10 with other genes" in said
    failed = said.rpartition("left as they were: ")[2].strip(" .\n").split(", ")
    assert failed[:2] == ["genes", "mouse.genes"]
    others = {name.removeprefix("mouse.") for name in set(installed.names()) - set(failed)}
    assert others == {"kegg", "mine", "cell-types", "causes", "responses"}
    assert "kegg: unchanged" in data("update", "kegg").err
    assert "Earlier releases, kept for repeats: kegg@" in data("list").err


def test_a_site_that_cannot_be_reached_is_named(data):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        said = data("add", "biogrid", "--mirror", address, "--timeout", 0.2, status=1).err
    assert f"Cannot download {address}/downloads.thebiogrid.org" in said


def test_only_add_and_update_use_the_network(data, mirror, tmp_path):
    _, files = samples.site("string-physical")
    paths = [tmp_path / path.rpartition("/")[2] for path in files]
    for path, content in zip(paths, files.values(), strict=True):
        path.write_bytes(content)
    assert "11 pairs" in data("add", "string-physical", "--from", *paths, "--min-score", 0.4).err
    assert "10 pairs" in data("add", "mine", "--from", *paths).err
    data("list"), data("export", "mine"), data("remove", "mine")
    assert not mirror.requests


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("add kegs", "Choose from"),
        ("add hprd", "--from"),
        ("add pid --min-score 700", "no scores"),
        ("add pid --opt-in", "your own files"),
        ("add pid --mirror ftp://x", "http://"),
        ("add ../up --from {sets}", "cannot name"),
        ("add mine {sets}", "Put --from"),
        ("add mine --from {sets} {pairs}", "mix"),
        ("add mine --from {ragged}", "--kind"),
        ("add mine --from {pairs} --min-score 700", "STRING"),
        ("add mine --from {empty}", "empty"),
        ("add reactome --from {sets}", "Expected ReactomePathways"),
        ("add species", "Say which organism"),
        ("add species --taxon mouse", "built in"),
        ("add species --from {sets}", "protein.info file is missing"),
        ("add kegg --species 3702", "Install the organism first"),
        ("add pid --species mouse", "cannot be added for mouse"),
        ("restore {sets}", "not a whole release"),
        ("update cell-types", "cannot be downloaded"),
        ("update kegg", "not installed"),
        ("remove pid", "Nothing to remove"),
        ("export nothing", "No data set"),
        ("export pid -o {sets}/no/pid.gmt", "does not exist"),
    ],
)
def test_mistakes_are_explained(data, tmp_path, arguments, cause):
    files = {
        "sets": written(tmp_path / "sets.gmt", "A\tna\tTP53\n"),
        "pairs": written(tmp_path / "pairs.tsv", "TP53\tMDM2\n"),
        "ragged": written(tmp_path / "sets.txt", "A\t\tTP53\nB\t\tFAS\tMYC\nC\t\tFAS\n"),
        "empty": written(tmp_path / "empty.gmt", ""),
    }
    before = installed.names()
    assert cause in data(*(word.format(**files) for word in arguments.split()), status=2).err
    assert installed.names() == before


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("*.parquet", lambda content: b""),
        ("*.parquet", lambda content: content[:20] + bytes(200) + content[220:]),
        ("*.json", lambda content: content[:9]),
    ],
)
@pytest.mark.parametrize("cure", [("remove", "panther"), ("update", "panther")])
def test_a_damaged_file_is_listed_and_can_be_mended(data, mirror, pattern, damage, cure):
    samples.serve(mirror, "panther")
    data("add", "panther")
    [path] = (data_folder() / "panther").glob(pattern)
    path.write_bytes(damage(path.read_bytes()))
    assert list(table(data("list"))["status"]).count("damaged") == 1
    with pytest.raises(pathdistill.InputError, match="damaged"):
        pathdistill.enrich(GENES)
    data(*cure)
    assert "damaged" not in data("list").out


def test_own_sets_join_the_defaults_of_their_organism(data, tmp_path):
    for name, members in [("Human", "TP53\tMDM2"), ("m", "Trp53\tMdm2\tFas"), ("y", "YGL202W")]:
        data("add", name, "--from", written(tmp_path / "sets.gmt", f"A\tna\t{members}\n"))
    for species, own in [(HUMAN, {"human"}), (MOUSE, {"m"})]:
        defaults = {stored.release.name for stored in Releases([]).default_sources(species)}
        assert defaults & {"human", "m", "y"} == own
    said = data("add", "human", "--from", written(tmp_path / "n.sif", "A pp B\n"), status=2).err
    assert "another kind" in said


@pytest.mark.parametrize("name", ["pid.gmt", "pid.parquet"])
def test_an_export_replaces_a_file_only_by_force(data, tmp_path, name):
    target = written(tmp_path / name, "my own work")
    assert "--force" in data("export", "pid", "-o", target, status=2).err
    assert target.read_text() == "my own work"
    data("export", "pid", "-o", target, "--force")
    assert target.stat().st_size > 10_000


def test_regulons_are_added_exported_and_updated(data, tmp_path):
    rows = "tf;target;mor\nTP53;MDM2;1\nTP53;BIRC5;-0,5\nMYC;NPM1;1\n"
    said = data("add", "mine", "--from", written(tmp_path / "mine.csv", rows)).err
    assert "2 regulons" in said and "--regulons mine" in said
    exported = "source\ttarget\tweight\nMYC\tNPM1\t1.0\nTP53\tBIRC5\t-0.5\nTP53\tMDM2\t1.0\n"
    assert data("export", "mine").out == exported
    assert "unchanged" in data("add", "mine", "--from", written(tmp_path / "b.tsv", exported)).err
    changed = written(tmp_path / "c.tsv", exported.replace("-0.5", "0.5"))
    assert "1 with other genes or weights" in data("add", "mine", "--from", changed).err
    assert "\np53\tMDM2\t0." in data("export", "causes").out


def test_collectri_is_added_from_a_file(data, shared):
    said = data("add", "collectri", "--from", shared / "causes/collectri.tsv.gz").err
    assert "--regulons collectri" in said
    assert "\nTP53\tCDKN1A\t1.0\n" in data("export", "collectri").out


def test_an_export_gives_the_same_numbers(data, tmp_path):
    sets, pairs = tmp_path / "pid.gmt", tmp_path / "pairs.tsv.gz"
    data("export", "pid", "-o", sets), data("export", "string", "-o", pairs)
    assert data("export", "pid").out == sets.read_text()
    data("add", "sets", "--from", sets), data("add", "pairs", "--from", pairs)
    assert data("export", "sets").out == sets.read_text()
    references = [
        pathdistill.load_reference("pid"),
        pathdistill.load_reference(gmt=sets, network=pairs),
        pathdistill.load_reference("sets", network="pairs"),
        pathdistill.load_reference("pid", gmt=sets),
    ]
    # Themes also draw on the collections that are not tested, and those differ here.
    consolidate = partial(pathdistill.consolidate, method="enrichment")
    for analyse in (pathdistill.enrich, consolidate, pathdistill.network_enrich):
        first, *others = (analyse(GENES, reference=r) for r in references)
        sources = list(first.filter(like="source"))
        assert len(first)
        for other in others:
            assert_frame_equal(
                other.drop(columns=sources), first.drop(columns=sources), check_exact=True
            )


def test_added_sources_serve_every_analysis(data, mirror):
    for name in ("kegg", "panther", "biogrid"):
        samples.serve(mirror, name, size=30)
        data("add", name, "--accept-license")
    assert {"kegg", "panther"} < set(pathdistill.enrich(GENES)["source"])
    reference = pathdistill.load_reference("kegg,panther", network="biogrid")
    for method in ("enrichment", "weighted", "membership", "goslim", "ppi"):
        cut = {} if method in ("enrichment", "weighted") else {"clusters": 5}
        concepts = pathdistill.consolidate(GENES, method=method, reference=reference, **cut)
        assert set(concepts["source"]) == {"kegg", "panther"}
    assert set(pathdistill.network_enrich(GENES, reference=reference)["source"]) == {
        "kegg",
        "panther",
    }


def test_a_run_is_repeated_after_an_update_and_on_another_machine(data, mirror, tmp_path):
    for name in ("panther", "biogrid"):
        samples.serve(mirror, name)
        data("add", name)
        samples.serve(mirror, name, edition=2)
    first = pathdistill.run(
        installed.EXAMPLE, reference=pathdistill.load_reference("panther,pid", network="biogrid")
    )
    record = written(tmp_path / "run.json", json.dumps(first.record))
    pin = installed.find("panther").release.pin
    samples.serve(mirror, "genes", size=30)
    data("update", "panther", "biogrid", "genes", "--force")
    assert installed.find("panther").release.pin != pin

    def assert_repeats():
        again = pathdistill.repeat(record, genes=installed.EXAMPLE)
        assert again.record == first.record
        for name in ("enrichment", "concepts", "network"):
            assert_frame_equal(getattr(again, name), getattr(first, name), check_exact=True)

    assert_repeats()
    data("export", pin, "-o", tmp_path / "panther.parquet")
    data("remove", "panther")
    with pytest.raises(pathdistill.InputError, match=f"data export {pin}"):
        pathdistill.repeat(record, genes=installed.EXAMPLE)
    data("restore", tmp_path / "panther.parquet")
    assert "panther" not in installed.names() and pin in data("list").err
    assert_repeats()
    data("remove", pin)
    assert not (data_folder() / "panther").exists()
    data("add", "panther", "--from", tmp_path / "panther.parquet")
    assert installed.find("panther").release.pin == pin


def test_the_cisplatin_list_on_the_pooled_sources(data, shared):
    commons = "pathwaycommons/PathwayCommons12.All.hgnc.gmt.gz"
    files = {
        "reactome": "reactome/ReactomePathways.2025-09-02.gmt",
        "wikipathways": "wikipathways/wikipathways-20260610-gmt-Homo_sapiens.gmt",
        "kegg": "msigdb/c2.cp.kegg.v2023.1.Hs.symbols.head.gmt",
        "biocarta": "msigdb/c2.cp.biocarta.v2023.1.Hs.symbols.head.gmt",
        **dict.fromkeys(("pid", "humancyc", "panther"), commons),
    }
    for name, file in files.items():
        data("add", name, "--accept-license", "--from", shared / "upstream" / file)
    inputs = (
        shared / "distiller/cisplatin_gse8057.txt",
        shared / "distiller/hgu95av2_background.txt",
    )
    assert set(pathdistill.enrich(*inputs, paper=True)["source"]) == set(files)
    concepts = pathdistill.consolidate(*inputs, paper=True)
    assert "p53" in concepts["name"].iloc[0].lower()
    assert 10 <= concepts["concept"].max() < len(concepts) / 5
