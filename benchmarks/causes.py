"""How often the right cause is named, and how fast regulons are scored, beside decoupler.

The experiments are split by study. Everything was chosen on one half, and the other is reported.
`--spreads` prints the two columns of tools/causes.tsv that are measured on the first half.
"""

import re
import runpy
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import pathdistill
from benchmarks.common import data
from pathdistill.analysis.evidence.causes import causes_by_origin
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.experiment.request import Request
from pathdistill.methods.footprints import null_spreads
from pathdistill.progress import silent
from pathdistill.reference.footprints import load_footprints

Finder = Callable[[pd.DataFrame, list[str] | None], pd.DataFrame]


class Case(NamedTuple):
    genes: pd.DataFrame
    background: list[str] | None
    cause: str
    sign: int
    chosen_on: bool


@cache
def measure() -> dict[str, Any]:
    return runpy.run_path(str(data("../tools/cause_score.py")))


@cache
def human() -> pathdistill.Reference:
    return pathdistill.load_reference(species="human")


def cases() -> Iterator[Case]:
    """The rankings come from four atlases, so there one compound counts as a study."""
    index = pd.read_csv(data("causes/experiments.tsv"), sep="\t")
    index = index[index.progeny_training != "yes"].sort_values("file", kind="stable")
    studies = index.accession.where(index.file.str.startswith("lists")).fillna(index.agent)
    for case, study in zip(measure()["cases"](), studies, strict=True):
        yield Case(*case, zlib.crc32(study.encode()) % 2 == 0)


def experiment(genes: Any, background: Any = None, matrix: Any = None, groups: Any = None):
    return Experiment.of_lists(Request.of(human(), {}, silent), genes, background, matrix, groups)


def ours(genes: Any, background: Any = None, regulons: Any = None) -> pd.DataFrame:
    footprints = load_footprints(human().load(), regulons)
    (found,) = causes_by_origin(footprints, experiment(genes, background)).values()
    return found.table.to_pandas()


def figures(finder: Finder, experiments: list[Case]) -> list[str]:
    rows = []
    for genes, background, cause, sign, _ in experiments:
        top = finder(genes, background).iloc[0]
        pattern = measure()["ACCEPTED"].get(cause, "$^")
        named = re.search(pattern, top.cause[: measure()["NAME_READ"]], re.IGNORECASE)
        first = bool(named) and (top.direction == "activated") == (sign > 0)
        rows.append((cause, first, bool(top.called), background is None))
    found = pd.DataFrame(rows, columns=["cause", "first", "called", "ranked"])
    known = found[found.cause != "other"]
    shares = [
        known["first"].mean(),
        known.groupby("cause")["first"].mean().mean(),
        known["first"][known.ranked].mean(),
        known.called.mean(),
        known["first"][known.called].mean(),
        found.called[found.cause == "other"].mean(),
    ]
    return [f"{share:.2f}" for share in shares]


def spreads() -> pd.DataFrame:
    footprints = load_footprints(human().load())
    none = np.zeros(len(footprints.names))
    plain = replace(footprints, spreads=none, unsigned_spreads=none)
    squares: dict[str, list[pd.Series]] = {"spread": [], "unsigned_spread": []}
    for case in cases():
        if case.cause == "other" and case.chosen_on:
            for column, genes in zip(squares, [case.genes, list(case.genes.gene)], strict=True):
                read = experiment(genes, case.background)
                (found,) = causes_by_origin(plain, read).values()
                scores = found.table.to_pandas().set_index("cause").score
                squares[column].append((scores * null_spreads(0, len(read.background.genes))) ** 2)
    means = {column: pd.concat(each, axis=1).mean(axis=1) for column, each in squares.items()}
    return np.sqrt(pd.DataFrame(means)).round(3).sort_index()


if __name__ == "__main__":
    if "--spreads" in sys.argv:
        print(spreads().to_csv(sep="\t"), end="")
