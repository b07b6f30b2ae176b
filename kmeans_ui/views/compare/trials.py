"""Many runs on the current settings, and the best clustering known."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import streamlit as st

from kmeans_core.comparison import REFERENCE, Outcome, stream_outcomes
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.summary import Summary, Verdict, summarise, verdict
from kmeans_ui.compute.jobs import Report, Task
from kmeans_ui.compute.runs import Best, run_seconds, search_task
from kmeans_ui.compute.store import STORE, Key, cached
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session.settings import MOST_SEEDS, Settings
from kmeans_ui.shell.app import page_sidebar
from kmeans_ui.shell.widgets import bind, does
from kmeans_ui.shell.work import result_of

_OVERHEAD_SECONDS = 3e-4
_REFERENCE_COST = 5  # of one run of scikit-learn, in runs of ours


@dataclass(frozen=True)
class Trials:
    outcomes: list[Outcome]
    best: Best
    summaries: list[Summary]
    verdict: Verdict | None


def show_seed_count(s: Settings) -> None:
    with page_sidebar():
        st.number_input(s.text("compare.seeds"), 1, MOST_SEEDS, step=50, **bind(s, "seeds"))


def show_unfinished(s: Settings, outcomes: Sequence[Outcome]) -> None:
    """The limit on updates may have been set on another page."""
    if unfinished := sum(run.stop == "max_iter" for run in outcomes):
        with st.container(horizontal=True, vertical_alignment="center"):
            facts = {"unfinished": unfinished, "total": len(outcomes), "count": s.max_iter}
            st.warning(s.text("compare.unfinished", **facts))
            if s.max_iter < (usual := Settings().max_iter):
                label = s.text("compare.allow_more", limit=usual)
                st.button(label, **does(lambda s: s.but(max_iter=None)))


def trials_key(s: Settings, data: Dataset, kind: str) -> Key:
    return (data.key, kind, s.k, s.on_empty, s.max_iter)


def current_trials(s: Settings, data: Dataset) -> Trials:
    """Our own runs, and scikit-learn's if they are there already."""
    search, seeds = search_task(s, data), range(s.seeds)

    def work(report: Report) -> tuple[list[Outcome], Best]:
        best = cached(search.key, lambda: search.work(lambda _: report(0.0)))
        return _outcomes(s, data, list(INITIALISERS), seeds, report), best

    seconds = search.seconds + _seconds(s, data, len(INITIALISERS) * s.seeds)
    key = (*trials_key(s, data, "trials"), seeds)
    own, searched = result_of(Task(key, work, s.text("compare.working"), seconds))
    reference = STORE.get(reference_task(s, data, seeds).key) or []
    return cached((*key, bool(reference)), lambda: _summed_up(own + reference, searched))


def _summed_up(outcomes: list[Outcome], searched: Best) -> Trials:
    ends = [Best(run.inertia, run.centroids) for run in outcomes if not run.failed]
    best = min([searched, *ends], key=lambda end: end.inertia)
    summaries = summarise(outcomes, best.inertia)
    return Trials(outcomes, best, summaries, verdict(summaries))


def reference_task(s: Settings, data: Dataset, seeds: range) -> Task[list[Outcome]]:
    return Task(
        (*trials_key(s, data, REFERENCE), seeds),
        lambda report: _outcomes(s, data, [REFERENCE], seeds, report),
        s.text("compare.working_reference"),
        _seconds(s, data, _REFERENCE_COST * len(seeds)),
    )


def _seconds(s: Settings, data: Dataset, runs: int) -> float:
    return runs * (_OVERHEAD_SECONDS + run_seconds(s, data))


def _outcomes(
    s: Settings, data: Dataset, inits: Sequence[str], seeds: range, report: Report
) -> list[Outcome]:
    truth = data.true_classes()
    stream = stream_outcomes(data.points, s.k, inits, seeds, s.on_empty, truth, max_iter=s.max_iter)
    outcomes = []
    with closing(stream):
        for outcome in stream:
            outcomes.append(outcome)
            report(len(outcomes) / (len(inits) * len(seeds)))
    return outcomes
