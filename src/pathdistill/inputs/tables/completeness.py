"""Whether a table holds every measured gene, or has been cut down to its best rows."""

import numpy as np
from numpy.typing import NDArray

from pathdistill.inputs.tables.columns import Measure
from pathdistill.inputs.tables.comparisons import Comparison
from pathdistill.inputs.tables.values import FEWEST, has_hole, implied_tests, known

_GENOME_WIDE = 10_000


def why_cut(found: Comparison, rows: NDArray[np.intp]) -> str:
    """The sign that these rows are a selection, or "" if they seem to be whole."""
    if tested := found.adjusted or found.raw or found.verdict:
        # A tail of rows with no adjusted p-value says nothing of the rows that have one.
        rows = rows[~np.isnan(tested.values[rows])]
        if len(rows) < FEWEST:
            return f"only {len(rows)} rows have a value for {tested.name}"
        if found.p and (cause := _p_value_gap(found, found.p, rows)):
            return cause
        if not found.p and 3 * np.sum(tested.values[rows] == 0) < len(rows):
            return f"most of its rows are marked in {tested.name}"
    for size, is_signed in ((found.score, found.score_is_signed), (found.effect, found.sign)):
        # A bare score for most of the genome is a ranking, even one of the best expressed genes.
        is_telling = len(rows) < _GENOME_WIDE or size is found.effect or (tested and is_signed)
        if size and is_telling and 2 * len(values := known(size.values[rows])) >= len(rows):
            if (
                is_signed
                and len(values) >= 100
                and not 0.005 < np.mean(values[values != 0] > 0) < 0.995
            ):
                return f"its {size.name} has one sign only"
            if has_hole(values):
                return f"hardly any {size.name} is near 0"
    return ""


def _p_value_gap(found: Comparison, finest: Measure, rows: NDArray[np.intp]) -> str:
    if not len(p := known(finest.values[rows])):
        return ""
    if "svalue" in finest.column.words:  # These are averages that never pass 0.5.
        return f"its largest {finest.name} is {p.max():.2g}" if p.max() <= 0.1 else ""
    adjusted = found.adjusted.values[rows] if found.raw and found.adjusted else None
    # With Benjamini-Hochberg, the largest p-value of a whole table is its own adjusted value.
    ends_whole = adjusted is not None and adjusted.max() <= 1.1 * p.max()
    # Adjusted p-values rise early where little changes, so alone they must come closer to 1.
    alone = not (found.effect or found.score) and len(np.unique(p)) > FEWEST
    top = 0.5 if ends_whole or len(p) >= _GENOME_WIDE else 0.8 if found.raw else 0.9 + 0.08 * alone
    if p.max() < top:
        return f"its largest {finest.name} is {p.max():.2g}, and a whole table's is near 1"
    share = float(np.mean(p >= 0.5))
    if adjusted is not None and share < 0.15:
        tests = implied_tests(finest.values[rows], adjusted)
        if tests > 2 * len(p):
            return f"its adjusted p-values are from about {tests:,.0f} tests, not {len(p):,}"
    if share < 0.03 and len(p) < _GENOME_WIDE:
        return f"only {share:.1%} of its rows have {finest.name} above 0.5"
    return ""
