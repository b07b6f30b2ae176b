"""Checks of the engine's input, made once for any number of runs."""

import math
import operator
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core import plain
from kmeans_core.backend import backend_for
from kmeans_core.errors import InputError
from kmeans_core.points import CACHED_NUMBERS, LARGEST, SMALLEST
from kmeans_core.points import Floats as Floats
from kmeans_core.points import Integers as Integers
from kmeans_core.points import Points as Points
from kmeans_core.points import first_distinct as first_distinct
from kmeans_core.points import frozen as frozen
from kmeans_core.threads import share

T = TypeVar("T")
_SMALL_TABLE = 1 << 14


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
        largest = plain.largest(values) if small else _scan(values, None)
    elif small:
        values = given.copy()
        largest = plain.largest(values)
    else:
        values = np.empty(given.shape)
        largest = _scan(values, given)
    if not largest <= LARGEST:
        _refuse_value(values, "points")
    return Points(frozen(values), largest, None if given is points else _column_names(points))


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
    if not plain.largest(values) <= LARGEST:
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
        message = f"The {what} must be real numbers, in dense rows of equal length: {error}"
        if what == "points" and (column := _first_text_column(given)) is not None:
            message = (
                f"The points must be real numbers, and the column {column!r} holds something else. "
                "kmeans_ui.show(table, k) and kmeans_core.segment(table, k) choose and prepare "
                "a table's columns for you."
            )
        raise InputError("not_numbers", message, what=what) from error


def _column_names(table: Any) -> tuple[str, ...] | None:
    """A DataFrame is known by its attributes, since importing pandas takes long."""
    is_frame = hasattr(table, "columns") and hasattr(table, "dtypes")
    return tuple(map(str, table.columns)) if is_frame else None


def _first_text_column(table: Any) -> str | None:
    if _column_names(table) and hasattr(table, "items"):
        for name, column in table.items():
            try:
                as_floats(column, "column")
            except InputError:
                return str(name)
    return None


def _scan(values: Floats, source: Floats | None) -> float:
    """The largest size, on threads. Fills `values` from `source` on the way, block by block."""
    rows = len(values) if source is None else 1 + CACHED_NUMBERS // values.shape[1]
    largest, found = backend_for(values.size).largest, []

    def scan(start: int, stop: int) -> None:
        for first in range(start, stop, rows):
            span = slice(first, min(first + rows, stop))
            if source is not None:
                values[span] = source[span]
            found.append(largest(values[span]))

    share(scan, len(values), values.size // 4)
    return math.nan if any(map(math.isnan, found)) else max(found)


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
