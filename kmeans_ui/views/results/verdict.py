"""Whether a run is fit to be taken away, and a better one if it is not."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import numpy as np
import streamlit as st

from kmeans_core.summary import GOOD_EXCESS
from kmeans_core.trace import Trace
from kmeans_ui.compute import editing
from kmeans_ui.compute.runs import Best, search_task
from kmeans_ui.compute.store import STORE
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.visit import apply, current_visit
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts, percent

_QUICK_SECONDS = 0.6
_ROUNDING = 1e-9


@contextmanager
def shown_above(s: Settings, data: Dataset, trace: Trace) -> Iterator[None]:
    """The verdict stands above what the block shows. A slow search waits for the block."""
    task, fault, top = search_task(s, data), _fault(trace, s.text), st.container()

    def judge() -> None:
        with progress:
            best = result_of(task)
        with message.container(horizontal=True, vertical_alignment="center"):
            _show_verdict(trace, fault, best, s.text)

    message, progress = top.empty(), top.container()
    if task.seconds < _QUICK_SECONDS or STORE.get(task.key):
        judge()
        yield
    else:
        message.warning(f"{fault} {s.text('results.unchecked')}")
        yield
        judge()


def show_suggested_k(s: Settings, data: Dataset) -> None:
    key = current_visit().scratch.get("choice_of_k", ("",))
    choice = STORE.get(key) if key[0] == data.key else None
    if choice is None or not (suggested := choice.suggestion.k) or suggested == s.k:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(s.text("results.other_k", suggested=suggested, k=s.k), width="content")
        if st.button(s.text("choose_k.use", k=suggested)):
            apply(lambda s: editing.open_clustering(s, choice.candidates[suggested - 1].centroids))


def is_broken(trace: Trace) -> bool:
    """Whether a NaN centroid holds points, so that the labels mean nothing."""
    return bool(np.isnan(trace.centroids[trace.size_history[-1] > 0]).any())


def _fault(trace: Trace, text: Texts) -> str:
    empty = int(np.count_nonzero(trace.size_history[-1] == 0))
    if is_broken(trace):
        return text("results.fault.nan")
    if trace.stop == "empty_cluster":
        return text("results.fault.stopped")
    if trace.stop != "converged":
        return text("results.fault.unconverged", count=trace.n_iter)
    return text("results.fault.empty", count=empty, k=trace.k) if empty else ""


def _show_verdict(trace: Trace, fault: str, best: Best, text: Texts) -> None:
    ours, k = trace.inertia, trace.k
    is_higher = ours > best.inertia * (1 + _ROUNDING)
    is_poor = ours > best.inertia * (1 + GOOD_EXCESS)
    lower = percent(1 - best.inertia / ours) if is_higher else ""
    if fault:
        (st.error if is_broken(trace) else st.warning)(
            f"{fault} {text('results.sound', k=k, best=best.inertia)}"
        )
    elif is_poor:
        st.warning(text("results.poor", k=k, ours=ours, best=best.inertia, percent=lower))
    elif is_higher:
        st.success(text("results.close", k=k, ours=ours, percent=lower))
    else:
        st.success(text("results.best", k=k, ours=ours))
    kind: Literal["primary", "secondary"] = "primary" if fault or is_poor else "secondary"
    if (fault or is_higher) and st.button(text("results.use_better"), type=kind):
        apply(lambda s: editing.open_clustering(s, best.centroids))
