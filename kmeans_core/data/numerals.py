"""Numbers as people type them."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kmeans_core.data.records import NumberFormat

# In lower case. Words that can be a category, such as "none", are missing only among numbers.
MISSING_TEXT = frozenset(["", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "?"])
MISSING = MISSING_TEXT | {
    *["-", "--", "---", "–", "—", "―", "−", "ー", ".", "..", "...", "…", "*", "**", "***", ":"],
    *["n.a.", "n.a", "n.d.", "nd", "n/d", "k.a.", "-nan", "none", "nil", "missing", "unknown"],
    *["(null)", "(blank)", "not available", "no data", "欠損", "欠測", "不明", "なし", "該当なし"],
}

_CURRENCY = r"(?:US|[ACR])?\$|[€£¥₩₹₽₺円元\\]|USD|EUR|GBP|JPY|CHF"  # Shift-JIS has \ for ¥
_SIGN = f"(?:{_CURRENCY}|%)"
# Applied in order, these leave a sign, digits and marks. Each needs one of its characters.
_TIDYING = (
    ("[−–▲△]", r"^([^0-9]*)[−–▲△] ?", r"\1-"),
    ("=", r'^="(.*)"$', r"\1"),
    ("'", "^'", ""),
    (_SIGN, rf"^([-+(]?) ?{_SIGN} ?([-+(]?[0-9.,])", r"\1\2"),
    (_SIGN, rf"([0-9)]) ?{_SIGN}(\)?)$", r"\1\2"),
    (r"\(", r"^\(([0-9.,][0-9., ]*)\)$", r"-\1"),
    ("-$", r"^([0-9][0-9., ]*)-$", r"-\1"),
)


def _pattern(decimal: str, group: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if group == "," else ""
    digits = rf"(?:\d+|{grouped}{lakhs})(?:[{decimal}]\d+)?|\d+\.|[{decimal}]\d+"
    return rf"^[-+]?(?:{digits})(?:[eE][-+]?\d+)?$"


_NUMBER: dict[NumberFormat, str] = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_ANY_NUMBER = re.compile("|".join(_NUMBER.values()))
_TWO_WAYS = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_COMPACT_DATE = r"^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{4}|\d{6})?$"
_PROBE_CELLS = 200


def is_missing(cell: str) -> bool:
    return unicodedata.normalize("NFKC", cell).strip().lower() in MISSING


def is_number(cell: str) -> bool:
    """Whether one cell is a number in either format."""
    if _ANY_NUMBER.match(cell):
        return True
    cell = unicodedata.normalize("NFKC", cell).strip()
    if len(cell) > 40 or not any(map(str.isdigit, cell)):
        return False
    for _, pattern, replacement in _TIDYING:
        cell = re.sub(pattern, replacement, cell)
    return bool(_ANY_NUMBER.match(cell))


def matches(cells: pa.ChunkedArray, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))


def without(cells: pa.ChunkedArray, words: frozenset[str]) -> pa.ChunkedArray:
    """The cells trimmed, with null in place of `words` in any letter case."""
    cells = pc.utf8_trim_whitespace(cells)
    gaps = pc.is_in(pc.ascii_lower(cells), pa.array(words, cells.type))
    return pc.if_else(gaps, None, cells) if pc.any(gaps).as_py() else cells


@dataclass(frozen=True)
class Numerals:
    """A column that may hold numbers, and what its cells say of their format."""

    tidy: pa.ChunkedArray  # null where missing
    plain: NDArray[np.float64] | None  # the values, if all are written as in a program
    proves: NumberFormat | None  # the format of most cells that can be read in only one
    two_ways: int | None  # if none can: the position of a cell such as 1,234

    def values(self, number_format: NumberFormat) -> NDArray[np.float64]:
        """NaN where a cell is missing or is no number in this format."""
        if self.plain is not None and (number_format == "point" or not self.has_marks):
            return self.plain
        cells = pc.if_else(matches(self.tidy, _NUMBER[number_format]), self.tidy, None)
        for mark in (" ", "'", "’", "," if number_format == "point" else "."):
            cells = pc.replace_substring(cells, mark, "")
        return _floats(pc.replace_substring(cells, ",", "."))

    @property
    def has_marks(self) -> bool:
        return self.proves is not None or self.two_ways is not None


def survey(cells: pa.ChunkedArray) -> Numerals | None:
    """Look over a column of text. None if it plainly holds words or dates."""
    probe = _probe(cells)
    if not len(probe):
        probe = _probe(without(cells, MISSING).drop_null())
    numbers = matches(probe, _ANY_NUMBER.pattern)
    if 3 * numbers.sum() < len(probe) or (len(probe) and matches(probe, _COMPACT_DATE).all()):
        return None
    # Each cleaning costs more than the last, and most columns need none.
    plain = _plain(tidy := cells)
    if plain is None:
        plain = _plain(tidy := without(cells, MISSING))
    if plain is None:
        plain = _plain(tidy := _tidy(tidy))
    if plain is None:
        return Numerals(tidy, None, *_evidence(tidy))
    # Such a column holds no comma, so one decimal point settles it and spares a full pass.
    if _evidence(probe)[0] == "point":
        return Numerals(tidy, plain, "point", None)
    has_points = pc.any(pc.match_substring(tidy, ".")).as_py()
    return Numerals(tidy, plain, *(_evidence(tidy) if has_points else (None, None)))


def _probe(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Tidied cells from the start, middle and end of a column, less the missing ones."""
    if len(cells) > 3 * _PROBE_CELLS:
        starts = (0, len(cells) // 2, len(cells) - _PROBE_CELLS)
        parts = [cells.slice(start, _PROBE_CELLS).combine_chunks() for start in starts]
        cells = pa.chunked_array([pa.concat_arrays(parts)])
    return _tidy(cells).drop_null()


def _tidy(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.utf8_normalize(cells, "NFKC")
    cells = without(cells, MISSING)
    if matches(cells, r"[^-+0-9.,]|-$").any():
        for needed, pattern, replacement in _TIDYING:
            if matches(cells, needed).any():
                cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def _floats(cells: pa.ChunkedArray) -> NDArray[np.float64]:
    return np.asarray(cells.cast(pa.float64()))


def _plain(cells: pa.ChunkedArray) -> NDArray[np.float64] | None:
    try:
        _floats(cells[:_PROBE_CELLS])  # a cast that fails is slow, so let it fail on a few
        return _floats(cells)
    except pa.ArrowInvalid:
        return None


def _evidence(tidy: pa.ChunkedArray) -> tuple[NumberFormat | None, int | None]:
    point, comma = (matches(tidy, pattern).sum() for pattern in _NUMBER.values())
    if point != comma:
        return ("point" if point > comma else "comma"), None
    two_ways = np.flatnonzero(matches(tidy, _TWO_WAYS))
    if len(two_ways):
        return None, int(two_ways[0])
    return ("point" if matches(tidy, r"^[-+]?\d*\.\d+$").any() else None), None
