"""The flat picture of a data set: which two coordinates are drawn, and for which rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kmeans_core.checks import Floats
from kmeans_core.data.preparing import Projection, principal_components
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.texts import Texts, percent

MOST_DRAWN = 1_000_000
_PIXELS_DRAWN = 2_500
_FAITHFUL = 0.99  # a share of the variance at which a projection hardly distorts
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

    def place_covariances(self, covariances: Floats) -> Floats:
        """Those of the drawn coordinates, (k, 2, 2), for covariances of shape (k, d, d)."""
        identity = np.eye(covariances.shape[1])
        axes = self.projection.axes if self.projection else self.place(identity)
        return axes.T @ covariances @ axes


def axis_names(data: Dataset, view: View, text: Texts) -> list[str]:
    if view.projection:
        return [text("view.component", number=number) for number in (1, 2)]
    names = [data.term(data.columns[column], text) for column in view.columns]
    names = [text("view.logged", name=name) if name in data.logged else name for name in names]
    return [text("view.standardised", name=name) for name in names] if data.standardised else names


def view_notes(data: Dataset, view: View, text: Texts) -> list[str]:
    """What a reader must know so as not to be misled by the picture."""
    n, d = data.points.shape
    notes = []
    if data.photo:
        return [text("view.colours", count=len(view.x))]
    if view.projection:
        share = view.projection.share
        wording = "view.faithful" if share >= _FAITHFUL else "view.projected"
        notes.append(text(wording, count=d, percent=percent(share)))
    elif d != 2:
        notes.append(text("view.one_column" if d == 1 else "view.pair", count=d))
    if view.rows is not None:
        notes.append(text("view.sampled", drawn=len(view.rows), count=n))
        notes += [text("view.sampled_labels")] * (data.truth is not None)
    return notes


def flat_view(
    data: Dataset,
    columns: tuple[int, ...],
    report: Callable[[float], None] = lambda _: None,
    most_drawn: int | None = None,
) -> View:
    """The view of these columns or, with none, of two principal components."""
    random = np.random.default_rng(0)
    n = len(data.points)
    projection = None if columns else principal_components(data.points, report)
    most = _PIXELS_DRAWN if data.photo else most_drawn or MOST_DRAWN
    rows = np.sort(random.choice(n, most, replace=False)) if n > most else None
    flat = _flatten(data.points, columns, projection)[slice(None) if rows is None else rows].T
    if len(columns) == 1 and n > 30:  # few enough points are clearer on one line
        flat[1] = random.uniform(-0.06, 0.06, flat.shape[1]) * np.ptp(flat[0])
    corners = np.array([(axis.min(), axis.max()) for axis in flat]).T if n else _EMPTY_CANVAS
    # The median, unlike the mean, stays among the points when one lies far away.
    origin = np.median(flat[:, :: flat.shape[1] // 1000 + 1], axis=1) if n else corners[0]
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
