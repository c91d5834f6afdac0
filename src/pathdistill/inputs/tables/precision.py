"""How well each row was measured: its abundance."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from pathdistill.inputs.tables.comparisons import Comparison
from pathdistill.inputs.tables.table import Table
from pathdistill.methods.arrays import Floats
from pathdistill.wording import examples

_MEAN = "(base|overall|log2?|norm(ali[sz]ed)?)*(mean|ave(rage)?|avg)(log2?|norm(ali[sz]ed)?)*"
_UNIT = "(expr(ession)?|counts?|[ct]pm|[fr]pkm|intensity|abundances?|signal|quantity|ibaq)"
# The first of these that any column fits is used: one mean, each group's, or each sample's values.
_ABUNDANCES = (
    rf"{_MEAN}({_UNIT}|obs|exp)?|(log2?)?{_UNIT}(mean)?|amean",
    r".*(basemean|aveexpr|logcpm).*|value[12]|pct([12]|in|out|nzgroup|nzreference)",
    rf".*(mean|average|{_UNIT}).*|avg.*|.*avg",
)
_OF_ANOTHER = re.compile("ratio|fc|fold|diff|var|std|rank|score|beta|methyl|cv$|pval|peptide")


class Levels(NamedTuple):
    values: Floats  # by row
    names: list[str]  # of their columns

    @property
    def rule(self) -> str:
        return self.names[0] if len(self.names) == 1 else f"the mean of {examples(self.names, 3)}"


def abundance(table: Table, found: Comparison, given: str | None) -> Levels | None:
    if given is not None:
        columns = table.find_all(given, "`abundance_column`")
        return _mean(table, columns) if columns else None
    for pattern in _ABUNDANCES:
        columns = _named(table, found, pattern)
        columns = [i for i in columns if not _OF_ANOTHER.search(table.keys[i])]
        if columns and len(np.unique((levels := _mean(table, columns)).values)) > 2:
            return levels
    return None


def _named(table: Table, found: Comparison, pattern: str) -> list[int]:
    """The unused columns of numbers that fit: those of this comparison, if it has its own."""
    own = "".join(re.findall(r"[^\W_]+", found.name.casefold()))
    fitting = [
        index
        for index, key in enumerate(table.keys[:200])
        if (table.is_named(index, pattern) or re.fullmatch(pattern, key.replace(own, "", 1)))
        and index not in found.columns
        and len(table.values(index))
    ]
    return [index for index in fitting if own in table.keys[index]] or fitting


def _mean(table: Table, columns: list[int]) -> Levels:
    values = pd.DataFrame({index: table.numbers(index) for index in columns}).mean(axis=1)
    return Levels(values.to_numpy(), list(map(table.label, columns)))
