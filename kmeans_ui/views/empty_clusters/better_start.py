"""Part 3: a run that starts on data points, and empties a cluster all the same."""

import numpy as np

from kmeans_core.lloyd import squared_distances
from kmeans_ui.player import Mark, Options, Reel
from kmeans_ui.session.settings import Settings
from kmeans_ui.texts import Texts, number
from kmeans_ui.views.empty_clusters.examples import Example, from_data_points
from kmeans_ui.views.lesson import Screen, marked, play, retold, show_task


def show_later(s: Settings) -> str:
    example, text = from_data_points(), s.text
    count, k = len(example.data.points), example.trace.k
    show_task(text("lesson.later.task", count=count, k=k, cluster=example.emptied))
    play(s, example.data, [story_of_the_theft(example, text)], Options(side="story"))
    return text("lesson.later.takeaway")


def story_of_the_theft(example: Example, text: Texts) -> Reel:
    trace, step, cluster = example.trace, example.failing_step, example.emptied
    rows = np.flatnonzero(trace.steps[step - 1].labels == cluster)
    thefts, rings = [], []
    for row in rows.tolist():
        distances = np.sqrt(squared_distances(trace.points[[row]], trace.centroid_history[step])[0])
        rings.append(Mark("ring", trace.points[row]))
        thefts.append(
            text(
                "lesson.later.theft",
                row=example.data.row_number(row),
                cluster=cluster,
                own=number(distances[cluster], 2),
                thief=int(distances.argmin()),
                nearer=number(distances.min(), 2),
            )
        )
    notes = {
        0: text("lesson.later.on_points"),
        1: text("lesson.later.safe"),
        step - 1: text("lesson.later.stranded", cluster=cluster, count=len(rows)),
        step: " ".join([*thefts, text("steps.empty", count=1, clusters=cluster)]),
    }
    return marked(retold(example.reel(text), notes), [step - 1, step], *rings)


SCREENS = (Screen("later", show_later),)
