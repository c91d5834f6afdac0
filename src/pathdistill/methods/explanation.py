"""Which genes make a score, and the routes by which they reach a pathway."""

from collections import deque

import numpy as np

from pathdistill.methods.arrays import Floats32, Ints, Mask, Sets, offsets
from pathdistill.methods.threads import in_threads

MAIN_SHARE = 0.75
NAMED_IN_A_MISS = 10  # genes of a row that is not significant; all would fill most of the file
_CELLS_AT_ONCE = 2**17


def main_contributors(contributions: Floats32, most: int | None = None) -> Sets:
    """For each row, the fewest columns that give most of its sum, the largest first.

    It is quicker to ask for only the first few.
    """
    count, width = contributions.shape
    step = max(1, _CELLS_AT_ONCE // max(width, 1))
    backwards = np.arange(width, dtype=np.int32)[::-1]

    def choose(start: int) -> tuple[Ints, Ints]:
        # Floats that are not negative sort as their bits do. With its column beside it, each is one
        # number, so that a plain sort orders both, five times as fast as a stable argsort.
        block = contributions[start : start + step]
        pairs = np.empty(block.shape, [("column", "<i4"), ("value", "<f4")])
        pairs["column"], pairs["value"] = backwards, block
        if most and most < width:
            pairs.view("<i8").partition(width - most, axis=1)
            pairs = pairs[:, -most:].copy()
        pairs.view("<i8").sort(axis=1)
        values = pairs["value"][:, ::-1]
        needed = np.cumsum(values, axis=1) - values < MAIN_SHARE * block.sum(axis=1, keepdims=True)
        return np.count_nonzero(needed, axis=1), backwards[pairs["column"][:, ::-1][needed]]

    sizes, columns = zip(*in_threads(choose, range(0, max(count, 1), step)), strict=True)
    return Sets(offsets(np.concatenate(sizes)), np.concatenate(columns, dtype=np.intp), width)


def main_members(sets: Sets, weights: Floats32) -> Sets:
    """The same for sets whose members each have a weight."""
    below_one = weights / (1 + weights.max(initial=0))
    order = np.argsort(sets.owners - below_one, kind="stable")  # by set, then the heaviest first
    running = np.concatenate([[0], np.cumsum(weights[order], dtype=np.float64)])
    before = running[:-1] - running[sets.starts[:-1]][sets.owners]
    needed = before < MAIN_SHARE * np.diff(running[sets.starts])[sets.owners]
    sizes = np.bincount(sets.owners[needed], minlength=len(sets))
    return Sets(offsets(sizes), sets.members[order][needed], sets.width)


def route(gene: int, is_target: Mask, network: Sets) -> list[int]:
    """A shortest way from `gene` to a neighbour of a target, or `gene` alone if there is none."""
    queue, seen = deque([[gene]]), {gene}
    while queue:
        steps = queue.popleft()
        around = network[steps[-1]]
        if is_target[around].any():
            return steps
        onward = [each for each in around.tolist() if each not in seen]
        queue.extend([*steps, each] for each in onward)
        seen.update(onward)
    return [gene]
