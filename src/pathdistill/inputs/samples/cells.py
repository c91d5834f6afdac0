"""The mean of each gene in each cluster of an AnnData's cells. The matrix is read in blocks."""

import hashlib
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import is_missing, squeezed
from pathdistill.inputs.files.single_cell import cell_matrix, stored_texts
from pathdistill.inputs.files.sources import explained, is_file, name_of, opened
from pathdistill.inputs.query import Fingerprint
from pathdistill.methods.arrays import Floats
from pathdistill.wording import count, examples

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# Names of a column of clusters, the best first.
_CLUSTERS = ("celltype", "annotation", "cluster", "leiden", "louvain", "seuratclusters", "ident")
_MOST_SAMPLES = 1000  # with so few rows and no clusters, the rows are samples
_MOST_CLUSTERS = 5000
_BLOCK = 1 << 23  # values of the matrix that are read at once


class Clusters(NamedTuple):
    means: pd.DataFrame  # the genes, as they are written, by clusters
    notes: list[str]
    fingerprint: Fingerprint | None = None  # of a file


def cluster_means(source: Any, column: str | None) -> Clusters:
    if not is_file(source):
        return _clusters("The AnnData object", source, source.obs, source.uns, column)
    name = name_of(source)
    if not name.lower().endswith(".h5ad"):
        raise InputError(f"Save {name} as an .h5ad file, or open it with anndata and give that.")
    try:
        import h5py  # type: ignore[import-untyped, import-not-found, unused-ignore]
    except ImportError as error:
        raise InputError(f"Reading {name} needs a library: run `pip install h5py`.") from error
    with opened(source) as stream:
        with h5py.File(stream) as file:
            if not isinstance(file["obs"], Mapping):
                raise InputError(f"{name} dates from before anndata 0.7. Save it again.")
            found = _clusters(name, file, file["obs"], file.get("uns", {}), column)
        stream.seek(0)
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    return found._replace(fingerprint=Fingerprint("matrix", name, digest))


def _clusters(name: str, data: Any, obs: Any, uns: Any, wanted: str | None) -> Clusters:
    from scipy.sparse import csr_array

    # `raw` has every gene, where `X` is often cut to the variable ones and scaled.
    genes, matrix = cell_matrix(data, True, "")
    if matrix is None:
        raise InputError(f"{name} holds no matrix in `X` or `raw`.")
    is_frame = isinstance(obs, pd.DataFrame)
    index = obs.index if is_frame else obs[obs.attrs.get("_index", "index")]
    cells = len(index["values"] if isinstance(index, Mapping) else index)
    column = _cluster_column(name, obs, uns, wanted, cells)
    labels = _categories(obs, column) if column else _in_order(stored_texts(index))
    labels = labels.remove_categories(list(filter(is_missing, labels.categories)))
    labels = labels.remove_unused_categories()
    if not 0 < len(labels.categories) <= _MOST_CLUSTERS:
        raise InputError(
            f"{column} of {name} has {count(len(labels.categories), 'value')}, so it holds no "
            "clusters. Name another column with `group_column`."
        )
    labelled = np.flatnonzero(labels.codes >= 0)
    codes = labels.codes[labelled].astype(np.intp)
    shares = 1 / np.bincount(codes)[codes]
    averaging = csr_array((shares, (labelled, codes)), (cells, len(labels.categories)))
    with explained(name):
        means = _product(matrix, averaging, len(genes))
    notes = []
    if column:
        notes.append(f"Each sample is the mean of the cells that share one value of {column}.")
    if unlabelled := cells - len(labelled):
        notes.append(f"Left out {count(unlabelled, 'cell')} with no {column}.")
    return Clusters(pd.DataFrame(means, pd.Index(genes, name="gene"), labels.categories), notes)


def _cluster_column(name: str, obs: Any, uns: Any, wanted: str | None, cells: int) -> str | None:
    columns = [str(key) for key in obs if key not in ("_index", "__categories")]
    if wanted is not None:
        if wanted not in columns:
            raise InputError(f"{name} has no column {wanted!r}. It has {examples(columns, 25)}.")
        return wanted
    tested = uns.get("rank_genes_groups", {}).get("params", {}).get("groupby")
    likely = [*([] if tested is None else stored_texts(tested))]
    likely += [
        c for word in _CLUSTERS for c in columns if squeezed(c).rstrip("s") == word.rstrip("s")
    ]
    likely += [c for word in _CLUSTERS[:5] for c in columns if squeezed(c).startswith(word)]
    found = next((column for column in likely if column in columns), None)
    if found is None and cells > _MOST_SAMPLES:
        raise InputError(
            f"Say which column of {name} holds its clusters, with `group_column`: "
            f"{examples(columns, 25) or 'it has none'}."
        )
    return found


def _categories(obs: Any, column: str) -> pd.Categorical:
    """With text for labels, in their stored order."""
    stored = obs[column]
    if isinstance(obs, pd.DataFrame):
        own = pd.Categorical(stored)
        return pd.Categorical.from_codes(own.codes, stored_texts(own.categories))
    if isinstance(stored, Mapping) and "codes" in stored:
        return pd.Categorical.from_codes(stored["codes"][:], stored_texts(stored["categories"]))
    if column in obs.get("__categories", {}):  # anndata 0.7
        return pd.Categorical.from_codes(stored[:], stored_texts(obs["__categories"][column]))
    return pd.Categorical(stored_texts(stored))


def _in_order(names: list[str]) -> pd.Categorical:
    return pd.Categorical(names, list(dict.fromkeys(names)))


def _product(matrix: Any, averaging: "csr_array", genes: int) -> Floats:
    """Genes by clusters."""
    means = np.zeros((genes, averaging.shape[1]))
    for cells, columns, block in _blocks(matrix, averaging.shape[0], genes):
        part = block.T @ averaging[cells]
        means[columns] += part.toarray() if hasattr(part, "toarray") else part
    return means


def _blocks(matrix: Any, cells: int, genes: int) -> Iterator[tuple[slice, slice, Any]]:
    """Parts of a matrix that is dense or sparse, in memory or in a file."""
    from scipy.sparse import csr_array, issparse

    everything = slice(None)
    matrix = getattr(matrix, "group", matrix)  # of an AnnData that is backed by its file
    if issparse(matrix):
        stored = matrix if matrix.format in ("csr", "csc") else matrix.tocsr()
        by_gene = stored.format == "csc"
        data, indices, starts = stored.data, stored.indices, stored.indptr
    elif not hasattr(matrix, "shape"):
        by_gene = "csc" in matrix.attrs.get("encoding-type", matrix.attrs.get("h5sparse_format"))
        data, indices, starts = matrix["data"], matrix["indices"], matrix["indptr"][:]
    else:
        for start in range(0, cells, step := max(1, _BLOCK // genes)):
            yield slice(start, start + step), everything, matrix[start : start + step]
        return
    cuts = np.searchsorted(starts, np.arange(0, starts[-1], _BLOCK)).tolist()
    for first, last in pairwise(dict.fromkeys([*cuts, len(starts) - 1])):
        entries, shape = (
            slice(starts[first], starts[last]),
            (last - first, cells if by_gene else genes),
        )
        block = csr_array(
            (data[entries], indices[entries], starts[first : last + 1] - starts[first]), shape
        )
        part = slice(first, last)
        yield (everything, part, block.T) if by_gene else (part, everything, block)
