import pytest

from pathdistill.store import installed
from pathdistill.store.download import DownloadError
from pathdistill.store.release import StoredRelease
from tests import samples
from tools import embed, packages

pytest_plugins = ["tests.mirror"]


def test_the_reference_is_rebuilt_from_the_makers_sites_or_not_at_all(mirror, tmp_path):
    made_here = ("cell-types", "causes", "responses")
    names = [name for name in installed.names() if not name.endswith(made_here)]
    for name in names:
        samples.serve(mirror, name, size=30 if name.endswith("genes") else 10)
    listings = (samples.site(f"{start}wikipathways")[0] for start in ("", "mouse."))
    mirror.files[samples.WIKIPATHWAYS] = b"".join(page[samples.WIKIPATHWAYS] for page in listings)
    terms = mirror.files[samples.OBO].replace(b"biological_process", b"cellular_component", 1)
    mirror.files[samples.OBO] = terms.replace(b"biological_process", b"molecular_function", 1)
    arguments = ["--upstream", "--mirror", mirror.address, "--output", str(tmp_path / "data")]
    with pytest.raises(DownloadError, match="lost most"):
        embed.main(arguments)
    assert not (tmp_path / "data").exists()
    embed.main([*arguments, "--force"])
    rebuilt = {
        path.stem: StoredRelease.open(path).release for path in (tmp_path / "data").iterdir()
    }
    assert sorted(rebuilt) == names
    assert rebuilt["reactome"].version == "97"


def test_a_package_that_is_not_the_pinned_one_stops_the_tool(tmp_path):
    for line in packages.CHECKSUMS.read_text().splitlines():
        path = tmp_path / line.split()[1]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("something else")
    with pytest.raises(SystemExit, match="SHA-256"):
        packages.fetch(tmp_path)


def test_the_pinned_files_are_those_at_hand(shared, tmp_path):
    packages.gather(shared, tmp_path)
    (tmp_path / "goslim_generic.obo").write_text("something else")
    (tmp_path / "again").mkdir()
    with pytest.raises(SystemExit, match=r"goslim_generic\.obo is not the pinned file"):
        packages.gather(tmp_path, tmp_path / "again")
