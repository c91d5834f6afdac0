"""Small pieces of the sentences that users read."""

from collections.abc import Iterable


def count(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def examples(texts: Iterable[str], most: int = 5) -> str:
    """The first few, and how many more there are."""
    texts = list(texts)
    shown = ", ".join(text if len(text) <= 40 else f"{text[:37]}..." for text in texts[:most])
    return f"{shown} and {len(texts) - most:,} more" if len(texts) > most else shown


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
