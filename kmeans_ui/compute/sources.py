"""The data that the settings describe."""

import hashlib
from dataclasses import replace

import numpy as np

from kmeans_core.data.generators import SHAPES, Sample, blobs, classic
from kmeans_core.data.photos import Pixels, sample_photo
from kmeans_core.data.preparing import standardise
from kmeans_core.errors import InputError
from kmeans_ui.compute.budget import POINTS
from kmeans_ui.compute.store import cached
from kmeans_ui.compute.tabs import photo_of
from kmeans_ui.player.dataset import Dataset, from_sample
from kmeans_ui.session.drawing import MOST_POINTS_UNDER_A_DRAWING, draw_over
from kmeans_ui.session.settings import Settings


def data_of(s: Settings) -> Dataset:
    """Raises an `InputError` while there is no upload. Drawn or typed data may have no rows."""
    if s.data == "upload":
        from kmeans_ui.compute.own_data import own_data_of  # the first picture needs no pandas

        return own_data_of(s)
    if s.data == "photo":
        key = photo_of(s).key if s.is_private else f"photo-{s.photo}"
        return cached((key, "data"), lambda: from_pixels(key, _pixels(s)))
    if s.source.generated and s.n > POINTS:
        message = f"This server has memory for {POINTS:,} points."
        raise InputError("too_many_points", message, limit=POINTS)
    standardised = s.source.standardise is not None and s.standardise
    if s.draw and s.source.generated and not can_draw(s):
        limit = MOST_POINTS_UNDER_A_DRAWING
        message = f"A drawing can lie over at most {limit} points."
        raise InputError("drawing_over_too_many", message, limit=limit)
    is_drawn = bool(s.draw) and can_draw(s)
    recipe = (s.data, _arguments(s), standardised, is_drawn and s.as_text["draw"])
    key = hashlib.blake2b(repr(recipe).encode(), digest_size=16).hexdigest()

    def build() -> Dataset:
        sample = draw_over(_sample(s), s.draw) if is_drawn else _sample(s)
        return replace(
            from_sample(key, sample, standardised, s.data == "blobs" and not is_drawn),
            row_names=s.named_points.names or None,
            tile=(8, 8) if s.data == "digits" else None,
        )

    return cached((key, "data"), build)


def from_pixels(key: str, pixels: Pixels) -> Dataset:
    sample = Sample(pixels.reshape(-1, 3).astype(np.float64), None, ("red", "green", "blue"))
    return replace(from_sample(key, sample), photo=(pixels.shape[0], pixels.shape[1]))


def data_if_any(s: Settings) -> Dataset | None:
    """For controls: the page itself says why there is none."""
    try:
        return data_of(s)
    except InputError:
        return None


def can_draw(s: Settings) -> bool:
    return s.data == "drawn" or (s.source.generated and s.n <= MOST_POINTS_UNDER_A_DRAWING)


def unnamed_columns(d: int) -> tuple[str, ...]:
    return tuple("xyz"[:d]) if d <= 3 else tuple(f"x{column + 1}" for column in range(d))


def _pixels(s: Settings) -> Pixels:
    return photo_of(s).pixels if s.is_private else sample_photo(s.photo)


def _arguments(s: Settings) -> tuple[object, ...]:
    if s.data == "blobs":
        return s.n, s.centres, s.spread, s.data_seed
    if s.data in SHAPES:
        return s.n, s.data_seed
    return s.named_points


def _sample(s: Settings) -> Sample:
    if s.data == "blobs":
        return blobs(s.n, s.centres, s.spread, s.data_seed)
    if s.data in SHAPES:
        return SHAPES[s.data](s.n, s.data_seed)
    if rows := s.named_points.rows:
        return Sample(np.array(rows, dtype=np.float64), None, unnamed_columns(len(rows[0])))
    if s.data in ("typed", "drawn"):
        return Sample(np.empty((0, 2)), None)
    if s.data == "iris-example":
        # The example is stated in standardised units, so those are this data's own.
        iris = classic("iris")
        sepals = standardise(iris.points[:, :2]).points
        return replace(iris, points=sepals, columns=("sepal length (z)", "sepal width (z)"))
    return classic(s.data)
