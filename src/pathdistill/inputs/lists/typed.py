"""Lists as they are typed or pasted, and files that hold several."""

import re

from pathdistill.inputs.files.cells import PADDING, is_fraction, looks_numeric, present
from pathdistill.inputs.files.grid import Grid
from pathdistill.inputs.files.sources import check_size
from pathdistill.inputs.tables import headings
from pathdistill.inputs.tables.gene_column import GeneFinder

# A word processor has its own bullets in Unicode's private area, and the letter o for a ring.
_BULLET = r"[\xb7\xa7\xd8\xfc\u2022\u2023\u2043\u2219\u25a0-\u25ff\u2605\u2713-\u27bf\uf000-\uf0ff]"
_MARK = re.compile(rf"{_BULLET}|[-*+o>\u2013\u2014]|\(?(\d+|[a-z]|[ivx]+)[.)]")
_DECORATION = re.compile(
    rf"^(\[\d+\]|{_MARK.pattern})(\s+|$)|^{_BULLET}"
    r"|^(c\(|[\[{(])(?![^\]})]*[\]})].)"  # the start of a list in R or Python
)
_CLOSING = re.compile(r"^([^\[{(]*)[\]})]$")
_BETWEEN = re.compile(r"[,;\t\n\u3001\uff0c\uff1b]")
_NAME_END = re.compile(r"\d{1,3}")
_PROBE_JOIN = re.compile(r" /{2,} ")
_LABELLED = re.compile(r"([^,;:\t]+):\s+(.+)")
# What R and pandas call a column, and a direction.
_FIRST_LINE = re.compile(r"x|V1|0|(?i:(up|down)([- _]?regulated)?([ _]genes)?)")
_UNTIDY = re.compile(r"[^\w.:-]")
_QUOTES = PADDING + "'\u2018\u2019"
_TITLE_LINES = 6


def typed_entries(grid: Grid, finder: GeneFinder) -> tuple[list[str], list[str]]:
    """Every identifier, however they are separated; and the heading lines that were left out."""
    skipped = _heading_rows(grid, finder)
    heading = [" ".join(row).strip() for row in grid.head[:skipped]]
    body = grid.without_first(skipped)
    cells = [" ".join(row) for row in body.rows.to_pylist()] if grid.separator == " " else None
    entries: list[str] = []
    for cell in cells or body.cells():
        if _UNTIDY.search(cell) or (len(cell) < 7 and _MARK.fullmatch(cell)):
            entries += _split(cell, finder, grid.separator == " ")
        else:
            entries.append(cell)
    check_size(grid.name, len(entries))
    if not heading and len(entries) > 1 and headings.is_heading(entries[0]):
        heading.append(entries.pop(0))
    return entries, heading


def has_no_columns(grid: Grid, finder: GeneFinder) -> bool:
    """Though it has separators: each line is a bullet and an entry, or genes run on past them."""
    rows = [cells for row in grid.head if len(cells := present(row[:200])) > 1]
    if rows and all(len(row) == 2 and _MARK.fullmatch(row[0]) for row in rows):
        return True
    cells = [cell for row in grid.head[:10] for cell in present(row[:20])]
    words = re.findall(r'[^\s",;]+', " ".join(cells))
    is_run_on = len(words) > len(cells) and not (finder.as_is or any(map(looks_numeric, words)))
    return is_run_on and bool(rows) and finder.share(words) == 1


def labelled_lists(grid: Grid, finder: GeneFinder) -> dict[str, list[str]]:
    """Lines such as "Up: TP53, MDM2", if there are several and no others."""
    if finder.as_is or len(grid) > len(grid.head):
        return {}
    lines = [_LABELLED.fullmatch(grid.separator.join(row)) for row in grid.head]
    texts = {line[1]: line[2] for line in lines if line}
    if not 1 < len(texts) == len(grid) or finder.share(list(texts)) > 0.5:
        return {}
    return {name: _split(text, finder, True) for name, text in texts.items()}


def looks_like_gmt(grid: Grid, finder: GeneFinder) -> bool:
    """Rows of a name, a description and then genes, with no header."""
    rows = grid.head[:20]
    if grid.separator != "\t" or grid.extents[:20].max() < 4 or min(map(len, rows)) < 3:
        return False
    members = [present(row[2:50]) for row in rows]
    if any(is_fraction(cell) for row in members for cell in row):
        return False
    if any(map(headings.is_heading, rows[0][:50])):
        return False
    if finder.as_is:
        return all(" " in r[1] or "://" in r[1] or not present(r[1:2]) for r in rows)
    return (
        finder.share([cell for row in rows for cell in row[:2]]) < 0.3
        and finder.share(members[0]) > 0.5
        and finder.share([cell for row in members for cell in row]) > 0.5
    )


def _heading_rows(grid: Grid, finder: GeneFinder) -> int:
    """Down to a line such as "Gene symbol", or past a title of several words."""
    lines = [" ".join(row).strip() for row in grid.head[:_TITLE_LINES]]
    for number, line in enumerate(lines):
        above = present(lines[:number])
        if headings.is_heading(line) and (finder.as_is or not finder.share(above)):
            return number + 1
    if _FIRST_LINE.fullmatch(lines[0]) and len(grid) > 1:
        return 1
    titles = 0
    while titles < min(len(lines), len(grid) - 1) and _is_prose(lines[titles], finder):
        titles += 1
    return titles


def _is_prose(line: str, finder: GeneFinder) -> bool:
    words = re.findall(r"[^\s,;]+", line)
    if finder.as_is or len(words) < 2 or finder.share([line]):
        return False
    plain = [word for word in words if word.isalpha() and not word.isupper()]
    return bool(plain) and finder.share([w for w in words if not w.isdecimal()]) < 0.5


def _split(cell: str, finder: GeneFinder, spaced: bool) -> list[str]:
    entries = []
    for part in _BETWEEN.split(_CLOSING.sub(r"\1", _DECORATION.sub("", cell))):
        piece = part.strip(_QUOTES)
        words = [word.strip(_QUOTES) for word in _PROBE_JOIN.sub("///", piece).split()]
        words = _with_numbers(words)
        if len(words) > 1 and _are_separate(piece, words, finder, spaced):
            entries += [word for word in words if word not in ("and", "&", "|")]
        elif piece:
            entries.append(piece)
    return entries


def _with_numbers(words: list[str]) -> list[str]:
    """A number after a name is its end, as in BCL 2. On its own it would be an NCBI id."""
    joined = words[:1]
    for word in words[1:]:
        if _NAME_END.fullmatch(word) and not looks_numeric(joined[-1]) and joined[-1] != "and":
            joined[-1] += f" {word}"
        else:
            joined.append(word)
    return joined


def _are_separate(piece: str, words: list[str], finder: GeneFinder, spaced: bool) -> bool:
    """Words such as "in" and "2" are genes too, so a phrase has to stay whole."""
    if finder.as_is:
        return spaced
    if len(words) < 4 and finder.share([piece]):
        return False
    phrase = any(word.isalpha() and word.islower() and not finder.share([word]) for word in words)
    return not phrase or finder.share(words) > 0.6
