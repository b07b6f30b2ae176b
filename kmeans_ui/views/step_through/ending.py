"""The verdict on the last step. On small data, its search comes after the first picture."""

from dataclasses import replace

import streamlit as st

from kmeans_core.trace import Trace
from kmeans_ui.compute.runs import UNASKED_SEARCH_SECONDS, search_task
from kmeans_ui.compute.store import STORE
from kmeans_ui.player import Action, Reel
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.judging import judge
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.player import LARGE_POINTS
from kmeans_ui.shell.visit import current_visit
from kmeans_ui.shell.work import result_of


def with_verdict(s: Settings, data: Dataset, trace: Trace, reel: Reel) -> Reel:
    if trace.stop != "converged":
        return reel
    text, task, (*frames, last) = s.text, search_task(s, data), reel.frames
    if current_visit().scratch.get("judge", {}).get("of") == str(hash(task.key)):
        result_of(replace(task, asks_first=False), lambda: current_visit().scratch.pop("judge"))
    elif len(data.points) > LARGE_POINTS and task.forecast <= UNASKED_SEARCH_SECONDS:
        result_of(task)  # quicker than sending the run a second time
    if best := STORE.get(task.key):
        verdict, marks = judge(trace, best.inertia, best.centroids, text)
        ways_on = [
            Action(text(f"ending.{way}_button"), {"type": way}) for way in ("new_start", "best")
        ]
        actions = last.actions + tuple(() if verdict.is_good else ways_on)
        last = replace(last, verdict=verdict, marks=last.marks + marks, actions=actions)
    elif task.forecast > UNASKED_SEARCH_SECONDS:
        ask = Action(text("ending.judge_button"), {"type": "judge", "of": str(hash(task.key))})
        last = replace(last, actions=(*last.actions, ask))
    return replace(reel, frames=(*frames, last))


def search_meanwhile(s: Settings, data: Dataset, trace: Trace) -> None:
    """Once the player is on its way."""
    task = search_task(s, data)
    if (
        trace.stop == "converged"
        and task.forecast <= UNASKED_SEARCH_SECONDS
        and not STORE.get(task.key)
    ):
        with st.container(key="unseen_search"):
            result_of(task)
        if STORE.get(task.key):  # it may not have fitted
            st.rerun()
