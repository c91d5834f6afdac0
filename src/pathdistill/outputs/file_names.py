"""Names of lists, as parts of the names of files."""

import re
from collections.abc import Iterable

from pathdistill.wording import shortened


def numbered_labels(names: Iterable[str]) -> list[str]:
    """Safe on every system. The number keeps apart names that would become the same."""
    words = (re.sub(r"[^A-Za-z0-9]+", "-", name) for name in shortened(list(names), 60))
    return [f"{number}_{each[:60].strip('-')}" for number, each in enumerate(words, 1)]
