"""Single values: their text, the words for "missing", and numbers however they are spelled."""

import re
import unicodedata
from collections.abc import Container, Iterable
from contextlib import suppress
from itertools import takewhile
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pathdistill.errors import InputError

SPREADSHEET_ERRORS = ("#n/a", "#value!", "#div/0!", "#ref!", "#name?", "#num!", "#null!", "#nv")
MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "nat", "null", "none", "nil", "missing"}
    | {"unknown", "undefined", "n.d.", "#na", "-", "--", "---", ".", "?", "\u2013", "\u2014"}
    | {*SPREADSHEET_ERRORS}
)
PADDING = ' \t\r\n\v\f\0\xa0\u2009\u200b\u202f\u3000\ufeff"\u201c\u201d'

FLY_GENES = ("na", "nan")  # spelled just so, these are symbols as well as missing values
NOT_SIGNIFICANT = frozenset({"ns", "n.s.", "n.s", "not significant", "non-significant"})

_NO_NUMBER = MISSING | NOT_SIGNIFICANT | {"nd", "filtered"}
_PLAIN_NUMBER = r"^[+-]?((\d+\.?\d*|\.\d+)(e[+-]?\d+)?|inf(inity)?)$"
_SIGN = r"[+\-\u2212\u2013]?"
_LOOSE_NUMBER = re.compile(  # whatever the respellings below make a number of
    rf"[<>(=\u2264\u2265]{{0,2}} ?{_SIGN}"
    rf"([.,]?\d[\d.,' \xa0\u202f]*((e|[x\xd7*] ?10\^?){_SIGN}\d+)?|inf)[)%-]?\**",
    re.I,
)
_RESPELLINGS = (
    (r"[\x{2212}\x{2013}]", "-"),
    (r"^[<>=\x{2264}\x{2265}]+|['\s\x{a0}\x{202f}%]", ""),
    (r"^\((.*)\)$", r"-\1"),
    (r"^(.*\d)-$", r"-\1"),
    (r"[x\x{d7}*]10\^?", "e"),
    (r"\*+$", ""),
)
_THOUSANDS = r"^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$"


def as_text(value: Any) -> str:
    """A Python value as it would be typed. Whole floats lose their `.0`."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, float | np.floating) and value.is_integer() and -1e15 < value < 1e15:
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else str(value)


def is_missing(text: str) -> bool:
    return text.strip(PADDING).lower() in MISSING


def present(texts: Iterable[str], genes: Container[str] = ()) -> list[str]:
    """Without the missing values, but with any of `genes` that look like one."""
    return [text for text in texts if text.strip(PADDING).lower() not in MISSING or text in genes]


def looks_numeric(text: str) -> bool:
    return _LOOSE_NUMBER.fullmatch(unicodedata.normalize("NFKC", text)) is not None


def is_whole(text: str) -> bool:
    return text.removesuffix(".0").isdecimal()


def is_fraction(text: str) -> bool:
    """A number that can be a measurement but no identifier."""
    return looks_numeric(text) and not is_whole(text)


def matches(texts: pa.Array, pattern: str) -> NDArray[np.bool_]:
    return pc.match_substring_regex(texts, pattern).to_numpy(zero_copy_only=False)


def squeezed(name: str) -> str:
    """A column name without its case, spacing and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def common_start(texts: list[str]) -> str:
    pairs = zip(min(texts, default=""), max(texts, default=""), strict=False)
    return "".join(one for one, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def unified(labels: pa.Array) -> pa.Array:
    """Labels that differ only in case, spacing or a full stop all take the commonest spelling."""
    counts = pc.value_counts(labels)
    spellings = counts.field("values").to_pylist()
    tidy = [" ".join(unicodedata.normalize("NFKC", text).split()) for text in spellings]
    keys = [text.casefold().removesuffix(".") for text in tidy]
    ranked = sorted(zip((-counts.field("counts").to_numpy()).tolist(), tidy, keys, strict=True))
    commonest = {key: text for _, text, key in reversed(ranked)}
    chosen = pa.array([commonest[key] for key in keys], labels.type)
    return chosen.take(pc.index_in(labels, counts.field("values")))


def coded(texts: pa.Array) -> tuple[pa.Array, NDArray[np.intp]]:
    """The distinct texts in alphabetical order, and each one's place among them."""
    codes = pc.rank(texts, tiebreaker="dense").to_numpy().astype(np.intp) - 1
    rows = np.empty(codes.max(initial=-1) + 1, np.intp)
    rows[codes] = np.arange(len(codes))
    return texts.take(rows), codes


def blank_missing(texts: pa.Array, words: frozenset[str] = MISSING) -> pa.Array:
    """The same texts, with null for each missing-value word."""
    missing = pc.is_in(pc.ascii_lower(texts), pa.array(list(words), texts.type))
    return pc.if_else(missing, None, texts)


class NotANumberError(InputError):
    def __init__(self, position: int, cause: str) -> None:
        super().__init__(cause)
        self.position = position


def parse_numbers(texts: pa.Array, comma_is_decimal: bool = False) -> NDArray[np.float64]:
    """NaN where a value is missing. `comma_is_decimal` settles a column of values like 1,234."""
    is_gap = pc.or_(pc.equal(texts, ""), pc.equal(texts, "NA"))
    with suppress(pa.ArrowInvalid):  # Each way is slower than the one before.
        return _floats(pc.if_else(is_gap, None, texts) if is_gap.true_count else texts)
    with suppress(pa.ArrowInvalid):
        return _floats(texts := blank_missing(texts, _NO_NUMBER))
    return _floats(_respell(texts, comma_is_decimal))


def _floats(texts: pa.Array) -> NDArray[np.float64]:
    return texts.cast(pa.float64()).to_numpy(zero_copy_only=False)


def _respell(given: pa.Array, comma_is_decimal: bool) -> pa.Array:
    texts = pc.utf8_lower(pc.utf8_normalize(given, "NFKC"))
    for pattern, replacement in _RESPELLINGS:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    texts = _settle_commas(texts, comma_is_decimal)
    position = pc.index(pc.match_substring_regex(texts, _PLAIN_NUMBER), False).as_py()
    if position >= 0:
        raise NotANumberError(position, "is not a number. Correct it, or leave the cell empty")
    return texts


def _settle_commas(texts: pa.Array, comma_is_decimal: bool) -> pa.Array:
    has_comma = pc.match_substring(texts, ",")
    with_comma = texts.filter(has_comma)
    if not len(with_comma):
        return texts
    if pc.all(pc.match_substring_regex(with_comma, _THOUSANDS)).as_py():
        if pc.any(pc.match_substring_regex(texts, r"\.|,.*,")).as_py():
            return pc.replace_substring(texts, ",", "")
        if not comma_is_decimal:
            raise NotANumberError(
                pc.index(has_comma, True).as_py(),
                "could have a decimal comma or a thousands separator. Save it with neither",
            )
    pointless = pc.replace_substring_regex(texts, r"\.(\d{3})", r"\1")
    is_local = pc.or_(has_comma, pc.match_substring_regex(texts, r"^[+-]?[1-9]\d{0,2}(\.\d{3})+$"))
    return pc.if_else(is_local, pc.replace_substring(pointless, ",", "."), texts)
