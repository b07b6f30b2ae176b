"""The still charts of `/results`."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from kmeans_core.checks import Floats
from kmeans_core.silhouettes import Silhouettes
from kmeans_ui.player.palette import colour, symbol
from kmeans_ui.player.view import View, axis_names
from kmeans_ui.shell.figures import plotly_text
from kmeans_ui.texts import Texts, percent
from kmeans_ui.views.results.findings import Findings

Figure = dict[str, Any]

HEIGHT = 340
MOST_DOTS = 2_000
_LONGEST_TICK, _MOST_TICKS = 24, 20
_MOST_WORDED_COLUMNS = 8
_GREY = "#888"
_LOW_TO_HIGH = [[0, "#4f94cd"], [0.5, "#f2f2f2"], [1, "#e8833a"]]
_NONE_TO_ALL = [[0, "#f2f2f2"], [1, "#4f94cd"]]


def scatter(findings: Findings, view: View, text: Texts) -> Figure:
    data, trace = findings.data, findings.trace
    count = len(view.x)
    slots = np.random.default_rng(0).choice(count, min(count, MOST_DOTS), replace=False)
    rows = slots if view.rows is None else view.rows[slots]
    dots = view.origin + view.unit * np.column_stack([view.x[slots], view.y[slots]])
    traces: list[Figure] = []
    for cluster in findings.occupied:
        mine = trace.labels[rows] == cluster
        names = [text("results.row", row=str(data.row_number(row))) for row in rows[mine]]
        if data.row_names is not None:
            pairs = zip(rows[mine], names, strict=True)
            names = [f"{plotly_text(data.row_names[row])}<br>{name}" for row, name in pairs]
        marker = {"color": colour(cluster), "symbol": symbol(cluster), "opacity": 0.75}
        traces.append(
            {
                **_at(dots[mine]),
                "mode": "markers",
                "marker": marker | {"size": 7 if count < 500 else 4},
                "hovertext": names,
                "hovertemplate": f"%{{hovertext}}<extra>{cluster_name(cluster, text)}</extra>",
            }
        )
    ring = {"color": [colour(cluster) for cluster in findings.occupied], "width": 3}
    traces.append(
        {
            **_at(view.place(trace.centroids[findings.occupied])),
            "mode": "markers+text",
            "text": [str(cluster) for cluster in findings.occupied],
            "textfont": {"color": "black", "size": 12},
            "marker": {"size": 20, "color": "white", "line": ring},
            "hoverinfo": "skip",
        }
    )
    across, up = [*map(plotly_text, axis_names(data, view, text)), ""][:2]
    plain = {"showgrid": False, "zeroline": False}
    return _figure(
        traces,
        HEIGHT,
        xaxis=plain | {"title": {"text": across}},
        yaxis=plain | {"title": {"text": up}, "scaleanchor": "x", "visible": bool(up)},
    )


def profile(findings: Findings, columns: list[int], text: Texts) -> Figure:
    """Columns by clusters: each cell has the mean, and the colour of its rows' ranks."""
    profiles, clusters = findings.measures.profiles, findings.occupied
    names = [findings.data.columns[column] for column in columns]
    means = list(zip(*findings.worded(profiles.means[clusters], columns), strict=True))
    ranks = profiles.ranks[np.ix_(clusters, columns)].T
    hover = [
        [
            text("results.profile_hover", column=plotly_text(name), mean=mean, rank=percent(rank))
            for mean, rank in zip(row, shares, strict=True)
        ]
        for name, row, shares in zip(names, means, ranks, strict=True)
    ]
    colours = {"colorscale": _LOW_TO_HIGH, "zmin": 0, "zmax": 1}
    return _grid(ranks, means, hover, names, clusters, colours, HEIGHT, text)


def agreement(counts: Any, classes: Sequence[str], clusters: Sequence[int], text: Texts) -> Figure:
    """Classes by clusters, shaded by each cell's share of its class."""
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    words = [[f"{count:,}" for count in row] for row in counts.tolist()]
    hover = [
        [f"{name}: {word}" for word in row]
        for name, row in zip(map(plotly_text, classes), words, strict=True)
    ]
    colours = {"colorscale": _NONE_TO_ALL, "zmin": 0, "zmax": 1}
    height = min(max(80 + 40 * len(classes), 200), max(440, 80 + 16 * len(classes)))
    figure = _grid(shares, words, hover, classes, clusters, colours, height, text, most_worded=20)
    figure["layout"]["yaxis"]["title"] = {"text": text("data.label")}
    return figure


