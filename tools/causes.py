"""The built-in footprints: for each cause, the genes that it raises and lowers, with weights.

causes.tsv, which is model-labelled, says what makes up each cause:

name          nothing, for a response that follows too many causes to point at one
follows       sets whose genes it raises. A name without _UP or _DN stands for both halves
opposes       the same, for sets whose genes it lowers, such as those raised by its inhibitor
main_targets  its best-known targets, as a model recalled them from the literature
raised        further such targets
lowered       those that it lowers
spread        the root mean square of its correlation with unrelated experiments, as
              `python -m benchmarks.causes --spreads` prints it; and the same without directions
response      the name of the pathway that holds its surest raised targets, or nothing

Each set's sign follows its description in MSigDB.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from pathdistill.store.databases.files import File
from pathdistill.store.genes import GeneTable
from pathdistill.store.schemas import NO_GENE, GeneNumbering, GeneSet, regulon_table

_CAUSES = Path(__file__).with_suffix(".tsv")
_PAGE = "https://www.gsea-msigdb.org/gsea/msigdb/human/genesets.jsp?collection=CGP"
_TARGET_VOTES = {"main_targets": 3, "raised": 2, "lowered": -2}
_FULL_VOTE = 100  # genes: a place in a longer set counts for less
_PROGENY_GENES = 500
_AGREEMENT = 1.2  # the power of a gene's votes: two sets that agree say more than twice as much
_FEW_LISTINGS = 20
_RESPONSE_VOTES = 2  # no single set gives so many
_RESPONSE_GENES = 15, 150

Ballots = dict[str, dict[int, float]]  # by set, and then by gene


class Footprint(NamedTuple):
    cause: dict[str, str]  # its row of causes.tsv
    votes: dict[int, float]  # by gene
    weights: dict[int, float]


def ballots(
    perturbations: File, progeny: File, hallmark: Mapping[str, list[int]], numbering: GeneNumbering
) -> tuple[Ballots, Counter[int]]:
    """Every set's votes, and how many of the perturbation sets list each gene."""
    sets = {
        name: numbering.each(genes.split(";"))
        for name, genes in perturbations.records(["set", "genes"])
    }
    votes = {
        name: dict.fromkeys(genes, _vote(len(genes)))
        for name, genes in {**sets, **hallmark}.items()
        if genes
    }
    listings = Counter(gene for genes in sets.values() for gene in genes)
    return votes | _progeny(progeny, numbering), listings


def footprints(sets: Ballots, listings: Counter[int], genes: GeneTable) -> list[Footprint]:
    table, found = File(_CAUSES), []
    for row in table.records(table.header):
        cause = dict(zip(table.header, row, strict=True))
        votes: defaultdict[int, float] = defaultdict(float)
        for name, sign in signed_sets(cause, sets):
            for gene, vote in sets[name].items():
                votes[gene] += sign * vote
        for column, vote in _TARGET_VOTES.items():
            for symbol in cause[column].split():
                votes[int(genes.numbers[genes.symbols.index(symbol)])] += vote
        # A gene that every other experiment lists says little about this one.
        weights = {
            gene: vote * abs(vote) ** (_AGREEMENT - 1) / (listings[gene] + _FEW_LISTINGS) ** 0.5
            for gene, vote in votes.items()
        }
        largest = max(map(abs, weights.values()))
        found.append(Footprint(cause, votes, {g: w / largest for g, w in weights.items()}))
    return found


def signed_sets(cause: dict[str, str], sets: Ballots) -> Iterator[tuple[str, int]]:
    for column, sign in (("follows", 1), ("opposes", -1)):
        for name in cause[column].split():
            yield from (
                [(name, sign)] if name in sets else [(f"{name}_UP", sign), (f"{name}_DN", -sign)]
            )


def in_other(footprint: Footprint, orthologs: Callable[[int], set[int]]) -> Footprint:
    """A gene that stands for several human ones takes the strongest's value."""

    def mapped(values: dict[int, float]) -> dict[int, float]:
        weakest_first = sorted(values, key=lambda gene: (abs(values[gene]), gene))
        return {own: values[gene] for gene in weakest_first for own in orthologs(gene)}

    return Footprint(footprint.cause, mapped(footprint.votes), mapped(footprint.weights))


def footprint_table(found: Iterable[Footprint]) -> pa.Table:
    by_name = {each.cause["name"]: each for each in found if each.cause["name"]}
    pairs = [
        {"source": name, "target": gene, "weight": rounded}
        for name, each in by_name.items()
        for gene, weight in each.weights.items()
        if (rounded := round(weight, 2))
    ]
    schema = pa.schema({"source": pa.string(), "target": pa.int32(), "weight": pa.float64()})
    table = regulon_table(pa.Table.from_pylist(pairs, schema))
    causes = [by_name[name].cause for name in table["name"].to_pylist()]
    for column in ("spread", "unsigned_spread"):
        table = table.append_column(column, [[float(cause[column]) for cause in causes]])
    sources = [
        ";".join([*cause["follows"].split(), *cause["opposes"].split(), "model-labelled targets"])
        for cause in causes
    ]
    return table.append_column("sources", [sources])


def responses(found: Iterable[Footprint]) -> Iterator[GeneSet]:
    """Each cause's surest raised targets, as an ordinary pathway."""
    fewest, most = _RESPONSE_GENES
    for cause, votes, _ in found:
        sure = [gene for gene, vote in votes.items() if round(vote, 9) >= _RESPONSE_VOTES]
        genes = sorted(sure, key=lambda gene: (-round(votes[gene], 9), gene))[:most]
        if cause["response"] and len(genes) >= fewest:
            yield GeneSet(f"RESPONSE:{cause['id']}", cause["response"], _PAGE, genes)


def _vote(size: int) -> float:
    return min(1, (_FULL_VOTE / size) ** 0.5)


def _progeny(model: File, numbering: GeneNumbering) -> Ballots:
    """A gene votes as a member of the set that ends with it, in order of p-value."""
    found: defaultdict[str, dict[int, float]] = defaultdict(dict)
    rows = model.records(["source", "target", "weight", "p"])
    for pathway, symbol, weight, _ in sorted(rows, key=lambda row: float(row[3])):
        ballot, gene = found[f"PROGENy:{pathway}"], numbering.one(symbol)
        if gene != NO_GENE and gene not in ballot and len(ballot) < _PROGENY_GENES:
            ballot[gene] = _vote(len(ballot) + 1) * (1 if float(weight) > 0 else -1)
    return found
