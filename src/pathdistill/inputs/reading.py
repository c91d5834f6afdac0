"""The entry points: lists with their background, or whole rankings."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pathdistill.errors import Caution, InputError
from pathdistill.inputs.accounting import unmatched_notes
from pathdistill.inputs.background import background_of, read_background
from pathdistill.inputs.files.sources import Input
from pathdistill.inputs.identifiers.matching import Matcher
from pathdistill.inputs.identifiers.orthologs import HUMAN
from pathdistill.inputs.identifiers.species import ForeignSymbolsError
from pathdistill.inputs.lists import parts
from pathdistill.inputs.lists.parts import Part
from pathdistill.inputs.lists.ranking import GeneRows, finite, strengths
from pathdistill.inputs.lists.selection import Selection
from pathdistill.inputs.query import Abundance, Background, GeneList, Query, Ranking, ReadOptions
from pathdistill.inputs.tables.gene_column import GeneFinder
from pathdistill.inputs.tables.grouping import Rows
from pathdistill.inputs.tables.results import Results
from pathdistill.wording import examples

__all__ = ["Input", "read_query", "read_rankings"]

_MOST_NOTES = 12

Pool = tuple[str, str]  # a part's name, and that of one of its lists or "" for a table


def read_query(
    genes: Input, background: Input | None, options: ReadOptions, matcher: Matcher
) -> Query:
    """Raises EnrichedTermsError for another tool's results, which can be distilled instead."""
    read = _Reading(genes, options, matcher, parts.list_part)
    lists = [each for part in read.parts for each in read.lists(part)]
    _raise_if_all_bad([(each.name, each.problem) for each in lists], read.many)
    selections = [c.selection for part in read.parts for c in part.compared if c.selection]
    given = (
        None if background is None else read_background(background, read.species, options, matcher)
    )
    lists, frame = (lists, given.background) if given else read.with_own_backgrounds(lists)
    rules = [each.rule for each in selections]
    rules += ["every entry" + " of each list" * part.many for part in read.parts if part.lists]
    listed = list({entry for each in lists for entry in each.entries})
    query = read.query(matcher.notes(listed, read.species, options.species))
    return replace(
        query,
        lists=lists,
        many=read.many or any(each.direction == "each" for each in selections),
        rule="; ".join(list(dict.fromkeys(rules))[:3]),
        background=frame,
        notes=query.notes + list(given.notes if given else ()),
        inputs=query.inputs + ([given.fingerprint] if given else []),
    )


def read_rankings(table: Input, options: ReadOptions, matcher: Matcher) -> Query:
    if given := parts.selecting(options, "max_p", "min_effect", "top"):
        raise InputError(f"{given} chooses rows for a list, and a ranking takes every row.")
    if isinstance(table, pd.Series) and table.dtype.kind in "iuf":
        table, options = parts.as_scores(table, options)
    read = _Reading(table, options, matcher, parts.ranked_part)
    _raise_if_all_bad([(part.name, part.problem) for part in read.parts], read.several)
    notes = matcher.notes(read.entries, read.species, options.species)
    notes += [Caution(f"{p.name} was left out. {p.problem}") for p in read.parts if p.problem]
    for part in read.parts:
        for results in (each.results for each in part.compared if not part.problem):
            part.notes += read.unmatched(part, results, results.entries.rows, "table")
    if not (query := read.query(notes)).rankings:
        raise InputError("No gene of the table has a value to be ranked by.")
    return query


