"""Checks of the engine's input, made once for any number of runs."""

import math
import operator
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from kmeans_core.errors import InputError
from kmeans_core.parallel import share

Floats = NDArray[np.float64]
Integers = NDArray[np.signedinteger[Any]]
T = TypeVar("T")
A = TypeVar("A", bound=NDArray[Any])

# Between these sizes, sums of squared differences neither overflow nor vanish.
LARGEST, SMALLEST = 1e130, 1e-130
_TINY_TABLE, _SMALL_TABLE, _CACHED_NUMBERS = 1 << 10, 1 << 14, 1 << 16


def frozen(array: A) -> A:
    array.setflags(write=False)
    return array


class Points:
    """Points that check_points() has passed, with what runs on them can share."""

    def __init__(self, values: Floats, largest: float) -> None:
        self.values = values  # (n, d), read-only
        # The float32 prefilter works on (values - centre) * scale.
        self.centre = values[0].copy() if values.size <= _TINY_TABLE else _rough_median(values)
        self.scale = 2.0 ** (40 - math.frexp(max(largest, SMALLEST))[1])
        self._known_distinct = 1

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


def _rough_median(values: Floats) -> Floats:
    sample = np.sort(values[:: len(values) // 16 + 1], axis=0)
    median: Floats = sample[len(sample) // 2]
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
        start, size = start + size, min(4 * size, 1 + _CACHED_NUMBERS // d)
    found = list(rows.values())[:count]
    return found if order is None else order[found].tolist()


def check_points(points: ArrayLike | Points, *, borrow: bool = False) -> Points:
    """Check and copy an (n, d) array. With `borrow`, the caller vouches that it will not change."""
    if isinstance(points, Points):
        return points
    given = as_floats(points, "points")
    if given.ndim and len(given) == 0:
        raise InputError("no_rows", "There are no rows to cluster: the points are empty.")
    if given.ndim != 2:
        raise InputError(
            "not_a_table",
            f"The points must be a 2-D array of shape (rows, columns), not {given.shape}. "
            "Use reshape(-1, 1) for a single column.",
            shape=given.shape,
        )
    if given.shape[1] == 0:
        raise InputError("no_columns", "The points have no columns.")
    flags = given.flags
    small = given.size <= _SMALL_TABLE
    fixed = borrow or (flags.owndata and not flags.writeable)
    if fixed and flags.c_contiguous and flags.aligned:
        values = given.view() if flags.writeable else given
        largest = _largest(values) if small else _scan(values, None)
    elif small:
        values = given.copy()
        largest = _largest(values)
    else:
        values = np.empty(given.shape)
        largest = _scan(values, given)
    if not largest <= LARGEST:
        _refuse_value(values, "points")
    return Points(frozen(values), largest)


def check_centroids(centroids: ArrayLike, k: int, d: int) -> Floats:
    values = as_floats(centroids, "centroids")
    if values.shape != (k, d):
        raise InputError(
            "centroids_shape",
            f"The centroids must have shape (K, columns) = {(k, d)}, not {values.shape}.",
            shape=values.shape,
            k=k,
            columns=d,
        )
    if not _largest(values) <= LARGEST:
        _refuse_value(values, "centroids")
    return values


def check_k(data: Points, k: int) -> int:
    k = check_whole("k", k, 1)
    n = len(data.values)
    if k > n:
        distinct = len(first_distinct(data.values, k, smallest=math.ulp(0))) if n < 1e5 else None
        of_them = "" if distinct is None else f" ({distinct} distinct rows)"
        raise InputError(
            "k_above_rows", f"K = {k} is more than the {n} rows{of_them}.", k=k, rows=n
        )
    if data.count_distinct(k) == k:
        return k
    distinct = len(first_distinct(data.values, k, smallest=math.ulp(0)))
    if distinct < k:
        raise InputError(
            "k_above_distinct",
            f"K = {k} is more than the {distinct} distinct rows.",
            k=k,
            distinct=distinct,
        )
    raise InputError(
        "too_small",
        f"The rows differ only in values below {SMALLEST:g}, too small to square. "
        f"Rescale them into the range {SMALLEST:g} to {LARGEST:g}.",
        limit=SMALLEST,
    )


def check_whole(name: str, value: Any, least: int) -> int:
    if type(value) is int and value >= least:
        return value
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise InputError(
            "not_whole",
            f"{name} must be a whole number of at least {least}, not {value!r}.",
            name=name,
            value=str(value),
            least=least,
        )
    return operator.index(value)


def check_choice(name: str, value: object, table: Mapping[str, T]) -> T:
    if not isinstance(value, str) or value not in table:
        raise InputError(
            "unknown_choice",
            f"Unknown {name} {value!r}. Choose from: {', '.join(table)}.",
            name=name,
            value=str(value),
            choices=tuple(table),
        )
    return table[value]


def as_floats(given: Any, what: str) -> Floats:
    if type(given) is np.ndarray and given.dtype == np.float64:
        return given
    try:
        if isinstance(given, np.ma.MaskedArray):
            given = np.ma.filled(given.astype(np.float64), np.nan)
        array = np.asarray(given)
        if array.dtype.kind in "cmMV":
            raise TypeError(f"their type is {array.dtype}")
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            "not_numbers",
            f"The {what} must be real numbers, in dense rows of equal length: {error}",
            what=what,
        ) from error


def _largest(values: Floats) -> float:
    """The largest absolute value, or NaN. argmax is the quickest way to it on few numbers."""
    return float(max(values.item(values.argmax()), -values.item(values.argmin())))


def _scan(values: Floats, source: Floats | None) -> float:
    """_largest() on threads. Fills `values` from `source` on the way, while a block is cached."""
    rows, found = 1 + _CACHED_NUMBERS // values.shape[1], []

    def scan(start: int, stop: int) -> None:
        for first in range(start, stop, rows):
            span = slice(first, min(first + rows, stop))
            if source is not None:
                values[span] = source[span]
            found.append(max(values[span].max(), -values[span].min()))

    share(scan, len(values), values.size // 8)
    return float(np.array(found).max())


def _refuse_value(values: Floats, what: str) -> None:
    row, column = divmod(int((np.abs(values) <= LARGEST).argmin()), values.shape[1])
    value = float(values[row, column])
    place = f"at row {row}, column {column} (counting from 0)"
    where = {"what": what, "row": row, "column": column}
    if math.isnan(value):
        raise InputError("nan", f"The {what} contain NaN (a missing value) {place}.", **where)
    if math.isinf(value):
        raise InputError("infinite", f"The {what} contain infinity {place}.", **where)
    raise InputError(
        "too_large",
        f"The {what} contain {value:g} {place}, too large to square. "
        f"Rescale them into the range -{LARGEST:g} to {LARGEST:g}.",
        **where,
        value=value,
        limit=LARGEST,
    )
