import io
import runpy

import numpy as np
import pandas as pd
import pytest
import streamlit as st
from sklearn.datasets import load_wine

from kmeans_ui.compute import runs
from kmeans_ui.compute.downloads import fetch
from kmeans_ui.session.settings import SOURCES
from tests.ui.pages import SHOPS, alerts, press, table_rows, upload, words

FOUR_POINTS = {"data": "typed", "points": "0~1~10~12", "start": "0~10~100"}


@pytest.fixture
def downloads(monkeypatch):
    """The function behind each download button, by its file's name."""
    offered = {}

    def offer(label, ticket, name, **_):
        offered[name] = lambda: fetch(ticket()).content

    monkeypatch.setattr(st, "download_button", offer)
    return offered


def results_of(app):
    app.switch_page("pages/results.py").run()
    assert not app.exception
    return app


def run_script(downloads, folder, monkeypatch):
    monkeypatch.chdir(folder)
    (folder / "script.py").write_bytes(downloads["cluster_rows.py"]())
    return runpy.run_path("script.py")


@pytest.mark.parametrize("data", [name for name in SOURCES if name not in ("upload", "drawn")])
def test_every_kind_of_data_has_results_that_its_script_reproduces(
    open_app, downloads, tmp_path, monkeypatch, data
):
    app = open_app("results", data=data, n=60)
    (tmp_path / f"{data}-clusters.csv").write_bytes(downloads[f"{data}-clusters.csv"]())
    script = run_script(downloads, tmp_path, monkeypatch)
    assert script["labels"].tolist() == script["table"]["cluster"].tolist()
    sizes = [int(row[1]) for row in table_rows(app, "Clusters")[1:]]
    assert sizes == np.bincount(script["labels"]).tolist()


@pytest.mark.parametrize(("standardise", "index"), [(0, "0.37"), (1, "0.90")])
def test_wine_has_its_known_adjusted_rand_index(open_app, standardise, index):
    wine = load_wine(as_frame=True).frame.to_csv(index=False).encode()
    app = upload(open_app("results", data="upload", standardise=standardise), wine)
    if "better" in " ".join(button.label for button in app.button):
        press(app, "Use the better clustering")
    assert f"Adjusted Rand index {index}" in words(app)


def test_a_poor_optimum_is_named_and_one_click_gives_the_best(open_app):
    app = open_app("results", data="typed", points="0~1~10~11~20~21", start="0~1~15")
    assert "stuck at L = 101. A search found L = 1.5" in app.warning[0].value
    press(app, "Use the better clustering")
    assert "L = 1.5, and a search found no better" in app.success[0].value and not app.warning
    assert sorted(row[2] for row in table_rows(app, "Centroids")[1:4]) == ["0.5", "10.5", "20.5"]


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"on_empty": "nan"}, "has no result"),
        ({"on_empty": "stop"}, "stopped at an empty cluster"),
        ({"on_empty": "drop"}, "1 of the 3 clusters is empty"),
        ({"on_empty": "keep"}, "1 of the 3 clusters is empty"),
        ({"points": "0~2~3~10", "start": "0~2", "max_iter": 1}, "before it converged"),
    ],
)
def test_a_run_that_went_wrong_says_so_and_offers_a_sound_one(open_app, downloads, settings, fault):
    app = open_app("results", **FOUR_POINTS | settings)
    assert fault in alerts(app) and not app.success
    assert ("typed-clusters.csv" in downloads) == (fault != "has no result")
    assert "no better" in press(app, "Use the better clustering").success[0].value


def test_a_long_search_leaves_the_page_usable_and_marked_unchecked(open_app, monkeypatch):
    monkeypatch.setattr(runs, "_RUNS_A_SEARCH", 1e12)
    app = open_app("results", data="typed", points="0~1~30~31~60~61", start="0~1~45")
    assert "Not checked yet" in app.warning[0].value and len(table_rows(app, "Clusters")) == 4
    assert "clearly better" in alerts(press(app, "Start")) and "Not checked" not in alerts(app)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"data": "drawn"}, "no rows"),
        ({"data": "typed", "points": "5", "k": 1}, "at least two clusters"),
        ({"data": "typed", "points": "1~2~6", "k": 3}, "at least two clusters"),
        ({"data": "typed", "points": "1~1~5~5", "k": 3, "lang": "ja"}, "2 種類"),
    ],
)
def test_too_few_rows_get_a_sentence(open_app, settings, expected):
    assert expected in alerts(open_app("results", **settings))


def test_centroids_keep_the_digits_in_which_they_differ(open_app):
    points = "~".join(str(1_700_000_000 + offset) for offset in (0, 1, 10, 11))
    rows = table_rows(open_app("results", data="typed", points=points), "Centroids")
    assert sorted(row[2] for row in rows[1:3]) == ["1,700,000,000.5", "1,700,000,010.5"]


