import pytest

from tests.ui.pages import alerts, press, sizes, table_rows, words

THREE_GROUPS = "~".join(
    f"{x + i / 10}_{y + i * 7 % 10 / 10}" for x, y in [(0, 0), (9, 0), (4, 8)] for i in range(10)
)


def test_clear_clusters_get_one_answer(open_app):
    app = open_app("choose_k", data="typed", points=THREE_GROUPS)
    assert "K = 3 is a good choice" in app.success[0].value


def test_measures_that_disagree_are_each_named(open_app):
    said = alerts(open_app("choose_k", data="iris"))
    assert "disagree" in said and "the silhouette peaks at 2" in said


@pytest.mark.parametrize(("lang", "said"), [("en", "no sign of clusters"), ("ja", "見られません")])
def test_uniform_data_shows_no_sign_of_clusters(open_app, lang, said):
    app = open_app("choose_k", data="uniform", lang=lang)
    assert said in app.info[0].value
    assert "primary" not in [button.proto.type for button in app.button]


def test_a_k_opens_the_best_clustering_whatever_the_run_was(open_app):
    app = open_app("choose_k", data="typed", points=THREE_GROUPS, max_iter=1, on_empty="nan")
    assert sizes(press(app, "Use K = 3")) == [10, 10, 10]


def test_stability_is_shown_for_each_k(open_app):
    app = open_app("choose_k", data="typed", points=THREE_GROUPS)
    least = [float(row[-1]) for row in table_rows(app, "The figures")[1:]]
    assert least[2] == 1 > 0.85 > least[5] and "3.** Here is how they split" in words(app)


@pytest.mark.parametrize(("points", "ks"), [("4", 1), ("4~4~4", 1), ("1~2", 2), ("1~1~5~5~9", 3)])
def test_k_stops_at_the_distinct_rows(open_app, points, ks):
    app = open_app("choose_k", data="typed", points=points)
    assert len(table_rows(app, "The figures")) == ks + 1 and f"K stops at {ks}" in words(app)


def test_the_range_comes_from_the_address_and_a_sample_is_declared(open_app):
    app = open_app("choose_k", n=20_000, max_k=3)
    assert len(table_rows(app, "The figures")) == 4 and "of the 20,000 rows" in words(app)
    assert "highest K tried" in alerts(app)


def test_a_k_that_spends_a_cluster_on_an_outlier_is_not_called_good(open_app):
    app = open_app("choose_k", data="typed", points=f"{THREE_GROUPS}~30_30")
    assert "K = 4, but 1 outlying row" in app.info[0].value and not app.success
