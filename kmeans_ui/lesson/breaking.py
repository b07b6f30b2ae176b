"""Part 1: a cluster goes empty, and unguarded code falls apart."""

import numpy as np
import streamlit as st

from kmeans_core.data.preparing import Floats
from kmeans_ui.address import BadValueError, Setting, address
from kmeans_ui.coordinates import Rows, for_address, parse_rows
from kmeans_ui.figures import show_table
from kmeans_ui.lesson.division import Division, divide
from kmeans_ui.lesson.examples import Example, K, N, blob_means, from_partition, from_placed
from kmeans_ui.lesson.failures import first_empty_step
from kmeans_ui.lesson.stage import Screen, play, retold, show_task
from kmeans_ui.player import Options, Reel, brief
from kmeans_ui.player.component import Action
from kmeans_ui.texts import number, text

_FARTHEST_DRAG = 1_000_000
_FAR_AWAY = (25.0, 5.0)
_FIRST_ASSIGN = 1


def _parse_dragged(value: str) -> Rows:
    rows = parse_rows(value)
    if np.shape(rows) != (K, 2) or np.abs(rows).max() > _FARTHEST_DRAG:
        raise BadValueError("lesson.drag.bad_start", count=K, limit=_FARTHEST_DRAG)
    return rows


DRAGGED: Setting[Rows] = Setting("dragged", (), _parse_dragged, for_address)


def show_break() -> str:
    example = from_partition("nan")
    show_task(text("lesson.break.task", count=N, k=K))
    options = Options(side="numbers", focus=crowd_box(example))
    play("break", example.data, [story_of_the_break(example)], options)
    return text("lesson.break.takeaway")


def story_of_the_break(example: Example) -> Reel:
    trace, step, cluster = example.trace, example.failing_step, example.emptied
    mean = trace.points.mean(axis=0)
    reach = np.linalg.norm(trace.centroid_history[0] - mean, axis=1).max()
    notes = {
        0: text(
            "lesson.break.crowd",
            reach=np.ceil(10 * reach) / 10,
            nearest=number(np.linalg.norm(trace.points - mean, axis=1).min(), 2),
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
    return retold(example.reel(), notes)


def crowd_box(example: Example) -> tuple[float, float, float, float]:
    start = example.trace.centroid_history[0]
    margin = 0.45 * np.ptp(start, axis=0).max()
    (left, bottom), (right, top) = start.min(axis=0) - margin, start.max(axis=0) + margin
    return float(left), float(right), float(bottom), float(top)


def show_division() -> str:
    example = from_partition("nan")
    step, cluster = example.failing_step, example.emptied
    show_task(text("lesson.division.task", cluster=cluster))
    picture, sums = st.columns([5, 4], gap="medium")
    with picture:
        play("division", example.data, [brief(example.reel())], Options(side="none"))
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


def show_drag() -> str:
    dragged = DRAGGED.get()
    example = from_placed(np.array(dragged) if dragged else blob_means())
    with show_task(text("lesson.drag.task")):
        st.button(text("lesson.drag.send_away"), "lesson_send_away", on_click=_send_away)
        st.button(
            text("lesson.drag.put_back"),
            "lesson_put_back",
            on_click=DRAGGED.reset,
            disabled=not dragged,
        )
    step = first_empty_step(example.trace)
    if step is not None:
        notes = {step: text("lesson.drag.emptied", cluster=example.emptied)}
    elif dragged:
        notes = {_FIRST_ASSIGN: text("lesson.drag.survived")}
    else:
        notes = {0: text("lesson.drag.healthy")}
    options = Options(side="numbers", movable=True)
    play("drag", example.data, [retold(example.reel(), notes)], options, _on_drop)
    return text("lesson.drag.takeaway")


def _send_away() -> None:
    _place(np.array([_FAR_AWAY, *blob_means()[1:]]))


def _on_drop(action: Action) -> None:
    if action["type"] == "place":
        _place(np.array(action["centroids"], dtype=np.float64))


def _place(centroids: Floats) -> None:
    DRAGGED.set(tuple(map(tuple, centroids.clip(-_FARTHEST_DRAG, _FARTHEST_DRAG).tolist())))
    address().cue_step(_FIRST_ASSIGN)


SCREENS = (
    Screen("break", show_break),
    Screen("division", show_division, lambda: from_partition("nan").failing_step),
    Screen("drag", show_drag),
)
