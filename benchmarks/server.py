"""Twenty clients send 200 analyses to a real server: errors, equal tables and memory."""

import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import httpx
import psutil

import pathdistill
from benchmarks.common import coding_genes, duration, gene_sets, print_table
from pathdistill.outputs.files.tsv import tsv

CLIENTS = 20
ANALYSES = 200
DISTINCT_LISTS = 20
TABLES = ("enrichment", "concepts", "network")


class Case(NamedTuple):
    genes: list[str]
    tables: dict[str, bytes]  # as the library makes them


class Outcome(NamedTuple):
    failed: bool
    equal: bool
    finished: float
    megabytes: float


def cases() -> list[Case]:
    """Lists of 50 to 500 genes, each with part of three pathways among random genes."""
    reference, chance = pathdistill.load_reference(), random.Random(0)
    coding = coding_genes(reference)
    sets = [sorted(genes) for genes in gene_sets(reference).values() if 30 <= len(genes) <= 200]
    made = []
    for _ in range(DISTINCT_LISTS):
        genes = [gene for each in chance.sample(sets, 3) for gene in chance.sample(each, 10)]
        genes += chance.sample(coding, chance.randint(20, 470))
        result = pathdistill.run(genes, reference=reference)
        made.append(
            Case(genes, {name: b"".join(tsv(getattr(result, name), True)) for name in TABLES})
        )
    return made


@contextmanager
def server() -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-m", "pathdistill", "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield (
                re.findall(r"http://\S+/", process.stderr.readline())[0],
                psutil.Process(process.pid),
            )
        finally:
            process.terminate()


def analyse(client: httpx.Client, process: psutil.Process, case: Case) -> Outcome:
    try:
        started = client.post("api/analyses", params={"wait": 600}, json={"genes": case.genes})
        files = f"api/analyses/{started.raise_for_status().json()['id']}/files"
        tables = {n: client.get(f"{files}/{n}.tsv").raise_for_status().content for n in TABLES}
    except httpx.HTTPError as error:
        print(error, file=sys.stderr)
        tables = {}
    megabytes = sum(each.memory_info().rss for each in [process, *process.children()]) / 1e6
    return Outcome(not tables, tables == case.tables, time.perf_counter(), megabytes)


def main() -> None:
    work = cases() * (ANALYSES // DISTINCT_LISTS)
    with (
        server() as (address, process),
        httpx.Client(base_url=address, timeout=700, trust_env=False) as client,
        ThreadPoolExecutor(CLIENTS) as clients,
    ):
        start = time.perf_counter()
        outcomes = list(clients.map(lambda case: analyse(client, process, case), work))
    outcomes.sort(key=lambda outcome: outcome.finished)
    memory = [outcome.megabytes for outcome in outcomes]
    quarter = len(memory) // 4
    levels = [statistics.median(memory[at : at + quarter]) for at in range(0, len(memory), quarter)]
    print_table(
        [f"{CLIENTS} clients, {len(work)} analyses", "Result"],
        [
            ["Errors", sum(outcome.failed for outcome in outcomes)],
            ["Tables equal to the library's", f"{sum(o.equal for o in outcomes)} of {len(work)}"],
            ["Time per analysis", duration((outcomes[-1].finished - start) / len(work))],
            [
                "Memory of the server and its workers by quarter, median",
                ", ".join(f"{m:,.0f}" for m in levels) + " MB",
            ],
            ["The same, highest seen", f"{max(memory):,.0f} MB"],
        ],
    )


if __name__ == "__main__":
    main()
