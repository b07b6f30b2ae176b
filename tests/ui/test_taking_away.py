"""What Results hands over, and labelling another file with it."""

import io
import json
import re
import runpy

import numpy as np
import pandas as pd
import pytest

from kmeans_ui.session.settings import SOURCES
from tests.ui.pages import (
    SHOPS,
    alerts,
    control,
    customers,
    name_segment,
    open_tab,
    press,
    sizes,
    table_rows,
    upload,
    words,
)


def run_script(downloads, folder, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "script.py").write_bytes(downloads["cluster_rows.py"]())
    return runpy.run_path("script.py")


def frame(build, **options):
    return pd.read_csv(io.BytesIO(build()), **options)


@pytest.fixture
def named(open_app, downloads):
    app = upload(open_app("results", data="upload", k=2), customers(), "may.csv")
    for segment, name in enumerate(["<i>Cafés</i>", "=Shops"]):
        name_segment(app, segment, name)
    return open_tab(app, "download")


@pytest.mark.parametrize("data", [name for name in SOURCES if name not in ("upload", "drawn")])
def test_every_kind_of_data_has_results_that_its_script_reproduces(
    open_app, downloads, tmp_path, monkeypatch, data
):
    app = open_app("results", data=data, n=60)
    shown = sizes(app)
    open_tab(app, "download")
    (tmp_path / f"{data}-clusters.csv").write_bytes(downloads[f"{data}-clusters.csv"]())
    script = run_script(downloads, tmp_path, monkeypatch)
    assert script["found"].labels.tolist() == script["table"]["cluster"].tolist()
    assert shown == np.bincount(script["table"]["cluster"]).tolist()


@pytest.mark.parametrize("standardise", [0, 1])
@pytest.mark.parametrize("run", ["best", "mine", "placed"])
def test_the_script_gives_the_downloaded_rows(
    open_app, downloads, tmp_path, monkeypatch, standardise, run
):
    rng = np.random.default_rng(3)
    cells = [f"{a},{b:03}\t{c}" for a, b, c in rng.integers(1, [9, 999, 9], (80, 3))]
    cells[7] = "NA\t5"
    content = "\n".join(["it's \\ 1\t'''); x = (", *cells]).encode()
    app = open_app(data="upload", k=6, seed=4, standardise=standardise)
    press(upload(app, content, "it's.txt"), "decimal comma")
    if run == "placed":
        control(app, "More…").select("placed").run()
    open_tab(app, "clusters")
    if run != "best":
        press(app, "Show my own run")
    name_segment(app, 1, "'); y = (")
    open_tab(app, "download")
    (tmp_path / "it's.txt").write_bytes(content)
    script = run_script(downloads, tmp_path, monkeypatch)
    assert ("start" in script, "trace" in script) == (run == "placed", run != "best")
    assert (tmp_path / "it_s-clusters.csv").read_bytes() == downloads["it_s-clusters.csv"]()


def test_rows_come_with_names_and_marks_and_the_page_owns_up_to_the_guard(named, downloads):
    rows = frame(downloads["may-clusters.csv"])
    assert set(zip(rows["region"], rows["segment"], strict=True)) == {
        ("south", "<i>Cafés</i>"),
        ("north", "'=Shops"),
    }
    assert (rows["distance"] > 0).all() and {"borderline", "far", "filled"} <= {*rows}
    assert "` =Shops ` gets a leading apostrophe" in words(named)


def test_the_report_needs_nothing_holds_no_rows_and_keeps_text_as_text(named, downloads):
    report = downloads["may-report.html"]().decode()
    assert re.findall("<h2>(.*?)</h2>", report) == ["Segments", "Profiles", "Method", "Caveats"]
    assert "&lt;i&gt;Cafés" in report and "<i>Caf" not in report
    assert "A logarithm was taken of spend" in report and "80 rows (67%)" in report
    assert not re.search(r"Customer \d|<script|src=|href=|url\(", report)


def test_saved_segments_label_a_new_file_for_a_visitor_without_data(named, open_app, downloads):
    saved = downloads["may-segments.json"]()
    app = upload(open_app("results", data="upload", tab="reuse"), saved, "may.json", "segments")
    june = frame(lambda: customers(30, seed=5))[["visits", "region", "spend"]].rename(
        columns=str.upper
    )
    june.loc[30] = [400, "south", 50]
    upload(app, june.to_csv(index=False).encode(), "june.csv", use="other")
    assert table_rows(app, "Label another file")[2] == ["=Shops", "10", "32%", "33%"]
    assert "Row 32 is far from every segment" in alerts(app)
    rows = frame(downloads["june-clusters.csv"])
    assert (rows["segment"] == "'=Shops").tolist() == (rows["REGION"] == "north").tolist()


def test_saved_segments_overrule_the_pages_own_and_get_none_of_their_verdict(named, downloads):
    saved = downloads["may-segments.json"]()
    control(named, "Clusters, K").set_value(4).run()
    upload(open_tab(named, "reuse"), saved, "may.json", "segments")
    upload(named, customers(30, seed=5), "june.csv", "other")
    assert len(table_rows(named, "Label another file")) == 3 and "segments" not in alerts(named)


def test_another_file_leaves_the_data_alone_and_a_missing_column_is_named(named):
    upload(open_tab(named, "reuse"), b"spend,age\n1.5,30\n7.5,41\n", "june.csv", use="other")
    assert "visits" in named.error[0].value
    assert sizes(open_tab(named, "clusters")) == [80, 40]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda saved: saved[:-40], "damaged"),
        (lambda saved: json.dumps(json.loads(saved) | {"version": 2}).encode(), "version 2"),
    ],
)
def test_a_spoilt_segments_file_is_refused_and_labels_nothing(named, downloads, spoil, cause):
    upload(
        open_tab(named, "reuse"), spoil(downloads["may-segments.json"]()), "saved.json", "segments"
    )
    upload(named, customers(30), "june.csv", use="other")
    assert cause in named.error[0].value and "june-clusters.csv" not in downloads


def test_excel_is_not_offered_for_what_it_cannot_hold(open_app, downloads):
    app = open_app("results", data="upload", tab="download")
    upload(app, SHOPS.replace(b"Ash", b"A" * 40_000))
    assert "longer than the 32,767 characters" in words(app)
    assert "shops-clusters.csv" in downloads and "shops-clusters.xlsx" not in downloads


def test_saved_centroids_are_in_own_units_without_rounding_noise(open_app, downloads):
    open_app("results", data="typed", points="0.1~0.2~0.3~9", k=2, tab="download")
    assert downloads["typed-centroids.csv"]().split()[1:] == [b"0,3,0.2", b"1,1,9"]
    app = press(upload(open_app("data", data="upload", k=2), SHOPS), "Leave them out")
    open_tab(app, "download")
    saved = frame(downloads["shops-centroids.csv"], sep=";", decimal=",")
    assert sorted(saved["area"]) == [1.45, 8.425]
