"""What the views share in naming and drawing starts."""

import streamlit as st

from kmeans_core.comparison import REFERENCE
from kmeans_ui import settings
from kmeans_ui.address import Setting, tie_widget
from kmeans_ui.texts import LANGUAGE, text

Row = st.delta_generator.DeltaGenerator  # the line above a view, which holds its controls
EVERY_START = "all"


def name_of(init: str) -> str:
    if init == EVERY_START:
        return text("compare.every_start")
    return "scikit-learn KMeans" if init == REFERENCE else text(f"names.init.{init}.name")


def choose_start(setting: Setting[str], inits: list[str]) -> None:
    names = {init: name_of(init) for init in inits}
    st.selectbox(
        text("compare.column.init"),
        inits,
        format_func=names.__getitem__,
        label_visibility="collapsed",
        filter_mode=None,
        width=220,
        **tie_widget(f"{setting.name}_{LANGUAGE.get()}", setting.get(), setting.set),
    )


def new_starts_button() -> None:
    st.button(text("compare.new_starts"), key="new_starts", on_click=_next_seed)


def _next_seed() -> None:
    settings.SEED.set(settings.next_seed())
