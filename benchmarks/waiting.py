"""What users wait for: whole commands on real inputs, and each job through each interface."""

import base64
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

import httpx
import pandas as pd

import pathdistill
from benchmarks import peers
from benchmarks.common import Usage, data, duration, in_turns, print_table, process, real_lists
from benchmarks.server import server
from pathdistill.store.installed import EXAMPLE, EXAMPLE_TABLE

AIRWAY = "more-user-tables/deseq2.airway-dexamethasone.csv.gz"


def write_gmt(path: Path, sets: Mapping[str, Iterable[str]]) -> Path:
    path.write_text("".join("\t".join([name, name, *genes]) + "\n" for name, genes in sets.items()))
    return path


def write_list(path: Path, genes: Iterable[str]) -> Path:
    path.write_text("\n".join(genes))
    return path


def command(folder: Path, name: str, *arguments: str | Path, home: Path | None = None) -> Usage:
    """With a `home`, on an empty cache."""
    for each in filter(None, (folder / name, home)):
        shutil.rmtree(each, ignore_errors=True)
    return process("-m", "pathdistill", name, *arguments, "-o", folder / name, home=home)


def against_gseapy(folder: Path) -> Iterator[list[str]]:
    """The script is handed clean symbols, and sets that are cut to the background already."""
    airway = pathdistill.run(data(AIRWAY))
    measured = set(airway.background.gene)
    background = write_list(folder / "background.txt", sorted(measured))
    tested = airway.pathways[airway.pathways.pathway_id.isin(airway.enrichment.pathway_id)]
    sets = {r.pathway_id: measured.intersection(r.genes.split(";")) for r in tested.itertuples()}
    same = write_gmt(folder / "same.gmt", sets)
    reactome = write_gmt(folder / "reactome.gmt", {k: v for k, v in sets.items() if k[:2] == "R-"})
    both = write_gmt(folder / "both.gmt", airway.members.groupby("list").gene.agg(list).to_dict())
    many = real_lists(100)
    hundred = write_gmt(folder / "hundred.gmt", many)
    genes = next(iter(many.values()))
    one = write_gmt(folder / "one.gmt", {"one": genes})
    listed = write_list(folder / "one.txt", genes), "--background", background

    def script(lists: Path, gmt: Path) -> Usage:
        return process("-c", peers.GSEAPY_SCRIPT, lists, background, gmt, folder / "peer.tsv")

    def row(work: str, ours: Usage, peer: str, theirs: Usage, goal: str) -> list[str]:
        used = f"{duration(ours.seconds)}, {ours.megabytes:,.0f} MB"
        return [work, used, peer, f"{theirs.seconds / ours.seconds:.2g}", goal]

    run = partial(command, folder, "run")
    ours, peer = in_turns(partial(run, data(AIRWAY)), partial(script, both, same), rounds=5)
    size = sum(path.stat().st_size for path in (folder / "run").rglob("*") if path.is_file())
    yield row(f"`run`, airway table (writes {size / 1e6:.0f} MB)", ours, "The same sets", peer, "2")
    first = run(data(AIRWAY), home=folder / "empty")
    yield row("The same, first run ever", first, "A later `run`", ours, "0.33")

    measures = partial(run, *listed), partial(command, folder, "enrich", *listed)
    scripts = partial(script, one, reactome), partial(script, one, same)
    ours, enrich, alone, peer = in_turns(*measures, *scripts, rounds=7)
    yield row("`run`, one list", ours, "Reactome alone", alone, "1.5")
    yield row("The same", ours, "The same sets", peer, "")
    yield row("`enrich`, one list", enrich, "Reactome alone", alone, "3")
    yield row("The same", enrich, "The same sets", peer, "")

    ours = run(hundred, "--background", background)
    yield row("`run`, 100 lists", ours, "Reactome alone", script(hundred, reactome), "2")
    yield row("The same", ours, "The same sets", script(hundred, same), "")


def jobs(folder: Path) -> dict[str, dict[str, Path]]:
    samples = pd.read_table(data("counts/samples.tsv"), index_col="sample")

    def matrix(name: str, with_groups: bool) -> dict[str, Path]:
        samples[samples.matrix == name].group.to_csv(groups := folder / f"{name}.csv")
        given = {"matrix": data(f"counts/{name}.tsv.gz"), "groups": groups}
        return given if with_groups else {"matrix": given["matrix"]}

    return {
        "A list of 50": {"genes": EXAMPLE},
        "A table of 10,000 rows": {"genes": EXAMPLE_TABLE},
        "A mouse table of 20,000 rows": {
            "genes": data("more-user-tables/deseq2.mouse-toxoplasma.csv.gz")
        },
        "Markers of 7 clusters": {
            "genes": data("user-tables/seurat_findallmarkers.avg_log2FC.csv")
        },
        "A screen": {"genes": data("more-user-tables/mageck_rra.mouse.txt.gz")},
        "Another tool's results": {"genes": data("tool-outputs/shinygo.csv.gz")},
        "A small matrix, no groups": matrix("GSE60450_mammary", False),
        "A cohort's matrix, with groups": matrix("tcga_luad", True),
    }


def interfaces(folder: Path) -> Iterator[list[str]]:
    """Each is timed on its second use, with the data loaded where the interface keeps it."""

    def in_python(given: dict[str, Path]) -> float:
        start = time.perf_counter()
        pathdistill.run(**given, reference=reference)
        return time.perf_counter() - start

    def as_command(given: dict[str, Path]) -> float:
        flags = [each for key, path in given.items() for each in (f"--{key}", path)]
        return command(folder, "run", *(each for each in flags if each != "--genes")).seconds

    def in_app(given: dict[str, Path]) -> float:
        files = {
            key: {"name": path.name, "base64": base64.b64encode(path.read_bytes()).decode()}
            for key, path in given.items()
        }
        start = time.perf_counter()
        started = app.post("api/analyses", params={"wait": 600}, json=files).raise_for_status()
        app.get(f"api/analyses/{started.json()['id']}/files/report.html").raise_for_status()
        return time.perf_counter() - start

    reference = pathdistill.load_reference()
    with (
        server() as (address, _),
        httpx.Client(base_url=address, timeout=700, trust_env=False) as app,
    ):
        for job, given in jobs(folder).items():
            ways = in_python, as_command, in_app
            yield [job, *(duration(min(way(given), way(given))) for way in ways)]


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["PATHDISTILL_HOME"] = str(folder / "home")
        if "interfaces" not in names:
            headers = "Work", "pathdistill", "GSEApy on", "Times faster", "Goal"
            print_table(headers, against_gseapy(folder), "**Whole processes**, beside a script.")
        if "gseapy" not in names:
            headers = "Input", "Python, no files", "Command, all files", "App, to the report"
            print_table(headers, interfaces(folder), "**`run` through each interface.**")


if __name__ == "__main__":
    main(sys.argv[1:])
