import codecs
import csv
import datetime as dt
import html
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from python_calamine import load_workbook

from kmeans_core.data.export import labelled_csv, labelled_excel, to_csv, to_excel
from kmeans_core.data.tables import read_table
from kmeans_core.errors import InputError

SOURCE = """id,=name,x,price,cluster
0001,=1+1,-1.50,-$5,a
0002,"東京, ""都""\",NA,$6,-2+3
12345678901234567890,@SUM(A1),2e3,$7,{=1}
"""
TABLE = read_table(SOURCE.encode(), "file.csv")


def csv_rows(content):
    assert content.startswith(codecs.BOM_UTF8)
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def excel_rows(content):
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    book = load_workbook(io.BytesIO(content))
    return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


def test_labelled_csv():
    assert csv_rows(labelled_csv(TABLE, [0, 2], [1, 0])) == [
        ["id", "'=name", "x", "price", "cluster", "cluster (2)"],
        ["0001", "'=1+1", "-1.50", "-$5", "a", "1"],
        ["0002", '東京, "都"', "NA", "$6", "'-2+3", ""],
        ["12345678901234567890", "'@SUM(A1)", "2e3", "$7", "{=1}", "0"],
    ]


def test_labelled_excel():
    assert excel_rows(labelled_excel(TABLE, [0, 2], [1, 0])) == [
        ["id", "=name", "x", "price", "cluster", "cluster (2)"],
        ["0001", "=1+1", -1.5, -5, "a", 1],
        ["0002", '東京, "都"', "NA", 6, "-2+3", ""],
        ["12345678901234567890", "@SUM(A1)", 2000, 7, "{=1}", 0],
    ]


def test_semicolons_and_decimal_commas_go_back_as_they_came():
    table = read_table(b"x;y\n-1,5;2\n3,25;4\n", "file.csv")
    content = labelled_csv(table, [0, 1], [0, 1])
    assert content.decode("utf-8-sig").split() == ["x;y;cluster", "-1,5;2;0", "3,25;4;1"]
    assert excel_rows(labelled_excel(table, [0, 1], [0, 1]))[1] == [-1.5, 2, 0]


@pytest.mark.parametrize(
    ("typed", "cells", "style"),
    [
        (["1.708,53 €", "-2,50 €", "3"], [1708.53, -2.5, 3], '#,##0.00" €"'),
        (["5,0 %", "10,1 %", "0"], [0.05, 0.101, 0], "#,##0.0%"),
        (["12%", "15", "7%"], [12, 15, 7], '#,##0"%"'),
        (["49,436円", "▲183円", "５円"], [49436, -183, 5], '#,##0"円"'),
        (["$5", "($6)", "ask", "$7"], [5, -6, "ask", 7], '"$"#,##0'),
        (["▲183", "1 200", ".05"], [-183, 1200, 0.05], ""),
        (
            ["００１", "'002", "1234567890123456", "4"],
            ["００１", "'002", "1234567890123456", 4],
            "",
        ),
    ],
)
def test_what_was_read_as_a_number_is_one_in_excel_and_keeps_its_sign(typed, cells, style):
    table = read_table("\n".join(["x\tt", *(f"{cell}\ta" for cell in typed)]).encode(), "f.tsv")
    content = labelled_excel(table, [0], [0])
    assert [row[0] for row in excel_rows(content)[1:]] == cells
    styles = zipfile.ZipFile(io.BytesIO(content)).read("xl/styles.xml").decode()
    assert style in html.unescape(styles)


def test_a_workbooks_dates_stay_dates():
    days = pd.to_datetime(["2024-01-05 00:00", "2024-02-06 07:08"])
    table = read_table(to_excel(pd.DataFrame({"day": days, "x": [1, 2]})), "book.xlsx")
    rows = excel_rows(labelled_excel(table, [0, 1], [0, 1]))
    assert [row[0] for row in rows[1:]] == [dt.date(2024, 1, 5), dt.datetime(2024, 2, 6, 7, 8)]


def test_text_that_looks_like_markup_stays_text():
    frame = pd.DataFrame({"t": ["<r><t>x</t></r>", "<b>x</b>", "http://a.example"]})
    assert [row[0] for row in excel_rows(to_excel(frame))[1:]] == frame["t"].tolist()


def test_plain_frames():
    frame = pd.DataFrame({"+x": [-0.25, np.nan], 7: [1, 2]})
    assert csv_rows(to_csv(frame)) == [["'+x", "7"], ["-0.25", "1"], ["", "2"]]
    assert excel_rows(to_excel(frame)) == [["+x", "7"], [-0.25, 1], ["", 2]]


@pytest.mark.parametrize(
    ("frame", "code"),
    [
        (pd.DataFrame(np.zeros((500_001, 2))), "too_large_for_excel"),
        (pd.DataFrame({"t": ["a" * 40_000]}), "text_too_long_for_excel"),
    ],
)
def test_what_excel_would_lose_is_refused(frame, code):
    with pytest.raises(InputError) as refusal:
        to_excel(frame)
    assert refusal.value.code == code


def test_a_csv_of_several_blocks_has_every_row_once():
    frame = pd.DataFrame({"n": range(120_001)}) / 2
    assert to_csv(frame, ";", decimal=",").decode("utf-8-sig").split("\r\n") == [
        "n",
        *(f"{n // 2},5" if n % 2 else str(n // 2) for n in range(120_001)),
        "",
    ]
