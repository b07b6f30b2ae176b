"""Where a table's names are, and where its data begins."""

import re
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import pyarrow as pa

from kmeans_core.data.reading.grid import Grid, Positions, pick
from kmeans_core.data.reading.numerals import is_missing, is_number, matches, shapes
from kmeans_core.data.records import NO_HEADER, Doubt

_COLUMNS_JUDGED = 60
_WHOLE = re.compile(r"\d{1,8}")
_YEAR = re.compile(r"(19|20)\d\d")
_FAILED = re.compile(r"[<>~≈≤≥] ?[\d.,]+|-?[iI]nf")
_UNIT = re.compile(
    r"[(\[（{].*[)\]）}]|[mckµμn]?[mgsl][23²³]?|[%$€£¥円人歳個年]|°[cf]?|\w{1,4}/\w{1,3}"
    r"|units?|years?|days?|min|h|in|ft|lbs?|usd|eur|jpy|[hk]?pa|k?[wv]h?|hz|ppm|単位",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Header:
    position: int | None  # of the last row that gives names
    names: list[str]
    data_start: int
    top: "Top"
    doubts: list[Doubt]


def find_header(grid: Grid, positions: Positions, header_row: int | None) -> Header:
    """Judge the first filled rows of a file. `header_row` is the owner's choice, if any."""
    top = Top(grid, positions, (header_row or 0) - 1)
    rows = top.rows
    position, doubts = top.header() if header_row is None else (header_row - 1, [])
    if position is None or header_row == NO_HEADER:
        is_certain = header_row is None and not doubts
        start = top.data_start() if is_certain else next(filter(top.is_wide, rows))
        return Header(None, [], start, top, doubts)
    start = position + 1
    while start in rows and top.is_second_heading(start):
        if header_row is None and not top.tells_apart(top.names(position)):
            position = start
        start += 1
    return Header(position, top.names(position), start, top, doubts)


def _unclear(position: int, is_header: bool) -> tuple[int | None, list[Doubt]]:
    doubt = Doubt("header_unclear", {"row": position + 1, "is_header": is_header})
    return (position if is_header else None), [doubt]


class Top:
    """The first rows of a file, judged by what their columns hold further down."""

    def __init__(self, grid: Grid, positions: Positions, first: int) -> None:
        self.rows = rows = grid.rows(positions)
        self.filled = {at: sum(map(bool, row)) for at, row in rows.items()}
        below = [at for at in rows if at >= first]
        with_numbers = [at for at in below if any(map(is_number, rows[at]))] or below
        later = with_numbers[len(with_numbers) // 2 :][:25]
        self.usual = median(self.filled[at] for at in later)
        columns = list(zip(*(rows[at] for at in later), strict=True))
        self.in_use = [index for index, column in enumerate(columns) if any(column)]
        self.numeric: list[int] = []
        self.texts: dict[int, list[str]] = {}
        for index in self.in_use:
            cells = [cell for cell in columns[index] if not is_missing(cell)]
            if 3 * sum(map(is_number, cells)) > len(cells):
                self.numeric.append(index)
            elif cells:
                self.texts[index] = [rows[at][index] for at in with_numbers[1:] or with_numbers]
            if len(self.numeric) == _COLUMNS_JUDGED:
                break
        # Above the names, a sentence cut at its commas is one title, and so is "Author:", "Sam".
        spaced = set(positions[matches(pick(grid.columns[:2][-1], positions), "^ ")].tolist())
        for at, row in rows.items():
            is_title = row[0].endswith(":") or (row[0] and at in spaced and at + 1 not in spaced)
            if is_title and at + 1 in rows and self.is_heading(at + 1):
                self.filled[at] = 1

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

    def is_record(self, row: list[str]) -> bool:
        """Whether a row's text is like the data's, so that words among its numbers are strays."""
        likeness = []
        for index, cells in self.texts.items():
            if row[index]:
                shape, *usual = shapes(pa.chunked_array([[row[index], *cells]])).tolist()
                is_category = 4 * len(set(cells)) <= len(cells)
                likeness.append(row[index] in cells if is_category else shape in usual)
        words = [row[index] for index in self.numeric if not is_missing(row[index])]
        is_named = len(set(words)) == len(words) > 0 and all(map(str.istitle, words))
        if likeness and not is_named and len(set(words)) < max(len(self.numeric), 3):
            return all(likeness) if words else any(likeness)
        return len(set(words)) < 2 and not self.texts

    def is_second_heading(self, at: int) -> bool:
        """Units, or the names again in other words."""
        is_keyed = self.rows[at][self.in_use[0]] and not self.words(at)
        if self.numbers(at) or self.measures(at) or is_keyed or not self.numeric:
            return False
        is_all_words = len(set(self.words(at))) == len(self.numeric) > 1
        return is_all_words or self.is_units(at) or not self.is_record(self.rows[at])

    def tells_apart(self, names: list[str]) -> bool:
        """Whether each column of numbers has a name of its own. The corner may be empty."""
        own = [names[index] for index in self.numeric if names[index] or index]
        return all(own) and len(set(own)) == len(own)

    def names(self, at: int) -> list[str]:
        """A row's cells, after those of the headings above it. A row of codes is left off."""
        names = lower = self.rows[at]
        while self.numeric and self.filled.get(at := at - 1, 0) > 1 and not self.measures(at):
            upper = self.rows[at].copy()
            cells = [upper[index] for index in self.in_use if index <= self.numeric[-1]]
            is_group = any(right and left in ("", right) for left, right in pairwise(cells))
            is_coded = all(re.search(r"\d", word) for word in self.words(at))
            is_needed = not (self.tells_apart(names) and names[self.in_use[0]])
            is_full = self.tells_apart(upper) and not is_coded and not self.measures(at + 1)
            if not (is_group or is_needed or is_full):
                break
            for left, index in pairwise(self.in_use):  # a merged cell's text is in its first column
                if not upper[index] and lower[index] and lower[left] and left in self.numeric:
                    upper[index] = upper[left]
            names = [*map(_joined, upper, names)]
            lower = upper
        return [re.sub(r"^# (?!of )", "", names[0]), *names[1:]]  # NumPy writes it as a comment

    def data_start(self) -> int:
        data = (at for at in self.rows if self.numbers(at) and self.is_wide(at))
        return next((at for at in data if not self.is_heading(at)), next(iter(self.rows)))

    def header(self) -> tuple[int | None, list[Doubt]]:
        first = next(filter(self.is_wide, self.rows))
        if not self.numeric:
            return first, []
        start = self._after_preamble(self.data_start())
        above = [at for at in self.rows if at < start and self.is_heading(at)]
        named = [at for at in above if self._names_most(at)]
        is_named = any(self.tells_apart(self.rows[at]) for at in named)
        if not is_named and self._counts_columns(start):
            return _unclear(start, is_header=True)
        if named:
            position, doubts = self._best_of(named, first)
            boxes = [at for at in named if at < self.data_start() < (position or 0)]
            return position, doubts + [Doubt("table_above", {"row": at + 1}) for at in boxes[:1]]
        if len(self.numeric) > 1 and above and self.filled[above[-1]] > 1:
            return _unclear(above[-1], is_header=True)
        if start == first and self.words(start):  # some names, or some stray cells
            is_alone = not any(self.words(at) for at in self._following(start, 20))
            return _unclear(start, is_header=is_alone and len(self.words(start)) > 1)
        return None, []

    def _following(self, start: int, count: int) -> list[int]:
        return [at for at in self.rows if at > start][:count]

    def _best_of(self, named: list[int], first: int) -> tuple[int | None, list[Doubt]]:
        """Of the headings just above the data, the lowest that tells the columns apart."""
        block = [named.pop()]
        while named and (named[-1] == block[-1] - 1 or self.measures(block[-1])):
            block.append(named.pop())

        def merit(at: int) -> tuple[bool, ...]:
            is_under = at - 1 in block and self.filled[at - 1] >= self.filled[at]
            is_other = is_under and (self.is_units(at) or self.is_record(self.rows[at]))
            is_whole = self.tells_apart(self.rows[at])
            return self.is_wide(at), not self.measures(at), not is_other, is_whole

        best = max(block, key=merit)
        if measures := self.measures(best):
            return _unclear(best, is_header=best != first or 2 * measures < len(self.numeric))
        return best, []

    def _names_most(self, at: int) -> bool:
        is_corner_empty = not self.rows[at][0] and self.numeric[0] == 0
        is_one_short = not self.rows[at][-1] and self.filled[at] == self.usual - 1 > 1  # as in R
        named = len(self.words(at)) + len(self.numbers(at)) + (is_corner_empty or is_one_short)
        return 2 * named > len(self.numeric) and (self.filled[at] > 1 or self.usual <= 2)

    def _after_preamble(self, start: int) -> int:
        """Pass over a few rows of numbers above the real header: settings, years or a small box."""
        earlier = [at for at in self.rows if at < start]
        is_headless = not any(self.is_heading(at) and self._names_most(at) for at in earlier)
        before = [start]
        for at, following in pairwise(self._following(start, 60)):
            row = self.rows[at]
            is_wider = self.filled[at] > max(self.filled[other] for other in before)
            is_apart = at - 1 not in self.rows and 4 * len(before) < min(len(self.rows), 50)
            is_new = is_wider or is_apart or (is_headless and len(before) < 3)
            if is_new and len(self.words(at)) == len(self.numeric) and self.numbers(following):
                is_repeat = any(row == self.rows[other] for other in earlier)
                if not is_repeat and (is_wider or not self.is_record(row)):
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
        has_decimals = [not _WHOLE.fullmatch(cell) for row in below for cell in row]
        if all(map(_YEAR.fullmatch, cells)):
            is_alone = not any(row and all(map(_YEAR.fullmatch, row)) for row in below)
            return is_alone and (bool(steps) or (self.filled[at] > 1 and all(has_decimals)))
        if min(steps, default=0) <= 0 or any(_steps(row) == steps for row in below):
            return False
        if len(steps) > 1:  # rising numbers are not enough, since measurements can rise too
            return len(cells) > 3 and all(has_decimals)
        is_from_zero = steps == {1} and cells[0] == "0" and any(has_decimals)
        is_marked = bool(self.words(at)) or all(has_decimals)
        return len(cells) > 4 or is_from_zero or (len(cells) > 2 and is_marked)


def _joined(upper: str, lower: str) -> str:
    is_repeat = upper.replace(" ", "") == lower.replace(" ", "") or lower.startswith(f"{upper} ")
    return lower if is_repeat else f"{upper} {lower}".strip()


def _steps(cells: list[str]) -> set[int]:
    return {b - a for a, b in pairwise(map(int, filter(_WHOLE.fullmatch, cells)))}
