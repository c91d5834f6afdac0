"""How often the default tests find a pathway in real experiments that have lost their biology.

`python -m benchmarks.fairness [abundance] [labels] [goseq]` runs some of the three tables.
"""

import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

import pathdistill
from benchmarks import nulls, targets
from benchmarks.common import data, duration, in_turns, print_table, processor_time
from pathdistill.analysis.evidence.overlap import over_representation
from pathdistill.analysis.experiment.reading import Experiment
from pathdistill.analysis.experiment.request import Request
from pathdistill.analysis.experiment.typical import typical_levels
from pathdistill.analysis.run.runner import run_analyses
from pathdistill.progress import silent
from pathdistill.reference.footprints import texts

RUNS = 100
AIRWAY = "more-user-tables/deseq2.airway-dexamethasone.csv.gz"
TOXOPLASMA = "more-user-tables/deseq2.mouse-toxoplasma.csv.gz"
# Each test's table and its flag. A run reports the first three as findings.
TESTS = {
    "Overlap": ("enrichment", "significant"),
    "Neighbours": ("network", "by_neighbours"),
    "Whole table": ("rank", "significant"),
    "NetPEA": ("network", "significant"),
}
HEADERS = ["Runs", *TESTS, "Any finding", "Any of the four"]
_GOSEQ = """
suppressMessages(library(goseq))
genes <- read.delim("genes.tsv", row.names = 1)
sets <- read.delim("sets.tsv")
for (name in names(genes)[-1]) {
  listed <- setNames(genes[[name]], rownames(genes))
  used <- system.time({
    fit <- nullp(listed, bias.data = genes$level, plot.fit = FALSE)
    found <- suppressMessages(goseq(fit, gene2cat = sets, use_genes_without_cat = TRUE))
  })
  cat(used[1] + used[2], found$over_represented_pvalue, "\\n")
}
"""


@cache
def reference(*sources: str) -> pathdistill.Reference:
    return pathdistill.load_reference(*sources)


def read(genes: Any, matrix: Any = None, groups: Any = None, **options: Any) -> Experiment:
    request = Request.of(reference(), options, silent)
    return Experiment.of_lists(request, genes, None, matrix, groups)


def hits(experiment: Experiment) -> list[int]:
    """By test, over the raised and the lowered genes."""
    lists = {name: each for name, each in experiment.lists.items() if each.genes}
    names = dict.fromkeys(name for name, _ in TESTS.values())
    found = run_analyses(experiment.context(), names, lists, experiment.whole_tables).found
    return [
        sum(each.table[flag].to_numpy().sum() for each in found[name].values())
        for name, flag in TESTS.values()
    ]


def shares(runs: Iterable[Experiment]) -> list[object]:
    found = np.array([*map(hits, runs)])
    with_hit = [*(found > 0).T, found[:, :3].any(axis=1), found.any(axis=1)]
    cells = [f"{each.mean():.0%}" for each in with_hit]
    cells[0] += f" ({found[:, 0].mean():.1f})"
    return [len(found), *cells]


def shuffles(experiment: Experiment, levels: pd.Series, count: int) -> Iterator[Experiment]:
    rng = np.random.default_rng(len(levels))
    return (nulls.shuffled(experiment, levels, rng) for _ in range(count))


def own_levels(experiment: Experiment) -> pd.Series:
    return experiment.query.lists[0].abundance.levels


def typical(experiment: Experiment) -> pd.Series:
    (table,) = experiment.whole_tables.values()
    genes = table.ranking.scores.index
    return pd.Series(typical_levels(texts(genes)), genes)


