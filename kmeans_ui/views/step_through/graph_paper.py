"""Points of one or two columns on squared paper, as SVG."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from html import escape

import numpy as np

from kmeans_core.checks import Floats
from kmeans_core.exact import as_fractions

_SIDE, _LINE, _MARGIN, _LETTER = 220, 560, 16, 6  # in the picture's units
_MOST_SQUARES = 12
_LONGEST_LABEL = 12  # the table beside the picture has every name in full


def graph_paper(points: Floats, names: Sequence[str], start: Floats, title: str) -> str:
    """Both axes have one scale, so that what looks nearest is nearest."""
    places = as_fractions(np.concatenate([points, start]))
    if is_line := places.shape[1] == 1:
        places = np.column_stack([places, 0 * places])
    unit = _unit(max(places.max(axis=0) - places.min(axis=0)))
    across, up = (range(math.ceil(min(v)) - 1, math.floor(max(v)) + 2) for v in (places / unit).T)
    square = (_LINE if is_line else _SIDE) / (max(len(across), len(up)) - 1)
    width, height = square * (len(across) - 1), 2 * _MARGIN if is_line else square * (len(up) - 1)
    rise = height / (len(up) - 1)
    xs, ys = ([f"{float(line * unit):.15g}" for line in lines] for lines in (across, up))
    ys = [""] * len(ys) if is_line else ys

    def marks() -> Iterator[str]:
        every = math.ceil(_LETTER * (max(map(len, xs)) + 1) / square)
        for line, label in enumerate(xs):
            yield f'<path d="M{line * square:.1f} 0V{height:.1f}"/>'
            yield _text(line * square, height + 12, label * (line % every == 0), "middle")
        for line, label in enumerate(ys):
            yield f'<path d="M0 {height - line * rise:.1f}H{width:.1f}"/>'
            yield _text(-4, height - line * rise + 3, label, "end")
        spots = [
            (float(x - across[0]) * square, float(up[-1] - y) * rise) for x, y in places / unit
        ]
        for (x, y), label in _labels(spots[: len(points)], names):
            yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.6"/>{_text(x + 5, y - 5, label)}'
        for (x, y), label in _labels(spots[len(points) :], [str(k) for k in range(len(start))]):
            yield f'<circle class="start" cx="{x:.1f}" cy="{y:.1f}" r="6"/>'
            yield _text(x, y + 3.5, label, "middle")

    left = _MARGIN + _LETTER * max(map(len, ys))
    right = _MARGIN + _LETTER * min(max(map(len, names)), _LONGEST_LABEL)
    box = f"{-left} {-_MARGIN} {left + width + right:.0f} {height + 2 * _MARGIN:.0f}"
    return (
        f'<svg class="{"line" if is_line else "plane"}" viewBox="{box}" role="img" '
        f'aria-label="{escape(title)}">{"".join(marks())}</svg>'
    )


def _unit(span: Fraction) -> Fraction:
    """The side of a square: 1, 2 or 5 times a power of ten. A small exercise gets 1."""
    if not span or 2 <= span <= _MOST_SQUARES:
        return Fraction(1)
    power = Fraction(10) ** (math.floor(math.log10(span)) - 1)
    return next(power * m for m in (1, 2, 5, 10, 20) if span <= power * m * _MOST_SQUARES)


def _labels(
    spots: Sequence[tuple[float, float]], names: Sequence[str]
) -> Iterator[tuple[tuple[float, float], str]]:
    """Names on the same spot share a label."""
    names_at = defaultdict(list)
    for spot, name in zip(spots, names, strict=True):
        names_at[spot].append(name)
    for spot, together in names_at.items():
        label = ", ".join(together)
        yield spot, label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(words)}</text>'
