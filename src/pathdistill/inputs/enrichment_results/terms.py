"""Reads any table that has terms and their p-values, as other enrichment tools write."""

import re
from dataclasses import replace
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd

from pathdistill.errors import InputError
from pathdistill.inputs.enrichment_results import columns
from pathdistill.inputs.enrichment_results.tools import Tool, find_tool
from pathdistill.inputs.files.cells import matches
from pathdistill.inputs.files.grid import TEXT
from pathdistill.inputs.files.sources import Input
from pathdistill.inputs.query import Fingerprint, ReadOptions
from pathdistill.inputs.tables import blocks, headings
from pathdistill.inputs.tables.columns import (
    Column,
    find_columns,
    guessed,
    named_column,
    unnamed_directions,
)
from pathdistill.inputs.tables.grouping import labels
from pathdistill.inputs.tables.table import Table, grid_table, open_table
from pathdistill.inputs.tables.values import are_probabilities, known
from pathdistill.store.naming import describe
from pathdistill.wording import count

_COUNTS = {
    "size": "(term|set)?size|pophits|pathwaygenes|backgroundgenecount|annotated",
    "overlap": "overlap|count|intersectionsize|ngenes|observedgenecount|significant|studycount",
    "list_size": "querysize|listtotal",
    "background_size": "effectivedomainsize|poptotal",
}
_FRACTIONS = {  # written as "3/61"
    "generatio|ratioinstudy": ["overlap", "list_size"],
    "overlap|tag|interminlist": ["overlap", "size"],
    "bgratio|ratioinpop": ["size", "background_size"],
}
_GENERIC = ["GO.ID", "Description", "p.Val", "FDR", "Phenotype", "Genes"]
_SIDED = "enrichment|.*overunder"  # says whether a term is enriched or depleted
_SOURCE = "source|ont(ology)?|category|geneset|database|library|ns"
_LISTS = f"query|genelist|name|direction|{headings.GROUP.pattern}|{headings.CONDITION.pattern}"
# DAVID, ShinyGO, Enrichr and EnrichmentMap's own sets have the id and the name in one cell.
_LABELS = (
    r"(?P<id>[\w:.-]+)~(?P<name>.+)",
    rf"(Path:)?(?P<id>{columns.ACCESSION})[: ](?P<name>.+)",
    rf"(?P<name>.+?)( Homo sapiens)? \(?(?P<id>{columns.ACCESSION})\)?",
    r"(?P<name>[^%]+)%[^%]+%(?P<id>[^%]+)(%.*)?",
)


class ToolResults(NamedTuple):
    """One row per term: group, sign, pathway_id, name, source, the counts, p, q and its genes."""

    table: pd.DataFrame
    tool: Tool
    contrast: str  # what a positive sign means
    inputs: list[Fingerprint]
    notes: list[str]
    are_overlaps: bool  # a term's genes are those that it shares with a list


def read_tool_results(source: Input, options: ReadOptions) -> ToolResults:
    table, fingerprint = open_table(
        source, "genes", options.sheet, lambda sheet: columns.holds_terms(grid_table(sheet))
    )
    if _is_generic(table):
        table = replace(table, names=_GENERIC[: len(table.names)])
    tool, notes = find_tool(table.keys, options.format), list(table.notes)
    if not len(table):
        raise InputError(f"{table.origin} has column names but no rows.")
    if not (tool.marks or options.gene_column or columns.holds_terms(table)):
        raise InputError(
            f"{table.origin} is no table of enriched terms. Its columns are {table.listing()}. For "
            "genes, use `pathdistill run`. If it is one, name its genes with `gene_column`."
        )
    # g:Profiler writes several queries side by side, as adjusted_p_value__treated.
    split, found = [name.partition("__") for name in table.names], []
    for query in dict.fromkeys(own for _, _, own in split if own) or [""]:
        own = replace(table, names=[name * (of in ("", query)) for name, _, of in split])
        terms = _terms(own if query else table, tool, options, notes)
        found.append(terms.assign(group=query) if query else terms)
    sign = _sign(table, tool)
    contrast = f"{sign.label} above 0" if sign and sign.role == "statistic" else ""
    notes, is_ranked = list(dict.fromkeys(notes)), bool(table.named("nes"))
    return ToolResults(pd.concat(found), tool, contrast, [fingerprint], notes, not is_ranked)


def _is_generic(table: Table) -> bool:
    """EnrichmentMap's format goes by the order of its columns, whatever they are called."""
    is_shaped = len(table.names) in (5, 6) and {*table.sample(4)} <= {"1", "+1", "-1"}
    return is_shaped and all(are_probabilities(table.values(index)) for index in (2, 3))


