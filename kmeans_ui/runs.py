"""The run that the visitor's settings describe."""

import math

import numpy as np

from kmeans_core import nearest, run
from kmeans_core.data.preparing import Floats
from kmeans_core.trace import Trace
from kmeans_ui import settings
from kmeans_ui.address import BadValueError
from kmeans_ui.coordinates import Rows
from kmeans_ui.dataset import Dataset
from kmeans_ui.player.narration import PLACED
from kmeans_ui.texts import text
from kmeans_ui.work import Report, compute


def current_run(data: Dataset) -> Trace:
    start = settings.START.get()
    init = data.scaled.from_original(np.array(start)) if start else settings.INIT.get()
    on_empty, max_iter = settings.ON_EMPTY.get(), settings.MAX_ITER.get()
    return run_of(data, settings.K.get(), init, settings.SEED.get(), on_empty, max_iter)


def run_of(
    data: Dataset, k: int, init: str | Floats, seed: int, on_empty: str, max_iter: int = 300
) -> Trace:
    """`run()`, cached and with progress."""

    def work(report: Report) -> Trace:
        return run(data.points, k, init, on_empty, max_iter, seed, progress=lambda _: report(None))

    start = init if isinstance(init, str) else init.tobytes()
    key = ("run", data.key, k, start, seed, on_empty, max_iter)
    return compute(key, work, text("work.running"), run_seconds(data, k, max_iter))


def run_seconds(data: Dataset, k: int, max_iter: int = 300) -> float:
    """A rough forecast of one run's time on two cores."""
    n, d = data.points.shape
    updates = min(max_iter, 5 + 2 * np.sqrt(k) * n**0.22)
    return float(n * (updates * (0.3 + 0.3 * d + 0.02 * k * d) + 0.5 * k * d) * 1e-9)


def initialiser_name() -> str:
    return PLACED if settings.START.get() else settings.INIT.get()


def check_start(rows: Rows, data: Dataset) -> None:
    if len(rows) > settings.MOST_CLUSTERS:
        raise BadValueError("address.too_many_rows", limit=settings.MOST_CLUSTERS)
    if rows and len(rows[0]) != len(data.columns):
        raise BadValueError("address.start_columns", wanted=len(data.columns), found=len(rows[0]))


def as_start(centroids: Floats, data: Dataset) -> Rows:
    """Centroids as the setting `start` holds them: in the data's own units."""
    return tuple(map(tuple, data.scaled.to_original(centroids).tolist()))


def readable_start(centroids: Floats, data: Dataset) -> Rows:
    """`as_start`, to a hundred-thousandth of the clusters' reach: few enough digits to edit."""
    # The median gap between rows stays small beside one far outlier, as the range would not.
    gaps = np.abs(np.diff(data.points[:: len(data.points) // 1000 + 1], axis=0))
    reach = np.median(gaps, axis=0) * data.scaled.scale if len(gaps) else np.zeros(gaps.shape[1])
    places = [5 - math.floor(math.log10(size)) if size else None for size in reach.tolist()]
    return tuple(
        tuple(
            value if at is None else round(value, at) for value, at in zip(row, places, strict=True)
        )
        for row in as_start(centroids, data)
    )


def resized_start(start: Rows, k: int, data: Dataset) -> Rows:
    """The first `k` of these centroids. Any more go on the rows that are farthest from the rest."""
    if not start:
        start = readable_start(data.points[:1], data)
    if len(start) < k:
        sample = data.points[:: data.points.size // 100_000 + 1]
        while len(start) < k:
            _, squared = nearest(sample, data.scaled.from_original(np.array(start)))
            start += readable_start(sample[[squared.argmax()]], data)
    return start[:k]
