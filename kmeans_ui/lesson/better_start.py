"""Part 3: a run that starts on data points, and empties a cluster all the same."""

import numpy as np

from kmeans_ui.lesson.examples import Example, from_data_points
from kmeans_ui.lesson.stage import Screen, marked, play, retold, show_task
from kmeans_ui.player import Mark, Options, Reel
from kmeans_ui.texts import number, text


def show_later() -> str:
    example = from_data_points()
    count, k = len(example.data.points), example.trace.k
    show_task(text("lesson.later.task", count=count, k=k, cluster=example.emptied))
    play("later", example.data, [story_of_the_theft(example)], Options(side="story"))
    return text("lesson.later.takeaway")


def story_of_the_theft(example: Example) -> Reel:
    trace, step, cluster = example.trace, example.failing_step, example.emptied
    rows = np.flatnonzero(trace.steps[step - 1].labels == cluster)
    thefts, rings = [], []
    for row in rows.tolist():
        distances = np.linalg.norm(trace.centroid_history[step] - trace.points[row], axis=1)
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
    return marked(retold(example.reel(), notes), [step - 1, step], *rings)


SCREENS = (Screen("later", show_later),)
