"""Do a concept's genes interact more than random genes do? (Pathway Distiller, table 2)"""

import numpy as np
from numpy.typing import NDArray

from pathdistill.methods.arrays import Floats, Ints, Sets

DRAWS = 1000
_SEED = 2012


def interactions(groups: Sets, network: Sets) -> Ints:
    """The number of edges inside each group of the network's nodes."""
    members = groups.matrix(np.int32)
    return (members @ network.matrix(np.int32)).multiply(members).sum(axis=1) // 2


def null_counts(network: Sets, candidates: int, longest: int) -> NDArray[np.int32]:
    """Row k holds the number of edges among k random genes, for each seeded draw.

    The first `len(network)` candidates are the network's nodes; the rest have no edges. One
    shuffle is cut into as many draws as fit. The first k genes of a draw are a random draw too, so
    one pass over the edges serves every size up to `longest`.
    """
    once = network.members > network.owners
    a, b = network.owners[once], network.members[once]
    rng, at_once = np.random.default_rng(_SEED), min(candidates // longest, DRAWS)
    counts = []
    for _ in range(0, DRAWS, at_once):
        draw, place = np.divmod(rng.permutation(candidates).astype(np.int32), longest)
        inside = np.flatnonzero(draw.take(a) == draw.take(b))
        cells = draw[a[inside]] * (longest + 1) + np.maximum(place[a[inside]], place[b[inside]]) + 1
        size = at_once * (longest + 1)
        counts.append(np.bincount(cells, minlength=size)[:size].reshape(at_once, -1))
    return np.cumsum(np.vstack(counts)[:DRAWS], axis=1, dtype=np.int32).T


def p_values(observed: Ints, sizes: Ints, null: NDArray[np.int32]) -> Floats:
    return (np.count_nonzero(null[sizes] >= observed[:, None], axis=1) + 1) / (DRAWS + 1)
