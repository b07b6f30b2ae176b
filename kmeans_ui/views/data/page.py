"""The page `/data`: a file comes in, and its owner sees how it was read and chooses columns."""

from functools import partial

import streamlit as st

from kmeans_core.data import limits
from kmeans_core.data.records import Table
from kmeans_core.errors import InputError
from kmeans_ui.compute.own_data import own_data_of, plain_number
from kmeans_ui.compute.store import KEEP_SECONDS
from kmeans_ui.session import changes
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import Columns, Upload
from kmeans_ui.shell.figures import show_table
from kmeans_ui.shell.upload import columns, notes, receiving
from kmeans_ui.shell.upload.columns import with_upload
from kmeans_ui.shell.visit import current_visit
from kmeans_ui.shell.widgets import bind, does
from kmeans_ui.texts import Texts

_PREVIEW_ROWS, _PREVIEW_COLUMNS, _LONGEST_CELL = 30, 60, 60
_MOST_DROPPED_LISTED = 2_000
_REASONS_IN_SIGHT = 4


def show_data(s: Settings) -> None:
    upload, own = current_visit().tab.upload, with_upload(s)
    _show_ways_in(own, upload)
    with st.container():
        receiving.read_what_has_arrived(s.text)
        receiving.show_refusal(s.text, all_options=True)
    if upload:
        preview, choices = st.columns([3, 2], gap="medium")
        with preview:
            _show_reading(own, upload)
        with choices:
            _show_choices(own, upload, is_in_use=s.data == "upload")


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
    most = {"rows": limits.MAX_ROWS, "columns": limits.MAX_COLUMNS, "cells": limits.MAX_CELLS}
    with st.container(horizontal=True, vertical_alignment="center"):
        kept = text("data.kept", count=max(1, round(KEEP_SECONDS / 60)))
        limited = "" if upload else text("data.limits", megabytes=limits.MAX_BYTES >> 20, **most)
        st.caption(f"{limited} {kept}", width="stretch")
        if upload:
            st.button(text("data.forget"), **does(_forget))


def _forget(s: Settings) -> Settings:
    current_visit().tab.forget()
    return changes.forget_file(s)


def _show_reading(s: Settings, upload: Upload) -> None:
    table, text = upload.table, s.text
    doubts = notes.doubt_notes(table, text)
    st.markdown(f"{notes.size_note(upload, text)}  \n{notes.reading_note(table, text)}")
    if doubts:
        st.warning("\n\n".join(doubts))
    # While a refusal shows, the choices beside it are those of the refused file.
    if not current_visit().tab.refusal:
        if len(table.sheets) > 1:
            receiving.show_sheets(upload.file, table.read_as.sheet, text)
        is_unsure = bool(doubts) or any(v is not None for v in vars(upload.file.options).values())
        with st.expander(text("data.change_reading"), expanded=is_unsure):
            receiving.show_reading_options(upload.file, table.read_as, text)
    with st.container(key="preview"):
        _show_preview(table, s.columns, text)


def _show_preview(table: Table, chosen: Columns, text: Texts) -> None:
    """Features as the numbers that they were read as, and other cells as they were typed."""
    cells = table.first_cells(_PREVIEW_ROWS).iloc[:, :_PREVIEW_COLUMNS]
    parts = {chosen.row_name: "row_name", chosen.label: "label"}
    parts |= dict.fromkeys(chosen.features, "feature")
    shown = [["", *map(str, table.row_numbers[: len(cells)])]]
    for name, typed in cells.items():
        part = parts.get(str(name), "unused")
        if part == "feature":
            words = [plain_number(value) for value in table.frame[name].iloc[: len(cells)]]
        else:
            words = [_shortened(cell) for cell in typed.astype("str").fillna("")]
        shown.append([text(f"data.part.{part}"), *words])
    show_table([text("data.row"), *cells.columns], zip(*shown, strict=True), text("data.preview"))
    caption = [text("data.preview_note")]
    if cells.shape != table.frame.shape:
        caption.insert(0, text("data.preview_part", rows=len(cells), columns=cells.shape[1]))
    st.caption(" ".join(caption))


def _shortened(cell: str) -> str:
    return cell if len(cell) <= _LONGEST_CELL else f"{cell[:_LONGEST_CELL]}…"


def _show_choices(s: Settings, upload: Upload, is_in_use: bool) -> None:
    text = s.text
    if not upload.table.number_columns:
        st.error(text("data.no_numbers"))
        return
    columns.show_features(s)
    is_long = len(upload.suggestion.left_out) > _REASONS_IN_SIGHT
    with st.container(gap="xsmall", height=200 if is_long else "content"):
        columns.show_left_out(s)
    columns.show_label_and_name(s)
    if is_in_use:
        tied = bind(s, "standardise")
        st.toggle(text("sidebar.standardise"), help=text("sidebar.standardise_help"), **tied)
    else:
        st.button(text("data.use"), **does(with_upload))
    if strays := notes.stray_notes(upload, s.columns.features, text):
        st.warning("\n\n".join(strays))
    try:
        data = own_data_of(s)
    except InputError as error:
        st.error(text.refusal(error))
        return
    if len(data.dropped):
        st.warning(notes.dropped_note(upload.table, data, text))
        if len(data.dropped) > notes.ROWS_NAMED:
            with st.expander(text("data.dropped_list")):
                numbers = upload.table.row_numbers[data.dropped]
                st.caption(notes.row_list(numbers, _MOST_DROPPED_LISTED, text))
    st.markdown(
        text(
            "data.ready",
            rows=text("data.rows", count=len(data.kept)),
            columns=text("data.columns", count=len(data.columns)),
        )
    )
    with st.container(horizontal=True):
        for page in ("choose_k", "results", "step_through"):
            st.button(
                text(f"data.go.{page}"),
                type="primary" if page == "choose_k" else "secondary",
                **does(partial(_go_on, page=page)),
            )


def _go_on(s: Settings, page: str) -> Settings:
    return with_upload(s).but(page=page)
