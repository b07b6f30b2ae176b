"""Part 5, "Find a failing start": a search on the visitor's own data, K and initialiser."""

from typing import NoReturn

import streamlit as st

from kmeans_core.errors import InputError
from kmeans_ui import settings
from kmeans_ui.dataset import Dataset
from kmeans_ui.lesson.failures import Failure, find_failure
from kmeans_ui.lesson.stage import Screen, show_task
from kmeans_ui.runs import run_seconds
from kmeans_ui.shell import HOME, go_to, visit_run
from kmeans_ui.sources import current_data
from kmeans_ui.texts import refusal, text
from kmeans_ui.work import LONG_SECONDS, Report, compute

MOST_SEEDS = 1000
_FEWEST_SEEDS = 5
_SECONDS_AROUND_A_RUN = 1e-4
_LIKELY_TO_FAIL = "random-partition"
_WITHOUT_CHANCE = "pca-split"


def open_failure(k: int, init: str, failure: Failure) -> NoReturn:
    settings.choose_k(k)
    settings.choose_start(init, failure.seed)
    visit_run(failure.step)


def _offer_search(data: Dataset) -> None:
    k, own_init, max_iter = settings.K.get(), settings.INIT.get(), settings.MAX_ITER.get()
    name = text(f"names.data.{settings.DATA.get()}.name")
    count = len(data.points)
    st.markdown(text("lesson.find.uses", data=name, count=count, k=k, init=_init_name(own_init)))
    if settings.START.get():
        st.caption(text("lesson.find.placed"))
    if k == 1:
        st.info(text("lesson.find.one_cluster"))
        return

    # The request outlives the click, since long work first waits for its own button.
    subject = (data.key, k, own_init, max_iter, settings.SEED.get())

    def ask(init: str) -> None:
        st.session_state["lesson_search"] = (subject, init)

    st.button(text("lesson.find.button"), type="primary", on_click=ask, args=(own_init,))
    asked_about, init = st.session_state.get("lesson_search", (None, ""))
    if asked_about != subject:
        return
    tried, failure = _search(data, k, init, max_iter)
    if failure:
        del st.session_state["lesson_search"]
        open_failure(k, init, failure)
    st.info(text("lesson.find.none", count=tried, init=_init_name(init)))
    if init == _LIKELY_TO_FAIL:
        st.markdown(text("lesson.find.raise_k"))
    else:
        label = text("lesson.find.try_instead", init=_init_name(_LIKELY_TO_FAIL))
        st.button(label, on_click=ask, args=(_LIKELY_TO_FAIL,))


def _search(data: Dataset, k: int, init: str, max_iter: int) -> tuple[int, Failure | None]:
    """Tries as many seeds as a few seconds allow, from the one after the visitor's own."""
    each = _SECONDS_AROUND_A_RUN + run_seconds(data, k, max_iter)
    affordable = min(MOST_SEEDS, max(_FEWEST_SEEDS, int(LONG_SECONDS / each)))
    count = 1 if init == _WITHOUT_CHANCE else affordable
    first = settings.SEED.get() + 1
    seeds = [seed % (settings.LARGEST_SEED + 1) for seed in range(first, first + count)]

    def work(report: Report) -> tuple[int, Failure | None]:
        return count, find_failure(data.points, k, init, seeds, max_iter, report)

    key = ("lesson_search", data.key, k, init, max_iter, first)
    return compute(key, work, text("lesson.find.searching"), each * count)


def _init_name(init: str) -> str:
    return text(f"names.init.{init}.name")


def show_find() -> str:
    show_task(text("lesson.find.task"))
    with st.container(border=True):
        try:
            _offer_search(current_data())
        except InputError as error:
            st.error(refusal(error))
    if st.button(text("lesson.find.change")):
        go_to(HOME)
    st.markdown(text("lesson.find.the_end"))
    st.page_link("pages/compare.py", label=f"{text('app.page.compare')} →")
    return text("lesson.find.takeaway")


SCREENS = (Screen("find", show_find),)
