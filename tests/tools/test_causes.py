import numpy as np
import pytest

from pathdistill.store import installed
from pathdistill.store.databases.files import File
from pathdistill.store.genes import GeneTable
from pathdistill.store.schemas import GeneNumbering, pathway_table
from tools import causes


@pytest.fixture(scope="module")
def built(shared):
    files = [
        File(shared / "embeddable/msigdb.cgp.v2023.1.tsv.gz"),
        File(shared / "embeddable/progeny.top1000.tsv.gz"),
    ]
    numbering = GeneNumbering(GeneTable(installed.find("genes")))
    hallmark = {r["pathway_id"]: r["genes"] for r in installed.find("hallmark").read().to_pylist()}
    ballots, listings = causes.ballots(*files, hallmark, numbering)
    return ballots, causes.footprints(ballots, listings, numbering.genes)


def test_the_embedded_footprints_are_what_the_table_gives(built):
    assert causes.footprint_table(built[1]) == installed.find("causes").read()
    assert pathway_table(causes.responses(built[1])) == installed.find("responses").read()


def test_no_set_has_the_opposite_sign_to_the_rest_of_its_cause(built):
    ballots, footprints = built
    for cause, votes, _ in footprints:
        for name, sign in causes.signed_sets(cause, ballots):
            own = {gene: sign * vote for gene, vote in ballots[name].items()}
            others = np.array([vote * (votes[gene] - vote) for gene, vote in own.items()])
            assert (others < -1e-9).sum() <= (others > 1e-9).sum() + 3, name
