"""Rows that sum up other rows, found by their figures. A label such as Total is only a hint."""

import math

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kmeans_core.data.reading.grid import Body, Positions
from kmeans_core.data.reading.numerals import contains, matches
from kmeans_core.points import Floats

_COLUMNS_JUDGED = 24
_CLOSING_ROWS = 8
_LONG_RUN = 2_000
_ABOUT = 0.01  # published figures are rounded, so they miss their total a little
_UNLIKELY = 1e-3  # the most chance of a coincidence at which a row is set aside
_WORDS = ("total", "sum", "mean", "average", "計", "平均")
_HINT = rf"^\s*(grand |sub-?|[合総小]\s*)?({'|'.join(_WORDS)}|totals)\s*(\(.*\))?:?\s*$"


@np.errstate(all="ignore")  # figures so large that they overflow match nothing
def find_totals(body: Body, frame: pd.DataFrame) -> tuple[Positions, Positions]:
    """The positions of totals and closing statistics, and of rows that are only named as such."""
    numbers = [name for name, dtype in frame.dtypes.items() if dtype.kind in "if"]
    if not numbers or len(frame) < 3:
        return np.arange(0), np.arange(0)
    sums = _Sums([frame[name].to_numpy() for name in numbers[:_COLUMNS_JUDGED]])
    for name, cells in list(body.columns.items())[:2]:
        if pa.types.is_large_string(cells.type) and (name not in numbers or frame[name].hasnans):
            labels = pc.ascii_lower(cells)
            if any(contains(labels, word) for word in _WORDS):  # far quicker than matching
                sums.is_named |= matches(labels, _HINT)
    is_blank = frame.iloc[:, 0].isna().to_numpy()
    sums.is_unlabelled = is_blank & (2 * is_blank.sum() < len(frame)) & (frame.shape[1] > 2)
    rows, found = np.arange(len(frame)), np.zeros(len(frame), bool)
    # Subtotals stand below their rows or above them, perhaps after a grand total.
    found[max(map(sums.subtotals, (rows, rows[1:], rows[::-1], rows[-2::-1])), key=len)] = True
    for row in np.flatnonzero(sums.is_named & ~found)[:100]:  # the sum of any run just above
        runs = np.nancumsum(sums.at(rows[:row][::-1][:_LONG_RUN]), axis=0)[1:]
        is_sum = np.isclose(runs, sums.at(row), rtol=1e-6, atol=0) & (runs != 0)
        found[row] = (is_sum.sum(axis=1) > 1).any()
    found[sums.summaries(found)] = True
    return np.flatnonzero(found), np.flatnonzero(sums.is_named & ~found)


