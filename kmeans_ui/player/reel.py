"""What the player plays. Positions are in the space that is clustered, with all its columns."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from kmeans_core.data.preparing import Floats


@dataclass(frozen=True)
class Mark:
    """A `ring` fits round a point and a `halo` round a centroid. A `jump` ends at `to`."""

    kind: Literal["ring", "halo", "cross", "jump"]
    at: Floats
    to: Floats | None = None
    label: str = ""
    alarm: bool = False


@dataclass(frozen=True)
class Frame:
    phase: str  # the texts `player.phase_<phase>` and `player.next_<phase>` name it
    sentence: str
    centroids: Floats  # (k, d), and k may grow from frame to frame
    note: str = ""
    sizes: NDArray[np.integer[Any]] | None = None
    inertia: float | None = None
    # New labels for `rows`, or for every point if `rows` is None.
    rows: NDArray[np.integer[Any]] | None = None
    labels: NDArray[np.integer[Any]] | None = None
    empty: tuple[int, ...] = ()
    marks: tuple[Mark, ...] = ()
    chances: Floats | None = None  # (n,); shades the points in place of their labels
    cells: bool = True  # False where the nearest centroid is not the one that a point would join
    halts: bool = False  # Play stops here
    question: dict[str, object] | None = None  # asked before this frame is revealed


@dataclass(frozen=True)
class Reel:
    frames: tuple[Frame, ...]
    title: str = ""


def brief(reel: Reel) -> Reel:
    """For a panel with two lines above it: where a step has a note, that is the news."""
    frames = (
        replace(frame, sentence=frame.note, note="")
        if frame.note and (frame.phase == "update" or frame is reel.frames[-1])
        else frame
        for frame in reel.frames
    )
    return replace(reel, frames=tuple(frames))
