"""Whole-table tests: false hits on shuffled labels, power on planted changes, and known targets.

`python -m benchmarks.accuracy [shuffled] [known]` runs one of the two tables.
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
SHUFFLES = 6  # of each matrix
PLANTED_SETS = 5
PLANTED_SIZES = range(15, 101)
PLANTED_SHIFT = 1.5  # standard deviations, in half of a set's genes
CAMERA_CORRELATION = 0.01
WITHOUT_MODEL = "`directional`, for genes that the model lacks"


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
        WITHOUT_MODEL: without_model,
        "`network`": rank("network"),
        "`gsea`": rank("gsea"),
        "CAMERA, correlation 0.01": lambda t: camera(t, sets),
    }


def methods(reference: pathdistill.Reference) -> dict[str, Method]:
    return {
        name: Method(lambda each, test=test: test(each.t), *(2, 7) if "gsea" in name else ())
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


def shuffled() -> None:
    reference = pathdistill.load_reference(DATABASES, ids="as-is")  # the genes are matched already
    sets, tests, rng = gene_sets(reference), methods(reference), np.random.default_rng(1)
    found = []
    for number, matrix in enumerate(targets.unseen_matrices().values()):
        trials = [("null", turn, shuffle(matrix, rng), []) for turn in range(SHUFFLES)]
        for kind in ("one way", "both ways"):
            trials.append((kind, 0, *plant(matrix, sets, kind == "one way", rng)))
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
    print_table(headers, map(row, tests))


def known_rows() -> Iterator[list[str]]:
    kegg = pathdistill.load_reference(gmt=data(targets.KEGG))

    def top(test: Callable[..., pd.DataFrame]) -> Callable[[pd.Series], pd.DataFrame]:
        return lambda t: test(targets.strongest(t, 200), t.index.tolist(), reference=kegg)

    tests = table_tests(kegg) | {
        "Fisher, top 200": top(pathdistill.enrich),
        "NetPEA, top 200": top(pathdistill.network_enrich),
    }
    del tests[WITHOUT_MODEL]
    index = pd.concat([targets.index(), targets.index("more-targets").assign(compendium="more")])
    matcher, ranks = kegg.load(None, None).matcher, pd.DataFrame(np.nan, index.index, list(tests))
    for study, target, folder in index[["target_kegg_id", "folder"]].dropna().itertuples():
        t = targets.statistics(study, folder)
        genes = [next(iter(each.genes), None) for each in matcher.match(t.index.tolist(), "human")]
        t = t.groupby(np.array(genes)).mean()
        with targets.model_without(study):
            for name, test in tests.items():
                p = test(t).set_index("pathway_id").p_value
                ranks.loc[study, name] = p.rank(pct=True)[target]
    medians = ranks.groupby(index.compendium).median().loc[["GEO", "more", "TCGA"]]
    for name in tests:
        yield [name, *(f"{share:.0%}" for share in medians[name])]

    peers = pd.read_table(
        data("targets/reference/peer_target_summary.tsv"), index_col=["method", "compendium"]
    )
    geo, tcga = peers.median_target_rank_pct["padog"][["GEO2KEGG", "TCGA"]]
    yield ["PADOG, as published (older KEGG)", f"{geo:.0f}%", "", f"{tcga:.0f}%"]


def known() -> None:
    print_table(["Median rank of the target", "28 GEO", "15 more GEO", "12 TCGA"], known_rows())
    reference = pathdistill.load_reference()
    overlap, whole = (
        [test(path, reference=reference).significant.sum() for path in targets.tumours()]
        for test in (pathdistill.enrich, pathdistill.rank_enrich)
    )
    print(
        f"On the default sources, each of the {len(whole)} TCGA tables has at least "
        f"{min(overlap)} hits by overlap, and {min(whole)} in the whole-table test."
    )


def main(names: list[str]) -> None:
    warnings.simplefilter("ignore")  # of genes that are constant in a matrix, and from GSEApy
    for part in (shuffled, known):
        if not names or part.__name__ in names:
            part()


if __name__ == "__main__":
    main(sys.argv[1:])
