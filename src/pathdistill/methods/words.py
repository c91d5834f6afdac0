"""The words of terms' names, for comparing one name with another."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+")
_KAPPA = re.compile("kappa ?|κ")  # NF-kB has three spellings
_STEM = 6  # letters: enough to tell translation from transcription, but not from translational


@lru_cache(2**15)
def words_of(name: str) -> tuple[str, ...]:
    """Their stems, each once."""
    words = _WORD.findall(_KAPPA.sub("k", name.lower()))
    return tuple(dict.fromkeys(map(_stem, words))) or (name,)


def _stem(word: str) -> str:
    if not word.isalpha() or len(word) <= 3:
        return word
    return word.removesuffix("s")[:_STEM]


class Rarity(dict[str, float]):
    """The inverse document frequency of each word. A word that no name has is the rarest."""

    def __init__(self, names: Sequence[str]) -> None:
        counts: Counter[str] = Counter()
        for spaced, count in Counter(" ".join(names).lower().split()).items():
            for word in words_of(spaced):
                counts[word] += count
        super().__init__({word: math.log1p(len(names) / n) for word, n in counts.items()})
        self._rarest = math.log1p(len(names))

    def __missing__(self, word: str) -> float:
        return self._rarest
