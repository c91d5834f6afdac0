import sys
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from pathdistill.errors import InputError
from pathdistill.inputs.query import Upload

FIELDS = {"names": "gene", "scores": "stat", "pvals": "pvalue", "pvals_adj": "padj"}


def marker_test(experiment, size, text=object):
    """As scanpy stores it: for each field, an array with a column for each group."""
    orders = {
        "T": experiment.sort_values("stat", ascending=False),
        "B": experiment.assign(stat=-experiment["stat"]).sort_values("stat", ascending=False),
    }
    test = {
        field: np.rec.fromarrays(
            [
                t[column][:size].to_numpy(text if field == "names" else float)
                for t in orders.values()
            ],
            names=list(orders),
        )
        for field, column in FIELDS.items()
    }
    return test | {"params": {"reference": "rest", "use_raw": True}}


@pytest.fixture(scope="module")
def counts():
    """No cell has any of the last 500 genes."""
    return np.tile(np.arange(3000) < 2500, (4, 1)) * np.array([[0], [1], [0], [2.0]])


def check(query, experiment, size):
    for found, sign in zip(query.lists, (1, -1), strict=True):
        best = experiment.assign(stat=sign * experiment["stat"]).nlargest(size, "stat")
        assert found.genes == set(best.query("padj <= 0.05 and stat > 0")["gene"])
        assert found.contrast == f"{found.name} against the rest"
    assert query.background.genes == set(experiment["gene"][:2500])
    assert list(query.rankings) == (["T", "B"] if size == 3000 else [])


@pytest.mark.parametrize("size", [50, 3000])
@pytest.mark.parametrize("store", [np.asarray, sparse.csr_matrix, sparse.csc_array])
def test_an_object_s_markers_against_the_genes_detected(read, experiment, counts, size, store):
    raw = SimpleNamespace(var_names=experiment["gene"], X=store(counts))
    uns = {"rank_genes_groups": marker_test(experiment, size), "pca": {"params": {}}}
    check(read(SimpleNamespace(uns=uns, var_names=["TP53"], raw=raw)), experiment, size)


@pytest.mark.parametrize("layout", ["array", "csr_matrix", "csc_matrix"])
def test_a_file(read, experiment, counts, tmp_path, layout):
    h5py = pytest.importorskip("h5py")
    with h5py.File(path := tmp_path / "cells.h5ad", "w") as file:
        for field, values in marker_test(experiment, 50, "S20").items():
            for key, value in values.items() if field == "params" else [("", values)]:
                file[f"uns/wilcoxon/{field}/{key}".rstrip("/")] = value
        file["var/symbol"] = experiment["gene"].to_numpy("S20")
        file["var"].attrs["_index"] = "symbol"
        if layout == "array":
            file["X"] = counts
        else:
            for part in ("data", "indices", "indptr"):
                file[f"X/{part}"] = getattr(getattr(sparse, layout)(counts), part)
        file["X"].attrs["encoding-type"] = layout
    check(read(path), experiment, 50)
    assert (
        read(Upload("cells.h5ad", path.read_bytes())).inputs[0].sha256
        == read(path).inputs[0].sha256
    )
    assert read(["TP53"], path).background.genes == set(experiment["gene"][:2500])
    with pytest.raises(InputError, match="damaged"):
        read(path.read_bytes()[:3000], name="cells.h5ad")


def test_what_is_missing_is_named(read, experiment, monkeypatch):
    cells = SimpleNamespace(uns={}, var_names=experiment["gene"], X=None, raw=None)
    with pytest.raises(InputError, match="rank_genes_groups first"):
        read(cells)
    cells.uns = {key: marker_test(experiment, 50) for key in ("t", "wilcoxon")}
    with pytest.raises(InputError, match="t, wilcoxon"):
        read(cells)
    cells.uns["t"]["params"]["reference"] = "NK"
    assert read(cells, sheet="t").lists[0].contrast == "T against NK"
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(InputError, match="pip install h5py"):
        read(b"x", name="cells.h5ad")


def written(cells, path, layout):
    """The object as anndata saves it, with its values in a layer."""
    h5py = pytest.importorskip("h5py")
    with h5py.File(path, "w") as file:
        test = cells.uns["rank_genes_groups"]
        for key, value in test["params"].items():
            file[f"uns/rank_genes_groups/params/{key}"] = value
        file["uns/rank_genes_groups/names"] = test["names"].astype([("A", "S20")])
        file["uns/rank_genes_groups/scores"] = test["scores"]
        file["var/index"] = np.array(cells.var_names, "S20")
        file["obs/kind/categories"] = np.array(["A", "B"], "S1")
        file["obs/kind/codes"] = (cells.obs["kind"] == "B").astype(int)
        for part in ("data", "indices", "indptr"):
            file[f"layers/n/{part}"] = getattr(getattr(sparse, layout)(cells.layers["n"]), part)
        file["layers/n"].attrs["encoding-type"] = layout
    return path


@pytest.mark.parametrize("stored_sign", [1, -1])
@pytest.mark.parametrize("layout", ["object", "csr_matrix", "csc_matrix"])
def test_logistic_regression_of_two_groups_on_a_layer(read, symbols, tmp_path, stored_sign, layout):
    """scanpy 1.11 stores the other group's signs. The cells show whose they are."""
    random, kinds = np.random.default_rng(0), np.repeat(["A", "B"], 20)
    values = random.poisson(1, (40, 200)).astype(float)
    values[:20, :20] += 4
    values[20:, 20:40] += 4
    scores = stored_sign * (values[:20].mean(axis=0) - values[20:].mean(axis=0))
    test = {
        "names": np.rec.fromarrays([np.array(symbols[:200], object)], names=["A"]),
        "scores": np.rec.fromarrays([scores], names=["A"]),
        "params": {"method": "logreg", "groupby": "kind", "use_raw": False, "layer": "n"},
    }
    cells = SimpleNamespace(uns={"rank_genes_groups": test}, var_names=symbols[:200], raw=None)
    cells.X, cells.layers, cells.obs = np.zeros((40, 200)), {"n": values}, {"kind": kinds}
    query = read(cells if layout == "object" else written(cells, tmp_path / "a.h5ad", layout))
    assert {f.name: f.genes for f in query.lists} == {"A": {*symbols[:20]}, "B": {*symbols[20:40]}}
    levels = query.lists[0].abundance.levels[symbols[:200]]
    assert levels.tolist() == (values > 0).sum(axis=0).tolist()


def test_a_zarr_store_is_opened_by_anndata(read, experiment, counts, tmp_path, monkeypatch):
    (store := tmp_path / "cells.zarr").mkdir()
    monkeypatch.setitem(sys.modules, "anndata", None)
    with pytest.raises(InputError, match="pip install anndata"):
        read(store)
    uns = {"rank_genes_groups": marker_test(experiment, 50)}
    cells = SimpleNamespace(uns=uns, var_names=experiment["gene"], X=counts, raw=None)
    monkeypatch.setitem(sys.modules, "anndata", SimpleNamespace(read_zarr={store: cells}.get))
    check(read(store), experiment, 50)
