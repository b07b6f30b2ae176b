"""How the segments split as K grows, and which of them are stable."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kmeans_core.checks import Floats
from kmeans_core.segments import Level
from kmeans_ui.texts import Texts

MOST_DRAWN = 20
_STYLES = {
    "solid": ("#009e73", "circle"),
    "shaky": ("#e69f00", "circle-open"),
    "too_small": ("#8b919c", "x"),
}
_LINE_WIDTHS = np.array([1, 2, 4, 7, 11, 16])
_SLIGHT = 0.05  # of a segment's rows: a thinner stream is not drawn


def split_chart(levels: Sequence[Level], text: Texts) -> dict[str, Any]:
    """A disc for each segment, and lines as thick as the rows that go on to the next K."""
    levels, total = levels[:MOST_DRAWN], levels[0].sizes.sum()
    heights = _heights(levels)
    streams: dict[int, list[tuple[float | None, float | None]]] = {}
    for before, level, here, there in zip(levels, levels[1:], heights, heights[1:], strict=False):
        for old, new in np.argwhere(level.sources >= _SLIGHT * level.sizes):
            width = _LINE_WIDTHS[
                np.abs(_LINE_WIDTHS - 30 * level.sources[old, new] / total).argmin()
            ]
            ends = [(before.k, here[old]), (level.k, there[new]), (None, None)]
            streams.setdefault(int(width), []).extend(ends)
    traces = [
        _trace(ends, mode="lines", line={"width": width, "color": "#8b919c"}, opacity=0.35)
        | {"hoverinfo": "skip", "showlegend": False}
        for width, ends in streams.items()
    ]
    for status, (colour, symbol) in _STYLES.items():
        discs = [
            (level, height[at], at)
            for level, height in zip(levels, heights, strict=True)
            for at in range(len(height))
            if level.statuses[at] == status
        ]
        sizes = [9 + 22 * (level.sizes[at] / total) ** 0.5 for level, _, at in discs]
        hover = [
            text(
                "choose_k.splits.hover",
                k=level.k,
                count=level.sizes[at],
                value=f"{level.stability[at]:.2f}",
            )
            for level, _, at in discs
        ]
        marker = {"color": colour, "symbol": symbol, "size": sizes, "opacity": 1}
        traces.append(
            _trace([(level.k, height) for level, height, _ in discs], mode="markers")
            | {"marker": marker | {"line": {"width": 3 * (status == "shaky")}}}
            | {"name": text(f"results.status.{status}"), "hovertext": hover, "hoverinfo": "text"}
        )
    layout = {
        "height": 300,
        "margin": {"l": 0, "r": 8, "t": 0, "b": 0},
        "hovermode": "closest",
        "legend": {"itemsizing": "constant", "itemclick": False, "itemdoubleclick": False},
        "xaxis": {"title": {"text": "K"}, "dtick": 1, "fixedrange": True},
        "yaxis": {"visible": False, "fixedrange": True},
    }
    return {"data": traces, "layout": layout}


def _heights(levels: Sequence[Level]) -> list[Floats]:
    """Each segment stands near those that its rows come from, so that few lines cross."""
    heights: list[Floats] = [np.zeros(1)]
    for level in levels[1:]:
        wanted = heights[-1] @ level.sources / level.sizes
        places = wanted.argsort(kind="stable").argsort().astype(np.float64)
        heights.append(places - places.mean())
    return heights


def _trace(places: Sequence[tuple[float | None, float | None]], **looks: object) -> dict[str, Any]:
    return {"type": "scatter", "x": [x for x, _ in places], "y": [y for _, y in places], **looks}