def _terms(table: Table, tool: Tool, options: ReadOptions, notes: list[str]) -> pd.DataFrame:
    def texts(index: int | None) -> list[str]:
        return [""] * len(table) if index is None else table.texts(index).to_pylist()

    ids, names = columns.term_columns(table)
    genes = columns.gene_column(table, [ids, names])
    if options.gene_column is not None:
        genes = next(iter(table.find_all(options.gene_column, "`gene_column`")), None)
    source = next((index for index in table.named(_SOURCE) if index not in (ids, names)), None)
    (p, q), sign = _p_values(table, tool, options.p_column, notes), _sign(table, tool)
    terms = pd.DataFrame(map(_label, texts(ids), texts(names)), columns=["pathway_id", "name"])
    terms = terms.assign(p_value=p.values, q_value=q.values, group="", **_counts(table))
    terms["genes"] = columns.split_genes(texts(genes))
    terms["source"] = [text or (tool.name if tool.marks else "terms") for text in texts(source)]
    terms["sign"] = np.sign(sign.values) if sign else np.nan

    for index in table.named(_SIDED):
        if (
            is_rare := matches(table.column(index).cast(TEXT).fill_null(""), "^(p|-|under)$")
        ).any():
            notes.append(f"Left out {count(int(is_rare.sum()), 'depleted term')}.")
            terms = terms[~is_rare[terms.index]]
    for index in table.named(tool.clusters):  # Metascape sums each up under its best term's name.
        is_summary = matches(table.texts(index), "_Summary$")[terms.index]
        terms = terms[~(is_summary & terms.duplicated("pathway_id", keep=False))]

    used = {ids, names, genes, source, sign and sign.index, *table.named(tool.clusters)}
    given = options.group_column and table.find_all(options.group_column, "`group_column`")
    for index in given if options.group_column else sorted({*range(len(table.names))} - used):
        if not given and len(set(table.sample(index))) > 150:
            continue
        group = labels(table, index).to_numpy(zero_copy_only=False)[terms.index]
        if given or _names_lists(table, index, terms, group):
            terms = terms.assign(group=(terms["group"] + " " + group).str.strip())
    return terms


def _counts(table: Table) -> dict[str, Any]:
    counts: dict[str, Any] = {}
    for name, pattern in _COUNTS.items():
        counts[name] = next((v for v in map(table.values, table.named(pattern)) if len(v)), np.nan)
    for pattern, parts in _FRACTIONS.items():
        for index in table.named(pattern):
            found = table.texts(index).to_pandas().str.extract(r"^(\d+)/(\d+|-)$")
            for name, texts in zip(parts, found.values.T, strict=True):
                values = pd.to_numeric(texts, errors="coerce")
                counts[name] = np.where(np.isnan(values), counts[name], values)
    return counts


def _sign(table: Table, tool: Tool) -> Column | None:
    """EnrichmentMap's phenotype is +1 in every row of a test that has no direction."""
    for index in table.named(tool.sign):
        if (known(table.values(index)) != 1).any():
            return guessed(table, index, "statistic")
    return next((c for c in unnamed_directions(table) if not table.is_named(c.index, _SIDED)), None)


def _p_values(table: Table, tool: Tool, given: str | None, notes: list[str]) -> list[Column]:
    """Raw and adjusted. Tools list only their best terms, so nothing can be adjusted here."""
    found = sorted(find_columns(table, []), key=lambda c: (blocks.preference(c), len(c.subject)))
    raw, adjusted = (blocks.of(found, [role]) for role in ("raw", "adjusted"))
    adjusted = [c for c in raw + adjusted if table.is_named(c.index, tool.adjusted)] + adjusted
    if given is not None:
        adjusted = [named_column(table, given, "raw", found)]
    if not raw + adjusted:  # In topGO's tables they have any name, and the rows are in their order.
        free = [i for i, key in enumerate(table.keys) if not re.search("ratio|expected", key)]
        free = [index for index in free if are_probabilities(table.values(index))]
        free = [index for index in free if (np.diff(table.values(index)) >= 0).all()][:1] or free
        if len(free) != 1:
            raise InputError(f"Name {table.origin}'s p-values with `p_column`: {table.listing()}.")
        raw = [guessed(table, free[0], "raw")]
    if (p := (raw + adjusted)[0]) is (q := (adjusted + raw)[0]):
        kind = "adjusted" if adjusted else "unadjusted"
        notes.append(f"The only p-values, {p.label}, are {kind}. They stand as both p and q.")
    return [p, q]


def _names_lists(table: Table, index: int, terms: pd.DataFrame, group: np.ndarray) -> bool:
    """Under any name, it accounts for terms that recur, or for blocks that share no genes."""
    codes, names = pd.factorize(group)
    if not 1 < len(names) <= max(2, len(terms) / 1.5) or not all(names):
        return False
    keys = terms[["group", "sign", "source", "pathway_id"]].assign(own=codes)
    if table.is_named(index, _LISTS):
        return bool(len(keys[["group", "own"]].drop_duplicates()) > keys["group"].nunique())
    is_count = table.is_named(index, "|".join([*_COUNTS.values(), *_FRACTIONS]))
    is_in_blocks = np.count_nonzero(np.diff(codes)) < len(names) * keys["group"].nunique()
    if is_count or (table.is_numeric(index) and not (is_in_blocks and len(terms) > 4 * len(names))):
        return False
    for key in (keys, keys.drop(columns="sign")):
        if repeats := key.iloc[:, :-1].duplicated().sum():
            is_plain = is_in_blocks or (10 * repeats > len(terms) > 3 * len(names))
            return bool(is_plain and 4 * key.duplicated().sum() < repeats)
    one, other = (set().union(*terms["genes"][codes == code]) for code in (0, 1))
    is_apart = 10 * len(one & other) < min(len(one), len(other)) and np.bincount(codes).min() > 2
    return bool(is_in_blocks and is_apart and not table.is_numeric(index))


def _label(term_id: str, text: str) -> tuple[str, str]:
    """The id and the readable name. GSEApy puts the library and two underscores before a term."""
    term_id, text = (" ".join(normalize("NFC", each).split()) for each in (term_id, text))
    name = text.rpartition("__")[2]
    for pattern in _LABELS if term_id in ("", text) else ():
        if found := re.fullmatch(pattern, name):
            return found["id"], describe(found["name"], "")[0]
    return term_id or text, describe(name or term_id, "")[0]
