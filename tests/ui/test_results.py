"""The first screens of Results: the segments, their names and the one verdict."""

import pytest
from sklearn.datasets import load_wine

from kmeans_ui.compute import runs
from tests.ui.pages import (
    SHOPS,
    alerts,
    control,
    customers,
    markup,
    name_segment,
    open_tab,
    press,
    segments,
    settings_of,
    sizes,
    table_rows,
    upload,
    words,
)

FOUR_POINTS = {"data": "typed", "points": "0~1~10~12", "start": "0~10~100"}
STUCK = {"data": "typed", "points": "0~1~10~11~20~21", "start": "0~1~15"}


def names(app):
    return [box.value for box in app.text_input]


@pytest.fixture
def app(open_app):
    return upload(open_app("results", data="upload", k=2), customers())


def test_segments_come_largest_first_under_one_green_verdict(app):
    (many, status, traits), (few, _, others) = segments(app)
    assert (many, few, status) == (80, 40, "solid")
    assert "low spend" in traits and "very high spend" in others
    assert "Also, though not clustered on: region is north for 100% (33% of all rows)" in others
    assert "2 solid, distinct segments" in app.success[0].value == alerts(app)
    assert "The columns that decide most:" in markup(app)
    assert "Seed" not in [box.label for box in app.number_input]


@pytest.mark.parametrize(
    ("settings", "verdict"),
    [
        ({"data": "uniform", "k": 4}, "no gap between them"),
        ({"k": 7}, "shaky"),
        ({"k": 1}, "all rows are in one segment"),
        ({"data": "typed", "points": "0~1~10~11", "k": 2}, "too few rows"),
    ],
)
def test_doubtful_segments_are_never_green(open_app, settings, verdict):
    app = open_app("results", **settings)
    assert verdict in alerts(app) and len([*app.info, *app.warning]) == 1 and not app.success


def test_outliers_are_set_aside_in_one_click(open_app):
    content = customers() + b"Giant,50,900,south\n"
    app = upload(open_app("results", data="upload", k=2), content)
    assert segments(app)[1][:2] == (1, "too small") and "few outliers" in app.warning[0].value
    assert sizes(press(app, "Set aside and cluster again")) == [80, 40] and app.success
    assert "Row 122**, by your choice: ` Giant" in words(press(app, "Change the columns"))


def test_a_name_follows_its_segment_and_stays_out_of_the_link(app):
    assert names(name_segment(app, 0, " Cafés ")) == ["Cafés", ""]
    assert "Café" not in str(app.query_params)
    assert table_rows(open_tab(app, "centroids"), "Profiles")[0][1:3] == ["Cafés", "Segment 1"]
    control(open_tab(app, "clusters"), "Clusters, K").set_value(1).run()
    assert names(app) == [""]
    control(app, "Clusters, K").set_value(2).run()
    assert names(app) == ["Cafés", ""]
    assert names(upload(app, customers(seed=1), "other.csv")) == ["", ""]


def test_two_segments_cannot_share_a_name(app):
    name_segment(name_segment(app, 0, "Shops"), 1, "Shops")
    assert names(app) == ["Shops", ""] and "Shops" in alerts(app)


def test_long_column_names_are_shown_whole(open_app):
    question = "How satisfied were you, on your most recent visit to our shop, with the "
    content = customers().replace(b"spend,visits", f'"{question}A","{question}B"'.encode())
    app = upload(open_app("results", data="upload", k=2), content)
    assert all(f"{question}{end}" in segments(app)[0][2] for end in "AB")


@pytest.mark.parametrize(("standardise", "index"), [(0, "0.37"), (1, "0.90")])
def test_wine_has_its_known_adjusted_rand_index(open_app, standardise, index):
    wine = load_wine(as_frame=True).frame.to_csv(index=False).encode()
    app = upload(open_app("results", data="upload", standardise=standardise, tab="truth"), wine)
    assert f"Adjusted Rand index {index}" in words(app)


