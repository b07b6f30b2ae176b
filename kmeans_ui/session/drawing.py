"""Drawn data: strokes of a spray brush and an eraser, laid over other points."""

from dataclasses import dataclass

import numpy as np

from kmeans_core.data.generators import Sample
from kmeans_ui.session.coordinates import Rows, for_address, parse_rows
from kmeans_ui.session.parsers import BadValueError

MOST_POINTS_UNDER_A_DRAWING = 20_000
MOST_MARKS = 20_000


@dataclass(frozen=True)
class Stroke:
    """Sprayed points (x, y), or the circles (x, y, radius) that an eraser passed over."""

    marks: Rows

    @property
    def erases(self) -> bool:
        return len(self.marks[0]) == 3


def parse_strokes(value: str) -> tuple[Stroke, ...]:
    parts = (parse_rows(part, MOST_MARKS) for part in value.split("s"))
    strokes = tuple(Stroke(marks) for marks in parts if marks)
    if any(len(stroke.marks[0]) not in (2, 3) for stroke in strokes):
        raise BadValueError("address.drawing")
    if sum(len(stroke.marks) for stroke in strokes) > MOST_MARKS:
        raise BadValueError("address.too_many_rows", limit=MOST_MARKS)
    return strokes


def show_strokes(strokes: tuple[Stroke, ...]) -> str:
    return "s".join(for_address(stroke.marks) for stroke in strokes)


def draw_over(base: Sample, strokes: tuple[Stroke, ...]) -> Sample:
    """The result has no true labels, since sprayed points belong to no group."""
    points = base.points
    for stroke in strokes:
        if stroke.erases:
            kept = np.ones(len(points), dtype=bool)
            for x, y, radius in stroke.marks:
                kept &= (points[:, 0] - x) ** 2 + (points[:, 1] - y) ** 2 > radius * radius
            points = points[kept]
        else:
            points = np.concatenate([points, stroke.marks])
    return Sample(points, None, base.columns)
