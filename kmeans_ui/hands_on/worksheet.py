"""A small run written out line by line, as a student would on paper."""

from collections.abc import Iterator

import streamlit as st

from kmeans_core.trace import Step, Trace
from kmeans_ui.dataset import Dataset
from kmeans_ui.figures import show_table
from kmeans_ui.hands_on.checking import listed, squared_distances
from kmeans_ui.texts import number, text

MOST_POINTS = 50
_MOST_STEPS = 41

Line = tuple[str, str, str]


def show_worksheet(data: Dataset, trace: Trace) -> None:
    title = text("hands_on.all_steps")
    with st.expander(title):
        if data.standardised:
            st.caption(text("hands_on.standardised"))
        head = [text(f"hands_on.{name}") for name in ("step", "what", "working", "result")]
        show_table(head, worksheet(data, trace), title)
        if len(trace.steps) > _MOST_STEPS:
            st.caption(text("hands_on.cut_short", count=_MOST_STEPS))


def worksheet(data: Dataset, trace: Trace) -> Iterator[tuple[str, ...]]:
    for index in range(min(len(trace.steps), _MOST_STEPS)):
        step = trace.steps[index]
        lines = list((_assignments if step.phase == "assign" else _centroids)(data, step))
        if step.inertia is not None:
            lines.append(("L", text("hands_on.sum_of_squares"), number(step.inertia, 6)))
        for position, line in enumerate(lines):
            yield (f"{index} · {text(f'player.phase_{step.phase}')}" * (position == 0), *line)


def _assignments(data: Dataset, step: Step) -> Iterator[Line]:
    assert step.labels is not None
    for row, point in enumerate(data.points):
        squared, _ = squared_distances(point, step.centroids)
        values = ",  ".join(f"μ{k}: {number(value, 6)}" for k, value in enumerate(squared.tolist()))
        yield (
            text("hands_on.point", row=data.row_number(row), position=f"({listed(point)})"),
            text("hands_on.squared_distances", values=values),
            text("hands_on.joins", cluster=step.labels[row]),
        )


def _centroids(data: Dataset, step: Step) -> Iterator[Line]:
    for cluster, centroid in enumerate(step.centroids):
        working = ""
        if step.labels is not None:
            members = data.points[step.labels == cluster]
            terms = " + ".join(f"({listed(member)})" for member in members)
            mean = f"[{terms}] / {len(members)} = ({listed(members.sum(axis=0))}) / {len(members)}"
            working = mean if len(members) else text("hands_on.no_mean")
        yield text("hands_on.centroid", cluster=cluster), working, f"({listed(centroid)})"
