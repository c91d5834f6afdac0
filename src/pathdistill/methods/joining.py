"""Average linkage down to a threshold. SciPy's takes a tenth of a whole run to import."""

import numpy as np

from pathdistill.methods.arrays import Floats, Ints, roots


def join_by_average(similarities: Floats, least: float) -> Ints:
    """Number the clusters that form while their mean similarity is at least `least`.

    Two clusters that are each other's nearest can be joined at once, and following nearest
    neighbours leads to such a pair. The matrix is overwritten.
    """
    count = len(similarities)
    np.fill_diagonal(similarities, -np.inf)
    parent, sizes = np.arange(count), [1] * count
    waiting = list(range(count))[::-1]
    chain: list[int] = []
    while chain or waiting:
        chain = chain or [waiting.pop()]
        last = chain[-1]
        row = similarities[last]
        nearest = int(row.argmax())
        if not sizes[last] or row[nearest] < least:  # no later join can bring anything nearer
            chain.pop()
        elif len(chain) == 1 or row[nearest] > row[chain[-2]]:
            chain.append(nearest)
        else:
            kept, gone = sorted([chain.pop(), chain.pop()])
            sums = similarities[kept] * sizes[kept] + similarities[gone] * sizes[gone]
            sizes[kept], sizes[gone], parent[gone] = sizes[kept] + sizes[gone], 0, kept
            similarities[kept] = similarities[:, kept] = sums / sizes[kept]
            similarities[:, gone] = -np.inf
            waiting.append(kept)
    return np.unique(roots(parent), return_inverse=True)[1]
