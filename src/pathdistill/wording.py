"""Small pieces of the sentences that users read."""

import re
from collections.abc import Iterable, Sequence

_WORD = re.compile(r"[\s_.,:;/|-]*[^\s_.,:;/|-]+[\s_.,:;/|-]*")


def count(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def examples(texts: Iterable[str], most: int = 5) -> str:
    """The first few, and how many more there are."""
    texts = list(texts)
    shown = ", ".join(shortened(texts[:most], 40))
    return f"{shown} and {len(texts) - most:,} more" if len(texts) > most else shown


def differing_parts(names: Sequence[str], mark: str = "…") -> list[str]:
    """The words that all the names have give way to a mark."""
    words = [_WORD.findall(name) or [name] for name in names]
    common = set.intersection(*map(set, words)) if len(set(names)) > 1 else set()
    marked = ("".join("\0" if word in common else word for word in each) for each in words)
    short = [re.sub(r"[\s_.-]*\0+", mark, name) for name in marked]
    return short if len(set(short)) == len(set(names)) else list(names)


def shortened(names: Sequence[str], most: int) -> list[str]:
    """Long names lose their ends or, if that is where they differ, what they have in common."""

    def cut(name: str) -> str:
        return name if len(name) <= most else f"{name[: most - 3]}..."

    alike: dict[str, list[str]] = {}
    for name in dict.fromkeys(names):
        alike.setdefault(cut(name), []).append(name)
    short: dict[str, str] = {}
    for group in alike.values():
        parts = differing_parts(group, "...")
        ends = [part if len(part) <= most else f"...{part[3 - most :]}" for part in parts]
        ways = (list(map(cut, parts)), ends, parts)
        short |= zip(group, next(way for way in ways if len(set(way)) == len(group)), strict=True)
    return [short[name] for name in names]


def sample(names: Iterable[str], most: int = 8) -> str:
    """The same in alphabetical order, for names that have no order of their own."""
    return examples(sorted(names), most)


def series(items: list[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def direction_words(kind: str) -> dict[str, str]:
    """For the genes of an experiment of this kind."""
    if kind == "screen":
        return {"up": "enriched", "down": "depleted"}
    return {"up": "raised", "down": "lowered"}
