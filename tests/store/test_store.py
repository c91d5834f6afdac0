import datetime
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathdistill.errors import InputError
from pathdistill.files import data_folder
from pathdistill.reference.selection import Releases
from pathdistill.store import installed
from pathdistill.store.databases.catalogue import DATABASES
from pathdistill.store.release import content_checksum
from pathdistill.store.schemas import NO_GENE, GeneSet, network_table, pathway_table
from pathdistill.store.species import HUMAN

pytestmark = pytest.mark.usefixtures("home")


def keep(name, *genes):
    table = pathway_table([GeneSet("A", "A", "", genes)])
    with installed.changing():
        installed.keep([(DATABASES[name].release(table, "1", "2026-01", "", "", 0), table)])
    return installed.find(name)


def test_pins_find_the_embedded_the_earlier_and_the_current_release():
    releases = [installed.find("pid"), keep("pid", 5), keep("pid", 7)]
    assert installed.find("PID") == releases[-1]
    for stored in releases:
        assert (
            installed.find(stored.release.pin)
            == installed.find(f"pid@{stored.release.checksum}")
            == stored
        )


def test_removing_goes_back_one_release_or_to_the_embedded_one():
    embedded, first, second = installed.find("pid"), keep("pid", 5), keep("pid", 7)
    installed.remove(second.release.pin)
    assert installed.find("pid") == first
    with pytest.raises(InputError, match=r"not installed here.*data export"):
        installed.find(second.release.pin)
    keep("pid", 9)
    installed.remove("pid")
    assert installed.find("pid") == embedded
    assert not (data_folder() / "pid").exists()
    with pytest.raises(InputError, match="Nothing to remove"):
        installed.remove("pid")


def test_added_databases_join_the_defaults_unless_they_are_opt_in():
    keep("kegg", 5), keep("hallmark", 5)
    defaults = [stored.release.name for stored in Releases([]).default_sources(HUMAN)]
    assert {"kegg", "hallmark", "reactome", "responses"} < set(defaults)
    assert not {"go-mf", "causes"} & set(defaults)


@pytest.mark.parametrize(
    "name", ["", "..", "../data", "a/b", "pid@", "pid@12", "../x@0123456789ab"]
)
def test_bad_names_get_a_message(name):
    keep("pid", 5)
    for action in (installed.find, installed.remove):
        with pytest.raises(InputError):
            action(name)


def test_a_newer_format_asks_for_an_upgrade():
    index = keep("kegg", 5).path.with_name("releases.json")
    index.write_text('{"format": 2}')
    with pytest.raises(InputError, match="Upgrade"):
        installed.find("kegg")


@pytest.mark.parametrize(("days", "old"), [(0, False), (700, False), (770, True)])
def test_old_releases_are_marked(days, old):
    date = (datetime.date.today() - datetime.timedelta(days)).isoformat()
    for spelling in (date, date[:7]):
        assert replace(installed.find("pid").release, date=spelling).is_old is old


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6))))
def test_a_network_is_stored_the_same_whatever_the_order_of_its_pairs(pairs):
    a, b = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    table = network_table(a, b)
    expected = {tuple(sorted(pair)) for pair in pairs if NO_GENE not in pair and pair[0] != pair[1]}
    assert [(row["a"], row["b"]) for row in table.to_pylist()] == sorted(expected)
    assert content_checksum(table) == content_checksum(network_table(b[::-1] + a, a[::-1] + b))
