"""Turns the settings into the visitor's current data."""

import hashlib
from dataclasses import replace

import numpy as np

from kmeans_core.data.generators import SHAPES, Sample, blobs, classic
from kmeans_core.data.preparing import standardise
from kmeans_core.errors import InputError
from kmeans_ui import settings, uploads
from kmeans_ui.dataset import Dataset, from_sample
from kmeans_ui.drawing import MOST_POINTS_UNDER_A_DRAWING, draw_over
from kmeans_ui.work import cached


def current_data() -> Dataset:
    """Raises an `InputError` while there is no upload. Drawn or typed data may have no rows."""
    name = settings.DATA.get()
    if name == "upload":
        return uploads.uploaded_data()
    source = settings.source()
    standardised = source.standardise is not None and settings.STANDARDISE.get()
    strokes = settings.DRAWING.get()
    if strokes and not can_draw():
        if source.generated:
            limit = MOST_POINTS_UNDER_A_DRAWING
            message = f"A drawing can lie over at most {limit} points."
            raise InputError("drawing_over_too_many", message, limit=limit)
        strokes = ()
    recipe = (name, _arguments(name), standardised, strokes)
    key = hashlib.blake2b(repr(recipe).encode(), digest_size=16).hexdigest()

    def build() -> Dataset:
        sample = draw_over(_sample(name), strokes) if strokes else _sample(name)
        return from_sample(key, sample, standardised, name == "blobs" and not strokes)

    return cached(("data", key), build)


def data_if_any() -> Dataset | None:
    """For controls: the page itself says why there is none."""
    try:
        return current_data()
    except InputError:
        return None


def can_draw() -> bool:
    small = settings.N.get() <= MOST_POINTS_UNDER_A_DRAWING
    return settings.DATA.get() == "drawn" or (settings.source().generated and small)


def _arguments(name: str) -> tuple[object, ...]:
    if name == "blobs":
        used = (settings.N, settings.CENTRES, settings.SPREAD, settings.DATA_SEED)
        return tuple(setting.get() for setting in used)
    if name in SHAPES:
        return settings.N.get(), settings.DATA_SEED.get()
    return settings.POINTS.get() if name == "typed" else ()


def _sample(name: str) -> Sample:
    n, seed = settings.N.get(), settings.DATA_SEED.get()
    if name == "blobs":
        return blobs(n, settings.CENTRES.get(), settings.SPREAD.get(), seed)
    if name in SHAPES:
        return SHAPES[name](n, seed)
    if name == "typed" and (rows := settings.POINTS.get()):
        d = len(rows[0])
        columns = tuple("xyz"[:d]) if d <= 3 else tuple(f"x{column + 1}" for column in range(d))
        return Sample(np.array(rows, dtype=np.float64), None, columns)
    if name in ("typed", "drawn"):
        return Sample(np.empty((0, 2)), None)
    if name == "iris-example":
        # The example is stated in standardised units, so those are this data's own.
        iris = classic("iris")
        sepals = standardise(iris.points[:, :2]).points
        return replace(iris, points=sepals, columns=("sepal length (z)", "sepal width (z)"))
    return classic(name)
