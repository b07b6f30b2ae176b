"""Waiting for a task on a page: with progress, and behind a button when it takes long."""

import math
import time
from collections.abc import Callable
from concurrent.futures import wait
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from kmeans_ui.compute import jobs
from kmeans_ui.compute.jobs import Job, Task
from kmeans_ui.compute.store import STORE, Key
from kmeans_ui.compute.warming import engine_is_ready
from kmeans_ui.shell.visit import current_visit
from kmeans_ui.texts import Texts

T = TypeVar("T")

_QUIET_SECONDS = 0.4
_POLL_SECONDS = 0.1


class AwaitsButton(Exception):
    """Ends the page where a task waits for its Start button."""


def result_of(task: Task[T], on_cancel: Callable[[], None] | None = None) -> T:
    """Cancel offers the task again, unless `on_cancel` makes it needless."""
    result: T | None = STORE.get(task.key)
    if result is not None:
        return result
    visit, place = current_visit(), st.empty()
    text, decision = visit.settings.text, visit.scratch.get("decision")
    is_cancelled = decision == ("cancel", task.key)
    may_start = not task.is_long or decision == ("start", task.key) or jobs.is_running(task.key)
    if is_cancelled or not may_start:
        with place.container():
            wording = "work.cancelled" if is_cancelled else "work.long"
            st.info(text(wording, label=task.label, time=_duration(task.forecast, text)))
            st.button(
                text("work.start"), type="primary", on_click=_decide, args=("start", task.key)
            )
        raise AwaitsButton
    if decision == ("start", task.key):
        del visit.scratch["decision"]

    job, bar = jobs.join(task), None
    due = time.monotonic() + _QUIET_SECONDS * (task.forecast < 1)
    while wait([job.outcome], _POLL_SECONDS).not_done:
        current_visit()  # any use of the session lets a newer rerun take over
        if time.monotonic() < due:
            continue
        if bar is None:
            with place.container(horizontal=True, vertical_alignment="bottom"):
                bar, cancel = st.empty(), on_cancel or partial(_decide, "cancel", task.key)
                st.button(text("work.cancel"), f"cancel_{hash(task.key)}", on_click=cancel)
        bar.progress(*_progress(job, task, text))
    place.empty()
    finished: T = job.outcome.result()
    return finished


def _decide(decision: str, key: Key) -> None:
    current_visit().scratch["decision"] = decision, key


def _progress(job: Job, task: Task[Any], text: Texts) -> tuple[float, str]:
    if job.began is None:
        return 0.0, text("work.queued")
    share, spent = job.share, time.monotonic() - job.began
    if share is None:
        share = 1 - math.exp(-2 * spent / max(task.forecast, 1))
    is_held_up = spent > 2 * task.forecast + 1 and not engine_is_ready.is_set()
    return min(share, 1.0), text("work.compiling") if is_held_up else task.label


def _duration(seconds: float, text: Texts) -> str:
    if seconds < 90:
        return text("work.seconds", count=max(1, round(seconds)))
    return text("work.minutes", count=round(seconds / 60))
