"""Describes a view and its reels for the browser, and packs the description into bytes."""

import gzip
import hashlib
import json
import struct
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from kmeans_core.checks import Floats
from kmeans_core.errors import InputError
from kmeans_ui.player import palette, pictures
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.reel import Frame, Joins, Mark, Method, Options, Reel
from kmeans_ui.player.view import View, axis_names, view_notes
from kmeans_ui.texts import Texts, told_apart

Description = dict[str, Any]

_OF_THE_SCENE = ("view", "methods", "texts")
_ALIGNMENT = 8
_WORTH_ZIPPING = 1_000_000  # bytes; more would hold the server up for longer than it saves
_MOST_POINTS_WITH_CHANCES = 20_000
_MOST_NAMED_POINTS = 50_000
_MOST_BYTES = 150_000_000  # Streamlit sends at most 200 MB in one message


def describe(
    data: Dataset,
    view: View,
    reels: Sequence[Reel],
    options: Options,
    text: Texts,
    caption: str = "",
) -> Description:
    """One to four reels of the same data, with all that the player needs to play them."""
    frames = [frame for reel in reels for frame in reel.frames]
    scores = told_apart(frame.objective for frame in frames if frame.objective is not None)
    described = [_describe_reel(reel, data, view, scores, text) for reel in reels]
    k = max(options.k, *(len(frame.centroids) for frame in frames))
    groups = range(max(k, len(data.classes), 6))
    notes = [caption, *(() if options.side == "plain" else view_notes(data, view, text))]
    if data.row_names is not None and len(view.x) > _MOST_NAMED_POINTS and options.hands_on:
        notes.append(text("view.click_for_name"))
    return {
        "view": _describe_view(data, view, options, len(reels) <= 2, text),
        "methods": [_describe_fields(reel.method) for reel in reels],
        "texts": text.topic("player") | text.topic(options.words),
        "id": _identity(data, reels),
        "k": k,
        "caption": " ".join(notes).strip(),
        "reels": described,
        "box": options.box or _home_box(view, described),
        "options": _describe_fields(options),
        "colours": [palette.colour(group) for group in groups],
        "symbols": [palette.symbol(group) for group in groups],
        "cue": {"step": 0},
        "choices": {"show": ["cells"], "explain": "words"},
        "language": text.language,
    }


def pack_apart(description: Description, room: int) -> tuple[bytes, bytes]:
    """The scene, which stays the same from one run to the next, and the rest, gzipped."""
    scene = {name: description[name] for name in _OF_THE_SCENE}
    words = json.dumps(scene, default=lambda _: None)  # the view's id stands for its arrays
    name = {"scene": hashlib.blake2b(words.encode(), digest_size=8).hexdigest()}
    rest = {name: value for name, value in description.items() if name not in scene}
    run = pack(rest | name, room)
    return pack(scene | name, room), gzip.compress(run, int(len(run) <= _WORTH_ZIPPING), mtime=0)


def pack(description: Description, room: int = _MOST_BYTES) -> bytes:
    """Two lengths, a JSON header, and the arrays that it points to. Packs can be joined."""
    chunks: list[bytes | memoryview] = []
    end = 0

    def set_aside(array: np.ndarray[Any, Any]) -> Description:
        nonlocal end
        pointer = {"$array": array.dtype.name, "at": end, "length": array.size}
        padding = bytes(-array.nbytes % _ALIGNMENT)
        chunks.extend([np.ascontiguousarray(array).ravel().data, padding])
        end += array.nbytes + len(padding)
        return pointer

    header = json.dumps(
        description, default=set_aside, allow_nan=False, separators=(",", ":")
    ).encode()
    if (size := len(header) + end) > (most := min(room, _MOST_BYTES)):
        message = f"These steps take {size:,} bytes. The player takes {most:,}."
        megabytes = {"size": size // 10**6, "limit": most // 10**6}
        raise InputError("too_large_to_play", message, **megabytes)
    header += b" " * (-len(header) % _ALIGNMENT)
    return b"".join([struct.pack("<II", len(header), end), header, *chunks])


def _identity(data: Dataset, reels: Sequence[Reel]) -> str:
    """Stays the same while the runs do, so that a change of language or view keeps the step."""
    digest = hashlib.blake2b(data.key.encode(), digest_size=8)
    for reel in reels:
        for frame in reel.frames:
            digest.update(frame.centroids.tobytes())
    return digest.hexdigest()


def _describe_fields(record: Method | Options) -> Description:
    return {_camel_case(name): value for name, value in asdict(record).items()}


def _camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.title, rest))


