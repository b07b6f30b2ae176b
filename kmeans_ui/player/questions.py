"""The questions of "predict, then reveal": one before each step that has something to guess."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from kmeans_core.checks import Floats
from kmeans_core.lloyd import squared_distances
from kmeans_ui.player.reel import Frame, Joins, Reel
from kmeans_ui.player.view import View

_MOST_CANDIDATES, _MOST_DISTANCES = 8, 80


def with_questions(reel: Reel, points: Floats, view: View) -> Reel:
    random = np.random.default_rng(0)
    frames = [reel.frames[0]]
    for before, frame in pairwise(reel.frames):
        is_move = frame.phase == "update"
        ask = _where_to(before, frame) if is_move else _which(frame, points, view, random)
        frames.append(replace(frame, question=ask))
    return replace(reel, frames=tuple(frames))


def _which(frame: Frame, points: Floats, view: View, random: np.random.Generator) -> Joins | None:
    k = len(frame.centroids)
    if not frame.cells or k == 1:
        return None
    rows = random.choice(len(points) if view.rows is None else view.rows, 12)
    lowest, second = np.sort(squared_distances(points[rows], frame.centroids), axis=1)[:, :2].T
    close_calls = rows[np.argsort(-np.nan_to_num(lowest / np.where(second > 0, second, np.inf)))]
    # Mostly a point that switches, but not always, or it would tell.
    switchers = close_calls[:0]
    if frame.rows is not None and view.rows is None and random.random() < 0.7:
        switchers = random.choice(frame.rows, 3)
    count = max(1, min(_MOST_CANDIDATES, _MOST_DISTANCES // k))
    asked = points[np.concatenate([switchers, close_calls])[:count]]
    return Joins(asked, np.sqrt(squared_distances(asked, frame.centroids)))


def _where_to(before: Frame, frame: Frame) -> int | None:
    moves = np.nan_to_num(np.linalg.norm(frame.centroids - before.centroids, axis=1))
    moves[list(before.empty)] = 0  # a repair is no mean, and cannot be guessed
    return int(moves.argmax()) if moves.any() else None
