"""How often the right cause is named, and how fast regulons are scored, beside decoupler.

The experiments are split by study. The footprints were chosen on one half, and the other is
reported. The bar for a call lies between two values that were tried on both.
`--spreads` prints the two columns of tools/causes.tsv that are measured on the first half.
"""

import re
import runpy
import sys
import tempfile
import warnings
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import pathdistill
from benchmarks.common import (
    coding_genes,
    data,
    duration,
    in_turns,
    print_table,
    process,
    processor_time,
)
from pathdistill.analysis.evidence.causes import causes_by_origin
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.experiment.request import Request
from pathdistill.methods.footprints import null_spreads
from pathdistill.progress import silent
from pathdistill.reference.footprints import load_footprints

Finder = Callable[[pd.DataFrame, list[str] | None], pd.DataFrame]

_SHUFFLES = 8  # of each matrix
_PEER = """
import sys, decoupler, pandas
table, network, output = sys.argv[1:]
values = pandas.read_csv(table, sep="\\t", index_col=0).T
scores, _ = decoupler.mt.ulm(values, pandas.read_csv(network, sep="\\t"))
scores.to_csv(output, sep="\\t")
"""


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
    return pathdistill.causes(genes, background, reference=human(), regulons=regulons)


def scores_of(matrix: Any, regulons: Any) -> pd.DataFrame:
    return pathdistill.causes(matrix=matrix, regulons=regulons, reference=human())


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


def through_decoupler(network: pd.DataFrame, genes: pd.DataFrame, background: Any) -> pd.DataFrame:
    """Its linear model, with a call above a t of 12."""
    import decoupler

    values = genes.set_index("gene").iloc[:, 0].groupby(level=0).mean()
    values = values if background is None else values.reindex(background, fill_value=0)
    t = decoupler.mt.ulm(values.to_frame().T, network, empty=False)[0].iloc[0]
    top = t.abs().idxmax()
    direction = "activated" if t[top] > 0 else "inhibited"
    return pd.DataFrame({"cause": [top], "direction": direction, "called": abs(t[top]) > 12})


def accuracy(collectri: pd.DataFrame) -> None:
    everything = list(cases())
    reported = [case for case in everything if not case.chosen_on]
    progeny = pd.read_csv(data("embeddable/progeny.top1000.tsv.gz"), sep="\t").sort_values("p")
    progeny = progeny.groupby("source").head(500).drop_duplicates(["source", "target"])
    runs = [
        ("pathdistill", ours, reported),
        (
            "pathdistill, on the studies it was tuned on",
            ours,
            [c for c in everything if c.chosen_on],
        ),
        ("PROGENy, by decoupler", partial(through_decoupler, progeny), reported),
        ("CollecTRI, by decoupler", partial(through_decoupler, collectri), reported),
    ]
    others = sum(case.cause == "other" for case in reported)
    print_table(
        [
            "",
            "First",
            "First, mean over causes",
            "First, rankings",
            "Called",
            "Right",
            "Others called",
        ],
        ([name, *figures(finder, chosen)] for name, finder, chosen in runs),
        f"{len(reported) - others} experiments with a known cause, and {others} with another.",
    )


def shuffled_labels() -> None:
    random, calls = np.random.default_rng(0), []
    footprints = load_footprints(human().load())
    for path in sorted(data("expression").iterdir()):
        matrix = pd.read_csv(path, sep="\t", index_col=0)
        labels = [name.partition("_")[0] for name in matrix]
        for _ in range(_SHUFFLES):
            groups = pd.Series(random.permutation(labels), matrix.columns)
            (found,) = causes_by_origin(footprints, experiment(None, None, matrix, groups)).values()
            calls.append(found.table["called"][0].as_py())
    print(f"With shuffled labels, {sum(calls)} of {len(calls)} runs name a cause.\n")


def speed(collectri: pd.DataFrame, folder: Path) -> None:
    import decoupler

    genes = pd.Index(coding_genes(human()), name="gene")
    tables = pd.DataFrame(np.random.default_rng(0).normal(size=(len(genes), 100)).round(3), genes)
    tables.columns = ["stat", *(f"c{number}" for number in range(99))]
    network, path, output = data("causes/collectri.tsv.gz"), folder / "in.tsv", folder / "out.tsv"
    times = {}
    for count in (1, 100):
        frame = tables.iloc[:, :count]
        frame.to_csv(path, sep="\t")
        theirs = partial(decoupler.mt.ulm, frame.T, collectri)
        works = {f"Scores of {count}, warm": partial(scores_of, frame, collectri)}
        each = {name: column.rename("stat") for name, column in frame.items()}
        works[f"Scores, calls and genes of {count}, warm"] = partial(ours, each, None, collectri)
        for name, work in works.items():
            times[name] = in_turns(*(partial(processor_time, w) for w in (work, theirs)), rounds=5)
        command = "-m", "pathdistill", "causes", "--matrix", path, "--regulons", network
        script = "-c", _PEER, path, network, output
        used = in_turns(
            partial(process, *command, "-o", output), partial(process, *script), rounds=3
        )
        times[f"Scores of {count}, whole process"] = [each.processor_seconds for each in used]
    print_table(
        ["Tables, with CollecTRI", "pathdistill", "decoupler", "Ratio"],
        ([name, *map(duration, pair), f"{pair[1] / pair[0]:.1f}"] for name, pair in times.items()),
        "CPU time.",
    )
    current = collectri[collectri.target.isin(genes)]  # decoupler knows no former symbols
    difference = (
        scores_of(tables, current).set_index("cause").T - decoupler.mt.ulm(tables.T, current)[0]
    )
    print(f"The scores differ from decoupler's by at most {difference.abs().max().max():.0e}.")


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # of unknown identifiers
    if "--spreads" in sys.argv:
        print(spreads().to_csv(sep="\t"), end="")
    else:
        regulons = pd.read_csv(data("causes/collectri.tsv.gz"), sep="\t")
        accuracy(regulons)
        shuffled_labels()
        with tempfile.TemporaryDirectory() as scratch:
            speed(regulons, Path(scratch))