class _Reading:
    """The parts of an input, with one species for all."""

    def __init__(
        self, source: Input, options: ReadOptions, matcher: Matcher, read: parts.Reader
    ) -> None:
        self.matcher, finder = matcher, GeneFinder(matcher, options.species)
        self.parts, self.several = parts.read_parts(source, options, finder, read)
        self.many = self.several or self.parts[0].many
        pools = {(p.name, name): pool for p in self.parts for name, pool in p.pools().items()}
        self.entries = [entry for pool in pools.values() for entry in pool]
        self.entries = self.entries if len(pools) == 1 else list(set(self.entries))
        self.species, self._problems = _species(pools, self.entries, options.species, matcher)
        for part in (part for part in self.parts if part.compared):
            part.problem = self._problems.get((part.name, ""), "")
        self._genes: dict[tuple[str, int], GeneRows] = {}
        self._groups: dict[str, tuple[Part, Selection, str]] = {}  # behind each origin of a table

    def lists(self, part: Part) -> Iterator[GeneList]:
        if part.problem:
            yield GeneList(part.name, [], [], part.problem, origin=part.name)
            return
        for name, entries in part.lists.items():
            matches, origin = self.matcher.match(entries, self.species), self._origin(part, name)
            problem = self._problems.get((part.name, name), "")
            yield GeneList(origin, entries, matches, problem, origin=origin)
        for selection in (each.selection for each in part.compared if each.selection):
            results, found = selection.results, selection.found
            genes = self._rows(part, results)
            effects = found.sign and found.effect and finite(found.effect.values)
            by_row = {"effects": effects, "strengths": strengths(found)}
            shared = {g: _measured(results, genes, selection.measured(g)) for g in results.groups}
            for group, direction, rows in selection.lists:
                name = origin = self._origin(part, found.name, group)
                self._groups[origin] = part, selection, group
                if selection.direction == "each":
                    name = (
                        f"{origin}{' ' if part.many else ': '}{direction}"
                        if self.many
                        else direction
                    )
                fields = {k: genes.scores(v, rows) for k, v in by_row.items() if v is not None}
                fields |= shared[group] | {"is_our_cut": selection.is_our_cut}
                entries, contrast = results.entries.of(rows), results.contrast(group)
                yield GeneList(
                    name, entries, genes.of(rows), "", None, origin, direction, contrast, **fields
                )

    def with_own_backgrounds(
        self, lists: list[GeneList]
    ) -> tuple[list[GeneList], Background | None]:
        """Each list is tested against its own table's genes: a union would flatter small ones."""
        made: dict[Background | None, Background | None] = {}  # Equal ones are one object.
        own = {o: made.setdefault(b := self._background(*g), b) for o, g in self._groups.items()}
        frames = {
            each.name: own.get(each.origin) or self.matcher.default_background(self.species)
            for each in lists
            if not each.problem
        }
        if len(used := set(frames.values())) == 1:
            return lists, used.pop()
        sets = {name: frame.genes for name, frame in frames.items() if frame}
        if len(sets) < len(frames):
            raise InputError(
                "Some inputs hold their own background and some do not. Give `background`."
            )
        sizes = f"{min(map(len, sets.values())):,} to {max(map(len, sets.values())):,}"
        reason = f"over all lists; each is tested against its own {sizes}"
        lists = [replace(each, background=sets.get(each.name)) for each in lists]
        return lists, Background(frozenset().union(*set(sets.values())), reason)

    def unmatched(self, part: Part, results: Results, rows: Rows, whose: str) -> list[str]:
        once = np.zeros(len(results.entries.distinct), np.intp) - 1
        once[results.entries.codes[rows]] = rows
        rows = once[once >= 0]
        return unmatched_notes(results.entries.of(rows), self._rows(part, results).of(rows), whose)

    def query(self, last_notes: list[str]) -> Query:
        """All but the lists."""
        usable = [part for part in self.parts if not part.problem]
        rankings = {name: found for part in usable for name, found in self._rankings(part)}
        sources: dict[str, dict[str, None]] = {}
        for part in usable:
            for note in part.notes:
                sources.setdefault(note, {})[part.name] = None
        notes = [
            type(note)(f"{examples(n, 3)}: {note}") if self.several else note
            for note, n in sources.items()
        ]
        if len(notes) > _MOST_NOTES:
            notes.sort(key=lambda note: not isinstance(note, Caution))
            notes[_MOST_NOTES:] = [f"There are {len(notes) - _MOST_NOTES:,} more notes like these."]
        repeats = (note for genes in self._genes.values() for note in genes.notes("ranking"))
        notes += last_notes + list(dict.fromkeys(repeats))[: 3 * bool(rankings)]
        inputs = [part.fingerprint for part in usable if part.fingerprint]
        tables = [part.summary for part in usable if part.summary]
        return Query(
            [], self.many, "", self.species, None, rankings, self.many, notes, inputs, tables
        )

    def _rankings(self, part: Part) -> Iterator[tuple[str, Ranking]]:
        for results, _, found, groups in part.compared:
            if found is None:
                continue
            for group in groups:
                genes, rows = self._rows(part, results), results.groups[group]
                ranking = found.ranking(genes, rows, results.contrast(group))
                if len(ranking.scores):
                    origin = self._origin(part, results.comparison.name, group)
                    yield origin, replace(ranking, **_measured(results, genes, rows))

    def _background(self, part: Part, selection: Selection, group: str) -> Background | None:
        """The genes that could have been chosen, if the table shows them."""
        results, rows = selection.results, selection.measured(group)
        part.notes += filter(None, [selection.cut_note])
        if rows is None:
            detected, reason = results.table.detected, "all that were detected in the cells"
            return background_of(detected, self.species, self.matcher, reason) if detected else None
        if group == next(iter(results.groups)):
            every = selection.usable(results.entries.rows)
            part.notes += self.unmatched(part, results, every, "background")
        what = (
            "that were tested in the table" if selection.is_whole else "those in the marker table"
        )
        return Background(self._rows(part, results).genes(rows), f"all {what}")

    def _rows(self, part: Part, results: Results) -> GeneRows:
        if (key := (part.name, results.gene_column)) not in self._genes:
            matches, notes = results.matches(lambda texts: self.matcher.match(texts, self.species))
            self._genes[key] = GeneRows(matches, results.entries.codes)
            part.notes += notes
        return self._genes[key]

    def _origin(self, part: Part, *inner: str) -> str:
        name = " ".join(filter(None, inner))
        return part.name if not part.many else f"{part.name}: {name}" if self.several else name


def _measured(results: Results, genes: GeneRows, rows: Rows | None) -> dict[str, Any]:
    """The fields that a list and a ranking share. `rows` are all the measured ones, if known."""
    fields: dict[str, Any] = {"kind": results.kind}
    if rows is not None and (levels := results.abundance):
        fields["abundance"] = Abundance(genes.scores(levels.values, rows), levels.rule)
    return fields


def _species(
    pools: dict[Pool, list[str]], entries: list[str], option: str | None, matcher: Matcher
) -> tuple[str, dict[Pool, str]]:
    """With what is wrong with each pool of entries that does not fit it."""
    try:
        species = matcher.species(entries, option)
    except ForeignSymbolsError:
        if len(pools) == 1 or 2 * len(_foreign(pools, matcher)) > len(pools):
            raise
        species = HUMAN
    problems = {}
    if species == HUMAN and option is None and len(pools) > 1:
        pairs = zip(entries, matcher.match(entries, HUMAN), strict=True)
        # Approved human symbols alone need no look at each list.
        problems = {} if all(e in m.genes for e, m in pairs) else _foreign(pools, matcher)
    for key, pool in pools.items():
        if key not in problems and not matcher.finds_any(pool, species):
            problems[key] = matcher.failure(pool, species) if pool else "The list is empty."
    return species, problems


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
