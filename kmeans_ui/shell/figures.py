"""Still charts and tables, in which a visitor's words stay as they are."""

import re
from collections.abc import Iterable
from importlib import import_module
from typing import Any

import streamlit as st

from kmeans_ui.report.tables import table_markup
from kmeans_ui.shell.visit import current_visit

_CONFIG = {"displayModeBar": False, "showSendToCloud": False}


def plotly_text(words: str) -> str:
    """Plotly reads tags, `$...$` and `%{...}` in titles, tick labels and hover text."""
    return re.sub("[&<>$%]", lambda sign: f"&#{ord(sign[0])};", words)


def preload_charts() -> None:
    """The browser takes seconds to load its chart library. It may as well start early."""
    with st.container(key="unseen_chart"):
        show_chart({"data": [{"type": "scatter"}]}, "preloaded", "-")


def show_chart(figure: Any, key: str, alt: str, clickable: bool = False) -> dict[str, Any] | None:
    """Draw a Plotly figure. A clickable one returns the clicked point, once, on the next rerun."""
    # Plotly uses pandas if it is there at all, even while another thread is still importing it.
    import_module("pandas")
    if not clickable:
        st.plotly_chart(figure, key=key, config=_CONFIG, alt=alt)
        return None
    # A chart keeps its selection, so only a new key lets the same point be clicked again.
    clicks = current_visit().scratch.setdefault("clicks", {})
    event = st.plotly_chart(
        figure,
        key=f"{key}_{clicks.get(key, 0)}",
        config=_CONFIG,
        alt=alt,
        on_select="rerun",
        selection_mode="points",
    )
    if not event.selection.points:
        return None
    clicks[key] = clicks.get(key, 0) + 1
    return dict(event.selection.points[0])


def show_table(head: Iterable[object], rows: Iterable[Iterable[object]], name: str) -> None:
    """A plain table. `st.table` would read its cells as Markdown."""
    st.html(table_markup(head, rows, name))
