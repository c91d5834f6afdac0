"""Learns the genes' typical levels that ship in the package, from matrices of human counts.

python -m tools.typical ../shared/data/counts/{tcga_luad,gtex_cortex,geuvadis_lcl}.tsv.gz
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

import pathdistill
from pathdistill.analysis.experiment.typical import TYPICAL_FILE
from pathdistill.inputs.query import ReadOptions
from pathdistill.inputs.samples.levels import read_levels
from tools.coexpression import mouse_orthologs

_DEPTH = 30e6  # reads of a typical sample
_STEPS = 8  # to a doubling


def learn(paths: Iterable[Path]) -> pd.Series:
    """The mean log2 count, in whole steps. A gene that a matrix lacks had no reads there."""
    matcher = pathdistill.load_reference().load(None, None).matcher
    means = [read_levels(path, ReadOptions(), matcher).values.mean(axis=1) for path in paths]
    logs = pd.concat([np.log2(1 + _DEPTH * each / each.sum()) for each in means], axis=1)
    return (logs.fillna(0).mean(axis=1) * _STEPS).round().astype(np.uint8)


def with_mouse(levels: pd.Series) -> pd.Series:
    orthologs = pd.Series(mouse_orthologs())
    both = pd.concat([levels, orthologs.map(levels).dropna().astype(np.uint8)])
    return both[~both.index.duplicated() & (both > 0)].sort_index()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matrices", nargs="+", type=Path)
    levels = with_mouse(learn(parser.parse_args().matrices))
    genes = np.frombuffer("\n".join(levels.index).encode(), np.uint8)
    np.savez_compressed(TYPICAL_FILE, genes=genes, levels=levels.to_numpy())
    print(f"{TYPICAL_FILE}: {len(levels):,} genes.")


if __name__ == "__main__":
    main()
