"""Array types, and a family of sets in compressed rows that needs NumPy alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Ints: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]
Floats32: TypeAlias = NDArray[np.float32]
Mask: TypeAlias = NDArray[np.bool_]


def offsets(sizes: Ints | Mask) -> Ints:
    """Where each of a run of groups starts, and where the last one ends."""
    starts = np.zeros(len(sizes) + 1, np.intp)
    np.cumsum(sizes, dtype=np.intp, out=starts[1:])
    return starts


@dataclass(frozen=True, eq=False)
class Sets:
    """Sets of the numbers below `width`: pathways as sets of genes, or genes' neighbours."""

    starts: Ints
    members: Ints
    width: int

    @classmethod
    def of(cls, sets: Sequence[Ints], width: int) -> "Sets":
        sizes = np.array([len(members) for members in sets], dtype=np.intp)
        return cls(offsets(sizes), np.concatenate([*sets, sizes[:0]]).astype(np.intp), width)

    @classmethod
    def from_pairs(cls, owners: Ints, members: Ints, shape: tuple[int, int]) -> "Sets":
        """Each set keeps its members in the order in which they are given."""
        # NumPy sorts 16-bit keys by radix, in linear time.
        keys = owners.astype(np.uint16) if shape[0] <= 2**16 else owners
        starts = offsets(np.bincount(owners, minlength=shape[0]))
        return cls(starts, members[np.argsort(keys, kind="stable")], shape[1])

    @classmethod
    def from_matrix(cls, matrix: "csr_array") -> "Sets":
        matrix.sort_indices()
        return cls(matrix.indptr.astype(np.intp), matrix.indices.astype(np.intp), matrix.shape[1])

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int | np.intp) -> Ints:
        return self.members[self.starts[index] : self.starts[index + 1]]

    @cached_property
    def sizes(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    @cached_property
    def owners(self) -> Ints:
        """The set that each of `members` belongs to."""
        return np.repeat(np.arange(len(self)), self.sizes)

    @cached_property
    def transposed(self) -> "Sets":
        """For each number, the sets that hold it."""
        return Sets.from_pairs(self.members, self.owners, (self.width, len(self)))

    def take(self, indices: Ints) -> "Sets":
        sizes = self.sizes[indices]
        starts = offsets(sizes)
        places = np.repeat(self.starts[indices] - starts[:-1], sizes) + np.arange(starts[-1])
        return Sets(starts, self.members[places], self.width)

    def followed_by(self, others: "Sets") -> "Sets":
        starts = np.concatenate([self.starts[:-1], others.starts + self.starts[-1]])
        return Sets(starts, np.concatenate([self.members, others.members]), self.width)

    def keep(self, wanted: Mask) -> "Sets":
        """The same sets, without the members that are not wanted."""
        kept = wanted[self.members]
        return Sets(offsets(kept)[self.starts], self.members[kept], self.width)

    def first(self, most: int | Ints) -> "Sets":
        """The same sets, cut to their first few members."""
        ends = self.starts[:-1] + most
        kept = np.arange(len(self.members)) < ends[self.owners]
        return Sets(offsets(np.minimum(self.sizes, most)), self.members[kept], self.width)

    def within(self, numbers: Ints) -> "Sets":
        """The same sets cut to `numbers`, with each member renamed to its place there."""
        return self.transposed.take(numbers).transposed

    def matrix(self, dtype: DTypeLike = np.float64) -> "csr_array":
        from scipy.sparse import csr_array

        ones = np.ones(len(self.members), dtype)
        indices, starts = self.members.astype(np.int32), self.starts.astype(np.int32)
        return csr_array((ones, indices, starts), shape=(len(self), self.width))


def distinct_pairs(owners: Ints, members: Ints, shape: tuple[int, int]) -> Sets:
    """Sets with their members in order, from pairs that may be repeated."""
    keys = np.sort(owners * shape[1] + members)
    keys = keys[np.diff(keys, prepend=-1) > 0]
    firsts = np.arange(shape[0] + 1) * shape[1]
    starts = np.searchsorted(keys, firsts)
    return Sets(starts, keys - np.repeat(firsts[:-1], np.diff(starts)), shape[1])


def undirected(a: Ints, b: Ints, nodes: int) -> Sets:
    """Each node's neighbours, from pairs that may be repeated, reversed or loops."""
    a, b = a[a != b], b[a != b]
    return distinct_pairs(np.concatenate([a, b]), np.concatenate([b, a]), (nodes, nodes))


def roots(parent: Ints) -> Ints:
    """The root of each node of a forest, in which a root is its own parent."""
    while not np.array_equal(grandparent := parent[parent], parent):
        parent = grandparent
    return parent
