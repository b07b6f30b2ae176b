"""What sets a segment apart, as markup: in words or, where the rows are pictures, as a picture."""

from base64 import b64encode
from html import escape

import numpy as np

from kmeans_core.data.photos import indexed_png
from kmeans_core.segments import Segments
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.pictures import ink_of
from kmeans_ui.report import wording
from kmeans_ui.texts import Texts

_GREYS = np.repeat(np.arange(255.0, -1, -1)[:, None], 3, axis=1)


def traits_markup(data: Dataset | None, segments: Segments, segment: int, text: Texts) -> str:
    own, others = map(escape, wording.traits(segments, segment, text))
    if data and data.tile:
        ink = ink_of(data, segments.model.centroids[segment]).reshape(data.tile)
        source = b64encode(indexed_png(ink.astype(np.int32), _GREYS)).decode()
        own = f'<img src="data:image/png;base64,{source}" alt="{text("results.mean_picture")}">'
    return f'<p class="km-traits">{own}<small>{others}</small></p>'


def deciders_markup(data: Dataset | None, segments: Segments, text: Texts) -> str:
    has_tiles = data and data.tile
    words = text("results.mean_pictures") if has_tiles else wording.deciders(segments, text)
    return f"<p>{escape(words)}</p>"
