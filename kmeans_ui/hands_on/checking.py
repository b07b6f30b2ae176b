"""The arithmetic behind one point's cluster or one centroid's place, at every step of a run."""

import numpy as np
import streamlit as st
from numpy.typing import NDArray

from kmeans_core.data.preparing import Floats
from kmeans_core.trace import Trace
from kmeans_ui.dataset import Dataset
from kmeans_ui.player.payload import Description
from kmeans_ui.player.view import view_of
from kmeans_ui.texts import number, text

_MOST_COLUMNS = 12


def squared_distances(point: Floats, centroids: Floats) -> tuple[Floats, NDArray[np.intp]]:
    """To centroids of shape (..., k, d), with the nearest of those that are not NaN."""
    squared = ((centroids - point) ** 2).sum(axis=-1)
    return squared, np.where(np.isnan(squared), np.inf, squared).argmin(axis=-1)


def listed(values: Floats) -> str:
    shown = ", ".join(number(value, 6) for value in values[:_MOST_COLUMNS].tolist())
    return shown + ", …" * (len(values) > _MOST_COLUMNS)


def current_check(data: Dataset, trace: Trace) -> Description | None:
    """For the point or centroid that the visitor last chose in this data."""
    data_key, chosen = st.session_state.get("checked", (None, {}))
    if data_key != data.key:
        return None
    if "cluster" in chosen:
        return _centroid_check(data, trace, chosen["cluster"])
    return _point_check(data, trace, chosen["rowNumber"])


def _point_check(data: Dataset, trace: Trace, row_number: int) -> Description:
    numbers = np.arange(1, len(data.points) + 1) if data.row_numbers is None else data.row_numbers
    found = np.flatnonzero(numbers == row_number)
    if not len(found):
        return {"kind": "refusal", "sentence": text("hands_on.no_such_row", row=row_number)}
    row, drawn = int(found[0]), view_of(data).place(data.points[found[:1]])[0]
    squared, nearest = squared_distances(data.points[row], trace.centroid_history)
    wording = "hands_on.position_standardised" if data.standardised else "hands_on.position"
    position = text(wording, coordinates=listed(data.points[row]))
    return {
        "kind": "point",
        "at": drawn,
        "sentence": text("hands_on.point_is_at", row=row_number, position=position),
        "squared": squared,
        "distances": np.sqrt(squared),
        "nearest": nearest.astype(np.uint8),
    }


def _centroid_check(data: Dataset, trace: Trace, cluster: int) -> Description:
    if not 0 <= cluster < trace.k:
        sentence = text("hands_on.no_such_centroid", cluster=cluster, last=trace.k - 1)
        return {"kind": "refusal", "sentence": sentence}
    workings = [{"sentence": text("hands_on.not_a_mean", cluster=cluster), "rows": []}]
    working_at = []
    for index, step in enumerate(trace.steps):
        size = int(trace.size_history[index, cluster])
        if step.phase == "update" or (step.phase == "init" and size):
            workings.append(_working(data, cluster, step.centroids[cluster], size))
        working_at.append(len(workings) - 1)
    return {"kind": "centroid", "cluster": cluster, "workings": workings, "workingAt": working_at}


def _working(data: Dataset, cluster: int, mean: Floats, size: int) -> Description:
    if not size:
        return {"sentence": text("hands_on.no_members", cluster=cluster), "rows": []}
    sentences = [text("hands_on.mean_of", cluster=cluster, count=size)]
    if data.standardised:
        sentences.append(text("hands_on.standardised"))
    if len(mean) > _MOST_COLUMNS:
        sentences.append(text("hands_on.first_columns", count=_MOST_COLUMNS))
    # The trace keeps means and counts. Their product is the sum, to far more digits than show.
    rows = [
        [column, number(value * size, 6), number(size), number(value, 6)]
        for column, value in zip(data.columns[:_MOST_COLUMNS], mean.tolist(), strict=False)
    ]
    return {"sentence": " ".join(sentences), "rows": rows}
