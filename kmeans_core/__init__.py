"""k-means, with a record of every half-step."""

from importlib import import_module
from typing import TYPE_CHECKING

from kmeans_core.backend import warm_up
from kmeans_core.checks import Points, check_points
from kmeans_core.distances import nearest
from kmeans_core.errors import InputError
from kmeans_core.running import run
from kmeans_core.trace import Step, Trace

__all__ = [
    "InputError",
    "KMeans",
    "Points",
    "Segments",
    "Step",
    "Trace",
    "check_points",
    "compare",
    "nearest",
    "run",
    "search",
    "segment",
    "warm_up",
]

if TYPE_CHECKING:
    from kmeans_core.comparison import compare
    from kmeans_core.estimator import KMeans
    from kmeans_core.searching import search
    from kmeans_core.segments import Segments, segment
else:
    # Imported on first use: scikit-learn and pandas would delay the first picture.
    _MODULES = {"KMeans": "estimator", "compare": "comparison", "search": "searching"}
    _MODULES |= {"Segments": "segments", "segment": "segments"}

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
