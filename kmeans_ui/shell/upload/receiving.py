"""The controls that take a file or pasted cells, and that say how to read them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from kmeans_core.data.limits import MARGIN_ROWS, MAX_COLUMNS
from kmeans_core.data.records import (
    ENCODINGS,
    NO_HEADER,
    NUMBER_FORMATS,
    SEPARATORS,
    ReadOptions,
)
from kmeans_core.data.tables import kind_of
from kmeans_ui.compute.budget import LIMITS
from kmeans_ui.compute.reading import read_as_photo, read_as_table, reading_task
from kmeans_ui.compute.store import KEEP_SECONDS
from kmeans_ui.compute.tabs import Slot, Use
from kmeans_ui.session import changes
from kmeans_ui.session.settings import OWN_PHOTO, Change, Settings
from kmeans_ui.session.upload import PASTED, File
from kmeans_ui.shell import internals
from kmeans_ui.shell.components import asset
from kmeans_ui.shell.figures import preload_charts
from kmeans_ui.shell.visit import apply, current_visit
from kmeans_ui.shell.widgets import tie
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts, literal

_SEPARATOR_NAMES = dict(
    zip(SEPARATORS, ("tab", "semicolon", "comma", "bar", "spaces", "none"), strict=True)
)
_ON_ARRIVAL: dict[Use, Change] = {
    "own": lambda s: changes.choose_data(s, "upload"),
    "photo": lambda s: changes.choose_photo(changes.choose_data(s, "photo"), OWN_PHOTO),
}


def slot(use: Use = "own") -> Slot:
    return current_visit().tab.slots[use]


def kept_note(text: Texts) -> str:
    return text("data.kept", count=max(1, round(KEEP_SECONDS / 60)))


def limits_note(text: Texts) -> str:
    shape = {"rows": LIMITS.rows, "columns": MAX_COLUMNS, "cells": LIMITS.cells}
    return text("data.limits", megabytes=internals.limit_uploads(), **shape)


def show_uploader(text: Texts, use: Use = "own") -> None:
    files = _serial()
    key = f"upload_{use}_{files}"

    def take() -> None:
        if files == _serial() and (file := st.session_state[key]):
            _hand_in(use, File(file.name, file.getvalue(), ReadOptions()))
        internals.drop_uploaded_files()

    # The uploader's own words are English in any language, so the style sheet replaces them.
    words = " ".join(
        f'--km-{name}: "{text(f"data.{name}", megabytes=internals.limit_uploads())}";'
        for name in ("browse", "drop", "not_sent")
    )
    st.html(f"<style>:root {{ {words} }} {asset('upload/upload.css')}</style>")
    st.file_uploader(
        text(f"data.file.{use}"), key=key, on_change=take, label_visibility="collapsed"
    )
    if use == "own" and not slot().upload_key:
        preload_charts()


def show_paste_box(text: Texts) -> None:
    """Cells stay in the box until they are the upload."""
    key = f"paste_{slot().upload_key}"

    def take() -> None:
        _hand_in("own", File(PASTED, st.session_state[key].encode(errors="replace"), ReadOptions()))

    with st.form(f"{key}_form", border=False):
        st.text_area(text("data.paste_label"), key=key, height=140)
        st.form_submit_button(text("data.paste_button"), on_click=take)


def read_what_has_arrived(text: Texts, use: Use = "own") -> None:
    place = slot(use)
    if place.refusal is None and (file := place.waiting):
        read = read_as_photo if use == "photo" else read_as_table
        is_read = result_of(reading_task(place, file, read, text("data.reading")), place.dismiss)
        apply(_ON_ARRIVAL[use] if is_read and use in _ON_ARRIVAL else lambda s: s)


def show_refusal(text: Texts, all_options: bool, use: Use = "own") -> None:
    """Why the last file was refused, with the choices that might mend it."""
    place = slot(use)
    refusal, file, upload = place.refusal, place.waiting, place.upload
    if refusal is None:
        return
    is_reread = file and upload and file.arrival == upload.file.arrival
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
                label, choice = text(f"data.number_format.{name}"), (use, "number_format", name)
                st.button(label, f"{name}_{use}", type="primary", on_click=reread, args=choice)
    if file and all_options:
        show_reading_options(file, ReadOptions(), text, use=use)
    if upload or file:
        label = text("data.dismiss" if upload else "data.forget")
        st.button(label, f"dismiss_{use}", on_click=place.dismiss)


def show_reading_options(
    file: File, read_as: ReadOptions, text: Texts, use: Use = "own", only: Sequence[str] = ()
) -> None:
    """A list for each choice that bears on this kind of file, or for `only` some of them."""
    kind = kind_of(file.content)
    choices: dict[str, Sequence[object]] = {"sheet": file.sheets} if len(file.sheets) > 1 else {}
    if kind == "text":
        choices |= {"encoding": ENCODINGS, "separator": SEPARATORS}
    if kind != "parquet":
        choices["header_row"] = range(NO_HEADER, MARGIN_ROWS + 1)
    choices |= {"number_format": NUMBER_FORMATS, "gap_codes": (False,)}
    with st.container(horizontal=True):
        for name, values in choices.items():
            if name in only or not only:
                _option(
                    use, name, values, getattr(file.options, name), getattr(read_as, name), text
                )


def show_sheets(file: File, sheet: str | None, text: Texts) -> None:
    st.selectbox(text("data.option.sheet"), file.sheets, width=300, **_tie("own", "sheet", sheet))


def option_words(name: str, value: Any, text: Texts) -> str:
    if name == "header_row":
        return text("data.header_in", row=value) if value else text("data.no_header")
    if name == "separator":
        return text(f"data.separator.{_SEPARATOR_NAMES.get(value, 'other')}", sign=value)
    if name == "sheet":
        return str(value)
    if name == "gap_codes":
        return text("data.keep_codes")
    return text(f"data.{name}.{value}")


def _option(
    use: Use, name: str, values: Sequence[object], chosen: object, found: object, text: Texts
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
        **_tie(use, name, options.index(chosen), options.__getitem__),
    )


def _tie(use: Use, name: str, shown: Any, meaning: Callable[[Any], object] = str) -> dict[str, Any]:
    def change(s: Settings, value: Any) -> Settings:
        reread(use, name, meaning(value))
        return s

    return tie(f"read_{use}_{name}_{_serial()}_{bool(slot(use).refusal)}", shown, change)


def reread(use: Use, name: str, value: Any) -> None:
    """Read the file again, with one option changed."""
    waiting, upload = slot(use).waiting, slot(use).upload
    if file := waiting or (upload.file if upload else None):
        others = ReadOptions() if name == "sheet" else file.options
        _hand_in(use, replace(file, options=replace(others, **{name: value})))


def _hand_in(use: Use, file: File) -> None:
    """Keep the file for `read_what_has_arrived`: a callback has no place to show progress."""
    visit = current_visit()
    visit.tab = visit.tab.hand_in(use, file)
    visit.scratch["files"] = _serial() + 1


def _serial() -> int:
    """Part of widgets' keys, so that each file gets fresh ones."""
    count: int = current_visit().scratch.get("files", 0)
    return count
