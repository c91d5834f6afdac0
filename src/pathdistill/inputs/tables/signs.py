"""Which way each gene went, where the headings do not settle it."""

import re
from itertools import combinations

import numpy as np

from pathdistill.inputs.tables import headings, values
from pathdistill.inputs.tables.blocks import SIGNED, Block, best, of
from pathdistill.inputs.tables.columns import P_ROLES, Column, Measure, guessed, unnamed_directions
from pathdistill.inputs.tables.table import Table
from pathdistill.methods.arrays import Floats

_HINT = re.compile("[bdmr]|corr?|change|slope")
_NAMES_HIGHER_GROUP = re.compile(
    "(highe(r|st)|up|enriched|increased)(mean|expression|regulated)?(in|condition)|direction|regulation"
)


def with_signs(table: Table, block: Block, unused: Block) -> Block:
    """An effect must go with the test. A test with no sign takes one from any column that does."""
    p = next((column.values for column in best(block, "raw", "adjusted")), None)
    if p is not None and np.sum(p > 0.5) >= 10:
        doubtful = [c for c in of(block, ["effect"]) if c.rank >= 0]
        doubtful = [c for c in doubtful if c.is_weak or not (c.values < 0).any()]
        block = [c for c in block if c not in doubtful or not values.following(c.values, p) < 0.2]
    numbers = [c.values for c in of(block, ["effect", "statistic"])]
    numbers += [table.numbers(c.index) for c in of(block, P_ROLES)]
    is_worded = any((abs(c.values) == 1).any() for c in of(block, ["verdict", "direction"]))
    if is_worded or any(map(values.has_both_signs, numbers)):
        return block
    if len(words := unnamed_directions(table)) == 1:
        return block + words
    if p is None or of(block, SIGNED):
        return block
    fitting = [column for column in unused if _is_effect(column, p)]
    return block + fitting[: not any(values.disagree(fitting[0].values, c.values) for c in fitting)]


def signed_columns(table: Table, genes: list[int], columns: Block) -> Block:
    """Those with numbers of both signs, under a name that says nothing."""
    free = table.measured_columns([*genes, *(column.index for column in columns)])
    free = [index for index in free if not headings.ABUNDANCE.search(table.keys[index])]
    return [guessed(table, i, "effect") for i in free if values.has_both_signs(table.values(i))]


def sign_of_sizes(effect: Measure, p: Measure | None) -> Measure | None:
    """For effects of which none is below 0. Two means of which they are the ratio show the way.

    Without those, logarithms are a table cut down to its raised genes, and folds are mere sizes.
    """
    table, sizes = effect.column.table, effect.values
    means = {i: table.values(i) for i in table.measured_columns([effect.column.index])[:12]}
    for first, second in combinations((i for i in means if len(means[i])), 2):
        if headings.CONTROL.search(table.names[second]):
            first, second = second, first
        with np.errstate(all="ignore"):
            for change in (np.log2(means[second] / means[first]), means[second] - means[first]):
                if np.mean(np.isclose(abs(change), sizes, rtol=0.05)) > 0.8:
                    name = f"{table.label(second)} minus {table.label(first)}"
                    is_mixed = values.has_both_signs(change)
                    return Measure(name, change, effect.column) if is_mixed else effect
    words, has_unchanged = effect.column.words, p and np.sum(p.values > 0.5) >= 10
    is_fold = effect.column.is_fold and re.search("fc|fold", words)
    is_size = is_fold or (has_unchanged and "log" not in words)
    sides = (i for i, key in enumerate(table.keys) if _NAMES_HIGHER_GROUP.fullmatch(key))
    is_sided = any(len(set(table.sample(index))) > 1 for index in sides)
    return None if is_size or is_sided or effect.column.label.count("|") == 2 else effect


def _is_effect(column: Column, p: Floats) -> bool:
    """Its size grows with the evidence on both sides of 0, as that of limma's log odds does not."""
    effects, hint = column.values, _HINT.fullmatch(column.table.keys[column.index])
    sides = [side for side in (effects > 0, effects < 0) if side.sum() >= values.FEWEST / 2]
    fits = [values.following(effects[side], p[side]) for side in sides]
    if len(fits) == 2 and min(fits) >= 0.3:
        return True
    # Among the best rows alone, size says little of the evidence.
    is_likely = hint or (np.sum(p > 0.5) < 10 and len(fits) == 2 and values.has_hole(effects))
    return bool(is_likely) and min(fits, default=1) > (-0.3 if np.sum(p > 0.5) < 10 else 0.1)
