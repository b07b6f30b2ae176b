"""Rows of numbers as people type them, and as an address carries them."""

import math
import re
import unicodedata
from collections.abc import Iterable

from kmeans_ui.session.parsers import BadValueError

Rows = tuple[tuple[float, ...], ...]

MOST_TYPED_ROWS = 1000
# As in A1(2, 10). Matched from its last letter and without backtracking, so in linear time.
_NAME = re.compile(r"^.*[^\W\d_][\d_]*+\s*+[=:]?\s*+(?=[(\[])")


def parse_rows(typed: str, most: int = MOST_TYPED_ROWS) -> Rows:
    """Rows end at a line break, `;`, `~` or `)`. Commas, spaces or `_` part their numbers."""
    rows: list[tuple[float, ...]] = []
    for line in re.split(r"[\n;~)\]]", unicodedata.normalize("NFKC", typed).replace("−", "-")):
        line = _NAME.sub("", line)
        cells = re.findall(r"[^\s,、_(\[]+", line)
        if not cells:
            continue
        if re.search(r"\d,\d", line) and re.search(r"\d\s+[-+\d]", line):
            raise BadValueError("address.decimal_comma", row=len(rows) + 1)
        row = tuple(_number(cell, len(rows) + 1) for cell in cells)
        if rows and len(row) != len(rows[0]):
            raise BadValueError(
                "address.ragged", row=len(rows) + 1, found=len(row), wanted=len(rows[0])
            )
        rows.append(row)
    if len(rows) > most:
        raise BadValueError("address.too_many_rows", limit=most)
    return tuple(rows)


def for_address(rows: Iterable[Iterable[float]]) -> str:
    """Uses only signs that an address need not escape."""
    return "~".join("_".join(map(_shortest, row)) for row in rows)


def for_typing(rows: Rows) -> str:
    return "\n".join(", ".join(map(_shortest, row)) for row in rows)


def _shortest(value: float) -> str:
    return repr(float(value)).removesuffix(".0").replace("e+", "e")


def _number(cell: str, row: int) -> float:
    try:
        value = float(cell)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise BadValueError("address.not_a_number", row=row, cell=cell[:40])
    return value
