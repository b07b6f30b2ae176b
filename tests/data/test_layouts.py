"""Files as people save them give the table that a clean file gives."""

import numpy as np
import pytest

from kmeans_core.data.records import NO_HEADER
from kmeans_core.data.tables import ReadOptions, read_table
from kmeans_core.errors import InputError

ROWS = "Ann,1.5,10\nBob,2.25,20\nCy,-3,35\n"
CLEAN = "name,x,y\n" + ROWS
TABLE = {"name": ["Ann", "Bob", "Cy"], "x": [1.5, 2.25, -3], "y": [10, 20, 35]}


def read(text, **options):
    return read_table(text.encode(), "file.csv", ReadOptions(**options))


def columns(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


def doubts(table):
    return {doubt.code: doubt.details for doubt in table.doubts}


SAME_TABLE = {
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "doubled carriage returns": CLEAN.replace("\n", "\r\r\n"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "sep line with an unusual sign": "sep=~\n" + CLEAN.replace(",", "~"),
    "title": "Survey\n\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "title as wide as the table": "Survey, by name, final\n" + CLEAN,
    "title with a lone quote": 'Pipes of 5" bore\n' + CLEAN,
    "long prose": "We asked people, and they said much of it, too, at length.\n" * 40 + CLEAN,
    "settings above": "Year,2024\nStation,12\n\n" + CLEAN,
    "padded settings above": "Year,2024,\nStation,12,\n" + CLEAN,
    "comments": "# made in 2024, by hand\nname,x,y\n" + ROWS.replace("Bob", "# checked\nBob"),
    "group header": ",size,\n" + CLEAN,
    "names in two rows": "name,x,\n,,y\n" + ROWS,
    "author above": "By:,Sam,Lee\n" + CLEAN,
    "Japanese note": CLEAN + "注）概数である,,\n",
    "second table in capitals": CLEAN + "\nShop,Price,Stock\nElm,900,7\n",
    "narrower second table": CLEAN + "\nSummary,,\nRegion,Count,\nNorth,5,\n",
    "codes above the names": "K1,Q1,Q2\n" + CLEAN,
    "machine names below": "name,x,y\n{id:0},{id:1},{id:2}\n" + ROWS,
    "small table above": "best,x,y\nCy,-3,35\n\n" + CLEAN,
    "units": "name,x,y\n,cm,kg\n" + ROWS,
    "units in brackets": "name,x,y\n(text),(furlongs),(stone)\n" + ROWS,
    "one unit": "name,x,y\n,cm,\n" + ROWS,
    "total": CLEAN + "Total,0.75,65\n",
    "total and mean": CLEAN + "\n合計,0.75,65\n平均,0.25,21.7\n",
    "total without a label": CLEAN + ",0.75,65\n",
    "statistics": CLEAN + "Mean,0.25,21.7\nSD,2.8,12.6\nMax,2.25,35\n",
    "subtotals": CLEAN.replace("Cy", "Subtotal,3.75,30\nCy") + "Subtotal,-3,35\nTotal,0.75,65\n",
    "ideographic spaces": CLEAN.replace(",", "\u3000"),
    "total and source": CLEAN + "Total,0.75,65\nSource: a survey,,\n",
    "remark after a gap": CLEAN + ",,\nmeasured indoors,,\n",
    "remark with commas": CLEAN + "\nMeasured in May, June, July, and August\n",
    "row count": CLEAN + "(3 rows)\n",
    "repeated header": "name,x,y\n" + ROWS.replace("Cy", "name,x,y\nCy"),
    "empty rows and columns": ",name,,x,y,\n,,,,,\n,Ann,,1.5,10,\n\n,Bob,,2.25,20,\n,Cy,,-3,35,\n",
    "separator after each row": "name,x,y\n" + ROWS.replace("\n", ",\n"),
    "separator after the header": "name,x,y,\n" + ROWS,
    "padded quotes": '"name", "x", "y"\n"Ann" , 1.5, "10"\n"Bob", 2.25, "20"\n"Cy", -3, "35"',
    "doubled tabs": "name\tx\ty\nAnn\t1.5\t10\nBob\t\t2.25\t20\nCy\t-3\t35\n",
    "aligned": "name     x   y\nAnn    1.5  10\nBob   2.25  20\nCy      -3  35\n",
    "ruled": "name    x   y\n---- ---- ---\nAnn   1.5  10\nBob  2.25  20\nCy     -3  35",
    "Markdown": "| name | x | y |\n|---|--:|--:|\n| Ann | 1.5 | 10 |\n|Bob|2.25|20|\n|Cy|-3|35|",
    "end-of-file mark": CLEAN + "\x1a",
    "every line quoted": "".join(f'"{line}"\n' for line in CLEAN.split()),
}


@pytest.mark.parametrize("quirk", SAME_TABLE)
def test_quirk_changes_nothing(quirk):
    assert columns(read(SAME_TABLE[quirk])) == TABLE


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2\n3,4\n5,7\n", {"Column 1": [1, 3, 5], "Column 2": [2, 4, 7]}),
        (
            "a,?,1\nb,2,3\nc,4,5",
            {"Column 1": [*"abc"], "Column 2": [None, 2, 4], "Column 3": [1, 3, 5]},
        ),
        ("x\n1\n\n2\n", {"x": [1, 2]}),
        ("x\n1,5\n2,25\n", {"x": [1.5, 2.25]}),
        ("x\n1,5\nNA\n2,25\n", {"x": [1.5, None, 2.25]}),
        ("body mass\n1 200\n3 400\n950\n", {"body mass": [1200, 3400, 950]}),
        ("body mass\n12\n34\n", {"body mass": [12, 34]}),
        ("1.5\n2.5", {"Column 1": [1.5, 2.5]}),
        ("1,5;2,5\n3,5;4,25\n", {"Column 1": [1.5, 3.5], "Column 2": [2.5, 4.25]}),
        ("1,5 2,5\n3,5 4,25\n", {"Column 1": [1.5, 3.5], "Column 2": [2.5, 4.25]}),
        ("x,y\n<0.5,1\n2,3\n4,5\n", {"x": [None, 2, 4], "y": [1, 3, 5]}),
        ("x,y\n#REF!,#DIV/0!\n2,3\n4,5\n", {"x": [None, 2, 4], "y": [None, 3, 5]}),
        ("ill,1\n2,3\n4,5\n", {"Column 1": [None, 2, 4], "Column 2": [1, 3, 5]}),
        ("n,x\nAl,1\nJo,2\nMax,3\n", {"n": ["Al", "Jo", "Max"], "x": [1, 2, 3]}),
        ('n,x\n"a \\"b\\", c",1\nd,2\n', {"n": ['a "b", c', "d"], "x": [1, 2]}),
        ("id,1,2,3\n7,5,5,4\n", {"id": [7], "1": [5], "2": [5], "3": [4]}),
        ("x,y\n1,2\n", {"x": [1], "y": [2]}),
        ("x,x,x (2)\n1,2,3\n", {"x": [1], "x (3)": [2], "x (2)": [3]}),
        ("x,y,note\n1,2,\n3,4,\n", {"x": [1, 3], "y": [2, 4], "note": [None, None]}),
        ('"x" "y"\n"a b" 1 2\n"c" 3 4\n', {"Column 1": ["a b", "c"], "x": [1, 3], "y": [2, 4]}),
        ("# x y\n1.5 2\n3.5 4\n", {"x": [1.5, 3.5], "y": [2, 4]}),
        ("land,2019,2020\nA,5,7\nB,6,9\n", {"land": ["A", "B"], "2019": [5, 6], "2020": [7, 9]}),
        ("id,2019,2020\n7,5,7\n8,6,9\n", {"id": [7, 8], "2019": [5, 6], "2020": [7, 9]}),
        ("land,2020\nA,5.5\nB,6.5\n", {"land": ["A", "B"], "2020": [5.5, 6.5]}),
        ("0,1\n0.5,2.5\n1.5,0.2\n", {"0": [0.5, 1.5], "1": [2.5, 0.2]}),
        ("n,x\nA,absent\nB,2\nC,3\nD,5\n", {"n": [*"ABCD"], "x": [None, 2, 3, 5]}),
        (
            "n,x,y\nA,NA,NA\nB,2,3\nC,,\n",
            {"n": [*"ABC"], "x": [None, 2, None], "y": [None, 3, None]},
        ),
        ("n,x,y\nA,ill,ill\nB,2,3\nC,4,5\n", {"n": [*"ABC"], "x": [None, 2, 4], "y": [None, 3, 5]}),
        ('"a\nb",x\n"c,\n""d""",1\ne,2\n', {"a b": ['c,\n"d"', "e"], "x": [1, 2]}),
        ("tags,x\na;b,1\nc;d,2\n", {"tags": ["a;b", "c;d"], "x": [1, 2]}),
        ("who;x\nLee, A;1\nKim, B;2\n", {"who": ["Lee, A", "Kim, B"], "x": [1, 2]}),
        ("who\tx\nLee, A\t1\nKim, B\t2\n", {"who": ["Lee, A", "Kim, B"], "x": [1, 2]}),
        (
            "g,x\naverage,1\ngood,2\naverage,3\n",
            {"g": ["average", "good", "average"], "x": [1, 2, 3]},
        ),
        (
            "city      mean age  n\nNew York      31.5  4\nOslo          40.5  7\n",
            {"city": ["New York", "Oslo"], "mean age": [31.5, 40.5], "n": [4, 7]},
        ),
        (
            "  a    b    c\n1.5  2.5  3.5\n4.5       6.5\n7.5  8.5  9.5\n",
            {"a": [1.5, 4.5, 7.5], "b": [2.5, None, 8.5], "c": [3.5, 6.5, 9.5]},
        ),
        ("n,size,\n,x,y\nA,1,2\nB,3,5", {"n": [*"AB"], "size x": [1, 3], "size y": [2, 5]}),
        (
            "t,Air,Wind\nTS,Deg C,knots\n1:00,2,3",
            {"t TS": ["1:00"], "Air Deg C": [2], "Wind knots": [3]},
        ),
        ("n,w,w\n,kg,lb\nA,1,2\nB,3,5", {"n": [*"AB"], "w kg": [1, 3], "w lb": [2, 5]}),
        (
            "n,a,a,b\n,2023,2024,2023\nA,1,2,7\nB,3,5,8",
            {"n": [*"AB"], "a 2023": [1, 3], "a 2024": [2, 5], "b 2023": [7, 8]},
        ),
    ],
)
def test_small_tables(text, expected):
    assert columns(read(text)) == expected


