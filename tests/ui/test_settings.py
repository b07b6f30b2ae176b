import pytest

from kmeans_core.initialisers import INITIALISERS
from kmeans_ui.compute import jobs
from kmeans_ui.session.coordinates import for_address, parse_rows
from kmeans_ui.session.parsers import BadValueError
from kmeans_ui.session.settings import SOURCES
from tests.ui.pages import alerts, control, played, settings_of


def has_player(app):
    return any(
        element.proto.component_name == "kmeans_player"
        for element in app.main.get("bidi_component")
    )


@pytest.mark.parametrize("data", [name for name in SOURCES if name != "upload"])
@pytest.mark.parametrize("lang", ["en", "ja"])
def test_every_kind_of_data_plays(open_app, data, lang):
    app = open_app(data=data, lang=lang)
    assert has_player(app) and not app.error and not app.warning


@pytest.mark.parametrize("init", INITIALISERS)
def test_every_initialiser_can_be_linked_to(open_app, init):
    app = open_app(init=init.replace("+", " "))
    assert has_player(app) and control(app, "Start (initialiser)").value == init


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("k", "0"), ("k", "101"), ("k", "many"), ("n", "1000001"), ("spread", "nan")],
        *[("seed", "-1"), ("max_iter", "1001"), ("init", "best"), ("data", "<b>x</b>")],
        *[("lang", "xx"), ("step", "999"), ("step", "x"), ("draw", "1~2"), ("on_empty", "")],
        *[("start", "1_2~3"), ("start", "1_2_3"), ("start", "inf_1"), ("points", "a")],
    ],
)
def test_a_bad_value_in_a_link_is_named_and_the_page_still_works(open_app, name, value):
    app = open_app(**{name: value})
    [warning] = app.warning
    assert f"` {name} `" in warning.value and f"` {value} `" in warning.value
    assert has_player(app)


@pytest.mark.parametrize(("lang", "words"), [("en", "2 distinct"), ("ja", "2 種類")])
def test_the_engines_refusal_is_shown_in_the_visitors_language(open_app, lang, words):
    app = open_app(data="typed", points="1~1~5~5", k=3, lang=lang)
    assert words in app.error[0].value


def test_a_change_goes_into_the_address_and_other_data_brings_its_own_k(open_app):
    app = open_app()
    control(app, "Clusters, K").set_value(7).run()
    assert app.query_params["k"] == "7"
    control(app, "Data").set_value("moons").run()
    assert control(app, "Clusters, K").value == 2


def test_the_worked_examples_policy_does_not_outlive_it(open_app):
    app = open_app(data="iris-example")
    assert control(app, "If a cluster goes empty").value == "origin"
    control(app, "Data").set_value("blobs").run()
    assert control(app, "If a cluster goes empty").value == "farthest"


def test_a_mistyped_name_is_reported(open_app):
    app = open_app(int="k-means++")
    assert "` int `" in app.warning[0].value and has_player(app)


def test_k_adds_to_a_placed_start_and_takes_from_it(open_app):
    app = open_app(data="typed", points="0~1~9~4", start="0.5~3")
    control(app, "Clusters, K").set_value(3).run()
    assert control(app, "Starting centroids").value == "0.5\n3\n9"
    control(app, "Clusters, K").set_value(1).run()
    assert control(app, "Starting centroids").value == "0.5"


def test_one_line_of_numbers_is_one_column_and_decimal_commas_are_refused(open_app):
    app = open_app(data="typed")
    control(app, "Points, one a line").set_value("2, 4, 10").run()
    assert control(app, "Points, one a line").value == "2\n4\n10"
    control(app, "Points, one a line").set_value("1,5 2,5\n3,5 4,0").run()
    assert "full stop" in app.error[0].value
    assert settings_of(app).as_text["points"] == "2~4~10"


def test_a_drawing_waits_while_other_data_is_shown(open_app):
    app = open_app(data="drawn", draw="1_1~2_2~3_5")
    for name in ("iris", "drawn"):
        control(app, "Data").set_value(name).run()
    assert settings_of(app).as_text["draw"] == "1_1~2_2~3_5"


def test_a_drawing_too_long_for_a_link_stays_in_use(open_app):
    stroke = for_address((row + 0.125, row + 0.375) for row in range(1000))
    app = open_app(data="drawn", draw=stroke)
    control(app, "Clusters, K").set_value(4).run()
    assert "draw" not in app.query_params
    assert settings_of(app).as_text["draw"] == stroke


def test_long_work_waits_for_a_button(open_app, monkeypatch):
    monkeypatch.setattr(jobs, "LONG_SECONDS", 0)
    app = open_app(seed=8128)
    assert "may take about" in app.info[0].value and not has_player(app)
    assert has_player(app.main.button[0].click().run())


@pytest.mark.parametrize(
    "typed",
    [
        "1,2\n-3.5,4e1",
        "(1, 2), (−3.5, 40)",
        "A1(1,2), B = (-3.5,40)",
        "1\t2\r\n\r\n-3.5 40;",
        "１，２\n－３．５、４０",
    ],
)
def test_points_can_be_typed_in_many_ways(typed):
    assert parse_rows(typed) == ((1, 2), (-3.5, 40))


def test_coordinates_survive_the_address_to_the_last_bit():
    rows = ((0.1 + 0.2, -1e-300), (1.7e12 + 1, 1e22))
    assert parse_rows(for_address(rows)) == rows
    with pytest.raises(BadValueError):
        parse_rows("1 2\n3")


def test_a_change_that_cannot_be_made_names_the_cause_and_changes_nothing(open_app):
    app = open_app(data="typed", points="1e200_1~2_2~3_3")
    control(app, "More…").select("placed").run()
    assert not app.exception and "too large" in app.warning[0].value
    assert not settings_of(app).start


def test_one_long_stroke_is_a_drawing_like_any_other(open_app):
    app = open_app(data="drawn", draw=for_address((row, row % 7) for row in range(1500)))
    assert not alerts(app) and len(played(app)["view"]["x"]) == 1500
