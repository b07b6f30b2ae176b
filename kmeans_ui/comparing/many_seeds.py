"""Which start to use on this data, and how many restarts it needs."""

from typing import Any

import numpy as np
import streamlit as st

from kmeans_core.comparison import REFERENCE
from kmeans_core.summary import GOOD_EXCESS, Summary, summarise
from kmeans_ui import palette, settings
from kmeans_ui.comparing.advice import show_advice
from kmeans_ui.comparing.replay import BEST, open_run
from kmeans_ui.comparing.starts import Row, name_of
from kmeans_ui.comparing.table import percent, show_summaries, summaries_as_csv
from kmeans_ui.comparing.trials import SEEDS, add_reference_runs, current_trials, show_seed_count
from kmeans_ui.dataset import Dataset
from kmeans_ui.figures import show_chart
from kmeans_ui.texts import LANGUAGE, text

_TICK_PERCENTS = (0, 1, 3, 10, 30, 100, 300, *(10**power for power in range(3, 13)))


def show_many_seeds(data: Dataset, controls: Row) -> None:
    show_seed_count()
    with st.container():
        trials = current_trials(data)
    summaries = summarise(trials.outcomes, trials.best_inertia)
    findable = data.round_blobs and settings.K.get() == len(data.classes)
    with controls:
        _show_actions(summaries, findable)
    show_advice(summaries)
    axis = text("compare.axis", inertia=trials.best_inertia)
    if point := show_chart(_spread_chart(summaries, axis), "spread", axis, clickable=True):
        summary = summaries[point["curve_number"]]
        open_run(summary.init, summary.seeds[point["point_index"]])
        st.rerun()
    reference = st.container()
    show_summaries(summaries, findable)
    st.caption(text("compare.table_note"))
    with reference:
        add_reference_runs(data)


def _spread_chart(summaries: list[Summary], axis: str) -> dict[str, Any]:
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
                text("compare.hover", seed=str(seed), excess=f"{100 * excess:,.1f}")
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
            "ticktext": [name_of(summary.init) for summary in summaries],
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


def _show_actions(summaries: list[Summary], findable: bool) -> None:
    st.button(text("compare.show_best"), key="open_best", on_click=open_run, args=(BEST,))
    names = {summary.init: name_of(summary.init) for summary in summaries}
    with st.popover(text("compare.replay_a_run")):
        label, key = text("compare.column.init"), f"replayed_{LANGUAGE.get()}"
        init = st.selectbox(label, list(names), format_func=names.__getitem__, key=key)
        seed = st.number_input(text("compare.seed"), 0, SEEDS.get() - 1)
        st.button(text("compare.replay"), key="open_replay", on_click=open_run, args=(init, seed))
    st.download_button(
        text("compare.download"),
        lambda: summaries_as_csv(summaries, findable),
        "starts.csv",
        "text/csv",
        on_click="ignore",
    )
