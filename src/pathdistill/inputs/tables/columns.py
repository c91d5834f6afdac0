"""The columns of p-values, effects and statistics. A heading proposes, and the values decide."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import NOT_SIGNIFICANT, matches, squeezed
from pathdistill.inputs.files.grid import TEXT
from pathdistill.inputs.tables import headings
from pathdistill.inputs.tables.headings import Reading, Role
from pathdistill.inputs.tables.table import Table
from pathdistill.inputs.tables.values import adjustment, are_probabilities, known, spread_like_p
from pathdistill.methods.arrays import Floats

P_ROLES = ("adjusted", "raw")

# Beside one of these words, a name is about a measure and does not hold it.
_ABOUT = re.compile(
    "s[de]|std|(std)?err(or)?|ci|lower|upper|abs(olute)?|rank|counts?|variability|threshold|cutoff|weight"
)
_TEST_FRAGMENT = re.compile(r"pval|padj|adjp|fdr|qval|signif|^bf$|bayesfactor")
_SURE_UP, _SURE_DOWN = "^(up|over|increase|induce|[↑▲])", "^(down|dn$|under|decrease|repress|[↓▼])"
_UP = rf"{_SURE_UP}|^(higher|pos|enrich|gain|\+?1$|\+$)"
_DOWN = rf"{_SURE_DOWN}|^(reduce|lower|neg|deplet|loss|-1$|-$)"
_YES = r"^(\+|\*+|y|yes|true|1|sig.*|deg?|hit)$"
_UNCHANGED = r"^(n\.?s\.?|no|no[nt]?[ _.-]?(sig|de|change).*|stable|unchanged)$"
_NO = rf"^(|-|n|na|nan|none|false|0)$|{_UNCHANGED}"
_COMPLEMENT = re.compile(r"\W*1 ?- ?[a-zA-Z]")  # as in 1-FDR


class Measure(NamedTuple):
    name: str  # as the summary says it
    values: Floats
    column: "Column"


@dataclass(frozen=True)
class Column(Reading):
    index: int
    table: Table = field(compare=False, repr=False)

    @property
    def label(self) -> str:
        return self.table.label(self.index)

    @property
    def values(self) -> Floats:
        return self.measure.values

    @property
    def is_fold(self) -> bool:
        """Whether it is named as a fold change or a ratio, and not as its logarithm."""
        return bool(re.search(r"^(?!.*(log|ln|l2?fc)).*(fc|fold|ratio|^[ho]r$)", self.words))

    @cached_property
    def measure(self) -> Measure:
        """P-values as they are, fold changes in log2, and words as 1, -1 or 0."""
        if self.role in ("verdict", "direction"):
            return Measure(self.label, _worded(self), self)
        name, values = self.label, self.table.numbers(self.index)
        if self.role in P_ROLES:
            return _p_values(self, values)
        if self.role == "effect" and self.is_fold:
            if not (values < 0).any() or np.mean(abs(values) < 1) <= 0.01:
                with np.errstate(divide="ignore"):  # -2 is a common way to write one half.
                    name, values = f"log2({name})", np.copysign(1, values) * np.log2(abs(values))
        elif self.role == "effect":
            is_natural = "ln" in self.words or self.words in re.findall(
                r"\w+", self.table.format.natural
            )
            if is_natural or "log10" in self.words:
                name, values = f"{name} in log2", values * np.log2(np.e if is_natural else 10)
        return Measure(name, values, self)


def guessed(table: Table, index: int, role: Role) -> Column:
    """A column that is taken for its values alone."""
    return Column("", "", role, 0, index, table)


def find_columns(table: Table, genes: list[int]) -> list[Column]:
    """A sample may be called Adj or log. So a name's best reading leaves "A vs B" whole; then its
    subject has the most other roles; then the values bear it out; then it is the longest."""
    possible = [
        list(filter(_fits, (Column(**vars(r), index=index, table=table) for r in readings)))
        for index, readings in enumerate(headings.readings(n, table.format) for n in table.names)
        if index not in genes and not _is_ignored(table, index)
    ]
    subjects: defaultdict[tuple[str, ...], list[Column]] = defaultdict(list)
    for column in (column for found in possible for column in found):
        subjects[column.subject_words].append(column)

    def company(column: Column) -> int:
        others = {
            each.role for each in subjects[column.subject_words] if each.index != column.index
        }
        return len(others - {column.role})

    def stands_alone(column: Column) -> bool:
        is_about = any(
            map(_ABOUT.fullmatch, re.sub(r"\S+ vs \S+", "", " ".join(column.subject_words)).split())
        )
        return not (is_about or (column.is_weak and column.subject))

    def merit(column: Column, shown: str) -> tuple[bool, int, bool, int, str]:
        words = column.subject_words or ("",)
        is_borne_out = column.role == shown and "log" not in column.words
        return (
            "vs" not in (words[0], words[-1]),
            company(column),
            is_borne_out,
            len(column.words),
            column.words,
        )

    columns = []
    for found in possible:
        if usable := [each for each in found if company(each) or stands_alone(each)]:
            is_open = len(usable) > 1 and all(each.subject for each in usable)
            shown = adjustment(table.values(usable[0].index)) if is_open else ""
            columns.append(max(usable, key=partial(merit, shown=shown)))
    return columns


def named_column(table: Table, wanted: str, role: Role, found: list[Column]) -> Column:
    """Taken at the user's word. Its name says only its scale and its comparison."""
    option = {"raw": "`p_column`", "effect": "`effect_column`", "statistic": "`score_column`"}[role]
    index = table.find(wanted, option)
    key, roles = table.keys[index], P_ROLES if role == "raw" else [role]
    worded = guessed(table, index, "direction")
    if role == "effect" and not table.is_numeric(index) and _fits(worded):
        return worded
    subject = max((c.subject for c in found if squeezed(c.subject) in key), key=len, default="")
    is_log = re.search(r"(?<![a-z])(neg|minus)?log(?![a-z])", table.names[index].lower())
    words = "ratio" if re.search("fold|ratio$", key) else ""
    words = ("log10" if role == "raw" else "log") if is_log else words
    guess = Column(words, subject, role, 0, index, table)
    column = next((c for c in found if c.index == index and c.role in roles), guess)
    return replace(column, words="") if role == "raw" and _is_doubtful_log(column) else column


