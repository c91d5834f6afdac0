"""Learns which genes move together from expression matrices, for the directional test.

    python -m tools.coexpression ../shared/data/expression ../shared/data/targets/matrices

The shipped model comes from those two folders: 27 human microarray experiments from GEO, as
prepared for the benchmark of Geistlinger et al. 2021.
"""

import argparse
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

import pathdistill
from pathdistill.analysis.evidence.whole_table import coexpression
from pathdistill.inputs.query import ReadOptions
from pathdistill.inputs.samples.expression import read_expression

FACTORS = 128  # half as many give more false hits, and twice as many hardly fewer


def read_matrices(paths: Iterable[Path]) -> dict[str, pd.DataFrame]:
    """By experiment, with genes as human symbols."""
    matcher = pathdistill.load_reference().load(None, None).matcher
    return {
        path.name.split(".")[0]: read_expression(path, None, ReadOptions(), matcher).values.dropna()
        for path in paths
    }


def learn(matrices: Iterable[pd.DataFrame], factors: int = FACTORS) -> coexpression.Model:
    """The first principal components of the genes' correlations, pooled over the experiments."""
    scaled = [_unit_rows(each.sub(each.mean(axis=1), axis=0)) for each in matrices]
    # What all of a sample's genes share moves no set against the others.
    joined = pd.concat([each - each.mean() for each in scaled], axis=1).fillna(0)
    joined = _unit_rows(joined.groupby(joined.index.str.upper()).mean())
    values = joined.to_numpy()
    axes = np.linalg.eigh(values.T @ values).eigenvectors[:, ::-1][:, :factors]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return coexpression.Model(joined.index, (values @ axes).astype(np.float32))


def mouse_orthologs() -> dict[str, str]:
    reference = pathdistill.load_reference()
    mouse = sorted(reference.load(species="mouse").matcher.protein_coding)
    matches = reference.load(None, None).matcher.match(mouse, "mouse")
    return {gene: each.genes[0] for gene, each in zip(mouse, matches, strict=True) if each.genes}


def with_mouse(model: coexpression.Model) -> coexpression.Model:
    """Adds the mouse genes, such as Trp53, that their symbols would not lead to."""
    rows = {
        gene: model.genes.get_loc(ortholog.upper())
        for gene, ortholog in mouse_orthologs().items()
        if ortholog.upper() in model.genes and gene.upper() not in model.genes
    }
    return model._replace(mouse=rows)


def _unit_rows(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.div(np.maximum(np.linalg.norm(frame, axis=1), 1e-12), axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", type=Path, help="of matrices named *.tsv.gz")
    parser.add_argument("-o", "--output", type=Path, default=coexpression.FILE)
    arguments = parser.parse_args()
    paths = sorted(path for folder in arguments.folders for path in folder.glob("*.tsv.gz"))
    if not paths:
        parser.error("The folders hold no matrix.")
    model = with_mouse(learn(read_matrices(paths).values()))
    model.save(arguments.output)
    print(f"{arguments.output}: {len(model.genes):,} genes, from {len(paths)} matrices.")


if __name__ == "__main__":
    main()