def test_a_sampled_silhouette_says_so(open_app):
    assert "of the 6,000 rows" in words(open_app("results", n=6000)).partition("dashed")[2]


def test_an_upload_is_described_in_its_own_units_names_and_row_numbers(open_app, downloads):
    app = results_of(upload(open_app("data", data="upload", k=2), SHOPS))
    centroids = sorted(row[1:] for row in table_rows(app, "Centroids")[1:3])
    assert centroids == [["4", "1.45", "11.5"], ["4", "8.425", "52.25"]]
    assert ["13", "=1+1", "8.3", "53"] in [row[1:] for row in table_rows(app, "Typical rows")]
    assert "high area" in str(table_rows(app, "Clusters"))
    assert "index 1.00" in words(app) and "7 of 7 rows" in words(app)
    assert "1 row has no label" in words(app)
    saved = pd.read_csv(io.BytesIO(downloads["shops-centroids.csv"]()), sep=";", decimal=",")
    assert sorted(saved["area"]) == pytest.approx([1.45, 8.425])


@pytest.mark.parametrize("standardise", [0, 1])
@pytest.mark.parametrize("placed", [False, True])
def test_the_script_gives_the_downloaded_rows(
    open_app, downloads, tmp_path, monkeypatch, standardise, placed
):
    rng = np.random.default_rng(3)
    cells = [f"{a},{b:03}\t{c}" for a, b, c in rng.integers(1, [9, 999, 9], (80, 3))]
    cells[7] = "NA\t5"
    content = "\n".join(["it's \\ 1\t'''); x = (", *cells]).encode()
    app = open_app("data", data="upload", k=6, seed=4, standardise=standardise)
    results_of(press(upload(app, content, "it's.txt"), "decimal comma"))
    if placed:
        press(app, "Use the better clustering")
    (tmp_path / "it's.txt").write_bytes(content)
    script = run_script(downloads, tmp_path, monkeypatch)
    assert ("start" in script) == placed and len(script["labels"]) == 79
    assert "ReadOptions(number_format='comma')" in app.code[0].value
    assert (tmp_path / "it_s-clusters.csv").read_bytes() == downloads["it_s-clusters.csv"]()


def test_excel_is_not_offered_for_what_it_cannot_hold(open_app, downloads):
    app = upload(open_app("results", data="upload"), SHOPS.replace(b"Ash", b"A" * 40_000))
    assert "longer than the 32,767 characters" in words(app)
    assert "shops-clusters.csv" in downloads and "shops-clusters.xlsx" not in downloads


def test_skewed_clusters_get_true_words_of_their_own(open_app):
    values = [*range(70), *range(1000, 1010), *range(2000, 2010), 90_000]
    points = "~".join(map(str, values))
    app = open_app("results", data="typed", points=points, start="35~1005~2005~90000")
    assert [row[3].replace("x1", "x") for row in table_rows(app, "Clusters")[1:]] == [
        "low x",
        "very high x · lower x than cluster 2",
        "very high x · lower x than cluster 3",
        "Only 1 row, likely an outlier: very high x · higher x than cluster 1",
    ]


@pytest.mark.parametrize(
    ("points", "start", "placed"),
    [
        ("0~1~1~10~11~20~21", "0~1~15", {0.66667, 10.5, 20.5}),
        ("0~1e-9~1~2", "0~1~2~9", {0, 1e-9, 1, 2}),
    ],
)
def test_the_better_start_is_explained_and_short_unless_that_changes_it(
    open_app, points, start, placed
):
    app = open_app("results", data="typed", points=points, start=start, on_empty="keep")
    assert "search's centroids" not in words(app)
    press(app, "Use the better clustering")
    assert set(map(float, app.query_params["start"].split("~"))) == placed
    assert "search's centroids" in words(app)
    assert "search's centroids" not in words(press(app, "New start"))


def test_saved_centroids_have_no_rounding_noise(open_app, downloads):
    open_app("results", data="typed", points="0.1~0.2~0.3~9", start="0~9")
    assert downloads["typed-centroids.csv"]().split()[1:] == [b"0,3,0.2", b"1,1,9"]
    assert b"pip install ." in downloads["cluster_rows.py"]().splitlines()[0]


@pytest.mark.parametrize(("tab", "is_reported"), [("truth", False), ("nonsense", True)])
def test_a_tab_that_is_not_there_gives_the_first(open_app, tab, is_reported):
    app = open_app("results", data="typed", tab=tab)
    assert app.session_state["tab_en_0"] == "Clusters"
    assert ("nonsense" in alerts(app)) == is_reported
