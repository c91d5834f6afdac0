"""The columns of p-values, effects and statistics: those whose values bear their names out."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import NOT_SIGNIFICANT, matches, squeezed
from pathdistill.inputs.files.grid import TEXT
from pathdistill.inputs.tables import headings
from pathdistill.inputs.tables.headings import Reading, Role
from pathdistill.inputs.tables.table import Table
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
_DIRECTION = Reading("", "", "direction", 0)


class Column(NamedTuple):
    index_: int
    reading: Reading


class Measure(NamedTuple):
    name: str  # as the summary says it
    values: Floats
    column: Column

    @property
    def words(self) -> str:
        return self.column.reading.words


def find_columns(table: Table, genes: list[int]) -> list[Column]:
    """Of a name's readings, the one whose subject has the most other roles, then the longest."""
    possible = {
        index: [r for r in headings.readings(name, table.format) if _fits(table, Column(index, r))]
        for index, name in enumerate(table.names)
        if index not in genes and not _is_ignored(table, index)
    }
    subjects: defaultdict[tuple[str, ...], list[tuple[int, Role]]] = defaultdict(list)
    for index, found in possible.items():
        for reading in found:
            subjects[reading.subject_words].append((index, reading.role))

    def company(index: int, reading: Reading) -> int:
        others = {role for at, role in subjects[reading.subject_words] if at != index}
        return len(others - {reading.role})

    def stands_alone(reading: Reading) -> bool:
        is_about = any(map(_ABOUT.fullmatch, reading.subject_words))
        return not (is_about or (reading.is_weak and reading.subject))

    columns = []
    for index, found in possible.items():
        rated = [(company(index, r), len(r.words), r) for r in found]
        if usable := [each for each in rated if each[0] or stands_alone(each[2])]:
            columns.append(Column(index, max(usable)[2]))
    return columns


def named_column(table: Table, wanted: str, role: Role, found: list[Column]) -> Column:
    """Taken at the user's word. Its name says only its scale and its comparison."""
    option = {"raw": "`p_column`", "effect": "`effect_column`", "statistic": "`score_column`"}[role]
    index = table.find(wanted, option)
    key, roles = table.keys[index], P_ROLES if role == "raw" else [role]
    if (
        role == "effect"
        and _fits(table, worded := Column(index, _DIRECTION))
        and not table.is_numeric(index)
    ):
        return worded
    subjects = [c.reading.subject for c in found if squeezed(c.reading.subject) in key]
    is_log = re.search(r"(?<![a-z])(neg|minus)?log(?![a-z])", table.names[index].lower())
    words = "log10" if is_log else "ratio" if re.search("fold|ratio$", key) else ""
    guess = Column(index, Reading(words, max(subjects, key=len, default=""), role, 0))
    column = next((c for c in found if c.index_ == index and c.reading.role in roles), guess)
    if role == "raw" and _is_doubtful_log(table, column):
        return Column(index, column.reading._replace(words=""))
    return column


def measure(table: Table, column: Column) -> Measure:
    """P-values as they are, effects on a log scale, and words as 1, -1 or 0."""
    index, (words, _, role, _) = column
    name = table.label(index)
    if role in ("verdict", "direction"):
        return Measure(name, _worded(table, column), column)
    values = table.numbers(index)
    if role in P_ROLES:
        return _p_values(table, Measure(name, values, column))
    is_linear = re.search("fc|fold|ratio|^[ho]r$", words) and not re.search("log|ln|l2?fc", words)
    if (
        role != "effect"
        or not is_linear
        or ((values < 0).any() and np.mean(abs(values) < 1) > 0.01)
    ):
        return Measure(name, values, column)
    with np.errstate(divide="ignore"):  # A fold change of -2 is a common way to write one half.
        return Measure(f"log2({name})", np.where(values < 0, -1, 1) * np.log2(abs(values)), column)


def possible_tests(table: Table, known: list[int], by_values: bool) -> list[str]:
    """Columns that could be p-values or verdicts, though no rule has taken them for such."""
    found = []
    for index, key in enumerate(table.keys[:200]):
        if index in known or _is_ignored(table, index) or not (sample := table.sample(index)):
            continue
        values = _numbers(table, index)
        within = len(values) > 0 and values.min() >= 0 and values.max() <= 1
        words = pa.array(list({text.lower() for text in sample}), TEXT)
        meanings = headings.readings(table.names[index], table.format)
        if (
            (_TEST_FRAGMENT.search(key) and (len(set(sample)) < 6 or re.match(r"\W*\d", sample[0])))
            or any(
                r.role in P_ROLES and (within or (len(values) and not r.is_weak)) for r in meanings
            )
            or (within and by_values and _spread_like_p(values))
            or (len(words) < 5 and matches(words, _UP).any() and matches(words, _UNCHANGED).any())
        ):
            found.append(table.label(index))
    return found


