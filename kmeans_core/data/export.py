"""Tables as CSV or Excel bytes, safe to open in a spreadsheet."""

import codecs
import io
import math
import re
from dataclasses import dataclass
from functools import cache
from numbers import Real

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from numpy.typing import ArrayLike

from kmeans_core.data.limits import MAX_EXCEL_CELLS, MAX_EXCEL_ROWS, MAX_EXCEL_TEXT
from kmeans_core.data.reading.layout import unique_names
from kmeans_core.data.reading.numerals import matches, usual_sign
from kmeans_core.data.records import Table
from kmeans_core.errors import InputError

_CSV_BLOCK_ROWS = 50_000  # so that the only whole copy is the result
_FORMULA = r"^\s*[-=+@＝＋－＠]|^[\t\r]"
_HARMLESS = r"^ *(-+|[-+－][0-9０-９.,' $€£¥円%\x{a0}\x{202f}]+([eE][-+]?\d+)?) *$"
_LEADING_ZERO = r"^[^\d.,]*0\d"
_INEXACT = r"\d[eE][-+]?\d|\.\d$"
_MOST_DECIMALS = 10
_ISO_DATE = r"(19|[2-9]\d)\d\d-\d\d-\d\d( \d\d:\d\d:\d\d)?"


@dataclass(frozen=True, slots=True)
class _Amount:
    """A number that Excel is to show with its sign, such as € or %."""

    value: float
    style: str

    def __str__(self) -> str:
        return f"{self.value:,.2f} ¤"  # about as wide as Excel shows it


def labelled_csv(table: Table, kept: ArrayLike, labels: ArrayLike, name: str = "cluster") -> bytes:
    """Every row as it was typed, with `labels` at the positions `kept` and a blank elsewhere."""
    return to_csv(_with_labels(table.cells, kept, labels, name), separator_for(table))


def separator_for(table: Table) -> str:
    """Whoever sent semicolons has a spreadsheet that expects them back."""
    return ";" if table.read_as.separator == ";" else ","


def labelled_excel(
    table: Table, kept: ArrayLike, labels: ArrayLike, name: str = "cluster"
) -> bytes:
    """As `labelled_csv`, with number cells wherever that loses nothing."""
    check_fits_excel(len(table.frame), table.frame.shape[1] + 1)
    cells, numbers = table.cells, set(table.number_columns)
    for column in list(cells):
        typed = cells[column].astype("str")
        if column in numbers:
            cells[column] = _number_cells(typed, table.frame[column])
        elif table.kind == "workbook":
            dated = typed.where(typed.str.fullmatch(_ISO_DATE))
            dates = pd.to_datetime(dated, format="ISO8601", errors="coerce")
            cells[column] = typed.astype(object).mask(dates.notna(), dates.astype(object))
    return to_excel(_with_labels(cells, kept, labels, name))


def to_csv(frame: pd.DataFrame, separator: str = ",", decimal: str = ".") -> bytes:
    """UTF-8 with the mark that Excel needs in order to see it. The index is not written."""
    names = _csv_cells(pd.Series(frame.columns.map(str)), separator).to_pylist()
    output = io.BytesIO()
    output.write(codecs.BOM_UTF8 + f"{separator.join(names)}\r\n".encode())
    for start in range(0, len(frame), _CSV_BLOCK_ROWS):
        block = frame.iloc[start : start + _CSV_BLOCK_ROWS]
        columns = [_csv_cells(column, separator, decimal) for _, column in block.items()]
        lines = pc.binary_join_element_wise(*columns, pa.scalar(separator, pa.large_string()))
        output.write("\r\n".join([*lines.to_pylist(), ""]).encode())
    return output.getvalue()


def to_excel(frame: pd.DataFrame) -> bytes:
    """One sheet, in which text is always text. The index is not written."""
    check_fits_excel(*frame.shape)
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "remove_timezone": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        styled = cache(lambda style: book.add_format({"num_format": style}))
        day, moment = styled("yyyy-mm-dd"), styled("yyyy-mm-dd hh:mm:ss")
        for index, (name, column) in enumerate(frame.items()):
            cells = [str(name), *column.astype(object).where(column.notna(), "")]
            width = max(len(str(cell).encode()) for cell in cells[:50])
            sheet.set_column(index, index, min(max(width + 2, 9), 40))
            for row, cell in enumerate(cells):
                if type(cell) is not bool and isinstance(cell, Real) and math.isfinite(cell):
                    sheet.write_number(row, index, cell)
                elif isinstance(cell, _Amount):
                    sheet.write_number(row, index, cell.value, styled(cell.style))
                elif isinstance(cell, pd.Timestamp):
                    sheet.write_datetime(
                        row, index, cell, day if cell == cell.normalize() else moment
                    )
                elif cell != "":
                    sheet.write_string(row, index, _excel_text(str(cell), str(name)))
    return output.getvalue()


