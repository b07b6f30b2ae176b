"""Where a table's names are, and where its data begins."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from kmeans_core.data.numerals import is_missing, is_number
from kmeans_core.data.records import NO_HEADER, Doubt

Rows = dict[int, list[str]]  # position in the file -> trimmed cells; empty rows are absent

_COLUMNS_JUDGED = 60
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
    if header_row:
        rows = {at: row for at, row in rows.items() if at >= header_row - 1}
    top = _Top(rows)
    first = next(iter(rows))
    if header_row == NO_HEADER:
        start = next(at for at in rows if top.is_wide(at))
        return Header(None, [], start, top.numeric, [])
    position, doubts = (first, []) if header_row else top.header()
    if position is None:
        return Header(None, [], top.data_start(), top.numeric, doubts)

    start = position + 1
    while start in rows and top.is_second_heading(start):
        start += 1
    names = rows[position]
    if position - 1 in rows and top.is_wide(position - 1) and top.is_heading(position - 1):
        # A name in a cell merged over two header rows stands in the upper one.
        names = [name or above for name, above in zip(names, rows[position - 1], strict=True)]
    return Header(position, names, start, top.numeric, doubts)


class _Top:
    """The first rows of a file, judged by what they hold in the columns that go on as numbers."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.filled = {at: sum(map(bool, row)) for at, row in rows.items()}
        with_numbers = [at for at, row in rows.items() if any(map(is_number, row))] or list(rows)
        later = with_numbers[len(with_numbers) // 2 :][:25]
        self.usual = median(self.filled[at] for at in later)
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
        return not self.numbers(at) and (self.is_units(at) or len(words) > 1)

    def data_start(self) -> int:
        with_numbers = [at for at in self.rows if self.numbers(at)]
        data = (at for at in with_numbers if self.is_wide(at) and not self.is_heading(at))
        return next(data, next(iter(self.rows)))

    def header(self) -> tuple[int | None, list[Doubt]]:
        if not self.numeric:
            return next(at for at in self.rows if self.is_wide(at)), []
        start = self._after_preamble(self.data_start())
        above = [at for at in self.rows if at < start and self.is_heading(at)]
        # Of the rows above the data, a header is one that names most of the number columns.
        named = [
            at
            for at in above
            if 2 * (len(self.words(at)) + len(self.numbers(at))) > len(self.numeric)
        ]
        named = [at for at in named if self.filled[at] > 1 or self.usual <= 2]
        unclear = [Doubt("header_unclear", {"row": start + 1, "is_header": True})]
        if self._counts_columns(start) and all(
            self.filled[at] < self.filled[start] for at in named
        ):
            return start, unclear
        if not named:
            if len(self.numeric) > 1 and above and self.filled[above[-1]] > 1:
                return above[-1], [
                    Doubt("header_unclear", {"row": above[-1] + 1, "is_header": True})
                ]
            if self.words(start) and start == next(at for at in self.rows if self.is_wide(at)):
                later = [at for at in self.rows if at > start]
                is_header = len(self.words(start)) > 1 and not any(map(self.words, later[:20]))
                doubt = Doubt("header_unclear", {"row": start + 1, "is_header": is_header})
                return (start if is_header else None), [doubt]
            return None, []

        block = [named.pop()]
        while named and named[-1] == block[-1] - 1:
            block.append(named.pop())
        if len(self.numeric) == 1 and self.usual > 1:
            block.reverse()  # one word under the header is more likely a stray cell than a name

        def merit(at: int) -> tuple[bool, bool, int]:
            names = {cell for cell in self.rows[at] if not is_missing(cell)}
            is_under = at - 1 in block and self.filled[at - 1] >= self.filled[at]
            return self.is_wide(at), not (is_under and self.is_units(at)), len(names)

        return max(block, key=merit), []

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

        def is_series(position: int) -> bool:
            cells = self.numbers(position)
            if not cells or not all(cell.isdecimal() and len(cell) < 9 for cell in cells):
                return False
            values = [int(cell) for cell in cells]
            steps = {b - a for a, b in pairwise(values)}
            if all(1900 <= value <= 2100 for value in values):
                return bool(steps) and (min(steps) > 0 or max(steps) < 0)
            if steps == {1} and values[0] <= 1:
                has_decimals = any("." in cell for row in following for cell in self.numbers(row))
                return len(values) > 3 or (has_decimals and values[0] == 0)
            return len(values) > 4 and len(steps) == 1 and min(steps) > 0

        following = [position for position in self.rows if position > at][:5]
        years = r"(19|20)\d\d"
        all_years = any(
            all(re.fullmatch(years, c) for c in self.numbers(p)) and self.numbers(p)
            for p in following
        )
        return (
            bool(following)
            and is_series(at)
            and not all_years
            and not any(map(is_series, following))
        )
