"""The settings that all pages share, and how a change of one bears on the others."""

from dataclasses import dataclass

import numpy as np
import streamlit as st

from kmeans_core.empty_clusters import POLICIES
from kmeans_core.initialisers import INITIALISERS
from kmeans_ui.address import (
    BadValueError,
    Setting,
    address,
    at_most,
    decimal,
    one_of,
    several_of,
    switch,
    whole,
)
from kmeans_ui.coordinates import Rows, for_address, parse_rows
from kmeans_ui.drawing import Stroke, parse_strokes, show_strokes

MOST_POINTS = 1_000_000
MOST_CLUSTERS = 100
MOST_UPDATES = 1000
LARGEST_SEED = 2**32 - 1
SPREADS = (0.0, 20.0)


@dataclass(frozen=True)
class Source:
    """A kind of data, and the settings that suit it."""

    k: int | None = None  # None means as many as there are blobs
    generated: bool = False
    standardise: bool | None = None  # None means never, and no choice
    on_empty: str = "farthest"


SOURCES = {
    "blobs": Source(generated=True),
    "upload": Source(3, standardise=True),
    "drawn": Source(3),
    "typed": Source(2),
    "moons": Source(2, generated=True),
    "rings": Source(2, generated=True),
    "stretched": Source(3, generated=True),
    "unequal-spread": Source(3, generated=True),
    "unequal-size": Source(3, generated=True),
    "uniform": Source(4, generated=True),
    "iris": Source(3, standardise=False),
    "wine": Source(3, standardise=True),
    "digits": Source(10, standardise=False),
    "iris-example": Source(3, on_empty="origin"),
}


def source() -> Source:
    return SOURCES[DATA.get()]


def _worked_example_start() -> Rows:
    if DATA.get() != "iris-example":
        return ()
    return tuple(map(tuple, np.random.RandomState(0).rand(2, 3).T.tolist()))


_parse_start = at_most(MOST_CLUSTERS, parse_rows, "address.too_many_rows")


def _default_k() -> int:
    return len(START.get()) or source().k or CENTRES.get()


_HOMEWORK: Rows = ((1, 1), (2, 1), (4, 3), (5, 4), (1, 3), (6, 2))

DATA: Setting[str] = Setting("data", "blobs", one_of(SOURCES))
N: Setting[int] = Setting("n", 300, whole(1, MOST_POINTS))
CENTRES: Setting[int] = Setting("centres", 5, whole(1, MOST_CLUSTERS))
SPREAD: Setting[float] = Setting("spread", 1.0, decimal(*SPREADS), lambda value: f"{value:g}")
# With these and the default start, one centroid must cross the picture to find its blob.
DATA_SEED: Setting[int] = Setting("data_seed", 1318, whole(0, LARGEST_SEED))
STANDARDISE = switch("standardise", lambda: bool(source().standardise))
POINTS: Setting[Rows] = Setting("points", _HOMEWORK, parse_rows, for_address)
DRAWING: Setting[tuple[Stroke, ...]] = Setting("draw", (), parse_strokes, show_strokes)

K: Setting[int] = Setting("k", _default_k, whole(1, MOST_CLUSTERS))
INIT: Setting[str] = Setting("init", "random-points", one_of(INITIALISERS))
SEED: Setting[int] = Setting("seed", 1, whole(0, LARGEST_SEED))
# Placed centroids, in the data's own units. Where there are any, they overrule K and INIT.
START: Setting[Rows] = Setting("start", _worked_example_start, _parse_start, for_address)
ON_EMPTY: Setting[str] = Setting("on_empty", lambda: source().on_empty, one_of(POLICIES))
MAX_ITER: Setting[int] = Setting("max_iter", 300, whole(1, MOST_UPDATES))

# The drawn columns, counted from 1. With 0 the view is two principal components.
X_AXIS: Setting[int] = Setting("x", 0, whole(0, 2000), rewinds=False)
Y_AXIS: Setting[int] = Setting("y", 2, whole(1, 2000), rewinds=False)
# The player's switches. It reads this once, and keeps the address up to date by itself.
SHOW: Setting[list[str]] = Setting(
    "show", ["cells"], several_of(("cells", "lines", "labels")), ",".join
)

SHARED = (
    *(DATA, N, CENTRES, SPREAD, DATA_SEED, STANDARDISE, POINTS, DRAWING),
    *(START, K, INIT, SEED, ON_EMPTY, MAX_ITER, X_AXIS, Y_AXIS, SHOW),
)
# Declared by single pages, whose modules load only when they are opened.
OF_PAGES = (
    *("lang", "max_k", "tab"),
    *(
        "part",
        "dragged",
        "repairs",
        "zero",
        "rate_k",
        "rate_n",
        "rate_runs",
        "map_init",
        "map_runs",
    ),
    *("compare", "racers", "seeder", "outlier", "seeds", "endings_of", "replay", "replay_seed"),
)


def drop_unknown_names() -> list[str]:
    """A mistyped name would otherwise give another run in silence. Returns the first few."""
    values = address().values
    unknown = sorted(values.keys() - {setting.name for setting in SHARED} - {*OF_PAGES})
    for name in unknown:
        del values[name]
    return unknown[:3]


def check_settings() -> None:
    """Report and drop every value that cannot be used."""
    for setting in SHARED:
        setting.get()
    address().values.setdefault(DATA.name, DATA.get())
    if START.get() and K.get() != len(START.get()):
        if START.name in address().values:
            K.reject(BadValueError("address.k_of_start", count=len(START.get())))
        else:
            address().values[START.name] = ""  # a link's K overrules the data's own start


def choose_data(name: str) -> None:
    """Switch to other data, with the K that suits it. A drawing waits for its data to return."""
    drawings = st.session_state.setdefault("drawings", {})
    drawings[DATA.get()] = DRAWING.get()
    for setting in (K, START, STANDARDISE, DRAWING, X_AXIS, Y_AXIS):
        setting.reset()
    DATA.set(name)
    if drawings.get(name):
        DRAWING.set(drawings[name])


def choose_k(k: int) -> None:
    forget_start()
    K.set(k)


def choose_start(init: str, seed: int) -> None:
    """Start from an initialiser, not from placed centroids."""
    forget_start()
    INIT.set(init)
    SEED.set(seed)


def next_seed() -> int:
    return (SEED.get() + 1) % (LARGEST_SEED + 1)


def place_start(rows: Rows) -> None:
    START.set(rows)
    K.set(len(rows))


def forget_start() -> None:
    if start := START.get():
        K.set(len(start))
        START.reset()
    if START.get():  # the data brings a start of its own
        START.set(())


def private_settings() -> tuple[str, ...]:
    """Centroids among uploaded rows would give those rows away."""
    return (START.name,) if DATA.get() == "upload" else ()
