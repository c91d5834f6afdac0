"""Chooses the terms that describe a theme's genes best."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pathdistill.methods.arrays import Floats, Ints, Mask, Sets

CANDIDATES = 60
# A component counts for less than a process. But if it is no larger than a complex, and holds this
# share of the best name's genes, then it is why that name is enriched, and takes its place.
LARGEST_COMPLEX = 150
_COMPLEX_SHARE = 2 / 3
_COMPLEX_SCORE = 1 / 3  # of that name's, unless the name may be a story
_MORE_COMPLEXES = 5  # many copies of one story can crowd them out of the candidates
_COMPONENT_WEIGHT = 0.75
# The votes of one source for a word add up by this norm. So a dozen near copies of a pathway, or a
# dozen cancers, count for less than a second source that agrees.
_NORM = 4
_SAME_NAME = 2 / 3  # of the weight of their words


class Candidates(NamedTuple):
    """The terms that may name a theme."""

    genes: Sets  # those of the theme that each holds
    fit: Floats  # its strength, times the part of its list genes that the theme holds
    is_component: Mask
    sizes: Floats  # of the whole terms; NaN if not known

    @property
    def is_complex(self) -> Mask:
        return self.is_component & (self.sizes <= LARGEST_COMPLEX)

    def shortlist(self) -> tuple[Ints, Floats]:
        """The best by weight, and the best complexes, with their weights."""
        weights = self.fit * np.where(self.is_component, _COMPONENT_WEIGHT, 1)
        order = np.argsort(-weights, kind="stable")
        rest = order[CANDIDATES:]
        best = np.concatenate([order[:CANDIDATES], rest[self.is_complex[rest]][:_MORE_COMPLEXES]])
        return best, weights[best]

    def complex_first(self, ranked: Ints, scores: Floats, is_story: bool) -> Ints:
        """The same candidates, led by the complex that rides in the best one, if there is one."""
        if self.is_component[ranked[0]]:
            return ranked
        own = self.genes[ranked[0]]
        riding = self.genes.take(ranked).within(own).sizes >= _COMPLEX_SHARE * len(own)
        riding &= is_story | (scores >= _COMPLEX_SCORE * scores[0])
        first = np.argmax(riding & self.is_complex[ranked])
        return np.concatenate([ranked[[first]], np.delete(ranked, first)])


def same_names(words: Sequence[Sequence[str]], rarity: Mapping[str, float]) -> Ints:
    """For each name, the first that says the same, as "Glycolysis" and "Glycolytic process" do."""

    def weight(some: set[str]) -> float:
        return sum(rarity[word] ** 2 for word in sorted(some))

    sets, first = [set(each) for each in words], np.arange(len(words))
    for later, own in enumerate(sets):
        for earlier, other in enumerate(sets[:later]):
            if weight(own & other) > _SAME_NAME * weight(own | other):
                first[later] = first[earlier]
                break
    return first


def is_borne_out(
    words: Sequence[str], others: Sequence[Sequence[str]], rarity: Mapping[str, float]
) -> bool:
    """Whether other names hold half of a name's words, by weight."""
    said = {word for each in others for word in each}
    return sum(rarity[word] * (1 if word in said else -1) for word in sorted(set(words))) >= 0


def agreement(
    words: Sequence[Sequence[str]], sources: Sequence[str], fit: Floats, rarity: Mapping[str, float]
) -> Floats:
    """How far the other fitting terms bear out each name: the mean vote for its words.

    A disease or a story that merely contains the genes gets no vote from another source. Rare
    words weigh most in the mean, so "pathway" and "regulation" count for little.
    """
    column = {word: at for at, word in enumerate(dict.fromkeys(w for each in words for w in each))}
    has_word = np.zeros((len(words), len(column)))
    for row, each in enumerate(words):
        has_word[row, [column[word] for word in each]] = 1
    source = np.unique(sources, return_inverse=True)[1]
    powers = np.zeros((source.max() + 1, len(column)))
    np.add.at(powers, source, has_word * (fit[:, None] / fit.max()) ** _NORM)
    votes = (powers ** (1 / _NORM)).sum(axis=0)
    weights = has_word * np.array([rarity[word] for word in column])
    return np.maximum((weights * votes).sum(axis=1) / np.maximum(weights.sum(axis=1), 1e-9), 1e-9)
