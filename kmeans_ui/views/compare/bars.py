"""A bar for each start, split by how its runs ended."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from kmeans_core.comparison import REFERENCE
from kmeans_core.summary import GOOD_EXCESS, Summary
from kmeans_ui.shell.figures import show_chart
from kmeans_ui.shell.visit import apply
from kmeans_ui.texts import Texts, percent, told_apart
from kmeans_ui.views.compare.starts import name_of

_MUCH_WORSE = 0.2
# Blue against orange suits colour-blind eyes, and neighbours differ in lightness too.
_COLOURS = {"good": "#0072b2", "worse": "#f2c45f", "much_worse": "#d55e00", "failed": "#a6a6a6"}


def show_bars(summaries: Sequence[Summary], best: float, text: Texts) -> None:
    """A click on a part of a bar replays the middle one of its runs."""
    rows = sorted(
        summaries, key=lambda each: (each.init == REFERENCE, -each.good.value, -each.deterministic)
    )
    seeds = [seeds_by_kind(summary) for summary in rows]
    facts = {"score": told_apart([best])[best], "limit": percent(_MUCH_WORSE)}
    keys = (
        f'<span><span style="color:{colour}" aria-hidden="true">■</span> '
        f"{text(f'compare.kind.{kind}', **facts)}</span>"
        for kind, colour in _COLOURS.items()
        if kind == "good" or any(each[kind] for each in seeds)
    )
    with st.container(gap="xsmall"):
        st.html(f'<div style="display:flex;flex-wrap:wrap;gap:0 1.2em">{"".join(keys)}</div>')
        point = show_chart(_chart(rows, seeds, text), "ends", text("compare.bars"), clickable=True)
        st.caption(f"{text('compare.score_is')} {text('compare.click_a_bar')}")
    if point:
        row, kind = point["point_index"], list(_COLOURS)[point["curve_number"]]
        init, alike = rows[row].init, seeds[row][kind]
        apply(lambda s: s.but(replay=init, replay_seed=alike[len(alike) // 2]))


def seeds_by_kind(summary: Summary) -> dict[str, list[int]]:
    """Each list goes from the lowest L to the highest."""
    order = np.argsort(summary.excess, kind="stable")  # a failed run is NaN, which sorts last
    ends = np.searchsorted(summary.excess[order], [GOOD_EXCESS, _MUCH_WORSE, np.inf], "right")
    parts = np.split(np.array(summary.seeds)[order], ends)
    return {kind: part.tolist() for kind, part in zip(_COLOURS, parts, strict=True)}


def _chart(rows: list[Summary], seeds: list[dict[str, list[int]]], text: Texts) -> dict[str, Any]:
    total, places = rows[0].good.total, list(range(len(rows)))
    bars = [
        {
            "type": "bar",
            "name": kind,
            "orientation": "h",
            "x": [len(each[kind]) / total or None for each in seeds],
            "y": places,
            "marker": {"color": colour},
            "hovertext": [
                text("compare.hover", runs=len(each[kind]), total=total) for each in seeds
            ],
            "hoverinfo": "text",
        }
        for kind, colour in _COLOURS.items()
    ]
    labels = [f"{name_of(row.init, text)}  <b>{percent(row.good.value)}</b>" for row in rows]
    layout = {
        "height": 48 + 26 * len(rows),
        "barmode": "stack",
        "bargap": 0.2,
        "showlegend": False,
        "hovermode": "closest",
        "margin": {"t": 0, "b": 0, "l": 0, "r": 20},
        "xaxis": {
            "title": {"text": text("compare.axis"), "standoff": 12},
            "range": [0, 1],
            "tickvals": [0, 0.5, 1],
            "tickformat": ".0%",
            "showgrid": True,
            "fixedrange": True,
        },
        "yaxis": {
            "tickvals": places,
            "ticktext": labels,
            "tickfont": {"size": 14},
            "range": [len(rows) - 0.5, -0.5],
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
    }
    return {"data": bars, "layout": layout}