def possible_tests(table: Table, used: list[int], by_values: bool) -> list[str]:
    """Columns that could be p-values or verdicts, though no rule has taken them for such."""
    found = []
    for index, key in enumerate(table.keys[:200]):
        if index in used or _is_ignored(table, index) or not (sample := table.sample(index)):
            continue
        values = table.values(index)
        meanings = [
            r for r in headings.readings(table.names[index], table.format) if r.role in P_ROLES
        ]
        if (
            (_TEST_FRAGMENT.search(key) and (len(set(sample)) < 6 or re.match(r"\W*\d", sample[0])))
            or any(are_probabilities(values) or (len(values) and not r.is_weak) for r in meanings)
            or (by_values and spread_like_p(values))
            or (len(set(sample)) < 5 and _says(sample, _UP, _UNCHANGED))
        ):
            found.append(table.label(index))
    return found


def unnamed_directions(table: Table) -> list[Column]:
    """Columns that say up and down and nothing else, whatever they are called."""
    columns = (guessed(table, index, "direction") for index in range(len(table.names[:200])))
    return [c for c in columns if _says(table.sample(c.index), _SURE_UP, _SURE_DOWN) and _fits(c)]


def _says(sample: list[str], *patterns: str) -> bool:
    return all(any(re.search(each, text.lower()) for text in set(sample)) for each in patterns)


def _is_ignored(table: Table, index: int) -> bool:
    if not table.is_named(index, table.format.ignored):
        return False
    # Confidence in an identification is high in nearly every row, and a test's is not.
    values = known(table.values(index)) if table.is_named(index, "qvalue|fdr") else np.empty(0)
    return bool(5 * np.sum(values > 0.05) <= len(values))


def _fits(column: Column) -> bool:
    table, index = column.table, column.index
    if column.role in ("verdict", "direction"):
        return bool(column.values.any() and not np.isnan(column.values).any())
    if (column.words == "log2" and column.is_weak) or _COMPLEMENT.match(table.names[index]):
        return False
    if column.role in P_ROLES and column.is_weak:
        return are_probabilities(table.values(index))
    return table.is_numeric(index) or (column.role in P_ROLES and not table.sample(index))


def _worded(column: Column) -> Floats:
    """NaN for a word that is not known. A verdict of plain "yes" is infinite: it has no sign."""
    cells = column.table.column(column.index).cast(TEXT).fill_null("").dictionary_encode()
    words = pc.utf8_lower(pc.utf8_normalize(cells.dictionary, "NFKC"))
    meanings = [(_UP, 1), (_DOWN, -1), (_NO, 0), (_YES, np.inf)]
    if column.role == "verdict":
        meanings = [(_NO, 0), (_YES, np.inf), (_UP, 1), (_DOWN, -1)]
    elif not matches(words, f"{_UP}|^down").any():
        meanings = [(_NO, 0)]  # A dash alone is a missing value.
    if matches(words, _UP).sum() == len(words) > 1:
        meanings = [(_NO, 0)]  # "Up in A" and "Up in B" are opposites.
    fitting = [matches(words, pattern) for pattern, _ in meanings]
    return np.select(fitting, [float(v) for _, v in meanings], np.nan)[cells.indices.to_numpy()]


def _is_doubtful_log(column: Column) -> bool:
    """The word log may be a sample's name, as in "log phase", if no value is beyond 0 to 1."""
    name, values = column.label.lower(), column.table.numbers(column.index)
    is_plain = "log" in column.words and not re.search(r"log[12]|neg|minus|-\s*log", name)
    return is_plain and ("%" in name or not ((values < 0) | (values > 1)).any())


def _p_values(column: Column, values: Floats) -> Measure:
    name, table, is_log = column.label, column.table, "log" in column.words
    above: Any = False
    is_percent: Any = bool(re.search(r"[(\[]%[)\]]", name))
    if (cells := table.column(column.index)).type == TEXT:
        # Neither ">0.05" nor "ns" may pass any threshold.
        above = pc.is_in(pc.ascii_lower(cells), pa.array(NOT_SIGNIFICANT, TEXT)).to_numpy(False)
        for mark in "" if is_log else ">\u2265":
            above = above | pc.starts_with(cells, mark).to_numpy(False)
        is_percent |= pc.ends_with(cells, "%").to_numpy(False)
    values = np.where(is_percent, values / 100, values)
    if is_log and _is_doubtful_log(column):
        raise InputError(
            f"{name} in {table.origin} could hold p-values or their logarithms. "
            "Rename the column, or name another with `p_column`."
        )
    if is_log:
        name, values = f"p from {name}", (2 if "log2" in column.words else 10) ** -np.abs(values)
    elif len(wrong := np.flatnonzero((values < 0) | (values > 1 + 1e-6))):
        raise InputError(
            f"{table.origin}, row {table.lines[wrong[0]]}: {values[wrong[0]]:g} in {name} cannot "
            "be a p-value: it is not between 0 and 1. Correct it, or name another with `p_column`."
        )
    return Measure(name, np.where(above, 1, values), column)
