"""A small run written out line by line, as a student would on paper."""

from collections.abc import Iterator

import numpy as np
import streamlit as st

from kmeans_core.lloyd import squared_distances
from kmeans_core.trace import Step, Trace
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.shell.figures import show_table
from kmeans_ui.texts import Texts, number
from kmeans_ui.views.step_through.checking import listed

MOST_POINTS = 50
_MOST_STEPS = 41

Line = tuple[str, str, str]


def show_worksheet(data: Dataset, trace: Trace, text: Texts) -> None:
    title = text("hands_on.all_steps")
    with st.expander(title):
        if data.is_rescaled:
            st.caption(text("hands_on.standardised"))
        head = [text(f"hands_on.{name}") for name in ("step", "what", "working", "result")]
        show_table(head, worksheet(data, trace, text), title)
        if len(trace.steps) > _MOST_STEPS:
            st.caption(text("hands_on.cut_short", count=_MOST_STEPS))


def worksheet(data: Dataset, trace: Trace, text: Texts) -> Iterator[tuple[str, ...]]:
    for index in range(min(len(trace.steps), _MOST_STEPS)):
        step = trace.steps[index]
        lines = list((_assignments if step.phase == "assign" else _centroids)(data, step, text))
        if step.inertia is not None:
            lines.append(
                (text("method.objective"), text("hands_on.sum_of_squares"), number(step.inertia, 6))
            )
        for position, line in enumerate(lines):
            yield (f"{index} · {text(f'method.{step.phase}.name')}" * (position == 0), *line)


def _assignments(data: Dataset, step: Step, text: Texts) -> Iterator[Line]:
    assert step.labels is not None
    for row, squared in enumerate(squared_distances(data.points, step.centroids)):
        point = data.points[row]
        values = ",  ".join(f"μ{k}: {number(value, 6)}" for k, value in enumerate(squared.tolist()))
        name = data.row_name(row) or text("player.hover_row", row=data.row_number(row))
        yield (
            f"{name} ({listed(point)})",
            text("hands_on.squared_distances", values=values),
            text("hands_on.joins", cluster=step.labels[row]),
        )


def _centroids(data: Dataset, step: Step, text: Texts) -> Iterator[Line]:
    for cluster, centroid in enumerate(step.centroids):
        working = ""
        if step.labels is not None:
            members = data.points[step.labels == cluster]
            names = map(data.row_name, np.flatnonzero(step.labels == cluster).tolist())
            terms = " + ".join(
                f"{name}({listed(at)})" for name, at in zip(names, members, strict=True)
            )
            mean = f"[{terms}] / {len(members)} = ({listed(members.sum(axis=0))}) / {len(members)}"
            working = mean if len(members) else text("hands_on.no_mean")
        yield text("hands_on.centroid", cluster=cluster), working, f"({listed(centroid)})"
