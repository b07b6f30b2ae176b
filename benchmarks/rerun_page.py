"""The peer of the player: a plain Streamlit page that reruns and redraws for each step."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from kmeans_core import Trace, run
from kmeans_core.data.generators import blobs


@st.cache_resource
def trace_of(n: int, k: int) -> Trace:
    return run(blobs(n).points, k, "random-points")


trace = trace_of(int(st.query_params["n"]), int(st.query_params["k"]))
index = st.session_state.get("step", 0)
st.button("Next", on_click=st.session_state.update, args=({"step": index + 1},))
step = trace.steps[min(index, len(trace.steps) - 1)]
x, y = trace.points.astype(np.float32).T
scatter = go.Scattergl if len(x) > 1000 else go.Scatter
colours = np.zeros(len(x), np.uint8) if step.labels is None else step.labels.astype(np.uint8)
figure = go.Figure(
    [
        scatter(x=x, y=y, mode="markers", marker={"color": colours, "size": 4}),
        scatter(x=step.centroids[:, 0], y=step.centroids[:, 1], mode="markers"),
    ],
    {"title": f"Step {index}."},
)
st.plotly_chart(figure, key="chart")
