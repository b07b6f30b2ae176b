"""The visitor's file in the sidebar: enough to cluster it without leaving the page."""

import streamlit as st

from kmeans_ui.compute.own_data import OwnData
from kmeans_ui.compute.sources import data_if_any
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import Upload
from kmeans_ui.shell.upload import notes, receiving
from kmeans_ui.shell.upload.columns import show_features, show_left_out
from kmeans_ui.shell.visit import current_visit


def show_upload(s: Settings) -> None:
    tab = current_visit().tab
    # One container, so that the controls below keep their places whatever shows here.
    with st.container():
        receiving.show_uploader(s.text)
        receiving.read_what_has_arrived(s.text)
        receiving.show_refusal(s.text, all_options=False)
        if upload := tab.upload:
            st.caption(notes.size_note(upload, s.text))
            _show_columns(s, upload)
            _show_notes(s, upload)
        link = s.text("data.to_preview" if upload or tab.refusal else "data.to_paste")
        st.page_link("pages/data.py", label=link)


def _show_columns(s: Settings, upload: Upload) -> None:
    """Behind a button, since a list of names would push K and the start out of sight."""
    chosen, offered = len(s.columns.features), len(upload.table.number_columns)
    label = s.text("data.columns_chosen", chosen=chosen, offered=offered)
    with st.popover(label, width="stretch", key="columns_popover"), st.container(width=420):
        show_features(s)
        show_left_out(s)


def _show_notes(s: Settings, upload: Upload) -> None:
    """A headline that is always in sight, and the particulars behind it."""
    text, data = s.text, data_if_any(s)
    doubts = notes.doubt_notes(upload.table, text)
    doubts += notes.stray_notes(upload, s.columns.features, text)
    headlines = [text("data.to_check", count=len(doubts))] if doubts else []
    if isinstance(data, OwnData) and len(data.dropped):
        headlines.insert(0, text("data.rows_dropped", count=len(data.dropped)))
        doubts.insert(0, notes.dropped_note(upload.table, data, text))
    if doubts:
        with st.expander(f":orange[**{text('data.comma').join(headlines)}**]"):
            st.caption("\n\n".join(doubts))
