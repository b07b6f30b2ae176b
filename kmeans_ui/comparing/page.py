"""One view at a time, or the run that was opened from it."""

import streamlit as st

from kmeans_ui.address import Setting, one_of, tie_widget
from kmeans_ui.comparing.gallery import show_gallery
from kmeans_ui.comparing.many_seeds import show_many_seeds
from kmeans_ui.comparing.race import show_race
from kmeans_ui.comparing.replay import REPLAY, show_replay
from kmeans_ui.comparing.seeding import show_seeding
from kmeans_ui.sources import current_data
from kmeans_ui.texts import LANGUAGE, text

_VIEWS = {
    "race": show_race,
    "seeding": show_seeding,
    "seeds": show_many_seeds,
    "optima": show_gallery,
}
VIEW: Setting[str] = Setting("compare", "race", one_of(_VIEWS))


def show_compare() -> None:
    names = {view: text(f"compare.view.{view}") for view in _VIEWS}
    controls = st.container(horizontal=True, vertical_alignment="center")
    controls.segmented_control(
        text("compare.views"),
        list(names),
        format_func=names.__getitem__,
        label_visibility="collapsed",
        **tie_widget(f"compare_view_{LANGUAGE.get()}", VIEW.get(), _turn_to),
    )
    controls.space("stretch")
    (show_replay if REPLAY.get() else _VIEWS[VIEW.get()])(current_data(), controls)


def _turn_to(view: str | None) -> None:
    REPLAY.reset()
    VIEW.set(view or VIEW.get())
