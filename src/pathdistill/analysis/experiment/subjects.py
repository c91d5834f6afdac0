"""Samples that repeat one subject are not independent, so the subjects are what is compared."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pathdistill.inputs.samples.design import is_block, is_subject
from pathdistill.methods import gaps
from pathdistill.methods.arrays import Floats, Ints, Mask

# The typical gene's variance between subjects over that within them. It is 1 for independent
# samples, and is the factor by which a test of the samples would overstate its precision.
_ALIKE = 1.5


class Units(NamedTuple):
    values: pd.DataFrame  # genes by units
    case: Mask
    covariates: pd.DataFrame
    words: str  # what was averaged, if anything


def independent_units(
    values: pd.DataFrame, case: Mask, covariates: pd.DataFrame, sheet: pd.DataFrame
) -> Units:
    """The samples, or their means by the column of `sheet` that leaves the fewest subjects."""
    factors = [_codes(c) for _, c in covariates.items() if c.dtype.kind != "f"]
    crossed = [codes for codes in factors if not _is_nested(codes, case)]
    complete = gaps.filled(values.to_numpy())
    found = {
        name: _cells(codes, case)
        for name in sorted(sheet, key=lambda name: not is_block(name))
        if (_is_nested(codes := _codes(sheet[name]), case) or name in covariates)
        and _names_subjects(name, codes, case, crossed, complete)
    }
    if not found:
        return Units(values, case, covariates, "")
    name = min(found, key=lambda name: found[name].max())
    cells = found[name]
    firsts = np.unique(cells, return_index=True)[1]
    kept = {}
    for other, column in covariates.items():
        by_unit = column.groupby(cells)
        if column.dtype.kind != "f" and _is_nested(_codes(column), case) and column.nunique() > 2:
            continue  # it only names the subjects
        if column.dtype.kind == "f":
            kept[other] = by_unit.mean()
        elif by_unit.nunique().max() == 1:
            kept[other] = by_unit.first()
        elif is_block(other):
            kept[other] = by_unit.agg(lambda each: "+".join(sorted(set(each.dropna()))))
    names = values.columns[firsts]
    means = values.T.groupby(cells).mean().set_axis(names).T
    words = f", with the {len(cells)} samples averaged by {name} into {len(names)}"
    return Units(means, case[firsts], pd.DataFrame(kept, range(len(names))).set_axis(names), words)


def _names_subjects(
    name: str, codes: Ints, case: Mask, crossed: list[Ints], values: Floats
) -> bool:
    cells = _cells(codes, case)
    count, nested = cells.max() + 1, _is_nested(codes, case)
    if not 2 < count < len(case):
        return False
    if is_subject(name) or (nested and is_block(name)):
        return True
    # A dose or a stage divides one group only, and two sexes or genotypes are not subjects.
    if min(len(set(codes[case])), len(set(codes[~case]))) < (2 if nested else 3):
        return False
    explained = [case.astype(np.intp), *crossed]
    if nested and not any(np.array_equal(cells, _cells(each, case)) for each in crossed):
        return _likeness(values, explained[:1], cells) > _ALIKE
    # Batches and times are in both groups too. Subjects that are must explain half of what is left.
    return (
        _likeness(values, explained if nested else [*explained, codes], cells)
        > 1 + len(case) / count
    )


def _likeness(values: Floats, factors: list[Ints], cells: Ints) -> float:
    """The typical gene's variance between cells over that within them, given the other factors."""
    from scipy.special import fdtri

    def left_by(factors: list[Ints]) -> tuple[Floats, int]:
        terms = np.hstack([codes[:, None] == np.unique(codes) for codes in factors]).astype(float)
        squares = ((values - values @ terms @ np.linalg.pinv(terms)) ** 2).sum(axis=1)
        return squares, len(cells) - int(np.linalg.matrix_rank(terms))

    (total, freedom), (within, left) = left_by(factors), left_by([*factors, cells])
    if not 0 < left < freedom:
        return 1
    ratios = (total - within) / (freedom - left) / np.maximum(within / left, 1e-18)
    return float(np.median(ratios) / fdtri(freedom - left, left, 0.5))


def _codes(column: pd.Series) -> Ints:
    """A sample with no value is like no other."""
    codes = pd.factorize(column)[0]
    return pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]


def _cells(codes: Ints, case: Mask) -> Ints:
    return pd.factorize(2 * codes + case)[0]


def _is_nested(codes: Ints, case: Mask) -> bool:
    return not set(codes[case]) & set(codes[~case])
