"""Time and memory beside a peer, on the same sets, lists and background, in one run."""

import logging
import os
import sys
import tempfile
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
from pyenrichr import enrichment as pyenrichr

import pathdistill
from benchmarks import peers
from benchmarks.common import (
    Usage,
    coding_genes,
    duration,
    gene_sets,
    in_turns,
    median_time,
    print_table,
    process,
)
from pathdistill.methods import denovo
from pathdistill.reference.loading import NOT_PATHWAYS

Row = tuple[str, str, str, str, str, str]


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.rng = np.random.default_rng(0)
        self.reference = pathdistill.load_reference()
        self.atlas = self.reference.load().atlas.without(NOT_PATHWAYS)  # as the network test has it
        self.background = sorted(
            self.rng.choice(coding_genes(self.reference), 15_000, replace=False).tolist()
        )
        measured = set(self.background)
        cut = {name: sorted(genes & measured) for name, genes in gene_sets(self.reference).items()}
        self.sets = {name: genes for name, genes in cut.items() if 5 <= len(genes) <= 500}
        self.lists = [self.draw(500) for _ in range(31)]
        self.files = folder / "genes.txt", folder / "background.txt", folder / "reactome.gmt"
        self.reactome = {name: genes for name, genes in self.sets.items() if name.startswith("R-")}
        lines = self.lists[0], self.background, gmt_lines(self.reactome)
        for path, text in zip(self.files, lines, strict=True):
            path.write_text("\n".join(text))
        self.gseapy = median_time(
            lambda genes: peers.gseapy_enrich(genes, self.sets, self.background), self.lists[:7]
        )

    def draw(self, size: int) -> list[str]:
        """A list with real signal: a fifth from five pathways, and the rest at random."""
        names = list(self.sets)
        sizes = np.array([len(genes) for genes in self.sets.values()])
        chosen = self.rng.choice(len(names), 5, p=sizes / sizes.sum())
        pool = sorted({gene for index in chosen for gene in self.sets[names[index]]})
        others = [
            self.background[at] for at in self.rng.choice(len(self.background), size, replace=False)
        ]
        return list(dict.fromkeys([*self.rng.permutation(pool)[: size // 5].tolist(), *others]))[
            :size
        ]

    def ours(self, function: object, **options: object) -> float:
        def call(genes: list[str]) -> object:
            return function(genes, self.background, reference=self.reference, **options)

        call(self.lists[0])
        return median_time(call, self.lists[1:])

    def command(self, name: str, output: str) -> list[str | Path]:
        return [
            "-m",
            "pathdistill",
            name,
            self.files[0],
            "--background",
            self.files[1],
            "-o",
            self.folder / output,
        ]


def gmt_lines(sets: dict[str, list[str]]) -> list[str]:
    return ["\t".join([name, "", *genes]) for name, genes in sets.items()]


def row(work: str, ours: float, peer: str, theirs: float, goal: str, megabytes: float = 0) -> Row:
    ratio = theirs / ours
    shown = f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}"
    memory = f", {megabytes:,.0f} MB" if megabytes else ""
    return work, duration(ours) + memory, peer, duration(theirs), shown, goal


def lists(bench: Bench) -> Iterator[Row]:
    enrich = bench.ours(pathdistill.enrich)
    yield row("`enrich()`", enrich, "GSEApy `enrich`", bench.gseapy, "50")

    library, tester = {n: set(g) for n, g in bench.sets.items()}, pyenrichr.FastFisher(34_000)

    def fast_peer(genes: list[str]) -> object:
        return pyenrichr.fisher(
            set(genes), library, tester, 5, 1, False, len(bench.background), False
        )

    fast_peer(bench.lists[0])
    yield row("`enrich()`", enrich, "pyEnrichr", median_time(fast_peer, bench.lists[1:]), "3")
    for method in ("themes", "enrichment", "weighted"):
        ours = bench.ours(pathdistill.consolidate, method=method)
        yield row(
            f"`consolidate()`, {method}, with connectivity",
            ours,
            "GSEApy `enrich`",
            bench.gseapy,
            "4",
        )


def trees(bench: Bench) -> Iterator[Row]:
    atlas = bench.atlas
    for by, of_gene in {
        "membership": None,
        "goslim": atlas.goslim,
        "ppi": atlas.network.neighbours,
    }.items():
        compared = atlas.pathways if of_gene is None else denovo.attributes(atlas.pathways, of_gene)
        members = compared.matrix(bool)[:, np.unique(compared.members)].toarray()
        peer = median_time(peers.scipy_tree, [members])
        ours = median_time(lambda sets: denovo.tree(sets, "ward"), [compared])
        yield row(f"Building a de novo tree, {by}", ours, "SciPy `pdist`, `linkage`", peer, "10")


def network(bench: Bench) -> Iterator[Row]:
    atlas, name = bench.atlas, "1,000 walks"
    matrices = atlas.network.graph.matrix(), atlas.pathway_nodes.matrix()
    seeds = [atlas.network.nodes(atlas.numbers(genes)) for genes in bench.lists[:3]]
    paper = median_time(lambda nodes: peers.published_netpea(*matrices, nodes), seeds)
    yield row("`network_enrich()`", bench.ours(pathdistill.network_enrich), name, paper, "100")

    fresh = median_time(
        lambda n: pathdistill.network_enrich(
            bench.lists[n], bench.background[n:], reference=bench.reference
        ),
        range(1, 6),
    )
    yield row("The same on a new background", fresh, name, paper, "4")
    first = process(*bench.command("network", "network.tsv"), home=bench.folder / "empty")
    yield row(
        "`pathdistill network`, first run ever", first.seconds, name, paper, "0.5", first.megabytes
    )

    nodes = np.array(atlas.symbols)[atlas.network.genes]
    ends = bench.rng.choice(atlas.network.graph.members, (2, 5 * len(atlas.network.graph.members)))
    denser = pathdistill.load_reference(
        network=pd.DataFrame({"a": nodes[ends[0]], "b": nodes[ends[1]]})
    )
    plain = pathdistill.load_reference()
    slow, quick = (
        median_time(
            lambda each: each.load().atlas.without(NOT_PATHWAYS).influence(0.49, lambda *_: None),
            [reference],
        )
        for reference in (denser, plain)
    )
    yield row("Preparing a network of ten times the edges", slow, "The embedded one", quick, "0.1")


def rankings(bench: Bench) -> Iterator[Row]:
    def scores(genes: list[str]) -> pd.Series:
        noise = pd.Series(bench.rng.normal(size=len(bench.background)), bench.background)
        return noise + 2 * noise.index.isin(genes)

    tables = [scores(genes) for genes in bench.lists[:8]]
    pathdistill.rank_enrich(tables.pop(), reference=bench.reference)
    ours = median_time(
        lambda table: pathdistill.rank_enrich(table, reference=bench.reference), tables
    )
    peer = median_time(lambda table: peers.gseapy_multilevel(table, bench.sets), tables[:3])
    yield row("`rank_enrich()`", ours, "GSEApy multilevel", peer, "10")


def first_and_later_call(lists: dict[str, list[str]], background: list[str], gmt: Path) -> tuple:
    """For a new process, which has imported both tools but has run neither."""
    logging.disable(logging.WARNING)
    return tuple(
        median_time(lambda _: pathdistill.enrich(lists, background, gmt=gmt), [0]) for _ in range(2)
    )


def batches(bench: Bench) -> Iterator[Row]:
    many = [(f"list {n}", bench.draw(200)) for n in range(2000)]

    def gseapy_loop() -> float:
        return 1000 * median_time(
            lambda genes: peers.gseapy_enrich(genes, bench.reactome, bench.background),
            [genes for _, genes in many[:15]],
        )

    def thousand() -> tuple:
        with ProcessPoolExecutor(1, get_context("spawn")) as new:
            given = dict(many[:1000]), bench.background, bench.files[2]
            return new.submit(first_and_later_call, *given).result()

    loop, (first, later) = in_turns(gseapy_loop, thousand, rounds=5)
    work = "`enrich()`, 1,000 lists of 200 with Reactome's GMT, first call of a process"
    yield row(work, first, "GSEApy loop (from 15 lists)", loop, "60")
    yield row("The same, second call", later, "The same", loop, "")

    def command(name: str, count: int, *options: str) -> Usage:
        gmt = bench.folder / f"{count}.gmt"
        gmt.write_text("\n".join(gmt_lines(dict(many[:count]))))
        with tempfile.TemporaryDirectory() as output:
            given = "--background", bench.files[1], *options, "-o", output
            return process("-m", "pathdistill", name, gmt, *given)

    one, two = in_turns(*(partial(command, "batch", 2000, "--jobs", n) for n in "12"), rounds=5)
    work = "`pathdistill batch --jobs 2`, 2,000 lists"
    yield row(work, two.seconds, "The same with one job", one.seconds, "1.6", two.megabytes)


def main(names: list[str]) -> None:
    logging.disable(logging.WARNING)
    warnings.filterwarnings("ignore", module="gseapy")
    parts = [
        part
        for part in (lists, trees, network, rankings, batches)
        if not names or part.__name__ in names
    ]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PATHDISTILL_HOME"] = str(Path(folder) / "home")
        bench = Bench(Path(folder))
        headers = "Work", "pathdistill", "Peer", "Its time", "Times faster", "Goal"
        print_table(headers, (each for part in parts for each in part(bench)))


if __name__ == "__main__":
    main(sys.argv[1:])
