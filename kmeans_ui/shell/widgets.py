"""Ties widgets to the settings. Streamlit keeps a callback for good, so none may hold data."""

import mimetypes
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kmeans_ui.compute import budget, downloads
from kmeans_ui.session.settings import Change, Settings
from kmeans_ui.shell.visit import current_visit, queue

T = TypeVar("T")
_MEDIA_TYPES = {"xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}


def tie(name: str, value: T, change: Callable[[Settings, T], Settings]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and turn each new value into a change."""
    visit = current_visit()
    # The browser holds a choice as its label, which a new language would orphan.
    name = f"{name}_{visit.settings.lang}"
    # A value from elsewhere makes a new widget: the old one could still report the old value.
    generation, last = visit.widgets.get(name, (0, value))
    generation += last != value
    visit.widgets[name] = generation, value
    key = f"{name}_{generation}"

    def on_change() -> None:
        nonlocal value
        # Streamlit also reports a widget that has left the page, if the browser has yet to hear so.
        if (new := st.session_state[key]) != value:
            value = new
            current_visit().widgets[name] = generation, new
            queue(lambda s: change(s, new))

    # On every run: a widget that the browser mounts late, as in a fold, knows only the last one.
    st.session_state[key] = value
    return {"key": key, "on_change": on_change}


def bind(s: Settings, name: str) -> dict[str, Any]:
    """`tie` for a widget that simply sets one setting: `st.toggle(label, **bind(s, "outlier"))`."""
    return tie(name, getattr(s, name), lambda s, value: s.but(**{name: value}))


def does(change: Change) -> dict[str, Any]:
    """Arguments for a button that makes this change."""
    return {"on_click": queue, "args": (change,)}


def choose(s: Settings, label: str, topic: str, names: Sequence[str], tied: dict[str, Any]) -> None:
    """A list of names, shown as their texts `<topic>.<name>.name`."""
    shown = {name: s.text(f"{topic}.{name}.name") for name in names}
    about = f"{topic}.{st.session_state[tied['key']]}.about"
    st.selectbox(
        s.text(label),
        names,
        format_func=shown.__getitem__,
        help=s.text(about) if about in s.text else None,
        filter_mode=None,
        **tied,
    )


def segmented(
    where: DeltaGenerator,
    label: str,
    options: Mapping[Any, str],
    required: bool = True,
    **arguments: Any,
) -> None:
    """A row of options and their words. The label is for screen readers."""
    where.segmented_control(
        label,
        list(options),
        format_func=options.__getitem__,
        required=required,
        label_visibility="collapsed",
        **arguments,
    )


def download_button(
    label: str, name: str, build: Callable[[], bytes], data_key: str = "", **looks: Any
) -> None:
    """The file is built on a click, outside the page's run, and goes with the data at that key."""
    media_type = _MEDIA_TYPES.get(name.rpartition(".")[2]) or mimetypes.guess_type(name)[0]

    def ticket() -> str:
        with budget.turn() if name.endswith(".xlsx") else nullcontext():
            download = downloads.Download(name, media_type or "text/plain", build())
        return downloads.offer(download, data_key)

    st.download_button(label, ticket, name, on_click="ignore", **looks)
