"""Part 1: a cluster goes empty, and unguarded code falls apart."""

import numpy as np
import streamlit as st

from kmeans_core.checks import Floats
from kmeans_core.lloyd import squared_distances
from kmeans_ui.player import Options, Reel, brief
from kmeans_ui.session import changes
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.figures import show_table
from kmeans_ui.shell.widgets import does
from kmeans_ui.texts import Texts, number
from kmeans_ui.views.empty_clusters.division import Division, divide
from kmeans_ui.views.empty_clusters.examples import (
    Example,
    K,
    N,
    blob_means,
    from_partition,
    from_placed,
)
from kmeans_ui.views.empty_clusters.failures import first_empty_step
from kmeans_ui.views.lesson import Screen, play, retold, show_task

_FAR_AWAY = (25.0, 5.0)
_FIRST_ASSIGN = 1


def show_break(s: Settings) -> str:
    example, text = from_partition("nan"), s.text
    show_task(text("lesson.break.task", count=N, k=K))
    options = Options(side="numbers", focus=crowd_box(example), goal=example.failing_step)
    play(s, example.data, [story_of_the_break(example, text)], options)
    return text("lesson.break.takeaway")


def story_of_the_break(example: Example, text: Texts) -> Reel:
    trace, step, cluster = example.trace, example.failing_step, example.emptied
    mean = trace.points.mean(axis=0, keepdims=True)
    reach = np.sqrt(squared_distances(trace.centroid_history[0], mean).max())
    notes = {
        0: text(
            "lesson.break.crowd",
            reach=np.ceil(10 * reach) / 10,
            nearest=number(np.sqrt(squared_distances(trace.points, mean).min()), 2),
        ),
        step: text("lesson.break.shut_in", cluster=cluster),
        step + 1: text(
            "lesson.break.vanishes",
            cluster=cluster,
            working=" ".join(_working(example, cluster)),
            warning=_division(example).warning,
        ),
        step + 2: text("lesson.break.swallowed", count=N),
    }
    for later in range(step + 3, len(trace.steps) - 1):
        lost = int(np.isnan(trace.centroid_history[later, :, 0]).sum())
        is_update = trace.steps[later].phase == "update"
        notes[later] = text(f"lesson.break.{'spreads' if is_update else 'again'}", count=lost)
    return retold(example.reel(text), notes)


def crowd_box(example: Example) -> tuple[float, float, float, float]:
    start = example.trace.centroid_history[0]
    margin = 0.45 * np.ptp(start, axis=0).max()
    (left, bottom), (right, top) = start.min(axis=0) - margin, start.max(axis=0) + margin
    return float(left), float(right), float(bottom), float(top)


def show_division(s: Settings) -> str:
    example, text = from_partition("nan"), s.text
    step, cluster = example.failing_step, example.emptied
    show_task(text("lesson.division.task", cluster=cluster))
    picture, sums = st.columns([5, 4], gap="medium")
    with picture:
        play(s, example.data, [brief(example.reel(text))], Options(side="none", goal=step + 2))
    with sums:
        head = [text(f"player.{name}") for name in ("centroid", "sum", "count", "mean")]
        names = {cluster: f"{cluster} ({text('player.empty')})"}
        rows = [(names.get(each, each), *_working(example, each)) for each in range(K)]
        name = text("lesson.division.table", step=step + 1)
        st.markdown(f"**{name}**")
        show_table(head, rows, name)
        st.markdown(text("lesson.division.numpy_says"))
        st.code(_division(example).warning, language=None, wrap_lines=True)
        st.markdown(text("lesson.division.explained", cluster=cluster))
    return text("lesson.division.takeaway")


def _division(example: Example) -> Division:
    labels = example.trace.steps[example.failing_step].labels
    assert labels is not None
    return divide(example.trace.points, labels, K)


def _working(example: Example, cluster: int) -> tuple[str, str, str]:
    """A cluster's sum, its count and the mean that the engine made of them."""
    division = _division(example)
    mean = example.trace.centroid_history[example.failing_step + 1, cluster]
    return _pair(division.sums[cluster]), f"÷ {division.counts[cluster]}", f"= {_pair(mean)}"


def _pair(position: Floats) -> str:
    return f"({', '.join(number(value, 4) for value in position)})"


def show_drag(s: Settings) -> str:
    dragged, text = s.dragged, s.text
    example = from_placed(np.array(dragged) if dragged else blob_means())
    with show_task(text("lesson.drag.task")):
        st.button(text("lesson.drag.send_away"), "lesson_send_away", **does(_send_away))
        put_back = does(lambda s: s.but(dragged=None))
        st.button(text("lesson.drag.put_back"), "lesson_put_back", disabled=not dragged, **put_back)
    step = first_empty_step(example.trace)
    if step is not None:
        notes = {step: text("lesson.drag.emptied", cluster=example.emptied)}
    elif dragged:
        notes = {_FIRST_ASSIGN: text("lesson.drag.survived")}
    else:
        notes = {0: text("lesson.drag.healthy")}
    options = Options(side="numbers", movable=True, goal=step)
    play(s, example.data, [retold(example.reel(text), notes)], options)
    return "" if step is None else text("lesson.drag.takeaway")


def _send_away(s: Settings) -> Settings:
    return changes.drop_in_lesson(s, (_FAR_AWAY, *blob_means()[1:].tolist()))


SCREENS = (
    Screen("break", show_break),
    Screen("division", show_division, lambda: from_partition("nan").failing_step),
    Screen("drag", show_drag),
)