def _describe_view(
    data: Dataset, view: View, options: Options, titled: bool, text: Texts
) -> Description:
    drawn = slice(None) if view.rows is None else view.rows
    numbers, names = data.row_numbers, data.row_names if len(view.x) <= _MOST_NAMED_POINTS else None
    if view.rows is not None:
        numbers = view.rows + 1 if numbers is None else numbers[view.rows]
    axes, units = [*axis_names(data, view, text), ""][:2], None
    if options.own_units and view.columns:
        axes = [data.term(name, text) for name in data.columns]
        zero, one = data.scaled.to_original(np.array([[0.0, 0.0], [1.0, 1.0]]))
        units = np.column_stack([zero, one - zero]).tolist()
    return {
        "id": view.key,
        "origin": view.origin,
        "unit": view.unit,
        "x": view.x,
        "y": view.y,
        "names": axes,
        "titles": axes if titled and data.columns != ("x", "y") and not data.photo else ["", ""],
        "units": units,
        "flat": len(data.columns) <= 2,
        "oneColumn": len(data.columns) == 1,
        "truth": None if data.truth is None else data.truth[drawn].astype(np.uint8),
        "classes": [data.term(name, text) for name in data.classes],
        "rowNumbers": None if numbers is None else numbers.astype(np.uint32),
        "rowNames": None if names is None else np.frombuffer("\0".join(names).encode(), np.uint8),
        **pictures.describe_data(data, view),
    }


def _describe_reel(
    reel: Reel, data: Dataset, view: View, scores: dict[float, str], text: Texts
) -> Description:
    frames = [
        _describe_frame(frame, view)
        | pictures.describe_centroids(data, frame, text)
        | {"score": None if frame.objective is None else scores[frame.objective]}
        for frame in reel.frames
    ]
    return {"title": reel.title, "stretch": reel.stretch, "frames": frames}


def _home_box(view: View, reels: list[Description]) -> list[float]:
    """Left, right, bottom and top of a view that holds every point and every centroid."""
    centroids = [frame["centroids"] for reel in reels for frame in reel["frames"]]
    places = np.concatenate([view.corners, *centroids])
    low, high = np.nanmin(places, axis=0), np.nanmax(places, axis=0)
    padding = 0.06 * float((high - low).max()) or max(1.0, 1e-6 * float(np.abs(high).max()))
    return [low[0] - padding, high[0] + padding, low[1] - padding, high[1] + padding]


def _describe_frame(frame: Frame, view: View) -> Description:
    rows, labels = frame.rows, frame.labels
    if labels is not None and view.rows is not None:
        if rows is None:
            labels = labels[view.rows]
        else:
            slots = np.searchsorted(view.rows, rows).clip(max=len(view.rows) - 1)
            is_drawn = view.rows[slots] == rows
            rows, labels = slots[is_drawn], labels[is_drawn]
    return {
        "phase": frame.phase,
        "sentence": frame.sentence,
        "note": frame.note,
        "centroids": view.place(frame.centroids),
        "sizes": None if frame.sizes is None else frame.sizes.astype(np.uint32),
        "objective": frame.objective,
        "rows": None if rows is None else rows.astype(np.uint32, copy=False),
        "labels": None if labels is None else labels.astype(np.uint8, copy=False),
        "empty": frame.empty,
        "marks": [_describe_mark(mark, view) for mark in frame.marks],
        "cells": frame.cells,
        "halts": frame.halts,
        "converged": frame.converged,
        "verdict": frame.verdict,
        "actions": frame.actions,
        "question": _describe_question(frame.question, view),
        "means": None if frame.means is None else view.place(frame.means),
        "covariances": None
        if frame.covariances is None
        else view.place_covariances(frame.covariances),
        "percents": None if frame.shares is None else np.rint(100 * frame.shares).astype(np.uint8),
        **({} if frame.chances is None else _describe_chances(frame.chances, view)),
    }


def _describe_question(question: Joins | int | None, view: View) -> Description | None:
    if not isinstance(question, Joins):
        return None if question is None else {"cluster": question}
    answers = np.fmin(question.distances, np.inf).argmin(axis=1).tolist()  # NaN never wins
    return {
        "places": view.place(question.points),
        "distances": question.distances,
        "answers": answers,
    }


def _describe_chances(chances: Floats, view: View) -> Description:
    drawn = chances if view.rows is None else chances[view.rows]
    return {
        "shade": np.rint(255 * drawn / (drawn.max() or 1)).astype(np.uint8),
        "chances": drawn.astype(np.float32) if len(drawn) <= _MOST_POINTS_WITH_CHANCES else None,
    }


def _describe_mark(mark: Mark, view: View) -> Description:
    at, to = view.place(np.array([mark.at, mark.at if mark.to is None else mark.to]))
    return {"kind": mark.kind, "at": at, "to": to, "label": mark.label, "alarm": mark.alarm}
