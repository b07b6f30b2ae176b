"""Computing for a page: cached, with progress, and behind a button when it takes long."""

import math
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import streamlit as st

from kmeans_core.parallel import leave_a_core_free
from kmeans_ui.store import recall, remember
from kmeans_ui.texts import text
from kmeans_ui.warming import notice_while_compiling

T = TypeVar("T")

# Work reports the share that is done, or None if it cannot tell, every 0.2 s or so. That is
# also the only moment at which Streamlit can stop it for a change of settings.
Report = Callable[[float | None], None]

LONG_SECONDS = 5.0
_QUIET_SECONDS = 0.4
_REPORT_SECONDS = 0.15
_one_long_job = threading.Lock()


def cached(key: Hashable, work: Callable[[], T]) -> T:
    """For quick work. The key must hold everything that the result depends on."""
    result: T | None = recall(key)
    if result is None:
        result = work()
        remember(key, result)
    return result


def compute(key: Hashable, work: Callable[[Report], T], label: str, seconds: float) -> T:
    """`cached` for work estimated at `seconds`. The page ends here while it waits for a button."""
    return cached(key, lambda: _supervise(key, work, label, seconds))


def _supervise(key: Hashable, work: Callable[[Report], T], label: str, seconds: float) -> T:
    state = st.session_state
    place, notices = st.empty(), st.empty()
    approved = state.pop("approved_work", None) == key
    cancelled = state.get("cancelled_work") == key
    if not approved and (seconds > LONG_SECONDS or cancelled):
        with place.container():
            duration = _duration(seconds)
            st.info(
                text("work.cancelled" if cancelled else "work.long", label=label, time=duration)
            )
            approve = {"approved_work": key, "cancelled_work": None}
            st.button(text("work.start"), type="primary", on_click=state.update, args=(approve,))
        st.stop()

    progress = _Progress(place, key, label, seconds)
    with _turn(progress, seconds > LONG_SECONDS):
        if seconds > 1:
            progress.show(0.0, label)
        with notices.container(), notice_while_compiling():
            result = work(progress.report)
    remember(key, result)  # before the next Streamlit call, at which a rerun would throw it away
    place.empty()
    notices.empty()
    return result


class _Progress:
    def __init__(
        self, place: st.delta_generator.DeltaGenerator, key: Hashable, label: str, seconds: float
    ) -> None:
        self._place, self._key, self._label, self._seconds = place, key, label, seconds
        self._bar: st.delta_generator.DeltaGenerator | None = None
        self.restart()

    def restart(self) -> None:
        self._began = time.monotonic()
        self._due = self._began + _QUIET_SECONDS

    def report(self, share: float | None) -> None:
        now = time.monotonic()
        if now >= self._due:
            self._due = now + _REPORT_SECONDS
            if share is None:
                share = 1 - math.exp(-2 * (now - self._began) / max(self._seconds, 1))
            self.show(min(share, 1.0), self._label)

    def show(self, share: float, label: str) -> None:
        if self._bar is None:
            with self._place.container(horizontal=True, vertical_alignment="bottom"):
                self._bar = st.empty()
                st.button(
                    text("work.cancel"),
                    key=f"cancel_{hash(self._key)}",
                    on_click=st.session_state.update,
                    args=({"cancelled_work": self._key},),
                )
        self._bar.progress(share, label)


@contextmanager
def _turn(progress: _Progress, is_long: bool) -> Iterator[None]:
    """Long jobs queue up and leave a core free, so that everybody else's clicks stay quick."""
    if not is_long:
        yield
        return
    while not _one_long_job.acquire(timeout=_REPORT_SECONDS):
        progress.show(0.0, text("work.queued"))
    try:
        progress.restart()
        with leave_a_core_free():
            yield
    finally:
        _one_long_job.release()


def _duration(seconds: float) -> str:
    if seconds < 90:
        return text("work.seconds", count=max(1, round(seconds)))
    return text("work.minutes", count=round(seconds / 60))
