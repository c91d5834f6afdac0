"""The readers' time and memory, their refusals, and what their defaults do on real tables.

Each timed reading runs in a fresh process, beside pandas reading the same file.
"""

import gzip
import multiprocessing
import resource
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import pathdistill
from benchmarks.common import data, print_table
from pathdistill.errors import InputError
from pathdistill.inputs.files.sources import MAX_BYTES, MAX_ROWS
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.inputs.pairs import read_pairs
from pathdistill.inputs.query import ReadOptions
from pathdistill.inputs.reading import read_query
from pathdistill.inputs.tables.table import open_table
from pathdistill.store import installed
from pathdistill.store.genes import GeneTable

SIZES = (40_000, 400_000, 1_600_000)
GROUP_SIZE = 10_000
REAL_TABLES = [
    f"more-user-tables/deseq2.{name}.csv.gz" for name in ("whole", "airway-dexamethasone")
]


def _matcher() -> Matcher:
    return Matcher(GeneTable(installed.find("genes")), installed.find("orthologs"))


def _result_table(genes: np.ndarray, rows: int, random: np.random.Generator) -> pd.DataFrame:
    p = random.random(rows) ** 3
    columns = {
        "contrast": np.arange(rows) // GROUP_SIZE,
        "gene": np.resize(genes[:GROUP_SIZE], rows),
        "log2FoldChange": random.normal(size=rows),
        "stat": random.normal(size=rows),
        "pvalue": p,
        "padj": np.sqrt(p),
    }
    return pd.DataFrame(columns).round(6)


def _network(genes: np.ndarray, rows: int, random: np.random.Generator) -> pd.DataFrame:
    first, second = random.choice(genes, (2, rows))
    return pd.DataFrame({"gene1": first, "gene2": second, "score": random.integers(0, 999, rows)})


def _peak_megabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists():  # Linux passes ru_maxrss on to a child
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _measure(reader: str, path: Path) -> tuple[float, float, bool]:
    """CPU seconds, added peak megabytes, and whether the file was refused."""
    matcher = _matcher()
    readers: dict[str, Callable[[], object]] = {
        "query": lambda: read_query(path, None, ReadOptions(), matcher),
        "pairs": lambda: read_pairs(path),
        "terms": lambda: pathdistill.distill(path).save(path.with_suffix("")),
        "pandas": lambda: pd.read_table(path),
    }
    memory, start, refused = _peak_megabytes(), time.process_time(), False
    try:
        readers[reader]()
    except InputError:
        refused = True
    return time.process_time() - start, _peak_megabytes() - memory, refused


def _apart(reader: str, path: Path) -> tuple[float, float, bool]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure, reader, path).result()


def _growth(folder: Path) -> None:
    genes = np.array(sorted(_matcher().protein_coding))
    print("| File | Rows | MB | CPU s | s per million rows | x pandas | Memory, x the file |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for kind, reader, make in (
        ("Result table", "query", _result_table),
        ("Network", "pairs", _network),
    ):
        for rows in SIZES:
            path = folder / "input.tsv"
            make(genes, rows, np.random.default_rng(0)).to_csv(path, sep="\t", index=False)
            seconds, memory, refused = _apart(reader, path)
            if refused:
                sys.exit(f"The {kind.lower()} of {rows:,} rows was refused.")
            size, ratio = path.stat().st_size / 1e6, seconds / _apart("pandas", path)[0]
            print(
                f"| {kind} | {rows:,} | {size:.0f} | {seconds:.2f} | {seconds / rows * 1e6:.1f} "
                f"| {ratio:.1f} | {memory / size:.0f} |"
            )


def _real_tables(folder: Path) -> None:
    """In a process that has read a table before: the least CPU time of seven."""

    def seconds(work: Callable[[], object]) -> float:
        return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=7))

    def columns(path: Path) -> object:
        table = open_table(path, "genes")[0]
        return [table.values(index) for index in range(len(table.names))]

    matcher, rows = _matcher(), []
    for name in REAL_TABLES:
        (path := folder / "table.csv").write_bytes(gzip.decompress(data(name).read_bytes()))
        works = (
            partial(columns, path),
            partial(read_query, path, None, ReadOptions(), matcher),
            lambda path=path: read_query(path, None, ReadOptions(), _matcher()),
        )
        peer = seconds(partial(pd.read_csv, path))
        ratios = (f"{seconds(work) / peer:.1f}" for work in works)
        rows.append((Path(name).name, f"{len(pd.read_csv(path)):,}", f"{peer * 1e3:.0f}", *ratios))
    stages = ("To columns of numbers", "To matched lists and a ranking", "The same, ids unseen")
    print_table(("Table", "Rows", "read_csv, ms", *stages), rows, "Times pandas.read_csv:")


def _many_terms(folder: Path, rows: int = 50_000) -> None:
    """The built-in sets, over and over, as one list's significant terms."""
    atlas, random = pathdistill.load_reference().load().atlas, np.random.default_rng(0)
    symbols, names = np.array(atlas.symbols), atlas.labels["name"].to_pylist()
    listed, sets = random.random(len(symbols)) < 0.3, np.arange(rows) % len(names)
    members = (atlas.pathways[each][:500] for each in sets)
    genes = ["/".join(symbols[own[listed[own]]]) or symbols[own[0]] for own in members]
    table = {"ID": [f"T{row}" for row in range(rows)], "Description": np.array(names)[sets]}
    table |= {"p.adjust": 10 ** -(2 + random.exponential(3, rows)), "geneID": genes}
    pd.DataFrame(table).to_csv(path := folder / "terms.csv", index=False)
    seconds, memory, refused = _apart("terms", path)
    assert not refused
    print(f"\nDistilling {rows:,} terms and saving: {seconds:.0f} CPU s, {memory:.0f} MB added.")


