"""The first four screens: the dots, the score, and the two moves that lower it."""

from dataclasses import replace

import numpy as np

from kmeans_core.data.preparing import Scaled
from kmeans_ui.player import Frame, Mark
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session.settings import TOUR_K, Settings
from kmeans_ui.shell.widgets import bind, segmented, tie
from kmeans_ui.texts import number, told_apart
from kmeans_ui.views.lesson import show_task
from kmeans_ui.views.tour.scenes import best_run, penguins, play_frames, said, scored

_GUESSES = {count: str(count) for count in range(1, 6)}
_FEW = [0, 12, 13, 18, 27, 83]  # a few Adélie penguins, whose squares can be told apart
_OFF_CENTRE = (0.5, 0.35)
_NO_CENTROIDS = np.empty((0, 2))


def show_dots(s: Settings) -> str:
    data, text = penguins(), s.text
    line = show_task(text("tour.dots.task"))
    tied = tie("guess", s.guess or None, lambda s, guess: s.but(guess=guess))
    segmented(line, text("tour.dots.guess"), _GUESSES, required=False, **tied)
    row = int(data.points[:, 0].argmax())
    bill, flipper = data.scaled.to_original(data.points[row]).tolist()
    sentence = text("tour.dots.one", bill=number(bill, 3), flipper=number(flipper, 3))
    frame = Frame("init", sentence, _NO_CENTROIDS, marks=(Mark("ring", data.points[row]),))
    play_frames(s, without_species(data), [frame], text("tour.dots.credit"))
    return text("tour.dots.takeaway") if s.guess else ""


def without_species(data: Dataset) -> Dataset:
    return replace(data, truth=None, classes=())


def show_score(s: Settings) -> str:
    data, text = without_species(penguins()), s.text
    ways = {way: text(f"tour.score.{way}") for way in ("lines", "squares")}
    task = show_task(text("tour.score.task" if s.placed else "tour.score.place"))
    frame = Frame("init", "", _NO_CENTROIDS)
    if s.placed:
        segmented(task, text("tour.score.drawn_as"), ways, **bind(s, "drawn_as"))
        frame = said(now := scored("init", data, np.array(s.placed)), _progress(s, data, now))
    play_frames(s, data, [frame], movable=True, k=TOUR_K, switches=(s.drawn_as,))
    best = number(best_run(data, TOUR_K).inertia, 3)
    return text("tour.score.takeaway", best=best) if s.earlier else ""


def _progress(s: Settings, data: Dataset, frame: Frame) -> str:
    if not s.earlier:
        return s.text("tour.score.first")
    now, before = frame.objective or 0, scored("init", data, np.array(s.earlier)).objective or 0
    shown = told_apart([now, before])
    trend = "same" if shown[now] == shown[before] else "better" if now < before else "worse"
    return s.text(f"tour.score.{trend}", before=shown[before])


def show_assign(s: Settings) -> str:
    data, text = without_species(penguins()), s.text
    show_task(text("tour.assign.task"))
    centroids = np.array(s.placed) if s.placed else best_run(data, TOUR_K).centroids
    dealt = np.random.default_rng(0).integers(TOUR_K, size=len(data.points))
    after = scored("assign", data, centroids)
    # Where two centres lie on one spot, a switch between them would be to no nearer one.
    dealt = (centroids[:, None] == centroids).all(axis=2).argmax(axis=1)[dealt]
    before = scored("init", data, centroids, dealt)
    switched = int(np.count_nonzero(dealt != after.labels))
    frames = [
        said(before, text("tour.assign.before")),
        said(
            after,
            text("tour.assign.after", count=switched, before=number(before.objective or 0, 3)),
        ),
    ]
    play_frames(s, data, frames, switches=("lines",))
    return text("tour.assign.takeaway")


def few_penguins() -> Dataset:
    data = without_species(penguins())
    assert isinstance(data.scaled, Scaled)
    few = replace(data.scaled, points=data.points[_FEW])
    return replace(data, key=f"{data.key}-few", scaled=few)


def show_update(s: Settings) -> str:
    data, text = few_penguins(), s.text
    show_task(text("tour.update.task"))
    mean = data.points.mean(axis=0, keepdims=True)
    before = scored("init", data, np.array(s.centre) if s.centre else mean + _OFF_CENTRE)
    after = scored("mean", data, mean)
    yours, lowest = before.objective or 0, after.objective or 0
    frames = [
        said(before, text("tour.update.dragged" if s.centre else "tour.update.before")),
        said(after, text("tour.update.after", yours=told_apart([yours, lowest])[yours])),
    ]
    x, y = mean[0].tolist()
    box = (x - 2, x + 2, y - 2, y + 2)
    play_frames(s, data, frames, movable=True, switches=("squares",), box=box)
    return text("tour.update.takeaway")
