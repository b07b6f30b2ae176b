"""Two to four initialisers on the same data, in lockstep."""

import streamlit as st

from kmeans_core import run
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.trace import Trace
from kmeans_ui import settings
from kmeans_ui.address import Setting, at_most, several_of, tie_widget
from kmeans_ui.comparing.starts import Row, name_of, new_starts_button
from kmeans_ui.dataset import Dataset
from kmeans_ui.player import Options, brief, reel_of, show_player
from kmeans_ui.runs import run_seconds
from kmeans_ui.texts import LANGUAGE, text
from kmeans_ui.work import Report, compute

FEWEST_RACERS, MOST_RACERS = 2, 4


_parse_racers = at_most(MOST_RACERS, several_of(INITIALISERS), "compare.too_many_racers")


RACERS: Setting[list[str]] = Setting(
    "racers", lambda: ["random-points", "greedy-k-means++"], _parse_racers, ",".join
)


def show_race(data: Dataset, controls: Row) -> None:
    racers = RACERS.get()
    with controls:
        _show_controls(racers)
    if len(racers) < FEWEST_RACERS:
        st.info(text("compare.too_few_racers", limit=FEWEST_RACERS))
        return
    with st.container():
        traces = _runs(data, racers)
    reels = [
        brief(reel_of(trace, data, init, settings.ON_EMPTY.get(), name_of(init)))
        for init, trace in zip(racers, traces, strict=True)
    ]
    caption = text("compare.race_caption", seed=str(settings.SEED.get()))
    show_player(data, reels, Options(side="curve"), key="race", caption=caption)


def _show_controls(racers: list[str]) -> None:
    names = {init: name_of(init) for init in INITIALISERS}
    st.multiselect(
        text("compare.racers"),
        list(names),
        format_func=names.__getitem__,
        label_visibility="collapsed",
        max_selections=MOST_RACERS,
        select_all=False,
        filter_mode=None,
        width=450 if len(racers) < MOST_RACERS else 660,
        **tie_widget(f"racers_{LANGUAGE.get()}", racers, RACERS.set),
    )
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
