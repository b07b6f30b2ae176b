"""Holds what the first page says to the run that it shows."""

import subprocess
import sys

import numpy as np
import pytest

from benchmarks.harness import ROOT
from kmeans_core import run
from kmeans_core.errors import InputError
from kmeans_ui.compute import jobs
from kmeans_ui.compute.runs import run_task, view_task
from kmeans_ui.compute.sources import data_of
from kmeans_ui.compute.store import STORE
from kmeans_ui.player import payload
from kmeans_ui.session.settings import Settings
from kmeans_ui.shell.settling import subject_of
from tests.ui.pages import alerts, played, press, settings_of, upload


def caption(app):
    return played(app)["caption"]


def check(app, **chosen):
    app.session_state["visit"].scratch["check"] = {
        "subject": subject_of(settings_of(app)),
        **chosen,
    }
    return played(app.run())["check"]


def test_the_worked_example_has_a_fixed_start_only_while_it_has(open_app):
    app = open_app(data="iris-example")
    assert "fixed start" in caption(app)
    assert caption(press(app, "New start")) == "150 iris sepals, standardised."


def test_a_shape_is_said_to_fail_only_by_a_run_that_does(open_app):
    assert "cutting up the big group" in caption(open_app(data="unequal-size"))
    assert caption(open_app(data="unequal-size", k=1)) == ""
    assert caption(open_app(data="unequal-size", n=3)) == ""


def test_a_faithful_projection_is_not_called_misleading(open_app):
    raw, scaled = (caption(open_app(data="wine", standardise=on)) for on in (0, 1))
    assert "99.98%" in raw and "mislead" not in raw and "55%" in scaled and "mislead" in scaled


def test_a_centroids_sum_is_the_sum_of_its_points(open_app):
    # The mean of these is rounded to 0 or to the smallest number, and three times that is wrong.
    app = open_app(data="typed", points="5e-324~5e-324~0~9", start="0~9")
    [[_, total, count, _]] = check(app, cluster=0)["workings"][-1]["rows"]
    assert (float(total), count) == (1e-323, "3")


@pytest.mark.parametrize("on_empty", ["nan", "drop"])
def test_the_marked_centroid_is_the_points_label(open_app, on_empty):
    app = open_app(data="typed", points="0~1~10~12", start="0~10~100", on_empty=on_empty)
    trace = run([[0], [1], [10], [12]], 3, [[0], [10], [100]], on_empty)
    labels = [step.labels[2] for step in trace.steps[1::2]]
    np.testing.assert_array_equal(check(app, rowNumber=3)["nearest"][1::2], labels)


def test_a_repair_without_a_spare_point_names_no_row(open_app):
    app = open_app(data="typed", points="2~1~0", start="2~3~4", on_empty="random")
    notes = " ".join(frame["note"] for frame in played(app)["reels"][0]["frames"])
    assert "stayed put" in notes and "None" not in notes


def test_many_rows_are_named_on_a_click_and_not_all_at_once(open_app):
    rows = "".join(f"{row:x>70},{row % 97}.5,{row * 7 % 89}.25\n" for row in range(60_000))
    app = upload(open_app(data="upload"), f"name,a,b\n{rows}".encode())
    assert played(app)["view"]["rowNames"] is None and "Click a point" in caption(app)
    assert check(app, rowNumber=12)["sentence"].startswith(f"{10:x>70}: Row 12")


def test_steps_too_large_to_send_are_refused_by_name(monkeypatch):
    monkeypatch.setattr(payload, "_MOST_BYTES", 1000)
    with pytest.raises(InputError, match="The player takes"):
        payload.pack({"labels": np.zeros(2000, np.uint8)})


def test_the_player_and_the_texts_work_without_streamlit():
    script = """
import sys
sys.modules["streamlit"] = None
from kmeans_core import run
from kmeans_core.data.generators import blobs
from kmeans_ui.player import Options, assets, dataset, payload, reel_of, view
from kmeans_ui.texts import Texts
data, text = dataset.from_sample("blobs", blobs(50)), Texts("ja")
reel = reel_of(run(data.points, 3), data, "greedy-k-means++", "farthest", text)
assert payload.pack(payload.describe(data, view.flat_view(data, (0, 1)), [reel], Options(), text))
assert '"assign"' not in assets.script() and '"update"' not in assets.script()
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0


def test_a_run_and_its_picture_wait_for_one_button_if_together_they_take_long(
    open_app, monkeypatch
):
    s = Settings().but(data="digits")
    STORE.forget(data_of(s).key)
    forecasts = [task(s, data_of(s)).forecast for task in (run_task, view_task)]
    monkeypatch.setattr(jobs, "LONG_SECONDS", max(forecasts))
    app = open_app(data="digits")
    assert "press Start" in alerts(app)
    assert played(press(app, "Start"))["view"]["names"][0] == "Principal component 1"
