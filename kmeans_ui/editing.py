"""What a change in the sidebar does, so that nothing placed or typed by hand is lost."""

from kmeans_ui import settings as s
from kmeans_ui.address import address
from kmeans_ui.coordinates import Rows
from kmeans_ui.hands_on.actions import change_by_hand
from kmeans_ui.player.narration import PLACED
from kmeans_ui.runs import check_start, resized_start
from kmeans_ui.sources import data_if_any


def new_start() -> None:
    _keep_start_for_undo()
    # PCA split has no randomness, so a new seed alone would change nothing.
    init = "random-points" if s.INIT.get() == "pca-split" else s.INIT.get()
    s.choose_start(init, s.next_seed())


def _keep_start_for_undo() -> None:
    if s.START.get() and data_if_any():
        change_by_hand(0)


def choose_k(k: int) -> None:
    """Placed centroids stay: K adds to them or takes the last away."""
    _keep_start_for_undo()
    data = data_if_any()
    if s.START.name in address().values and s.START.get() and data and len(data.points):
        s.place_start(resized_start(s.START.get(), k, data))
    else:
        s.choose_k(k)


def choose_policy(name: str) -> None:
    s.ON_EMPTY.set(name)
    if address().page == "step_through":
        address().cue_step("empty")  # the runs are the same up to there


def _one_a_line(rows: Rows) -> Rows:
    return tuple((value,) for value in rows[0])


def set_points(rows: Rows) -> None:
    change_by_hand(0)
    if len(rows) == 1 and len(rows[0]) > 2:  # one point is no exercise: this is a list of numbers
        rows = _one_a_line(rows)
    s.POINTS.set(rows)
    if rows and s.START.get() and len(s.START.get()[0]) != len(rows[0]):
        s.forget_start()


def set_start(rows: Rows) -> None:
    if data := data_if_any():
        rows = _one_a_line(rows) if len(rows) == len(data.columns) == 1 else rows
        check_start(rows, data)
        change_by_hand(0)
    if rows:
        s.place_start(rows)
    else:
        s.forget_start()


def choose_init(name: str) -> None:
    if name != PLACED:
        _keep_start_for_undo()
        s.choose_start(name, s.SEED.get())
    elif (data := data_if_any()) and len(data.points):
        s.place_start(resized_start((), s.K.get(), data))


def clear_drawing() -> None:
    change_by_hand(0)
    s.DRAWING.reset()
