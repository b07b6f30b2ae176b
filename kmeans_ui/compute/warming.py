"""Compiles kernels and imports slow libraries in the background, after the first picture."""

import threading
from functools import cache
from importlib import import_module

import kmeans_core

# Both hold the GIL, so the first picture and its script files go out first.
_HEAD_START_SECONDS = 2.5
_LIBRARIES = ("pandas", "scipy.stats", "sklearn.cluster")

engine_is_ready = threading.Event()


@cache
def start_warming() -> None:
    timer = threading.Timer(_HEAD_START_SECONDS, _warm)
    timer.daemon = True
    timer.start()


def _warm() -> None:
    kmeans_core.warm_up()
    engine_is_ready.set()
    for library in _LIBRARIES:
        import_module(library)
