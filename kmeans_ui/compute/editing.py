"""The changes of settings that must look at the data."""

import math
from typing import Any

import numpy as np

from kmeans_core import nearest
from kmeans_core.checks import Floats
from kmeans_ui.compute.runs import search_task
from kmeans_ui.compute.sources import data_if_any, data_of
from kmeans_ui.compute.store import STORE
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.narration import PLACED
from kmeans_ui.session import changes
from kmeans_ui.session.address import bad_value, unpacked
from kmeans_ui.session.coordinates import Rows, for_address, parse_rows
from kmeans_ui.session.drawing import MOST_MARKS, Stroke
from kmeans_ui.session.parsers import BadValueError
from kmeans_ui.session.settings import MOST_CLUSTERS, SCREENS, Settings


def choose_k(s: Settings, k: int) -> Settings:
    """Placed centroids stay: K adds to them or takes the last away."""
    data = data_if_any(s)
    if s.chosen.get("start") and data and len(data.points):
        return changes.place_start(s, _resized(s.start, k, data))
    return changes.forget_start(s).but(k=k)


def choose_init(s: Settings, name: str) -> Settings:
    if name != PLACED:
        return changes.choose_start(s, name, s.seed)
    data = data_of(s)
    return changes.place_start(s, _resized((), s.k, data)) if len(data.points) else s


def type_start(s: Settings, rows: Rows) -> Settings:
    if data := data_if_any(s):
        rows = changes.one_a_line(rows) if len(rows) == len(data.columns) == 1 else rows
        _check_start(rows, data)
    return changes.place_start(s, rows) if rows else changes.forget_start(s)


def apply_action(s: Settings, action: dict[str, Any]) -> Settings:
    """What a gesture in the player does."""
    match action["type"]:
        case "place" if s.page in SCREENS:
            return changes.drop_in_lesson(s, parse_rows(for_address(action["places"])))
        case "place":
            data = data_of(s)
            centroids = np.array(action["places"], dtype=np.float64)[:, : len(data.columns)]
            return changes.place_start(s, _readable(centroids, data))
        case "stroke":
            marks = parse_rows(for_address(action["marks"]), MOST_MARKS)
            if sum(len(stroke.marks) for stroke in s.draw) + len(marks) > MOST_MARKS:
                raise BadValueError("hands_on.too_many_marks")
            return s.but(draw=(*s.draw, Stroke(marks)))
        case "new_start":
            return changes.new_start(s).but(step="last")
        case "best":
            data = data_of(s)
            if best := STORE.get(search_task(s, data).key):
                return changes.place_start(s, _readable(best.centroids, data)).but(step="last")
        case "open":
            return changes.end_detour(s).but(**unpacked(action["settings"]).chosen)
    return s


def fit_to_data(s: Settings) -> tuple[Settings, list[str]]:
    """Drop a link's start and axes if the data has other columns, and say so."""
    data = data_if_any(s) if s.chosen.keys() & {"start", "x", "y"} else None
    if data is None:
        return s, []
    faults, d = {}, len(data.columns)
    try:
        _check_start(s.start, data)
    except BadValueError as error:
        faults["start"] = error
    for axis in ("x", "y"):
        if getattr(s, axis) > d > 2:
            faults[axis] = BadValueError("address.whole", low=1, high=d)
    notices = [bad_value(s.text, name, s.as_text[name], error) for name, error in faults.items()]
    return s.but(**dict.fromkeys(faults)) if faults else s, notices


def _check_start(rows: Rows, data: Dataset) -> None:
    if len(rows) > MOST_CLUSTERS:
        raise BadValueError("address.too_many_rows", limit=MOST_CLUSTERS)
    if rows and len(rows[0]) != len(data.columns):
        raise BadValueError("address.start_columns", wanted=len(data.columns), found=len(rows[0]))


def _readable(centroids: Floats, data: Dataset) -> Rows:
    """In the data's own units, rounded to few enough digits to edit, or exactly on a point."""
    # The median gap between rows stays small beside one far outlier, as the range would not.
    sample = data.scaled.to_original(data.points[:: len(data.points) // 1000 + 1])
    gaps = np.abs(np.diff(sample, axis=0))
    reach = np.median(gaps, axis=0) if len(gaps) else np.zeros(gaps.shape[1])
    places = [5 - math.floor(math.log10(size)) if size else None for size in reach.tolist()]

    def readable(row: Floats) -> tuple[float, ...]:
        # The browser snaps to a point, but knows only its first digits.
        offsets = np.abs(sample - row).max(axis=1)
        if len(sample) and offsets.min() <= 1e-6 * reach.max():
            return tuple(sample[offsets.argmin()].tolist())
        rounded = zip(row.tolist(), places, strict=True)
        return tuple(value if at is None else round(value, at) for value, at in rounded)

    return tuple(map(readable, data.scaled.to_original(centroids)))


def _resized(start: Rows, k: int, data: Dataset) -> Rows:
    """The first `k` of these centroids. Any more go on the rows that are farthest from the rest."""
    start = start or _readable(data.points[:1], data)
    sample = data.points[:: data.points.size // 100_000 + 1]
    while len(start) < k:
        _, squared = nearest(sample, data.scaled.from_original(np.array(start)))
        start += _readable(sample[[squared.argmax()]], data)
    return start[:k]
