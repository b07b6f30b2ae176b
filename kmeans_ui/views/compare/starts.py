"""What the views share in naming and choosing starts."""

import streamlit as st

from kmeans_core.comparison import REFERENCE
from kmeans_ui.session import changes
from kmeans_ui.session.settings import EVERY_START, Settings
from kmeans_ui.shell.widgets import bind, does
from kmeans_ui.texts import Texts

Row = st.delta_generator.DeltaGenerator  # the line above a view, which holds its controls


def name_of(init: str, text: Texts) -> str:
    if init == EVERY_START:
        return text("compare.every_start")
    return "scikit-learn KMeans" if init == REFERENCE else text(f"names.init.{init}.name")


def choose_start(s: Settings, setting: str, inits: list[str]) -> None:
    st.selectbox(
        s.text("compare.column.init"),
        inits,
        format_func={init: name_of(init, s.text) for init in inits}.__getitem__,
        label_visibility="collapsed",
        filter_mode=None,
        width=210,
        **bind(s, setting),
    )


def new_starts_button(text: Texts) -> None:
    st.button(text("compare.new_starts"), key="new_starts", **does(changes.next_seed))
