"""Which start to use on this data, and how many restarts it needs."""

from typing import Any

import numpy as np
import streamlit as st

from kmeans_core.comparison import REFERENCE
from kmeans_core.summary import GOOD_EXCESS, Summary, summarise
from kmeans_ui.compute.store import STORE
from kmeans_ui.player import palette
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session.settings import BEST, Settings
from kmeans_ui.shell.figures import show_chart
from kmeans_ui.shell.visit import apply, queue
from kmeans_ui.shell.widgets import does, download_button
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts, percent
from kmeans_ui.views.compare.advice import show_advice
from kmeans_ui.views.compare.starts import Row, name_of
from kmeans_ui.views.compare.table import show_summaries, summaries_as_csv
from kmeans_ui.views.compare.trials import (
    current_trials,
    reference_task,
    show_seed_count,
    show_unfinished,
)

_TICK_PERCENTS = (0, 1, 3, 10, 30, 100, 300, *(10**power for power in range(3, 13)))


def show_many_seeds(s: Settings, data: Dataset, controls: Row) -> None:
    text = s.text
    show_seed_count(s)
    with st.container():
        trials = current_trials(s, data)
        show_unfinished(s, trials.outcomes)
    summaries = summarise(trials.outcomes, trials.best.inertia)
    findable = data.round_blobs and s.k == len(data.classes)
    with controls:
        _show_actions(s, summaries, findable)
    show_advice(summaries, text)
    axis = text("compare.axis", inertia=trials.best.inertia)
    if point := show_chart(_spread_chart(summaries, axis, text), "spread", axis, clickable=True):
        summary = summaries[point["curve_number"]]
        apply(lambda s: s.but(replay=summary.init, replay_seed=summary.seeds[point["point_index"]]))
    progress = st.container()
    show_summaries(summaries, findable, text)
    st.caption(text("compare.table_note"))
    # Last, since importing scikit-learn must not hold up the other results.
    if summaries[-1].init != REFERENCE:
        reference = reference_task(s, data, range(s.seeds))
        with progress:
            result_of(reference)
        if STORE.get(reference.key):
            st.rerun()


def _spread_chart(summaries: list[Summary], axis: str, text: Texts) -> dict[str, Any]:
    """A dot a run. Seeds are spread down each row, so that equal endings show as a bar."""
    excesses = np.concatenate([summary.excess for summary in summaries])
    reach = 1.05 * _across(excesses[np.isfinite(excesses)].max(initial=0.1))
    dots = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": np.minimum(_across(summary.excess), reach).tolist(),
            "y": (row + np.linspace(-0.3, 0.3, len(summary.seeds))).tolist(),
            "hovertext": [
                text("compare.hover", seed=str(seed), excess=percent(excess))
                for seed, excess in zip(summary.seeds, summary.excess.tolist(), strict=True)
            ],
            "hoverinfo": "text",
            "marker": {
                "color": palette.colour(9 if summary.init == REFERENCE else row),
                "size": 7,
                "opacity": 0.5,
            },
        }
        for row, summary in enumerate(summaries)
    ]
    good = {"x0": -0.38, "x1": _across(GOOD_EXCESS), "yref": "paper", "y0": 0, "y1": 1}
    layout = {
        "height": 270,
        "showlegend": False,
        "hovermode": "closest",
        "margin": {"t": 0, "b": 0, "l": 0, "r": 0},
        "shapes": [
            good | {"fillcolor": "rgba(0,158,115,0.12)", "line": {"width": 0}, "layer": "below"}
        ],
        "annotations": [
            {"x": -0.2, "y": row, "text": percent(summary.good.value), "showarrow": False}
            for row, summary in enumerate(summaries)
        ],
        "xaxis": {
            "title": {"text": axis, "standoff": 4},
            "range": [-0.38, reach + 0.05],
            "tickvals": [_across(each / 100) for each in _TICK_PERCENTS],
            "ticktext": [f"+{percent(each / 100)}" for each in _TICK_PERCENTS],
            "fixedrange": True,
        },
        "yaxis": {
            "tickvals": list(range(len(summaries))),
            "ticktext": [name_of(summary.init, text) for summary in summaries],
            "tickfont": {"size": 13},
            "range": [len(summaries) - 0.5, -0.5],
            "zeroline": False,
            "fixedrange": True,
        },
    }
    return {"data": dots, "layout": layout}


def _across(excess: Any) -> Any:
    """Nearly logarithmic, since 2% and 200% must both show, but with a place for 0."""
    return np.log1p(100 * excess)


def _show_actions(s: Settings, summaries: list[Summary], findable: bool) -> None:
    text = s.text
    st.button(text("compare.show_best"), key="open_best", **does(lambda s: s.but(replay=BEST)))
    names = {summary.init: name_of(summary.init, text) for summary in summaries}
    keys = {"replay": f"replayed_{s.lang}", "replay_seed": "replayed_seed"}

    def replay() -> None:
        chosen = {name: st.session_state[key] for name, key in keys.items()}
        queue(lambda s: s.but(**chosen))

    # A form sends what is typed with the tap, also where a tap does not leave the field first.
    with st.popover(text("compare.replay_a_run")), st.form("replay_form", border=False):
        label = text("compare.column.init")
        st.selectbox(label, list(names), format_func=names.__getitem__, key=keys["replay"])
        st.number_input(text("compare.seed"), 0, s.seeds - 1, key=keys["replay_seed"])
        st.form_submit_button(text("compare.replay"), on_click=replay)
    download_button(
        text("compare.download"),
        "starts.csv",
        lambda: summaries_as_csv(summaries, findable),
        s.file,
    )
