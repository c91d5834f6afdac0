"""Disease experiments with a known target pathway, and expression matrices."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from unittest import mock

import pandas as pd

from benchmarks.common import data
from pathdistill.analysis.evidence.whole_table import coexpression
from tools.coexpression import learn, read_matrices

KEGG = "targets/kegg.2024-04.symbols.gmt.gz"
# These GEO series share samples or authors.
_SAME_STUDY = {"GSE21354": "GSE19728", "GSE6956AA": "GSE6956C", "GSE20164": "GSE20291"}


def index(folder: str = "targets") -> pd.DataFrame:
    table = pd.read_table(data(f"{folder}/index.tsv"), index_col="dataset")
    return table.assign(
        folder=folder,
        compendium=["TCGA" if name.startswith("TCGA") else "GEO" for name in table.index],
    )


def statistics(name: str, folder: str = "targets") -> pd.Series:
    """The t statistic by NCBI gene id."""
    return pd.read_table(data(f"{folder}/{name}.tsv.gz"), index_col="gene", dtype={"gene": str}).t


def tumours() -> list[Path]:
    return sorted(data("targets").glob("TCGA_*.tsv.gz"))


def strongest(scores: pd.Series, count: int) -> list[str]:
    return scores.abs().nlargest(count).index.tolist()


@cache
def matrices() -> dict[str, pd.DataFrame]:
    """Those that the model of co-expression learns from. Samples are named case_ and control_."""
    folders = data("expression"), data("targets/matrices")
    return read_matrices(sorted(path for folder in folders for path in folder.glob("*.tsv.gz")))


def more_matrices() -> dict[str, pd.DataFrame]:
    """Fifteen more of that compendium, which had no part in the model."""
    return read_matrices(sorted(data("more-targets/matrices").glob("*.tsv.gz")))


def unseen_matrices() -> dict[str, pd.DataFrame]:
    """Those and the four of the GSEA paper."""
    return more_matrices() | read_matrices(sorted(data("netpea/gsea2005").glob("*.gct.gz")))


@contextmanager
def model_without(name: str) -> Iterator[None]:
    """Swaps in a model of co-expression that has never seen this experiment's study."""
    with mock.patch.object(coexpression, "shipped", return_value=_model_without(_study(name))):
        yield


@lru_cache(1)
def _model_without(study: str) -> coexpression.Model:
    others = [each for name, each in matrices().items() if _study(name) != study]
    return learn(others) if len(others) < len(matrices()) else coexpression.shipped()


def _study(name: str) -> str:
    return _SAME_STUDY.get(name, name).split("_")[0]
