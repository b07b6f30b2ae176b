"""The flat picture of a data set: which two coordinates are drawn, and for which rows."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from kmeans_core.data.preparing import Floats, Projection, principal_components
from kmeans_ui.dataset import Dataset
from kmeans_ui.settings import X_AXIS, Y_AXIS
from kmeans_ui.texts import text
from kmeans_ui.work import Report, cached, compute

MOST_DRAWN = 1_000_000
_NOTICEABLE_SECONDS = 0.3
_EMPTY_CANVAS = np.array([[0.0, 0.0], [10.0, 10.0]])


@dataclass(frozen=True)
class View:
    key: str
    columns: tuple[int, ...]  # those drawn, if there is no projection
    projection: Projection | None
    rows: NDArray[np.intp] | None  # those drawn, if not all
    # A drawn point is at origin + unit * (x, y), so that float32 keeps the digits that differ.
    origin: Floats
    unit: float
    x: NDArray[np.float32]
    y: NDArray[np.float32]
    corners: Floats  # (2, 2): lowest and highest

    def place(self, positions: Floats) -> Floats:
        """Where positions of shape (m, d) are drawn, shape (m, 2)."""
        return _flatten(positions, self.columns, self.projection)


def view_of(data: Dataset) -> View:
    """The view that the visitor's settings ask for."""
    d = len(data.columns)
    columns = tuple(range(d))
    if d > 2:
        chosen = (X_AXIS.get() - 1, Y_AXIS.get() - 1)
        columns = chosen if 0 <= min(chosen) <= max(chosen) < d else ()
    key = ("view", data.key, columns)
    seconds = 0 if columns else (data.points.size * (300 + d) + 10 * d**3) * 2e-11
    if seconds < _NOTICEABLE_SECONDS:
        return cached(key, lambda: _build(data, columns, lambda _: None))
    return compute(key, partial(_build, data, columns), text("view.projecting"), seconds)


def axis_names(data: Dataset, view: View) -> list[str]:
    if view.projection:
        return [text("view.component", number=number) for number in (1, 2)]
    names = [data.columns[column] for column in view.columns]
    return [text("view.standardised", name=name) for name in names] if data.standardised else names


def view_notes(data: Dataset, view: View) -> list[str]:
    """What a reader must know so as not to be misled by the picture."""
    n, d = data.points.shape
    notes = []
    if view.projection:
        notes.append(text("view.projected", count=d, percent=round(100 * view.projection.share)))
    elif d != 2:
        notes.append(text("view.one_column" if d == 1 else "view.pair", count=d))
    if view.rows is not None:
        notes.append(text("view.sampled", drawn=len(view.rows), count=n))
    return notes


def _build(data: Dataset, columns: tuple[int, ...], report: Report) -> View:
    random = np.random.default_rng(0)
    n = len(data.points)
    projection = None if columns else principal_components(data.points, report)
    rows = np.sort(random.choice(n, MOST_DRAWN, replace=False)) if n > MOST_DRAWN else None
    flat = _flatten(data.points, columns, projection)[slice(None) if rows is None else rows].T
    if len(columns) == 1 and n > 30:  # few enough points are clearer on one line
        flat[1] = random.uniform(-0.06, 0.06, flat.shape[1]) * np.ptp(flat[0])
    corners = np.array([(axis.min(), axis.max()) for axis in flat]).T if n else _EMPTY_CANVAS
    # The median, unlike the mean, stays among the points when one lies far away.
    origin = np.median(flat[:, :: n // 1000 + 1], axis=1) if n else corners[0]
    unit = float(np.abs(corners - origin).max()) or 1.0
    x, y = (((axis - at) / unit).astype(np.float32) for axis, at in zip(flat, origin, strict=True))
    return View(f"{data.key}{columns}", columns, projection, rows, origin, unit, x, y, corners)


def _flatten(positions: Floats, columns: tuple[int, ...], projection: Projection | None) -> Floats:
    if projection:
        return projection.apply(positions)
    flat = positions[:, [columns[0], columns[-1]]]
    if len(columns) == 1:
        flat[:, 1] = 0
    return flat
