import asyncio
import io
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from benchmarks.harness import ROOT
from kmeans_core.data.records import ENCODINGS
from kmeans_ui.compute.store import STORE
from tests.ui.pages import (
    SHOPS,
    alerts,
    control,
    customers,
    markup,
    open_tab,
    press,
    settings_of,
    sizes,
    table_rows,
    upload,
    words,
)


@pytest.fixture(autouse=True)
def _empty_store():
    STORE.sweep(lambda visitor: False, float("inf"))


def features(app):
    """From the sidebar, or from the roles on /data."""
    if app.sidebar.multiselect:
        return app.sidebar.multiselect[0].value
    return [name for name, box in roles(app).items() if box.value == "clustered"]


def roles(app):
    boxes = [box for box in app.selectbox if box.key.startswith("role_")]
    return dict(zip(re.findall("km-column.*?<b>(.*?)</b>", markup(app)), boxes, strict=True))


def give(app, column, role):
    assert not roles(app)[column].select(role).run().exception
    return app


def test_the_first_picture_does_not_wait_for_the_table_readers():
    check = "import sys, kmeans_ui.views.step_through.page, kmeans_ui.shell.app; "
    check += "sys.exit(bool({'pandas', 'pyarrow'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0


def test_the_server_receives_a_large_upload_without_a_temporary_file(open_app, monkeypatch):
    async def body():
        yield b'--x\r\nContent-Disposition: form-data; name="f"; filename="f"\r\n\r\n'
        yield bytes(5_000_000) + b"\r\n--x--\r\n"

    open_app("data")
    monkeypatch.delattr(tempfile, "TemporaryFile")
    parser = MultiPartParser(Headers({"Content-Type": "multipart/form-data; boundary=x"}), body())
    with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop
        assert thread.submit(asyncio.run, parser.parse()).result()["f"].size == 5_000_000


def test_an_upload_becomes_the_data_and_the_page_says_how_it_was_read(open_app):
    app = upload(open_app("data"), SHOPS)
    assert app.query_params == {"data": "upload", "lang": "en"}
    assert features(app) == ["area", "sales"]
    assert "UTF-8 · semicolons · header in row 2 · decimal comma" in words(app)
    assert "<b>id</b><small>Not clustered: it looks like an ID" in markup(app)
    assert "` ask ` in row 6" in alerts(app)
    assert "<small>1.2 to 8.8</small></span><small>1 gap" in markup(app)
    assert table_rows(app, "Preview of the table")[1][:4] == ["3", "0001", "Ash", "1.5"]


def test_gaps_get_the_median_until_that_is_undone(open_app):
    app = upload(open_app("data"), SHOPS)
    assert "2 rows have gaps" in words(app) and "cluster: 10 rows" in words(app)
    assert "because of gaps: rows 6, 9." in words(press(app, "Leave them out"))
    assert "Row 9 gets no segment" in words(give(app, "sales", "describing"))
    assert "cluster: 10 rows" in words(press(give(app, "sales", "clustered"), "Fill the gaps"))
    give(app, "sales", "ignored")
    assert "Choose at least one column" in alerts(give(app, "area", "ignored"))


def test_a_skewed_amount_gets_a_logarithm_until_that_is_undone(open_app):
    app = upload(open_app("data"), customers())
    assert "A logarithm is taken of ` spend `," in words(app)
    assert "A logarithm was taken of spend." in markup(press(app, "See the segments"))
    press(app.switch_page("pages/data.py").run(), "No logarithm")
    assert "logarithm" not in markup(press(app, "See the segments"))
    press(app.switch_page("pages/data.py").run(), "Take it")
    assert control(app, "Columns with a logarithm").value == ["spend"]


def test_a_column_has_one_role(open_app):
    app = give(upload(open_app("data"), SHOPS), "id", "clustered")
    assert features(app) == ["id", "area", "sales"]
    assert features(give(app, "area", "label")) == ["id", "sales"]
    assert [box.value for box in roles(app).values()].count("label") == 1
    app.switch_page("pages/results.py").run()
    assert features(press(app, "↺ Back to the suggested")) == ["area", "sales"]


def test_any_row_is_set_aside_and_put_back_by_its_number_in_the_file(open_app):
    app = upload(open_app("data"), SHOPS)
    box = "Row numbers, as in your spreadsheet"
    control(app, box).set_value("3, 10 - 11")
    assert "cluster: 7 rows" in words(press(app, "Set these aside"))
    assert re.search(r"Row 10\*\*, by your choice: .*Gum", words(app))
    assert "cluster: 8 rows" in words(press(app, "Put back"))
    for typed, cause in (("8", "no row ` 8 `"), ("Ash", "is not a row number")):
        control(app, box).set_value(typed)
        assert cause in alerts(press(app, "Set these aside")) and control(app, box).value == typed
    assert "cluster: 10 rows" in words(press(app, "Put back all"))


