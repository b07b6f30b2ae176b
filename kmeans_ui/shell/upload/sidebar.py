"""The visitor's file in the sidebar: enough to cluster it without leaving the page."""

import streamlit as st

from kmeans_ui.compute.own_data import OwnData, choices_of
from kmeans_ui.compute.sources import data_if_any
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import Upload
from kmeans_ui.shell.upload import notes, receiving
from kmeans_ui.shell.upload.columns import show_features


def show_upload(s: Settings) -> None:
    slot = receiving.slot()
    # One container, so that the controls below keep their places whatever shows here.
    with st.container():
        receiving.show_uploader(s.text)
        receiving.read_what_has_arrived(s.text)
        receiving.show_refusal(s.text, all_options=False)
        if upload := slot.upload:
            st.caption(notes.size_note(upload, s.text))
            _show_columns(s, upload)
            _show_notes(s, upload)
        link = s.text("data.to_preview" if upload or slot.refusal else "data.to_paste")
        st.page_link("pages/data.py", label=link)


def _show_columns(s: Settings, upload: Upload) -> None:
    """Behind a button, since a list of names would push K and the start out of sight."""
    chosen, offered = len(choices_of(s).clustered), len(upload.table.number_columns)
    label = s.text("data.columns_chosen", chosen=chosen, offered=offered)
    with st.popover(label, width="stretch", key="columns_popover"), st.container(width=420):
        show_features(s)


def _show_notes(s: Settings, upload: Upload) -> None:
    """A headline that is always in sight, and the particulars behind it."""
    text = s.text
    with st.spinner(text("data.preparing")):
        data = data_if_any(s)
    doubts = notes.doubt_notes(upload.table, text)
    doubts += notes.stray_notes(upload, choices_of(s).clustered, text)
    if words := " ".join(upload.table.sample_words):
        doubts.append(text.markdown("data.sample_words", words=words))
    headlines = [text("data.to_check", count=len(doubts))] if doubts else []
    if isinstance(data, OwnData) and len(data.prepared.dropped):
        headlines.insert(0, text("data.rows_dropped", count=len(data.prepared.dropped)))
        doubts.insert(0, notes.dropped_note(upload.table, data, text))
    if doubts:
        with st.expander(f":orange[**{text('data.comma').join(headlines)}**]"):
            st.caption("\n\n".join(doubts))
