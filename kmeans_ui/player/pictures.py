"""Data that is pictures: a photo whose pixels are the rows, or rows that are each a small tile."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeans_core.checks import Floats
from kmeans_core.data.photos import as_colours, bits_a_pixel
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.reel import Frame
from kmeans_ui.player.view import View
from kmeans_ui.texts import Texts, number, percent

_FULL_INK = 16  # in scikit-learn's digits
_FULL_COLOUR_BITS = 24


def describe_data(data: Dataset, view: View) -> dict[str, Any]:
    if data.photo:
        pixels = data.points.astype(np.uint8)
        return {
            "photo": {"size": data.photo, "pixels": pixels},
            "colours": pixels if view.rows is None else pixels[view.rows],
        }
    return {"tileSize": data.tile, "tiles": ink_of(data, data.points)} if data.tile else {}


def describe_centroids(data: Dataset, frame: Frame, text: Texts) -> dict[str, Any]:
    if data.photo:
        return {
            "colours": [f"#{colour.tobytes().hex()}" for colour in as_colours(frame.centroids)],
            "saving": saving(len(data.points), len(frame.centroids), text),
            # The frame's own labels are cut down to the pixels that the cloud shows.
            "pixels": {
                "rows": None if frame.rows is None else frame.rows.astype(np.uint32, copy=False),
                "labels": None if frame.labels is None else frame.labels.astype(np.uint8),
            },
        }
    return {"tiles": ink_of(data, frame.centroids)} if data.tile else {}


def ink_of(data: Dataset, positions: Floats) -> NDArray[np.uint8]:
    """How dark each pixel of these tiles is, from 0 to 255."""
    return as_colours(data.scaled.to_original(positions) * (255 / _FULL_INK))


def saving(pixels: int, k: int, text: Texts) -> str:
    """Both sizes are without compression, and the smaller includes its palette."""
    bits = bits_a_pixel(k)
    before, after = pixels * _FULL_COLOUR_BITS, pixels * bits + k * _FULL_COLOUR_BITS
    if not k or after >= before:
        return ""
    sizes = {"before": number(before / 8000, 3), "after": number(after / 8000, 3)}
    return text("photo.saving", count=bits, share=percent(1 - after / before), **sizes)
