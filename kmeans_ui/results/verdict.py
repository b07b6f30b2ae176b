"""Whether a run is fit to be taken away, and a better one if it is not."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import numpy as np
import streamlit as st

from kmeans_core import search
from kmeans_core.checks import Floats
from kmeans_core.summary import GOOD_EXCESS
from kmeans_core.trace import Trace
from kmeans_ui.dataset import Dataset
from kmeans_ui.results.opening import open_clustering
from kmeans_ui.runs import run_seconds
from kmeans_ui.store import recall
from kmeans_ui.texts import text
from kmeans_ui.work import Report, compute

_QUICK_SECONDS = 0.6
_RUNS_A_SEARCH = 6
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Best:
    centroids: Floats
    inertia: float


@contextmanager
def shown_above(data: Dataset, trace: Trace) -> Iterator[None]:
    """The verdict stands above what the block shows. A slow search waits for the block."""
    key = ("best", data.key, trace.k)
    seconds = 0.3 + _RUNS_A_SEARCH * run_seconds(data, trace.k)
    fault = _fault(trace)
    top = st.container()

    def work(report: Report) -> Best:
        found = search(data.points, trace.k, progress=report)
        return Best(found.centroids, found.inertia)

    def judge() -> None:
        with progress:
            best = compute(key, work, text("results.searching"), seconds)
        with message.container(horizontal=True, vertical_alignment="center"):
            _show_verdict(data, trace, fault, best)

    message, progress = top.empty(), top.container()
    if seconds < _QUICK_SECONDS or recall(key):
        judge()
        yield
    else:
        message.warning(f"{fault} {text('results.unchecked')}")
        yield
        judge()


def is_broken(trace: Trace) -> bool:
    """Whether a NaN centroid holds points, so that the labels mean nothing."""
    return bool(np.isnan(trace.centroids[trace.size_history[-1] > 0]).any())


def _fault(trace: Trace) -> str:
    empty = int(np.count_nonzero(trace.size_history[-1] == 0))
    if is_broken(trace):
        return text("results.fault.nan")
    if trace.stop == "empty_cluster":
        return text("results.fault.stopped")
    if trace.stop != "converged":
        return text("results.fault.unconverged", count=trace.n_iter)
    return text("results.fault.empty", count=empty, k=trace.k) if empty else ""


def _show_verdict(data: Dataset, trace: Trace, fault: str, best: Best) -> None:
    ours, k = trace.inertia, trace.k
    is_higher = ours > best.inertia * (1 + _ROUNDING)
    is_poor = ours > best.inertia * (1 + GOOD_EXCESS)
    percent = f"{100 * (1 - best.inertia / ours):.3g}" if is_higher else ""
    if fault:
        (st.error if is_broken(trace) else st.warning)(
            f"{fault} {text('results.sound', k=k, best=best.inertia)}"
        )
    elif is_poor:
        st.warning(text("results.poor", k=k, ours=ours, best=best.inertia, percent=percent))
    elif is_higher:
        st.success(text("results.close", k=k, ours=ours, percent=f"{float(percent):.2g}"))
    else:
        st.success(text("results.best", k=k, ours=ours))
    kind: Literal["primary", "secondary"] = "primary" if fault or is_poor else "secondary"
    if (fault or is_higher) and st.button(text("results.use_better"), type=kind):
        open_clustering(best.centroids, data)
        st.rerun()
