"""Segments of the current data, and the names that the visitor has given them."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from kmeans_core.checks import Floats, Integers
from kmeans_core.data.generators import classic
from kmeans_core.data.records import Table
from kmeans_core.errors import InputError
from kmeans_core.segments import Preparation, Prepared, Segments, prepare, segment, segments_from
from kmeans_core.segments.finding import SEARCHED_ROWS
from kmeans_ui.compute.jobs import Report, Task
from kmeans_ui.compute.own_data import OwnData
from kmeans_ui.compute.runs import search_task
from kmeans_ui.compute.tabs import upload_of
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import Name

LABEL = "label"
# A name follows a segment that keeps this share of some of its rows, and about its size.
_SOME_ROWS, _SAME = 40, 0.85
_MOST_NAMES = 200


@dataclass(frozen=True)
class Found:
    data: Dataset
    segments: Segments

    @property
    def labels(self) -> Integers:
        """For each of the data's points."""
        return self.segments.fit.assignment.labels

    @property
    def nbytes(self) -> int:
        return 30 * len(self.labels) + 200 * self.segments.model.centroids.size


def segments_task(s: Settings, data: Dataset, centroids: Floats | None = None) -> Task[Found]:
    """The best segments found, or those around these centroids."""

    def work(report: Report) -> Found:
        table, prepared = _prepared(s, data)
        if centroids is None:
            return Found(data, segment(table, s.k, prepared, progress=report))
        return Found(data, segments_from(table, prepared, centroids, progress=report))

    n, d = data.points.shape
    seconds = 0.3 + 2e-7 * n * d + 1e-5 * s.k * d**1.5
    if centroids is None:
        seconds += search_task(s, data).seconds * min(1, SEARCHED_ROWS / max(n, 1))
    key = (data.key, "segments", s.k if centroids is None else centroids.tobytes())
    return Task(key, work, s.text("results.working"), seconds)


def frame_of(s: Settings, data: Dataset) -> pd.DataFrame:
    """Data that came with the app, as a table in its own units."""
    # Undoing the scaling would not give back the last digits.
    points = classic(s.data).points if data.standardised else data.points
    frame = pd.DataFrame(points, columns=list(data.columns))
    if data.truth is not None:
        frame[LABEL] = pd.Categorical.from_codes(data.truth, pd.Index(data.classes))
    return frame


def _prepared(s: Settings, data: Dataset) -> tuple[Table | pd.DataFrame, Prepared]:
    if isinstance(data, OwnData):
        return upload_of(s).table, data.prepared
    if not len(data.points):
        raise InputError("no_rows", "There are no rows to cluster.")
    frame, label = frame_of(s, data), None if data.truth is None else LABEL
    return frame, prepare(
        frame, Preparation(data.columns, label=label, standardise=data.standardised)
    )


def with_names(s: Settings, found: Found) -> Found:
    """The latest name that fits each segment."""
    segments, numbers = found.segments, _row_numbers(found.data)
    for name in reversed([name for name in s.names if name.origin == _origin(s, found.data)]):
        places = np.searchsorted(numbers, name.some_rows).clip(max=len(numbers) - 1)
        votes = np.bincount(found.labels[places[numbers[places] == name.some_rows]], minlength=1)
        segment = int(votes.argmax())
        is_same = votes[segment] >= _SAME * len(name.some_rows)
        if is_same and _SAME <= name.size / segments.sizes[segment] <= 1 / _SAME:
            with suppress(InputError):  # another segment has that name
                segments = segments.renamed({segment: segments.names[segment] or name.name})
    return replace(found, segments=segments)


def name_of(s: Settings, found: Found, segment: int) -> Name:
    rows = _row_numbers(found.data)[found.labels == segment]
    some = rows[np.linspace(0, len(rows) - 1, min(len(rows), _SOME_ROWS)).astype(int)]
    name = found.segments.names[segment]
    return Name(name, _origin(s, found.data), len(rows), tuple(some.tolist()))


def rename(s: Settings, old: Name, new: str) -> Settings:
    others = [name for name in s.names if name[:2] != old[:2] and name[1:] != old[1:]]
    return s.but(names=(*others, *[old._replace(name=new)] * bool(new))[-_MOST_NAMES:])


def _origin(s: Settings, data: Dataset) -> str:
    return upload_of(s).origin if isinstance(data, OwnData) else data.key


def _row_numbers(data: Dataset) -> Integers:
    return np.arange(1, len(data.points) + 1) if data.row_numbers is None else data.row_numbers
