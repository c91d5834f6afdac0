"""Whether concepts are named rightly, how stable they are, and whether random lists give any."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import product
from unittest import mock

import numpy as np
import pandas as pd

import pathdistill
from benchmarks.common import coding_genes, data, print_table, real_lists
from benchmarks.groupers import groupers, significant
from pathdistill.analysis.concepts import signatures, themes
from pathdistill.methods import naming
from pathdistill.methods import themes as clustering

sys.path.insert(0, str(data("../tools")))
import concept_score

FILES = "programmes", "more-programmes"
REFERENCE = pathdistill.load_reference()
CODING = coding_genes(REFERENCE)
Changes = list[tuple[object, str, object]]

GRID = {
    (themes, "BAR"): (1.1, 1.3, 1.5),
    (themes, "MARGIN"): (1.25, 1.5),
    (clustering, "ALIKE"): (0.25, 0.3, 0.4),
}
RULES: dict[str, Changes] = {
    "The margin over chance": [(themes, "MARGIN", 1)],
    "Twins": [(clustering, "TWIN", 2)],
    "The vote of words": [(themes, "name_scores", lambda *given: given[3])],
    "Less weight for a source's own votes": [(naming, "OWN_VOTE", 1)],
    "Short names": [(naming, "BREVITY", 0)],
    "Doubt of cell types": [(themes, "are_believable", lambda _, strengths: strengths > 0)],
    "Doubt of signatures": [(signatures, "_SHARE", 0)],
}


@contextmanager
def changed(changes: Changes) -> Iterator[None]:
    with ExitStack() as stack:
        for change in changes:
            stack.enter_context(mock.patch.object(*change))
        yield


@cache
def mixed(file: str) -> list:
    return list(concept_score.cases(data(f"programmes/{file}.tsv"), CODING, 120, 1))


def concepts(lists: list[list[str]], summary: bool = False) -> list[list[tuple[str, set[str]]]]:
    named = {str(at): genes for at, genes in enumerate(lists)}
    table = pathdistill.consolidate(named, summary=summary, reference=REFERENCE)
    found: dict[str, list] = {name: [] for name in named}
    for row in table.drop_duplicates(["list", "concept"]).itertuples():
        found[row.list].append((row.concept_name, set(row.concept_genes.split(";"))))
    return list(found.values())


def names(lists: list[list[str]]) -> list[set[str]]:
    return [{name for name, _ in each} for each in concepts(lists)]


def score(file: str) -> dict[str, float]:
    found = iter(concepts([genes for genes, _ in mixed(file)]))
    return concept_score.score(lambda _: next(found), mixed(file))


def figures(scores: dict[str, float], keys: str = "named right coverage concepts") -> list[str]:
    return [f"{scores[key]:.2f}" for key in keys.split()]


def programmes() -> None:
    rows = [["pathdistill", file, *figures(score(file))] for file in FILES]
    for (label, method), file in product(groupers(REFERENCE).items(), FILES):

        def distil(genes: list[str], method: object = method) -> list[tuple[str, set[str]]]:
            return method(genes, CODING, significant(genes, CODING, REFERENCE))

        rows.append([label, file, *figures(concept_score.score(distil, mixed(file)))])
    headers = "Named", "Right", "Coverage", "Concepts per programme"
    print_table(["Method", "File", *headers], rows, "**Real programmes**, in 120 mixed lists.")

    tried = {}
    for values in product(*GRID.values()):
        with changed([(*key, value) for key, value in zip(GRID, values, strict=True)]):
            tried[values] = {file: score(file) for file in FILES}
    rows = []
    for chosen_on, other in (FILES, FILES[::-1]):
        best = max(tried, key=lambda v: min(tried[v][chosen_on][k] for k in ("named", "right")))
        rows.append([chosen_on, other, *figures(tried[best][other])])
    caption = f"**Constants chosen on one file**, from {len(tried)} settings."
    print_table(["Chosen on", "Scored on", *headers], rows, caption)


def rules() -> None:
    lists, rows = list(real_lists(100).values()), []
    usual = names(lists)
    for rule, changes in {"Nothing": [], **RULES}.items():
        with changed(changes):
            both = pd.DataFrame(map(score, FILES)).mean()
            differ = sum(a != b for a, b in zip(usual, names(lists), strict=True))
        rows.append([rule, *figures(both, "named right"), differ])
    headers = "Switched off", "Named", "Right", "Of 100 real lists, those whose names change"
    print_table(headers, rows, "**Each rule**, as the mean of both files.")


def stability() -> None:
    rng, rows = np.random.default_rng(0), []
    kinds = {file: [genes for genes, _ in mixed(file)] for file in FILES}
    for kind, lists in (kinds | {"100 real lists": list(real_lists(100).values())}).items():
        fewer = [rng.choice(each, len(each) * 9 // 10, False).tolist() for each in lists]
        pairs = list(zip(names(lists), names(fewer), strict=True))
        kept = sum(len(a & b) for a, b in pairs) / sum(len(a) for a, _ in pairs)
        rows.append([kind, f"{kept:.0%}"])
    print_table(["Lists", "Names kept"], rows, "**With a tenth of the genes dropped.**")


def random_lists(count: int = 200) -> None:
    rng, sizes, shares = np.random.default_rng(0), (10, 50, 300, 2000), []
    for size in sizes:
        lists = [rng.choice(CODING, size, replace=False).tolist() for _ in range(count)]
        parts = (concepts(lists[at : at + 50], summary=True) for at in range(0, count, 50))
        shares.append(f"{sum(bool(each) for part in parts for each in part) / count:.1%}")
    rows = [["Lists with a concept from any test", *shares]]
    print_table(["Genes", *map(str, sizes)], rows, f"**Random lists**, {count} of each size.")


if __name__ == "__main__":
    for part in (programmes, rules, stability, random_lists):
        part()
