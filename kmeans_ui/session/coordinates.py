"""Rows of numbers as people type them, and as an address carries them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest
from typing import NamedTuple

from kmeans_ui.session.parsers import BadValueError

Rows = tuple[tuple[float, ...], ...]

MOST_TYPED_ROWS = 1000
_LONGEST_NAME = 40
_CELL = re.compile(r"[^\s,、_(\[]+")


class Points(NamedTuple):
    rows: Rows = ()
    names: tuple[str, ...] = ()  # one for each row, or none at all


def parse_points(typed: str, most: int = MOST_TYPED_ROWS) -> Points:
    """Rows end at a line break, `;`, `~` or `)`. Commas, spaces or `_` part their numbers.

    A row may have a name, as in `A: 1, 2` or `A(1, 2)`. If all have one, `A 1 2` will do.
    """
    lines = re.split(r"[\n;~)\]]", unicodedata.normalize("NFKC", typed).replace("−", "-"))
    named = [_split_name(line) for line in lines if _CELL.search(line)]
    if len(named) > most:
        raise BadValueError("address.too_many_rows", limit=most)
    bare = [_split_words(line) for name, line in named if not name]
    if len(bare) == len(named) and all(name and line for name, line in bare):
        named = bare
    rows: list[tuple[float, ...]] = []
    for place, (name, line) in enumerate(named, 1):
        if re.search(r"\d,\d", line) and re.search(r"\d\s+[-+\d]", line):
            raise BadValueError("address.decimal_comma", row=place)
        row = tuple(_number(cell, place) for cell in _CELL.findall(line) or [name])
        if rows and len(row) != len(rows[0]):
            raise BadValueError("address.ragged", row=place, found=len(row), wanted=len(rows[0]))
        rows.append(row)
    names = tuple(" ".join(name.replace("\0", " ").split())[:_LONGEST_NAME] for name, _ in named)
    return Points(tuple(rows), names if any(names) else ())


def parse_rows(typed: str, most: int = MOST_TYPED_ROWS) -> Rows:
    return parse_points(typed, most).rows


def parse_start(typed: str, points: Points) -> Rows:
    """Rows of numbers, or the names of points: `A, D, G`."""
    known = [name.casefold() for name in points.names]
    words: list[str] = []
    for part in map(str.strip, re.split(r"[\n,、;~]", unicodedata.normalize("NFKC", typed))):
        words += [part] if part.casefold() in known else part.split()
    others = " ".join(word for word in words if word.casefold() not in known)
    if not known or any(map(_is_number, re.split(r"[\s_()\[\]:=]", others))):
        return parse_rows(typed)
    for word in words:
        if (count := known.count(word.casefold())) != 1:
            raise BadValueError("address.not_one_point", name=word[:_LONGEST_NAME], count=count)
    return tuple(points.rows[known.index(word.casefold())] for word in words)


def for_address(rows: Iterable[Iterable[float]], names: Sequence[str] = ()) -> str:
    """Apart from names, it uses only signs that an address need not escape."""
    return "~".join(_lines(rows, names, "_", ":"))


def for_typing(rows: Rows, names: Sequence[str] = ()) -> str:
    return "\n".join(_lines(rows, names, ", ", ": "))


def start_for_typing(rows: Rows, points: Points) -> str:
    """By name, if every centroid is on a point that its name alone picks out."""
    name_at = dict(zip(points.rows, points.names, strict=False))
    names = ", ".join(name_at.get(row, "") for row in rows)
    with suppress(BadValueError):
        if parse_start(names, points) == rows:
            return names
    return for_typing(rows)


def _lines(
    rows: Iterable[Iterable[float]], names: Sequence[str], comma: str, colon: str
) -> Iterator[str]:
    for row, name in zip_longest(rows, names):
        yield (name + colon if name else "") + comma.join(map(_shortest, row))


def _split_name(line: str) -> tuple[str, str]:
    """A name ends at a colon, an equals sign, a bracket or a tab."""
    name, *rest = re.split(r"[:=(\[\t]", line.lstrip(" ,、\t"), maxsplit=1)
    if rest and not all(map(_is_number, _CELL.findall(name))):
        return name, rest[0].lstrip(" :=")
    return "", line


def _split_words(line: str) -> tuple[str, str]:
    """The words before the first number, and the rest."""
    first = next((cell for cell in _CELL.finditer(line) if _is_number(cell[0])), None)
    if first is None or not line.lstrip()[0].isalpha():
        return "", line
    return line[: first.start()].rstrip(" ,、_"), line[first.start() :]


def _is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True


def _shortest(value: float) -> str:
    return repr(float(value)).removesuffix(".0").replace("e+", "e")


def _number(cell: str, row: int) -> float:
    if not (_is_number(cell) and math.isfinite(float(cell))):
        raise BadValueError("address.not_a_number", row=row, cell=cell[:_LONGEST_NAME])
    return float(cell)
