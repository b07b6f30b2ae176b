"""From an Excel or OpenDocument workbook to a grid of cells."""

import datetime
import io
import re
import zipfile
import zlib

import numpy as np
from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from kmeans_core.data.delimited import unsupported
from kmeans_core.data.grid import Grid, transpose
from kmeans_core.data.limits import MARGIN_ROWS, MAX_BYTES, check_bytes, check_shape
from kmeans_core.errors import InputError

ZIP_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c [^>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^>/]*>""")
_SHARED_CELL = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")


def read_workbook(content: bytes, sheet: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """One sheet's cells, its name, and the names of all the sheets, with hidden ones last."""
    try:
        if content.startswith(ZIP_SIGNATURE):
            _check_archive(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            found = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            visible = [s.name for s in found if s.visible == SheetVisibleEnum.Visible]
            sheets = (*visible, *(s.name for s in found if s.name not in visible))
            if sheet is None:
                sheet = _first_table(book, visible or list(sheets))
            elif sheet not in sheets:
                message = f"The workbook has no sheet named {sheet!r}."
                raise InputError("no_such_sheet", message, sheet=sheet)
            cells = book.get_sheet_by_name(sheet, load_merged_cells=False)
            check_shape(cells.height, cells.width, MARGIN_ROWS)
            above = cells.start[0] if cells.start else 0
            rows = cells.to_python(preserve_errors=True)
    except PasswordError as error:
        message = "The workbook has a password. Save a copy without one."
        raise InputError("password_protected", message) from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        message = "The workbook is damaged or incomplete. Save it again."
        raise InputError("broken_file", message, format="Excel") from error

    check_shape(above + len(rows), len(rows[0]) if rows else 0, MARGIN_ROWS)
    columns = transpose([[]] * above + [[_as_text(cell) for cell in row] for row in rows])
    stored = np.zeros((above + len(rows), len(columns)), bool)
    stored[above:] = [[type(cell) in (int, float) for cell in row] for row in rows]
    return Grid(columns, np.full(len(stored), len(columns)), stored), sheet, sheets


def _first_table(book: CalamineWorkbook, names: list[str]) -> str:
    """The first sheet with a fair share of the numbers, which passes over covers and notes."""
    counts: dict[str, tuple[float, int]] = {}
    for name in names:
        top = book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=MARGIN_ROWS)
        cells = [cell for row in top for cell in row if cell != ""]
        numbers = sum(type(cell) in (int, float) for cell in cells)
        if numbers >= 10:
            return name
        counts[name] = (numbers + len(cells) / 2, -len(counts))
    if not counts:
        raise InputError("empty_file", "The file is empty.")
    return max(counts, key=counts.__getitem__)


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell.value if isinstance(cell, CellError) else str(cell)


def _check_archive(content: bytes) -> None:
    """Refuse what would not fit in memory once unpacked, before calamine unpacks it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
        if "xl/workbook.xml" not in names and "content.xml" not in names:
            known = {"word/document.xml": "Word", "xl/workbook.bin": "XLSB"}
            raise unsupported(next((known[name] for name in known if name in names), "ZIP"))
        shared = [name for name in names if name.lower().endswith("sharedstrings.xml")]
        texts = re.split(rb"<(?:\w+:)?si\b", archive.read(shared[0]))[1:] if shared else []
        lengths = np.array([*map(len, texts), 0])
        for name in names:
            _check_sheet(archive.read(name), lengths)  # reading also catches a false size


def _check_sheet(xml: bytes, text_lengths: np.ndarray) -> None:
    # calamine fills the whole rectangle between the outermost cells, however few they are.
    if cells := _FILLED_CELL.findall(xml):
        letters, digits = (set(part) for part in zip(*cells, strict=True))
        rows = [int(number) for number in digits]
        columns = [sum((c - 64) * 26**i for i, c in enumerate(name[::-1])) for name in letters]
        check_shape(max(rows) - min(rows) + 1, max(columns) - min(columns) + 1, MARGIN_ROWS)
    # It also copies a shared text into every cell that points to it.
    if len(xml) // 20 * int(text_lengths.max()) > MAX_BYTES:
        pointers = [int(number) for number in _SHARED_CELL.findall(xml)]
        check_bytes(int(text_lengths.take(pointers, mode="clip").sum()))
