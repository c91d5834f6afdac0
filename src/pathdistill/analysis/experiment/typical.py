"""Genes' typical levels in RNA-seq, for tables that give none. tools/typical.py learns them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.experiment.whole_table import WholeTable
from pathdistill.inputs.query import Abundance, GeneList, Ranking
from pathdistill.methods import stratified
from pathdistill.methods.arrays import Floats
from pathdistill.reference.footprints import texts

TYPICAL_FILE = Path(__file__).parents[2] / "data" / "typical.npz"
_RULE = "genes' typical levels in RNA-seq"
_CHI_SQUARED = 45  # between 12 classes, chance gives this once in 200,000 times


def with_typical_abundance(
    lists: list[GeneList], tables: Mapping[str, WholeTable]
) -> list[GeneList]:
    """Only lists take them. In the whole-table test they cost known targets their rank."""
    by_origin = {
        origin: _abundance(table.ranking, [each for each in lists if each.origin == origin])
        for origin, table in tables.items()
        if not table.ranking.abundance and table.ranking.kind != "screen" and lists
    }
    return [replace(each, abundance=each.abundance or by_origin.get(each.origin)) for each in lists]


def _abundance(ranking: Ranking, lists: list[GeneList]) -> Abundance | None:
    """None unless the table's strengths or its lists follow the levels, which then mislead."""
    genes, scores = texts(ranking.scores.index), ranking.scores.to_numpy()
    levels = typical_levels(genes)
    classes = stratified.classes_of(levels)

    def follows(values: Floats) -> bool:
        sums = np.bincount(classes, values - values.mean())
        return bool((sums**2 / np.bincount(classes)).sum() > _CHI_SQUARED * values.var())

    strengths = pd.Series(np.abs(scores) if ranking.signed else scores).rank().to_numpy()
    listed = (pc.is_in(genes, pa.array(each.genes, genes.type)) for each in lists)
    if follows(strengths) or any(follows(np.asarray(each, np.float64)) for each in listed):
        return Abundance(pd.Series(levels, ranking.scores.index), _RULE)
    return None


def typical_levels(genes: pa.Array) -> Floats:
    """Of human or mouse symbols. Any other gene has the lowest."""
    names, levels = _stored()
    return levels.take(pc.index_in(genes, names)).fill_null(0).to_numpy().astype(np.float64)


@cache
def _stored() -> tuple[pa.Array, pa.Array]:
    with np.load(TYPICAL_FILE) as stored:
        names = pc.split_pattern(pa.array([stored["genes"].tobytes()], pa.large_string()), "\n")
        return names.flatten(), pa.array(stored["levels"])
