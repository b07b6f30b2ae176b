"""The page `/`: the current run in the player, with every tool."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import streamlit as st

from kmeans_core.data.photos import indexed_png
from kmeans_core.errors import InputError
from kmeans_core.trace import Trace
from kmeans_ui.compute.runs import initialiser_name, run_task, view_task, with_view
from kmeans_ui.compute.sources import can_draw, data_of
from kmeans_ui.player import Frame, Options, Reel, link_to, reel_of
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.k_means import k_means
from kmeans_ui.player.questions import with_questions
from kmeans_ui.session import changes
from kmeans_ui.session.drawing import MOST_POINTS_UNDER_A_DRAWING
from kmeans_ui.session.settings import LESSON, TOUR, Settings
from kmeans_ui.shell.app import page_sidebar
from kmeans_ui.shell.player import show_player
from kmeans_ui.shell.widgets import does, download_button
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts
from kmeans_ui.views.step_through import ending, homework, steps_table, working
from kmeans_ui.views.step_through.checking import current_check
from kmeans_ui.views.step_through.pointers import caption_and_link

_FOLD_PIXELS = 72


def show_step_through(s: Settings) -> None:
    _show_title(s)
    data = data_of(s)
    with st.container():
        trace, reel = _run_or_canvas(s, data)
        check = trace and current_check(s, data, trace)
    has_table = trace and len(data.points) <= working.MOST_POINTS and s.data != "drawn"
    has_homework = trace and s.named_points.rows
    options = _options(s, data, trace, _FOLD_PIXELS if has_table or has_homework else 12)
    extras = {"source": s.data, "check": check}
    caption, link = caption_and_link(s, data, trace) if trace else ("", None)
    options = replace(options, link=link)
    show_player(s, data, [reel], options, key="player", caption=caption, extras=extras)
    if trace and (has_table or has_homework):
        with st.container(horizontal=True):
            if has_table:
                steps_table.show_steps_table(s, data, trace)
            if has_homework:
                homework.show_homework(s, data, trace)
    if trace and data.photo:
        _offer_photo(s, data.key, trace, data.photo)
    if trace:
        ending.search_meanwhile(s, data, trace)


def _show_title(s: Settings) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="title", gap="xsmall"):
        st.html(f"<h1>k-means lab</h1> <span>{s.text('app.tagline')}</span>", width="stretch")
        tour = does(lambda s: changes.turn_to(s, TOUR).but(part=None))
        st.button(s.text("app.take_the_tour"), "take_the_tour", **tour)


def _offer_photo(s: Settings, data_key: str, trace: Trace, size: tuple[int, int]) -> None:
    def build() -> bytes:
        return indexed_png(trace.labels.reshape(size), trace.centroids)

    with page_sidebar():
        name = f"photo-{trace.k}-colours.png"
        download_button(s.text("photo.download"), name, build, data_key, width="stretch")


def _run_or_canvas(s: Settings, data: Dataset) -> tuple[Trace | None, Reel]:
    """While a drawing is too sparse to cluster, the canvas stays, so that drawing can go on."""
    try:
        trace = result_of(with_view(run_task(s, data), s, data))
    except InputError as error:
        if not (s.data == "drawn" or s.draw):
            raise
        refusal = s.text(f"errors.{error.code}", **error.details)
        sentence = refusal if len(data.points) else s.text("steps.no_points")
        return None, Reel((Frame("init", sentence, np.empty((0, 2))),), k_means(s.text))
    reel = reel_of(trace, data, initialiser_name(s), s.on_empty, s.text)
    reel = with_questions(_for_newcomers(reel, s.text), data.points, result_of(view_task(s, data)))
    return trace, ending.with_verdict(s, data, trace, reel)


def _for_newcomers(reel: Reel, text: Texts) -> Reel:
    why = link_to(text("steps.why_empty"), page=LESSON, part="break")
    frames = [replace(frame, actions=(why,)) if frame.empty else frame for frame in reel.frames]
    for index, (frame, coming) in enumerate(pairwise(tuple(frames))):
        if frame.phase == "update" and not frame.note and coming.cells and coming.rows is not None:
            frames[index] = replace(frame, note=text("steps.now_nearer"))
    return replace(reel, frames=tuple(frames))


def _options(s: Settings, data: Dataset, trace: Trace | None, room_below: int) -> Options:
    why_not_movable = ""
    if len(data.columns) > 2:
        why_not_movable = s.text("hands_on.not_movable", count=len(data.columns))
    elif trace is None:
        why_not_movable = s.text("hands_on.no_points")
    not_drawable = s.text("hands_on.not_drawable", limit=MOST_POINTS_UNDER_A_DRAWING)
    return Options(
        room_below=room_below,
        tab="centroids" if s.source.start and s.data != "exercise" else "",
        movable=not why_not_movable,
        hands_on=True,
        k=s.k,
        why_not_movable=why_not_movable,
        why_not_drawable="" if can_draw(s) else not_drawable,
    )
