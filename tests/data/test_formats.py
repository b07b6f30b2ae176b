"""Workbooks, Parquet, and the limits on every format."""

import datetime as dt
import decimal
import gzip
import io
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from kmeans_core.data import limits
from kmeans_core.data.tables import ReadOptions, read_table
from kmeans_core.errors import InputError


def workbook(sheets, corner=(0, 0), far_cell=None):
    output = io.BytesIO()
    options = {"in_memory": True, "default_date_format": "dd/mm/yy hh:mm"}
    with xlsxwriter.Workbook(output, options) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(corner[0] + index, corner[1], row)
            if far_cell:
                sheet.write(*far_cell, 1)
    return output.getvalue()


def parquet(columns, **options):
    output = io.BytesIO()
    pq.write_table(pa.table(columns), output, **options)
    return output.getvalue()


def archive(members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        for name, content in members.items():
            zipped.writestr(name, content)
    return output.getvalue()


def opendocument(rows):
    xml = f"""<office:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x">
    <office:body><office:spreadsheet><table:table table:name="One">{rows}</table:table>
    </office:spreadsheet></office:body></office:document-content>"""
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return archive({"mimetype": mimetype, "META-INF/manifest.xml": "<m/>", "content.xml": xml})


def repeated(value, rows, columns):
    return (
        f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell'
        f' table:number-columns-repeated="{columns}" office:value-type="float"'
        f' office:value="{value}"/></table:table-row>'
    )


def refusal(content, **options):
    with pytest.raises(InputError) as caught:
        read_table(content, "file", ReadOptions(**options))
    return caught.value.code


def test_the_sheet_with_the_table_is_read_unless_another_is_chosen():
    sheets = {"Empty": [], "Cover": [["Report"], [2024]], "Data": [["x", "y"], [1, 2], [3, 4]]}
    content = workbook(sheets, corner=(2, 1))
    table = read_table(content, "wrongly named.csv")
    assert table.frame.to_dict("list") == {"x": [1, 3], "y": [2, 4]}
    assert table.read_as == ReadOptions(header_row=3, number_format="point", sheet="Data")
    assert (table.sheets, table.row_numbers.tolist()) == (tuple(sheets), [4, 5])
    assert list(read_table(content, "a", ReadOptions(sheet="Cover")).frame) == ["Report"]
    assert refusal(content, sheet="Other") == "no_such_sheet"
    assert refusal(content, sheet="Empty") == "empty_file"


def test_workbook_cells_keep_their_meaning():
    rows = [
        ["id", "day", "at", "ok", "stored", "mixed"],
        ["001", dt.date(2024, 1, 5), dt.time(9, 30), True, 1.234, 1.234],
        ["002", dt.datetime(2024, 2, 6, 7, 8), dt.time(10), False, 2.345, "2,5"],
    ]
    table = read_table(workbook({"Data": rows}), "book.xlsx")
    assert table.frame.to_dict("list") == {
        "id": [1, 2],
        "day": ["2024-01-05", "2024-02-06 07:08:00"],
        "at": ["09:30:00", "10:00:00"],
        "ok": ["TRUE", "FALSE"],
        "stored": [1.234, 2.345],
        "mixed": [1.234, 2.5],
    }
    assert table.cells["id"].tolist() == ["001", "002"]


def test_opendocument():
    table = read_table(opendocument(repeated(1.5, 2, 2) + repeated(4, 1, 2)), "book.ods")
    assert table.frame.sum().tolist() == [7, 7]


def test_parquet_columns_of_any_type():
    columns = {
        "id": [2**60 + 1, None],
        "single": pa.array([0.1, np.nan], pa.float32()),
        "money": [decimal.Decimal("1.50"), decimal.Decimal("2.25")],
        "typed": ["1.5", "NA"],
        "day": [dt.date(2024, 1, 5), None],
        "span": [dt.timedelta(1), dt.timedelta(2)],
        "list": [["a", "b"], []],
        "ok": [True, False],
    }
    table = read_table(parquet(columns), "file.parquet")
    assert table.number_columns == ("id", "single", "money", "typed")
    assert table.frame.iloc[0, 1:5].tolist() == [0.1, 1.5, 1.5, "2024-01-05"]
    assert table.cells["id"][0] == 2**60 + 1


def test_damaged_and_foreign_files():
    assert refusal(workbook({"Data": [["x"], [1]]})[:-200]) == "broken_file"
    assert refusal(parquet({"x": [1]})[:-20]) == "broken_file"
    assert refusal(b"\xd0\xcf\x11\xe0" + bytes(600)) == "broken_file"


@pytest.mark.parametrize("encoding", [None, "cp1252"])
@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "PNG"),
        (b"%PDF-1.7\n1 2", "PDF"),
        (gzip.compress(b"".join(b"%d,%d\n" % (i, i * i) for i in range(99)), mtime=0), "GZIP"),
    ],
    ids=["png", "pdf", "gzip"],
)
def test_other_files_are_called_what_they_are(content, kind, encoding):
    with pytest.raises(InputError, match=f"^{kind} files cannot be read"):
        read_table(content, "file", ReadOptions(encoding=encoding))


