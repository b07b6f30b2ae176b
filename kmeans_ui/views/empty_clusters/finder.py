"""Part 5, "Find a failing start": a search on the visitor's own data, K and initialiser."""

from functools import partial

import streamlit as st

from kmeans_core.errors import InputError
from kmeans_core.initialisers import INITIALISERS
from kmeans_ui.compute.jobs import LONG_SECONDS, Report, Task
from kmeans_ui.compute.runs import run_seconds
from kmeans_ui.compute.sources import data_of
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session import changes
from kmeans_ui.session.settings import HOME, LARGEST_SEED, MOST_SEEDS, Settings
from kmeans_ui.shell.visit import apply, current_visit
from kmeans_ui.shell.widgets import does
from kmeans_ui.shell.work import result_of
from kmeans_ui.views.empty_clusters.failures import Failure, find_failure
from kmeans_ui.views.lesson import Screen, show_task

_FEWEST_SEEDS = 5
_SECONDS_AROUND_A_RUN = 1e-4
_LIKELY_TO_FAIL = "random-partition"


def failing_run(s: Settings, init: str, failure: Failure) -> Settings:
    return changes.choose_start(s, init, failure.seed).but(step=str(failure.step))


def _offer_search(s: Settings, data: Dataset) -> None:
    text, count = s.text, len(data.points)
    names = {init: text(f"names.init.{init}.name") for init in INITIALISERS}
    name = text(f"names.data.{s.data}.name")
    st.markdown(text("lesson.find.uses", data=name, count=count, k=s.k, init=names[s.init]))
    if s.start:
        st.caption(text("lesson.find.placed"))
    if s.k == 1:
        st.info(text("lesson.find.one_cluster"))
        return

    # The request outlives the click, since long work first waits for its own button.
    scratch, subject = current_visit().scratch, (data.key, s.k, s.init, s.max_iter, s.seed)

    def ask(init: str) -> None:
        scratch["search"] = (subject, init)

    st.button(text("lesson.find.button"), type="primary", on_click=ask, args=(s.init,))
    asked_about, init = scratch.get("search", (None, ""))
    if asked_about != subject:
        return
    tried, failure = result_of(_search(s, data, init))
    if failure:
        del scratch["search"]
        apply(lambda s: changes.begin_detour(s, failing_run(s, init, failure)))
    st.info(text("lesson.find.none", count=tried, init=names[init]))
    if init == _LIKELY_TO_FAIL:
        st.markdown(text("lesson.find.raise_k"))
    else:
        label = text("lesson.find.try_instead", init=names[_LIKELY_TO_FAIL])
        st.button(label, on_click=ask, args=(_LIKELY_TO_FAIL,))


def _search(s: Settings, data: Dataset, init: str) -> Task[tuple[int, Failure | None]]:
    """Tries as many seeds as a few seconds allow, from the one after the visitor's own."""
    each = _SECONDS_AROUND_A_RUN + run_seconds(s, data)
    affordable = min(MOST_SEEDS, max(_FEWEST_SEEDS, int(LONG_SECONDS / each)))
    count = affordable if INITIALISERS[init].uses_seed else 1
    seeds = [(s.seed + tried) % (LARGEST_SEED + 1) for tried in range(1, count + 1)]

    def work(report: Report) -> tuple[int, Failure | None]:
        return count, find_failure(data.points, s.k, init, seeds, s.max_iter, report)

    key = (data.key, "failure", s.k, init, s.max_iter, s.seed)
    return Task(key, work, s.text("lesson.find.searching"), each * count)


def show_find(s: Settings) -> str:
    text = s.text
    show_task(text("lesson.find.task"))
    with st.container(border=True):
        try:
            _offer_search(s, data_of(s))
        except InputError as error:
            st.error(text.refusal(error))
    st.button(text("lesson.find.change"), **does(partial(changes.turn_to, page=HOME)))
    st.markdown(text("lesson.find.the_end"))
    st.page_link("pages/compare.py", label=f"{text('app.page.compare')} →")
    return text("lesson.find.takeaway")


SCREENS = (Screen("find", show_find),)
