"""The questions of "predict, then reveal": one before each step that has something to guess."""

from dataclasses import replace

import numpy as np

from kmeans_core.lloyd import squared_distances
from kmeans_core.trace import Trace
from kmeans_ui.player.reel import Frame, Reel


def with_questions(reel: Reel, trace: Trace) -> Reel:
    random = np.random.default_rng(0)
    frames = [reel.frames[0]]
    for before, frame in zip(reel.frames, reel.frames[1:], strict=False):
        ask = _where_to(before, frame) if frame.phase == "update" else _which(frame, trace, random)
        frames.append(replace(frame, question=ask))
    return replace(reel, frames=tuple(frames))


def _which(frame: Frame, trace: Trace, random: np.random.Generator) -> dict[str, object] | None:
    if not frame.cells or trace.k == 1:
        return None
    # Mostly a point that switches, but not always, or it would tell. Otherwise, a close call.
    if frame.rows is not None and random.random() < 0.7:
        row = int(random.choice(frame.rows))
    else:
        rows = random.integers(len(trace.points), size=12)
        to_all = squared_distances(trace.points[rows], frame.centroids)
        lowest, second = np.sort(to_all, axis=1)[:, :2].T  # NaN sorts last
        row = int(rows[np.nan_to_num(lowest / np.where(second > 0, second, np.inf)).argmax()])
    [squared] = squared_distances(trace.points[[row]], frame.centroids)
    answer = int(np.nanargmin(squared))
    return {"kind": "join", "row": row, "answer": answer, "distances": np.sqrt(squared)}


def _where_to(before: Frame, frame: Frame) -> dict[str, object] | None:
    moves = np.nan_to_num(np.linalg.norm(frame.centroids - before.centroids, axis=1))
    moves[list(before.empty)] = 0  # a repair is no mean, and cannot be guessed
    return {"kind": "move", "cluster": int(moves.argmax())} if moves.any() else None
