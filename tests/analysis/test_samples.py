from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import pathdistill
from pathdistill.analysis.evidence.samples import score_samples
from pathdistill.analysis.experiment.request import Request
from pathdistill.errors import InputError
from pathdistill.inputs.query import ReadOptions, Upload
from pathdistill.inputs.samples import cells
from pathdistill.inputs.samples.levels import read_levels
from pathdistill.progress import silent
from pathdistill.reference.footprints import load_footprints
from pathdistill.store.installed import EXAMPLE

P53 = EXAMPLE.read_text().split()


@pytest.fixture(scope="module")
def request_():
    return Request.of(pathdistill.load_reference("hallmark,responses"), {}, silent)


@pytest.fixture(scope="module")
def matrix(request_):
    """p53's targets are raised in every other sample."""
    genes = sorted({*sorted(request_.data.atlas.in_any_pathway)[::2], *P53})
    values = pd.DataFrame(np.random.default_rng(0).normal(8, 1, (len(genes), 6)), genes)
    values.loc[P53, 1::2] += 3
    return values.add_prefix("s")


@pytest.fixture(scope="module")
def score(request_):
    def scored(matrix, **options):
        values = read_levels(matrix, ReadOptions(**options), request_.data.matcher).values
        return score_samples(request_.context(frozenset()), values, load_footprints(request_.data))

    return scored


def frame(table):
    return table.to_pandas().set_index("pathway_id").drop(columns="name")


def test_scores_are_gseapys(score, matrix, request_):
    gseapy = pytest.importorskip("gseapy")
    ours, atlas = frame(score(matrix).table)[:20], request_.data.atlas
    ids = atlas.labels["pathway_id"].to_pylist()
    sets = {key: [atlas.symbols[g] for g in atlas.pathways[ids.index(key)]] for key in ours.index}
    theirs = gseapy.ssgsea(matrix, sets, min_size=1, threads=1).res2d
    theirs = theirs.pivot(index="Term", columns="Name", values="ES").astype(float)
    np.testing.assert_allclose(ours * len(matrix), theirs.loc[ours.index], atol=1e-6)


def test_a_cause_is_high_where_its_targets_are(score, matrix):
    table = score(matrix).table
    assert table.column_names == ["pathway_id", "name", *matrix.columns]
    p53 = frame(table).loc["CAUSE:p53"].to_numpy()
    assert p53[1::2].min() > p53[::2].max()
    lowered = matrix.copy()
    lowered.loc[lowered.index.isin(["CDKN1A", "CLU", "TXNIP", "SAT1", "GSN", "ENO2"]), "s0"] = 0
    assert frame(score(lowered).table).s0["CAUSE:HDAC"] > frame(table).s0["CAUSE:HDAC"]


def test_a_score_depends_on_its_own_sample_alone(score, matrix):
    counts = (2**matrix).round().where(matrix > 7, 0)
    counts.iloc[:300, 1] = np.nan
    whole = frame(score(counts).table)
    pd.testing.assert_frame_equal(frame(score(counts[["s1"]]).table), whole[["s1"]])
    text = np.log1p(counts[["s3", "s1"]]).iloc[::-1].to_csv(sep=";", decimal=",")
    pd.testing.assert_frame_equal(
        frame(score(Upload("m.csv", text.encode())).table), whole[["s3", "s1"]]
    )


def test_rows_of_one_gene_are_averaged_without_their_gaps(request_):
    given = pd.DataFrame({"a": [1, 3, 5.0], "name": [np.nan, 4, 6]}, ["HER2", "ERBB2", "TP53"])
    values = read_levels(given, ReadOptions(), request_.data.matcher).values
    assert values.to_dict("index") == {"ERBB2": {"a": 2, "name": 4}, "TP53": {"a": 5, "name": 6}}


def test_a_matrix_with_samples_in_rows_gets_the_same_scores(score, matrix):
    expected = frame(score(matrix).table)
    for turned in matrix.T, Upload("m.csv", matrix.T.to_csv().encode()):
        pd.testing.assert_frame_equal(frame(score(turned).table), expected)


