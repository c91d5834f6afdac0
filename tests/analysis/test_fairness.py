"""Ways in which real experiments mislead. Under the default options, none may give a finding."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from scipy import stats

import pathdistill
from pathdistill.analysis.experiment.typical import typical_levels
from pathdistill.inputs.query import Upload
from tests import literal
from tests.cases import genes, world

AIRWAY = "more-user-tables/deseq2.airway-dexamethasone.csv.gz"


def notes(table):
    return " ".join(table.attrs["notes"])


def found(table):
    return set(table.pathway_id[table.significant])


def result_table(names, z, **more):
    p = 2 * stats.norm.sf(np.abs(z))
    columns = {"gene": names, "log2FoldChange": z / 4, "stat": z, "pvalue": p}
    return pd.DataFrame(columns | {"padj": stats.false_discovery_control(p)} | more)


@pytest.fixture(scope="module")
def biased():
    """Later genes are better measured and so change more. Only the set "real" has a reason to."""
    rng, names = np.random.default_rng(2), np.array(genes(1, 4000))
    sets = {f"high{n}": rng.choice(names[3000:], 150, False).tolist() for n in range(8)}
    sets["real"] = rng.choice(names, 60, False).tolist()
    spreads = np.interp(range(4000), [1000, 2500], [1, 4])  # power levels off, as in RNA-seq
    z = rng.normal(size=4000) * spreads + 6 * np.isin(names, sets["real"])
    edges = rng.choice(names, (12_000, 2)).tolist()
    reference = pathdistill.load_reference(gmt=sets, network=edges, ids="as-is")
    return result_table(names, z, baseMean=np.arange(4000.0) + 1), reference


@pytest.mark.parametrize("test", ["enrich", "network_enrich", "rank_enrich"])
def test_well_measured_genes_are_no_finding(biased, test):
    table, reference = biased
    test = getattr(pathdistill, test)
    fair = test(table, reference=reference)
    assert found(fair) == {"real"}
    assert len(found(test(table, reference=reference, abundance_column="none"))) > 5


def test_the_paper_keeps_fishers_test_and_the_text_says_which_was_used(biased):
    table, reference = biased
    plain = pathdistill.enrich(table, reference=reference, paper=True)
    counts = plain.overlap - 1, plain.background_size, plain["size"], plain.list_size
    np.testing.assert_allclose(plain.p_value, stats.hypergeom.sf(*counts))
    assert (
        "classes of abundance (baseMean)" in pathdistill.run(table, reference=reference).methods()
    )


def test_typical_levels_stand_in_only_where_the_table_follows_them(reference):
    coding = sorted(reference.load().matcher.protein_coding)[::5]
    names = np.array(coding)[np.argsort(typical_levels(pa.array(coding)), kind="stable")]
    rng = np.random.default_rng(0)
    sets = {f"high{n}": rng.choice(names[-900:], 150, False).tolist() for n in range(8)}
    options, noise = {"gmt": sets, "ids": "as-is"}, rng.normal(size=len(names))
    table = result_table(names, noise * np.linspace(1, 2, len(names)) ** 2)
    assert not found(pathdistill.enrich(table, **options))
    assert len(found(pathdistill.enrich(table, abundance_column="none", **options))) > 5
    even = result_table(names, 2 * noise)
    plain = pathdistill.enrich(even, abundance_column="none", **options)
    pd.testing.assert_frame_equal(pathdistill.enrich(even, **options), plain)
    mouse, human, p53, silent = typical_levels(pa.array(["Actb", "ACTB", "TP53", "OR2T4"]))
    assert mouse == human > p53 > silent


def test_the_airway_table_shuffled_within_abundance_has_no_hit(shared, reference):
    table = pd.read_csv(shared / AIRWAY).sort_values("baseMean", ignore_index=True)
    order = np.lexsort([np.random.default_rng(0).random(len(table)), table.index // 50])
    table["gene_id"] = table.gene_id.to_numpy()[order]
    result = pathdistill.run(table, reference=reference)
    assert not found(result.enrichment) | found(result.network) | found(result.rank)
    assert len(found(pathdistill.enrich(table, reference=reference, abundance_column="none"))) > 20


def test_the_ends_of_a_ranking_claim_nothing_that_its_test_does_not(reference):
    """The cell cycle's genes move together in any experiment, as far as they do here."""
    atlas, rng = reference.load().atlas, np.random.default_rng(0)
    row = atlas.labels["name"].to_pylist().index("Cell Cycle Checkpoints")
    names = sorted(reference.load().matcher.protein_coding)
    scores = pd.Series(rng.normal(size=len(names)), names)
    scores += 0.6 * scores.index.isin([atlas.symbols[gene] for gene in atlas.pathways[row]])
    assert found(pathdistill.enrich(scores.nlargest(500).index.tolist(), reference=reference))
    ranking = Upload("t.rnk", scores.to_csv(sep="\t", header=False).encode())
    result = pathdistill.run(ranking, reference=reference)
    assert not found(result.rank) | found(result.enrichment) | found(result.network)
    assert result.summary.empty


CASE = world(7, size=1200, pathways=25)
GENES = sorted(CASE.background)
OPTIONS = {"reference": CASE.options["reference"], "permutations": 200}


def changed(values, sheet):
    table = pathdistill.run(matrix=values, groups=sheet, **OPTIONS).differential
    return table.set_index("gene").sort_index()


