"""What the network test reports on random lists, where the right answer is nothing."""

import os
import tempfile

import numpy as np

import pathdistill
from benchmarks.common import data, print_table
from pathdistill.store.installing import installer

LISTS = 100
# The species, whether genes are drawn by their degree, their number, and `paper`.
CASES = [
    *(("human", False, size, False) for size in (3, 300)),
    *(("human", True, size, False) for size in (3, 50, 300, 2000)),
    ("mouse", True, 300, False),
    ("ecoli", True, 50, False),
    ("human", False, 50, True),
    ("human", True, 300, True),
]


def shares(reference: pathdistill.Reference, lists: list[list[str]], **options) -> list[str]:
    table = pathdistill.network_enrich(dict(enumerate(lists)), reference=reference, **options)
    return [
        f"{(table.p_value < 0.05).mean():.1%}",
        f"{(table.p_value < 0.001).mean():.2%}",
        f"{(table.q_value <= 0.05).groupby(table.list).any().mean():.0%}",
        f"{(table.neighbour_p_value < 0.05).mean():.1%}",
    ]


def row(reference: pathdistill.Reference, species: str, by_degree: bool, size: int, paper: bool):
    loaded = reference.load(species=species)
    genes = np.array(sorted(loaded.matcher.protein_coding))
    degrees = loaded.atlas.network.neighbours.sizes[loaded.atlas.numbers(genes.tolist())]
    genes, degrees = genes[degrees > 0], degrees[degrees > 0]
    rng, chances = np.random.default_rng(size), degrees / degrees.sum() if by_degree else None
    lists = [rng.choice(genes, size, False, chances).tolist() for _ in range(LISTS)]
    name = f"{species}, `--paper`" if paper else species
    drawn = "by degree" if by_degree else "at random"
    return name, drawn, f"{size:,}", *shares(reference, lists, species=species, paper=paper)


def main() -> None:
    headers = (
        "Network",
        "Drawn",
        "Genes",
        "p < 0.05",
        "p < 0.001",
        "Any hit",
        "Neighbours' p < 0.05",
    )
    with tempfile.TemporaryDirectory() as home:
        os.environ["PATHDISTILL_HOME"] = home
        with installer() as install:
            install.add_species("ecoli", sorted(data("upstream/string/ecoli").iterdir()))
        reference = pathdistill.load_reference()
        print_table(headers, (row(reference, *case) for case in CASES))


if __name__ == "__main__":
    main()
