import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

import pathdistill
from pathdistill import InputError
from pathdistill.methods import tails
from pathdistill.methods.null import degree_classes
from tests import literal
from tests.cases import P53_TARGETS, genes, world


def tested(case, **options):
    """Our table, the literal score of any list in its order, and the genes that the null draws."""
    table = pathdistill.network_enrich(case.genes, **case.options, **options)
    neighbours = literal.neighbours_of(case.edges)
    sets = [case.sets[name] for name in table.pathway_id]
    scores = literal.walk_scores(sets, neighbours, options.get("restart", 0.5))
    return (
        table,
        scores,
        {gene: len(neighbours[gene]) for gene in sorted(case.background & neighbours.keys())},
    )


tested.__test__ = False


@given(st.integers(0, 10_000), st.sampled_from([0.05, 0.3, 0.5, 0.9, 1]))
def test_scores_equal_a_dense_solve(seed, restart):
    case = world(seed)
    table, scores, _ = tested(case, restart=restart)
    np.testing.assert_allclose(table.score, scores(case.genes), rtol=1e-6, atol=1e-16)


def test_scores_stay_precise_far_from_the_list():
    chain = genes(1, 16)
    edges, sets = list(itertools.pairwise(chain)), {gene: [gene] for gene in chain}
    table = pathdistill.network_enrich(["G1"], gmt=sets, network=edges, ids="as-is", min_size=1)
    scores = literal.walk_scores([{g} for g in table.pathway_id], literal.neighbours_of(edges), 0.5)
    np.testing.assert_allclose(table.score, scores(["G1"]), rtol=1e-4)


@pytest.mark.parametrize(("seed", "listed"), [(4, 1), (1, 3), (2, 4), (3, 14)])
def test_z_and_p_equal_full_enumeration(seed, listed):
    case = world(seed, size=22, pathways=8, listed=listed)
    table, scores, candidates = tested(case, null="uniform")
    size = len(case.genes & candidates.keys())
    null = np.array([scores(draw) for draw in itertools.combinations(candidates, size)])
    observed = scores(case.genes)
    np.testing.assert_allclose(table.z, (observed - null.mean(0)) / null.std(0), atol=1e-4)
    np.testing.assert_allclose(table.p_value, (null >= observed * (1 - 1e-6)).mean(0), atol=1e-3)


@pytest.mark.parametrize("null", ["degree", "uniform"])
@pytest.mark.parametrize("listed", [5, 25, 150, 450])
def test_z_and_p_against_a_large_simulation(null, listed):
    case = world(listed, size=700, listed=listed)
    table, scores, degrees = tested(case, null=null)
    names, by_gene = np.array(list(degrees)), np.array([scores([gene]) for gene in degrees])
    classes = degree_classes(np.array(list(degrees.values()))) * (null == "degree")
    rng, totals = np.random.default_rng(0), 0
    for label in set(classes):
        drawn = np.tile(np.isin(names[classes == label], list(case.genes)), (40_000, 1))
        totals += rng.permuted(drawn, axis=1) @ by_gene[classes == label]

    observed = scores(case.genes)
    np.testing.assert_allclose(table.z, (observed - totals.mean(0)) / totals.std(0), 0.03, 0.03)
    simulated = (totals >= observed).mean(0)
    np.testing.assert_allclose(table.p_value, simulated, rtol=0.12, atol=6e-4)


@pytest.mark.parametrize(
    "edges",
    [
        [("hub", gene) for gene in genes(1, 200)],
        list(itertools.combinations(genes(1, 200), 2)),
        list(zip(genes(1, 200)[::2], genes(1, 200)[1::2], strict=True)),
    ],
    ids=["star", "complete", "pairs"],
)
@pytest.mark.parametrize(("listed", "overlap"), [(10, 2), (50, 0), (50, 10), (50, 12), (180, 20)])
def test_on_regular_networks_the_tail_is_hypergeometric(edges, listed, overlap):
    chosen = genes(1, overlap) + genes(21, 20 + listed - overlap)
    options = {"gmt": {"A": genes(1, 20)}, "network": edges, "ids": "as-is"}
    table = pathdistill.network_enrich(chosen, genes(1, 200), **options)
    assert table.p_value[0] == pytest.approx(stats.hypergeom.sf(overlap - 1, 200, 20, listed), 0.35)


