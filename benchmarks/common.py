"""Timing, shared inputs and Markdown tables for the benchmarks."""

import os
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pandas as pd

import pathdistill

warnings.simplefilter("ignore", pathdistill.InputWarning)

T = TypeVar("T")
_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    processor_seconds: float


def data(name: str) -> Path:
    """Other people's data, read in place from beside the checkout."""
    if not (_DATA / name).exists():
        sys.exit(f"Skipped: this benchmark needs ../shared/data/{name}")
    return _DATA / name


def coding_genes(reference: pathdistill.Reference) -> list[str]:
    return sorted(reference.load().matcher.protein_coding)


def real_lists(count: int) -> dict[str, list[str]]:
    """The raised genes of human cells after a drug or a ligand, some 300 in each list."""
    experiments = pd.read_table(data("causes/experiments.tsv"), index_col="experiment")
    lists = pd.read_table(data("causes/lists.tsv.gz"), index_col="experiment").up
    human = lists[experiments.species[lists.index] == "human"]
    return {name: genes.split(";") for name, genes in human.sample(count, random_state=0).items()}


def gene_sets(reference: pathdistill.Reference) -> dict[str, set[str]]:
    atlas = reference.load(None, None).atlas
    return {
        name: {atlas.symbols[gene] for gene in atlas.pathways[row]}
        for row, name in enumerate(atlas.labels["pathway_id"].to_pylist())
    }


def median_time(work: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    """Each input is used once, so that nothing is answered from memory."""
    times = []
    for each in inputs:
        start = time.perf_counter()
        work(each)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def processor_time(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def process(*arguments: str | Path, home: Path | None = None) -> Usage:
    """The wall time and peak memory of Python run with `arguments`."""
    # A child's peak includes the memory of its parent at the fork, so start it from a small one.
    measure = (
        "import resource, subprocess, sys, time\n"
        "start = time.perf_counter()\n"
        "subprocess.run([sys.executable, *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL)\n"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN)\n"
        "print(time.perf_counter() - start, used.ru_maxrss, used.ru_utime + used.ru_stime)"
    )
    environment = os.environ | ({"PATHDISTILL_HOME": str(home)} if home else {})
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    command = [sys.executable, "-c", measure, *map(str, arguments)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    seconds, peak, processor = map(float, done.stdout.split())
    return Usage(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), processor)


def in_turns(*measures: Callable[[], T], rounds: int) -> list[T]:
    """The median of each. Taking turns spreads a busy spell of the machine over them all."""
    taken = [[measure() for measure in measures] for _ in range(rounds)]
    return [sorted(each)[rounds // 2] for each in zip(*taken, strict=True)]


def duration(seconds: float) -> str:
    if seconds >= 600:
        return f"{seconds / 60:.0f} min"
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def print_table(
    headers: Iterable[str], rows: Iterable[Iterable[object]], caption: str = ""
) -> None:
    headers = list(headers)
    if caption:
        print(f"{caption}\n")
    print(f"| {' | '.join(headers)} |\n|{'---|' * len(headers)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
