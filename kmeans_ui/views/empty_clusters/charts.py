"""Pictures of failure rates. A click on either reports the place of a rate in the list."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any

from kmeans_ui.player import palette
from kmeans_ui.shell.figures import plotly_text
from kmeans_ui.texts import Texts, percent
from kmeans_ui.views.empty_clusters.failures import Rate

_HEIGHT = 440
_SHADES = [[0, "#fdf3e7"], [0.5, "#f3a65a"], [1, "#a33b00"]]
_DARK_FROM = 0.7


def init_name(rate: Rate, text: Texts) -> str:
    return text(f"names.init.{rate.experiment.init}.name")


def cell_name(rate: Rate, text: Texts) -> str:
    return text("lesson.map.cell", k=rate.experiment.k, n=rate.experiment.n)


def rate_bars(rates: Sequence[Rate], text: Texts) -> Any:
    names = [init_name(rate, text) for rate in rates]
    shares = [rate.share for rate in rates]
    across = {"type": "bar", "orientation": "h", "y": names}
    bars = {
        "x": [share.value for share in shares],
        "marker": {"color": palette.colour(11)},
        "error_x": {
            "array": [share.high - share.value for share in shares],
            "arrayminus": [share.value - share.low for share in shares],
            "color": "#888",
        },
        "hoverinfo": "skip",
    }
    # A bar of 1% is too thin to click, so a whole row takes the click.
    rows = {"x": [1] * len(rates), "marker": {"color": "rgba(128,128,128,0.09)"}}
    figures = [
        {
            "xref": "paper",
            "x": 1,
            "xanchor": "left",
            "xshift": 6,
            "y": name,
            "showarrow": False,
            "font": {"size": 14},
            "text": f"<b>{percent(share.value)}</b> ({percent(share.low)}–{percent(share.high)})",
        }
        for name, share in zip(names, shares, strict=True)
    ]
    return _figure(
        [across | bars, across | rows | _hover(names, rates, text)],
        xaxis={"range": [0, 1], "tickformat": ".0%", "title": {"text": text("lesson.rates.axis")}},
        yaxis={"autorange": "reversed"},
        annotations=figures,
        right=150,
    )


def heat_map(rates: Sequence[Rate], text: Texts) -> Any:
    ks = sorted({rate.experiment.k for rate in rates})
    ns = sorted({rate.experiment.n for rate in rates})
    values = [rate.share.value for rate in rates]
    # Plotly cannot select a heat map's cells, so each is a bar of its own.
    cells = {
        "type": "bar",
        "x": [ks.index(rate.experiment.k) for rate in rates],
        "base": [ns.index(rate.experiment.n) - 0.48 for rate in rates],
        "y": [0.96] * len(rates),
        "width": 0.98,
        "marker": {"color": values, "colorscale": _SHADES, "cmin": 0, "cmax": 1},
        "text": [percent(value) for value in values],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"size": 16, "color": ["#fff" if v > _DARK_FROM else "#111" for v in values]},
    }

    def axis(title: str, ticks: list[int]) -> dict[str, object]:
        places = {"tickvals": list(range(len(ticks))), "ticktext": [f"{tick:,}" for tick in ticks]}
        return places | {"title": {"text": title}, "range": [-0.5, len(ticks) - 0.5]}

    return _figure(
        [cells | _hover([cell_name(rate, text) for rate in rates], rates, text)],
        xaxis=axis(text("lesson.rates.k"), ks),
        yaxis=axis(text("lesson.rates.n"), ns),
        annotations=[],
        right=0,
    )


def _hover(names: Sequence[str], rates: Sequence[Rate], text: Texts) -> dict[str, object]:
    def lines(name: str, rate: Rate) -> list[str]:
        share = rate.share
        return [
            name,
            *wrap(text(f"names.init.{rate.experiment.init}.about"), 50),
            text("lesson.rates.count", failed=share.count, runs=share.total),
            text("lesson.rates.interval", low=percent(share.low), high=percent(share.high)),
        ]

    words = ["<br>".join(map(plotly_text, each)) for each in map(lines, names, rates)]
    return {"hovertext": words, "hoverinfo": "text"}


def _figure(
    traces: list[Any],
    xaxis: dict[str, object],
    yaxis: dict[str, object],
    annotations: list[dict[str, object]],
    right: int,
) -> Any:
    still = {"fixedrange": True, "showgrid": False, "zeroline": False, "tickfont": {"size": 14}}
    layout = {
        "height": _HEIGHT,
        "margin": {"l": 0, "r": right, "t": 4, "b": 0},
        "barmode": "overlay",
        "showlegend": False,
        "xaxis": xaxis | still,
        "yaxis": yaxis | still,
        "annotations": annotations,
    }
    return {"data": traces, "layout": layout}
