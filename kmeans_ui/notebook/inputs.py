"""A caller's points or table as the player's data."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from kmeans_core.checks import Floats, check_centroids
from kmeans_core.data.preparing import unscaled
from kmeans_core.errors import InputError
from kmeans_core.initialisers import Initialiser
from kmeans_core.segments import Preparation
from kmeans_core.segments.frames import (
    Source,
    as_table,
    frame_of,
    match_columns,
    numbers_of,
    texts_of,
)
from kmeans_core.segments.preparation import preparation_for
from kmeans_ui.compute.own_data import from_table, short_names, with_unlabelled_class
from kmeans_ui.compute.sources import unnamed_columns
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.report import wording
from kmeans_ui.texts import Texts

_KEY = "notebook"  # nothing here is cached, and each player has a page of its own


def from_points(points: Floats, columns: tuple[str, ...] | None) -> Dataset:
    return Dataset(_KEY, unscaled(points), False, columns or unnamed_columns(points.shape[1]))


def from_source(
    source: Source, columns: Iterable[Hashable] | None, preparation: Preparation | None, text: Texts
) -> tuple[Dataset, str]:
    """The table as the app would cluster it, and a line on what was used and left out."""
    if not isinstance(preparation, Preparation | None):
        message = f"preparation must be a Preparation, not {type(preparation).__name__}."
        raise InputError("not_a_preparation", message)
    table = as_table(source)
    choices = preparation_for(table, preparation, columns)
    data = with_unlabelled_class(from_table(_KEY, table, choices), text)
    if data.row_names is None and isinstance(source, pd.DataFrame) and source.index.dtype == "str":
        names = texts_of(pd.Series(source.index[data.prepared.kept])).fillna("")
        data = replace(data, row_names=short_names(names))

    used = wording.listed(data.columns, text)
    line = [text("notebook.used", count=len(data.points), columns=used)]
    if others := [name for name in table.frame.columns if name not in data.columns]:
        line.append(text("notebook.left_out", columns=wording.listed(others, text)))
    if len(table.set_aside):
        line.append(text("notebook.not_data", count=len(table.set_aside)))
    return data, " ".join(line + wording.preparation(data.prepared, text))


def clustered_start(start: Any, k: int, data: Dataset) -> Any:
    """Centroids in a table's own units, moved to the space that is clustered."""
    if isinstance(start, str | Initialiser):
        return start
    if isinstance(start, pd.DataFrame):
        frame = frame_of(start)
        start = numbers_of(frame, match_columns(frame, data.columns))
    return data.scaled.from_original(check_centroids(start, k, len(data.columns)))
