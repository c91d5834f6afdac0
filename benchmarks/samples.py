"""Scores of each sample, beside GSEApy's ssGSEA: agreement, CPU time and memory."""

import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import pathdistill
from benchmarks.common import data, duration, gene_sets, print_table, process, processor_time
from pathdistill.analysis.experiment.request import Request
from pathdistill.inputs.samples.levels import read_levels
from pathdistill.progress import silent

_PEER_SAMPLES = 30  # GSEApy takes each sample alone, so its time for more is scaled from these
_SCRIPT = """
import sys, pathdistill
pathdistill.sample_scores(sys.argv[1])
"""


def main() -> None:
    import gseapy

    warnings.simplefilter("ignore")  # of unknown identifiers, and from GSEApy
    reference, random = pathdistill.load_reference(), np.random.default_rng(0)
    request = Request.of(reference, {}, silent)
    real = read_levels(
        data("counts/tcga_luad.tsv.gz"), request.reading, request.data.matcher
    ).values
    few = real.iloc[:, :_PEER_SAMPLES]
    many = real.iloc[:, random.integers(real.shape[1], size=1000)]
    many = pd.DataFrame(random.poisson(many), real.index).add_prefix("sample")
    ours = pathdistill.sample_scores(few, reference=reference).set_index("pathway_id")[few.columns]
    sets = {key: sorted(genes) for key, genes in gene_sets(reference).items() if key in ours.index}

    start = time.process_time()
    result = gseapy.ssgsea(few, sets, min_size=1, max_size=len(few), threads=1)
    each = (time.process_time() - start) / few.shape[1]
    theirs = result.res2d.pivot(index="Term", columns="Name", values="ES").astype(float)
    agreement = theirs.corrwith(ours.loc[theirs.index], axis=1)

    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for matrix in (few, many):
            # Another order of the genes, so that their matching is not remembered.
            shuffled = matrix.sample(frac=1, random_state=matrix.shape[1])
            seconds = processor_time(
                partial(pathdistill.sample_scores, shuffled, reference=reference)
            )
            peer = each * matrix.shape[1]
            matrix.to_csv(path := Path(folder, "matrix.tsv"), sep="\t")
            whole = process("-c", _SCRIPT, path)
            rows.append(
                [
                    f"{matrix.shape[1]:,}",
                    duration(seconds),
                    duration(peer) + " (scaled)" * (matrix is many),
                    f"{peer / seconds:.0f}",
                    f"{duration(whole.processor_seconds)}, {whole.megabytes:.0f} MB",
                ]
            )
    print_table(
        ["Samples", "pathdistill", "GSEApy", "Ratio", "Whole process, from a file"],
        rows,
        f"{len(sets):,} pathways and {len(real):,} genes, in CPU time. Over the samples, a "
        f"pathway's scores correlate with GSEApy's at a median r of {agreement.median():.5f}.",
    )


if __name__ == "__main__":
    main()
