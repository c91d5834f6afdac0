"""Scores the terms that may name a cluster of genes."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from pathdistill.methods.arrays import Floats, Mask
from pathdistill.methods.words import words_of

# The votes of one source for a word add up by this norm. So a dozen near copies of a pathway, or a
# dozen cancers, count for less than a second source that agrees.
NORM = 4
OWN_VOTE = 0.4  # what a source's votes for its own names count, unless it is an ontology
SHORT = 20  # characters
BREVITY = 0.3


def name_scores(
    names: Sequence[str],
    sources: Sequence[str],
    in_ontology: Mask,
    fit: Floats,
    rarity: Mapping[str, float],
) -> Floats:
    """A name should fit the genes, be short, and use words that other fitting terms use too.

    A disease or a story that merely contains the genes gets no vote from another source. Rare
    words weigh most, so "pathway" and "regulation" count for little.
    """
    numbers: dict[str, int] = {}
    rows = [[numbers.setdefault(word, len(numbers)) for word in words_of(name)] for name in names]
    term = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    word, fit = np.fromiter(chain.from_iterable(rows), np.intp), fit / fit.max()
    source = np.unique(sources, return_inverse=True)[1][term]
    powers = np.zeros((source.max() + 1, len(numbers)))
    np.add.at(powers, (source, word), fit[term] ** NORM)
    votes = powers ** (1 / NORM)
    support = votes.sum(axis=0)[word] - ~in_ontology[term] * (1 - OWN_VOTE) * votes[source, word]
    weights = np.array([rarity[each] for each in numbers])[word]
    agreement = np.exp(np.bincount(term, weights * np.log(support)) / np.bincount(term, weights))
    lengths = np.maximum([len(name) for name in names], SHORT)
    return np.round(fit * agreement * (SHORT / lengths) ** BREVITY, 9)
