"""Part 4: how often a cluster goes empty, measured there and then."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import streamlit as st

from kmeans_core.initialisers import INITIALISERS
from kmeans_ui.compute.jobs import Task
from kmeans_ui.session import changes
from kmeans_ui.session.settings import RATE_KS, RATE_NS, RATE_RUNS, Settings
from kmeans_ui.shell.figures import preload_charts, show_chart
from kmeans_ui.shell.visit import apply
from kmeans_ui.shell.widgets import bind, choose
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts, percent
from kmeans_ui.views.empty_clusters.charts import cell_name, heat_map, init_name, rate_bars
from kmeans_ui.views.empty_clusters.failures import Experiment, Failure, Rate, measure_rates
from kmeans_ui.views.empty_clusters.finder import failing_run
from kmeans_ui.views.lesson import Screen, show_task

MAP_KS = (2, 3, 5, 8, 12, 20)
MAP_NS = (20, 50, 100, 300, 1000)


def show_rates(s: Settings) -> str:
    k, n, runs, text = s.rate_k, s.rate_n, s.rate_runs, s.text
    task = show_task(text("lesson.rates.task", runs=runs, n=n, k=k))
    with task.popover(text("lesson.rates.change")):
        st.number_input(text("lesson.rates.k"), *RATE_KS, **bind(s, "rate_k"))
        st.number_input(text("lesson.rates.n"), *RATE_NS, step=20, **bind(s, "rate_n"))
        st.number_input(text("lesson.rates.runs"), *RATE_RUNS, step=100, **bind(s, "rate_runs"))
    rates = _measured([Experiment(init, k, n) for init in INITIALISERS], runs, text)
    _show_clickable("rates", rates, rate_bars, init_name, text)
    return _risk_of_the_start(rates, text)


def _risk_of_the_start(rates: Sequence[Rate], text: Texts) -> str:
    """Two starts whose intervals lie apart: the lesson's own two, or else the extremes."""
    by_name = {rate.experiment.init: rate for rate in rates}
    ranked = sorted(rates, key=lambda rate: rate.share.value)
    pairs = (by_name["random-partition"], by_name["random-points"]), (ranked[-1], ranked[0])
    for risky, safe in pairs:
        if risky.share.low > safe.share.high:
            return text(
                "lesson.rates.takeaway",
                risky=init_name(risky, text),
                safe=init_name(safe, text),
                often=percent(risky.share.value),
                seldom=percent(safe.share.value),
            )
    return text("lesson.rates.takeaway_alike", most=percent(ranked[-1].share.value))


def show_map(s: Settings) -> str:
    init, runs, text = s.map_init, s.map_runs, s.text
    name = text(f"names.init.{init}.name")
    task = show_task(text("lesson.map.task", runs=runs, init=name))
    with task.popover(text("lesson.rates.change")):
        choose(s, "sidebar.init", "names.init", list(INITIALISERS), bind(s, "map_init"))
        st.number_input(text("lesson.rates.runs"), *RATE_RUNS, step=100, **bind(s, "map_runs"))
    rates = _measured([Experiment(init, k, n) for k in MAP_KS for n in MAP_NS], runs, text)
    _show_clickable("map", rates, heat_map, cell_name, text)
    if not any(rate.example for rate in rates):
        return text("lesson.map.takeaway_none", init=name, runs=runs * len(rates))

    def column(k: int) -> str:
        shares = [rate.share.value for rate in rates if rate.experiment.k == k]
        return percent(sum(shares) / len(shares))

    few, many = MAP_KS[0], MAP_KS[-1]
    return text("lesson.map.takeaway", few=few, many=many, of_few=column(few), of_many=column(many))


def _measured(experiments: Sequence[Experiment], runs: int, text: Texts) -> list[Rate]:
    task = Task(
        ("blobs", "rates", tuple(experiments), runs),
        lambda report: measure_rates(experiments, runs, report),
        text("lesson.rates.counting"),
        runs * sum(8e-5 + 5e-9 * each.n * each.k for each in experiments),
    )
    preload_charts()
    with st.container():
        return result_of(task)


def _show_clickable(
    key: str,
    rates: list[Rate],
    draw: Callable[[Sequence[Rate], Texts], Any],
    name_of: Callable[[Rate, Texts], str],
    text: Texts,
) -> None:
    """The chart, and the plain controls that do what a click on it does."""
    figures = "; ".join(f"{name_of(rate, text)}: {percent(rate.share.value)}" for rate in rates)
    alt = f"{text('lesson.rates.axis')}. {figures}"
    hint = text("lesson.rates.click_or_choose")
    if point := show_chart(draw(rates, text), f"lesson_{key}_chart", alt, clickable=True):
        clicked = rates[point["point_index"]]
        if clicked.example:
            _open(clicked.experiment, clicked.example)
        hint = text("lesson.rates.nothing_to_open", name=name_of(clicked, text))

    failing = {
        name_of(rate, text): (rate.experiment, rate.example) for rate in rates if rate.example
    }
    if not failing:
        if point:
            st.markdown(hint)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(hint, width="content")
        chosen = st.selectbox(
            text("lesson.rates.which"),
            list(failing),
            key=f"lesson_{key}_choice_{text.language}",
            label_visibility="collapsed",
            filter_mode=None,
            width=230,
        )
        if st.button(text("lesson.rates.open"), key=f"lesson_{key}_open"):
            _open(*failing[chosen])


def _open(experiment: Experiment, failure: Failure) -> NoReturn:
    k, n = experiment.k, experiment.n
    blobs = Settings().but(data="blobs", n=n, centres=k, k=k, data_seed=failure.seed)
    run = failing_run(blobs, experiment.init, failure)
    apply(
        lambda s: changes.begin_detour(s, run.but(lang=s.lang, on_empty=s.chosen.get("on_empty")))
    )


SCREENS = (Screen("rates", show_rates), Screen("map", show_map))
