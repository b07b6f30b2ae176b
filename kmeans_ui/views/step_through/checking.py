"""The arithmetic behind one point's cluster or one centroid's place, at every step of a run."""

import numpy as np

from kmeans_core.checks import Floats
from kmeans_core.lloyd import squared_distances
from kmeans_core.trace import Trace
from kmeans_ui.compute.jobs import Report, Task
from kmeans_ui.compute.runs import run_task, view_task
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.player.payload import Description
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.settling import subject_of
from kmeans_ui.shell.visit import current_visit
from kmeans_ui.shell.work import result_of
from kmeans_ui.texts import Texts, number

_MOST_COLUMNS = 12


def listed(values: Floats) -> str:
    shown = ", ".join(number(value, 6) for value in values[:_MOST_COLUMNS].tolist())
    return shown + ", …" * (len(values) > _MOST_COLUMNS)


def current_check(s: Settings, data: Dataset, trace: Trace) -> Description | None:
    """For the point or centroid that the visitor last chose in this data."""
    chosen = current_visit().scratch.get("check")
    if not chosen or chosen["subject"] != subject_of(s):
        return None
    if "cluster" in chosen:
        return _centroid_check(s, data, trace, chosen["cluster"])
    return _point_check(s, data, trace, chosen["rowNumber"])


def _point_check(s: Settings, data: Dataset, trace: Trace, row_number: int) -> Description:
    numbers = np.arange(1, len(data.points) + 1) if data.row_numbers is None else data.row_numbers
    found = np.flatnonzero(numbers == row_number)
    if not len(found):
        return {"kind": "refusal", "sentence": s.text("hands_on.no_such_row", row=row_number)}
    point, history = data.points[found[:1]], trace.centroid_history
    squared = squared_distances(point, np.concatenate(history)).reshape(history.shape[:2])
    # As in the run: a dropped centroid wins no point, and one that is 0/0 wins them all.
    ranked = squared if s.on_empty == "nan" else np.nan_to_num(squared, nan=np.inf)
    wording = "hands_on.position_standardised" if data.is_rescaled else "hands_on.position"
    position = s.text(wording, coordinates=listed(point[0]))
    sentence = s.text("hands_on.point_is_at", row=row_number, position=position)
    return {
        "kind": "point",
        "at": result_of(view_task(s, data)).place(point)[0],
        "sentence": f"{name}: {sentence}" if (name := data.row_name(found[0])) else sentence,
        "squared": squared,
        "distances": np.sqrt(squared),
        "nearest": ranked.argmin(axis=1).astype(np.uint8),
    }


def _centroid_check(s: Settings, data: Dataset, trace: Trace, cluster: int) -> Description:
    text = s.text
    if not 0 <= cluster < trace.k:
        sentence = text("hands_on.no_such_centroid", cluster=cluster, last=trace.k - 1)
        return {"kind": "refusal", "sentence": sentence}

    def work(report: Report) -> Description:
        workings = [{"sentence": text("hands_on.not_a_mean", cluster=cluster), "rows": []}]
        working_at, is_member = [], np.zeros(len(data.points), dtype=bool)
        for index, step in enumerate(trace.steps):
            report(index / len(trace.steps))
            rows, labels = trace.changes(index)
            is_member[rows] = labels == cluster
            if step.phase == "update" or (step.phase == "init" and is_member.any()):
                members = data.points[is_member, :_MOST_COLUMNS]
                workings.append(_working(data, cluster, members, step.centroids[cluster], text))
            working_at.append(len(workings) - 1)
        return {
            "kind": "centroid",
            "cluster": cluster,
            "workings": workings,
            "workingAt": working_at,
        }

    seconds = 1e-8 * len(data.points) * trace.n_iter
    key = (*run_task(s, data).key, "check", cluster, s.lang)
    return result_of(Task(key, work, text("hands_on.adding_up"), seconds, asks_first=False))


def _working(
    data: Dataset, cluster: int, members: Floats, mean: Floats, text: Texts
) -> Description:
    if not len(members):
        return {"sentence": text("hands_on.no_members", cluster=cluster), "rows": []}
    sentences = [text("hands_on.mean_of", cluster=cluster, count=len(members))]
    if data.is_rescaled:
        sentences.append(text("hands_on.standardised"))
    if len(mean) > _MOST_COLUMNS:
        sentences.append(text("hands_on.first_columns", count=_MOST_COLUMNS))
    rows = [
        [column, number(total, 6), number(len(members)), number(value, 6)]
        for column, total, value in zip(data.columns, members.sum(axis=0), mean, strict=False)
    ]
    return {"sentence": " ".join(sentences), "rows": rows}
