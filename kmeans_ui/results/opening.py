"""Making a search's clustering the current run, and what `/results` then says of it."""

from collections.abc import Hashable

import numpy as np
import streamlit as st

from kmeans_core import nearest
from kmeans_core.checks import Floats
from kmeans_core.choosing_k import KChoice
from kmeans_ui import settings
from kmeans_ui.dataset import Dataset
from kmeans_ui.runs import as_start, readable_start
from kmeans_ui.store import recall
from kmeans_ui.texts import text


def open_clustering(centroids: Floats, data: Dataset) -> None:
    """Make these centroids the start, with enough updates left for the run to settle."""
    short = readable_start(centroids, data)
    labels, _ = nearest(data.points, data.scaled.from_original(np.array(short)))
    is_same = np.array_equal(labels, nearest(data.points, centroids)[0])
    settings.place_start(short if is_same else as_start(centroids, data))
    settings.MAX_ITER.reset()
    st.session_state["searched_start"] = hash(settings.START.get())


def note_choice(data: Dataset, key: Hashable) -> None:
    """Note where the store has the choice of K that this visitor last saw."""
    st.session_state["seen_choice"] = (data.key, key)


def origin_notes() -> list[str]:
    is_searched = st.session_state.get("searched_start") == hash(settings.START.get())
    return [text("results.from_search", button=text("sidebar.new_start"))] if is_searched else []


def show_suggested_k(data: Dataset, k: int) -> None:
    data_key, key = st.session_state.get("seen_choice", (None, None))
    choice: KChoice | None = recall(key) if data_key == data.key else None
    if choice is None or not (suggested := choice.suggestion.k) or suggested == k:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(text("results.other_k", suggested=suggested, k=k), width="content")
        if st.button(text("choose_k.use", k=suggested)):
            open_clustering(choice.candidates[suggested - 1].centroids, data)
            st.rerun()
