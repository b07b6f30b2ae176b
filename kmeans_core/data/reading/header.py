"""Where a table's names are, and where its data begins."""

import re
from dataclasses import dataclass
from itertools import compress, pairwise
from statistics import median

from kmeans_core.data.reading.numerals import is_missing, is_number
from kmeans_core.data.records import NO_HEADER, Doubt

Rows = dict[int, list[str]]  # position in the file -> trimmed cells; empty rows are absent

_COLUMNS_JUDGED = 60
_WHOLE = re.compile(r"\d{1,8}")
_YEAR = re.compile(r"(19|20)\d\d")
_FAILED = re.compile(r"[<>~≈≤≥] ?[\d.,]+|#[A-Z/0]+[!?]|-?[iI]nf")
_UNIT = re.compile(
    r"[(\[（].*[)\]）]|[mckµμn]?[mgsl][23²³]?|[%$€£¥円人歳個年]|°[cf]?|\w{1,4}/\w{1,3}"
    r"|units?|years?|days?|min|h|in|ft|lbs?|usd|eur|jpy|[hk]?pa|k?[wv]h?|hz|ppm|単位",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Header:
    position: int | None
    names: list[str]
    data_start: int
    number_columns: list[int]
    doubts: list[Doubt]


def find_header(rows: Rows, header_row: int | None) -> Header:
    """Judge the first rows of a file. `header_row` is the owner's choice, if they made one."""
    top = _Top({at: row for at, row in rows.items() if at >= (header_row or 0) - 1})
    if header_row == NO_HEADER:
        return Header(None, [], next(filter(top.is_wide, rows)), top.numeric, [])
    position, doubts = (header_row - 1, []) if header_row else top.header()
    if position is None:
        return Header(
            None,
            [],
            next(filter(top.is_wide, rows)) if doubts else top.data_start(),
            top.numeric,
            doubts,
        )

    start = position + 1
    while start in rows and top.is_second_heading(start):
        start += 1
    names = rows[position]
    above = rows.get(position - 1, [])
    if sum(map(bool, above)) > 1 and not any(map(is_number, above)):
        # A name in a cell merged over two header rows stands in the upper one.
        used = zip(names, above, top.in_use, strict=True)
        names = [name or (upper if in_use else "") for name, upper, in_use in used]
    names = [re.sub(r"^# (?!of )", "", names[0]), *names[1:]]  # NumPy writes it as a comment
    return Header(position, names, start, top.numeric, doubts)


def _unclear(position: int, is_header: bool) -> tuple[int | None, list[Doubt]]:
    doubt = Doubt("header_unclear", {"row": position + 1, "is_header": is_header})
    return (position if is_header else None), [doubt]


class _Top:
    """The first rows of a file, judged by what they hold in the columns that go on as numbers."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.filled = {at: sum(map(bool, row)) for at, row in rows.items()}
        with_numbers = [at for at, row in rows.items() if any(map(is_number, row))] or list(rows)
        later = with_numbers[len(with_numbers) // 2 :][:25]
        self.usual = median(self.filled[at] for at in later)
        self.in_use = [any(column) for column in zip(*(rows[at] for at in later), strict=True)]
        self.numeric: list[int] = []
        for index, column in enumerate(zip(*(rows[at] for at in later), strict=True)):
            if 2 * sum(map(is_number, column)) > sum(not is_missing(cell) for cell in column):
                self.numeric.append(index)
            if len(self.numeric) == _COLUMNS_JUDGED:
                break

    def numbers(self, at: int) -> list[str]:
        return [cell for index in self.numeric if is_number(cell := self.rows[at][index])]

    def words(self, at: int) -> list[str]:
        cells = (self.rows[at][index] for index in self.numeric)
        return [cell for cell in cells if not is_number(cell) and not is_missing(cell)]

    def measures(self, at: int) -> int:
        """How many cells look like data rather than names, including failed ones such as <0.5."""
        numbers = sum(not _YEAR.fullmatch(cell) for cell in self.numbers(at))
        return numbers + sum(bool(_FAILED.fullmatch(cell)) for cell in self.words(at))

    def is_wide(self, at: int) -> bool:
        return 2 * self.filled[at] > self.usual

    def is_heading(self, at: int) -> bool:
        return len(self.words(at)) >= max(len(self.numbers(at)), 1)

    def is_units(self, at: int) -> bool:
        words = self.words(at)
        return 2 * sum(bool(_UNIT.fullmatch(word)) for word in words) > len(words)

    def is_second_heading(self, at: int) -> bool:
        """Units, or the names again in other words."""
        words = set(self.words(at))
        return not (self.numbers(at) or self.measures(at)) and (self.is_units(at) or len(words) > 1)

    def data_start(self) -> int:
        with_numbers = [at for at in self.rows if self.numbers(at)]
        data = (at for at in with_numbers if self.is_wide(at) and not self.is_heading(at))
        return next(data, next(iter(self.rows)))

    def header(self) -> tuple[int | None, list[Doubt]]:
        first = next(filter(self.is_wide, self.rows))
        if not self.numeric:
            return first, []
        start = self._after_preamble(self.data_start())
        above = [at for at in self.rows if at < start and self.is_heading(at)]
        named = [at for at in above if self._names_most(at)]
        is_widest = all(self.filled[at] < self.filled[start] for at in named)
        if is_widest and self._counts_columns(start):
            return _unclear(start, is_header=True)
        if named:
            return self._best_of(named, first)
        if len(self.numeric) > 1 and above and self.filled[above[-1]] > 1:
            return _unclear(above[-1], is_header=True)
        if start == first and self.words(start):  # some names, or some stray cells
            is_alone = not any(self.words(at) for at in self._following(start, 20))
            return _unclear(start, is_header=is_alone and len(self.words(start)) > 1)
        return None, []

    def _following(self, start: int, count: int) -> list[int]:
        return [at for at in self.rows if at > start][:count]

    def _best_of(self, named: list[int], first: int) -> tuple[int | None, list[Doubt]]:
        """Of the headings that adjoin one another just above the data, the one with the names."""
        block = [named.pop()]
        while named and (named[-1] == block[-1] - 1 or self.measures(block[-1])):
            block.append(named.pop())
        if len(self.numeric) == 1 and self.usual > 1:
            block.reverse()  # one word under the header is more likely a stray cell than a name

        def merit(at: int) -> tuple[bool, bool, bool, int]:
            names = {cell for cell in compress(self.rows[at], self.in_use) if not is_missing(cell)}
            is_under = at - 1 in block and self.filled[at - 1] >= self.filled[at]
            is_units = is_under and self.is_units(at)
            return self.is_wide(at), not self.measures(at), not is_units, len(names)

        best = max(block, key=merit)
        if measures := self.measures(best):
            return _unclear(best, is_header=best != first or 2 * measures < len(self.numeric))
        has_rival = any(merit(at) == merit(best) for at in block if at != best)
        return _unclear(best, is_header=True) if has_rival else (best, [])

    def _names_most(self, at: int) -> bool:
        is_corner_empty = not self.rows[at][0] and self.numeric[0] == 0
        is_one_short = not self.rows[at][-1] and self.filled[at] == self.usual - 1 > 1  # as in R
        named = len(self.words(at)) + len(self.numbers(at)) + (is_corner_empty or is_one_short)
        return 2 * named > len(self.numeric) and (self.filled[at] > 1 or self.usual <= 2)

    def _after_preamble(self, start: int) -> int:
        """Pass over lines such as "Year, 2024" that stand above the real header."""
        positions = list(self.rows)
        before: list[int] = []
        for at, following in pairwise(positions[:60]):
            if at < start:
                continue
            if before and len(self.words(at)) == len(self.numeric) and self.numbers(following):
                is_wider = self.filled[at] > max(self.filled[other] for other in before)
                is_apart = at - 1 not in self.rows and 3 * len(before) < len(positions)
                is_repeat = any(self.rows[at] == self.rows[o] for o in positions if o < at)
                if (is_wider or (is_apart and self.usual <= 2)) and not is_repeat:
                    return following
            before.append(at)
        return start

    def _counts_columns(self, at: int) -> bool:
        """Whether a row of numbers, such as 2019 2020 or 0 1 2, names the columns."""
        cells = self.numbers(at)
        below = [self.numbers(position) for position in self._following(at, 5)]
        if not cells or not below or not all(map(_WHOLE.fullmatch, cells)):
            return False
        steps = _steps(cells)
        if all(map(_YEAR.fullmatch, cells)):
            if any(row and all(map(_YEAR.fullmatch, row)) for row in below):
                return False
            if steps:
                return min(steps) > 0 or max(steps) < 0
            return self.filled[at] > 1 and not any(_WHOLE.fullmatch(c) for r in below for c in r)
        if min(steps, default=0) <= 0 or any(_steps(row) == steps for row in below):
            return False
        # Rising numbers are not enough, since measurements can rise too.
        has_decimals = [not _WHOLE.fullmatch(cell) for row in below for cell in row]
        if len(steps) > 1:
            return len(cells) > 3 and all(has_decimals)
        is_from_zero = steps == {1} and cells[0] == "0" and any(has_decimals)
        is_marked = bool(self.words(at)) or all(has_decimals)
        return len(cells) > 4 or is_from_zero or (len(cells) > 2 and is_marked)


def _steps(cells: list[str]) -> set[int]:
    return {b - a for a, b in pairwise(map(int, filter(_WHOLE.fullmatch, cells)))}
