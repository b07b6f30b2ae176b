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
    *["#null!", "#div/0!", "#value!", "#ref!", "#num!", "#name?"],
    *["(null)", "(blank)", "not available", "no data", "欠損", "欠測", "不明", "なし", "該当なし"],
}

_CURRENCY = r"(?:US|[ACR])?\$|[€£¥₩₹₽₺\\]|USD|EUR|GBP|JPY|CHF"  # Shift-JIS has \ for ¥
_UNIT = r"%|°[CF]?|[mck]?m[23]?|[mk]?g|m?[lL]|lbs?|ft|kWh|kcal|km/h|[千万]?円|[元歳人個件回点]"
_SIGN = re.compile(f"{_CURRENCY}|(?:{_UNIT})(?=\\)?$)")
# Statistical offices mark a figure as provisional, estimated and so on with letters or a star.
FOOTNOTE = r"([\d:])(?: [bcdefnprsuz]{1,3}| ?[*†]+)$"


def _tidying(sign: str) -> tuple[tuple[str, str], ...]:
    """Replacements that leave only digits, marks and a minus. `sign` is the one unit to drop."""
    unit = re.escape(sign or "%")
    is_prefix = re.fullmatch(_CURRENCY + "|%", sign)
    return (
        (r"^([^0-9]{0,4})[−–▲△] ?", r"\1-"),
        *([] if sign else [(FOOTNOTE, r"\1")]),
        (r'^="(.*)"$', r"\1"),
        (r"^'(.)", r"\1"),
        *([(rf"^([-+(]?) ?{unit} *([-+(]?[0-9.,]|-$)", r"\1\2")] if is_prefix else []),
        (rf"([0-9)]) ?{unit}(\)?)$", r"\1\2"),
        (r"^\(([0-9.,][0-9., ]*)\)$", r"-\1"),
        (r"^([0-9][0-9., ]*)-$", r"-\1"),
    )


