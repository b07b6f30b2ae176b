"""The tasks that pages share: a run, a search, and the flat view of the data."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from kmeans_core import run, search
from kmeans_core.checks import Floats
from kmeans_core.trace import Trace
from kmeans_ui.compute.jobs import Report, Task
from kmeans_ui.compute.store import STORE, cached
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.narration import PLACED
from kmeans_ui.player.view import View, flat_view
from kmeans_ui.session.settings import Settings

T = TypeVar("T")

UNASKED_SEARCH_SECONDS = 1.5  # a verdict on an ending is worth no longer a wait
_RUNS_A_SEARCH = 6


class Best(NamedTuple):
    inertia: float
    centroids: Floats


def run_task(s: Settings, data: Dataset) -> Task[Trace]:
    def work(report: Report) -> Trace:
        init = data.scaled.from_original(np.array(s.start)) if s.start else s.init
        return run(
            data.points, s.k, init, s.on_empty, s.max_iter, s.seed, progress=lambda _: report(None)
        )

    key = (data.key, "run", s.k, s.start or s.init, s.seed, s.on_empty, s.max_iter)
    return Task(key, work, s.text("work.running"), run_seconds(s, data))


def search_task(s: Settings, data: Dataset) -> Task[Best]:
    def work(report: Report) -> Best:
        found = search(data.points, s.k, progress=report)
        return Best(found.inertia, found.centroids)

    seconds = 0.3 + _RUNS_A_SEARCH * run_seconds(s.but(max_iter=None), data)
    return Task((data.key, "search", s.k), work, s.text("work.searching"), seconds)


def view_task(s: Settings, data: Dataset) -> Task[View]:
    d = len(data.columns)
    columns = tuple(range(d))
    if d > 2:
        chosen = (s.x - 1, s.y - 1)
        columns = chosen if 0 <= min(chosen) <= max(chosen) < d else ()
    seconds = 0 if columns else (data.points.size * (900 + d) + 12 * d**3) * 2.2e-11
    work = partial(flat_view, data, columns)
    return Task((data.key, "view", columns), work, s.text("view.projecting"), seconds)


def with_view(task: Task[T], s: Settings, data: Dataset) -> Task[T]:
    """The task and the view that shows its result, as one wait with one forecast."""
    view = view_task(s, data)
    if STORE.get(view.key):
        return task

    def work(report: Report) -> T:
        result = task.work(report)
        cached(view.key, lambda: view.work(lambda _: report(None)))
        return result

    return replace(task, work=work, seconds=task.seconds + view.seconds)


def run_seconds(s: Settings, data: Dataset) -> float:
    """A rough forecast of one run's time on two modest cores."""
    n, d = data.points.shape
    updates = min(s.max_iter, 5 + 2 * np.sqrt(s.k) * n**0.22)
    return float(n * (updates * (0.3 + 0.3 * d + 0.005 * s.k * d) + 0.1 * s.k * d) * 1e-9)


def initialiser_name(s: Settings) -> str:
    return PLACED if s.start else s.init
