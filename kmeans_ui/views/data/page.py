"""The page `/data`: a file comes in, and its owner sees what will be clustered, and how."""

from functools import partial
from pathlib import Path

import streamlit as st

from kmeans_core.errors import InputError
from kmeans_ui.compute.own_data import own_data_of
from kmeans_ui.session import changes
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import Upload
from kmeans_ui.shell.upload import notes, receiving
from kmeans_ui.shell.upload.columns import with_upload
from kmeans_ui.shell.visit import current_visit
from kmeans_ui.shell.widgets import does
from kmeans_ui.views.data.defaults import show_defaults
from kmeans_ui.views.data.preview import show_doubts, show_preview
from kmeans_ui.views.data.roles import show_columns
from kmeans_ui.views.data.rows import show_rows_aside

_STYLES = Path(__file__).with_name("data.css")


def show_data(s: Settings) -> None:
    st.html(_STYLES)
    s, upload = with_upload(s), receiving.slot().upload
    _show_ways_in(s, upload)
    with st.container():
        receiving.read_what_has_arrived(s.text)
        receiving.show_refusal(s.text, all_options=True)
    if upload:
        columns, summary = st.columns([3, 2], gap="medium")
        with columns:
            st.markdown(notes.size_note(upload, s.text))
            show_columns(s, upload)
        with summary:
            _show_summary(s, upload)
            show_rows_aside(s, upload)
        show_preview(s, upload)


def _show_ways_in(s: Settings, upload: Upload | None) -> None:
    text = s.text
    with st.container():
        if not upload:
            st.subheader(text("data.title"), anchor=False)
            st.write(text("data.introduction"))
            if s.file_name:
                st.info(text.markdown("errors.upload_expired", name=s.file_name))
    file, paste = st.columns([3, 2], gap="medium")
    with file:
        receiving.show_uploader(text)
    with paste, st.expander(text("data.paste"), key=f"paste_fold_{s.file}"):
        receiving.show_paste_box(text)
    with st.container(horizontal=True, vertical_alignment="center"):
        limited = "" if upload else receiving.limits_note(text)
        st.caption(f"{limited} {receiving.kept_note(text)}", width="stretch")
        if upload:
            st.button(text("data.forget"), **does(_forget))
    if not upload:
        st.button(text("data.go.reuse"), type="tertiary", **does(_go_to_saved_segments))


def _show_summary(s: Settings, upload: Upload) -> None:
    text = s.text
    try:
        with st.spinner(text("data.preparing")):
            data = own_data_of(s)
    except InputError as error:
        st.error(text.refusal(error))
        data = None
    with st.container():
        if data:
            rows = text("data.rows", count=len(data.points))
            columns = text("data.columns", count=len(data.columns))
            st.markdown(text("data.ready", rows=rows, columns=columns))
            with st.container(horizontal=True, gap="xsmall"):
                for page in ("choose_k", "results", "step_through"):
                    st.button(
                        text(f"data.go.{page}"),
                        type="primary" if page == "choose_k" else "secondary",
                        **does(partial(_go_on, page=page)),
                    )
    with st.container():
        show_doubts(s, upload)
    with st.container(gap="xsmall"):
        show_defaults(s, upload, data)


def _go_on(s: Settings, page: str) -> Settings:
    return with_upload(s).but(page=page)


def _go_to_saved_segments(s: Settings) -> Settings:
    return with_upload(s).but(page="results", tab="reuse")


def _forget(s: Settings) -> Settings:
    receiving.slot().forget()
    current_visit().tab.choices.clear()
    return changes.forget_file(s)
