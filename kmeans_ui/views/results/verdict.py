"""The one line that says whether the segments can be trusted, and what to do if not."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import streamlit as st

from kmeans_core.summary import GOOD_EXCESS, excess_over
from kmeans_core.trace import Trace
from kmeans_ui.compute.own_data import OwnData, set_aside
from kmeans_ui.compute.runs import run_task, search_task
from kmeans_ui.compute.segmenting import Found
from kmeans_ui.compute.store import STORE
from kmeans_ui.report import wording
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.widgets import does
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts, percent, told_apart

_QUICK_SECONDS = 0.6
_CALM = ("touching", "sliced", "single")


def is_broken(trace: Trace) -> bool:
    """Whether a NaN centroid holds points, so that the labels mean nothing."""
    return bool(np.isnan(trace.inertia))


def show_broken(s: Settings) -> None:
    st.error(s.text("results.fault.nan"))
    _offer_best(s.text, is_better=True)


@contextmanager
def shown_above(s: Settings, found: Found, trace: Trace | None) -> Iterator[None]:
    """The verdict stands above what the block shows. A slow search waits for the block."""
    top, search = st.container(), search_task(s, found.data)
    message, progress = top.empty(), top.container()

    def judge() -> None:
        with progress:
            fault = fault_of_run(s, found)
        with message.container(horizontal=True, vertical_alignment="center"):
            _show_verdict(s, found, fault)

    if (
        not trace
        or _fault(trace, s.text)
        or search.seconds < _QUICK_SECONDS
        or STORE.get(search.key)
    ):
        judge()
        yield
    else:
        message.warning(s.text("results.unchecked"))
        yield
        judge()


def fault_of_run(s: Settings, found: Found) -> str:
    """What is wrong with the run that is shown. The best clustering found has no fault."""
    if s.run != "mine":
        return ""
    trace = result_of(run_task(s, found.data))
    return _fault(trace, s.text) or _stuck(
        trace, result_of(search_task(s, found.data)).inertia, s.text
    )


def _fault(trace: Trace, text: Texts) -> str:
    empty = int(np.count_nonzero(trace.size_history[-1] == 0))
    if trace.stop == "empty_cluster":
        return text("results.fault.stopped")
    if trace.stop != "converged":
        return text("results.fault.unconverged", count=trace.n_iter)
    return text("results.fault.empty", count=empty, k=trace.k) if empty else ""


def _stuck(trace: Trace, best: float, text: Texts) -> str:
    if excess_over(best, trace.inertia) <= GOOD_EXCESS:
        return ""
    lower = percent(1 - best / trace.inertia)
    shown = told_apart([trace.inertia, best])
    return text("results.fault.stuck", ours=shown[trace.inertia], best=shown[best], percent=lower)


def _show_verdict(s: Settings, found: Found, fault: str) -> None:
    text, segments = s.text, found.segments
    kind = "fault" if fault else segments.verdict
    box = st.success if kind == "good" else st.info if kind in _CALM else st.warning
    whose = text("results.your_run") * (s.run == "mine" and not fault)
    box(fault or f"{wording.verdict(segments, text)} {whose}")
    if not fault and segments.outliers and isinstance(found.data, OwnData):
        outliers = np.flatnonzero(np.isin(found.labels, segments.outliers))
        rows = set(map(found.data.row_number, outliers.tolist()))
        st.button(text("results.set_aside"), type="primary", **does(lambda s: set_aside(s, rows)))
    elif kind in ("shaky", "too_small", "single"):
        st.button(text("data.go.choose_k"), **does(lambda s: s.but(page="choose_k")))
    if s.run == "mine":
        _offer_best(text, is_better=bool(fault))


def _offer_best(text: Texts, is_better: bool) -> None:
    best = does(lambda s: s.but(run="best"))
    st.button(text("results.show_best"), type="primary" if is_better else "secondary", **best)
