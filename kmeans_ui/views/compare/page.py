"""One view at a time, or the run that was opened from it."""

import streamlit as st

from kmeans_ui.compute.sources import data_of
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.widgets import segmented, tie
from kmeans_ui.views.compare.gallery import show_gallery
from kmeans_ui.views.compare.many_seeds import show_many_seeds
from kmeans_ui.views.compare.race import show_race
from kmeans_ui.views.compare.replay import show_replay
from kmeans_ui.views.compare.seeding import show_seeding

_VIEWS = {
    "race": show_race,
    "seeding": show_seeding,
    "seeds": show_many_seeds,
    "optima": show_gallery,
}


def show_compare(s: Settings) -> None:
    names = {view: s.text(f"compare.view.{view}") for view in _VIEWS}
    controls = st.container(horizontal=True, vertical_alignment="center")
    tied = tie("compare", s.compare, lambda s, view: s.but(compare=view or s.compare, replay=None))
    # Not required: a second click on the view's name leaves its replay.
    segmented(controls, s.text("compare.views"), names, required=False, **tied)
    controls.space("stretch")
    (show_replay if s.replay else _VIEWS[s.compare])(s, data_of(s), controls)
