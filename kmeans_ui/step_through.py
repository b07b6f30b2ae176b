"""The page `/`: the current run in the player, with every tool."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import streamlit as st

from kmeans_core.errors import InputError
from kmeans_core.trace import Trace
from kmeans_ui import settings
from kmeans_ui.dataset import Dataset
from kmeans_ui.drawing import MOST_POINTS_UNDER_A_DRAWING
from kmeans_ui.hands_on import worksheet
from kmeans_ui.hands_on.actions import apply_action, can_undo
from kmeans_ui.hands_on.checking import current_check
from kmeans_ui.hands_on.questions import with_questions
from kmeans_ui.player import Frame, Options, Reel, reel_of, show_player
from kmeans_ui.runs import current_run, initialiser_name
from kmeans_ui.shell import go_to
from kmeans_ui.sources import can_draw, current_data
from kmeans_ui.texts import text

_FOLD_PIXELS = 72


def show_step_through() -> None:
    data = current_data()
    # The player keeps its place on the page, and so its state, whatever shows above it.
    with st.container():
        trace, reel = _run_or_canvas(data)
    has_worksheet = trace is not None and len(data.points) <= worksheet.MOST_POINTS
    has_worksheet = has_worksheet and settings.DATA.get() != "drawn"
    name = settings.DATA.get()
    action = show_player(
        data,
        [reel],
        _options(data, trace, _FOLD_PIXELS if has_worksheet else 12),
        key="player",
        caption="" if settings.DRAWING.get() else text(f"names.data.{name}.why"),
        on_action=apply_action,
        can_undo=can_undo(),
        extras={
            "k": settings.K.get(),
            "source": name,
            "check": trace and current_check(data, trace),
        },
    )
    if action.get("type") == "lesson":
        go_to("empty_clusters")
    if trace and has_worksheet:
        worksheet.show_worksheet(data, trace)


def _run_or_canvas(data: Dataset) -> tuple[Trace | None, Reel]:
    """While a drawing is too sparse to cluster, the canvas stays, so that drawing can go on."""
    try:
        trace = current_run(data)
    except InputError as error:
        if not (settings.DATA.get() == "drawn" or settings.DRAWING.get()):
            raise
        refusal = text(f"errors.{error.code}", **error.details)
        sentence = refusal if len(data.points) else text("steps.no_points")
        return None, Reel((Frame("init", sentence, np.empty((0, 2))),))
    reel = reel_of(trace, data, initialiser_name(), settings.ON_EMPTY.get())
    return trace, with_questions(_for_newcomers(reel), trace)


def _for_newcomers(reel: Reel) -> Reel:
    start, *frames = reel.frames
    for index, (frame, coming) in enumerate(pairwise(tuple(frames))):
        if frame.phase == "update" and not frame.note and coming.cells and coming.rows is not None:
            frames[index] = replace(frame, note=text("steps.now_nearer"))
    return Reel((replace(start, note=text("steps.idea")), *frames))


def _options(data: Dataset, trace: Trace | None, room_below: int) -> Options:
    why_not_movable = ""
    if len(data.columns) > 2:
        why_not_movable = text("hands_on.not_movable", count=len(data.columns))
    elif trace is None:
        why_not_movable = text("hands_on.no_points")
    not_drawable = text("hands_on.not_drawable", limit=MOST_POINTS_UNDER_A_DRAWING)
    return Options(
        room_below=room_below,
        tab="centroids" if settings.DATA.get() == "iris-example" else "",
        movable=not why_not_movable,
        hands_on=True,
        why_not_movable=why_not_movable,
        why_not_drawable="" if can_draw() else not_drawable,
    )