def test_rows_keep_their_numbers_and_skipped_ones_are_named():
    table = read("Title\n\nname,x,y\n,cm,kg\nA,1,2\n\nB,3,4\nC,5\nTotal,9,6\n\nSource: us\n")
    assert table.row_numbers.tolist() == [5, 7, 8]
    assert table.read_as == ReadOptions("utf_8", ",", 3, "point")
    assert doubts(table) == {
        "skipped_rows": {"rows": [4, 11], "count": 2},
        "totals_left_out": {"rows": [9], "count": 1},
        "short_rows": {"rows": [8], "count": 1},
    }


def test_a_total_within_the_data_stays_and_is_named():
    table = read("firm,x\nShell,1\nTotal,2\nEni,4\n")
    assert len(table.frame) == 3
    assert doubts(table) == {"totals_kept": {"rows": [3], "count": 1}}


def test_a_second_table_is_not_mixed_into_the_first():
    table = read(CLEAN + "\nshop,price,stock\nP,900,7\nQ,800,9\n")
    assert columns(table) == TABLE
    assert doubts(table) == {"second_table": {"row": 6}}
    assert table.set_aside.reasons == ("second_table",) * 3
    assert read(CLEAN + "\nshop,price,stock\nP,900,7\nQ,800,9\n", header_row=6).frame.shape == (
        2,
        3,
    )


