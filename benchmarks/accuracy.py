"""Whole-table tests: false hits on shuffled labels, power on planted changes, and known targets.

`python -m benchmarks.accuracy [shuffled] [unseen] [known]` runs some of the three tables.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from typing import NamedTuple
from unittest import mock

import numpy as np
import pandas as pd
from scipy import stats

import pathdistill
from benchmarks import targets
from benchmarks.common import data, gene_sets, print_table
from pathdistill.analysis.evidence.whole_table import coexpression

DATABASES = "reactome,wikipathways,pid"
SHUFFLES = 10  # for each planted change of each kind
PLANTED_SETS = 5
PLANTED_SIZES = range(15, 101)
PLANTED_SHIFT = 1.5  # standard deviations, in half of a set's genes
CAMERA_CORRELATION = 0.01


class Experiment(NamedTuple):
    matrix: pd.DataFrame
    case: np.ndarray

    @property
    def t(self) -> pd.Series:
        matrix, case = self
        t = stats.ttest_ind(matrix.loc[:, case], matrix.loc[:, ~case], axis=1).statistic
        return pd.Series(np.nan_to_num(t), matrix.index, name="t")


class Method(NamedTuple):
    test: Callable[[Experiment], pd.DataFrame]
    shuffles: int = SHUFFLES  # a slow method gets fewer
    every: int = 1  # and only every so many matrices


def camera(t: pd.Series, sets: dict[str, set[str]]) -> pd.DataFrame:
    """limma's cameraPR with its default correlation, from the formula of Wu and Smyth 2012."""
    values, total = t.to_dict(), len(t)
    members = {name: [values[g] for g in genes if g in values] for name, genes in sets.items()}
    sums = pd.DataFrame(
        {name: (len(each), sum(each)) for name, each in members.items() if 5 <= len(each) <= 500}
    )
    size, inside = sums.to_numpy()
    difference = (inside / size - t.mean()) * total / (total - size)
    pooled = ((total - 1) * t.var() - difference**2 * size * (total - size) / total) / (total - 2)
    inflation = 1 + (size - 1) * CAMERA_CORRELATION
    statistic = difference / np.sqrt(pooled * (inflation / size + 1 / (total - size)))
    p = np.maximum(2 * stats.t.sf(np.abs(statistic), total - 2), 1e-300)
    q = stats.false_discovery_control(p)
    return pd.DataFrame({"pathway_id": sums.columns, "p_value": p, "q_value": q})


def table_tests(reference: pathdistill.Reference) -> dict[str, Callable[[pd.Series], pd.DataFrame]]:
    sets = gene_sets(reference)

    def rank(method: str) -> Callable[[pd.Series], pd.DataFrame]:
        return lambda t: pathdistill.rank_enrich(t, method=method, reference=reference)

    def without_model(t: pd.Series) -> pd.DataFrame:
        nothing = coexpression.Model(pd.Index([""]), np.zeros((1, 1), np.float32))
        with mock.patch.object(coexpression, "shipped", return_value=nothing):
            return rank("directional")(t)

    return {
        "`combined`": rank("combined"),
        "`directional`": rank("directional"),
        "`directional`, for genes that the model lacks": without_model,
        "`network`": rank("network"),
        "`gsea`": rank("gsea"),
        "CAMERA, correlation 0.01": lambda t: camera(t, sets),
    }


def methods(reference: pathdistill.Reference) -> dict[str, Method]:
    default = pathdistill.load_reference(ids="as-is")  # the genes are matched already

    def with_samples(experiment: Experiment) -> pd.DataFrame:
        groups = np.where(experiment.case, "case", "control")
        return pathdistill.rank_enrich(experiment.matrix, groups, reference=reference)

    return {
        "`combined`, on the default sources": Method(
            lambda each: pathdistill.rank_enrich(each.t, reference=default)
        ),
        "`combined`, from the matrix": Method(with_samples, 4, 3),
    } | {
        name: Method(lambda each, test=test: test(each.t), *(2, 9) if "gsea" in name else ())
        for name, test in table_tests(reference).items()
    }


def shuffle(matrix: pd.DataFrame, rng: np.random.Generator) -> Experiment:
    cases = matrix.columns.str.startswith("case").sum() or matrix.shape[1] // 2
    return Experiment(matrix, rng.permutation(matrix.shape[1]) < cases)


def plant(
    matrix: pd.DataFrame, sets: dict[str, set[str]], one_way: bool, rng: np.random.Generator
) -> tuple[Experiment, list[str]]:
    """Shuffled labels, and then a real change in a few sets."""
    case, measured = shuffle(matrix, rng).case, set(matrix.index.tolist())
    fitting = [name for name, genes in sets.items() if len(genes & measured) in PLANTED_SIZES]
    chosen, shifts = rng.choice(fitting, PLANTED_SETS, False).tolist(), pd.Series(0.0, matrix.index)
    for name in chosen:
        genes = rng.permutation(sorted(sets[name] & measured))[::2]
        shifts[genes] = PLANTED_SHIFT * rng.choice([-1, 1], None if one_way else len(genes))
    return Experiment(matrix + np.outer(shifts * matrix.std(axis=1), case), case), chosen


