"""Compiles kernels and imports slow libraries in the background, after the first picture."""

import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib import import_module
from pathlib import Path

import kmeans_core
from kmeans_core.backend import needs_compiling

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
    if needs_compiling():
        _compile_in_another_process()
    kmeans_core.warm_up()
    engine_is_ready.set()
    for library in _LIBRARIES:
        import_module(library)


def _compile_in_another_process() -> None:
    """Fill the disk cache. On a thread, the compiler would keep the GIL from the NumPy runs."""
    command = [sys.executable, "-c", "import kmeans_core; kmeans_core.warm_up()"]
    with suppress(OSError):  # if it fails, this process compiles
        subprocess.run(command, cwd=Path(kmeans_core.__file__).parents[1], capture_output=True)
