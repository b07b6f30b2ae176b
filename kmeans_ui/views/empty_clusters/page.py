"""The page `/empty_clusters`."""

from kmeans_ui.session.settings import Settings
from kmeans_ui.views.empty_clusters import better_start, breaking, finder, how_often, repairing
from kmeans_ui.views.lesson import show_screens

PARTS = {
    "breaking": breaking.SCREENS,
    "repairing": repairing.SCREENS,
    "better_start": better_start.SCREENS,
    "how_often": how_often.SCREENS,
    "finder": finder.SCREENS,
}


def show_lesson(s: Settings) -> None:
    show_screens(s, "lesson", PARTS)
