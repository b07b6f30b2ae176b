import numpy as np
import pytest

from kmeans_core.data.tables import Doubt, ReadOptions, read_table
from kmeans_core.errors import InputError


def read(cells, separator="\t", **options):
    rows = [f'r{row}{separator}"{cell}"{separator}7' for row, cell in enumerate(cells)]
    text = "\n".join([f"name{separator}x{separator}n", *rows])
    return read_table(text.encode(), "file.csv", ReadOptions(**options))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,5", "12", "1.000"], [1234.5, 12, 1000]),
        (["1 234,5", "2\u00a0000", "3\u202f000"], [1234.5, 2000, 3000]),
        (["1'234.5", "2’000", "12,34,567"], [1234.5, 2000, 1234567]),
        (["$1,200", "-$5", "$-6", "($7.50)", "$ (8)"], [1200, -5, -6, -7.5, -8]),
        (["1,50 €", "-2 €", "€3"], [1.5, -2, 3]),
        (["￥1,200", "¥3,400", "5"], [1200, 3400, 5]),
        (["1,200円", "▲300円", "△5円"], [1200, -300, -5]),
        (["12%", "7.5 %", "(3%)"], [12, 7.5, -3]),
        (["１２３", "－４．５", "１，２３４"], [123, -4.5, 1234]),
        (["−1", "2-", "+3", ".5", "6."], [-1, -2, 3, 0.5, 6]),
        (["1,5E-3", "2e2"], [0.0015, 200]),
        (["0,123", "4,567"], [0.123, 4.567]),
        (["1.234", "5.678"], [1.234, 5.678]),
        (["170 cm", "165.5cm"], [170, 165.5]),
        (["1", "NA", " n/a ", "-", "", "?", "NULL", "#N/A", "2"], [1, *[np.nan] * 7, 2]),
        (["1.5 p", ": c", "2 be", "3*"], [1.5, np.nan, 2, 3]),
        (["#NULL!", "#DIV/0!", "#NULL!", "2"], [np.nan, np.nan, np.nan, 2]),
        (["$5", "$ -", "$7"], [5, np.nan, 7]),
    ],
)
def test_spellings(cells, values):
    table = read(cells)
    np.testing.assert_array_equal(table.frame["x"], values)
    assert table.cells["x"].tolist() == cells
    assert not table.strays


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-05", "2024-02-06"],
        ["01/02/2024", "13/02/2024"],
        ["01.02.2024", "1.3.24"],
        ["20240105", "20241231"],
        ["05012024", "31122024"],
        ["2024.01", "2024.10"],
        ["5 Jan 2024", "Feb-24"],
        ["2024年1月5日", "令和6年2月"],
        ["10:30", "9:05:01"],
        ["2024-01", "2024Q1"],
        ["192.168.100.200", "10.0.0.1", "10.0.0.2"],
        ["03-1234-5678", "100-0001"],
    ],
)
def test_dates_and_the_like_stay_as_typed(cells):
    assert read(cells).frame["x"].tolist() == cells


def test_stray_cells_are_gaps_that_can_be_named():
    table = read(["1", "2", "about 3", "4", "NA", "inf", "7"])
    np.testing.assert_array_equal(table.frame["x"], [1, 2, np.nan, 4, np.nan, np.nan, 7])
    assert table.cells["x"][table.strays["x"]].tolist() == ["about 3", "inf"]


@pytest.mark.parametrize(
    "cells",
    [["5 kg", "6 kg", "500 g"], ["1.5", "2.5", "3,5"], ["900", "70", "3万円"], ["900", "70", "3m"]],
)
def test_a_cell_on_another_scale_is_a_stray(cells):
    assert read(cells).strays["x"].tolist() == [2]


def test_a_column_with_many_words_is_text_and_says_why():
    table = read(["1", "2", "3", "4", "a", "b", "c"])
    assert table.number_columns == ("n",)
    details = {"column": "x", "row": 6, "value": "a", "count": 3}
    assert table.doubts == (Doubt("mixed_column", details),)


def test_fractions_among_percentages_are_doubted():
    (doubt,) = read(["12%", "0.15", "30%"]).doubts
    assert doubt == Doubt("mixed_percent", {"column": "x", "row": 3, "value": "0.15"})


@pytest.mark.parametrize(
    ("cells", "separator"),
    [(["1,234", "5,678"], "\t"), (["1.234", "5.678"], ";"), (["1.234", "980"], "\t")],
)
def test_a_toss_up_is_refused_until_the_format_is_chosen(cells, separator):
    with pytest.raises(InputError, match="Row 2") as refusal:
        read(cells, separator)
    assert refusal.value.details == {"column": "x", "row": 2, "value": cells[0]}
    both = {read(cells, separator, number_format=f).frame["x"][0] for f in ("point", "comma")}
    assert both == {1.234, 1234}


@pytest.mark.parametrize(
    ("cells", "separator", "value"),
    [
        (["1,234", "5,678"], ",", 1234),
        (["1,234", "5,678"], ";", 1.234),
        (["1,234", "98"], "\t", 1234),
    ],
)
def test_a_likely_format_is_taken_and_doubted(cells, separator, value):
    table = read(cells, separator)
    assert table.frame["x"][0] == value
    assert [doubt.code for doubt in table.doubts] == ["number_format"]


def test_one_column_settles_the_format_of_another():
    table = read_table(b"x;y\n1.234;0,5\n5.678;1\n", "file.csv")
    assert table.frame["x"].tolist() == [1234, 5678]
    assert (table.read_as.number_format, table.doubts) == ("comma", ())


def test_one_word_may_stand_for_many_gaps():
    table = read([*range(20, 32), *["refused"] * 6])
    assert table.strays["x"].tolist() == list(range(12, 18))


def test_ticked_boxes_are_text_unless_commas_are_decimal_marks():
    boxes = ["1", "2,4", "3", "1,2"]
    assert read(boxes, ",").frame["x"].tolist() == boxes
    assert read([*boxes, "1,2,4"], ";").number_columns == ("n",)
    assert read(boxes, ";").frame["x"][1] == 2.4
    assert read(boxes, ",", number_format="comma").frame["x"][1] == 2.4
    assert read([*boxes, "4,1"], ",").frame["x"][1] == 2.4


def test_na_is_a_gap_unless_it_is_among_codes():
    assert read(["EU", "NA", "AS"]).frame["x"].count() == 3
    assert read(["male", "NA", "female"]).frame["x"].count() == 2


@pytest.mark.parametrize(
    ("usual", "codes"),
    [
        ([18, 70, 44], [9999, 9999]),
        ([18, 70, 44], [-9, -9, -1, -1]),
        ([1, 2, 5], [98, 99, 98, 99]),
        ([-12.5, 3.1, 30.2], [-999.9, -999.9]),
    ],
)
def test_gap_codes_are_gaps_and_are_named(usual, codes):
    table = read(usual * 4 + codes)
    assert table.frame["x"].isna().tolist() == [False] * 12 + [True] * len(codes)
    assert {(d.code, d.details["value"]) for d in table.doubts} == {
        ("gap_code", str(code)) for code in codes
    }
    kept = read(usual * 4 + codes, gap_codes=False)
    assert (kept.frame["x"].tolist(), kept.doubts) == (usual * 4 + codes, ())


@pytest.mark.parametrize(
    "cells",
    [[18, 70, 44, 9999], [18, 70, 99, 99], [-1, -1, 0, 1, 2], [5, 8, 4321, 4321], [97, 98, 99, 99]],
)
def test_other_extremes_are_numbers(cells):
    assert read(cells).frame["x"].tolist() == cells
