"""Still charts and tables, in which a visitor's words stay as they are."""

import html
import re
from collections.abc import Iterable
from importlib import import_module
from typing import Any, NamedTuple

import streamlit as st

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


class Shaded(NamedTuple):
    """A table's cell with a colour, from -2 for very low to 2 for very high."""

    content: str
    level: int


def show_table(head: Iterable[object], rows: Iterable[Iterable[object]], name: str) -> None:
    """A plain table. `st.table` would read its cells as Markdown."""
    st.html(table_markup(head, rows, name))


def table_markup(head: Iterable[object], rows: Iterable[Iterable[object]], name: str) -> str:
    def cell(content: object, tag: str = "td", attributes: str = "") -> str:
        if isinstance(content, Shaded):
            return cell(content.content, attributes=f' class="km-level-{content.level:d}"')
        return f"<{tag}{attributes}>{html.escape(str(content))}</{tag}>"

    names = "".join(cell(content, "th", " scope=col") for content in head)
    body = "".join(
        f"<tr>{cell(first, 'th', ' scope=row')}{''.join(map(cell, rest))}</tr>"
        for first, *rest in rows
    )
    return (
        f'<div class="km-table" tabindex="0" role="group" aria-label="{html.escape(name)}"><table>'
        f"<thead><tr>{names}</tr></thead><tbody>{body}</tbody></table></div>"
    )
