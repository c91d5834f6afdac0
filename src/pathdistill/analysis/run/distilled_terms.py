"""The terms to distil: those of one table or of several, each with its genes."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pathdistill.analysis.experiment.request import Request
from pathdistill.errors import Caution, InputError
from pathdistill.inputs.enrichment_results.columns import ACCESSION
from pathdistill.inputs.enrichment_results.terms import ToolResults, read_tool_results
from pathdistill.inputs.files.cells import squeezed
from pathdistill.inputs.files.sources import Input, settled
from pathdistill.inputs.lists.layout import named_sources, with_options
from pathdistill.inputs.query import ReadOptions
from pathdistill.inputs.reading import read_query
from pathdistill.inputs.sets import read_sets
from pathdistill.reference.atlas import Atlas
from pathdistill.store.naming import describe
from pathdistill.wording import count, examples

# A set's spellings, its readable name, and what gives its genes.
_Known = tuple[Sequence[str], str, Callable[[], Sequence[str]]]


def read_terms(
    tables: Input, genes: Input | None, gmt: Any, request: Request
) -> tuple[ToolResults, Request]:
    """Where a table names no genes, its terms take those of their sets: of `gmt`, or else of ours.
    With `genes`, they keep only these. The request that is returned suits their organism."""
    tables = settled(tables)
    tables = tables[0] if isinstance(tables, list) and len(tables) == 1 else tables
    sources = with_options(named_sources(tables) or {"": tables}, request.reading)
    found = {name: read_tool_results(*source) for name, source in sources.items()}
    results = _joined(found)
    if not all(any(each.table["genes"]) for each in found.values()):
        results, request = _with_genes(results, genes, gmt, request)
    elif genes is not None or gmt is not None:
        results.notes.append("The table names each term's genes, so no other genes were used.")
    return results._replace(table=_usable(results.table, results.notes)), request


def _joined(found: dict[str, ToolResults]) -> ToolResults:
    """Each table is a list, except that GSEA writes a report for each direction."""
    first, *others = found.values()
    if not others:
        return first._replace(table=first.table.reset_index(drop=True))
    ways = [tuple(each.table["sign"].dropna().unique()) for each in found.values()]
    are_halves = sorted(ways) == [(-1,), (1,)]
    tables = [
        each.table.assign(group=(f"{name} " * (not are_halves) + each.table["group"]).str.strip())
        for name, each in found.items()
    ]
    return first._replace(
        table=pd.concat(tables, ignore_index=True),
        inputs=[each.inputs[0]._replace(key=name) for name, each in found.items()],
        notes=list(dict.fromkeys(note for each in found.values() for note in each.notes)),
    )


def _with_genes(
    results: ToolResults, genes: Input | None, gmt: Any, request: Request
) -> tuple[ToolResults, Request]:
    listed, inputs = None, results.inputs
    if genes is not None:
        request, query = request.read(
            lambda r: read_query(genes, None, ReadOptions(r.reading.species), r.data.matcher)
        )
        listed = {name for each in query.lists for name in (*each.genes, *each.entries)}
        inputs = inputs + [each._replace(role="list") for each in query.inputs]
    known: dict[str, _Known] = {}
    for each in _built_in(request.data.atlas) if gmt is None else _given(gmt):
        for spelling in filter(None, each[0]):
            known.setdefault(_key(spelling), each)

    def filled(term_id: str, name: str, own: list[str]) -> tuple[str, list[str]]:
        is_accession = re.search(ACCESSION, term_id)  # Another database's term may share a name.
        found = known.get(_key(term_id)) or (None if is_accession else known.get(_key(name)))
        if own or not found:
            return name, own
        is_bare = name == term_id or name.isupper() or name.endswith("...")  # topGO cuts names.
        return found[1] if is_bare else name, [
            g for g in found[2]() if listed is None or g in listed
        ]

    terms = results.table
    names, members = zip(
        *map(filled, terms["pathway_id"], terms["name"], terms["genes"]), strict=True
    )
    whose = "the built-in sets" if gmt is None else "`gmt`"
    if not any(members):
        raise InputError(
            f"The table names no genes, and {whose} gave none for {examples(names, 3)}. Save it "
            "again with its column of genes, or give the gene sets that were tested as `gmt`."
        )
    which = (
        "of `genes` that are in its set" if listed else "of its set (`genes` can give your list)"
    )
    note = Caution(
        f"The table names no genes, so each term stands for those {which}, from {whose}."
    )
    overlap = terms["overlap"] if listed else terms["overlap"].fillna(terms["size"])
    terms = terms.assign(name=names, genes=members, overlap=overlap)
    results = results._replace(are_overlaps=results.are_overlaps and bool(listed))
    return results._replace(table=terms, inputs=inputs, notes=[*results.notes, note]), request


def _key(text: str) -> str:
    return found[0] if (found := re.search(ACCESSION, text)) else squeezed(text)


def _built_in(atlas: Atlas) -> Iterator[_Known]:
    def genes(row: int) -> Callable[[], Sequence[str]]:
        return lambda: [
            atlas.symbols[gene] for gene in atlas.pathways.take(np.array([row])).members
        ]

    for row, each in enumerate(atlas.labels.to_pylist()):
        yield (each["pathway_id"], each["name"]), each["name"], genes(row)


def _given(gmt: Any) -> Iterator[_Known]:
    """A set is found by its name, or by the id that starts it, as in "5990980_Cell_Cycle"."""
    for file in map(read_sets, gmt if type(gmt) in (list, tuple) else [gmt]):
        for set_id, text, members in zip(file.ids, file.descriptions, file.members, strict=True):
            start, _, rest = set_id.partition("_")
            name = rest.replace("_", " ") if start.isdecimal() else describe(set_id, text)[0]
            yield (
                (set_id, name, start * start.isdecimal(), set_id.partition("%")[0]),
                name,
                members.copy,
            )


def _usable(terms: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """In order of p-value, and each once in its list. The groups remember their own order."""
    terms = terms.assign(group=pd.Categorical(terms["group"], terms["group"].unique()))
    named = terms["pathway_id"] != ""
    usable = terms[["p_value", "q_value"]].notna().all(axis=1) & terms["genes"].map(bool) & named
    if not usable.any():
        raise InputError("The table has no term with both genes and a p-value.")
    if len(lost := terms.loc[~usable & named, "name"].unique()):
        note = f"Left out {count(len(lost), 'term')} with no genes or p-value: {examples(lost)}."
        notes.append(Caution(note))
    # Libraries of one result may use the same name, and a term must have an id of its own.
    terms = terms[usable].sort_values(["p_value", "pathway_id", "source"], kind="stable")
    shared = terms.groupby("pathway_id")["source"].transform("nunique") > 1
    terms.loc[shared, "pathway_id"] += " (" + terms.loc[shared, "source"] + ")"
    if (again := terms.duplicated(["group", "sign", "pathway_id"])).any():
        twice = examples(terms.loc[again, "name"])
        notes.append(f"A term that is listed twice counts with its smaller p-value: {twice}.")
    return terms[~again]
