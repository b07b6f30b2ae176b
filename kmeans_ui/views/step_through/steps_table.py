"""The fold under the player that writes a small run out line by line."""

from collections.abc import Iterator
from itertools import islice

import streamlit as st

from kmeans_core.trace import Trace
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.figures import show_table
from kmeans_ui.texts import Texts
from kmeans_ui.views.step_through.working import WorkedStep, Working

_MOST_STEPS = 41


def show_steps_table(s: Settings, data: Dataset, trace: Trace) -> None:
    text, title = s.text, s.text("hands_on.all_steps")
    with st.expander(title):
        if data.is_rescaled:
            st.caption(text("hands_on.standardised"))
        head = [text(f"hands_on.{name}") for name in ("step", "what", "working", "result")]
        steps = islice(Working(s, data, trace).steps(), _MOST_STEPS)
        show_table(head, (row for worked in steps for row in _rows(worked, text)), title)
        if len(trace.steps) > _MOST_STEPS:
            st.caption(text("hands_on.cut_short", count=_MOST_STEPS))


def _rows(worked: WorkedStep, text: Texts) -> Iterator[tuple[str, ...]]:
    lines: list[tuple[str, str, str]] = [*worked.means]
    for each in worked.assignments:
        values = ",  ".join(f"μ{k}: {value}" for k, value in enumerate(each.squared))
        squared = text("hands_on.squared_distances", values=values)
        lines.append(
            (each.point, squared, each.tie or text("hands_on.joins", cluster=each.cluster))
        )
    if worked.score:
        lines.append((text("method.objective"), text("hands_on.sum_of_squares"), worked.score))
    step = f"{worked.step.index} · {text(f'method.{worked.step.phase}.name')}"
    for position, line in enumerate(lines):
        yield (step * (position == 0), *line)
