"""The last screen: a photo in a few colours, and where to go next."""

import streamlit as st

from kmeans_core import run
from kmeans_core.data.photos import sample_photo
from kmeans_ui.compute.jobs import Task
from kmeans_ui.compute.sources import from_pixels
from kmeans_ui.compute.store import cached
from kmeans_ui.player import Frame
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session import changes
from kmeans_ui.session.settings import HOME, LIMITS, OWN_PHOTO, Change, Settings
from kmeans_ui.shell.widgets import does
from kmeans_ui.shell.work import result_of
from kmeans_ui.views.lesson import show_task
from kmeans_ui.views.tour.scenes import play_frames, said

COUNTS = (2, 4, 8, 16)
_KEY, _PIXELS = "tour-photo", 150_000
_WAYS_ON: dict[str, Change] = {
    "photo": lambda s: changes.choose_photo(changes.choose_data(s, "photo"), OWN_PHOTO).but(
        page=HOME
    ),
    "play": lambda s: changes.choose_data(s, "penguins").but(page=HOME),
    "limits": lambda s: s.but(page=LIMITS),
    "data": lambda s: s.but(page="data"),
}


def show_colours(s: Settings) -> str:
    text = s.text
    data = cached((_KEY, "data"), lambda: from_pixels(_KEY, sample_photo("china", _PIXELS)))
    show_task(text("tour.colours.task"))
    with st.container():
        task = Task((_KEY, "frames"), lambda _: _repaintings(data), text("work.running"), 0.3)
        frames = result_of(task)
    told = [said(frame, text("tour.colours.count", count=len(frame.centroids))) for frame in frames]
    play_frames(s, data, told, text("photo.china.credit"), room_below=60, goal=1)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f"**{text('tour.colours.next')}**", width="content")
        for name, change in _WAYS_ON.items():
            st.button(text(f"tour.colours.to_{name}"), **does(change))
    return text("tour.colours.takeaway")


def _repaintings(data: Dataset) -> list[Frame]:
    traces = (run(data.points, k, seed=0) for k in COUNTS)
    return [Frame("colour", "", trace.centroids, labels=trace.labels) for trace in traces]
