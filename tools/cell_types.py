"""Markers of broad cell types, as a consensus of single-cell studies and HuBMAP's tables.

MSigDB's sets are large and named after one study's clusters, and HuBMAP's are clean but tiny.
The package's cell_types.tsv, which is model-labelled, gives each broad type a pattern for the names
of both, and the markers that define it. Those are always in its set, and in no unrelated type's.
Hay's bone marrow sets go by their genes: the "neutrophils" carry CD14, FCN1 and VCAN, and the
"monocytes" FCGR3A, MS4A7 and CDKN1C.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pathdistill.reference.cell_types import cell_types
from pathdistill.store.databases.files import File
from pathdistill.store.schemas import NO_GENE, GeneNumbering, GeneSet

_PAGE = "https://purl.obolibrary.org/obo/"
_MOST_MARKERS = 100
_LEAST_SHARE = 0.05  # of all the times that a gene is listed
_FEWEST_AGREED = 12  # with fewer, the markers of a single study are taken too
# These follow the depth of sequencing and the stress of handling, more than the type of cell.
_NO_MARKER = re.compile(r"RP[LS]\d+[AXYL]?\d?|RPLP\d|RPSA|MT-.+|EEF1.+|FOSB?|JUN[BD]?|HSPA1[AB]")
# Every white blood cell has these, so they tell none from another.
_OF_LEUKOCYTES = re.compile(
    r"PTPRC|PTPRCAP|CORO1A|LAPTM5|CD(37|48|52|53|69)|ARHGDIB|LCP1|RAC2|SRGN|CXCR4|BTG1|GMFG|LSP1|"
    r"CYTIP|HCST|LIMD2|RGS[12]|IL2RG|EVI2B|ITGB2|HLA-[ABCE]|B2M|TMSB4X|PFN1|SH3BGRL3|CYBA|PTPN6"
)
# Any cell can divide, grow or respire, so these Hallmark sets hold no markers either.
_STATES = re.compile(r"E2F_TARGETS|G2M_CHECKPOINT|MYC_TARGETS|OXIDATIVE_PHOSPHORYLATION")


class Markers(NamedTuple):
    study: str  # an author of MSigDB's, or one of HuBMAP's organs
    label: str
    genes: set[int]


def consensus(
    msigdb: File, hubmap: File, hallmark: File, numbering: GeneNumbering
) -> Iterator[GeneSet]:
    table = numbering.genes
    eligible = {
        int(number)
        for number, symbol in zip(table.numbers, table.symbols, strict=True)
        if not _NO_MARKER.fullmatch(symbol) and not _OF_LEUKOCYTES.fullmatch(symbol)
    }.intersection(table.numbers[table.in_background].tolist())
    for name, _, members in hallmark.sets():
        if _STATES.search(name):
            eligible -= numbering.each(members)
    lists = [
        Markers(study, re.sub(r"[\W_]+", " ", label).lower(), genes & eligible)
        for study, label, genes in (*_studies(msigdb, numbering), *_organs(hubmap, numbering))
    ]
    everywhere = _sums(item for markers in lists for item in _places(markers))
    numbers = dict(zip(table.symbols, table.numbers.tolist(), strict=True))
    defining = {
        each.id: {numbers[symbol] for symbol in each.markers if symbol in numbers}
        for each in cell_types().values()
    }
    spoken_for = set().union(*defining.values())
    for term, name, parent, _, pattern, _ in cell_types().values():
        own = [markers for markers in lists if pattern and re.search(pattern, markers.label)]
        family = [
            each.id for each in cell_types().values() if each.id == parent or each.parent == term
        ]
        foreign = spoken_for.difference(*(defining[each] for each in family))
        here = _sums(item for markers in own for item in _places(markers))
        shares = {gene: here[gene] / everywhere[gene] for gene in here}
        # A good marker has many votes, and is seldom listed for another type.
        merits = {
            g: v * shares[g] ** 0.25 for g, v in _votes(own).items() if shares[g] > _LEAST_SHARE
        }
        others = sorted(merits.keys() - foreign, key=lambda gene: (-round(merits[gene], 9), gene))
        genes = list(dict.fromkeys([*sorted(defining[term]), *others]))[:_MOST_MARKERS]
        yield GeneSet(term, name, _PAGE + term.replace(":", "_"), genes)


def _places(markers: Markers) -> Iterator[tuple[int, float]]:
    """Each gene with its weight: a place on a short list counts for more."""
    return ((gene, min(1, (50 / len(markers.genes)) ** 0.5)) for gene in sorted(markers.genes))


def _sums(weights: Iterable[tuple[int, float]]) -> dict[int, float]:
    sums: defaultdict[int, float] = defaultdict(float)
    for gene, weight in weights:
        sums[gene] += weight
    return sums


def _votes(lists: list[Markers]) -> dict[int, float]:
    """Each study votes once for a gene, and two must agree if the type has been studied enough."""
    best: defaultdict[tuple[int, str], float] = defaultdict(float)
    for markers in lists:
        for gene, weight in _places(markers):
            best[gene, markers.study] = max(best[gene, markers.study], weight)
    studies = Counter(gene for gene, _ in best)
    needed = 2 if sum(count > 1 for count in studies.values()) >= _FEWEST_AGREED else 1
    return _sums((gene, weight) for (gene, _), weight in best.items() if studies[gene] >= needed)


def _studies(gmt: File, numbering: GeneNumbering) -> Iterator[Markers]:
    for name, _, members in gmt.sets():
        yield Markers(name.partition("_")[0], name, numbering.each(members))


def _organs(table: File, numbering: GeneNumbering) -> Iterator[Markers]:
    genes = defaultdict(set)
    for organ, label, gene in table.records(["organ", "cell_label", "gene_id"]):
        genes[organ, label].add(numbering.one(gene.strip()))
    return (Markers(*key, found - {NO_GENE}) for key, found in genes.items())
