"""One colour and one marker shape for each cluster number, on every page."""

import colorsys

# Okabe and Ito's colours, with a brown before their second blue, then some in the manner of Paul
# Tol's. All show on white and on near-black.
_COLOUR_BLIND_SAFE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#a0522d", "#56b4e9", "#cfc020"),
    *("#7560d0", "#a3315f", "#8a8a8a", "#6bcfb8", "#d55e00"),
)
_GOLDEN_TURN = 0.381966

# Plotly's names. The player draws the same shapes.
SYMBOLS = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "x")


def colour(cluster: int) -> str:
    if cluster < len(_COLOUR_BLIND_SAFE):
        return _COLOUR_BLIND_SAFE[cluster]
    lightness = (0.42, 0.55, 0.66)[cluster % 3]
    channels = colorsys.hls_to_rgb(cluster * _GOLDEN_TURN % 1, lightness, 0.62)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def symbol(cluster: int) -> str:
    return SYMBOLS[cluster % len(SYMBOLS)]
