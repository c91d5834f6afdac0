"""The marker genes that scanpy has left in an AnnData object, an .h5ad file or a zarr store."""

import hashlib
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import as_text
from pathdistill.inputs.files.grid import TEXT
from pathdistill.inputs.files.sources import check_size, explained, is_file, name_of, opened
from pathdistill.inputs.files.workbook import find_sheet
from pathdistill.wording import examples

_USUAL = "rank_genes_groups"
_COLUMNS = ("names", "scores", "logfoldchanges", "pvals", "pvals_adj")
_BLOCK = 1 << 24  # values of the matrix that are read at once


class Markers(NamedTuple):
    table: pd.DataFrame  # as scanpy's rank_genes_groups_df gives it, with each gene's abundance
    detected: list[str]  # the genes that any cell has
    keys: list[str]  # of the tests in `uns`
    sha256: str = ""  # of the file


def is_anndata(source: object) -> bool:
    if is_file(source):
        return Path(name_of(source)).suffix.lower() in (".h5ad", ".zarr")
    return hasattr(source, "uns") and hasattr(source, "var_names")


def read_markers(source: Any, key: str | None) -> Markers:
    if not is_file(source):
        return _markers("The AnnData object", source.uns, source, key)
    is_hdf5 = (name := name_of(source)).lower().endswith(".h5ad")
    try:
        library = import_module(needed := "h5py" if is_hdf5 else "anndata")
    except ImportError as error:
        raise InputError(f"Reading {name} needs a library: run `pip install {needed}`.") from error
    if not is_hdf5:
        with explained(name):
            data = library.read_zarr(Path(name).expanduser().resolve(strict=True))
        return _markers(name, data.uns, data, key)
    with opened(source) as stream:
        with library.File(stream) as file:  # Only the parts that are needed are read.
            found = _markers(name, file.get("uns", {}), file, key)
        stream.seek(0)
        return found._replace(sha256=hashlib.file_digest(stream, "sha256").hexdigest())


def _markers(name: str, uns: Mapping[str, Any], data: Any, key: str | None) -> Markers:
    keys = [k for k, v in uns.items() if isinstance(v, Mapping) and {"names", "params"} <= set(v)]
    if not keys:
        raise InputError(f"{name} holds no marker genes. Run scanpy.tl.rank_genes_groups first.")
    if key is None and _USUAL not in keys and len(keys) > 1:
        raise InputError(f"{name} holds several tests: {examples(keys)}. Choose one with `sheet`.")
    test = uns[find_sheet(keys, key or (_USUAL if _USUAL in keys else keys[0]), name)]
    settings = {k: stored_texts(v)[0] for k, v in test["params"].items()}
    groups, size = list(test["names"].dtype.names), len(test["names"])
    check_size(name, len(groups) * size)
    arrays = {column: test[column][:] for column in _COLUMNS if column in test}
    table = pd.DataFrame({c: np.concatenate([a[g] for g in groups]) for c, a in arrays.items()})
    table = table.assign(
        names=pa.array(table["names"]).cast(TEXT).to_pandas(), group=np.repeat(groups, size)
    )
    genes, matrix = cell_matrix(
        data, settings.get("use_raw") == "True", settings.get("layer", "").removesuffix("None")
    )
    reference = settings.get("reference", "rest")
    if settings.get("method") == "logreg" and len(groups) == 1:
        # With two groups, scanpy stores one list, whose signs may be the other group's.
        cells = _labels(data, settings["groupby"])
        own, other = (
            cells == groups[0],
            cells != groups[0] if reference == "rest" else cells == reference,
        )
        shifts = pd.Series(_sums(matrix, len(genes), own / own.sum() - other / other.sum()), genes)
        table["scores"] *= (
            np.sign(table["scores"] @ table["names"].map(shifts.groupby(level=0).mean())) or 1
        )
        if reference == "rest" and len(rest := set(cells[other])) == 1:
            table = pd.concat([table, table.assign(group=rest.pop(), scores=-table["scores"])])
    table["group"] += "" if reference == "rest" else f" vs {reference}"
    counts = pd.Series(_sums(matrix, len(genes)), genes).groupby(level=0).sum()
    counts = counts[counts > 0] if counts.any() else counts
    table["cell count"] = table["names"].map(counts)
    return Markers(table.dropna(subset="cell count"), counts.index.tolist(), keys)


def stored_texts(values: Any) -> list[str]:
    values = values["values"] if isinstance(values, Mapping) and "values" in values else values
    return list(map(as_text, np.ravel(values[()] if hasattr(values, "file") else values).tolist()))


def _labels(data: Any, column: str) -> np.ndarray:
    labels = data["obs"][column] if isinstance(data, Mapping) else data.obs[column]
    if isinstance(labels, Mapping) and "codes" in labels:
        return np.array(stored_texts(labels["categories"]))[labels["codes"][:]]
    return np.array(stored_texts(labels))


def cell_matrix(data: Any, is_raw: bool, layer: str) -> tuple[list[str], Any]:
    """The names of the genes that were tested, and their values in the cells."""
    if not isinstance(data, Mapping):
        data = data.raw if is_raw and data.raw is not None else data
        return stored_texts(data.var_names), data.layers[layer] if layer else data.X
    # Files from before anndata 0.7 have raw.var for raw/var, and hold it as one array.
    start = next((s for s in ("raw/", "raw.") if is_raw and f"{s}var" in data), "")
    var = data[f"{start}var"]
    matrix = data.get(f"layers/{layer}" if layer else f"{start}X", data.get(f"{start}X"))
    return stored_texts(var[var.attrs.get("_index", "index")]), matrix


def _sums(matrix: Any, genes: int, weights: np.ndarray | None = None) -> np.ndarray:
    """By gene: how many cells have it or, with a weight for each cell, the sum of its values."""
    sums = np.zeros(genes)
    if hasattr(matrix, "shape"):
        for start in range(0, matrix.shape[0], step := max(1, _BLOCK // genes)):
            block = matrix[start : start + step]
            sums += np.ravel(
                (block != 0).sum(axis=0)
                if weights is None
                else weights[start : start + step] @ block
            )
    elif matrix is not None:
        ends = matrix["indptr"][1:]
        is_by_gene = "csc" in matrix.attrs.get("encoding-type", matrix.attrs.get("h5sparse_format"))
        for start in range(0, ends[-1], _BLOCK):
            inner = matrix["indices"][start : start + _BLOCK]
            outer = np.repeat(
                np.arange(len(ends)), np.diff(np.clip(ends - start, 0, len(inner)), prepend=0)
            )
            cells, gene = (inner, outer) if is_by_gene else (outer, inner)
            values = (
                None if weights is None else weights[cells] * matrix["data"][start : start + _BLOCK]
            )
            sums += np.bincount(gene, values, genes)
    return sums
