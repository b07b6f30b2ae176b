"""Everything that a visitor has chosen, as one frozen value."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from kmeans_core.comparison import REFERENCE
from kmeans_core.data.exercises import exercise as exercise_of
from kmeans_core.data.generators import SHAPES
from kmeans_core.empty_clusters import POLICIES
from kmeans_core.initialisers import INITIALISERS
from kmeans_ui.session.coordinates import Points, Rows, for_address, parse_points, parse_rows
from kmeans_ui.session.drawing import Stroke, parse_strokes, show_strokes
from kmeans_ui.session.parsers import BadValueError, at_most, decimal, one_of, several_of, whole
from kmeans_ui.session.upload import (
    Aside,
    Name,
    parse_aside,
    parse_columns,
    parse_names,
    show_columns,
)
from kmeans_ui.texts import LANGUAGES, Texts

if TYPE_CHECKING:
    from kmeans_core.segments import Preparation

T = TypeVar("T")

MOST_POINTS = 1_000_000
MOST_CLUSTERS = 100
MOST_UPDATES = 1000
MOST_SEEDS = 1000
MOST_PANELS = 4
LARGEST_SEED = 2**32 - 1
LAST_EXERCISE, MOST_STUDENTS = 999_999_999, 500
SPREADS = (0.0, 20.0)
# The lesson's experiments. K never exceeds the number of points.
RATE_KS, RATE_NS, RATE_RUNS = (2, 20), (20, 5000), (10, 1000)
LESSON_K, FARTHEST_DRAG = 5, 1_000_000

HOME, TOUR, LESSON, LIMITS = "step_through", "tour", "empty_clusters", "limits"
MENU = {"learn": (TOUR, HOME, LESSON, "compare", LIMITS), "own": ("data", "choose_k", "results")}
PAGES = tuple(page for pages in MENU.values() for page in pages)
SCREENS = {
    TOUR: ("dots", "score", "assign", "update", "repeat", "stuck", "groups", "colours"),
    LESSON: (
        *("break", "division", "drag", "repair", "policies", "keep", "origin"),
        *("later", "rates", "map", "find"),
    ),
    LIMITS: ("units", "outlier", "shapes", "soft", "collapse", "curves", "none", "yours"),
}
TOUR_K = 3
OWN_PHOTO = "own"
PHOTOS = ("china", "flower", OWN_PHOTO)
RESULT_TABS = ("clusters", "centroids", "typical", "silhouette", "truth", "download", "reuse")
EVERY_START, BEST = "all", "best"


class Source(NamedTuple):
    """A kind of data, and the settings that suit it."""

    k: int | None = None  # None means as many as there are blobs
    generated: bool = False
    standardise: bool | None = None  # None means never, and no choice
    on_empty: str = "farthest"
    start: Rows = ()


_WORKED_START = tuple(map(tuple, np.random.RandomState(0).rand(2, 3).T.tolist()))
_HOMEWORK = Points(((1, 1), (2, 1), (4, 3), (5, 4), (1, 3), (6, 2)), tuple("ABCDEF"))

SOURCES = {
    "blobs": Source(generated=True),
    "penguins": Source(3, standardise=True),
    "faithful": Source(2, standardise=True),
    "photo": Source(8),
    "upload": Source(3, standardise=True),
    "drawn": Source(3),
    "typed": Source(2),
    "exercise": Source(2),  # each exercise brings its own start
    "moons": Source(2, generated=True),
    "rings": Source(2, generated=True),
    "stretched": Source(3, generated=True),
    "unequal-spread": Source(3, generated=True),
    "unequal-size": Source(3, generated=True),
    "uniform": Source(4, generated=True),
    "iris": Source(3, standardise=False),
    "wine": Source(3, standardise=True),
    "digits": Source(10, standardise=False),
    "iris-example": Source(3, on_empty="origin", start=_WORKED_START),
}
SETTINGS: dict[str, "Setting[Any]"] = {}


@dataclass(frozen=True)
class Setting(Generic[T]):
    """One attribute of Settings, and its form as text. Its default may depend on the others."""

    default: T | Callable[["Settings"], T]
    parse: Callable[[str], T]
    show: Callable[[T], str] = str
    private: bool = False  # stays in the browser tab, and never goes into a link

    def __set_name__(self, owner: type, name: str) -> None:
        SETTINGS[name] = self
        vars(self)["name"] = name

    def __get__(self, settings: "Settings", owner: type) -> T:
        value: T | None = settings.chosen.get(vars(self)["name"])
        if value is not None:
            return value
        return self.default(settings) if callable(self.default) else self.default


def _switch(default: "bool | Callable[[Settings], bool]") -> Setting[bool]:
    parse = one_of(("0", "1"))
    return Setting(default, lambda value: parse(value) == "1", lambda on: f"{on:d}")


def _names(
    default: tuple[str, ...], options: Mapping[str, object], too_many: str
) -> Setting[tuple[str, ...]]:
    return Setting(default, at_most(MOST_PANELS, several_of(options), too_many), ",".join)


def _parse_step(value: str) -> str:
    if value not in ("last", "empty"):
        whole(0, 2 * MOST_UPDATES + 1)(value)
    return value


def _positions(count: int) -> Setting[Rows]:
    """What a visitor has dragged in a lesson."""

    def parse(value: str) -> Rows:
        rows = parse_rows(value)
        if np.shape(rows) != (count, 2) or np.abs(rows).max() > FARTHEST_DRAG:
            raise BadValueError("address.positions", count=count, limit=FARTHEST_DRAG)
        return rows

    return Setting((), parse, for_address)


@dataclass(frozen=True)
class Settings:
    """`chosen` holds what differs from the defaults. `but` makes the next value."""

    chosen: Mapping[str, Any] = field(default_factory=dict)

    # The data.
    data = Setting[str]("blobs", one_of(SOURCES))
    n = Setting[int](300, whole(1, MOST_POINTS))
    centres = Setting[int](5, whole(1, MOST_CLUSTERS))
    spread = Setting[float](1.0, decimal(*SPREADS), lambda value: for_address([[value]]))
    # With this and the default start, one centroid must cross the picture to find its blob.
    data_seed = Setting[int](1318, whole(0, LARGEST_SEED))
    standardise = _switch(lambda s: bool(s.source.standardise))
    points = Setting[Points](_HOMEWORK, parse_points, lambda points: for_address(*points))
    exercise = Setting[int](1, whole(0, LAST_EXERCISE))
    students = Setting[int](30, whole(1, MOST_STUDENTS))
    photo = Setting[str](PHOTOS[0], one_of(PHOTOS))
    draw = Setting[tuple[Stroke, ...]]((), parse_strokes, show_strokes)
    file = Setting[str]("", str, private=True)  # the key of the visitor's table or photo
    file_name = Setting[str]("", str, private=True)  # outlives the file, to say what is missing
    columns: ClassVar["Setting[Preparation | None]"] = Setting(
        None, parse_columns, show_columns, private=True
    )
    aside = Setting[Aside](Aside(), parse_aside, json.dumps, private=True)

    # The run. Placed centroids are in the data's own units, and overrule `k` and `init`.
    k = Setting[int](lambda s: len(s.start) or s.source.k or s.centres, whole(1, MOST_CLUSTERS))
    init = Setting[str]("random-points", one_of(INITIALISERS))
    seed = Setting[int](1, whole(0, LARGEST_SEED))
    start: ClassVar[Setting[Rows]] = Setting(
        lambda s: s.source.start,
        at_most(MOST_CLUSTERS, parse_rows, "address.too_many_rows"),
        for_address,
    )
    on_empty = Setting[str](lambda s: s.source.on_empty, one_of(POLICIES))
    max_iter = Setting[int](300, whole(1, MOST_UPDATES))

    # The view. Columns count from 1, and with x = 0 the view is two principal components.
    page = Setting[str](HOME, one_of(PAGES), private=True)
    lang = Setting[str]("en", one_of(LANGUAGES))
    x = Setting[int](0, whole(0, 2000))
    y = Setting[int](2, whole(1, 2000))
    # Where the player opens, and its switches. From there on, the player keeps both.
    step = Setting[str]("", _parse_step)
    show = Setting[tuple[str, ...]](("cells",), several_of(("cells", "lines", "labels")), ",".join)
    explain = Setting[str]("words", one_of(("words", "maths", "code")))

    # Settings that wait, as text: those of other data, and those from before a detour.
    shelf = Setting[str]("", str, private=True)
    before = Setting[str]("", str, private=True)

    # A lesson opens on its first screen unless this is one of its own.
    part = Setting[str]("", one_of([screen for each in SCREENS.values() for screen in each]))

    # /tour
    guess = Setting[int](0, whole(1, 5))
    placed = _positions(TOUR_K)
    earlier = _positions(TOUR_K)  # where they were before the last drag
    drawn_as = Setting[str]("lines", one_of(("lines", "squares")))
    centre = _positions(1)

    # /empty_clusters
    dragged = _positions(LESSON_K)
    repairs = _names(("keep", "farthest"), POLICIES, "lesson.repair.too_many")
    zero = Setting[str]("near", one_of(("near", "far")))
    rate_k = Setting[int](5, whole(*RATE_KS))
    rate_n = Setting[int](100, whole(*RATE_NS))
    rate_runs = Setting[int](1000, whole(*RATE_RUNS))
    map_init = Setting[str]("random-partition", one_of(INITIALISERS))
    map_runs = Setting[int](200, whole(*RATE_RUNS))

    # /limits
    unit = Setting[str]("g", one_of(("g", "kg")))
    stray = _positions(1)
    shape = Setting[str]("", one_of(SHAPES, "round"))
    copies = _switch(False)
    cuts = Setting[int](3, whole(2, 6))
    rival = Setting[str]("mixture", one_of(("mixture", "medoids")))

    # /compare
    compare = Setting[str]("race", one_of(("race", "seeding", "seeds", "optima")))
    racers = _names(("random-points", "greedy-k-means++"), INITIALISERS, "compare.too_many_racers")
    seeder = Setting[str]("k-means++", one_of(INITIALISERS))
    outlier = _switch(False)
    seeds = Setting[int](200, whole(1, MOST_SEEDS))
    endings_of = Setting[str](EVERY_START, one_of(INITIALISERS, EVERY_START))
    replay = Setting[str]("", one_of(INITIALISERS, REFERENCE, BEST))
    replay_seed = Setting[int](0, whole(0, LARGEST_SEED))

    # /choose_k and /results
    max_k = Setting[int](10, whole(2, MOST_CLUSTERS))
    tab = Setting[str](RESULT_TABS[0], one_of(RESULT_TABS))
    run = Setting[str]("best", one_of(("best", "mine")))
    names = Setting[tuple[Name, ...]]((), parse_names, json.dumps, private=True)

    def but(self, **changes: object) -> "Settings":
        """These settings with some changed. None brings a default back."""
        merged = {**self.chosen, **changes}
        return Settings({name: merged[name] for name in SETTINGS if merged.get(name) is not None})

    def only(self, *names: str) -> "Settings":
        """These settings alone, as for a cache key."""
        return Settings().but(**{name: self.chosen.get(name) for name in names})

    @cached_property
    def as_text(self) -> dict[str, str]:
        return {name: SETTINGS[name].show(value) for name, value in self.chosen.items()}

    @property
    def source(self) -> Source:
        if self.data == "exercise":
            return SOURCES[self.data]._replace(start=exercise_of(self.exercise).start)
        return SOURCES[self.data]

    @property
    def named_points(self) -> Points:
        if self.data == "exercise":
            return Points(*exercise_of(self.exercise)[:2])
        return self.points if self.data == "typed" else Points()

    @property
    def is_private(self) -> bool:
        """Whether the data is a file of the visitor's."""
        return self.data == "upload" or (self.data, self.photo) == ("photo", OWN_PHOTO)

    @property
    def text(self) -> Texts:
        return Texts(self.lang)

    def __hash__(self) -> int:
        return hash(frozenset(self.chosen.items()))


Change = Callable[[Settings], Settings]