def check_excel(table: Table) -> None:
    """Raise what `labelled_excel` would, without the cost of writing the workbook."""
    check_fits_excel(len(table.frame), table.frame.shape[1] + 1)
    cells = table.typed(None)
    for name, column in zip(cells.column_names, cells.columns, strict=True):
        _excel_text(name, name[:40])
        if pa.types.is_large_string(column.type):
            longest = np.argmax(pc.utf8_length(column).fill_null(0))
            _excel_text(column[int(longest)].as_py() or "", name)


def fits_excel(rows: int, columns: int) -> bool:
    return rows * columns <= MAX_EXCEL_CELLS and rows <= MAX_EXCEL_ROWS


def check_fits_excel(rows: int, columns: int) -> None:
    if not fits_excel(rows, columns):
        message = f"An Excel download holds at most {MAX_EXCEL_CELLS:,} cells. Use CSV."
        raise InputError(
            "too_large_for_excel", message, cells=rows * columns, limit=MAX_EXCEL_CELLS
        )


def _number_cells(typed: pd.Series, values: pd.Series) -> pd.Series:
    """Numbers, but for what a number cell would spoil: leading zeros and more than 15 digits."""
    tidy = pc.utf8_normalize(pa.array(typed), "NFKC")
    is_long = (values.abs() >= 1e15) & ~matches(tidy, _INEXACT)
    is_number = values.notna() & ~matches(tidy, _LEADING_ZERO) & ~is_long
    cells = typed.astype(object).mask(is_number, values.astype(object))
    marked = tidy.filter(is_number.to_numpy() & matches(tidy, r"[^-+\d.,eE\s()'’−–▲△]"))
    if not (sign := usual_sign(marked[:100].to_pylist())):
        return cells
    is_signed = is_number & matches(tidy, re.escape(sign))
    amounts = values[is_signed].astype(float)
    exact = (n for n in range(_MOST_DECIMALS) if amounts.round(n).equals(amounts))
    digits = f"#,##{0:.{next(exact, _MOST_DECIMALS)}f}"
    # Beside a bare 15, which was read as 15%, a true 12% would be on another scale.
    if sign == "%" and not (values[is_number & ~is_signed].abs() > 1).any():
        amounts = amounts.map(lambda value: float(f"{value / 100:.15g}"))
        style = f"{digits}%"
    else:
        unit = sign.replace("\\", "¥")
        follows = matches(tidy, rf"\d.*{re.escape(sign)}").any()
        space = " " * bool(matches(tidy, f" {re.escape(sign)}").any())
        style = f'{digits}"{space}{unit}"' if follows else f'"{unit}"{digits}'
    return cells.mask(is_signed, amounts.map(lambda value: _Amount(value, style)))


def _excel_text(text: str, column: str) -> str:
    if len(text) > MAX_EXCEL_TEXT:
        message = f"A cell in column {column!r} is too long for Excel. Use CSV."
        raise InputError("text_too_long_for_excel", message, column=column, limit=MAX_EXCEL_TEXT)
    return text


def _with_labels(
    cells: pd.DataFrame, kept: ArrayLike, labels: ArrayLike, name: str
) -> pd.DataFrame:
    clusters = pd.Series(np.asarray(labels), np.asarray(kept), dtype="Int64").reindex(cells.index)
    return pd.concat([cells, clusters.rename(unique_names([*cells.columns, name])[-1])], axis=1)


def _csv_cells(column: pd.Series, separator: str, decimal: str = ".") -> pa.ChunkedArray:
    is_number = column.dtype.kind in "iuf"
    cells = pa.array(column if is_number else column.astype("str"), from_pandas=True)
    cells = cells.cast(pa.large_string()).fill_null("")
    if is_number:
        return cells if decimal == "." else pc.replace_substring(cells, ".", decimal)
    risky = matches(cells, _FORMULA)
    if risky.any() and (risky := risky & ~matches(cells, _HARMLESS)).any():
        cells = pc.if_else(risky, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)
    special = matches(cells, rf'["\r\n{re.escape(separator)}]')
    if special.any():
        escaped = pc.replace_substring(cells, '"', '""')
        quote, nothing = (pa.scalar(text, cells.type) for text in ('"', ""))
        cells = pc.if_else(
            special, pc.binary_join_element_wise(quote, escaped, quote, nothing), cells
        )
    return cells
