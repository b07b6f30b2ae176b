"""Part 4: how often a cluster goes empty, measured there and then."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import streamlit as st

from kmeans_core.initialisers import INITIALISERS
from kmeans_ui import settings
from kmeans_ui.address import Setting, one_of, whole
from kmeans_ui.figures import show_chart
from kmeans_ui.lesson.charts import blank, cell_name, heat_map, init_name, percent, rate_bars
from kmeans_ui.lesson.failures import Experiment, Failure, Rate, measure_rates
from kmeans_ui.lesson.finder import open_failure
from kmeans_ui.lesson.stage import Screen, show_task
from kmeans_ui.sidebar import choose
from kmeans_ui.texts import LANGUAGE, text
from kmeans_ui.work import Report, compute

MAP_KS = (2, 3, 5, 8, 12, 20)
MAP_NS = (20, 50, 100, 300, 1000)
# K never exceeds the number of points.
_KS, _NS, _RUNS = (2, 20), (20, 5000), (10, 1000)

RATE_K: Setting[int] = Setting("rate_k", 5, whole(*_KS))
RATE_N: Setting[int] = Setting("rate_n", 100, whole(*_NS))
RATE_RUNS: Setting[int] = Setting("rate_runs", 1000, whole(*_RUNS))
MAP_INIT: Setting[str] = Setting("map_init", "random-partition", one_of(INITIALISERS))
MAP_RUNS: Setting[int] = Setting("map_runs", 200, whole(*_RUNS))


def show_rates() -> str:
    k, n, runs = RATE_K.get(), RATE_N.get(), RATE_RUNS.get()
    task = show_task(text("lesson.rates.task", runs=runs, n=n, k=k))
    with task.popover(text("lesson.rates.change")):
        st.number_input(text("lesson.rates.k"), *_KS, **RATE_K.widget())
        st.number_input(text("lesson.rates.n"), *_NS, step=20, **RATE_N.widget())
        st.number_input(text("lesson.rates.runs"), *_RUNS, step=100, **RATE_RUNS.widget())
    rates = _measured([Experiment(init, k, n) for init in INITIALISERS], runs)
    _show_clickable("rates", rates, rate_bars, init_name)
    shares = {rate.experiment.init: percent(rate.share.value) for rate in rates}
    partition, points = shares["random-partition"], shares["random-points"]
    return text("lesson.rates.takeaway", partition=partition, points=points)


def show_map() -> str:
    init, runs = MAP_INIT.get(), MAP_RUNS.get()
    name = text(f"names.init.{init}.name")
    task = show_task(text("lesson.map.task", runs=runs, init=name))
    with task.popover(text("lesson.rates.change")):
        choose("sidebar.init", "names.init", list(INITIALISERS), MAP_INIT.name, init, MAP_INIT.set)
        st.number_input(text("lesson.rates.runs"), *_RUNS, step=100, **MAP_RUNS.widget())
    rates = _measured([Experiment(init, k, n) for k in MAP_KS for n in MAP_NS], runs)
    _show_clickable("map", rates, heat_map, cell_name)
    if not any(rate.example for rate in rates):
        return text("lesson.map.takeaway_none", init=name, runs=runs * len(rates))

    def column(k: int) -> str:
        shares = [rate.share.value for rate in rates if rate.experiment.k == k]
        return percent(sum(shares) / len(shares))

    few, many = MAP_KS[0], MAP_KS[-1]
    return text("lesson.map.takeaway", few=few, many=many, of_few=column(few), of_many=column(many))


def _measured(experiments: Sequence[Experiment], runs: int) -> list[Rate]:
    seconds = runs * sum(8e-5 + 5e-9 * each.n * each.k for each in experiments)

    def work(report: Report) -> list[Rate]:
        # The browser takes as long to load its chart library as this does, so both go at once.
        with waiting:
            show_chart(blank(), "lesson_blank", text("lesson.rates.counting"))
        rates = measure_rates(experiments, runs, report)
        waiting.empty()
        return rates

    progress, waiting = st.container(), st.empty()
    with progress:
        key = ("lesson_rates", tuple(experiments), runs)
        return compute(key, work, text("lesson.rates.counting"), seconds)


def _show_clickable(
    key: str,
    rates: list[Rate],
    draw: Callable[[Sequence[Rate]], Any],
    name_of: Callable[[Rate], str],
) -> None:
    """The chart, and the plain controls that do what a click on it does."""
    figures = "; ".join(f"{name_of(rate)}: {percent(rate.share.value)}" for rate in rates)
    alt = f"{text('lesson.rates.axis')}. {figures}"
    if point := show_chart(draw(rates), f"lesson_{key}_chart", alt, clickable=True):
        clicked = rates[point["point_index"]]
        if clicked.example:
            _open(clicked.experiment, clicked.example)
        st.session_state["lesson_nothing_to_open"] = name_of(clicked)
        st.rerun()  # the chart takes another click only once it is drawn again
    hint = text("lesson.rates.click_or_choose")
    if name := st.session_state.pop("lesson_nothing_to_open", None):
        hint = text("lesson.rates.nothing_to_open", name=name)

    failing = {name_of(rate): (rate.experiment, rate.example) for rate in rates if rate.example}
    if not failing:
        if name:
            st.markdown(hint)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(hint, width="content")
        chosen = st.selectbox(
            text("lesson.rates.which"),
            list(failing),
            key=f"lesson_{key}_choice_{LANGUAGE.get()}",
            label_visibility="collapsed",
            filter_mode=None,
            width=230,
        )
        if st.button(text("lesson.rates.open"), key=f"lesson_{key}_open"):
            _open(*failing[chosen])


def _open(experiment: Experiment, failure: Failure) -> NoReturn:
    settings.choose_data("blobs")
    for setting in (settings.DRAWING, settings.SPREAD, settings.MAX_ITER):
        setting.reset()
    settings.N.set(experiment.n)
    settings.CENTRES.set(experiment.k)
    settings.DATA_SEED.set(failure.seed)
    open_failure(experiment.k, experiment.init, failure)


SCREENS = (Screen("rates", show_rates), Screen("map", show_map))