def test_z_is_close_to_the_papers_thousand_walks_on_the_real_network(reference):
    atlas = reference.load(None, None).atlas
    rng = np.random.default_rng(0)
    nodes = [atlas.symbols[gene] for gene in atlas.network.genes]
    seeds = np.zeros((len(nodes), 1001), dtype=np.float32)
    for column in seeds.T:
        column[rng.choice(len(nodes), 400, replace=False)] = 1
    adjacency = atlas.network.graph.matrix(np.float32)
    transition, walked = adjacency @ sparse.diags_array(1 / adjacency.sum(axis=0)), seeds
    for _ in range(10):
        walked = 0.5 * (transition @ walked + seeds)
    scores = atlas.pathway_nodes.matrix() @ walked
    sampled = (scores[:, 0] - scores[:, 1:].mean(1)) / np.maximum(scores[:, 1:].std(1), 1e-30)

    listed = [nodes[node] for node in np.flatnonzero(seeds[:, 0])]
    table = pathdistill.network_enrich(listed, nodes, reference=reference, null="uniform")
    sampled = pd.Series(sampled, atlas.labels["pathway_id"].to_pylist())[table.pathway_id]
    np.testing.assert_allclose(table.z, sampled, rtol=0.2, atol=0.15)


def test_random_lists_give_uniform_p_values(reference):
    rng = np.random.default_rng(0)
    coding = sorted(reference.load(None, None).matcher.protein_coding)
    lists = {str(n): rng.choice(coding, 100, replace=False).tolist() for n in range(20)}
    table = pathdistill.network_enrich(lists, reference=reference)
    assert 0.035 < (table.p_value < 0.05).mean() < 0.065
    assert 0.03 < (table.neighbour_p_value < 0.05).mean() < 0.065
    assert table.groupby("list").significant.any().sum() <= 3


@pytest.mark.parametrize("listed", [20, 400])
def test_pooling_the_degree_classes_moves_no_small_p_value(reference, monkeypatch, listed):
    symbols = sorted(reference.load(None, None).atlas.in_any_pathway)
    chosen = np.random.default_rng(0).choice(symbols, listed, replace=False).tolist()

    def p_values():
        table = pathdistill.network_enrich(chosen, reference=reference)
        return table.set_index("pathway_id").p_value

    pooled = p_values()
    monkeypatch.setattr(tails, "_FULLEST_TO_POOL", 0)
    exact = p_values()
    errors = (pooled / exact - 1).abs()
    assert errors[exact < 0.04].max() < 1e-6
    assert 0 < errors.quantile(0.98) < 0.03


def test_paper_settings_give_the_normal_tail_and_say_what_it_costs(reference):
    table = pathdistill.network_enrich(P53_TARGETS, reference=reference, paper=True)
    np.testing.assert_allclose(table.p_value, stats.norm.sf(table.z), rtol=1e-9, atol=1e-300)
    assert (table.significant == (table.z > 1.65)).all()
    assert "far too small" in " ".join(table.attrs["notes"])


def test_a_pathway_with_no_list_gene_is_found_explained_and_grouped():
    ring = genes(1, 300)
    edges = [*itertools.pairwise(ring), *itertools.product(["L1", "L2", "L3", "L4"], ["P1", "P2"])]
    sets = {"near": ["P1", "P2"], "half": ["P1"], "far": genes(1, 5), "absent": ["X1"]}
    inputs = ["L1", "L2", "L3", "L4", "X2"], [*ring, "L1", "L2", "L3", "L4", "P1", "P2", "X1", "X2"]
    options = {"gmt": sets, "network": edges, "ids": "as-is", "min_size": 1}
    table = pathdistill.network_enrich(*inputs, **options).set_index("pathway_id")
    assert table.significant.to_dict() == {"half": True, "near": True, "far": False}
    assert table.loc["near", ["overlap", "genes"]].tolist() == [0, "L1;L2;L3"]
    assert table.links["near"].startswith("L1 > P1, P2; L2 > P1, P2")
    assert table.p_value["far"] == 1
    notes = " ".join(table.attrs["notes"])
    assert "Not in the network (1): X2" in notes
    assert "left out 1 pathway" in notes
    grouped = pathdistill.network_enrich(*inputs, concepts=True, **options)
    assert grouped.concept.tolist() == [1, 1]
    assert set(grouped.concept_name) == {"near"}


def test_repeated_reversed_and_self_edges_change_nothing():
    case = world(5)
    messy = case._replace(edges=[*case.edges, *((b, a) for a, b in case.edges), ("G1", "G1")])
    pd.testing.assert_frame_equal(tested(case)[0], tested(messy)[0])


@pytest.mark.parametrize(
    ("edges", "message"),
    [([("G1", "G1")], "no edge"), ([("G4", "G5")], "shares no gene with the list")],
)
def test_a_network_that_cannot_be_used(edges, message):
    with pytest.raises(InputError, match=message):
        pathdistill.network_enrich(["G1"], gmt={"A": genes(1, 5)}, network=edges, ids="as-is")


def test_a_whole_pathway_as_the_list_is_far_out_but_finite(reference):
    members = pathdistill.run(P53_TARGETS, reference=reference).pathways.set_index("name").genes
    table = pathdistill.network_enrich(members["DNA Repair"].split(";"), reference=reference)
    assert table.name[0] == "DNA Repair"
    assert np.isfinite(table.log10_p).all()
    assert table.log10_p[0] < -300
    assert table.log10_p[:20].nunique() == table.score[:20].nunique()
    assert (table.p_value > 0).all()
