"""A matrix's values, comparable between samples and on a log scale, with NaN for gaps."""

from typing import NamedTuple

import numpy as np

from pathdistill.methods.arrays import Floats, Ints, Mask
from pathdistill.wording import count

_LARGEST_LOG = 50
_LARGEST_MEDIAN_COUNT = 100_000  # intensities can be whole numbers too
_LEAST_COUNT = 10  # as DESeq2's vignette and edgeR's filterByExpr advise
_LARGEST_SHIFT = 0.2  # of the typical gene between groups, in log2; normalised arrays stay below
_GENOME_WIDE = 1000  # on a smaller panel, most genes may truly change
_ENOUGH_VALUES = 2, 10  # half of a group's samples, within these limits
_SMALL = 10  # counts and TPM reach below this on their way to 0; intensities stop far above


class Prepared(NamedTuple):
    values: Floats
    rows: Ints  # those worth keeping
    notes: list[str]
    zero_is_low: bool  # the gaps were written as 0, and that is where the scale ends, as for TPM


def prepare(values: Floats, rows: Ints, groups: Ints | None) -> Prepared:
    """`groups` numbers the samples' groups."""
    values = np.where(np.isfinite(values), values, np.nan)
    notes: list[str] = []

    def without(rows: Ints, unwanted: Mask, why: str) -> Ints:
        if unwanted.any():
            notes.append(f"Left out {count(int(unwanted.sum()), 'row')} of the matrix {why}.")
        return rows[~unwanted]

    counts, zeros = _are_counts(values[rows]), (values[rows] == 0).any()
    only_zeros = False
    if counts and not zeros:
        values = np.nan_to_num(values)
    elif not counts and np.mean(values[rows] < 0) < 0.01:  # among ratios, 0 is a value
        only_zeros = zeros and not np.isnan(values[rows]).any()
        values[values == 0] = np.nan
    rows = without(rows, ~has_enough(values[rows], groups), "with few values")
    varies = ~(values[rows].max(axis=1) == values[rows].min(axis=1))
    if not varies.any():
        return Prepared(values, rows[:0], notes, False)
    rows = without(rows, ~varies, "with one value throughout")
    values[rows] = (
        _from_counts(values[rows], notes) if counts else _logs(values[rows], groups, notes)
    )
    if counts and groups is not None:
        # Low counts follow the depth of sequencing more than the gene.
        enough = (values[rows] >= np.log2(_LEAST_COUNT + 1)).sum(axis=1)
        rows = without(
            rows, enough < np.bincount(groups).min(), f"with counts below {_LEAST_COUNT}"
        )
    zero_is_low = only_zeros and 0 < np.nanquantile(values[rows], 0.01) < np.log2(_SMALL) / 2
    if (holed := int(np.isnan(values[rows]).any(axis=1).sum())) and groups is not None:
        notes.append(
            f"In {count(holed, 'row')} of the matrix, a value that is missing or 0 counts as too "
            "low to be seen."
        )
    return Prepared(values, rows, notes, bool(zero_is_low))


def has_enough(values: Floats, groups: Ints | None) -> Mask:
    """Which rows were seen in half of the samples of some group."""
    seen = ~np.isnan(values)
    if groups is None:
        return seen.sum(axis=1) >= _ENOUGH_VALUES[0]
    sizes = np.bincount(groups)
    needed = np.clip(sizes / 2, *_ENOUGH_VALUES)
    enough = seen @ np.eye(len(sizes))[groups] >= needed
    return np.asarray(enough.any(axis=1) | seen.all(axis=1))


def _are_counts(values: Floats) -> bool:
    """The answer is the same whether what was not seen is written as 0 or left out."""
    known, totals = values[values > 0], np.nansum(values, axis=0)
    if (values < 0).any() or known.max(initial=0) <= _LARGEST_LOG:
        return False
    small, unseen = known[known < _SMALL], 1 - len(known) / values.size
    if unseen > 0.001 and 10 * len(small) < unseen * values.size:
        return False
    whole = np.mean(known % 1 == 0) > 0.99 and np.median(known) < _LARGEST_MEDIAN_COUNT
    # Salmon's and RSEM's estimates are often not whole, but their totals vary as counts' do.
    uneven = unseen > 0.05 and totals.max() > 1.2 * totals.min() and np.mean(small % 1 == 0) > 0.1
    return bool(whole or uneven)


def _from_counts(counts: Floats, notes: list[str]) -> Floats:
    notes.append(
        "The matrix holds counts, so its samples were scaled by the median of ratios and put on "
        "a log scale, as log2(count + 1)."
    )
    return np.log2(counts / 2 ** _offsets(np.log2(np.where(counts > 0, counts, np.nan))) + 1)


def _logs(values: Floats, groups: Ints | None, notes: list[str]) -> Floats:
    """These are taken to be normalised already, unless the groups show that they are not."""
    if np.nanmax(values) > _LARGEST_LOG:
        negative = ", with negative values as 0" if np.nanmin(values) < 0 else ""
        notes.append(f"The matrix was not on a log scale, so log2(value + 1) was taken{negative}.")
        values = np.log2(np.maximum(values, 0) + 1)
    if groups is None or len(values) < _GENOME_WIDE:
        return values
    # TPM and CPM are shares of a total, so one abundant gene lowers all the others.
    offsets = _offsets(np.where(values == 0, np.nan, values))
    shift = np.ptp(np.bincount(groups, offsets) / np.bincount(groups))
    if shift <= _LARGEST_SHIFT:
        return values
    notes.append(
        f"The typical gene differs {2**shift:.2g}-fold between the groups, so the samples were "
        "scaled by the median of ratios."
    )
    if np.nanmin(values) < 0:
        return values - offsets
    return np.log2((2**values - 1) / 2**offsets + 1)


def _offsets(logs: Floats) -> Floats:
    """How far each sample's typical gene is from that gene's mean: DESeq2's size factors, in log2.

    They come from the genes that were seen in most samples, which is usually in all.
    """
    seen = (~np.isnan(logs)).sum(axis=1)
    best = np.ma.masked_invalid(logs[seen >= np.quantile(seen, 0.9, method="lower")])
    return np.ma.median(best - best.mean(axis=1, keepdims=True), axis=0).filled(0)
