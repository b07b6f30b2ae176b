"""From an Excel or OpenDocument workbook to a grid of cells."""

import datetime
import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import python_calamine as calamine

from kmeans_core.data.limits import MARGIN_ROWS, check_shape
from kmeans_core.data.reading.archives import checked_archive
from kmeans_core.data.reading.grid import Grid, transpose
from kmeans_core.data.reading.refusals import broken_file, empty_file, unsupported
from kmeans_core.errors import InputError

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # of .xlsx and .ods, and of .xls
# Other programs use the container of .xls too. Each names its main stream.
_STREAMS = {"WordDocument": "Word", "PowerPoint Document": "PowerPoint", "__substg1.0_": "Outlook"}
_DAMAGE = (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def read_workbook(content: bytes, sheet: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """One sheet's cells, its name, and the names of all the sheets, with hidden ones last."""
    with _opened(content) as book:
        visible, sheets = _sheets(book)
        if sheet is not None and sheet not in sheets:
            message = f"The workbook has no sheet named {sheet!r}."
            raise InputError("no_such_sheet", message, sheet=sheet)
        cells = _first_table(book, (visible or sheets) if sheet is None else [sheet])
        above = cells.start[0] if cells.start else 0
        check_shape(above + cells.height, cells.width, MARGIN_ROWS)
        rows = cells.to_python(preserve_errors=True)
    columns = transpose([[]] * above + [[_as_text(cell) for cell in row] for row in rows])
    stored = np.zeros((above + len(rows), len(columns)), bool)
    stored[above:] = [[type(cell) in (int, float) for cell in row] for row in rows]
    return Grid(columns, np.full(len(stored), len(columns)), stored), cells.name, sheets


def sheet_names(content: bytes) -> tuple[str, ...]:
    with _opened(content) as book:
        return _sheets(book)[1]


@contextmanager
def _opened(content: bytes) -> Iterator[calamine.CalamineWorkbook]:
    try:
        if content.startswith(SIGNATURES[0]):
            content = checked_archive(content)
        with calamine.load_workbook(io.BytesIO(content)) as book:
            yield book
    except calamine.PasswordError as error:
        message = "The workbook has a password. Save a copy without one."
        raise InputError("password_protected", message) from error
    except _DAMAGE as error:
        kinds = [kind for name, kind in _STREAMS.items() if name.encode("utf-16-le") in content]
        raise (unsupported(kinds[0]) if kinds else broken_file("Excel")) from error


def _sheets(book: calamine.CalamineWorkbook) -> tuple[list[str], tuple[str, ...]]:
    """The names of the visible sheets, and of all of them."""
    found = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    visible = [s.name for s in found if s.visible == calamine.SheetVisibleEnum.Visible]
    return visible, (*visible, *(s.name for s in found if s.name not in visible))


def _first_table(book: calamine.CalamineWorkbook, names: Sequence[str]) -> calamine.CalamineSheet:
    """The first sheet with a fair share of numbers, which passes over covers and notes."""
    best, most = None, -1.0
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        cells = [cell for row in sheet.to_python(nrows=MARGIN_ROWS) for cell in row if cell != ""]
        numbers = sum(type(cell) in (int, float) for cell in cells)
        if numbers >= 10:
            return sheet
        if (weight := numbers + len(cells) / 2) > most:
            best, most = sheet, weight
    if best is None:
        raise empty_file()
    return best


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds()), 3), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
        return "-" * (cell.days < 0) + clock
    return cell.value if isinstance(cell, calamine.CellError) else str(cell)
