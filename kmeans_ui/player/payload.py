"""Describes a view and its reels for the browser, and packs the description into bytes."""

import json
import struct
from typing import Any

import numpy as np

from kmeans_core.data.preparing import Floats
from kmeans_ui.dataset import Dataset
from kmeans_ui.player.reel import Frame, Mark, Reel
from kmeans_ui.player.view import View, axis_names

Description = dict[str, Any]

_ALIGNMENT = 8
_MOST_POINTS_WITH_CHANCES = 20_000


def pack(description: Description) -> bytes:
    """The length of a JSON header, the header, and then the arrays that it points to."""
    chunks: list[bytes | memoryview] = []
    end = 0

    def set_aside(array: np.ndarray[Any, Any]) -> Description:
        nonlocal end
        pointer = {"$array": array.dtype.name, "at": end, "length": array.size}
        padding = bytes(-array.nbytes % _ALIGNMENT)
        chunks.extend([np.ascontiguousarray(array).ravel().data, padding])
        end += array.nbytes + len(padding)
        return pointer

    header = json.dumps(description, default=set_aside, allow_nan=False).encode()
    header += b" " * (-len(header) % _ALIGNMENT)
    return b"".join([struct.pack("<Q", len(header)), header, *chunks])


def describe_view(data: Dataset, view: View, titled: bool) -> Description:
    drawn = slice(None) if view.rows is None else view.rows
    numbers, names = data.row_numbers, data.row_names
    if view.rows is not None:
        numbers = view.rows + 1 if numbers is None else numbers[view.rows]
        names = None if names is None else [names[row] for row in view.rows.tolist()]
    axes = [*axis_names(data, view), ""][:2]
    return {
        "id": view.key,
        "origin": view.origin,
        "unit": view.unit,
        "x": view.x,
        "y": view.y,
        "names": axes,
        "titles": axes if titled and data.columns != ("x", "y") else ["", ""],
        "flat": len(data.columns) <= 2,
        "oneColumn": len(data.columns) == 1,
        "truth": None if data.truth is None else data.truth[drawn].astype(np.uint8),
        "classes": data.classes,
        "rowNumbers": None if numbers is None else numbers.astype(np.uint32),
        "rowNames": None if names is None else np.frombuffer("\0".join(names).encode(), np.uint8),
    }


def describe_reel(reel: Reel, view: View) -> Description:
    return {"title": reel.title, "frames": [_describe_frame(frame, view) for frame in reel.frames]}


def home_box(view: View, reels: list[Description]) -> list[float]:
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
        "inertia": frame.inertia,
        "rows": None if rows is None else rows.astype(np.uint32, copy=False),
        "labels": None if labels is None else labels.astype(np.uint8, copy=False),
        "empty": frame.empty,
        "marks": [_describe_mark(mark, view) for mark in frame.marks],
        "cells": frame.cells,
        "halts": frame.halts,
        "question": frame.question if view.rows is None else None,
        **({} if frame.chances is None else _describe_chances(frame.chances, view)),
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
