"""The entry points: lists with their background, or whole rankings."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

from pathdistill.errors import InputError
from pathdistill.inputs.accounting import unmatched_notes
from pathdistill.inputs.background import background_of, read_background
from pathdistill.inputs.files.sources import Input
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.inputs.identifiers.orthologs import HUMAN
from pathdistill.inputs.identifiers.species import ForeignSymbolsError
from pathdistill.inputs.lists.parts import (
    Part,
    as_scores,
    list_part,
    ranked_part,
    read_parts,
    selecting,
)
from pathdistill.inputs.lists.ranking import GeneRows, finite, strengths
from pathdistill.inputs.query import Abundance, Background, GeneList, Query, Ranking, ReadOptions
from pathdistill.inputs.tables.gene_column import GeneFinder
from pathdistill.inputs.tables.grouping import Rows
from pathdistill.inputs.tables.results import Results
from pathdistill.wording import examples

__all__ = ["Input", "read_query", "read_rankings"]

_MOST_NOTES = 12

Pool = tuple[str, str]  # a part's name, and that of one of its lists or "" for a table


class _Matched(NamedTuple):
    """The parts of an input, once their species is settled."""

    parts: list[Part]
    several: bool
    species: str
    problems: dict[Pool, str]
    entries: list[str]  # of all the lists and tables, each once
    matcher: Matcher

    def origin(self, part: Part, *inner: str) -> str:
        name = " ".join(filter(None, inner))
        if not part.many:
            return part.name
        return f"{part.name}: {name}" if self.several else name


def read_query(
    genes: Input, background: Input | None, options: ReadOptions, matcher: Matcher
) -> Query:
    finder = GeneFinder(matcher, options.species)
    read = _matched(*read_parts(genes, options, finder, list_part), options, matcher)
    found = [each for part in read.parts for each in _lists(read, part)]
    lists = [each for each, _ in found]
    many_origins = read.several or read.parts[0].many
    _raise_if_all_bad([(each.name, each.problem) for each in lists], many_origins)
    selections = [c.selection for part in read.parts for c in part.compared if c.selection]
    given = None
    if background is None:
        lists, frame = _own_backgrounds(read, found)
    else:
        given = read_background(background, read.species, options, matcher)
        frame = given.background
    rules = [each.rule for each in selections]
    rules += ["every entry" + " of each list" * part.many for part in read.parts if part.lists]
    listed = {entry for each in lists for entry in each.entries} if selections else None
    query = _query(read, matcher.notes(list(listed or read.entries), read.species, options.species))
    return replace(
        query,
        lists=lists,
        many=many_origins or any(each.direction == "each" for each in selections),
        rule="; ".join(list(dict.fromkeys(rules))[:3]),
        background=frame,
        notes=query.notes + list(given.notes if given else ()),
        inputs=query.inputs + ([given.fingerprint] if given else []),
    )


def read_rankings(table: Input, options: ReadOptions, matcher: Matcher) -> Query:
    if given := selecting(options, "max_p", "min_effect", "top"):
        raise InputError(f"{given} chooses rows for a list, and a ranking takes every row.")
    if isinstance(table, pd.Series) and table.dtype.kind in "iuf":
        table, options = as_scores(table, options)
    finder = GeneFinder(matcher, options.species)
    read = _matched(*read_parts(table, options, finder, ranked_part), options, matcher)
    _raise_if_all_bad([(part.name, part.problem) for part in read.parts], read.several)
    left_out = [f"{part.name} was left out. {part.problem}" for part in read.parts if part.problem]
    notes = matcher.notes(read.entries, read.species, options.species) + left_out
    unmatched = unmatched_notes(read.entries, matcher.match(read.entries, read.species), "table")
    query = _query(read, notes + unmatched)
    if not query.rankings:
        raise InputError("No gene of the table has a value to be ranked by.")
    return query


def _query(read: _Matched, last_notes: list[str]) -> Query:
    """All but the lists."""
    parts = [part for part in read.parts if not part.problem]
    rankings, ranking_notes = _rankings(read, parts)
    sources: dict[str, dict[str, None]] = {}
    for part in parts:
        for note in part.notes:
            sources.setdefault(note, {})[part.name] = None
    notes = [f"{examples(n, 3)}: {note}" if read.several else note for note, n in sources.items()]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES:,} more notes like these."]
    many = read.several or read.parts[0].many
    inputs = [part.fingerprint for part in parts if part.fingerprint]
    tables = [part.summary for part in parts if part.summary]
    notes += last_notes + ranking_notes
    return Query([], many, "", read.species, None, rankings, many, notes, inputs, tables)


def _lists(read: _Matched, part: Part) -> Iterator[tuple[GeneList, tuple[list[str], str] | None]]:
    """Each list, with the entries of its own background and what they are, if it has one."""
    if part.problem:
        yield GeneList(part.name, [], [], part.problem, origin=part.name), None
        return
    for name, entries in part.lists.items():
        matches, origin = read.matcher.match(entries, read.species), read.origin(part, name)
        problem = read.problems.get((part.name, name), "")
        yield GeneList(origin, entries, matches, problem, origin=origin), None
    for results, selection, _, _ in part.compared:
        assert selection
        column, found = results.entries, results.comparison
        genes = GeneRows(read.matcher.match(column.distinct, read.species), column.codes)
        by_row = (found.effect and finite(found.effect.values), strengths(found))
        backgrounds = {group: selection.background(group) for group in results.groups}
        measured = {g: _how_measured(results, genes, selection.measured(g)) for g in results.groups}
        for group, direction, rows in selection.lists:
            name = origin = read.origin(part, found.name, group)
            if selection.direction == "each":
                joint = " " if part.many else ": "
                name = f"{origin}{joint}{direction}" if part.many or read.several else direction
            entries, contrast = column.of(rows), results.contrast(group)
            matches = read.matcher.match(entries, read.species)
            effects, evidence = (None if v is None else genes.scores(v, rows) for v in by_row)
            chosen = GeneList(
                name, entries, matches, "", None, origin, direction, contrast, effects, evidence
            )
            chosen = replace(chosen, is_our_cut=selection.is_our_cut, **measured[group])
            yield chosen, backgrounds[group]


def _how_measured(results: Results, genes: GeneRows, rows: Rows | None) -> dict[str, Any]:
    """The fields that a list and a ranking share. `rows` are all the measured ones, if known."""
    fields: dict[str, Any] = {"kind": results.kind}
    if rows is not None and (levels := results.abundance):
        fields["abundance"] = Abundance(genes.scores(finite(levels.values), rows), levels.rule)
    if rows is not None and results.errors is not None:
        fields["errors"] = genes.scores(finite(results.errors), rows)
    return fields


def _own_backgrounds(
    read: _Matched, found: list[tuple[GeneList, tuple[list[str], str] | None]]
) -> tuple[list[GeneList], Background | None]:
    """Each list is tested against its own table's genes: a union would flatter the smaller ones."""
    for part in read.parts:
        chosen = [each.selection for each in part.compared if each.selection]
        part.notes += filter(None, (each.cut_note for each in chosen))
    default = read.matcher.default_background(read.species)
    distinct: dict[tuple[str, ...], Background] = {}
    frames = []
    for _, own in found:
        if own and (key := tuple(own[0])) not in distinct:
            distinct[key] = background_of(own[0], read.species, read.matcher, own[1])
        frames.append(distinct[key] if own else default)
    lists = [each for each, _ in found]
    used = {frame for each, frame in zip(lists, frames, strict=True) if not each.problem}
    if len(used) == 1:
        return lists, used.pop()
    if None in used:
        raise InputError(
            "Some inputs hold their own background and some do not. Give `background`."
        )
    sets = [each.genes for each in used if each]
    sizes = f"{min(map(len, sets)):,} to {max(map(len, sets)):,}"
    lists = [
        replace(a, background=b.genes if b else None) for a, b in zip(lists, frames, strict=True)
    ]
    reason = f"over all lists; each is tested against its own {sizes}"
    return lists, Background(frozenset().union(*sets), reason)


