"""Still charts and tables, in which a visitor's words stay as they are."""

import json
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import streamlit as st

from kmeans_ui.report.tables import table_markup
from kmeans_ui.shell.components import component


def plotly_text(words: str) -> str:
    """Plotly reads tags, `$...$` and `%{...}` in titles, tick labels and hover text."""
    return re.sub("[&<>$%]", lambda sign: f"&#{ord(sign[0])};", words)


def preload_charts() -> None:
    """The browser takes a while to load its chart library. It may as well start early."""
    with st.container(key="unseen_chart"):
        component("chart")(key="preloaded")


def show_chart(
    figure: dict[str, Any], key: str, alt: str, clickable: bool = False
) -> dict[str, Any] | None:
    """Draw a Plotly figure. A clickable one returns the clicked point, once, on the next rerun."""
    data = {"figure": figure, "alt": alt, "clickable": clickable}
    plain = json.loads(json.dumps(data, default=np.generic.item), parse_constant=lambda _: None)
    chart = component("chart")(data=plain, key=key, on_click_change=lambda: None)
    point: dict[str, Any] | None = chart.get("click")
    return point


def show_table(head: Iterable[object], rows: Iterable[Iterable[object]], name: str) -> None:
    """A plain table. `st.table` would read its cells as Markdown."""
    st.html(table_markup(head, rows, name))