def abundance_rows() -> Iterator[list[object]]:
    airway, toxoplasma = read(data(AIRWAY)), read(data(TOXOPLASMA))
    levels = own_levels(airway)
    yield ["Airway", *shares(shuffles(airway, levels, RUNS))]
    yield ["Toxoplasma (mouse)", *shares(shuffles(toxoplasma, own_levels(toxoplasma), RUNS))]
    tumours = targets.tumours()
    runs = (
        run
        for each in map(read, tumours)
        for run in shuffles(each, typical(each), -(-RUNS // len(tumours)))
    )
    yield ["13 TCGA tables, within typical levels", *shares(runs)]
    trimmed = read(pd.read_csv(data(AIRWAY)).drop(columns="baseMean"))
    yield ["Airway without its `baseMean`", *shares(shuffles(trimmed, levels, RUNS))]


def abundance() -> None:
    print_table(["Genes shuffled within abundance", *HEADERS], abundance_rows())


def label_rows() -> Iterator[list[object]]:
    rng, arrays = np.random.default_rng(0), targets.more_matrices().values()
    rankings = (
        nulls.t_statistics(each.sample(frac=1, axis=1, random_state=rng)).t
        for each in arrays
        for _ in range(-(-RUNS // len(arrays)))
    )
    yield ["15 microarray studies, as rankings", *shares(map(read, rankings))]
    for are_counts, kind in ((True, "count"), (False, "protein")):
        own = [each for each in nulls.count_matrices().values() if each.are_counts == are_counts]
        name, turns = (
            f"{len(own)} {kind} matrices",
            np.repeat(range(len(own)), -(-RUNS // len(own))),
        )
        yield [f"{name}, as tables", *shares(read(own[at].table(rng)) for at in turns)]
        runs = (read(None, own[at].samples(rng), nulls.GROUPS) for at in turns)
        yield [f"{name}, as matrices", *shares(runs)]


def labels() -> None:
    print_table(["Labels shuffled", *HEADERS], label_rows())


def goseq() -> None:
    """On Reactome alone, as goseq takes seconds for it."""
    request = Request.of(reference("reactome"), {}, silent)
    airway = Experiment.of_lists(request, data(AIRWAY), None)
    context, levels = airway.context(), own_levels(airway)
    lists = [each.query.lists[0] for each in shuffles(airway, levels, RUNS)]
    universe = context.universe(context.background)
    genes = pd.DataFrame({"level": levels.reindex(sorted(context.background))})
    listed = {f"run{n}": genes.index.isin(each.genes).astype(int) for n, each in enumerate(lists)}
    members = np.array(universe.atlas.symbols)[universe.sets.members]
    with tempfile.TemporaryDirectory() as folder:
        genes.join(pd.DataFrame(listed, genes.index)).to_csv(Path(folder, "genes.tsv"), sep="\t")
        sets = pd.DataFrame({"gene": members, "set": [f"S{at}" for at in universe.sets.owners]})
        sets.to_csv(Path(folder, "sets.tsv"), sep="\t", index=False)
        Path(folder, "run.R").write_text(_GOSEQ)
        printed = subprocess.check_output(["Rscript", "run.R"], cwd=folder, text=True)
    theirs = np.loadtxt(printed.splitlines())

    def p_values(some: list[Any]) -> np.ndarray:
        return np.array([over_representation(context, each).table["p_value"] for each in some])

    both = lists, [replace(each, abundance=None) for each in lists]
    times = in_turns(*(partial(processor_time, partial(p_values, each)) for each in both), rounds=5)
    found = {
        "Within classes of abundance": (p_values(both[0]), times[0] / RUNS),
        "Fisher's test": (p_values(both[1]), times[1] / RUNS),
        "goseq, with `baseMean` as its bias": (theirs[:, 1:].clip(0, 1), np.median(theirs[:, 0])),
    }
    rows = [
        [
            name,
            f"{(p < 0.05).mean():.1%}",
            f"{(p < 0.001).mean():.2%}",
            f"{(stats.false_discovery_control(p, axis=1) <= 0.05).any(axis=1).mean():.0%}",
            duration(seconds),
        ]
        for name, (p, seconds) in found.items()
    ]
    caption = f"The airway table's raised genes, in {RUNS} shuffles, on Reactome:"
    print_table(["Overlap test", "p < 0.05", "p < 0.001", "Any hit", "CPU time"], rows, caption)


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # of unknown identifiers, and of genes that are constant
    for part in (abundance, labels, goseq):
        if len(sys.argv) == 1 or part.__name__ in sys.argv:
            part()
