"""What the views share in naming and drawing starts."""

import streamlit as st

from kmeans_core.comparison import REFERENCE
from kmeans_ui import settings
from kmeans_ui.texts import text


def name_of(init: str) -> str:
    return "scikit-learn KMeans" if init == REFERENCE else text(f"names.init.{init}.name")


def new_starts_button() -> None:
    st.button(text("compare.new_starts"), key="new_starts", on_click=_next_seed, width="stretch")


def _next_seed() -> None:
    settings.SEED.set((settings.SEED.get() + 1) % (settings.LARGEST_SEED + 1))
