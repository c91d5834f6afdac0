"""Whether concepts are named rightly, how stable they are, and whether random lists give any."""

import sys

import numpy as np
import pandas as pd

import pathdistill
from benchmarks import targets
from benchmarks.common import coding_genes, data, print_table
from benchmarks.groupers import Concept, Grouper, groupers, significant

LIST_SIZE = 500
FEWEST_ENRICHED = 10
REPEATS = 3
# The lists of seeds 1 to 3 were seen while themes was designed. Those of the last were not.
SEEDS = (1, 101)


def programmes(methods: dict[str, Grouper], reference: pathdistill.Reference) -> None:
    sys.path.insert(0, str(data("../tools")))
    import concept_score

    background, rows = coding_genes(reference), []
    for label, method in methods.items():

        def distil(genes: list[str], method: Grouper = method) -> list[tuple[str, set[str]]]:
            found = method(genes, background, significant(genes, background, reference))
            return [(concept.name, concept.genes) for concept in found]

        for seed in SEEDS if "themes" in label else SEEDS[:1]:
            cases = concept_score.cases(concept_score.PROGRAMMES, background, 120, seed)
            score = concept_score.score(distil, cases)
            rows.append([label, seed, *(f"{value:.2f}" for value in score.values())])
    headers = ["Method", "Seed", "Named", "Right", "Purity", "Coverage", "Concepts per programme"]
    print_table(headers, rows, "**Real programmes**, in 120 mixed lists.")


def adjusted_rand(a: pd.Series, b: pd.Series) -> float:
    def pairs(counts: pd.Series) -> float:
        return (counts * (counts - 1) / 2).sum()

    both = pd.concat([a, b], axis=1, join="inner", keys=["a", "b"])
    together, in_a, in_b = (pairs(both.value_counts(by)) for by in (["a", "b"], ["a"], ["b"]))
    expected = in_a * in_b / max(len(both) * (len(both) - 1) / 2, 1)
    best = (in_a + in_b) / 2
    return (together - expected) / (best - expected) if best > expected else 1.0


def labels(concepts: list[Concept], hits: pd.DataFrame) -> pd.Series:
    """Each pathway's concept. One that is in none gets a negative number of its own."""
    numbers = {name: n for n, concept in enumerate(concepts) for name in concept.pathways}
    return pd.Series({name: numbers.get(name, -1 - at) for at, name in enumerate(hits.index)})


def found_again(whole: list[Concept], fewer: list[Concept], genes: list[str]) -> float:
    """The share of concepts that the shorter list has too, with a Jaccard index of a half."""
    left = [each.genes.intersection(genes) for each in whole]
    return np.mean([any(2 * len(a & b.genes) >= len(a | b.genes) for b in fewer) for a in left])


def thinned(name: str, methods: dict[str, Grouper], reference: pathdistill.Reference) -> list[dict]:
    scores = targets.statistics(name)
    genes = pathdistill.match_genes(scores.index.tolist(), reference=reference)
    symbols = genes[genes.gene != ""].drop_duplicates("gene").set_index("entry").gene
    background = symbols.tolist()
    listed = symbols[targets.strongest(scores[symbols.index], LIST_SIZE)].tolist()
    rng = np.random.default_rng(0)
    fewer = [rng.choice(listed, LIST_SIZE * 9 // 10, False).tolist() for _ in range(REPEATS)]
    cases = [
        (each, background, significant(each, background, reference)) for each in [listed, *fewer]
    ]
    if len(cases[0][2]) < FEWEST_ENRICHED or any(hits.empty for *_, hits in cases):
        return []
    rows = []
    for label, method in methods.items():
        found = [method(*case) for case in cases]
        whole, *others = (labels(each, case[2]) for each, case in zip(found, cases, strict=True))
        again = [found_again(found[0], *each) for each in zip(found[1:], fewer, strict=True)]
        rows.append(
            {
                "method": label,
                "enriched": len(whole),
                "concepts": whole[whole >= 0].nunique(),
                "again": np.mean(again),
                "left": (whole < 0).mean(),
                "placed": np.mean([adjusted_rand(whole[whole >= 0], o[o >= 0]) for o in others]),
                "all": np.mean([adjusted_rand(whole, other) for other in others]),
            }
        )
    return rows


def stability(methods: dict[str, Grouper], reference: pathdistill.Reference) -> None:
    experiments = targets.index().index
    table = pd.DataFrame([row for name in experiments for row in thinned(name, methods, reference)])
    medians = table.groupby("method", sort=False).median()
    print_table(
        [
            "Method",
            "Concepts",
            "Found again",
            "Left over",
            "Stability in concepts",
            "Stability of all",
        ],
        (
            [
                label,
                f"{m.concepts:g}",
                f"{m.again:.0%}",
                f"{m.left:.0%}",
                f"{m.placed:.2f}",
                f"{m['all']:.2f}",
            ]
            for label, m in medians.iterrows()
        ),
        f"**Stability.** Medians over the {len(table) // len(methods)} of {len(experiments)} "
        f"experiments with at least {FEWEST_ENRICHED} enriched pathways "
        f"(median {medians.enriched.iloc[0]:g}).",
    )


def random_lists(reference: pathdistill.Reference, count: int = 500) -> None:
    rng, coding, shares = np.random.default_rng(0), coding_genes(reference), []
    sizes = (10, 50, 300, 2000)
    for size in sizes:
        found = 0
        for _ in range(count // 50):
            lists = {str(n): rng.choice(coding, size, replace=False).tolist() for n in range(50)}
            found += pathdistill.consolidate(lists, reference=reference)["list"].nunique()
        shares.append(f"{found / count:.1%}")
    print_table(
        ["Genes", *map(str, sizes)],
        [["Lists with any concept", *shares]],
        f"**Random lists**, {count} of each size.",
    )


def main() -> None:
    reference = pathdistill.load_reference()
    methods = groupers(reference)
    programmes(methods, reference)
    # MGSA takes seconds for each list.
    stability({label: each for label, each in methods.items() if label != "MGSA"}, reference)
    random_lists(reference)


if __name__ == "__main__":
    main()