class _Sums:
    def __init__(self, columns: list[Floats]) -> None:
        self.columns = columns
        self.is_named, self.is_unlabelled = np.zeros((2, len(columns[0])), bool)
        self.overview = _overview(columns)
        # The step in which a column's figures are given: the coarser, the likelier a coincidence.
        head = np.nan_to_num(self.at(slice(200))).clip(-1e12, 1e12)
        step = np.gcd.reduce(np.rint(head * 1e6).astype(np.int64)) / 1e6
        self.step, self.spread = np.where(step > 0, step, 1.0), head.std(axis=0) + 1e-9

    def at(self, rows: Positions | slice | int) -> Floats:
        return np.array([column[rows] for column in self.columns], float).T

    def chance(self, row: int, total: Floats) -> float:
        """How likely it is that an ordinary row would come as close to `total`."""
        near = _is_near(own := self.at(row), total)
        miss = np.maximum(self.step, 4 * np.abs(own - total))
        return self._joint(row, miss[near] / np.abs(own[near]))

    def _joint(self, row: int, chances: Floats) -> float:
        """One match proves nothing, unless the row's label bears it out."""
        if len(chances) + self.is_named[row] < 2:
            return 1.0
        ways = math.comb(np.count_nonzero(np.isfinite(self.at(row))), len(chances))
        hint = 300 if self.is_named[row] else 100 if self.is_unlabelled[row] else 1
        return float(ways * chances.clip(max=1).prod() / hint)

    def subtotals(self, order: Positions) -> list[int]:
        """Each sums the rows since the one before. One that follows at once sums several runs."""
        found: list[int] = []
        outer = np.zeros((2, len(self.columns)))  # since the last sum of runs, and since the start
        largest = np.abs(self.at(self.overview[2]).diagonal())
        start, size, joint = 0, 32, 1.0
        while start < len(order):
            block = np.nan_to_num(self.at(rows := order[start : start + size]))
            before = block.cumsum(axis=0) - block
            is_sure = joint < _UNLIKELY**2
            near = _is_near(block, before).sum(axis=1) + self.is_named[rows] > 1
            near[1:2] &= is_sure | self.is_named[rows[1:2]]  # or else it is a mere duplicate
            hits = near.nonzero()[0][:20].tolist()
            chance, end = min([(1.0, 0), *((self.chance(rows[i], before[i]), i) for i in hits)])
            if chance < (0.3 if is_sure else 0.01):
                found.append(rows[end])
                outer += before[end]
                # Any row of the run might have matched by chance, unless this one stands out.
                is_huge = np.count_nonzero(block[end] > 4 * np.abs(block[:end]).max(axis=0)) > 1
                joint *= chance * (_UNLIKELY if is_huge or self.is_named[rows[end]] else 10 * end)
                start, size = start + end + 1, 32
                while start < len(order) and min(self.chance(order[start], s) for s in outer) < 0.1:
                    found.append(order[start])
                    outer[0], start = 0, start + 1
            elif start + size >= len(order):
                break
            elif size > _LONG_RUN and np.mean(np.abs(before[-1]) > largest) > 0.7:
                break  # the running sums have outgrown the figures
            else:
                size *= 8
        return found if joint < _UNLIKELY**2 else []

    def summaries(self, found: NDArray[np.bool_]) -> list[int]:
        """The sum of all the other rows wherever it stands, and statistics below the data."""
        rows = np.flatnonzero(~found)
        columns = [column[rows] for column in self.columns] if found.any() else self.columns
        if len(rows) < 4:
            return []
        total, counts, largest = _overview(columns) if found.any() else self.overview
        for count in range(min(_CLOSING_ROWS, len(rows) - 3), 0, -1):
            tail = self.at(last := rows[-count:])
            rest, step = total - np.nansum(tail, axis=0), _last_digit(tail)
            is_mean = np.abs(tail - rest / (counts - np.isfinite(tail).sum(0)).clip(1)) <= step / 2
            is_mean &= 2 * is_mean.sum(axis=1, keepdims=True) > len(columns)
            chances = step / self.spread
            means = [self._joint(row, chances[i, is_mean[i]]) for i, row in enumerate(last)]
            if found[last[0] - 1] or min(*means, *(self.chance(r, rest) for r in last)) < _UNLIKELY:
                data = pd.DataFrame(dict(enumerate(columns)))[:-count]
                statistics = np.array([*data.describe().to_numpy(), data.std(ddof=0), rest])
                hits = (np.abs(tail - statistics[:, None]) <= step / 2).sum(axis=2).max(axis=0)
                if (2 * hits > np.isfinite(tail).sum(axis=1).clip(1)).all():
                    return list(last)
        for row in np.unique(rows[largest]):
            others = total - np.nan_to_num(own := self.at(row))
            is_more = self.is_named[row] and len(rows) > 5 and (own > np.abs(others)).all()
            if is_more or self.chance(row, others) < _UNLIKELY:  # a list may leave out the smallest
                return [row]
        return []


def _overview(columns: list[Floats]) -> tuple[Floats, Positions, Positions]:
    """Each column's sum, its number of figures, and the position of the one farthest from 0."""
    facts = []
    for column in columns:
        gaps = np.isnan(column) if column.dtype.kind == "f" else np.False_
        filled = np.where(gaps, 0, column) if gaps.any() else column
        # argmax would copy the column, which pandas hands out read-only.
        far = (filled == max(filled.min(), filled.max(), key=abs)).argmax()
        facts.append((filled.sum(dtype=float), len(column) - np.count_nonzero(gaps), far))
    total, counts, largest = map(np.array, zip(*facts, strict=True))
    return total, counts, largest


def _is_near(own: Floats, total: Floats) -> NDArray[np.bool_]:
    return np.abs(own - total) < _ABOUT * np.abs(own)


def _last_digit(values: Floats) -> Floats:
    """The place to which each figure was rounded: 0.01 for 3.25."""
    return np.asarray(1.001 * 0.1 ** sum(np.round(values, n) != values for n in range(7)))