def test_a_label_with_too_many_classes_is_not_used_and_the_page_says_so(open_app):
    rows = "".join(f"n{row},{row % 17}.5,{row % 23}.5\n" for row in range(300))
    app = upload(open_app("data"), f"who,a,b\n{rows}".encode())
    assert "300 different values" in markup(give(app, "who", "label"))
    assert "True labels" not in [
        tab.label for tab in app.switch_page("pages/results.py").run().tabs
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"%PDF-1.7", "PDF"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"a,b\n", "no rows"),
        (b"who,where\nAnn,Leeds\nBo,York\n", "numbers"),
        (b"1," * 2500 + b"1\n", "The limit is 2,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refused_file_names_the_cause_and_keeps_the_data(open_app, content, cause):
    app = upload(upload(open_app("data"), SHOPS), content, "bad.csv")
    assert cause in app.error[0].value and "` shops.csv ` is still loaded" in app.error[0].value
    assert features(app) == ["area", "sales"]
    assert not press(app, "Keep the data I had").error


def test_a_file_past_the_memory_budget_is_refused(open_app, monkeypatch):
    app = upload(open_app("data"), SHOPS)
    monkeypatch.setattr(STORE, "budget", 200_000)
    upload(app, b"a,b\n" + b"1.5,2.5\n" * 10_000, "large.csv")
    assert "MB free" in app.error[0].value and features(app) == ["area", "sales"]


@pytest.mark.parametrize("page", [None, "data"])
@pytest.mark.parametrize(
    ("choice", "mean"), [("decimal point", "2,345"), ("decimal comma", "2.345")]
)
def test_an_ambiguous_number_asks_and_takes_the_answer(open_app, page, choice, mean):
    app = upload(open_app(page, data="upload", k=1), b"a\tb\n1,234\t5\n2,345\t9\n3,456\t6\n")
    assert "` 1,234 ` in ` a `, row 2" in alerts(app)
    assert table_rows(open_tab(press(app, choice), "centroids"), "Profiles")[3][:2] == ["a", mean]


def test_each_reading_can_be_overridden_and_a_wrong_one_loses_nothing(open_app):
    app = upload(open_app("data"), "é,b\n1.5,2\n3.5,7\n4.5,1\n".encode())
    control(app, "Encoding").select_index(1 + ENCODINGS.index("cp1252")).run()
    assert features(app) == ["Ã©", "b"] and "Windows-1252" in words(app)
    control(app, "Header").select_index(100).run()
    assert "Row 99 is empty" in alerts(app) and features(app) == ["Ã©", "b"]
    control(app, "Header").select_index(0).run()
    assert not app.error


def test_another_sheet_can_be_chosen_even_when_the_first_is_refused(open_app):
    book = io.BytesIO()
    with pd.ExcelWriter(book, engine="xlsxwriter") as writer:
        for sheet, cells in [("u", ["1,234", "2,345"]), ("v", [1.5, 2.5]), ("w", [3.5, 7.5])]:
            pd.DataFrame({sheet: cells * 5, "z": [4, 9] * 5}).to_excel(
                writer, sheet_name=sheet, index=False
            )
    app = upload(open_app("data"), book.getvalue(), "book.xlsx")
    assert "thousands separator" in alerts(app)
    assert features(control(app, "Sheet").select_index(2).run()) == ["v", "z"]
    assert features(control(app, "Sheet").select("w").run()) == ["w", "z"]
    app.switch_page("pages/results.py").run()
    assert any("sheet ` w `" in line.value for line in app.sidebar.caption)


def test_pasted_cells_are_read_like_a_file(open_app):
    app = open_app("data", lang="ja")
    app.text_area[0].set_value("身長\t体重\n１７０\t60.5\n158\t49\n181\t77\n")
    assert features(press(app, "このセルを読み込む")) == ["身長", "体重"]


def test_a_refused_paste_stays_in_its_box(open_app):
    app = open_app("data")
    app.text_area[0].set_value("Dear Ann,\nthank you for your letter.\nYours, Bo")
    assert press(app, "Read these cells").error and app.text_area[0].value.startswith("Dear")


def test_a_link_keeps_its_settings_and_asks_for_the_file(open_app):
    app = open_app(data="upload", k=2, standardise=0)
    assert "No file is loaded" in alerts(app)
    upload(app, SHOPS)
    assert not app.error and "to check" in app.sidebar.expander[0].label
    assert (app.query_params["k"], app.query_params["standardise"]) == ("2", "0")


def test_a_file_that_has_expired_is_named(open_app):
    app = upload(open_app(data="upload"), SHOPS)
    STORE.sweep(lambda visitor: False, float("inf"))
    assert "no longer holds ` shops.csv `" in alerts(app.run())
    assert not upload(app, SHOPS).error


@pytest.mark.parametrize("change", ["file", "columns"])
def test_a_placed_start_and_the_axes_go_with_their_columns(open_app, change):
    app = upload(open_app(data="upload"), SHOPS)
    app.multiselect[0].select("id").run()
    control(app, "Across").select_index(2).run()
    control(app, "More…").select("placed").run()
    assert {"start", "x"} <= settings_of(app).chosen.keys() and "start" not in app.query_params
    upload(app, SHOPS) if change == "file" else app.multiselect[0].unselect("area").run()
    assert not {"start", "x"} & settings_of(app).chosen.keys() and not app.error


def test_chosen_columns_return_with_their_headers(open_app):
    app = upload(open_app("data"), SHOPS)
    give(give(app, "sales", "ignored"), "id", "name")
    assert features(upload(app, b"area,b\n1.5,2\n3.5,7\n4.5,1\n")) == ["area", "b"]
    assert features(upload(app, SHOPS.replace(b"8,5", b"9,5"), "next.csv")) == ["area"]
    assert roles(app)["id"].value == "name"


def test_a_total_is_set_aside_with_its_reason_and_can_be_put_back(open_app):
    rows = "".join(f"n{row},{row}.5,{row * 7 % 5}\n" for row in range(9))
    app = upload(open_app("data"), f"who,a,b\n{rows}Total,40.5,17\n\nSource: me,,\n".encode())
    assert words(app).index("Row 11**, a total") < words(app).index("Row 13**, a note")
    assert sum(sizes(press(app, "See the segments"))) == 9
    assert "cluster: 10 rows" in words(press(press(app, "Change the columns"), "Put back"))
