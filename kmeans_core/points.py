"""The engine's arrays: their types, and points that have been checked."""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.signedinteger[Any]]
A = TypeVar("A", bound=NDArray[Any])

# Between these sizes, sums of squared differences neither overflow nor vanish.
LARGEST, SMALLEST = 1e130, 1e-130
CACHED_NUMBERS = 1 << 16  # as many as stay in a core's cache
_TINY_TABLE = 1 << 10


def frozen(array: A) -> A:
    array.setflags(write=False)
    return array


def largest(values: Floats) -> float:
    """The largest absolute value, or NaN. On few numbers, argmax is quicker than max."""
    return float(max(values.item(values.argmax()), -values.item(values.argmin())))


class Points:
    """Points that check_points() has passed, with what runs on them can share."""

    def __init__(
        self, values: Floats, largest: float, columns: tuple[str, ...] | None = None
    ) -> None:
        self.values = values  # (n, d), read-only
        self.columns = columns  # their names, if they came from a DataFrame
        # The prefilter works on (values - centre) * scale.
        self.centre = values[0].copy() if values.size <= _TINY_TABLE else _rough_middle(values)
        self.scale = 2.0 ** (40 - math.frexp(max(largest, SMALLEST))[1])
        self._known_distinct = 1

    def update_work(self, k: int) -> int:
        """The cost of one assign and update, counted in products."""
        n, d = self.values.shape
        return int(n * (d + 6) * (k + 16))

    def count_distinct(self, at_most: int) -> int:
        """How many rows distances can tell apart, counting no further than `at_most`."""
        if at_most <= self._known_distinct:
            return at_most
        leading = self.values[:at_most, 0].tolist()
        if len({value for value in leading if abs(value) >= SMALLEST}) == at_most:
            self._known_distinct = at_most  # the usual case: the first column settles it
            return at_most
        self._known_distinct = count = len(first_distinct(self.values, at_most))
        return count


def _rough_middle(values: Floats) -> Floats:
    """The median of a few means. Their noise adds up over the columns, so wide rows need more."""
    n, d = values.shape
    groups = min(n, 9)
    each = 1 + min(d // 24, n // (8 * groups))
    sample = values[:: n // (groups * each)][: groups * each]
    means = sample if each == 1 else sample.reshape(each, groups, d).sum(axis=0) / each
    median: Floats = np.sort(means, axis=0)[groups // 2]
    return median


def first_distinct(
    values: Floats, count: int, order: Integers | None = None, smallest: float = SMALLEST
) -> list[int]:
    """The first `count` rows that repeat no earlier one. Numbers below `smallest` count as 0."""
    rows: dict[bytes, int] = {}
    n, d = values.shape
    start, size, end = 0, count, n if order is None else len(order)
    while start < end and len(rows) < count:
        block = values[start : start + size] if order is None else values[order[start:][:size]]
        keys = np.where(np.abs(block) < smallest, 0.0, block).view(f"V{8 * d}").ravel().tolist()
        if start == 0 or not rows.keys() >= set(keys):
            for row, key in enumerate(keys, start):
                rows.setdefault(key, row)
        start, size = start + size, min(4 * size, 1 + CACHED_NUMBERS // d)
    found = list(rows.values())[:count]
    return found if order is None else order[found].tolist()
