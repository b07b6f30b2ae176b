"""The still charts of `/results`."""

from typing import Any

import numpy as np

from kmeans_core.checks import Floats
from kmeans_core.segments import Segments
from kmeans_core.silhouettes import Silhouettes
from kmeans_ui.compute.segmenting import Found
from kmeans_ui.player.palette import colour, symbol
from kmeans_ui.player.view import View, axis_names
from kmeans_ui.report.wording import title
from kmeans_ui.shell.figures import plotly_text
from kmeans_ui.texts import Texts

Figure = dict[str, Any]

HEIGHT = 320
MOST_DOTS = 2_000
_GREY = "#888"


def scatter(found: Found, view: View, text: Texts) -> Figure:
    data, segments = found.data, found.segments
    clusters = range(segments.k)
    count = len(view.x)
    slots = np.random.default_rng(0).choice(count, min(count, MOST_DOTS), replace=False)
    rows = slots if view.rows is None else view.rows[slots]
    dots = view.origin + view.unit * np.column_stack([view.x[slots], view.y[slots]])
    traces: list[Figure] = []
    for cluster in clusters:
        mine = found.labels[rows] == cluster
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
                "hovertemplate": f"%{{hovertext}}<extra>{_name(segments, cluster, text)}</extra>",
            }
        )
    ring = {"color": [colour(cluster) for cluster in clusters], "width": 3}
    traces.append(
        {
            **_at(view.place(segments.model.centroids)),
            "mode": "markers+text",
            "text": [str(cluster) for cluster in clusters],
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


def silhouette(widths: Silhouettes, segments: Segments, text: Texts) -> Figure:
    """A band for each cluster, as thick as its rows, with its best-placed rows on top."""
    clusters = range(segments.k)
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
                "text": f"{_name(segments, cluster, text)}: {widths.cluster_means[cluster]:.2f}",
            }
        )
        middles.append(top + len(values) / 2)
        top += len(values) + gap
    ticks = [f"{_name(segments, one, text)} ({widths.cluster_means[one]:.2f})" for one in clusters]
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


def _name(segments: Segments, segment: int, text: Texts) -> str:
    return plotly_text(title(segments, segment, text))


def _figure(traces: list[Figure], height: int, **layout: object) -> Figure:
    margin = {"l": 0, "r": 8, "t": 8, "b": 0}
    return {
        "data": traces,
        "layout": {"height": height, "margin": margin, "showlegend": False, **layout},
    }


def _at(places: Floats) -> Figure:
    return {"type": "scatter", "x": places[:, 0].tolist(), "y": places[:, 1].tolist()}