def test_each_choice_can_be_overridden():
    assert len(read(CLEAN, header_row=NO_HEADER).frame) == 4
    assert list(read(CLEAN, header_row=2).frame) == ["Ann", "1.5", "10"]
    assert list(read("x,y\n1,5\n2,5\n", separator=";").frame) == ["x,y"]
    assert list(read("é,x\n1,2\n", encoding="cp1252").frame) == ["Ã©", "x"]


@pytest.mark.parametrize("quirk", SAME_TABLE)
def test_the_record_of_a_reading_repeats_it(quirk):
    content = SAME_TABLE[quirk].encode()
    assert columns(read_table(content, "a", read_table(content, "a").read_as)) == TABLE


@pytest.mark.parametrize(
    ("text", "options", "code", "details"),
    [
        (
            CLEAN + "Lee, Di,4,40\nEd,5,50\n",
            {},
            "ragged_row",
            {"row": 5, "found": 4, "expected": 3},
        ),
        ("a b c\n1 22 3\n444 5\n7 8 9999\n10 2 3\n", {}, "ragged_row", {"row": 3}),
        (CLEAN + '"Di,4,40\nEd,5,50\n', {}, "unclosed_quote", {"row": 5}),
        ('x,y,n\n1,2,a\n3,4,"b\n5,6,c\n7,8,d\n', {}, "unclosed_quote", {"row": 3}),
        ("n,x\nA,1,234\nB,2,345\n", {}, "ragged_row", {"row": 2}),
        (CLEAN, {"header_row": 9}, "bad_header_row", {"row": 9}),
        (CLEAN, {"separator": "ab"}, "bad_separator", {"separator": "ab"}),
        ("é,x\n1,2\n", {"encoding": "ascii"}, "wrong_encoding", {"encoding": "ascii"}),
        ("", {}, "empty_file", {}),
        ("\ufeff", {}, "empty_file", {}),
        (",,\n,,\n", {}, "empty_file", {}),
        ("name,x,y\n", {}, "no_rows", {}),
        ("a,b\nx,y\nz,w\n", {}, "no_numbers", {}),
        ("a,b\nx,y\nz,w\n", {"separator": ","}, "no_numbers", {}),
        ("INFO step 1 loss 0.5\nINFO step 2 loss 0.4\n" * 5, {}, "not_a_table", {}),
        ("2024-01-05 10:00:01 INFO took 12 ms\n" * 9, {}, "not_a_table", {}),
        ("Jan 5 10:00:01 pc cron[7]: job 3 ran\nJan 5 10:00:09 pc up\n" * 9, {}, "not_a_table", {}),
        ("2024-01-05 10:00:01,123 - app - INFO - started\n" * 9, {}, "no_numbers", {}),
        ("@relation r\n@attribute x real\n", {}, "broken_file", {"format": "ARFF"}),
        ("@relation r\n@attribute x real\n@data\n{0 1}", {}, "unsupported_format", {}),
        ("Dear all\nThe meeting is off\nSorry\n", {}, "not_a_table", {}),
        (
            "Dear all,\nWe meet at 5, or 6, in room 12.\nBring 2 pens.\nBye, Al\n",
            {},
            "not_a_table",
            {},
        ),
        ('[{"x": 1, "y": 2},\n{"x": 3, "y": 4}]', {}, "unsupported_format", {"format": "JSON"}),
        ("<!DOCTYPE html>\n<p>1,2</p>", {}, "unsupported_format", {"format": "HTML"}),
        ("%PDF-1.7\n1 0 obj", {}, "unsupported_format", {"format": "PDF"}),
    ],
)
def test_refusals(text, options, code, details):
    with pytest.raises(InputError) as refusal:
        read(text, **options)
    assert refusal.value.code == code
    assert details.items() <= refusal.value.details.items()


