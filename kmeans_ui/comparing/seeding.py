"""How an initialiser chooses, from the picks that run() made."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import streamlit as st

from kmeans_core.initialisers import INITIALISERS, draw_chances
from kmeans_core.trace import Trace
from kmeans_ui import settings
from kmeans_ui.address import Setting, one_of, switch, tie_widget
from kmeans_ui.comparing.starts import name_of, new_starts_button
from kmeans_ui.dataset import Dataset
from kmeans_ui.player import Frame, Mark, Options, Reel, show_player
from kmeans_ui.runs import run_of
from kmeans_ui.texts import LANGUAGE, text

SEEDER: Setting[str] = Setting("seeder", "k-means++", one_of(INITIALISERS))
OUTLIER = switch("outlier", False)
_MOST_SHADED_NUMBERS = 8_000_000  # points times columns times picks: bounds memory and time


def show_seeding(data: Dataset) -> None:
    init, names = SEEDER.get(), {init: name_of(init) for init in INITIALISERS}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.selectbox(
            text("compare.column.init"),
            list(names),
            format_func=names.__getitem__,
            label_visibility="collapsed",
            **tie_widget(f"seeder_{LANGUAGE.get()}", init, SEEDER.set),
        )
        st.toggle(text("compare.outlier"), **OUTLIER.widget())
        new_starts_button()
    caption = ""
    if OUTLIER.get() and len(data.points):
        data, caption = _with_outlier(data), text("compare.outlier_added")
    with st.container():
        trace = run_of(data, settings.K.get(), init, settings.SEED.get(), "keep", max_iter=1)
    about = text(f"names.init.{init}.about")
    frames = tuple(replace(frame, note=f"{about} {frame.note}") for frame in _frames(trace, init))
    show_player(data, [Reel(frames)], Options(side="story"), key="seeding", caption=caption)


def _with_outlier(data: Dataset) -> Dataset:
    points = np.vstack([data.points, data.points.max(axis=0) + np.ptp(data.points, axis=0)])
    points.flags.writeable = False
    rows = data.row_numbers
    return Dataset(
        f"{data.key}+outlier",
        replace(data.scaled, points=points),
        data.standardised,
        data.columns,
        row_numbers=None if rows is None else np.append(rows, rows.max() + 1),
    )


def _frames(trace: Trace, init: str) -> Iterator[Frame]:
    start = trace.steps[0]
    centroids = start.centroids
    if start.labels is not None:
        yield Frame("pick", text("compare.dealt"), centroids[:0], labels=start.labels, cells=False)
        yield Frame("pick", text("compare.collapsed"), centroids, cells=False)
        return
    yield Frame("pick", text("compare.no_picks"), centroids[:0], cells=False)
    weighted = init.endswith("k-means++")
    for count in range(1, trace.k + 1):
        placed = trace.splits[count - 1] if trace.splits else centroids[:count]
        frame = Frame("pick", text("compare.placed", done=count, k=trace.k), placed, cells=False)
        if weighted and count < trace.k:
            if trace.points.size * count <= _MOST_SHADED_NUMBERS:
                chances = draw_chances(trace.points, placed)
                frame = replace(frame, chances=chances, note=text("compare.shaded"))
            else:
                frame = replace(frame, note=text("compare.unshaded"))
        yield frame
        if count < len(trace.picks) and (tried := trace.picks[count].candidates):
            marks = tuple(Mark("ring", trace.points[row]) for row in tried)
            yield replace(frame, sentence=text("compare.candidates", count=len(tried)), marks=marks)
