"""The page `/limits`: each screen breaks one assumption of k-means, beside its cure."""

from kmeans_ui.session.settings import Settings
from kmeans_ui.views.lesson import Screen, show_screens
from kmeans_ui.views.limits import distances, mixtures, no_centres, yours

PARTS = {
    "distances": (
        Screen("units", distances.show_units),
        Screen("outlier", distances.show_outlier, lambda: "last"),
    ),
    "mixtures": (
        Screen("shapes", mixtures.show_shapes),
        Screen("soft", mixtures.show_soft),
        Screen("collapse", mixtures.show_collapse),
    ),
    "no_centres": (
        Screen("curves", no_centres.show_curves),
        Screen("none", no_centres.show_none),
    ),
    "yours": (Screen("yours", yours.show_yours),),
}


def show_limits(s: Settings) -> None:
    show_screens(s, "limits", PARTS)
