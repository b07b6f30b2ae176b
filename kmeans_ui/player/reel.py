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
    phase: str  # one of its reel's phases
    sentence: str
    centroids: Floats  # (k, d), and k may grow from frame to frame
    note: str = ""
    sizes: NDArray[np.integer[Any]] | None = None
    objective: float | None = None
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
class Phase:
    """A kind of step, in words, and what the player shows for it."""

    name: str
    button: str = ""  # the label of the button that leads to it
    formula: str = ""  # MathML
    about: str = ""  # what the formula says
    moves: bool = False  # centroids leave a trail
    relabels: bool = False  # the rows whose label changed stand out


@dataclass(frozen=True)
class Method:
    """All that the player knows of an algorithm."""

    phases: dict[str, Phase]
    symbol: str  # of the objective
    objective: str  # its name
    curve: str  # the title of its curve
    question: str  # which the derivation answers
    derivation: tuple[tuple[str, str], ...]  # a sentence and a formula for each line


@dataclass(frozen=True)
class Reel:
    frames: tuple[Frame, ...]
    method: Method
    title: str = ""


@dataclass(frozen=True)
class Options:
    # Beside one picture: everything (full), all but the formulas (numbers), or the words (story).
    # With several pictures, each has its own words above it, beside a shared curve or none.
    side: Literal["full", "numbers", "story", "curve", "none"] = "full"
    room_below: int = 16  # pixels of the window to leave for what follows the player
    focus: tuple[float, float, float, float] | None = None  # left, right, bottom, top to zoom on
    tab: str = ""  # the tab to open when the data changes
    movable: bool = False  # a drop sends {"type": "place", "centroids": [...]}
    # For the page `/`.
    hands_on: bool = False
    k: int = 0  # how many centroids there are to place, while the reel has none
    why_not_movable: str = ""
    why_not_drawable: str = ""


def brief(reel: Reel) -> Reel:
    """For a panel with room for two lines: a move's or the ending's note replaces its sentence."""
    frames = (
        replace(frame, sentence=frame.note, note="")
        if frame.note and (reel.method.phases[frame.phase].moves or frame is reel.frames[-1])
        else frame
        for frame in reel.frames
    )
    return replace(reel, frames=tuple(frames))
