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

from kmeans_core.data.export import (
    Guarded,
    check_excel,
    guarded_cells,
    labelled_csv,
    labelled_excel,
    to_csv,
    to_excel,
)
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
        (["+14155550100", "+5", "6"], ["+14155550100", 5, 6], "+General"),
        (
            ["0.1234567890123456789", "0.1000000000000000000", "2"],
            ["0.1234567890123456789", 0.1, 2],
            "",
        ),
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
    assert style in html.unescape(styles) if style else "<numFmt " not in styles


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


REPORT = read_table(
    b"Title\n,name,x,y\n,,cm,kg\n,A,1,20\n,B,3,45\n\n,C,,\n,D,5,7\nTotal,,9,72\n=Note: a,,,,b\n",
    "f",
)


def test_every_row_below_the_header_is_written_in_the_files_order():
    assert csv_rows(labelled_csv(REPORT, [0, 1, 3], [1, 0, 1])) == [
        ["Column 1", "name", "x", "y", "Column 5", "cluster"],
        ["", "", "cm", "kg", "", ""],
        ["", "A", "1", "20", "", "1"],
        ["", "B", "3", "45", "", "0"],
        ["", "C", "", "", "", ""],
        ["", "D", "5", "7", "", "1"],
        ["Total", "", "9", "72", "", ""],
        ["'=Note: a", "", "", "", "b", ""],
    ]
    rows = excel_rows(labelled_excel(REPORT, [0, 1, 3], [1, 0, 1]))
    assert [row[2] for row in rows] == ["x", "cm", 1, 3, "", 5, 9, ""]
    assert [row[-1] for row in rows] == ["cluster", "", 1, 0, "", 1, "", ""]


def test_a_parquet_files_total_and_gap_codes_are_written_too():
    frame = pd.DataFrame({"x": [11, 23, 37, 41, 112], "y": [1.5, 2.25, 3.1, 4.0, 10.85]})
    table = read_table(frame.assign(z=[-99, 4, -99, 5, 0]).to_parquet(), "f")
    assert (len(table.frame), table.frame["z"].count()) == (4, 2)
    assert csv_rows(labelled_csv(table, [1], [0]))[-1] == ["112", "10.85", "0", ""]
    rows = excel_rows(labelled_excel(table, [1], [0]))
    assert (rows[1], rows[-1]) == ([11, 1.5, -99, ""], [112, 10.85, 0, ""])


def test_several_columns_can_be_added():
    added = pd.DataFrame(
        {
            "cluster": [2, 1],
            "name": pd.Categorical(["=big", "a, b"]),
            "far": [0.5, 2.0],
            "odd": [True, False],
        },
        index=[70, 80],
    )
    rows = csv_rows(labelled_csv(TABLE, [2, 0], added))
    assert [row[5:] for row in rows] == [
        ["cluster (2)", "name", "far", "odd"],
        ["1", "a, b", "2", "False"],
        ["", "", "", ""],
        ["2", "'=big", "0.5", "True"],
    ]
    assert excel_rows(labelled_excel(TABLE, [2, 0], added))[3][5:8] == [2, "=big", 0.5]


def test_added_fractions_take_the_files_decimal_mark():
    table = read_table(b"x;y\n-1,5;2\n3,25;4\n", "file.csv")
    assert labelled_csv(table, [0], pd.DataFrame({"d": [0.5]})).split()[1] == b"-1,5;2;0,5"


def test_the_cells_that_the_guard_changes_are_counted():
    assert guarded_cells(TABLE) == Guarded(4, "=name")
    assert guarded_cells(REPORT, ["@home", "away"]) == Guarded(2, "@home")
    assert guarded_cells(read_table(b"x,y\n-1,+2\n", "f")) == Guarded(0, None)


def test_the_check_for_excel_sees_the_rows_set_aside():
    table = read_table(b"x,y\n1,2\n3,5\nNote: " + b"a" * 40_000, "f")
    with pytest.raises(InputError, match="too long"):
        check_excel(table)
