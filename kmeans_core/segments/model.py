"""All that is needed to label rows, and the labelling itself."""

import re
from dataclasses import dataclass
from hashlib import sha256

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray
from scipy.spatial.distance import cdist

from kmeans_core.checks import Floats, Integers
from kmeans_core.distances import nearest
from kmeans_core.errors import InputError
from kmeans_core.metrics import rows_by_cluster
from kmeans_core.points import LARGEST
from kmeans_core.segments.frames import Source, frame_of, match_columns, numbers_of
from kmeans_core.segments.points import Flags, Transform, take_rows, usable_rows

LONGEST_NAME = 80
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")
_BORDER = 0.2  # the middle share of the way between two centroids, in which rows are borderline
_REACH, _REACH_QUANTILE, _OWN_REACH_ROWS = 1.5, 0.95, 20
_BLOCK_CELLS = 1 << 17


@dataclass(frozen=True, eq=False)
class Assignment:
    """The arrays have an entry for each of the rows at the positions `kept`."""

    index: pd.Index  # of the whole table
    kept: Integers
    labels: Integers
    distances: Floats  # to the row's centroid, in the clustered space
    borderline: Flags
    far: Flags  # from every segment
    filled: Flags

    def series(self) -> "pd.Series[int]":
        return pd.Series(self._spread(self.labels, "Int64"), self.index, name="cluster")

    def frame(self, names: tuple[str, ...]) -> pd.DataFrame:
        codes = np.full(len(self.index), -1)
        codes[self.kept] = self.labels
        columns = {
            "cluster": self._spread(self.labels, "Int64"),
            "segment": pd.Categorical.from_codes(codes, pd.Index(shown_names(names))),
            "distance": self._spread(self.distances, "float64"),
            "borderline": self._spread(self.borderline, "boolean"),
            "far": self._spread(self.far, "boolean"),
            "filled": self._spread(self.filled, "boolean"),
        }
        return pd.DataFrame(columns, self.index)

    def _spread(self, values: Integers | Floats | Flags, dtype: str) -> ExtensionArray:
        places = np.full(len(self.index), -1)
        places[self.kept] = np.arange(len(self.kept))
        array: ExtensionArray = pd.Series(values, dtype=dtype).array
        return array.take(places, allow_fill=True)


@dataclass(frozen=True)
class SetAside:
    """Rows that get no cluster, in the one table whose figures have this digest."""

    digest: str
    positions: tuple[int, ...]

    def among(self, values: Floats) -> list[int]:
        is_same = self.digest == digest_of(values)
        return [at for at in self.positions if at < len(values)] if is_same else []


@dataclass(frozen=True, eq=False)
class Model:
    transform: Transform
    centroids: Floats  # (k, d), in the clustered space
    reach: Floats  # (k,): beyond this distance, a row is far from the segment
    set_aside: SetAside | None

    def assign(self, table: Source) -> Assignment:
        frame, transform = frame_of(table), self.transform
        values = numbers_of(frame, match_columns(frame, transform.columns))
        aside = self.set_aside.among(values) if self.set_aside else []
        kept, filled = usable_rows(np.isnan(values), transform.fills is not None, aside)
        # One absurd cell makes its row far, and does not stop the others from being labelled.
        points = transform.points_of(take_rows(values, kept)).clip(-LARGEST, LARGEST, order="C")
        labels = nearest(points, self.centroids)[0] if len(kept) else kept
        marks = self.measure(points, labels)
        return Assignment(frame.index, kept, labels, *marks, filled)

    def measure(self, points: Floats, labels: Integers) -> tuple[Floats, Flags, Flags]:
        """Each row's distance, whether it is borderline, and whether it is far."""
        distances, (borderline, far) = np.empty(len(points)), np.empty((2, len(points)), dtype=bool)
        # Two squared distances differ by this much at the edge of the border between them.
        margins = _BORDER * cdist(self.centroids, self.centroids, "sqeuclidean")
        step = 1 + _BLOCK_CELLS // len(self.centroids)
        for start in range(0, len(points), step):
            rows = slice(start, start + step)
            squares = cdist(self.centroids, points[rows], "sqeuclidean")
            own = squares[labels[rows], np.arange(squares.shape[1])]
            distances[rows] = np.sqrt(own)
            borderline[rows] = (squares - own < margins[:, labels[rows]]).any(axis=0)
            far[rows] = (np.sqrt(squares) > self.reach[:, None]).all(axis=0)
        return distances, borderline & ~far, far


def reach_of(distances: Floats, labels: Integers, k: int) -> Floats:
    """Well beyond most of a segment's rows. A small segment reaches at least as far as is usual."""
    usual = float(np.quantile(distances, _REACH_QUANTILE))
    reach = [
        max(
            float(np.quantile(distances[rows], _REACH_QUANTILE)),
            usual * (len(rows) < _OWN_REACH_ROWS),
        )
        for rows in rows_by_cluster(labels, k)
    ]
    return np.multiply(_REACH, reach)


def digest_of(values: Floats) -> str:
    return sha256(np.ascontiguousarray(values.T, "<f8").data).hexdigest()


def shown_names(names: tuple[str, ...]) -> list[str]:
    """A segment without a name goes by its number."""
    return [name or str(number) for number, name in enumerate(names)]


def check_names(names: tuple[object, ...]) -> tuple[str, ...]:
    """The names with single spaces between their words."""
    tidy = tuple(" ".join(name.split()) if isinstance(name, str) else "\0" for name in names)
    if any(len(name) > LONGEST_NAME or _UNWRITABLE.search(name) for name in tidy):
        message = f"A segment's name must be plain text of at most {LONGEST_NAME} characters."
        raise InputError("bad_segment_name", message, limit=LONGEST_NAME)
    if len(repeats := (shown := pd.Index(shown_names(tidy)))[shown.duplicated()]):
        message = f"Two segments would be called {repeats[0]!r}. Give each its own name."
        raise InputError("same_segment_name", message, name=repeats[0])
    return tidy
