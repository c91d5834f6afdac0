import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pathdistill
from pathdistill.analysis.concepts.driver_themes import Drivers
from pathdistill.methods.arrays import Sets
from tests.analysis.test_themes import heads, name_of
from tests.cases import world

seeds = st.integers(0, 10_000)


@given(seeds)
def test_a_hit_goes_to_the_concept_that_gives_half_of_what_its_drivers_give(seed):
    rng = np.random.default_rng(seed)
    by_hit = [rng.choice(20, rng.integers(1, 8), replace=False) for _ in range(15)]
    weights = [rng.random(len(each)) for each in by_hit]
    concepts, gone = np.array_split(rng.permutation(20), 3), set(rng.choice(20, 3).tolist())
    order = rng.permutation(15)

    def holder(hit):
        given = dict(zip(by_hit[hit].tolist(), weights[hit], strict=True))
        sums = [sum(given.get(gene, 0) for gene in set(each) - gone) for each in concepts]
        return np.argmax(sums) if 2 * max(sums) >= sum(given.values()) else -1

    drivers = Drivers.weighted(Sets.of(by_hit, 20), np.concatenate(weights), None)
    found = drivers.take(order).without(np.array(list(gone))).holders(Sets.of(concepts, 20))
    assert found.tolist() == [holder(hit) for hit in order]


@given(seeds)
def test_network_concepts_share_no_gene_and_account_for_every_hit(seed):
    case = world(seed)
    options = case.options
    table = pathdistill.network_enrich(case.genes, concepts=True, **options)
    hits = pathdistill.network_enrich(case.genes, **options).query("significant")
    assert sorted(table.pathway_id) == sorted(hits.pathway_id)
    members = heads(table.query("concept > 0")).members.tolist()
    assert sum(map(len, members)) == len(set().union(*members))
    assert set().union(*members) <= case.genes
    assert set(table.query("concept == 0").concept_name) <= {""}


def test_the_network_finds_a_theme_that_the_list_lacks(shared, reference):
    path = shared / "more-user-tables/mageck_rra.mouse.txt.gz"
    table = pathdistill.network_enrich(path, concepts=True, reference=reference)
    assert "ras" in name_of(table.query("supports == 0"), "Nf1").split()


def test_a_whole_table_has_no_story_for_a_concept(shared, reference):
    path = shared / "more-user-tables/deseq2.airway-dexamethasone.csv.gz"
    table = pathdistill.rank_enrich(path, concepts=True, reference=reference)
    assert "hormone" in table.concept_name[0] and "KLF15" in table.concept_genes[0]
    assert set(table[table.name.str.contains("oncogenic pathways")].concept) == {0}
    raised = set().union(*heads(table.query("direction == 'up'")).members)
    assert "LMOD1" in raised and "PDE5A" not in raised  # both drive muscle contraction


@pytest.mark.parametrize("source", ["hallmark", "reactome"])
def test_one_source_alone_gives_a_whole_table_its_concepts(shared, source):
    path = shared / "targets/TCGA_LUAD.tsv.gz"
    table = pathdistill.rank_enrich(path, concepts=True, sources=[source])
    name = table.concept_name[0].lower()
    assert any(word in name for word in ("e2f", "g2/m", "cell cycle", "mitotic"))
