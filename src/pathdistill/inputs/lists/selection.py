"""Which rows of a table make its lists, and which their background."""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pathdistill.errors import Caution, InputError
from pathdistill.inputs.query import ReadOptions
from pathdistill.inputs.tables.columns import Measure, possible_tests
from pathdistill.inputs.tables.grouping import Rows
from pathdistill.inputs.tables.results import Results
from pathdistill.inputs.tables.values import adjustment
from pathdistill.methods.significance import q_values
from pathdistill.wording import count, examples

DEFAULT_MAX_P = 0.05
DEFAULT_TOP = 500  # of a table with no p-values, and at most a tenth of its rows
_SHORTEST_RANKING = 1000  # a shorter table with no p-values is itself the list
_LONGEST_LIST = 5000
_GENOME = 20_000  # about the size of the background that a cut-down table gets
_PLAINLY_NAMED = re.compile("raw|nominal|(un|non)(adj|corr)|svalue")
_FEWEST_MARKERS = 100  # fewer genes than this hold too few whole pathways to be a background


class Chosen(NamedTuple):
    group: str
    direction: str  # "up", "down", or "" for both
    rows: Rows


class Selection:
    """The lists of one comparison, with the rule that chose them and notes for the user."""

    def __init__(self, results: Results, options: ReadOptions) -> None:
        self.results, self.options, self.notes = results, options, list[str]()
        self.found = found = results.comparison
        self.by_score = found.p is None or options.score_column is not None
        self.strength = (found.score or found.effect) if self.by_score else None
        usual = "both" if found.sign is None else "up" if results.holds_markers else "each"
        self.direction = options.direction or usual
        self._check_options()
        self.whole_groups = self._whole_groups()
        self.is_whole = 2 * len(self.whole_groups) >= len(results.groups)
        self.max_p = options.max_p or (None if options.top else DEFAULT_MAX_P)
        self.tested = self._tested()
        self.top = options.top or self._default_top()
        self.capped = False
        self.lists = [each for group in results.groups for each in self._lists(group)]
        self._explain()

    @property
    def is_our_cut(self) -> bool:
        return not (self.tested and self.max_p) and bool(self.top or self.options.min_effect)

    def measured(self, group: str) -> Rows | None:
        """The rows that could have been chosen, if the table shows them."""
        results, every = self.results, self.results.entries.rows
        if self.is_whole:  # A group that is cut down, among whole ones, takes all the genes.
            return self.usable(results.groups[group] if group in self.whole_groups else every)
        return every if not results.table.detected and self._is_own_background else None

    @property
    def rule(self) -> str:
        found, tests = self.found, []
        if self.tested and self.tested.column.role not in ("adjusted", "raw"):
            tests.append(f"a mark in {self.tested.name}")
        elif self.tested and self.max_p:
            tests.append(f"{self.tested.name} <= {self.max_p:g}")
        if found.effect and self.options.min_effect is not None:
            tests.append(f"|{found.effect.name}| >= {self.options.min_effect:g}")
        if found.sign and self.direction in ("up", "down"):
            tests.append(f"{found.sign.name} {'>' if self.direction == 'up' else '<'} 0")
        rule = "the rows" if tests else "every row"
        if self.top and (order := self.strength or found.p):
            by = f"|{order.name}|" if self.strength else order.name
            rule = f"the best {self.top:,} by {by}" + (" of the rows" if tests else "")
        elif self.capped:
            rule = "the strongest of the rows"
        rule += f" with {' and '.join(tests)}" if tests else ""
        if found.sign and self.direction == "each":
            rule += f", up and down apart by {found.sign.name}"
        if self.results.group_label:
            rule += f", for each {self.results.group_label}"
        return f"{rule} (genes from {self.results.table.label(self.results.gene_column)})"

    @property
    def cut_note(self) -> str:
        chooses = self.tested or self.top or self.options.min_effect
        if self.is_whole or self.results.table.detected or not chooses:
            return ""
        if self._is_own_background:
            return (
                "The table holds only markers, so they are the background: against the genome, "
                'any of them would look alike. `background="genome"` changes that.'
            )
        cause = next(filter(None, self.results.cuts.values()), "it has few rows")
        return Caution(
            f"The table seems cut down to its best rows ({cause}), so it is not used as the "
            "background. Give the whole table, or every measured gene as `background`. If it is "
            "whole, say so with `whole=True`."
        )

    def _lists(self, group: str) -> list[Chosen]:
        found, options = self.found, self.options
        every = self.results.groups[group]
        rows = usable = self.usable(every) if self.tested or self.top else every
        if self.tested and self.max_p:
            rows = rows[self.tested.values[rows] <= self.max_p]
        if found.effect and options.min_effect is not None:
            rows = rows[np.abs(found.effect.values[rows]) >= options.min_effect]
        sides = {"": rows}
        if found.sign and self.direction != "both":
            signs = found.sign.values
            if len(unsigned := rows[~(abs(signs[rows]) > 0)]) and not self.top:
                self.notes.append(
                    f"Left out with no direction in {found.sign.name}: "
                    f'{examples(sorted(self.results.entries.of(unsigned)))}. `direction="both"` '
                    "keeps them."
                )
            ways = {"up": signs > 0, "down": signs < 0}
            wanted = list(ways) if self.direction == "each" else [self.direction]
            if options.direction is None:  # A table of raised genes alone has no list of others.
                wanted = [way for way in wanted if ways[way][every].any()] or wanted
            sides = {way: rows[ways[way][rows]] for way in wanted}
        measured = len(usable) if group in self.whole_groups else max(_GENOME, len(usable))
        most = max(DEFAULT_TOP, measured // 10)
        is_default = options.max_p is options.min_effect is options.top is None
        if self.top:
            sides = {way: self._best(chosen, self.top) for way, chosen in sides.items()}
        elif found.p and is_default and 3 * len(rows) > measured:
            sides = self._capped(sides, most, len(rows), len(usable), group)
        return [Chosen(group, way, chosen) for way, chosen in sides.items()]

    def _capped(
        self, sides: dict[str, Rows], most: int, passing: int, tested: int, group: str
    ) -> dict[str, Rows]:
        """Where most genes pass, the p-value no longer tells them apart, but the effect does."""
        if all(len(rows) <= most for rows in sides.values()):
            return sides
        self.capped, found = True, self.found
        size = found.effect or found.score
        by = f"the largest |{size.name}|" if size else "the smallest p-values"
        note = Caution(
            f"{passing:,} of {tested:,} rows pass{f' for {group}' if group else ''}, too many for "
            f"an overlap to mean much, so a list keeps at most the {most:,} with {by}. "
            f"`max_p={DEFAULT_MAX_P}` takes them all."
        )
        self.notes.append(note)
        return {
            way: self._best(rows, most, size) if len(rows) > most else rows
            for way, rows in sides.items()
        }

    def _best(self, rows: Rows, number: int, size: Measure | None = None) -> Rows:
        """Ties go to the stronger effect, then to the entry that sorts first."""
        found, codes = self.found, self.results.entries.codes
        sizes = [-np.abs(m.values[rows]) for m in (size, found.score, found.effect) if m]
        p = [found.p.values[rows]] if found.p else []
        keys = [*sizes, *p] if self.by_score or size else [*p, *sizes]
        ordered = rows[np.lexsort([codes[rows], *keys[::-1]])]
        firsts = np.unique(codes[ordered], return_index=True)[1]
        return np.sort(ordered[np.sort(firsts)[:number]])

    def usable(self, rows: Rows) -> Rows:
        needed = self.tested or self.strength
        return rows[~np.isnan(needed.values[rows])] if needed else rows

    @cached_property
    def _is_own_background(self) -> bool:
        """A single-cell table that is cut down still shows which kinds of gene can be markers,
        unless one list is most of them."""
        results, found = self.results, self.found
        genes, codes = len(results.entries.distinct), results.entries.codes
        fits = (
            results.holds_markers if len(results.groups) > 1 else results.table.format.single_cell
        )
        listed: dict[str, set[int]] = {}
        for group, _, rows in self.lists if fits and (found.p or found.sign) else ():
            listed.setdefault(group, set()).update(codes[rows].tolist())
        return (
            genes >= _FEWEST_MARKERS and 0 < 2 * max(map(len, listed.values()), default=0) <= genes
        )

    def _explain(self) -> None:
        found, options, results = self.found, self.options, self.results

        def say(note: str) -> None:
            self.notes.append(Caution(note))

        if self.top and options.top is None:
            say(
                f"The table has scores but no p-values, so a list is its best {self.top:,} genes. "
                "Change that with `top`; `pathdistill rank` needs no cut-off."
            )
        elif not (self.tested or self.top or options.min_effect or options.p_column):
            if results.table.format.proteins:
                say(
                    "The table lists identified proteins and tests nothing, so all are taken. "
                    "Results will mostly show what the instrument detects, unless you give a "
                    "`background`."
                )
            elif self._has_numbers():
                say("No column of p-values was found, so every row is taken. `p_column` names one.")
        rows = results.entries.rows
        if self.tested and (untested := len(rows) - len(self.usable(rows))):
            self.notes.append(
                f"Left out {count(untested, 'row')} with no value for {self.tested.name}."
            )
        if self.tested is found.raw is not None and options.p_column is None:
            say("The p-values are unadjusted: adjusting them needs the whole table.")
        if options.direction is None and self.direction == "up":
            self.notes.append(
                "This is a marker table, so each list is the raised genes (`direction`)."
            )
        passing = {each.group for each in self.lists if len(each.rows)}
        if empty := [group or found.name for group in results.groups if group not in passing]:
            say(
                f"No row passes{f' for {examples(empty)}' if empty[0] else ''}. Take the best rows "
                "with `top`, or loosen `max_p`; `pathdistill rank` needs no cut-off."
            )

    def _check_options(self) -> None:
        found, options, table = self.found, self.options, self.results.table
        needs = {
            ("max_p", "p_column"): options.max_p in (None, DEFAULT_MAX_P) or found.p,
            ("top", "score_column"): not options.top or found.p or self.strength,
            ("min_effect", "effect_column"): options.min_effect is None or found.effect,
            ("direction", "effect_column"): self.direction == "both" or found.sign,
        }
        for (option, fix), is_met in needs.items():
            if not is_met:
                raise InputError(
                    f"`{option}` needs a column that was not found in {table.origin}. Name it "
                    f"with `{fix}`: {table.listing()}."
                )

    def _whole_groups(self) -> list[str]:
        options, found = self.options, self.found
        if not (found.p or found.verdict or options.whole):
            is_sure = options.top or options.min_effect is not None or self.results.table.detected
            if not self._has_ranking() or self._longest < (100 if is_sure else _SHORTEST_RANKING):
                return []
        return [name for name, cause in self.results.cuts.items() if not cause]

    def _tested(self) -> Measure | None:
        """The values that the threshold applies to. A marked row counts as 0 and any other as 1."""
        found, options = self.found, self.options
        if found.verdict and not (found.raw and (options.max_p or options.top)):
            return found.verdict._replace(values=(found.verdict.values == 0).astype(float))
        p = found.adjusted or found.raw
        if not p or (found.adjusted and found.raw) or options.p_column or not self.is_whole:
            return p
        adjusted = np.full(len(p.values), np.nan)
        for rows in self.results.groups.values():
            tested = rows[~np.isnan(p.values[rows])]
            ordered = tested[np.argsort(p.values[tested])]
            adjusted[ordered] = q_values(p.values[ordered])
        if self.max_p and ((adjusted <= self.max_p) != (p.values <= self.max_p))[tested].any():
            self._check_heading(p, tested)
        name = f"Benjamini-Hochberg adjusted {p.name}"
        return found.adjusted or Measure(name, adjusted, p.column)

    def _check_heading(self, p: Measure, rows: Rows) -> None:
        """Ask, if adjusted p-values are called raw or raw ones adjusted."""
        column, size = p.column, self.found.effect or self.found.score
        if column.rank < 0 or _PLAINLY_NAMED.search(column.words) or p.name.startswith("1 - "):
            return
        # Rows that are alike have like p-values, which are then no plateau.
        alike = abs(size.values) if size else self.results.entries.codes
        distinct = np.unique(np.nan_to_num(alike[rows]) * 1j + p.values[rows]).real
        if (shown := adjustment(distinct)) not in ("", column.role):
            raise InputError(
                f"In {column.table.origin}, {column.label} is named as {column.role} p-values, but "
                f"its values are spread as {shown} ones are, and the lists would differ. Name it "
                "with `p_column` to take them as adjusted, or else call the column raw_p."
            )

    def _default_top(self) -> int | None:
        """For a table with no p-values: a long ranking needs a cut, and a short one is the list."""
        options, table = self.options, self.results.table
        if self.tested or options.min_effect is not None:
            return None
        is_ranking = self._has_ranking() and (self.is_whole or self._longest > _LONGEST_LIST)
        if not table.is_off(options.p_column) and options.score_column is None:
            by_values = not (is_ranking or table.format.proteins)
            used = [m.column for m in (self.found.effect, self.found.score) if m]
            known = [self.results.gene_column, *self.results.group_columns]
            known += [column.index for column in used if column.words]
            if doubtful := possible_tests(table, known, by_values):
                raise InputError(
                    f"{table.origin} has no column of p-values that is known by its name, but "
                    f"{examples(doubtful)} could hold a test. Name it with `p_column`, or say that "
                    'there is none with `p_column="none"`.'
                )
            is_list = self._has_ranking() or table.format.proteins or not self._has_numbers()
            if self._longest > _LONGEST_LIST and not is_list:
                raise InputError(
                    f"{table.origin} has {self._longest:,} rows, and nothing that says which to "
                    f"take. Name a `p_column` or a `score_column`: {table.listing()}. To take "
                    'every row, give `p_column="none"`.'
                )
        return min(DEFAULT_TOP, max(1, self._longest // 10)) if is_ranking else None

    @property
    def _longest(self) -> int:
        return max(map(len, self.results.groups.values()))

    def _has_numbers(self) -> bool:
        return bool(self.results.table.measured_columns([self.results.gene_column]))

    def _has_ranking(self) -> bool:
        """Numbers of one sign under an unknown name could be anything, unless the user says so."""
        vouched = self.options.score_column is not None or self.options.top is not None
        return bool(self.strength and (self.found.score_is_signed or self.found.effect or vouched))
