"""Where entries stand in the text that they were read from, so that they can be mended there."""

import re
from collections.abc import Collection

from pathdistill.inputs.files.cells import PADDING
from pathdistill.inputs.files.grid import split_line

Places = dict[str, list[tuple[int, int]]]


def in_list(text: str, wanted: Collection[str], entries: Collection[str]) -> Places:
    """Whatever stands around them, unless it makes them part of another of the `entries`."""
    words = {word for entry in wanted for word in re.findall(r"\w+", entry)}
    known = {*wanted, *(e for e in entries if words.intersection(re.findall(r"\w+", e)))}
    by_letters = {"".join(entry.split()): entry for entry in known}
    spellings = (
        "[^\\S\n]+".join(map(re.escape, entry.split())).replace("///", " ?/// ?")
        for entry in sorted(known, key=len, reverse=True)
    )
    places: Places = {entry: [] for entry in wanted}
    for found in re.finditer(rf"(?<!\w)({'|'.join(spellings)})(?!\w)", text) if wanted else ():
        places.get(by_letters["".join(found[0].split())], []).append(found.span())
    return places


def in_table(text: str, wanted: Collection[str], separator: str, column: int) -> Places:
    """Only the cells of the gene column."""
    places: Places = {entry: [] for entry in wanted}
    for line in re.finditer(".+", text):
        cells = split_line(line[0], separator)
        if (entry := "".join(cells[column : column + 1]).strip(PADDING)) in places:
            for found in re.finditer(re.escape(entry), line[0]):
                if len(split_line(line[0][: found.end()], separator)) == column + 1:
                    places[entry].append((line.start() + found.start(), line.start() + found.end()))
                    break
    return places
