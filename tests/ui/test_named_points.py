import pytest

from kmeans_ui.session.coordinates import (
    Points,
    for_address,
    for_typing,
    parse_points,
    parse_start,
    start_for_typing,
)
from kmeans_ui.session.parsers import BadValueError
from tests.ui.pages import (
    alerts,
    centroids_at,
    control,
    frames_of,
    played,
    send,
    settings_of,
    table_rows,
)

ROWS = ((1, 2), (3.5, -4))


@pytest.mark.parametrize(
    "typed",
    [
        *("A 1 2\nB 3.5 -4", "A, 1, 2\nB, 3.5, -4", "A: 1, 2; B: 3.5, -4", "A\t1\t2\nB\t3.5\t-4"),
        *(
            "A(1, 2), B(3.5, −4)",
            "A = (1,2)\nB = [3.5,-4]",
            "Ａ：１，２\nＢ：３．５，－４",
            "A_1_2~B_3.5_-4",
        ),
    ],
)
def test_names_are_kept_however_they_are_written(typed):
    assert parse_points(typed) == Points(ROWS, ("A", "B"))


@pytest.mark.parametrize("names", [("Store 7", "P_1"), ("</script>", "東京, 北"), ("", "B"), ()])
def test_names_survive_the_address_and_the_text_box(names):
    points = Points(ROWS, names)
    assert parse_points(for_address(*points)) == parse_points(for_typing(*points)) == points


@pytest.mark.parametrize(
    "typed", ["x, y\n1, 2", "1, 2\nl, 3", "A:\nB: 2", "A nan 2", "A: 1, 2\nB: 3"]
)
def test_a_slip_is_not_taken_for_a_name(typed):
    with pytest.raises(BadValueError):
        parse_points(typed)


def test_a_start_can_name_its_points():
    points = parse_points("A: 1\nNew York: 2\nG: 3\ntwin: 4\ntwin: 5")
    for typed in ("A, new york, G", "A\nNew York\nG"):
        assert parse_start(typed, points) == ((1,), (2,), (3,))
    assert parse_start("g a", points) == parse_start("3\n1", points) == ((3,), (1,))
    for typed in ("A, Z", "twin"):
        with pytest.raises(BadValueError, match="not_one_point"):
            parse_start(typed, points)
    assert [start_for_typing(rows, points) for rows in (((3,), (1,)), ((4,),), ((9,),), ())] == [
        "G, A",
        "4",
        "9",
        "",
    ]


def test_the_page_shows_the_names_and_starts_on_them(open_app, downloads):
    app = open_app(data="typed", points="P:0.1_0.7~Q:3_3~@R:9_1~S:8_8")
    control(app, "Starting centroids").set_value("S, P").run()
    assert centroids_at(frames_of(app), 0).tolist() == [[8, 8], [0.1, 0.7]]
    assert bytes(played(app)["view"]["rowNames"]) == b"P\0Q\0@R\0S"
    assert any(row[1] == "Q (3, 3)" for row in table_rows(app, "Table of all steps"))
    assert control(app, "Starting centroids").value == "S, P"
    assert b"'@R,9" in downloads["points.csv"]()
    assert "named ` T `" in alerts(control(app, "Starting centroids").set_value("S, T").run())


def test_a_centroid_dropped_on_a_point_is_exactly_on_it(open_app):
    app = open_app(data="typed", points="A:0.123456789_7~B:3_3~C:9_1", start="B,C")
    send(app, type="place", places=[[0.12345681, 7.0000001], [5, 5]])
    assert settings_of(app).start == ((0.123456789, 7), (5, 5))


def test_an_empty_cluster_takes_a_point_by_its_name(open_app):
    app = open_app(data="typed", points="P:0_0~Q:1_0~R:5_0", start="1_0~90_90")
    assert "it took R, the point farthest" in frames_of(app)[2]["note"]
