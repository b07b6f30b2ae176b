"""Compiles kernels and imports slow libraries in the background, after the first picture."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module

import streamlit as st

import kmeans_core
from kmeans_core.data.generators import blobs
from kmeans_ui.texts import text

# Both hold the GIL, so the first picture and its script files go out first.
_HEAD_START_SECONDS = 2.5
_LIBRARIES = ("pandas", "plotly.graph_objects", "scipy.optimize", "sklearn.cluster")
_engine_is_ready = threading.Event()


@st.cache_resource(show_spinner=False)
def start_warming() -> None:
    timer = threading.Timer(_HEAD_START_SECONDS, _warm)
    timer.daemon = True
    timer.start()


@contextmanager
def notice_while_compiling() -> Iterator[None]:
    """Streamlit shows a spinner only after half a second, so a cached engine shows none."""
    with nullcontext() if _engine_is_ready.is_set() else st.spinner(text("work.compiling")):
        yield


def _warm() -> None:
    kmeans_core.warm_up()
    points = blobs(200).points
    import_module("kmeans_core.silhouettes").silhouettes(
        points, kmeans_core.search(points, 3).labels
    )
    _engine_is_ready.set()
    for library in _LIBRARIES:
        import_module(library)
