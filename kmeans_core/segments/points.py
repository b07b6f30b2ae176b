"""From a table and a preparation to the points that are clustered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from kmeans_core.checks import Floats, Integers, frozen
from kmeans_core.data.columns import no_complete_rows, no_features, not_a_number_column
from kmeans_core.data.preparing import standardise
from kmeans_core.errors import InputError
from kmeans_core.segments.frames import Source, frame_of, numbers_of, require_columns
from kmeans_core.segments.logarithm import antilogarithm, logarithm, unit_of
from kmeans_core.segments.preparation import Preparation

Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Transform:
    """What was fitted on the table: fill a gap, take the logarithm, subtract, divide."""

    columns: tuple[str, ...]
    fills: Floats | None  # the medians, in own units; None if a gap drops its row
    log_units: tuple[float | None, ...]  # None for a column without a logarithm
    offset: Floats
    scale: Floats

    @property
    def logged(self) -> tuple[str, ...]:
        return tuple(name for name, unit in zip(self.columns, self.log_units, strict=True) if unit)

    def from_original(self, values: Floats) -> Floats:
        return self._in_place(np.array(values, dtype=np.float64))

    def _in_place(self, points: Floats) -> Floats:
        with np.errstate(over="ignore"):
            for column, unit in enumerate(self.log_units):
                if unit:
                    points[..., column] = logarithm(points[..., column], unit)
            points -= self.offset
            points /= self.scale
        return points

    def to_original(self, points: Floats) -> Floats:
        values = points * self.scale + self.offset
        for column, unit in enumerate(self.log_units):
            if unit:
                values[..., column] = antilogarithm(values[..., column], unit)
        return values

    def points_of(self, values: Floats) -> Floats:
        """As from_original(), for rows that may have gaps."""
        points = np.array(values, dtype=np.float64)
        if self.fills is not None:
            np.copyto(points, self.fills, where=np.isnan(points))
        return self._in_place(points)


@dataclass(frozen=True, eq=False)
class Prepared:
    preparation: Preparation
    transform: Transform
    points: Floats  # (kept rows, clustered columns), read-only
    kept: Integers  # positions in the table
    filled: Flags  # for each kept row, whether a gap was filled
    dropped: Integers  # positions of the rows with too few figures, without those set aside

    def from_original(self, values: Floats) -> Floats:
        return self.transform.from_original(values)

    def to_original(self, points: Floats) -> Floats:
        return self.transform.to_original(points)


def prepare(table: Source, preparation: Preparation) -> Prepared:
    """Rows that are set aside or dropped have no say in the medians or the scales."""
    frame, columns, aside = frame_of(table), preparation.clustered, preparation.set_aside
    if not columns:
        raise no_features()
    require_columns(frame, (*preparation.columns, *preparation.logged))
    if aside and aside[-1] >= len(frame):
        message = f"There is no row at position {aside[-1]}: the table has {len(frame)} rows."
        raise InputError("no_such_row", message, position=aside[-1], rows=len(frame))
    if len(aside) == len(frame):
        raise InputError("no_rows", "There are no rows to cluster: none is left in the table.")

    values = numbers_of(frame, columns)
    gaps = np.isnan(values)
    kept, filled = usable_rows(gaps, preparation.fill_gaps, aside)
    if not len(kept):
        raise no_complete_rows(columns, np.delete(gaps, list(aside), axis=0))
    values = take_rows(values, kept)
    transform = _fit(values, preparation)
    dropped = np.delete(np.arange(len(frame)), np.append(kept, np.array(aside, dtype=np.intp)))
    points = frozen(transform.points_of(values).copy(order="C"))
    return Prepared(preparation, transform, points, kept, filled, dropped)


def usable_rows(gaps: Flags, fill_gaps: bool, set_aside: Sequence[int]) -> tuple[Integers, Flags]:
    """The rows that have enough figures, and which of those have a gap to fill."""
    counts = gaps.sum(axis=1)
    usable = counts <= (gaps.shape[1] // 2 if fill_gaps else 0)
    usable[list(set_aside)] = False
    return np.flatnonzero(usable), counts[usable] > 0


def take_rows(values: Floats, rows: Integers) -> Floats:
    """values[rows] for ascending rows, with each column still in one piece of memory."""
    return values if len(rows) == len(values) else values.T.take(rows, axis=1).T


def _fit(values: Floats, preparation: Preparation) -> Transform:
    columns, medians, units = preparation.clustered, [], []
    for name, column in zip(columns, values.T, strict=True):
        if not len(present := column[~np.isnan(column)]):
            raise not_a_number_column(name)
        medians.append(np.median(present))
        units.append(unit_of(present) if name in preparation.logged else None)
    fills, d = np.array(medians) if preparation.fill_gaps else None, len(columns)
    unscaled = Transform(columns, fills, tuple(units), np.zeros(d), np.ones(d))
    if not preparation.standardise:
        return unscaled
    scaled = standardise(unscaled.points_of(values))
    return replace(unscaled, offset=scaled.offset, scale=scaled.scale)
