"""Many runs on the current settings, and the best clustering known."""

from collections.abc import Hashable, Sequence
from contextlib import closing
from dataclasses import dataclass

import streamlit as st

from kmeans_core import search
from kmeans_core.comparison import REFERENCE, Outcome, stream_outcomes
from kmeans_core.data.preparing import Floats
from kmeans_core.initialisers import INITIALISERS
from kmeans_ui import settings
from kmeans_ui.address import Setting, whole
from kmeans_ui.dataset import Dataset
from kmeans_ui.runs import run_seconds
from kmeans_ui.shell import page_sidebar
from kmeans_ui.store import recall
from kmeans_ui.texts import text
from kmeans_ui.work import Report, compute

MOST_SEEDS = 1000
SEEDS: Setting[int] = Setting("seeds", 200, whole(1, MOST_SEEDS))
_RUNS_IN_A_SEARCH = 10
_OVERHEAD_SECONDS = 3e-4


@dataclass(frozen=True)
class Trials:
    outcomes: list[Outcome]
    best_inertia: float
    best_centroids: Floats


def show_seed_count() -> None:
    with page_sidebar():
        st.number_input(text("compare.seeds"), 1, MOST_SEEDS, step=50, **SEEDS.widget())


def trials_key(data: Dataset, kind: str) -> Hashable:
    chosen = (settings.K, settings.ON_EMPTY, settings.MAX_ITER, SEEDS)
    return ("compare", kind, data.key, *(setting.get() for setting in chosen))


def current_trials(data: Dataset) -> Trials:
    """Our own runs, and scikit-learn's if they are there already."""

    def work(report: Report) -> Trials:
        found = search(data.points, settings.K.get(), progress=lambda _: report(0.0))
        return Trials(_outcomes(data, list(INITIALISERS), report), found.inertia, found.centroids)

    runs = len(INITIALISERS) * SEEDS.get() + _RUNS_IN_A_SEARCH
    own = compute(trials_key(data, "own"), work, text("compare.working"), _seconds(data, runs))
    outcomes = own.outcomes + (recall(trials_key(data, REFERENCE)) or [])
    ends = [(run.inertia, run.centroids) for run in outcomes if not run.failed]
    return Trials(
        outcomes, *min([(own.best_inertia, own.best_centroids), *ends], key=lambda end: end[0])
    )


def add_reference_runs(data: Dataset) -> None:
    """Call it last: importing scikit-learn must not hold up the other results."""
    key = trials_key(data, REFERENCE)
    if recall(key) is None:
        label, seconds = text("compare.working_reference"), _seconds(data, 5 * SEEDS.get())
        compute(key, lambda report: _outcomes(data, [REFERENCE], report), label, seconds)
        if recall(key) is not None:
            st.rerun()


def _seconds(data: Dataset, runs: int) -> float:
    return runs * (_OVERHEAD_SECONDS + run_seconds(data, settings.K.get(), settings.MAX_ITER.get()))


def _outcomes(data: Dataset, inits: Sequence[str], report: Report) -> list[Outcome]:
    k, seeds, on_empty = settings.K.get(), range(SEEDS.get()), settings.ON_EMPTY.get()
    stream = stream_outcomes(
        data.points,
        k,
        inits,
        seeds,
        on_empty,
        data.true_classes(),
        max_iter=settings.MAX_ITER.get(),
    )
    outcomes = []
    with closing(stream):
        for outcome in stream:
            outcomes.append(outcome)
            report(len(outcomes) / (len(inits) * len(seeds)))
    return outcomes