def silhouette(widths: Silhouettes, clusters: list[int], text: Texts) -> Figure:
    """A band for each cluster, as thick as its rows, with its best-placed rows on top."""
    gap, top = max(1.0, len(widths.values) / (8 * len(clusters))), 0.0
    traces, middles = [], []
    for cluster in clusters:
        values = widths.values[widths.labels == cluster]
        edges = top + np.arange(len(values) + 1)
        traces.append(
            {
                "x": [0, *values.repeat(2).round(4).tolist(), 0],
                "y": edges.repeat(2).tolist(),
                "mode": "lines",
                "line": {"width": 0},
                "fill": "toself",
                "fillcolor": colour(cluster),
                "hoverinfo": "text",
                "hoveron": "fills",
                "text": f"{cluster_name(cluster, text)}: {widths.cluster_means[cluster]:.2f}",
            }
        )
        middles.append(top + len(values) / 2)
        top += len(values) + gap
    ticks = [f"{cluster_name(one, text)} ({widths.cluster_means[one]:.2f})" for one in clusters]
    line = {"x0": widths.mean, "x1": widths.mean, "y0": 0, "y1": 1, "yref": "paper"}
    return _figure(
        traces,
        max(420, 18 * len(clusters)),
        xaxis={
            "title": {"text": text("results.tab.silhouette")},
            "range": [min(-0.1, float(widths.values.min())), 1],
            "showgrid": True,
        },
        yaxis={
            "tickvals": middles,
            "ticktext": ticks,
            "range": [top, -gap],
            "showgrid": False,
            "zeroline": False,
        },
        shapes=[{"type": "line", **line, "line": {"color": _GREY, "dash": "dash"}}],
    )


def cluster_name(cluster: int, text: Texts) -> str:
    return text("results.cluster", cluster=cluster)


def _grid(
    shades: Floats,
    words: Sequence[Sequence[str]],
    hover: list[list[str]],
    names: Sequence[str],
    clusters: Sequence[int],
    colours: Figure,
    height: int,
    text: Texts,
    most_worded: int = _MOST_WORDED_COLUMNS,
) -> Figure:
    """Axes count positions, since Plotly would merge, sort or parse names as categories."""
    titles = [cluster_name(cluster, text) for cluster in clusters]
    has_room = len(clusters) <= most_worded and height >= 16 * len(names)
    cells = {
        "type": "heatmap",
        "z": shades.tolist(),
        "text": [list(row) for row in words],
        "texttemplate": "%{text}" if has_room else "",
        "textfont": {"color": "#111", "size": 12},
        "hovertext": [list(map("{}<br>{}".format, titles, row)) for row in hover],
        "hovertemplate": "%{hovertext}<extra></extra>",
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
    }
    fixed = {"fixedrange": True, "showgrid": False, "zeroline": False, "automargin": True}
    ticks = range(0, len(clusters), (len(clusters) - 1) // _MOST_TICKS + 1)
    across = {"tickvals": list(ticks), "ticktext": [str(clusters[tick]) for tick in ticks]}
    down = {"tickvals": list(range(len(names))), "ticktext": list(map(_tick, names))}
    title = {"text": text("results.head.cluster"), "standoff": 4}
    return _figure(
        [cells | colours],
        height,
        xaxis=fixed | across | {"side": "top", "title": title, "tickangle": 0},
        yaxis=fixed | down | {"autorange": "reversed"},
    )


def _figure(traces: list[Figure], height: int, **layout: object) -> Figure:
    margin = {"l": 0, "r": 8, "t": 8, "b": 0}
    return {
        "data": traces,
        "layout": {"height": height, "margin": margin, "showlegend": False, **layout},
    }


def _at(places: Floats) -> Figure:
    return {"type": "scatter", "x": places[:, 0].tolist(), "y": places[:, 1].tolist()}


def _tick(name: str) -> str:
    return plotly_text(name if len(name) <= _LONGEST_TICK else f"{name[:_LONGEST_TICK]}…")
