import re

import numpy as np
import pytest

from kmeans_core import run
from kmeans_core.data.exercises import exercise
from kmeans_core.empty_clusters import POLICIES
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.lloyd import squared_distances
from kmeans_ui.views.step_through import sheets
from tests.ui.pages import alerts, cells_of, control, settings_of, table_rows


@pytest.fixture
def papers(open_app, downloads):
    """The worksheet and the key of typed points."""

    def make(**settings):
        open_app(data="typed", **settings)
        return [downloads[f"k-means-{kind}.html"]().decode() for kind in ("worksheet", "key")]

    return make


def tables(page):
    return [cells_of(body) for body in re.findall("<tbody>(.*?)</tbody>", page)]


def decimals(cell):
    return [float(value) for value in re.split("[=≈]", cell)[-1].strip(" ()").split(",")]


def test_an_exercise_brings_its_k_and_start_unless_they_are_changed(open_app):
    app = open_app(data="exercise", exercise=17)
    assert (settings_of(app).k, control(app, "Starting centroids").value) == (2, "F, G")
    control(app, "Clusters, K").set_value(4).run()
    assert settings_of(app).k == 4 and not app.exception
    control(app, "Exercise number").set_value(1).run()
    assert (settings_of(app).k, settings_of(app).start) == (3, exercise(1).start)


def test_a_changed_start_is_on_the_sheet_but_not_on_those_of_the_class(open_app, downloads):
    open_app(data="exercise", exercise=17, start="A,H", students=2)
    own = downloads["k-means-worksheet-17.html"]().decode()
    assert "17 (start changed)" in own and "μ0 = A (1, 7)" in own
    assert "μ0 = F (8, 2)" in downloads["k-means-worksheets-17-18.html"]().decode()


def test_every_number_in_the_keys_of_a_class_is_the_engines(open_app, downloads):
    open_app(data="exercise", exercise=995)
    keys = downloads["k-means-keys-995-1024.html"]().decode().split("<article>")[1:]
    for number, key in zip(range(995, 1025), keys, strict=True):
        points, _, start = exercise(number)
        trace = run(points, len(start), start)
        assert f"exercise {number}:" in key and "No point switched cluster." in key
        scores = re.findall(r"<b>Score L = (.*?)\.</b>", key)
        for step, rows, score in zip(trace.steps[1:], tables(key), scores, strict=True):
            assert decimals(score) == pytest.approx([step.inertia], abs=1e-4)
            if step.phase == "update":
                assert np.allclose([decimals(row[-1]) for row in rows], step.centroids, atol=1e-4)
                continue
            cells = np.array([[decimals(cell)[0] for cell in row[1:]] for row in rows])
            squared = squared_distances(trace.points, step.centroids)
            assert np.allclose(cells[:, :-1:2], squared, atol=1e-4)
            assert np.allclose(cells[:, 1::2], np.sqrt(squared), atol=1e-4)
            assert cells[:, -1].tolist() == step.labels.tolist()


def test_worksheets_differ_only_in_what_is_given(open_app, downloads):
    open_app(data="exercise", students=60)
    pages = downloads["k-means-worksheets-1-60.html"]().decode().split("<article>")[1:]
    givens = r'<h1>.*?</h1>|<svg.*?</svg>|<p class="places">.*?</p>|</article>.*'
    assert len(pages) == 60
    assert len({re.sub(givens, "", page, flags=re.S) for page in pages}) == 2  # one for each K
    assert all(page.count("<circle") in (8 + 2, 8 + 3) for page in pages)
    assert {cell for table in tables(pages[0]) for row in table for cell in row[1:]} == {""}


def test_the_fold_and_the_key_have_the_same_working(open_app, downloads):
    app = open_app(data="exercise", exercise=17)
    mean = ["[E(8, 1) + F(8, 2) + H(9, 1)] / 3 = (25, 4) / 3", "(25/3, 4/3) ≈ (8.3333, 1.3333)"]
    assert mean in [row[2:] for row in table_rows(app, "Table of all steps")]
    assert tables(downloads["k-means-key-17.html"]().decode())[1][0][1:] == mean


def test_a_tie_is_told(papers):
    _, key = papers(points="A:0~B:1~C:2", start="A,C")
    assert "B is equally near μ0, μ1. It joins the lowest number, cluster 0." in key


def test_a_tie_that_rounding_settled_is_told_as_such(papers):
    _, key = papers(points="A:0.1~B:0.2~C:0.3", start="A,C")
    assert "By the rule it joins cluster 0, but" in key and "put it in cluster 1" in key


@pytest.mark.parametrize("on_empty", POLICIES)
def test_an_empty_cluster_is_told_by_the_key_alone(papers, on_empty):
    sheet, key = papers(points="0~1~10~12", start="0~10~100", on_empty=on_empty)
    assert "Cluster 2 is empty." in key and "Cluster 2" not in sheet
    assert re.search("Cluster 2 (was empty|is empty|had no points), so|set to stop", key)


@pytest.mark.parametrize("init", INITIALISERS)
def test_any_start_has_its_papers_in_japanese(papers, init):
    assert all("スコア L" in page and "Score" not in page for page in papers(init=init, lang="ja"))


@pytest.mark.parametrize(
    "points", ["1e-30~2e-30~0", "1e100_1~2_2~3_3", "1000000.25_1~1000001.5_2", "1_2_3~4_5_6"]
)
def test_typed_numbers_keep_every_digit(papers, points):
    sheet, _ = papers(points=points)
    assert all(f"({row.replace('_', ', ')})" in sheet for row in points.split("~"))
    assert ("<svg" in sheet) == (points != "1_2_3~4_5_6")


def test_a_name_stays_text(papers):
    for page in papers(points='</script><i>"{x}:1_1~</svg>&amp:2_1~C:5_4'):
        assert "&lt;/script&gt;&lt;i&gt;&quot;{x}" in page and "&lt;/svg&gt;&amp;amp" in page
        assert "</script>" not in page and "<i>" not in page and page.count("</svg>") == 1


@pytest.mark.parametrize(
    "settings",
    [
        {"points": "~".join(map(str, range(51)))},
        {"points": "~".join(map(str, range(9))), "k": 7},
        {"points": "1_2_3_4_5_6_7~7_6_5_4_3_2_1"},
    ],
)
def test_too_much_for_paper_gets_a_message(open_app, downloads, settings):
    assert "at most 50 points" in alerts(open_app(data="typed", **settings))
    assert "k-means-key.html" not in downloads


def test_a_key_is_never_cut_short(open_app, downloads, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROUNDS", 2)
    assert "takes 3 rounds" in alerts(open_app(data="exercise", exercise=17))
    assert "k-means-key-17.html" not in downloads
