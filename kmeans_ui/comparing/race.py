"""Two to four initialisers on the same data, in lockstep."""

import streamlit as st

from kmeans_core import run
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.trace import Trace
from kmeans_ui import settings
from kmeans_ui.address import BadValueError, Setting, several_of, tie_widget
from kmeans_ui.comparing.starts import name_of, new_starts_button
from kmeans_ui.dataset import Dataset
from kmeans_ui.player import Options, reel_of, show_player
from kmeans_ui.runs import run_seconds
from kmeans_ui.texts import LANGUAGE, text
from kmeans_ui.work import Report, compute

FEWEST_RACERS, MOST_RACERS = 2, 4


def _parse_racers(value: str) -> list[str]:
    names = several_of(INITIALISERS)(value)
    if len(names) > MOST_RACERS:
        raise BadValueError("compare.too_many_racers", limit=MOST_RACERS)
    return names


RACERS: Setting[list[str]] = Setting(
    "racers", lambda: ["random-points", "greedy-k-means++"], _parse_racers, ",".join
)


def show_race(data: Dataset) -> None:
    racers = RACERS.get()
    _show_controls(racers)
    if len(racers) < FEWEST_RACERS:
        st.info(text("compare.too_few_racers", limit=FEWEST_RACERS))
        return
    with st.container():
        traces = _runs(data, racers)
    reels = [
        reel_of(trace, data, init, settings.ON_EMPTY.get(), name_of(init))
        for init, trace in zip(racers, traces, strict=True)
    ]
    show_player(data, reels, Options(side="curve"), key="race")


def _show_controls(racers: list[str]) -> None:
    names = {init: name_of(init) for init in INITIALISERS}
    choice, button = st.columns([4, 1], vertical_alignment="bottom")
    choice.multiselect(
        text("compare.racers"),
        list(names),
        format_func=names.__getitem__,
        label_visibility="collapsed",
        max_selections=MOST_RACERS,
        **tie_widget(f"racers_{LANGUAGE.get()}", racers, RACERS.set),
    )
    with button:
        new_starts_button()


def _runs(data: Dataset, racers: list[str]) -> list[Trace]:
    """One job for all the racers, so that a long race asks only once before it starts."""
    k, seed = settings.K.get(), settings.SEED.get()
    on_empty, max_iter = settings.ON_EMPTY.get(), settings.MAX_ITER.get()

    def work(report: Report) -> list[Trace]:
        return [
            run(data.points, k, init, on_empty, max_iter, seed, progress=lambda _: report(None))
            for init in racers
        ]

    key = ("race", data.key, k, tuple(racers), seed, on_empty, max_iter)
    return compute(key, work, text("work.running"), len(racers) * run_seconds(data, k, max_iter))