@pytest.mark.parametrize(
    ("members", "kind"),
    [
        ({"word/document.xml": "<a/>"}, "Word"),
        ({"ppt/presentation.xml": "<a/>"}, "PowerPoint"),
        (
            {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": "<a/>"},
            "OpenDocument text",
        ),
        ({"data.csv": "x\n1"}, "ZIP"),
    ],
)
def test_other_archives_are_called_what_they_are(members, kind):
    with pytest.raises(InputError, match=f"^{kind} files cannot be read"):
        read_table(archive(members), "file")


def test_parquet_cells_come_back_as_they_were():
    columns = {
        "exact": [decimal.Decimal("1234567890.123456789")],
        "never": [dt.datetime(9999, 12, 31)],
        "span": [dt.timedelta(seconds=1.25)],
    }
    table = read_table(parquet(columns, use_deprecated_int96_timestamps=True), "file")
    assert table.cells.iloc[0].tolist() == [
        "1234567890.123456789",
        "9999-12-31 00:00:00.000000",
        "0:00:01.250000",
    ]
    assert table.frame["exact"][0] == pytest.approx(1234567890.123456789)


@pytest.mark.parametrize(
    ("value", "style", "cell"),
    [
        (1, "00000", "00001"),
        (123456, "000", "123456"),
        (600001, r"000\-0000", "060-0001"),
        (7, '"C&"000', "C&007"),
        (7, "0.00", "7"),
        (90.25 / 86400, "[h]:mm:ss.00", "0:01:30.250"),
        (1.5, "[h]:mm:ss", "36:00:00"),
    ],
)
def test_a_format_that_is_part_of_the_cell_is_kept(value, style, cell):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["a", "x"])
        sheet.write(1, 0, value, book.add_format({"num_format": style}))
        sheet.write(1, 1, 2.5)
    assert read_table(output.getvalue(), "file").cells.iloc[0].tolist() == [cell, "2.5"]


def test_small_files_that_unpack_past_the_limits():
    assert refusal(workbook({"A": [[1]]}, far_cell=(1_000_000, 1_999))) == "too_many_cells"
    assert refusal(workbook({"A": [[1]]}, far_cell=(1, 16_000))) == "too_many_columns"
    assert refusal(workbook({"A": [["a" * 32_000] * 100] * 70})) == "file_too_large"
    assert refusal(opendocument(repeated(1, 1_000_000, 90))) == "too_many_cells"
    assert refusal(parquet({"x": pa.nulls(2_000_001, pa.int8())})) == "too_many_rows"
    text = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["a" * 100_000])
    assert refusal(parquet({"x": text}, store_schema=False)) == "file_too_large"


@limits.within(limits.Limits(megabytes=1))
def test_size_limit_holds_packed_and_unpacked():
    assert refusal(b"1,2\n" * 300_000) == "file_too_large"
    assert refusal(archive({"xl/workbook.xml": " " * 1_100_000})) == "file_too_large"


@limits.within(limits.Limits(rows=10, cells=25))
def test_shape_limits_count_data_rows_only():
    assert refusal(b"1," * 2000 + b"1\n") == "too_many_columns"
    assert len(read_table(b"Title\nx,y\n" + b"1,2\n" * 10, "file").frame) == 10
    assert refusal(b"x,y\n" + b"1,2\n" * 11) == "too_many_rows"
    assert refusal(b"x,y,z\n" + b"1,2,4\n" * 9) == "too_many_cells"