def test_a_matrix_past_the_limit_is_refused(score):
    genes = pd.Index([f"G{number}" for number in range(30_000)])
    huge = pd.DataFrame(np.broadcast_to(1.0, (30_000, 4000)), genes, copy=False)
    with pytest.raises(InputError, match="limit for a matrix is 100,000,000"):
        score(huge)


def test_an_empty_sample_is_refused(score, matrix):
    with pytest.raises(InputError, match="one value or none: s2"):
        score(matrix.assign(s2=0))


def test_the_overview_leads_with_what_varies_and_puts_like_samples_together(score, matrix):
    overview = score(matrix).overview(3)
    assert any("p53" in name.lower() for name in overview["name"].to_pylist())
    raised = [int(name[1]) % 2 for name in overview.column_names[2:]]
    assert raised in (sorted(raised), sorted(raised, reverse=True))


def test_activities_are_a_linear_model_on_each_columns_own_genes(reference, matrix):
    weights = pd.Series(np.linspace(-1, 2, len(P53)), P53)
    regulons = pd.DataFrame({"source": "TP53", "target": P53, "weight": weights})
    values = matrix.assign(s1=matrix.s1.where(matrix.s0 > 7.5))
    found = pathdistill.causes(matrix=values, regulons=regulons, reference=reference).iloc[0]
    for name, column in values.items():
        known = column.dropna()
        fit = stats.linregress(weights.reindex(known.index, fill_value=0), known)
        assert found[name] == pytest.approx(fit.slope / fit.stderr)


@pytest.fixture(scope="module")
def counts():
    return np.random.default_rng(0).poisson(0.4, (30, len(P53))).astype(np.float32)


CODES = np.array([0, 1, 2] * 9 + [-1] * 3)


def check_means(means, counts):
    assert (list(means.index), list(means.columns)) == (P53, ["T", "B", "NK"])
    np.testing.assert_allclose(
        means.T, [counts[code == CODES].mean(axis=0) for code in range(3)], 1e-6
    )


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix, sparse.csc_array])
def test_an_anndata_object_gives_its_clusters_means(counts, form, monkeypatch):
    monkeypatch.setattr(cells, "_BLOCK", 100)
    obs = pd.DataFrame({"batch": 1, "leiden": pd.Categorical.from_codes(CODES, ["T", "B", "NK"])})
    raw = SimpleNamespace(var_names=P53, X=form(counts))
    data = SimpleNamespace(obs=obs, uns={}, var_names=P53[:5], X=-counts[:, :5], raw=raw)
    means, notes, _ = cells.cluster_means(data, None)
    check_means(means, counts)
    assert "leiden" in notes[0] and "3 cells" in notes[1]
    with pytest.raises(InputError, match="batch, leiden"):
        cells.cluster_means(data, "louvain")


@pytest.mark.parametrize("form", ["csr", "csc", "dense"])
def test_an_h5ad_file_is_scored_by_cluster(counts, form, tmp_path, monkeypatch, score):
    h5py = pytest.importorskip("h5py")
    monkeypatch.setattr(cells, "_BLOCK", 100)
    with h5py.File(path := tmp_path / "cells.h5ad", "w") as file:
        for table, names in [("var", P53), ("obs", list(map(str, range(30))))]:
            file[f"{table}/_index"] = names
            file[table].attrs["_index"] = "_index"
        file["obs/cell_type/codes"], file["obs/cell_type/categories"] = CODES, ["T", "B", "NK"]
        if form == "dense":
            file["X"] = counts
        else:
            stored = sparse.coo_array(counts).asformat(form)
            for part in ("data", "indices", "indptr"):
                file[f"X/{part}"] = getattr(stored, part)
            file["X"].attrs["encoding-type"] = f"{form}_matrix"
    check_means(cells.cluster_means(path, None).means, counts)
    assert score(path).samples == ["T", "B", "NK"]
