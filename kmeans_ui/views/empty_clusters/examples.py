"""The lesson's data and starts. Whatever is said of them is computed from their runs."""

from dataclasses import dataclass

import numpy as np

from kmeans_core import run
from kmeans_core.checks import Floats
from kmeans_core.data.generators import Sample, blobs
from kmeans_core.trace import Trace
from kmeans_ui.compute.store import cached
from kmeans_ui.player import Reel, reel_of
from kmeans_ui.player.dataset import Dataset, from_sample
from kmeans_ui.player.narration import PLACED
from kmeans_ui.session.settings import LESSON_K
from kmeans_ui.texts import Texts
from kmeans_ui.views.empty_clusters.failures import first_empty_step

N, K, DATA_SEED = 100, LESSON_K, 1098
BREAKING_SEED = 48  # one centroid is shut in, and under `keep` it never wins a point
RECOVERING_SEED = 1  # one cluster goes empty, and under `keep` it wins points back

FEW_POINTS = ((0, 1), (6, 5), (7, 3), (6, 6), (8, 4), (14, 3), (15, 1), (16, 3))
FEW_K, FEW_SEED = 3, 124


@dataclass(frozen=True)
class Example:
    data: Dataset
    trace: Trace
    init: str

    @property
    def failing_step(self) -> int:
        step = first_empty_step(self.trace)
        assert step is not None, "this example is meant to empty a cluster"
        return step

    @property
    def emptied(self) -> int:
        """The first cluster to go empty."""
        return int(self.trace.steps[self.failing_step].empty[0])

    @property
    def clusters_left(self) -> int:
        return int(np.count_nonzero(self.trace.size_history[-1]))

    def reel(self, text: Texts, title: str = "") -> Reel:
        return reel_of(self.trace, self.data, self.init, self.trace.on_empty, text, title)


def five_blobs(shift: float = 0) -> Dataset:
    points = blobs(N, K, seed=DATA_SEED).points + shift
    return from_sample(f"lesson-blobs{shift:+}", Sample(points, None))


def from_partition(on_empty: str, seed: int = BREAKING_SEED, shift: float = 0) -> Example:
    return _example(five_blobs(shift), K, "random-partition", seed, on_empty)


def from_placed(start: Floats) -> Example:
    return _example(five_blobs(), K, start, 0, "nan")


def from_data_points() -> Example:
    data = from_sample("lesson-few", Sample(np.array(FEW_POINTS, dtype=np.float64), None))
    return _example(data, FEW_K, "random-points", FEW_SEED, "stop")


def blob_means() -> Floats:
    sample = blobs(N, K, seed=DATA_SEED)
    return np.array([sample.points[sample.truth == blob].mean(axis=0) for blob in range(K)])


def _example(data: Dataset, k: int, init: str | Floats, seed: int, on_empty: str) -> Example:
    name, start = (init, b"") if isinstance(init, str) else (PLACED, init.tobytes())
    key = (data.key, "example", k, name, start, seed, on_empty)
    trace = cached(key, lambda: run(data.points, k, init, on_empty, seed=seed))
    return Example(data, trace, name)
