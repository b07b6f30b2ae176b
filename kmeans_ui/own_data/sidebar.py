"""The visitor's file in the sidebar: enough to cluster it without leaving the page."""

import streamlit as st

from kmeans_core.errors import InputError
from kmeans_ui.own_data import notes, receiving
from kmeans_ui.own_data.columns import show_features, show_left_out
from kmeans_ui.own_data.holding import Upload, desk, held_upload
from kmeans_ui.own_data.points import chosen_data
from kmeans_ui.texts import text


def show_sidebar() -> None:
    # One container, so that the controls below keep their places whatever shows here.
    with st.container():
        receiving.show_uploader()
        receiving.read_what_has_arrived()
        receiving.show_refusal(all_options=False)
        if upload := held_upload():
            st.caption(notes.size_note(upload))
            _show_columns(upload)
            _show_notes(upload)
        link = text("data.to_preview" if upload or desk().refusal else "data.to_paste")
        st.page_link("pages/data.py", label=link)


def _show_columns(upload: Upload) -> None:
    """Behind a button, since a list of names would push K and the start out of sight."""
    chosen, offered = len(desk().columns.features), len(upload.table.number_columns)
    label = text("data.columns_chosen", chosen=chosen, offered=offered)
    with st.popover(label, width="stretch", key="columns_popover"), st.container(width=420):
        show_features(upload)
        show_left_out(upload)


def _show_notes(upload: Upload) -> None:
    """A headline that is always in sight, and the particulars behind it."""
    doubts = notes.doubt_notes(upload.table) + notes.stray_notes(upload, desk().columns.features)
    headlines = [text("data.to_check", count=len(doubts))] if doubts else []
    try:
        data = chosen_data()
    except InputError:  # the page says why
        pass
    else:
        if len(data.dropped):
            headlines.insert(0, text("data.rows_dropped", count=len(data.dropped)))
            doubts.insert(0, notes.dropped_note(upload.table, data))
    if doubts:
        with st.expander(f":orange[**{text('data.comma').join(headlines)}**]"):
            st.caption("\n\n".join(doubts))