def _rankings(read: _Matched, parts: list[Part]) -> tuple[dict[str, Ranking], list[str]]:
    rankings, notes = {}, list[str]()
    for part in parts:
        for results, _, found, groups in part.compared:
            if found is None:
                continue
            entries = results.entries
            genes = GeneRows(read.matcher.match(entries.distinct, read.species), entries.codes)
            for group in groups:
                rows = results.groups[group]
                ranking = found.ranking(genes, rows, results.contrast(group))
                ranking = replace(ranking, **_how_measured(results, genes, rows))
                if len(ranking.scores):
                    rankings[read.origin(part, results.comparison.name, group)] = ranking
            notes += genes.notes("ranking")
    return rankings, list(dict.fromkeys(notes))[:3]


def _matched(parts: list[Part], several: bool, options: ReadOptions, matcher: Matcher) -> _Matched:
    """One species for all, and what is wrong with each pool of entries that does not fit it."""
    pools = {(part.name, name): pool for part in parts for name, pool in part.pools().items()}
    if len(pools) == 1:
        everything = next(iter(pools.values()))
    else:
        everything = list(set().union(*pools.values()))
    try:
        species = matcher.species(everything, options.species)
    except ForeignSymbolsError:
        if 2 * len(_foreign(pools, matcher)) > len(pools) or len(pools) == 1:
            raise
        species = HUMAN
    doubtful = species == HUMAN and options.species is None and len(pools) > 1
    if doubtful:  # approved human symbols alone need no look at each list
        doubtful = not all(
            e in m.genes for e, m in zip(everything, matcher.match(everything, HUMAN), strict=True)
        )
    problems = _foreign(pools, matcher) if doubtful else {}
    for key, pool in pools.items():
        if not pool:
            problems[key] = "The list is empty."
        elif key not in problems and not matcher.finds_any(pool, species):
            problems[key] = matcher.failure(pool, species)
    for part in parts:
        if part.compared:
            part.problem = problems.get((part.name, ""), "")
    return _Matched(parts, several, species, problems, everything, matcher)


def _foreign(pools: dict[Pool, list[str]], matcher: Matcher) -> dict[Pool, str]:
    problems = {}
    for key, pool in pools.items():
        try:
            if (species := matcher.species(pool, None)) != HUMAN:
                problems[key] = f"These are {species} genes, and the other lists are human."
        except ForeignSymbolsError as error:
            problems[key] = str(error)
    return problems


def _raise_if_all_bad(problems: list[tuple[str, str]], many: bool) -> None:
    if all(problem for _, problem in problems):
        name, problem = problems[0]
        raise InputError(f"None of the lists can be used. {name}: {problem}" if many else problem)
