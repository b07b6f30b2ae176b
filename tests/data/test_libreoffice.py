"""A real spreadsheet opens our downloads, and saves the workbooks that we read."""

import csv
import datetime as dt
import os
import shutil
import subprocess

import pytest
import xlsxwriter

from kmeans_core.data.export import labelled_excel
from kmeans_core.data.tables import read_table
from kmeans_core.errors import InputError

AS_SHOWN = "csv:Text - txt - csv (StarCalc):44,34,76"  # commas, double quotes, UTF-8


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    if not (program := shutil.which("soffice")):
        missing = "LibreOffice is not installed: apt-get install libreoffice-calc-nogui"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)
    folder = tmp_path_factory.mktemp("office")

    def converted(path, kind):
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = [program, profile, "--headless", "--convert-to", kind, "--outdir", folder, path]
        english = os.environ | {"LC_ALL": "C.UTF-8"}
        subprocess.run(command, check=True, capture_output=True, timeout=300, env=english)
        return folder / f"{path.stem}.{kind.partition(':')[0]}"

    return converted


def test_the_excel_download_shows_the_cells_that_were_typed(convert, tmp_path):
    rows = [
        ["id", "name", "phone", "price", "share", "change", "exact"],
        ["00001", "=1+1", "+14155550100", "$1,200.50", "12%", "+5", "0.1234567890123456789"],
        ["00002", "東京", "+442079460001", "$3.25", "7%", "-2.5", "1.5"],
        ["00003", "@Cy", "+14155550102", "$10.00", "30%", "4", "2"],
        ["", "Total", "", "$1,213.75", "49%", "6.5", ""],
    ]
    table = read_table("\n".join(map("\t".join, rows)).encode(), "file.tsv")
    assert table.set_aside.reasons == ("total",)
    (path := tmp_path / "download.xlsx").write_bytes(labelled_excel(table, [0, 2], [1, 0]))
    shown = list(csv.reader(convert(path, AS_SHOWN).read_text("utf-8").splitlines()))
    assert shown == [
        [*row, last] for row, last in zip(rows, ["cluster", "1", "", "0", ""], strict=True)
    ]


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_a_workbook_that_libreoffice_saved(convert, tmp_path, kind):
    with xlsxwriter.Workbook(path := tmp_path / "saved.xlsx") as book:
        book.add_worksheet("Cover").write(0, 0, "Report")
        sheet = book.add_worksheet("Shops")
        sheet.write_row(0, 0, ["No", "店", "Opened"])
        sheet.merge_range(0, 3, 0, 4, "2024")
        sheet.write_row(1, 3, ["Sales", "Share"])
        styles = [book.add_format({"num_format": s}) for s in ("000", "@", "d/m/yy", "0.0", "0%")]
        for row in range(1, 6):
            cells = [row, f"Café {row}", dt.date(2024, 1, row), 100.25 * row**2, row / 16]
            for column, (cell, style) in enumerate(zip(cells, styles, strict=True)):
                sheet.write(row + 1, column, cell, style)
        sheet.write(7, 1, "Alle")
        for column in "DE":
            sheet.write_formula(f"{column}8", f"=SUM({column}3:{column}7)", value="")
    table = read_table(convert(path, kind).read_bytes(), "file")
    assert table.frame.to_dict("list") == {
        "No": [1, 2, 3, 4, 5],
        "店": [f"Café {row}" for row in range(1, 6)],
        "Opened": [f"2024-01-0{row}" for row in range(1, 6)],
        "2024 Sales": [100.25, 401, 902.25, 1604, 2506.25],
        "2024 Share": [0.0625, 0.125, 0.1875, 0.25, 0.3125],
    }
    assert (table.read_as.sheet, table.set_aside.reasons) == ("Shops", ("total",))
    assert table.cells["No"][0] == ("1" if kind == "xls" else "001")  # formats of .xls are not read


@pytest.mark.parametrize("kind", ["doc", "docx", "odt"])
def test_a_document_is_not_called_a_damaged_workbook(convert, tmp_path, kind):
    (path := tmp_path / "letter.txt").write_text("Dear Sam")
    with pytest.raises(InputError) as refusal:
        read_table(convert(path, kind).read_bytes(), "file")
    assert refusal.value.code == "unsupported_format"
