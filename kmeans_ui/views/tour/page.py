"""The page `/tour`: k-means in eight screens, for somebody who knows nothing of it."""

from kmeans_ui.session.settings import Settings
from kmeans_ui.views.lesson import Screen, show_screens
from kmeans_ui.views.tour import colours, moves, runs

PARTS = {
    "aim": (Screen("dots", moves.show_dots), Screen("score", moves.show_score)),
    "moves": (
        Screen("assign", moves.show_assign),
        Screen("update", moves.show_update),
        Screen("repeat", runs.show_repeat),
    ),
    "practice": (
        Screen("stuck", runs.show_stuck),
        Screen("groups", runs.show_groups),
        Screen("colours", colours.show_colours),
    ),
}


def show_tour(s: Settings) -> None:
    show_screens(s, "tour", PARTS)
