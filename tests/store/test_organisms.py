"""An organism that is added from STRING's files works like a built-in one."""

import gzip

import pytest

import pathdistill
from pathdistill.errors import InputError
from pathdistill.store import installed
from pathdistill.store.download import DownloadError
from pathdistill.store.installing import installer, updatable
from tests import samples

pytest_plugins = ["tests.mirror"]

OPERON = ["yaqA", "yaqB", "yaqC", "yaqD", "yaqE", "ybqA"]
NAMES = ["go-bp", "uniprot-keywords", "goslim", "string", "genes"]


@pytest.fixture
def add(mirror):
    def add(wanted="1423", min_score=None, **edition):
        pages, files = samples.organism(**edition)
        mirror.files = pages | files | mirror.files | pages
        with installer(mirror=mirror.address) as install:
            return install.add_species(wanted, min_score=min_score)

    return add


@pytest.mark.parametrize("wanted", ["1423", "Bacillus fictus X1", "bacillus fictus"])
def test_it_is_found_by_taxon_or_name(add, wanted):
    assert [each.release.name for each in add(wanted)] == [f"bacillus-fictus.{n}" for n in NAMES]
    assert installed.usable_species()[:3] == ["human", "mouse", "bacillus-fictus"]
    assert installed.find_species(wanted).taxon == 1423


@pytest.mark.parametrize(
    ("wanted", "cause"), [("Vibrio a", "7 for Vibrio a K1; 8 for"), ("99", "no organism '99'")]
)
def test_an_unclear_name_is_refused(add, wanted, cause):
    with pytest.raises(InputError, match=cause):
        add(wanted)


def test_every_kind_of_identifier_selects_it(add):
    with pytest.raises(InputError, match="data add species --taxon"):
        pathdistill.enrich(OPERON)
    add()
    reference = pathdistill.load_reference()
    for spelling in ("LOC_{:04}", "1423.LOC_{:04}", "9000000{:02}", "Q9ZZ{:02}", "old{}x", None):
        entries = [spelling.format(n) for n in range(6)] if spelling else OPERON
        best = pathdistill.enrich(entries, reference=reference).iloc[0]
        assert (best["name"], best.source, best.genes) == ("Translation", "go-bp", ";".join(OPERON))
    data = reference.load(species="1423")
    assert not any(m.genes for m in data.matcher.match(["1.1.1.3", "77"], data.species))
    assert data.gene_ids(["yaqA"]) == ["1423.LOC_0000"]


def test_a_run_records_its_data_and_repeats(add, tmp_path):
    add()
    (path := tmp_path / "genes.txt").write_text("\n".join(OPERON))
    result = pathdistill.run(path, sources="uniprot-keywords")
    assert result.network["name"][0] == "Translation"
    assert {each["species"] for each in result.record["data"]} == {"bacillus-fictus"}
    result.save(tmp_path / "out")
    add(version="12.5", size=50)
    assert pathdistill.repeat(tmp_path / "out").enrichment.equals(result.enrichment)
    with pytest.raises(InputError, match="holds human genes"):
        pathdistill.enrich(OPERON, sources="pid")
    with pytest.raises(InputError, match="No orthologs"):
        pathdistill.enrich(OPERON, species="1423", orthologs=True)


def test_an_update_keeps_the_cut_and_skips_a_current_release(add, mirror):
    assert add(min_score=400)[-2].release.size == 118
    assert [each.name for each in updatable(["1423"])] == ["bacillus-fictus"]
    mirror.requests.clear()
    assert not any(each.changes for each in add())
    assert len(mirror.requests) == 1
    assert add(version="12.5")[-2].release.min_score == 400


@pytest.mark.parametrize("kind", ["info", "aliases", "enrichment.terms", "links"])
def test_a_bad_file_installs_nothing(add, mirror, kind):
    before, path = installed.names(), samples.string_path(f"protein.{kind}", "12.0", 1423)
    whole, other = samples.organism()[1][path], samples.organism(7)[1][path.replace("1423", "7")]
    for content in (whole[:-25], other, gzip.compress(b"a\tb\n1\t2\n")):
        mirror.files[path] = content
        with pytest.raises(DownloadError, match=r"Refused|taxon 7"):
            add()
        assert installed.names() == before


def test_removing_it_removes_all_its_data(add):
    before = installed.names()
    add()
    for name in installed.added_for("bacillus-fictus"):
        installed.remove(name)
    assert installed.names() == before


def test_e_coli_in_low_oxygen(home, shared):
    with installer() as install:
        install.add_species("511145", sorted((shared / "upstream/string/ecoli").iterdir()))
    table = shared / "more-user-tables/deseq2.ecoli-low-oxygen.tsv.gz"
    reference = pathdistill.load_reference()
    for analyse in (pathdistill.enrich, pathdistill.network_enrich):
        found = analyse(table, direction="down", reference=reference).query("significant")
        assert "Aerobic respiration" in set(found["name"])
    matcher = reference.load(species="E. coli").matcher
    entries = ["b0002", "P00561", "945803", "NP_414543.1", "thrA1", "THRA", "511145.b0002"]
    assert {match.genes for match in matcher.match(entries, "ecoli")} == {("thrA",)}