def test_a_link_with_a_start_shows_that_run_and_one_click_gives_the_best(open_app):
    app = open_app("results", **STUCK)
    assert (
        "stuck** at score L = 101," in app.warning[0].value and "found 1.5" in app.warning[0].value
    )
    assert sizes(app) == [4, 1, 1] and sizes(press(app, "Show the best found")) == [2, 2, 2]
    assert sizes(open_app("results", **app.query_params)) == [2, 2, 2]
    assert sizes(press(app, "Show my own run")) == [4, 1, 1]


def test_stepping_through_does_not_choose_the_result(open_app):
    app = press(open_app(), "New start").switch_page("pages/results.py").run()
    assert settings_of(app).run == "best" == settings_of(open_app(**app.query_params)).run
    assert "This is the run from Step through" in alerts(open_app("results", seed=1))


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
    app = open_app("results", **FOUR_POINTS | settings, tab="download")
    assert fault in alerts(app) and not app.success
    assert ("typed-clusters.csv" in downloads) == (fault != "has no result")
    if fault != "has no result":
        assert fault.encode() in downloads["typed-report.html"]()
    assert fault not in alerts(press(app, "Show the best found"))


def test_a_long_search_leaves_the_page_usable_and_marked_unchecked(open_app, monkeypatch):
    monkeypatch.setattr(runs, "_RUNS_A_SEARCH", 1e12)
    app = open_app("results", data="typed", points="0~1~30~31~60~61", start="0~1~45")
    assert "Not checked yet" in app.warning[0].value and sizes(app) == [4, 1, 1]
    assert "got stuck" in alerts(press(app, "Start")) and "Not checked" not in alerts(app)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"data": "drawn"}, "no rows"),
        ({"data": "typed", "points": "5", "k": 1}, "at least two segments"),
        ({"data": "typed", "points": "1~2~6", "k": 3}, "at least two segments"),
        ({"data": "typed", "points": "1~1~5~5", "k": 3, "lang": "ja"}, "2 種類"),
    ],
)
def test_too_few_rows_get_a_sentence(open_app, settings, expected):
    assert expected in alerts(open_app("results", tab="silhouette", **settings))


def test_means_keep_the_digits_in_which_they_differ(open_app):
    points = "~".join(str(1_700_000_000 + offset) for offset in (0, 1, 10, 11))
    app = open_app("results", data="typed", points=points, k=2, tab="centroids")
    assert sorted(table_rows(app, "Profiles")[3][1:3]) == ["1,700,000,000.5", "1,700,000,010.5"]


def test_samples_are_declared(open_app):
    app = open_app("results", n=20_000)
    assert "2,000 of the 20,000 rows" in words(app) and "Stability was measured on" in markup(app)
    assert "of the 20,000 rows" in words(open_tab(app, "silhouette")).partition("dashed")[2]


def test_an_upload_is_described_in_its_own_units_names_and_row_numbers(open_app):
    app = press(upload(open_app("data", data="upload", k=2), SHOPS), "Leave them out")
    profiles = {row[0]: row[1:3] for row in table_rows(open_tab(app, "centroids"), "Profiles")}
    assert sorted(zip(profiles["area"], profiles["sales"], strict=True)) == [
        ("1.45", "11.5"),
        ("8.425", "52.25"),
    ]
    typical = table_rows(open_tab(app, "typical"), "Typical rows")
    assert ["13", "=1+1", "8.3", "53"] in [row[1:] for row in typical]
    said = words(open_tab(app, "truth"))
    assert "index 1.00" in said and "7 of 7 rows" in said and "1 row has no label" in said


def test_segments_with_the_same_traits_are_told_apart(open_app):
    points = "~".join(map(str, [*range(70), *range(1000, 1010), *range(2000, 2009)]))
    app = open_app("results", data="typed", points=points, k=3)
    assert [traits for _, _, traits in segments(app)] == [
        "low x (34.5)",
        "very high x (1,004) · lower x than Segment 2",
        "very high x (2,004) · higher x than Segment 1",
    ]


@pytest.mark.parametrize(("tab", "is_reported"), [("truth", False), ("nonsense", True)])
def test_a_tab_that_is_not_there_gives_the_first(open_app, tab, is_reported):
    app = open_app("results", data="typed", tab=tab)
    assert segments(app) and ("nonsense" in alerts(app)) == is_reported
