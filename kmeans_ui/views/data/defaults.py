"""What is done to the figures before they are clustered: a line each, and a click to undo it."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from kmeans_ui.compute.own_data import OwnData, choices_of, choose_columns
from kmeans_ui.session.settings import Change, Settings
from kmeans_ui.session.upload import Upload
from kmeans_ui.shell.upload import notes
from kmeans_ui.shell.upload.columns import with_upload
from kmeans_ui.shell.widgets import does, tie


def show_defaults(s: Settings, upload: Upload, data: OwnData | None) -> None:
    text, choices = s.text, choices_of(s)
    logged, skewed = (
        [name for name in choices.clustered if name in each.logged]
        for each in (choices, upload.defaults)
    )
    if logged:
        words = text("data.logged", columns=notes.column_list(logged, text))
        _line(words, text("data.undo.logged"), partial(_set, logged=()))
    elif skewed:
        words = text("data.not_logged", columns=notes.column_list(skewed, text))
        _line(words, text("data.undo.not_logged"), partial(_set, logged=upload.defaults.logged))
    if data and (filled := int(data.prepared.filled.sum())):
        _line(
            text("data.filled", count=filled),
            text("data.undo.filled"),
            partial(_set, fill_gaps=False),
        )
    dropped = notes.dropped_note(upload.table, data, text) if data else ""
    if not choices.fill_gaps and (dropped or not data):
        _line(dropped, text("data.undo.dropped"), partial(_set, fill_gaps=True))
    elif dropped:
        st.markdown(dropped)
    state, is_on = "standardised" if s.standardise else "not_standardised", s.standardise
    _line(
        text(f"data.{state}"),
        text(f"data.undo.{state}"),
        lambda s: with_upload(s).but(standardise=not is_on),
    )


def show_logarithms(s: Settings) -> None:
    """Column by column, for those who want more than all or none."""
    choices = choices_of(s)
    logged = [name for name in choices.clustered if name in choices.logged]
    st.multiselect(
        s.text("data.logarithms"),
        choices.clustered,
        placeholder=s.text("data.none"),
        select_all=False,
        **tie(
            f"logged_{s.file}_{hash(choices.clustered)}", logged, lambda s, new: _set(s, logged=new)
        ),
    )


def _line(words: str, label: str, undo: Change) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(words, width="stretch")
        st.button(label, **does(undo))


def _set(s: Settings, **fields: Any) -> Settings:
    s = with_upload(s)
    return choose_columns(s, replace(choices_of(s), **fields))
