"""The model of co-expression that ships in the package. tools/coexpression.py makes it."""

from collections.abc import Sequence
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

    def of(self, genes: Sequence[str]) -> Floats32:
        """A row for each gene: that of the human gene with a like symbol, or else zeros."""
        rows = self.genes.get_indexer([gene.upper() for gene in genes])
        return self.loadings[rows] * (rows >= 0)[:, None]

    def save(self, path: Path) -> None:
        levels = np.round(self.loadings * _LEVELS).astype(np.int8)
        np.savez_compressed(path, genes=np.array(self.genes, "S"), levels=levels)


def load(path: Path) -> Model:
    with np.load(path) as stored:
        return Model(pd.Index(stored["genes"].astype(str)), stored["levels"] / np.float32(_LEVELS))


@cache
def shipped() -> Model:
    return load(FILE)
