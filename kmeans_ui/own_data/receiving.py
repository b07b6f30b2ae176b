"""The controls that take a file or pasted cells, and that say how to read them."""

import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx

from kmeans_core.data.limits import MARGIN_ROWS, MAX_BYTES
from kmeans_core.data.records import (
    ENCODINGS,
    NO_HEADER,
    NUMBER_FORMATS,
    SEPARATORS,
    ReadOptions,
)
from kmeans_core.data.tables import kind_of
from kmeans_ui.address import tie_widget
from kmeans_ui.own_data import holding
from kmeans_ui.own_data.holding import PASTED, File, desk
from kmeans_ui.texts import LANGUAGE, markdown, text

# By default the server passes an upload of over 1 MB through a temporary file on disk.
MultiPartParser.spool_max_size = 2 * MAX_BYTES

# Reading takes several times a file's size in memory, so large files take turns.
_LARGE_BYTES = 20_000_000
_one_large_file = threading.Lock()

STYLES = Path(__file__).with_name("own_data.css")
_SEPARATOR_NAMES = dict(
    zip(SEPARATORS, ("tab", "semicolon", "comma", "bar", "spaces", "none"), strict=True)
)


def show_uploader() -> None:
    key = f"upload_{desk().serial}"

    def take() -> None:
        if file := st.session_state[key]:
            holding.hand_in(File(file.name, file.getvalue()))
        # Streamlit would keep its copy, outside the budget, until the session ends.
        if context := get_script_run_ctx():
            context.uploaded_file_mgr.remove_session_files(context.session_id)

    # The uploader's own words are English in any language, so the style sheet replaces them.
    words = " ".join(
        f'--km-{name}: "{text(f"data.{name}", megabytes=MAX_BYTES >> 20)}";'
        for name in ("browse", "drop", "not_sent")
    )
    st.html(f"<style>:root {{ {words} }} {STYLES.read_text('utf-8')}</style>")
    st.file_uploader(text("data.file"), key=key, on_change=take, label_visibility="collapsed")


def show_paste_box() -> None:
    key = f"paste_{desk().serial}"

    def take() -> None:
        holding.hand_in(File(PASTED, st.session_state[key].encode(errors="replace")))

    with st.form(f"{key}_form", border=False):
        st.text_area(text("data.paste_label"), key=key, height=140)
        st.form_submit_button(text("data.paste_button"), on_click=take)


def read_what_has_arrived() -> None:
    if desk().unread:
        file = holding.waiting_file()
        turn = _one_large_file if file and len(file.content) > _LARGE_BYTES else nullcontext()
        with st.spinner(text("data.reading"), show_time=True), turn:
            holding.read_waiting_file()
        st.rerun()  # the address and the controls above were drawn for the data before


def show_refusal(all_options: bool) -> None:
    """Why the last file was refused, with the choices that might mend it."""
    refusal, file, upload = desk().refusal, holding.waiting_file(), holding.held_upload()
    if refusal is None:
        return
    is_reread = file and upload and file.content is upload.file.content
    sentences = [
        markdown("data.not_reread" if is_reread else "data.not_loaded", name=refusal.name),
        markdown(f"errors.{refusal.code}", **refusal.details),
    ]
    if upload and not is_reread:
        sentences.append(markdown("data.still_loaded", name=upload.file.name))
    st.error(" ".join(sentences))
    if file and refusal.code == "ambiguous_number":
        with st.container(horizontal=True):
            for name in NUMBER_FORMATS:
                label = text(f"data.number_format.{name}")
                st.button(label, type="primary", on_click=_reread, args=("number_format", name))
    if file and all_options:
        show_reading_options(file, ReadOptions())
    if upload:
        st.button(text("data.dismiss"), on_click=holding.forget_waiting_file)


def show_reading_options(file: File, read_as: ReadOptions) -> None:
    """A list for each choice that bears on this kind of file."""
    kind = kind_of(file.content)
    choices: dict[str, Sequence[object]] = {}
    if kind == "text":
        choices = {"encoding": ENCODINGS, "separator": SEPARATORS}
    if kind != "parquet":
        choices["header_row"] = range(NO_HEADER, MARGIN_ROWS + 1)
    choices["number_format"] = NUMBER_FORMATS
    with st.container(horizontal=True):
        if desk().refusal and len(file.sheets) > 1:
            _option("sheet", file.sheets, file.options.sheet, None)
        for name, values in choices.items():
            _option(name, values, getattr(file.options, name), getattr(read_as, name))


def show_sheets(file: File, sheet: str | None) -> None:
    st.selectbox(text("data.option.sheet"), file.sheets, width=300, **_tie("sheet", sheet))


def option_words(name: str, value: Any) -> str:
    if name == "header_row":
        return text("data.header_in", row=value) if value else text("data.no_header")
    if name == "separator":
        return text(f"data.separator.{_SEPARATOR_NAMES.get(value, 'other')}", sign=value)
    if name == "sheet":
        return str(value)
    return text(f"data.{name}.{value}")


def _option(name: str, values: Sequence[object], chosen: object, found: object) -> None:
    automatic = text("data.automatic")
    if chosen is None and found is not None:
        automatic = text("data.automatic_as", choice=option_words(name, found))
    # Positions, since a sheet may have any name and None would mean an empty list box.
    labels = [automatic, *(option_words(name, value) for value in values)]
    options = [None, *values]
    st.selectbox(
        text(f"data.option.{name}"),
        range(len(options)),
        format_func=labels.__getitem__,
        width=250,
        **_tie(name, options.index(chosen), options.__getitem__),
    )


def _tie(name: str, shown: Any, meaning: Callable[[Any], object] = str) -> dict[str, Any]:
    key = f"read_{name}_{desk().serial}_{bool(desk().refusal)}_{LANGUAGE.get()}"
    return tie_widget(key, shown, lambda value: _reread(name, meaning(value)))


def _reread(name: str, value: Any) -> None:
    upload = holding.held_upload()
    if file := holding.waiting_file() or (upload.file if upload else None):
        others = ReadOptions() if name == "sheet" else file.options
        holding.hand_in(replace(file, options=replace(others, **{name: value})))
