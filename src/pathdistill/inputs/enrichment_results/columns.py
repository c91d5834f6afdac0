"""Whether a table is one of enriched terms, and which of its columns hold the terms and genes."""

import re
from functools import lru_cache
from statistics import fmean

from pathdistill.errors import InputError
from pathdistill.inputs.enrichment_results.profiles import find_tool
from pathdistill.inputs.files.cells import is_fraction, present
from pathdistill.inputs.tables import headings
from pathdistill.inputs.tables.table import Table

ACCESSION = r"GO:\d{7}|R-[A-Z]{3}-\d+|WP\d+|(?:[a-z]{3}|HSA|MMU|ko)\d{5}"
_ID = re.compile(rf"(\w+:)?({ACCESSION})|(HALLMARK|KEGG|REACTOME|GO[BCM][PCF]|WP|PID)_\S+")
_TERM = "(go|kegg|enriched)?(term|pathway|(gene)?set)s?(name|description)?|go(biol|mol|cell).*"
_NAMES = (
    "termname|termdescription|pathwayname",
    "description",
    _TERM,
    "name|.*pathways|function.*",
)
_GENES = re.compile(
    "gene|symbol|protein|molecule|intersection|leading|^lead|coreenrich|hits?($|in)|userid|items"
    "|entitiesfound|overlapid|preferrednames|members"
)
_WRAPPER = re.compile(r"""^c?[(\[{](?=\s*["'])|^c\(|^\[""")  # of a list in R or Python
_QUOTED = re.compile(r"""(["'])(.*)\1""")
# Arabidopsis has PIP1;2, and the fly has l(2)gl and beta'COP. So a column has one separator.
_SEPARATORS = (",", "/+", r"\|", r";(?!\d\d?[A-Za-z]?\b)", r"(?<![,;/|\s])\s+(?![,;/|\s(])")


class EnrichedTermsError(InputError):
    """The input holds another tool's results. They can be distilled, but not tested."""


def holds_terms(table: Table) -> bool:
    """A table of genes may be annotated with terms, but there each row has one gene of its own."""
    texts = _texts(table)
    named = (table.sample(i) for i in texts if headings.GENE.fullmatch(table.keys[i]))
    if any(not re.search(r"[\s,;/|%]", "".join(sample)) for sample in named):
        return False
    terms = [i for i in texts if table.is_named(i, _TERM) or _are_ids(table, i)]
    if (genes := gene_column(table, list(terms))) is None or find_tool(table.keys).marks:
        variety = [len(set(table.sample(index))) for index in (*terms, *texts)]
        is_key = bool(terms) and max(variety[: len(terms)]) >= 0.9 * max(variety)
        return is_key or bool(find_tool(table.keys).marks)
    cells = split_genes(table.texts(genes)[:200].to_pylist())
    if terms:
        return 4 * sum(len(set(cell)) > 1 for cell in cells) > len(cells)
    words = [word for cell in cells for word in set(cell)]
    are_sets = len(words) >= 3 * len(cells) and (
        len(cells) < 20 or len(set(words)) < 0.7 * len(words)
    )
    is_prose = texts[0] != genes and " " in "".join(table.sample(texts[0]))
    is_tested = any(map(headings.is_measure, table.names)) and not table.format.title
    return are_sets and is_tested and bool(_GENES.search(table.keys[genes])) and is_prose


def term_columns(table: Table) -> tuple[int | None, int | None]:
    """That of the ids, and that of the names. One may stand for both."""
    columns = [
        i for i in range(len(table.names)) if i in _texts(table) or table.is_named(i, "id|pathway")
    ]
    variety = {index: len(set(table.sample(index))) for index in columns}
    ids = [i for i in columns if table.is_named(i, "(go|term|pathway)?id(entifier)?|native")]
    ids = (ids + [index for index in columns if _are_ids(table, index)])[:1]
    others = [index for index in columns if index not in ids]
    names = [index for name in _NAMES for index in others if table.is_named(index, name)]
    names += [
        i
        for i in others
        if not _GENES.search(table.keys[i]) and (not ids or " " in "".join(table.sample(i)))
    ]
    # GSEApy has the library under Gene_set, and the ranking under Name.
    most = max(map(variety.__getitem__, names + ids), default=0)
    names = [index for index in names if 2 * variety[index] > most]
    return next(iter(ids), None), next(iter(names + ids), None)


def gene_column(table: Table, taken: list[int | None]) -> int | None:
    """Named as genes are, or holding lists of short words. Symbols are preferred to ids."""
    merits = {}
    for index in (i for i in range(len(table.names[:200])) if i not in taken):
        cells = split_genes(table.sample(index, 30))
        words = [word for cell in cells for word in cell[:20]]
        is_wrong = [is_fraction(w) or "%" in w or ":/" in w or w.count(" ") > 2 for w in words]
        if not words or fmean(is_wrong) > 0.2 or _are_ids(table, index):
            continue
        is_plural, is_named = max(map(len, cells)) > 2, _GENES.search(table.keys[index])
        symbols = fmean(not re.search(r"^\d+$|\d{5}", word) for word in words)
        is_english = fmean(word.isalpha() and word[1:].islower() for word in words) > 0.5
        if (
            (is_plural or symbols or not table.is_numeric(index))
            if is_named
            else (is_plural and not is_english)
        ):
            merits[index] = is_plural, bool(is_named), round(symbols), -index
    return max(merits, key=merits.__getitem__, default=None)


def split_genes(cells: list[str]) -> list[list[str]]:
    """One string stands for each gene, however many terms hold it."""
    cells = [_WRAPPER.sub("", cell)[:-1] if _WRAPPER.match(cell) else cell for cell in cells]
    some = [cell[:500] for cell in cells[:: len(cells) // 200 + 1]]
    separators = (*_SEPARATORS, ";") if not re.search("[A-Za-z]", "".join(some)) else _SEPARATORS
    split = re.compile(
        max(separators, key=lambda s: sum(len(re.findall(s, c)) for c in some))
    ).split
    tidy = lru_cache(None)(lambda word: "".join(present([_QUOTED.sub(r"\2", word.strip())])))
    return [list(filter(None, map(tidy, split(cell)))) for cell in cells]


def _texts(table: Table) -> list[int]:
    return [i for i in range(len(table.names[:200])) if table.sample(i) and not table.is_numeric(i)]


def _are_ids(table: Table, index: int) -> bool:
    sample = table.sample(index)
    return 2 * sum(bool(_ID.fullmatch(text)) for text in sample) > len(sample)
