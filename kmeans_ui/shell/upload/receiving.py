"""The controls that take a file or pasted cells, and that say how to read them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from kmeans_core.data.limits import MARGIN_ROWS, MAX_BYTES
from kmeans_core.data.records import (
    ENCODINGS,
    NO_HEADER,
    NUMBER_FORMATS,
    SEPARATORS,
    ReadOptions,
)
from kmeans_core.data.tables import kind_of
from kmeans_ui.compute.reading import reading_task
from kmeans_ui.session import changes
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import PASTED, File
from kmeans_ui.shell import internals
from kmeans_ui.shell.settling import asset
from kmeans_ui.shell.visit import apply, current_visit
from kmeans_ui.shell.widgets import tie
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts, literal

_SEPARATOR_NAMES = dict(
    zip(SEPARATORS, ("tab", "semicolon", "comma", "bar", "spaces", "none"), strict=True)
)


def show_uploader(text: Texts) -> None:
    files = serial()
    key = f"upload_{files}"

    def take() -> None:
        if files == serial() and (file := st.session_state[key]):
            _hand_in(File(file.name, file.getvalue(), ReadOptions()))
        internals.drop_uploaded_files()

    # The uploader's own words are English in any language, so the style sheet replaces them.
    words = " ".join(
        f'--km-{name}: "{text(f"data.{name}", megabytes=MAX_BYTES >> 20)}";'
        for name in ("browse", "drop", "not_sent")
    )
    st.html(f"<style>:root {{ {words} }} {asset('upload/upload.css')}</style>")
    st.file_uploader(text("data.file"), key=key, on_change=take, label_visibility="collapsed")


def show_paste_box(text: Texts) -> None:
    """Cells stay in the box until they are the upload."""
    key = f"paste_{current_visit().tab.upload_key}"

    def take() -> None:
        _hand_in(File(PASTED, st.session_state[key].encode(errors="replace"), ReadOptions()))

    with st.form(f"{key}_form", border=False):
        st.text_area(text("data.paste_label"), key=key, height=140)
        st.form_submit_button(text("data.paste_button"), on_click=take)


def serial() -> int:
    """Part of widgets' keys, so that each file gets fresh ones."""
    count: int = current_visit().scratch.get("files", 0)
    return count


def read_what_has_arrived(text: Texts) -> None:
    tab = current_visit().tab
    if tab.refusal is None and (file := tab.waiting):
        is_read = result_of(reading_task(tab, file, text("data.reading")), on_cancel=tab.dismiss)
        apply(lambda s: changes.choose_data(s, "upload") if is_read else s)


def show_refusal(text: Texts, all_options: bool) -> None:
    """Why the last file was refused, with the choices that might mend it."""
    tab = current_visit().tab
    refusal, file, upload = tab.refusal, tab.waiting, tab.upload
    if refusal is None:
        return
    is_reread = file and upload and file.content is upload.file.content
    sentences = [
        text.markdown("data.not_reread" if is_reread else "data.not_loaded", name=refusal.name),
        text.markdown(f"errors.{refusal.code}", **refusal.details),
    ]
    if upload and not is_reread:
        sentences.append(text("data.still_loaded", name=literal(upload.file.name)))
    st.error(" ".join(sentences))
    if file and refusal.code == "ambiguous_number":
        with st.container(horizontal=True):
            for name in NUMBER_FORMATS:
                label = text(f"data.number_format.{name}")
                st.button(label, type="primary", on_click=_reread, args=("number_format", name))
    if file and all_options:
        show_reading_options(file, ReadOptions(), text)
    if upload or file:
        st.button(text("data.dismiss" if upload else "data.forget"), on_click=tab.dismiss)


def show_reading_options(file: File, read_as: ReadOptions, text: Texts) -> None:
    """A list for each choice that bears on this kind of file."""
    kind = kind_of(file.content)
    choices: dict[str, Sequence[object]] = {}
    if current_visit().tab.refusal and len(file.sheets) > 1:
        choices["sheet"] = file.sheets
    if kind == "text":
        choices |= {"encoding": ENCODINGS, "separator": SEPARATORS}
    if kind != "parquet":
        choices["header_row"] = range(NO_HEADER, MARGIN_ROWS + 1)
    choices["number_format"] = NUMBER_FORMATS
    with st.container(horizontal=True):
        for name, values in choices.items():
            _option(name, values, getattr(file.options, name), getattr(read_as, name), text)


def show_sheets(file: File, sheet: str | None, text: Texts) -> None:
    st.selectbox(text("data.option.sheet"), file.sheets, width=300, **_tie("sheet", sheet))


def option_words(name: str, value: Any, text: Texts) -> str:
    if name == "header_row":
        return text("data.header_in", row=value) if value else text("data.no_header")
    if name == "separator":
        return text(f"data.separator.{_SEPARATOR_NAMES.get(value, 'other')}", sign=value)
    if name == "sheet":
        return str(value)
    return text(f"data.{name}.{value}")


def _option(
    name: str, values: Sequence[object], chosen: object, found: object, text: Texts
) -> None:
    automatic = text("data.automatic")
    if chosen is None and found is not None:
        automatic = text("data.automatic_as", choice=option_words(name, found, text))
    # Positions, since a sheet may have any name and None would mean an empty list box.
    labels = [automatic, *(option_words(name, value, text) for value in values)]
    options = [None, *values]
    st.selectbox(
        text(f"data.option.{name}"),
        range(len(options)),
        format_func=labels.__getitem__,
        width=250,
        **_tie(name, options.index(chosen), options.__getitem__),
    )


def _tie(name: str, shown: Any, meaning: Callable[[Any], object] = str) -> dict[str, Any]:
    def reread(s: Settings, value: Any) -> Settings:
        _reread(name, meaning(value))
        return s

    return tie(f"read_{name}_{serial()}_{bool(current_visit().tab.refusal)}", shown, reread)


def _reread(name: str, value: Any) -> None:
    tab = current_visit().tab
    if file := tab.waiting or (tab.upload.file if tab.upload else None):
        others = ReadOptions() if name == "sheet" else file.options
        _hand_in(replace(file, options=replace(others, **{name: value})))


def _hand_in(file: File) -> None:
    """Keep the file for `read_what_has_arrived`: a callback has no place to show progress."""
    visit = current_visit()
    visit.tab = visit.tab.hand_in(file)
    visit.scratch["files"] = serial() + 1
