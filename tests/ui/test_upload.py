import asyncio
import io
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from benchmarks.harness import ROOT
from kmeans_ui.compute.store import STORE
from tests.ui.pages import SHOPS, alerts, press, settings_of, table_rows, upload, words


@pytest.fixture(autouse=True)
def _empty_store():
    STORE.sweep(lambda visitor: False, float("inf"))


def features(app):
    return app.multiselect[0].value


def select(app, label):
    return next(box for box in app.selectbox if box.label == label)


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
    assert "` id ` is left out: it looks like an ID" in words(app)
    assert "` ask ` in row 6" in alerts(app)
    assert "2 of 10 rows are dropped for a gap in a chosen column: rows 6, 9." in alerts(app)
    assert table_rows(app, "Preview of the table")[2][:4] == ["3", "0001", "Ash", "1.5"]


def test_only_a_gap_in_a_chosen_column_drops_a_row(open_app):
    app = upload(open_app("data"), SHOPS)
    app.multiselect[0].unselect("sales").run()
    assert "1 of 10 rows is dropped for a gap in a chosen column: row 9." in alerts(app)
    app.multiselect[0].unselect("area").run()
    assert "Choose at least one column" in alerts(app)
    assert features(press(app, "↺ Back to the suggested")) == ["area", "sales"]


def test_a_column_is_put_back_in_one_click_and_a_label_is_never_a_feature(open_app):
    app = press(upload(open_app("data"), SHOPS), "Put back")
    assert features(app) == ["id", "area", "sales"]
    select(app, "True label").select("area").run()
    assert features(app) == ["id", "sales"]
    app.multiselect[0].select("area").run()
    assert select(app, "True label").value is None


def test_a_label_with_too_many_classes_is_not_used_and_the_page_says_so(open_app):
    rows = "".join(f"n{row},{row % 17}.5,{row % 23}.5\n" for row in range(300))
    app = upload(open_app("data"), f"who,a,b\n{rows}".encode())
    select(app, "True label").select("who").run()
    assert "300 different values" in alerts(app)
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
    press(app, choice).switch_page("pages/results.py").run()
    assert table_rows(app, "Centroids")[1][2] == mean


def test_each_reading_can_be_overridden_and_a_wrong_one_loses_nothing(open_app):
    app = upload(open_app("data"), "é,b\n1.5,2\n3.5,7\n4.5,1\n".encode())
    select(app, "Encoding").select_index(4).run()
    assert features(app) == ["Ã©", "b"] and "Windows-1252" in words(app)
    select(app, "Header").select_index(100).run()
    assert "Row 99 is empty" in alerts(app) and features(app) == ["Ã©", "b"]
    select(app, "Header").select_index(0).run()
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
    assert features(select(app, "Sheet").select_index(2).run()) == ["v", "z"]
    assert features(select(app, "Sheet").select("w").run()) == ["w", "z"]


def test_pasted_cells_are_read_like_a_file(open_app):
    app = open_app("data", lang="ja")
    app.text_area[0].set_value("身長\t体重\n１７０\t60.5\n158\t49\n181\t77\n")
    assert features(press(app, "このセルを読み込む")) == ["身長", "体重"]


def test_a_link_keeps_its_settings_and_asks_for_the_file(open_app):
    app = open_app(data="upload", k=2, standardise=0)
    assert "No file is loaded" in alerts(app)
    upload(app, SHOPS)
    assert not app.error and "2 rows dropped" in app.sidebar.expander[0].label
    assert (app.query_params["k"], app.query_params["standardise"]) == ("2", "0")


def test_a_file_that_has_expired_is_named(open_app):
    app = upload(open_app(data="upload"), SHOPS)
    STORE.sweep(lambda visitor: False, float("inf"))
    assert "no longer holds ` shops.csv `" in alerts(app.run())
    assert not upload(app, SHOPS).error


@pytest.mark.parametrize("change", ["file", "columns"])
def test_a_placed_start_and_the_axes_go_with_their_columns(open_app, change):
    app = press(upload(open_app(data="upload"), SHOPS), "Put back")
    select(app, "Across").select_index(2).run()
    select(app, "Initialiser").select("placed").run()
    assert {"start", "x"} <= settings_of(app).chosen.keys() and "start" not in app.query_params
    upload(app, SHOPS) if change == "file" else app.multiselect[0].unselect("area").run()
    assert not {"start", "x"} & settings_of(app).chosen.keys() and not app.error


def test_chosen_columns_return_with_their_headers(open_app):
    app = upload(open_app("data"), SHOPS)
    app.multiselect[0].unselect("sales").run()
    select(app, "Row name").select("id").run()
    assert features(upload(app, b"area,b\n1.5,2\n3.5,7\n4.5,1\n")) == ["area", "b"]
    assert features(upload(app, SHOPS.replace(b"8,5", b"9,5"), "next.csv")) == ["area"]
    assert select(app, "Row name").value == "id"


def test_notices_come_in_the_order_of_their_rows(open_app):
    rows = "".join(f"n{row},{row}.5,{row * 7 % 5}\n" for row in range(9))
    app = upload(open_app("data"), f"who,a,b\n{rows}Total,40.5,17\n\nSource: me,,\n".encode())
    assert alerts(app).index("Row 11") < alerts(app).index("Row 13")