def calibration(matrices: dict[str, pd.DataFrame], repeats: int, caption: str) -> None:
    reference = pathdistill.load_reference(DATABASES, ids="as-is")
    sets, tests, rng = gene_sets(reference), methods(reference), np.random.default_rng(1)
    found = []
    for number, (study, matrix) in enumerate([*matrices.items()] * repeats):
        trials = [("null", turn, shuffle(matrix, rng), []) for turn in range(SHUFFLES)]
        for kind in ("one way", "both ways"):
            trials.append((kind, 0, *plant(matrix, sets, kind == "one way", rng)))
        with targets.model_without(study):
            for kind, turn, experiment, planted in trials:
                for name, method in tests.items():
                    if turn >= method.shuffles or number % method.every:
                        continue
                    table = method.test(experiment).set_index("pathway_id")
                    hit, top = table.q_value <= 0.05, table.p_value.rank(pct=True) <= 0.01
                    weak = (table.p_value < 0.05).mean()
                    found.append(
                        (name, kind, weak, hit.any(), hit[planted].mean(), top[planted].mean())
                    )
    columns = ["method", "kind", "weak", "any", "power", "top"]
    by_trial = pd.DataFrame(found, columns=columns).astype({"any": float}).groupby(columns[:2])
    means, counts = by_trial.mean(), by_trial.size()

    def row(name: str) -> list[str]:
        null = means.loc[name, "null"]
        planted = (means.loc[name].reindex(["one way", "both ways"])).itertuples()
        powers = [f"{each.power:.0%} ({each.top:.0%})" for each in planted]
        return [name, counts[name, "null"], f"{null.weak:.1%}", f"{null['any']:.1%}", *powers]

    headers = "Method", "Shuffles", "p < 0.05", "Any q ≤ 0.05", "Planted one way", "Both ways"
    print_table(headers, map(row, tests), caption)


def shuffled() -> None:
    caption = "The 27 matrices, each scored by a model that was learned without its study:"
    calibration(targets.matrices(), 1, caption)


def unseen() -> None:
    caption = "Four matrices that had no part in the model or in choosing its constants:"
    calibration(targets.unseen_matrices(), 3, caption)


def known_rows() -> Iterator[list[str]]:
    kegg, default = pathdistill.load_reference(gmt=data(targets.KEGG)), pathdistill.load_reference()

    def top(test: Callable[..., pd.DataFrame]) -> Callable[[pd.Series], pd.DataFrame]:
        return lambda t: test(targets.strongest(t, 200), t.index.tolist(), reference=kegg)

    tests = table_tests(kegg) | {
        "Fisher, top 200": top(pathdistill.enrich),
        "NetPEA, top 200": top(pathdistill.network_enrich),
    }
    hit_tests = {name: test for name, test in table_tests(default).items() if "gsea" not in name}
    matcher, index = default.load(None, None).matcher, targets.index()
    ranks, hits = (pd.DataFrame(np.nan, index.index, list(tests)) for _ in range(2))
    for study, target in index.target_kegg_id.items():
        t = targets.statistics(study)
        genes = [next(iter(each.genes), None) for each in matcher.match(t.index.tolist(), "human")]
        t = t.groupby(np.array(genes)).mean()
        with targets.model_without(study):
            for name, test in tests.items() if pd.notna(target) else ():
                ranks.loc[study, name] = (
                    test(t).set_index("pathway_id").p_value.rank(pct=True)[target]
                )
            for name, test in hit_tests.items() if study.startswith("TCGA") else ():
                hits.loc[study, name] = float((test(t).q_value <= 0.05).any())
    medians = ranks.groupby(index.compendium).median()
    for name in tests:
        with_hits = f"{hits[name].sum():.0f}" if name in hit_tests else ""
        yield [name, f"{medians[name]['GEO']:.1%}", f"{medians[name]['TCGA']:.1%}", with_hits]

    peers = pd.read_table(
        data("targets/reference/peer_target_summary.tsv"), index_col=["method", "compendium"]
    )
    padog = peers.median_target_rank_pct["padog"]
    published = f"{padog['GEO2KEGG']:.1f}%", f"{padog['TCGA']:.1f}%"
    yield ["PADOG, as published (older KEGG)", *published, ""]


def known() -> None:
    headers = "Method", "Median target rank, 28 GEO", "12 TCGA", "Of 13 TCGA tables, with a hit"
    print_table(headers, known_rows(), "Experiments with a known target pathway:")


def main(names: list[str]) -> None:
    warnings.simplefilter("ignore")  # of genes that are constant in a matrix, and from GSEApy
    for part in (shuffled, unseen, known):
        if not names or part.__name__ in names:
            part()


if __name__ == "__main__":
    main(sys.argv[1:])
