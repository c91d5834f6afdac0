"""Whether a table is one of enriched terms, and which of its columns hold the terms and genes."""

import re
from functools import cache
from statistics import fmean

import pyarrow.compute as pc

from pathdistill.errors import InputError
from pathdistill.inputs.enrichment_results.tools import find_tool
from pathdistill.inputs.files.cells import is_fraction, present
from pathdistill.inputs.tables import headings
from pathdistill.inputs.tables.gene_column import GeneFinder
from pathdistill.inputs.tables.table import Table

ACCESSION = r"GO:\d{7}|R-[A-Z]{3}-\d+|WP\d+|(?:[a-z]{3}|HSA|MMU|ko)\d{5}"
_ID = re.compile(rf"(\w+:)?({ACCESSION})|(HALLMARK|KEGG|REACTOME|GO[BCM][PCF]|WP|PID)_\S+")
_TERM = "(go|kegg|enriched)?(term|pathway|(gene)?set)s?(name|description)?|go(biol|mol|cell).*"
_NAMES = ("(term|pathway)(name|description)", "description", _TERM, "name|.*pathways|function.*")
_GENES = re.compile(
    "gene|symbol|protein|molecule|intersection|leading|^lead|coreenrich|hits?($|in)|userid|items"
    "|entitiesfound|overlapid|preferrednames|members"
)
_WRAPPER = re.compile(r"^(?:c\(|\[)(.*)[)\]]$", re.S)  # of a list in R or Python
_QUOTED = re.compile(r"""^(["'])(.*)\1$""")
# Arabidopsis has PIP1;2, and the fly has l(2)gl and beta'COP. So a column has one separator.
_SEPARATORS = (",", "/+", r"\|", r";(?!\d\d?[A-Za-z]?\b)", r"(?<![,;/|\s])\s+(?![,;/|\s(])")


class EnrichedTermsError(InputError):
    """The input holds another tool's results. They can be distilled, but not tested."""


def holds_terms(table: Table, finder: GeneFinder | None = None) -> bool:
    """A table of genes may be annotated with terms, but there each row has one gene of its own.
    With no `finder`, the user has said that these are terms."""
    texts = _texts(table)
    singles = [i for i in texts if not re.search(r"[\s,;/|%]", "".join(table.sample(i)))]
    if table.format.title or set(singles) & set(table.named(headings.GENE)):
        return False
    if find_tool(table.keys).marks:
        return True
    terms = [i for i in texts if table.is_named(i, _TERM) or _are_ids(table, i)]
    terms = [i for i in terms if pc.equal(table.texts(i), "").true_count <= len(table) / 10]
    genes = gene_column(table, list(terms))
    if genes is None:  # Then nothing but the terms may tell the rows apart.
        variety = [len(set(table.sample(index))) for index in (*terms, *texts)]
        fits = bool(terms) and max(variety[: len(terms)]) >= 0.9 * max(variety)
    else:
        cells = list(map(set, split_genes(table.texts(genes)[:200].to_pylist())))
        fits = 4 * sum(len(cell) > (1 if terms else 2) for cell in cells) > len(cells)
        is_meant = finder is None and table.is_named(genes, headings.GENE)
        if not (terms or is_meant):
            # Then there must be a test, and names for sets that share genes.
            are_shared = len(cells) < 20 or len(set().union(*cells)) < 0.7 * sum(map(len, cells))
            fits &= are_shared and texts[0] not in (genes, *singles)
            fits &= any(map(headings.is_measure, table.names))
    return fits and not (finder and any(finder.share(table.sample(i)) > 0.7 for i in singles))


def term_columns(table: Table) -> tuple[int | None, int | None]:
    """That of the ids, and that of the names. One may stand for both."""
    columns = sorted({*_texts(table), *table.named("id|pathway")})
    variety = {index: len(set(table.sample(index))) for index in columns}
    ids = [i for i in table.named("(go|term|pathway)?id(entifier)?|native") if i in columns]
    ids = (ids + [index for index in columns if _are_ids(table, index)])[:1]
    names = [index for name in _NAMES for index in table.named(name) if index in columns]
    spare = [index for index in columns if not _GENES.search(table.keys[index])]
    names += [index for index in spare if not ids or " " in "".join(table.sample(index))]
    # GSEApy has the library under Gene_set, and the ranking under Name.
    most = max(map(variety.__getitem__, names + ids), default=0)
    names = [index for index in names if 2 * variety[index] > most and index not in ids]
    return next(iter(ids), None), next(iter(names + ids), None)


def gene_column(table: Table, taken: list[int | None]) -> int | None:
    """Named as genes are, or holding lists of short words. Symbols are preferred to ids."""
    merits = {}
    for index in set(_texts(table) + table.named(f".*({_GENES.pattern}).*")).difference(taken):
        cells = split_genes(table.sample(index, 30))
        words = [word for cell in cells for word in cell[:20]]
        is_wrong = [is_fraction(w) or "%" in w or ":/" in w or w.count(" ") > 2 for w in words]
        if words and fmean(is_wrong) <= 0.2 and not _are_ids(table, index):
            is_plural, is_named = max(map(len, cells)) > 2, bool(_GENES.search(table.keys[index]))
            symbols = fmean(not re.search(r"^\d+$|\d{5}", word) for word in words)
            is_english = fmean(word.isalpha() and word[1:].islower() for word in words) > 0.5
            if (is_named and index in _texts(table)) or (
                is_plural and (is_named or not is_english)
            ):
                merits[index] = is_plural, is_named, round(symbols), -index
    return max(merits, key=merits.__getitem__, default=None)


def split_genes(cells: list[str]) -> list[list[str]]:
    """One string stands for each gene, however many terms hold it."""
    cells = [_WRAPPER.sub(r"\1", cell) for cell in cells]
    some = [cell[:500] for cell in cells[:: len(cells) // 200 + 1]]
    separators = _SEPARATORS if re.search("[A-Za-z]", "".join(some)) else (*_SEPARATORS, ";")
    separator = max(separators, key=lambda each: sum(len(re.findall(each, c)) for c in some))
    tidy = cache(lambda word: "".join(present([_QUOTED.sub(r"\2", word.strip())])))
    return [list(filter(None, map(tidy, re.split(separator, cell)))) for cell in cells]


def _texts(table: Table) -> list[int]:
    return [i for i in range(len(table.names[:200])) if table.sample(i) and not table.is_numeric(i)]


def _are_ids(table: Table, index: int) -> bool:
    sample = table.sample(index)
    return 2 * sum(bool(_ID.fullmatch(text)) for text in sample) > len(sample)
