"""Genes' typical levels in RNA-seq, for tables that give none. tools/typical.py learns them."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from pathdistill.inputs.query import Abundance, GeneList, Ranking
from pathdistill.methods import stratified
from pathdistill.methods.arrays import Floats

TYPICAL_FILE = Path(__file__).parents[2] / "data" / "typical.npz"
_CHI_SQUARED = 45  # between 12 classes, chance gives this once in 200,000 times


def typical_abundance(ranking: Ranking, lists: Iterable[GeneList]) -> Abundance | None:
    """None unless the table's strengths or its lists follow the levels, which then mislead."""
    if ranking.kind == "screen":
        return None
    scores = ranking.scores
    levels = typical_levels().reindex(scores.index, fill_value=0)
    classes = stratified.classes_of(levels.to_numpy(np.float64))

    def follows(values: Floats) -> bool:
        sums = np.bincount(classes, values - values.mean())
        return bool((sums**2 / np.bincount(classes)).sum() > _CHI_SQUARED * values.var())

    strengths = (scores.abs() if ranking.signed else scores).rank().to_numpy()
    listed = (scores.index.isin(each.genes).astype(np.float64) for each in lists)
    if follows(strengths) or any(map(follows, listed)):
        return Abundance(levels, "genes' typical levels in RNA-seq")
    return None


@cache
def typical_levels() -> pd.Series:
    """By human or mouse symbol."""
    with np.load(TYPICAL_FILE) as stored:
        return pd.Series(stored["levels"], stored["genes"].tobytes().decode().split("\n"))