def unnamed_directions(table: Table) -> list[Column]:
    """Columns that say up and down and nothing else, whatever they are called."""
    found = []
    for index in range(len(table.names[:200])):
        words = pa.array(list({text.lower() for text in table.sample(index)}), TEXT)
        column = Column(index, _DIRECTION)
        is_both = all(matches(words, way).any() for way in (_SURE_UP, _SURE_DOWN))
        if is_both and _fits(table, column):
            found.append(column)
    return found


def disagree(one: Floats, other: Floats) -> bool:
    """Whether the signs differ in more than a few of the rows where the first is large."""
    known = (abs(one) > 0) & (abs(other) > 0)
    large = known & (abs(one) >= np.median(abs(one[known])) if known.sum() > 20 else True)
    return bool(20 * np.sum((one > 0)[large] != (other > 0)[large]) > large.sum())


def rise_together(one: Floats, other: Floats, least: float) -> bool:
    """By their rank correlation. A column that never varies contradicts nothing."""
    some = slice(None, None, len(one) // 50_000 + 1)
    return (
        not pd.DataFrame({"one": one[some], "other": other[some]}).corr("spearman").iloc[0, 1]
        < least
    )


def _spread_like_p(values: Floats) -> bool:
    fractions = values[values % 1 != 0]
    low = 0.01 if len(values) < 300 else 0.2
    return len(np.unique(fractions)) > 2 and fractions.min() < low and fractions.max() > 0.5


def _numbers(table: Table, index: int) -> Floats:
    values = table.values(index)
    return values[~np.isnan(values)]


def _is_ignored(table: Table, index: int) -> bool:
    if not table.is_named(index, table.format.ignored):
        return False
    # Confidence in an identification is high in nearly every row, and a test's is not.
    values = _numbers(table, index) if table.is_named(index, "qvalue|fdr") else np.empty(0)
    return bool(5 * np.sum(values > 0.05) <= len(values))


def _fits(table: Table, column: Column) -> bool:
    index, reading = column
    if reading.role in ("verdict", "direction"):
        values = _worded(table, column)
        return bool(values.any() and not np.isnan(values).any())
    if (reading.words == "log2" and reading.is_weak) or _COMPLEMENT.match(table.names[index]):
        return False
    if reading.role in P_ROLES and reading.is_weak:
        values = _numbers(table, index)
        return bool(len(values) and np.mean((values >= 0) & (values <= 1)) > 0.9)
    return table.is_numeric(index) or (reading.role in P_ROLES and not table.sample(index))


def _worded(table: Table, column: Column) -> Floats:
    """NaN for a word that is not known. A verdict of plain "yes" is infinite: it has no sign."""
    cells = table.column(column.index_).cast(TEXT).fill_null("").dictionary_encode()
    words = pc.utf8_lower(cells.dictionary)
    meanings = [(_UP, 1), (_DOWN, -1), (_NO, 0), (_YES, np.inf)]
    if column.reading.role == "verdict":
        meanings = [(_NO, 0), (_YES, np.inf), (_UP, 1), (_DOWN, -1)]
    elif not matches(words, f"{_UP}|^down").any():
        meanings = [(_NO, 0)]  # A dash alone is a missing value.
    if matches(words, _UP).sum() == len(words) > 1:
        meanings = [(_NO, 0)]  # "Up in A" and "Up in B" are opposites.
    fitting = [matches(words, pattern) for pattern, _ in meanings]
    return np.select(fitting, [float(v) for _, v in meanings], np.nan)[cells.indices.to_numpy()]


def _is_doubtful_log(table: Table, column: Column) -> bool:
    """The word log may be a sample's name, as in "log phase", if no value is beyond 0 to 1."""
    name, values = table.names[column.index_].lower(), table.numbers(column.index_)
    is_plain = "log" in column.reading.words and not re.search(r"log[12]|neg|minus|-\s*log", name)
    return is_plain and ("%" in name or not ((values < 0) | (values > 1)).any())


def _p_values(table: Table, found: Measure) -> Measure:
    name, values, (index, reading) = found
    cells = table.column(index)
    above = np.zeros(len(values), bool)
    is_percent: Any = bool(re.search(r"[(\[]%[)\]]", name))
    if cells.type == TEXT:  # Neither ">0.05" nor "ns" may pass any threshold.
        above = matches(cells, "^[>\u2265]") & ("log" not in reading.words)
        above |= np.isin(pc.ascii_lower(cells).to_numpy(False), list(NOT_SIGNIFICANT))
        is_percent |= matches(cells, "%$")
    values = np.where(is_percent, values / 100, values)
    if "log" in reading.words:
        base = 2 if "log2" in reading.words else 10
        name, values = f"p from {name}", base ** -np.abs(values)
        if _is_doubtful_log(table, found.column):
            raise InputError(
                f"{found.name} in {table.origin} could hold p-values or their logarithms. "
                "Rename the column, or name another with `p_column`."
            )
    elif len(wrong := np.flatnonzero((values < 0) | (values > 1 + 1e-6))):
        raise InputError(
            f"{table.origin}, row {table.lines[wrong[0]]}: {values[wrong[0]]:g} in {name} cannot "
            "be a p-value. Correct it, or name another column with `p_column`."
        )
    return Measure(name, np.where(above, 1, values), found.column)
