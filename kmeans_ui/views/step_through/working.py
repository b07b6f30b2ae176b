"""The arithmetic of a small run in words, for the table of all steps and for the answer key."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kmeans_core import exact
from kmeans_core.lloyd import squared_distances
from kmeans_core.trace import Step, Trace
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session.coordinates import for_typing
from kmeans_ui.session.settings import Settings
from kmeans_ui.texts import number
from kmeans_ui.views.step_through.checking import listed

# Up to these, typed points are worked in fractions, and their tables fit across a page.
MOST_POINTS, MOST_COLUMNS, MOST_CLUSTERS = 50, 6, 6
_LARGEST_DENOMINATOR = MOST_POINTS**2  # that of a squared distance to a mean

Numbers = NDArray[Any]  # of fractions or of floats


class Assignment(NamedTuple):
    point: str
    squared: list[str]  # to each centroid
    distances: list[str]
    cluster: int
    tie: str  # how it was settled, if there was one


class Mean(NamedTuple):
    centroid: str
    working: str
    position: str


class WorkedStep(NamedTuple):
    step: Step
    assignments: list[Assignment]  # at an assign
    means: list[Mean]  # at the start and at an update
    score: str


class Working:
    def __init__(self, s: Settings, data: Dataset, trace: Trace) -> None:
        self._trace, self._text = trace, s.text
        self._nothing = "—" if s.on_empty == "drop" else "NaN"
        self._is_exact = bool(s.named_points.rows) and fits_a_page(trace)
        self._is_whole = self._is_exact and not (data.points % 1).any()
        self._points: Numbers = exact.as_fractions(data.points) if self._is_exact else data.points
        rows = range(len(data.points))
        self._own_names = [data.row_name(row) for row in rows]
        self.names = [
            data.row_name(row) or s.text("player.hover_row", row=data.row_number(row))
            for row in rows
        ]
        self.places = [self._given(point) for point in data.points]

    def steps(self) -> Iterator[WorkedStep]:
        trace = self._trace
        history = exact.centroid_history(trace) if self._is_exact else trace.centroid_history
        measure: Any = exact.squared_distances if self._is_exact else squared_distances
        for step, centroids in zip(trace.steps, history, strict=True):
            if step.phase == "init":
                yield WorkedStep(step, [], self._means(step, centroids), self._score(step.inertia))
                continue
            assert step.labels is not None
            squared, labels = measure(self._points, centroids), step.labels.tolist()
            score = self._score(squared[np.arange(len(labels)), labels].sum())
            if step.phase == "assign":
                lines = map(self._assignment, range(len(labels)), squared, labels)
                yield WorkedStep(step, list(lines), [], score)
            else:
                yield WorkedStep(step, [], self._means(step, centroids), score)

    def _assignment(self, row: int, squared: Numbers, cluster: int) -> Assignment:
        return Assignment(
            f"{self.names[row]} {self.places[row]}",
            [self._value(value) for value in squared],
            [self._decimal(math.sqrt(value)) for value in squared],
            cluster,
            self._tie(self.names[row], squared, cluster),
        )

    def _tie(self, name: str, squared: Numbers, cluster: int) -> str:
        if not isinstance(squared[cluster], Fraction):
            return ""
        least = min(value for value in squared if isinstance(value, Fraction))
        nearest = [k for k, value in enumerate(squared) if value == least]
        if nearest == [cluster]:
            return ""
        # The engine works in floats, whose last bit can settle a tie against the rule.
        outcome = "tie" if cluster == nearest[0] else "rounded_tie" if nearest[1:] else "rounded"
        return self._text(
            f"hands_on.{outcome}",
            name=name,
            centroids=", ".join(f"μ{k}" for k in nearest),
            first=nearest[0],
            cluster=cluster,
        )

    def _means(self, step: Step, centroids: Numbers) -> list[Mean]:
        means = []
        for cluster, centroid in enumerate(centroids):
            name = self._text("hands_on.centroid", cluster=cluster)
            if step.labels is None:
                means.append(Mean(name, "", self._given(step.centroids[cluster])))
            else:
                rows = np.flatnonzero(step.labels == cluster).tolist()
                means.append(Mean(name, self._sum(rows), self._position(centroid)))
        return means

    def _sum(self, rows: list[int]) -> str:
        if not rows:
            return self._text("hands_on.no_mean")
        terms = " + ".join(self._own_names[row] + self.places[row] for row in rows)
        total = self._given(self._points[rows].sum(axis=0).astype(np.float64))
        return f"[{terms}] / {len(rows)} = {total} / {len(rows)}"

    def _given(self, point: Numbers) -> str:
        """Typed numbers keep every digit."""
        return f"({for_typing((tuple(point),)) if self._is_exact else listed(point)})"

    def _position(self, centroid: Numbers) -> str:
        if not self._is_exact:
            return f"({listed(centroid)})"
        return self._beside(list(centroid), "({})")

    def _score(self, value: Fraction | float | None) -> str:
        return "" if value is None else self._value(value)

    def _value(self, value: Fraction | float) -> str:
        return self._beside([value], "{}")

    def _beside(self, values: list[Any], form: str) -> str:
        """Decimals, after their fractions if the points are whole numbers: 7/3 ≈ 2.3333."""
        decimals = [self._decimal(value) for value in values]
        shown = form.format(", ".join(decimals))
        if not self._is_whole or not all(isinstance(value, Fraction) for value in values):
            return shown
        if not 1 < max(value.denominator for value in values) <= _LARGEST_DENOMINATOR:
            return shown
        sign = "=" if list(map(Fraction, decimals)) == values else "≈"
        return f"{form.format(', '.join(map(str, values)))} {sign} {shown}"

    def _decimal(self, value: Fraction | float) -> str:
        """Four decimals, or four digits of a small number. A comma would pass for a coordinate."""
        if math.isnan(value):
            return self._nothing
        if not self._is_exact:
            return number(float(value), 6)
        whole_digits = len(str(abs(int(value))).lstrip("0"))
        return f"{float(value):.{min(whole_digits + 4, 15)}g}"


def fits_a_page(trace: Trace) -> bool:
    n, d = trace.points.shape
    return bool(n <= MOST_POINTS and d <= MOST_COLUMNS and trace.k <= MOST_CLUSTERS)
