"""The model of co-expression that ships in the package. tools/coexpression.py makes it."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from pathdistill.methods.arrays import Floats32

FILE = Path(__file__).parents[3] / "data" / "coexpression.npz"
_LEVELS = 32  # loadings are stored in whole 32nds, which moves a correlation by about 0.01


class Model(NamedTuple):
    genes: pd.Index  # human symbols, in capitals
    loadings: Floats32  # genes by factors
    mouse: Mapping[str, int] = {}  # the row of each mouse gene whose ortholog has another symbol

    def of(self, genes: Sequence[str]) -> Floats32:
        """A row for each gene: its ortholog's, that of a like human symbol, or else zeros."""
        alike = self.genes.get_indexer([gene.upper() for gene in genes]).tolist()
        rows = np.array(list(map(self.mouse.get, genes, alike)), np.intp)
        return self.loadings[rows] * (rows >= 0)[:, None]

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            genes=np.array(self.genes, "S"),
            levels=np.round(self.loadings * _LEVELS).astype(np.int8),
            mouse=np.array(list(self.mouse), "S"),
            mouse_rows=np.array(list(self.mouse.values()), np.int32),
        )


def load(path: Path) -> Model:
    with np.load(path) as stored:
        mouse = zip(
            stored["mouse"].astype(str).tolist(), stored["mouse_rows"].tolist(), strict=True
        )
        genes = pd.Index(stored["genes"].astype(str))
        return Model(genes, stored["levels"] / np.float32(_LEVELS), dict(mouse))


@cache
def shipped() -> Model:
    return load(FILE)
