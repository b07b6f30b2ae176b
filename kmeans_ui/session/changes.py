"""What an action does to the settings. Each is a function from one value to the next."""

from urllib.parse import urlencode

from kmeans_core.initialisers import INITIALISERS
from kmeans_ui.session import settings
from kmeans_ui.session.address import packed, split_query, unpacked
from kmeans_ui.session.coordinates import Points, Rows
from kmeans_ui.session.settings import FARTHEST_DRAG, HOME, LARGEST_SEED, Settings

# What belongs to one kind of data, and waits on the shelf while another is shown.
_OF_THE_DATA = (
    *("k", "start", "standardise", "draw", "x", "y"),
    *("file", "file_name", "columns", "aside", "names"),
)
_RANDOM_START = "random-points"


def choose_data(s: Settings, name: str) -> Settings:
    """Other data comes back as it was left, or else with the K that suits it."""
    s = end_detour(s).but(page=s.page)
    if name == s.data:
        return s
    shelf = split_query(s.shelf)
    shelf[s.data] = packed(s.only(*_OF_THE_DATA).but(init=s.init, seed=s.seed))
    waiting = unpacked(shelf.pop(name, ""))
    return s.but(**dict.fromkeys(_OF_THE_DATA)).but(
        **waiting.chosen, data=name, shelf=urlencode(shelf)
    )


def forget_file(s: Settings) -> Settings:
    """Nothing that came from the file stays: its name, its columns, or centroids among its rows."""
    own = forget_start(choose_data(s, "upload"))
    own = own.but(file=None, file_name=None, columns=None, aside=None, names=None, x=None, y=None)
    return choose_data(own, s.data)


def choose_photo(s: Settings, name: str) -> Settings:
    return forget_start(s).but(photo=name, file=None, file_name=None)


def choose_exercise(s: Settings, number: int) -> Settings:
    return s.but(exercise=number, k=None, start=None)


def set_points(s: Settings, points: Points) -> Settings:
    rows = points.rows
    if len(rows) == 1 and len(rows[0]) > 2:  # one point is no exercise: this is a list of numbers
        points = Points(rows := one_a_line(rows))
    if rows and s.start and len(s.start[0]) != len(rows[0]):
        s = forget_start(s)
    return s.but(points=points)


def one_a_line(rows: Rows) -> Rows:
    return tuple((value,) for value in rows[0])


def choose_start(s: Settings, init: str, seed: int) -> Settings:
    """Start from an initialiser, not from placed centroids."""
    return forget_start(s).but(init=init, seed=seed)


def next_seed(s: Settings) -> Settings:
    return s.but(seed=(s.seed + 1) % (LARGEST_SEED + 1))


def new_start(s: Settings) -> Settings:
    init = s.init if INITIALISERS[s.init].uses_seed else _RANDOM_START
    return choose_start(s, init, next_seed(s).seed)


def place_start(s: Settings, rows: Rows) -> Settings:
    return s.but(start=rows, k=len(rows))


def forget_start(s: Settings) -> Settings:
    if not s.start:
        return s
    return s.but(k=s.k, start=() if s.source.start else None)


def drop_in_lesson(s: Settings, places: Rows) -> Settings:
    """What a drag does on each screen that has one."""
    places = tuple(tuple(max(-FARTHEST_DRAG, min(FARTHEST_DRAG, v)) for v in at) for at in places)
    match s.part, len(places):
        case "drag", settings.LESSON_K:
            return s.but(dragged=places, step="1")
        case "score", settings.TOUR_K:
            return s.but(placed=places, earlier=s.placed or None)
        case "update", 1:
            return s.but(centre=places)
        case "outlier", 1:
            return s.but(stray=places, step="last")
    return s


def choose_policy(s: Settings, name: str) -> Settings:
    # The runs are the same up to the first empty cluster.
    return s.but(on_empty=name, step="empty" if s.page == HOME else None)


def turn_to(s: Settings, page: str) -> Settings:
    return end_detour(s).but(page=page)


def settle_run(s: Settings, is_linked: bool) -> Settings:
    """Results show the best clustering, unless their link names a run. `run` then says which."""
    names_a_run = bool(s.start or s.chosen.keys() & {"init", "seed"})
    if s.page != "results":
        return s.but(run=None) if "run" in s.chosen else s
    return (
        s.but(run="mine" if is_linked else "best") if names_a_run and "run" not in s.chosen else s
    )


def begin_detour(s: Settings, borrowed: Settings) -> Settings:
    """Show other settings on `/`. The visitor's own return as soon as they leave that page."""
    return borrowed.but(page=HOME, before=packed(s.but(step=None)))


def end_detour(s: Settings) -> Settings:
    return unpacked(s.before).but(lang=s.lang) if s.before else s