def _pattern(decimal: str, group: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if group == "," else ""
    digits = rf"(?:\d+|{grouped}{lakhs})(?:[{decimal}]\d+)?|\d+\.|[{decimal}]\d+"
    return rf"^[-+]?(?:{digits})(?:[eE][-+]?\d+)?$"


_NUMBER: dict[NumberFormat, str] = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_ANY_NUMBER = re.compile("|".join(_NUMBER.values()))
_TWO_WAYS = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_DAY, _MONTH, _YEAR = r"(0[1-9]|[12]\d|3[01])", r"(0[1-9]|1[0-2])", r"(19|20)\d\d"
# Dates that would pass for numbers. A column is one only if all its cells have the same form.
_DATES = (
    rf"^{_YEAR}{_MONTH}{_DAY}(\d{{4}}|\d{{6}})?$",
    rf"^({_DAY}{_MONTH}|{_MONTH}{_DAY}){_YEAR}$",
    rf"^({_YEAR}\.{_MONTH}|{_MONTH}\.{_YEAR})$",
)
_NEARLY_NUMBER = re.compile(r"\D{0,8}\d[^;|\t]{0,39}")  # others are not worth tidying
_PROBE_CELLS = 40


def is_missing(cell: str) -> bool:
    return unicodedata.normalize("NFKC", cell).strip().lower() in MISSING


def is_number(cell: str) -> bool:
    """Whether one cell is a number in either format."""
    if _ANY_NUMBER.match(cell):
        return True
    if not _NEARLY_NUMBER.fullmatch(cell := cell.strip()):
        return False
    cell = unicodedata.normalize("NFKC", cell)
    for pattern, replacement in _tidying(usual_sign([cell])):
        cell = re.sub(pattern, replacement, cell)
    return bool(_ANY_NUMBER.match(cell))


def contains(cells: pa.ChunkedArray, sign: str) -> bool:
    """A quick look at the raw memory. It may also see the cells that a slice has cut off."""
    buffers = (part.buffers()[2] for part in cells.chunks)
    return any(buffer and sign.encode() in buffer.to_pybytes() for buffer in buffers)


def matches(cells: pa.ChunkedArray, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(cells, pattern).fill_null(False))


def shapes(cells: pa.ChunkedArray) -> NDArray[np.object_]:
    """Each cell with its runs of letters and digits reduced to their kind: "Ann 12" is "Aa 9"."""
    for run, kind in ((r"\p{Lu}+", "A"), (r"\p{Ll}+", "a"), (r"\p{Lo}+", "o"), (r"\d+", "9")):
        cells = pc.replace_substring_regex(cells, run, kind)
    return np.asarray(cells.fill_null(""))


def without(cells: pa.ChunkedArray, words: frozenset[str] = MISSING) -> pa.ChunkedArray:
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
    two_ways: int | None  # if nothing proves a format: the position of a cell such as 1,234

    def values(self, number_format: NumberFormat) -> NDArray[np.float64]:
        """NaN where a cell is missing or is no number in this format."""
        has_marks = self.proves is not None or self.two_ways is not None
        if self.plain is not None and (number_format == "point" or not has_marks):
            return self.plain
        cells = pc.if_else(matches(self.tidy, _NUMBER[number_format]), self.tidy, None)
        for mark in (" ", "'", "’", "," if number_format == "point" else "."):
            if contains(cells, mark):
                cells = pc.replace_substring(cells, mark, "")
        return _floats(pc.replace_substring(cells, ",", "."))


def survey(cells: pa.ChunkedArray) -> Numerals | None:
    """Look over a column of text. None if it plainly holds words or dates."""
    # Each cleaning costs more than the last, and most columns need none.
    plain = _plain(tidy := cells)
    if plain is None:
        if _is_wordy(_probe(cells.drop_null())):
            return None
        plain = _plain(tidy := without(cells))
    probe = _probe(tidy.drop_null() if plain is None or tidy.null_count else tidy)
    dates = [date for date in _DATES if len(probe) > 1 and all(re.match(date, c) for c in probe)]
    if any(matches(tidy.drop_null(), date).all() for date in dates):
        return None
    if plain is None:
        if _is_wordy(probe):
            return None
        plain = _plain(tidy := _tidy(tidy, usual_sign(probe)))
    if plain is None:
        return Numerals(tidy, None, *_evidence(tidy))
    # Such a column holds no comma, so one sure decimal point settles it and spares a full pass.
    if any(
        "." in cell and not re.match(_TWO_WAYS, cell) and _ANY_NUMBER.match(cell) for cell in probe
    ):
        return Numerals(tidy, plain, "point", None)
    return Numerals(tidy, plain, *(_evidence(tidy) if contains(tidy, ".") else (None, None)))


def _is_wordy(cells: list[str]) -> bool:
    return 3 * sum(is_number(cell) or is_missing(cell) for cell in cells) < len(cells)


def _probe(cells: pa.ChunkedArray) -> list[str]:
    """Cells from the start, middle and end of a column."""
    if len(cells) <= 3 * _PROBE_CELLS:
        return list(cells.to_pylist())
    starts = (0, len(cells) // 2, len(cells) - _PROBE_CELLS)
    return [cell for start in starts for cell in cells.slice(start, _PROBE_CELLS).to_pylist()]


def usual_sign(cells: list[str]) -> str:
    """Only one sign is dropped from a column, so that 5 kg and 500 g are never 5 and 500."""
    found = (_SIGN.search(unicodedata.normalize("NFKC", cell)) for cell in cells)
    signs = [sign[0] for sign in found if sign]
    usual = max(signs, key=signs.count, default="")
    # Among bare amounts, 3万円 and 3m are not 3.
    is_odd_scale = usual in ("m", "千円", "万円") and 2 * signs.count(usual) < len(cells)
    return "" if is_odd_scale else usual


def _tidy(cells: pa.ChunkedArray, sign: str) -> pa.ChunkedArray:
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = without(pc.utf8_normalize(cells, "NFKC"))
    if matches(cells, r"[^-+0-9.,]|-$").any():
        for pattern, replacement in _tidying(sign):
            if matches(cells, pattern).any():
                cells = pc.replace_substring_regex(cells, pattern, replacement)
    return cells


def _floats(cells: pa.ChunkedArray) -> NDArray[np.float64]:
    return np.asarray(cells.cast(pa.float64()))


def _plain(cells: pa.ChunkedArray) -> NDArray[np.float64] | None:
    try:
        if len(cells) > 1000:
            _floats(cells[:200])  # a cast that fails is slow, so let it fail on a few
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