def test_random_bytes_are_not_text():
    with pytest.raises(InputError) as refusal:
        read_table(np.random.default_rng(0).bytes(5000), "noise.csv")
    assert refusal.value.code == "not_text"


@pytest.mark.parametrize("row", ["Di,,", "Di", "\nDi,,", "\nDi,NA,-", "\nDi,ill,", "Total,7,1"])
@pytest.mark.parametrize("after", ["", "Ed,4,7\n"])
def test_a_row_that_is_named_like_the_others_is_data(row, after):
    table = read(f"{CLEAN}{row}\n{after}")
    assert len(table.frame) == 4 + bool(after)
    assert not table.set_aside


REPORT = "Title\nname,x,y\n,cm,kg\nA,1,20\nname,x,y\nB,3,45\nC,5,7\nTotal,9,72\nNote: a, b, c, d\n"


def test_rows_that_are_no_data_are_set_aside_whole():
    aside = read(REPORT).set_aside
    assert aside.row_numbers.tolist() == [3, 5, 8, 9]
    assert aside.reasons == ("units", "repeated_header", "total", "note")
    assert aside.cells.iloc[-1].tolist() == ["Note: a", " b", " c", " d"]


def test_any_row_can_be_put_back():
    table = read(REPORT, put_back=(3, 8, 99))
    assert table.row_numbers.tolist() == [3, 4, 6, 7, 8]
    assert columns(table)["x"] == [None, 1, 3, 5, 9]
    assert table.set_aside.row_numbers.tolist() == [5, 9]
    assert "totals_left_out" not in doubts(table)


def test_a_sensors_lines_are_no_log():
    table = read("2024-01-05 10:00:01 12.5 60\n2024-01-05 10:00:02 12.7 61\n")
    assert table.frame.iloc[:, -2:].to_numpy().tolist() == [[12.5, 60], [12.7, 61]]


@pytest.mark.parametrize("length", [140_000, 5_000_000])
@pytest.mark.parametrize("quote", ["", '"'])
def test_a_very_long_cell(length, quote):
    table = read(CLEAN.replace("Bob", quote + "word " * (length // 5) + quote))
    assert columns(table)["y"] == TABLE["y"]
    assert len(table.cells["name"][1]) == length


def test_arff_with_comments_quotes_and_strings():
    table = read(
        "% by hand\n@RELATION 'a b'\n@ATTRIBUTE 'the name' string\n@attribute\tx numeric\n\n"
        "@DATA\n'Zoë, O\\'Neil', 1.50\n% checked\nAl,?\n\"B c\",3\n"
    )
    assert columns(table) == {"the name": ["Zoë, O'Neil", "Al", "B c"], "x": [1.5, None, 3]}
    assert table.row_numbers.tolist() == [7, 9, 10]
