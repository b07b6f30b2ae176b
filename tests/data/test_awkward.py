"""Small made-up files, each with one quirk of files that people really bring."""

import csv
import io
from pathlib import Path

import pytest
from python_calamine import load_workbook

from kmeans_core.data.columns import select_rows, suggest_columns
from kmeans_core.data.export import labelled_csv, labelled_excel
from kmeans_core.data.tables import read_table
from kmeans_core.errors import InputError

FOLDER = Path(__file__).with_name("awkward")

# file -> its rows of data, the rows set aside, and the columns that are clustered
RIGHT = {
    "age_steps.csv": (10, [], "age|girls|boys"),
    "blank_row_then_text.csv": (60, [], "Age|Income|Score"),
    "company_named_total.csv": (60, [], "Age|Income|Score"),
    "customer_number.csv": (200, [], "Alter|Umsatz €|Bewertung|Besuche"),
    "encoding_cp1250.csv": (6, [], "Dochód|Ludność"),
    "encoding_cp1251.csv": (6, [], "Доход|Расход"),
    "encoding_cp949.csv": (6, [], "인구|소득"),
    "encoding_gbk.csv": (6, [], "收入|支出"),
    "eurostat_flags.tsv": (12, [], "2021|2022|2023"),
    "headerless_id_and_class.data": (24, [], "Column 2|Column 3|Column 4"),
    "invoice_no.csv": (12, [], "Quantity|UnitPrice"),
    "jma.csv": (12, [], "札幌 平均気温(℃)|札幌 平均風速(m/s)"),
    "last_rows_without_figures.csv": (120, [], "Age|Income|SpendScore|Visits"),
    "likert_three.csv": (30, [], "age|income|taste|price|service"),
    "loosely_aligned.txt": (30, [], "stemwidth|density"),
    "multiline_quote.csv": (2, [], "size"),
    "multiselect.csv": (18, [], "Q1|Q2"),
    "na_class.csv": (12, [], "a|b"),
    "one_gappy_column.csv": (20, [], "a|b"),
    "orange.tab": (12, [2, 3], "x|y"),
    "per_month.csv": (16, [], "income|spend|VisitsPerMonth|orders_by_channel"),
    "plain.arff": (8, [], "x|y"),
    "prices_like_dates.csv": (4, [], "price|rooms"),
    "qualtrics.csv": (
        24,
        [3],
        "Progress|Duration (in seconds)|Location Latitude"
        "|Q1 I like tea|Q2 I like coffee|Q3 I like juice",
    ),
    "sentinel_9999.csv": (24, [], "age|score"),
    "small_table_first.xlsx": (8, [], "Supply (PJ)|Share (%)"),
    "spss_null.csv": (24, [], "a|b"),
    "text_in_first_row.csv": (7, [2], "x|y"),
    "total_first_zenkoku.csv": (8, [2], "人口|世帯"),
    "total_last_with_rate.csv": (8, [10], "дома|люди|доля"),
    "two_header_rows.xlsx": (60, [], "2023 Sales|2023 Visits|2024 Sales|2024 Visits"),
    "year_over_names.xlsx": (8, [], "2016 all|2016 20 - 24 y|2016 25 - 29 y|2016 100+"),
    "zero_padded_format.xlsx": (120, [], "Age|Income|Discount|Visits"),
}


def read(name, options=None):
    return read_table((FOLDER / name).read_bytes(), name, options)


def downloads(table):
    kept = select_rows(table, suggest_columns(table).features).kept
    text = labelled_csv(table, kept, kept % 2).decode("utf-8-sig")
    book = load_workbook(io.BytesIO(labelled_excel(table, kept, kept % 2)))
    sheet = book.get_sheet_by_index(0, load_merged_cells=False)
    return list(csv.reader(io.StringIO(text, newline=""))), sheet.to_python()


@pytest.mark.parametrize("name", RIGHT)
def test_rows_and_columns(name):
    table, (rows, aside, features) = read(name), RIGHT[name]
    assert (len(table.frame), table.set_aside.row_numbers.tolist()) == (rows, aside)
    assert "|".join(suggest_columns(table).features) == features
    assert [len(lines) for lines in downloads(table)] == [1 + rows + len(aside)] * 2
    assert read(name, table.read_as).frame.equals(table.frame)


def test_cells():
    assert read("spss_null.csv").frame["a"].isna().sum() == 8
    assert read("na_class.csv").frame["group"].nunique() == 3
    assert read("multiselect.csv").frame["Q3"][2] == "1,3"
    assert read("eurostat_flags.tsv").frame["2022"][0] == 37.8
    assert read("encoding_gbk.csv").sample_words[:3] == ("地区", "收入", "支出")
    (doubt,) = read("sentinel_9999.csv").doubts
    assert doubt.details == {"column": "age", "value": "9999", "rows": [5, 19], "count": 2}
    for lines in downloads(read("zero_padded_format.xlsx")):
        assert (lines[1][0], lines[1][8]) == ("00001", "02100")


def test_a_letter_is_refused():
    with pytest.raises(InputError) as refusal:
        read("letter.txt")
    assert refusal.value.code == "not_a_table"