@pytest.mark.parametrize("name", ["patient_code", "donor_name", "cell_line", "plate", "xyz"])
def test_copies_of_one_subject_count_once_whatever_their_column_is_called(name):
    rng = np.random.default_rng(0)
    subjects = rng.normal(8, 1, (len(GENES), 6))
    values = pd.DataFrame(np.repeat(subjects, 3, 1) + rng.normal(0, 0.2, (len(GENES), 18)), GENES)
    columns = {"group": np.repeat(["control", "case"], 9), name: np.repeat(list("ABCDEF"), 3)}
    values, sheet = values.add_prefix("s"), pd.DataFrame(columns).rename(index="s{}".format)
    assert (changed(values, sheet[["group"]]).padj <= 0.05).sum() > 100
    assert (changed(values, sheet).padj <= 0.05).sum() == 0


def test_an_archives_bookkeeping_changes_nothing():
    rng = np.random.default_rng(0)
    values = pd.DataFrame(rng.normal(8, 0.5, (len(GENES), 8)), GENES).add_prefix("SRR")
    values.iloc[:200, 4:] += 1.5
    plain = pd.DataFrame({"treatment": np.repeat(["control", "drug"], 4)}, values.columns)
    sheet = plain.assign(
        Bases=rng.integers(10**9, 3 * 10**9, 8),
        Bytes=rng.integers(10**8, 10**9, 8),
        AvgSpotLen=rng.integers(98, 126, 8),
        Experiment=[f"SRX{number}" for number in range(8)],
        Instrument="HiSeq 2000",
        version=[1, 1, 2, 1, 1, 2, 1, 1],
    )
    pd.testing.assert_frame_equal(changed(values, sheet), changed(values, plain))


def test_proteins_that_one_group_lacks_are_lowered_however_gaps_are_written():
    rng = np.random.default_rng(0)
    logs = rng.normal(24, 2, (len(GENES), 1)) + rng.normal(0, 0.3, (len(GENES), 8))
    values = pd.DataFrame(2**logs, GENES, [f"{g}{n}" for g in ("WT", "KO") for n in range(4)])
    values = values.where(logs + rng.normal(size=logs.shape) > 20.5)
    lost = sorted(CASE.sets["S01"] & CASE.background)[:29]
    values.loc[lost, "KO0":] = np.nan
    options = {"gmt": CASE.sets | {"complex": lost}, "ids": "as-is"}
    files = (Upload("m.csv", values.to_csv(na_rep=gap).encode()) for gap in ("", "NA", "0"))
    groups = ["WT"] * 4 + ["KO"] * 4
    first, *others = (pathdistill.run(matrix=file, groups=groups, **options) for file in files)
    for table in first.enrichment.sort_values("p_value"), first.rank:
        assert table.iloc[0][["pathway_id", "significant"]].tolist() == ["complex", True]
    assert first.rank.direction[0] == "down"
    assert first.expression.set_index("gene").filter(lost, axis=0).KO0.isna().all()
    for other in others:
        pd.testing.assert_frame_equal(other.differential, first.differential)


def test_a_screen_finds_tnf_signalling(shared, reference):
    table = pathdistill.rank_enrich(
        shared / "more-user-tables/mageck_rra.mouse.txt.gz", reference=reference
    )
    assert table.name[table.significant].str.contains("TNF|tumor necrosis").any()
    assert "as a screen tests each apart" in notes(table)


def test_a_pathway_is_not_found_by_the_network_for_its_own_members(shared, reference):
    table = pathdistill.network_enrich(shared / AIRWAY, reference=reference)
    assert 0 < table.by_neighbours.sum() < table.significant.sum()
    assert table.significant.mean() < 0.25


@pytest.mark.parametrize("listed", [6, 40, 200])
def test_the_neighbours_p_value_equals_a_simulation_without_the_members(listed):
    case, rng = world(listed, size=700, pathways=8, listed=listed), np.random.default_rng(0)
    table = pathdistill.network_enrich(case.genes, null="uniform", **case.options)
    neighbours = literal.neighbours_of(case.edges)
    scores = literal.walk_scores([case.sets[name] for name in table.pathway_id], neighbours, 0.5)
    names = sorted(case.background & neighbours.keys())
    by_gene = pd.DataFrame([scores([gene]) for gene in names], names, table.pathway_id)
    for name, p in zip(table.pathway_id, table.neighbour_p_value, strict=True):
        outside = by_gene[name][~by_gene.index.isin(case.sets[name])]
        chosen = outside.index.isin(case.genes)
        totals = rng.permuted(np.tile(chosen, (10_000, 1)), axis=1) @ outside.to_numpy()
        simulated = np.mean(totals >= outside[chosen].sum() * (1 - 1e-6))
        assert min(p, 0.5) == pytest.approx(min(simulated, 0.5), rel=0.2, abs=2e-3)


def test_a_list_that_cannot_reach_a_pathway_is_not_its_neighbour():
    """Each pathway is an island of the network, with one gene that is no member."""
    case = world(0, size=3000, pathways=3)
    islands = {f"I{n}": [f"I{n}G{m}" for m in range(3 + n % 9)] for n in range(30)}
    edges = case.edges + [(each[0], gene) for each in islands.values() for gene in each[1:]]
    sets = {name: each[:-1] for name, each in islands.items()}
    table = pathdistill.network_enrich(
        genes(1, 50),
        sorted({g for edge in edges for g in edge}),
        gmt=sets,
        network=edges,
        ids="as-is",
        min_size=1,
    )
    assert len(table) == 30 and (table.neighbour_p_value > 0.9).all()
