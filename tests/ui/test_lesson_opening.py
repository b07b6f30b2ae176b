"""The ways from the lesson to a failing run on the first page."""

from types import SimpleNamespace

import pytest

from tests.ui.pages import alerts, played, press, settings_of


def opened(app):
    """The frame at which the first page's player opens, and the settings behind it."""
    show = played(app)
    assert settings_of(app).page == "step_through"
    frame = SimpleNamespace(**show["reels"][0]["frames"][show["cue"]["step"]])
    return frame, settings_of(app).as_text


def test_a_rate_opens_its_own_run_whatever_the_settings_were(open_app):
    before = {"data": "iris-example", "spread": 7, "centres": 2, "max_iter": 1}
    app = open_app("empty_clusters", part="rates", rate_k=8, rate_n=40, rate_runs=200, **before)
    app.main.selectbox[0].select("Random points").run()
    frame, values = opened(press(app, "Open a failing run"))
    assert frame.halts and (frame.sizes.sum(), len(frame.sizes)) == (40, 8)
    assert (values["init"], values["data_seed"]) == ("random-points", values["seed"])


def test_the_search_opens_the_visitors_own_data_at_the_failing_step(open_app):
    points = "0~8~9~10~19~20"
    app = open_app("empty_clusters", part="find", data="typed", points=points, start="0~9~20")
    assert "**Type points** (6 points), with **K = 3**" in app.main.markdown[1].value
    assert "placed by hand" in app.main.caption[0].value
    frame, values = opened(press(app, "Find a failing start"))
    assert frame.halts and values["points"] == points and "start" not in values


@pytest.mark.parametrize(
    ("init", "said"), [("k-means++", "Tried 1,000 seeds"), ("pca-split", "1 start to try")]
)
def test_a_fruitless_search_counts_its_seeds_and_offers_a_partition(open_app, init, said):
    app = open_app("empty_clusters", part="find", init=init, data="iris", k=4)
    assert said in press(app, "Find a failing start").info[0].value
    frame, values = opened(press(app, "Try “Random partition”"))
    assert frame.halts and (values["init"], values["data"]) == ("random-partition", "iris")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"data": "drawn"}, "no rows"),
        ({"data": "upload"}, "No file is loaded"),
        ({"data": "typed", "k": 9}, "more than the number of rows"),
        ({"k": 1}, "cannot go empty"),
    ],
)
def test_a_search_that_cannot_run_says_why(open_app, settings, cause):
    app = open_app("empty_clusters", part="find", **settings)
    if not alerts(app):
        press(app, "Find a failing start")
    assert cause in alerts(app) and len(app.error) + len(app.info) == 1