def _refusals(folder: Path) -> None:
    files = {
        name: folder / name
        for name in (
            "2 GB",
            "2 GB, gzipped",
            "6 million rows, gzipped",
            "210 million cells, gzipped",
            "A matrix of 30,000 columns as the genes",
        )
    }
    large, packed, long, wide, matrix = files.values()
    with large.open("wb") as file:
        file.truncate(2 * MAX_BYTES)
    with gzip.open(packed, "wb", compresslevel=1) as file:
        for _ in range(200):
            file.write(b"TP53 " * (MAX_BYTES // 500))
    long.write_bytes(gzip.compress(b"TP53\n" * (MAX_ROWS * 6 // 5), 1))
    wide.write_bytes(gzip.compress((b"TP53" + b",0" * 999 + b"\n") * 1000) * 210)
    counts = np.random.default_rng(0).poisson(50, (50, 30_000))
    pd.DataFrame(counts, sorted(_matcher().protein_coding)[:50]).add_prefix("cell").to_csv(matrix)
    print("\n| File over the limits | Refused | CPU s | Memory, MB |\n|---|---|--:|--:|")
    for name, path in files.items():
        seconds, memory, refused = _apart("query", path)
        print(f"| {name} | {'yes' if refused else 'no'} | {seconds:.3f} | {memory:.0f} |")


def _hits(source: object, background: object = None, **options: object) -> pd.DataFrame:
    table = pathdistill.enrich(source, background, **options)
    return table[table["q_value"] <= 0.05]


def _strong_experiments() -> None:
    """How the lists of the TCGA tables could be chosen. Most of their rows pass."""
    found: dict[str, list[tuple[int, float]]] = {}
    for path in sorted(data("targets").glob("TCGA_*.tsv.gz")):
        table = pd.read_table(path, dtype={"gene": str})
        rules = {
            "All that pass, pooled": {"max_p": 0.05, "direction": "both"},
            "All that pass, up and down": {"max_p": 0.05},
            "500 each way, by p-value": {"max_p": 0.05, "top": 500},
            "A tenth of the rows each way, by p-value": {"max_p": 0.05, "top": len(table) // 10},
            "A tenth of the rows each way, by effect (the default)": {},
        }
        for rule, options in rules.items():
            hits = _hits(table, **options)
            found.setdefault(rule, []).append((len(hits), hits["fold_enrichment"].median()))
    rows = []
    for rule, results in found.items():
        counts, folds = np.array(results).T
        enough = f"{np.sum(counts >= 10)} of {len(counts)}"
        rows.append((rule, enough, int(counts.min()), f"{np.nanmedian(folds):.1f}"))
    print_table(("Lists", "Tables with ten hits", "Fewest hits", "Median fold enrichment"), rows)


def _marker_tables() -> None:
    """Each cluster's list, and 20 lists of its size that are drawn from the table's genes."""
    seurat = pd.read_csv(data("user-tables/seurat_findallmarkers.avg_log2FC.csv"))
    random, rows = np.random.default_rng(0), []
    for most in (None, 100, 50, 25, 10):
        table = seurat if most is None else seurat.groupby("cluster").head(most)
        genes = table["gene"].unique().tolist()
        sizes = table[table["p_val_adj"] <= 0.05].groupby("cluster").size().tolist() * 20
        draws = {str(n): random.choice(genes, size, False).tolist() for n, size in enumerate(sizes)}
        row = ["All" if most is None else f"The best {most}", f"{len(genes):,}"]
        for background in ("genome", genes):
            row.append(f"{_hits(draws, background)['list'].nunique() / len(draws):.0%}")
            row.append(f"{_hits(table, background)['list'].nunique()} of {len(sizes) // 20}")
        rows.append(row)
    ways = [
        f"{b}: {what} with a hit" for b in ("Genome", "Table") for what in ("draws", "clusters")
    ]
    print_table(("Markers of each cluster", "Genes", *ways), rows)


def _cut_tables() -> None:
    """Whether whole tables are told from the same ones cut down, by the columns that are left."""
    cuts: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
        "Whole": lambda table: table,
        "p below 0.05": lambda table: table[table["p"] < 0.05],
        "The best 3,000": lambda table: table.nsmallest(3000, "p"),
        "The larger half of the effects": lambda table: table[
            table["log2fc"].abs() > table["log2fc"].abs().median()
        ],
    }
    kept = {"All": ["log2fc", "t", "p", "padj"], "Adjusted p": ["padj"], "Effect": ["log2fc"]}
    tables = [pd.read_table(path) for path in sorted(data("targets").glob("[GT]*.tsv.gz"))]
    matcher = _matcher()

    def is_whole(table: pd.DataFrame) -> bool:
        return bool(read_query(table, None, ReadOptions(), matcher).rankings)

    rows = [
        (name, *(sum(is_whole(cut(t)[["gene", *c]]) for t in tables) for c in kept.values()))
        for name, cut in cuts.items()
    ]
    print_table(("Rows", *kept), rows, f"Of {len(tables)} tables, those read as whole, by columns:")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        _real_tables(Path(folder))
        _growth(Path(folder))
        _many_terms(Path(folder))
        _refusals(Path(folder))
    print()
    _strong_experiments()
    _marker_tables()
    _cut_tables()


if __name__ == "__main__":
    main()
