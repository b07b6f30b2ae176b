"""What the player plays. Positions are in the space that is clustered, with all its columns."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple
from urllib.parse import urlencode

import numpy as np
from numpy.typing import NDArray

from kmeans_core.checks import Floats


@dataclass(frozen=True)
class Mark:
    """A `ring` fits round a point, a `halo` or a `box` round a centroid. A `jump` ends at `to`."""

    kind: Literal["ring", "halo", "box", "cross", "jump", "label"]
    at: Floats
    to: Floats | None = None
    label: str = ""
    alarm: bool = False


class Action(NamedTuple):
    """A button that sends its message to the server. A saved page has none."""

    label: str
    message: dict[str, str]


def link_to(label: str, **settings: object) -> Action:
    return Action(label, {"type": "open", "settings": urlencode(settings)})


class Verdict(NamedTuple):
    is_good: bool
    headline: str
    words: str


@dataclass(frozen=True)
class Joins:
    """Which cluster will a point be in? The player asks about the first that is in view."""

    points: Floats  # (m, d)
    distances: Floats  # (m, k)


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
    converged: bool = False
    verdict: Verdict | None = None
    actions: tuple[Action, ...] = ()
    # Asked before this frame is revealed: about one of these points, or where this centroid goes.
    question: Joins | int | None = None
    means: Floats | None = None  # of its clusters; with these, the objective follows a drag
    covariances: Floats | None = None  # (k, d, d), drawn as ellipses
    shares: NDArray[np.floating[Any]] | None = None  # (n, k); blend the points' colours from now on


@dataclass(frozen=True)
class Phase:
    """A kind of step, in words, and what the player shows for it."""

    name: str
    button: str = ""  # the label of the button that leads to it
    words: str = ""  # what it does, without mathematics
    formula: str = ""  # MathML
    about: str = ""  # what the formula says
    line: int | None = None  # the line of the method's code that it runs, from 0
    moves: bool = False  # centroids leave a trail
    relabels: bool = False  # the rows whose label changed stand out


@dataclass(frozen=True)
class Method:
    """All that the player knows of an algorithm."""

    phases: dict[str, Phase]
    objective: str  # its name
    about: str  # what the objective is
    axis: str  # what its curve runs over
    first: int = 0  # the number of the first frame on that axis
    question: str = ""  # which the derivation answers
    derivation: tuple[tuple[str, str], ...] = ()  # a sentence and a formula for each line
    code: str = ""
    last_line: int | None = None  # where the code stops, once it has converged


@dataclass(frozen=True)
class Reel:
    frames: tuple[Frame, ...]
    method: Method
    title: str = ""
    stretch: tuple[float, float] = (1, 1)  # how long a drawn unit of each axis is to the method


@dataclass(frozen=True)
class Options:
    # Beside one picture: everything (full), all but the explanations (numbers), the words (story),
    # or the words and the objective, with the fewest controls (plain).
    # With several pictures, each has its own words above it, beside a shared curve or none.
    side: Literal["full", "numbers", "story", "plain", "curve", "none"] = "full"
    room_below: int = 16  # pixels of the window to leave for what follows the player
    focus: tuple[float, float, float, float] | None = None  # left, right, bottom, top to zoom on
    tab: str = ""  # the tab to open when the data changes
    movable: bool = False  # a drop sends {"type": "place", "places": [...]}
    link: Action | None = None  # follows the caption
    k: int = 0  # how many centroids there are to place, while the reel has none
    # For lessons.
    movable_row: int | None = None  # a point that can be dragged, in place of the centroids
    box: tuple[float, float, float, float] | None = None  # shown in place of all there is
    switches: tuple[str, ...] | None = None  # those that are on, in place of the visitor's own
    own_units: bool = False  # the axes of standardised data show its own units
    goal: int | None = None  # the step at which it counts as played, if not the last
    onward: Action | None = None  # takes the place of Next, a moment after the last step
    words: str = ""  # a topic whose texts replace the player's own
    # For the page `/`.
    hands_on: bool = False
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
