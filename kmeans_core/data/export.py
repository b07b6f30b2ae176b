"""Tables as CSV or Excel bytes, safe to open in a spreadsheet."""

import codecs
import io
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from numbers import Real

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from numpy.typing import ArrayLike, NDArray

from kmeans_core.data.limits import MAX_EXCEL_ROWS, MAX_EXCEL_TEXT, in_force
from kmeans_core.data.reading.numerals import matches, survey, usual_sign
from kmeans_core.data.records import Table, unique_names
from kmeans_core.errors import InputError

Labels = ArrayLike | pd.DataFrame

_CSV_BLOCK_ROWS = 50_000  # written at a time, so that only the result is held whole
_FORMULA = r"^\s*[-=+@＝＋－＠]|^[\t\r]"
_HARMLESS = r"^ *(-+|[-+－][0-9０-９.,' $€£¥円%\x{a0}\x{202f}]+([eE][-+]?\d+)?) *$"
_CODE = r"^[^\d.,]*0\d|^\s*\+[\d ]{7,}$"  # leading zeros, or a phone number
_MOST_DECIMALS = 10
_ISO_DATE = r"(19|[2-9]\d)\d\d-\d\d-\d\d( \d\d:\d\d:\d\d)?"


@dataclass(frozen=True, slots=True)
class _Amount:
    """A number that Excel is to show with its sign, such as € or %."""

    value: float
    style: str

    def __str__(self) -> str:
        return f"{self.value:,.2f} ¤"  # about as wide as Excel shows it


@dataclass(frozen=True)
class Guarded:
    """The cells, names included, to which a CSV download gives a leading '."""

    count: int
    example: str | None  # as it was typed


def labelled_csv(table: Table, kept: ArrayLike, labels: Labels, name: str = "cluster") -> bytes:
    """Every row below the header as it was typed, with `labels` at the positions `kept`.

    `labels` is one column, which is given `name`, or a frame of several. Other rows get blanks.
    """
    frame = _with_labels(_every_row(table), table, kept, labels, name)
    return to_csv(frame, *marks_for(table))


def guarded_cells(table: Table, added: Iterable[str] = ()) -> Guarded:
    """What `labelled_csv` changes in the table, and in `added` texts such as segments' names."""
    cells = _every_row(table)
    texts = [column for _, column in cells.items() if column.dtype.kind not in "iuf"]
    columns = (_csv_text(column) for column in (pd.Series([*cells, *added]), *texts))
    risky = [found for column in columns if len(found := column.filter(_is_formula(column)))]
    return Guarded(sum(map(len, risky)), risky[0][0].as_py() if risky else None)


def marks_for(table: Table) -> tuple[str, str]:
    """The separator and the decimal mark. Whoever sent semicolons expects them back."""
    if table.read_as.separator != ";":
        return ",", "."
    return ";", "," if table.read_as.number_format == "comma" else "."


def labelled_excel(table: Table, kept: ArrayLike, labels: Labels, name: str = "cluster") -> bytes:
    """As `labelled_csv`, with number cells wherever that loses nothing."""
    check_fits_excel(len(table.frame), table.frame.shape[1] + 1)
    cells, numbers = _every_row(table), set(table.number_columns)
    usual = (table.read_as.number_format if table.kind == "text" else None) or "point"
    for column in list(cells):
        typed = cells[column].astype("str")
        if column in numbers:
            values = table.frame[column].set_axis(table.row_numbers).reindex(cells.index)
            # Gap codes and the rows that were set aside are numbers too.
            if values.hasnans and (found := survey(pa.table([_csv_text(typed)], ["cells"])[0])):
                values = values.fillna(pd.Series(found.values(found.proves or usual), cells.index))
            cells[column] = _number_cells(typed, values)
        elif table.kind == "workbook":
            dated = typed.where(typed.str.fullmatch(_ISO_DATE))
            dates = pd.to_datetime(dated, format="ISO8601", errors="coerce")
            cells[column] = typed.astype(object).mask(dates.notna(), dates.astype(object))
    return to_excel(_with_labels(cells, table, kept, labels, name))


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
                    style = "yyyy-mm-dd" if cell == cell.normalize() else "yyyy-mm-dd hh:mm:ss"
                    sheet.write_datetime(row, index, cell, styled(style))
                elif cell != "":
                    sheet.write_string(row, index, _excel_text(str(cell), str(name)))
    return output.getvalue()


def check_excel(table: Table, added: int = 1) -> None:
    """Raise what `labelled_excel` would with `added` columns, without writing the workbook."""
    width = max(table.frame.shape[1], table.set_aside.cells.shape[1])
    check_fits_excel(len(table.frame) + len(table.set_aside), width + added)
    for name, column in _every_row(table).items():
        _excel_text(str(name), str(name)[:40])
        _excel_text(max(column.dropna().astype("str").tolist(), key=len, default=""), str(name))


def check_fits_excel(rows: int, columns: int) -> None:
    limit = in_force().excel_cells
    if (cells := rows * columns) > limit or rows > MAX_EXCEL_ROWS:
        message = f"An Excel download holds at most {limit:,} cells. Use CSV."
        raise InputError("too_large_for_excel", message, cells=cells, limit=limit)


def _number_cells(typed: pd.Series, values: pd.Series) -> pd.Series:
    """Numbers, but for what a number cell would spoil: codes, and digits past its precision."""
    tidy = pc.utf8_normalize(pa.array(typed), "NFKC")
    is_number = np.isfinite(values) & ~matches(tidy, _CODE)
    for at in typed.index[is_number & matches(tidy, r"^[^eE]*[1-9](\D?\d){15}[^eE]*$")]:
        digits, value = re.sub(r"\D", "", typed[at]).strip("0"), abs(values[at])
        held = f"{value:.{len(digits) - 1}e}".replace(".", "").startswith(digits)
        is_number[at] = held and value < 1e15 and len(digits) <= 17
    cells = typed.astype(object).mask(is_number, values.astype(object))
    raised = values[is_number & matches(tidy, r"^\s*\+")]
    cells[raised.index] = raised.map(lambda value: _Amount(value, "+General")).astype(object)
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


def _every_row(table: Table) -> pd.DataFrame:
    """The data and the rows set aside, by row number."""
    cells, aside = table.cells.set_axis(table.row_numbers), table.set_aside
    if not aside:
        return cells
    return pd.concat([aside.cells.set_axis(aside.row_numbers), cells]).sort_index()


def _with_labels(
    cells: pd.DataFrame, table: Table, kept: ArrayLike, labels: Labels, name: str
) -> pd.DataFrame:
    if not isinstance(labels, pd.DataFrame):
        labels = pd.DataFrame({name: pd.Series(np.asarray(labels), dtype="Int64")})
    names = unique_names([*cells.columns, *map(str, labels.columns)])[cells.shape[1] :]
    added = labels.set_axis(table.row_numbers[np.asarray(kept, int)]).set_axis(names, axis=1)
    added = added.astype({n: "Int64" for n in names if added[n].dtype.kind in "iu"})  # with gaps
    return pd.concat([cells, added.reindex(cells.index)], axis=1)


def _csv_text(column: pd.Series) -> pa.ChunkedArray:
    cells = column if column.dtype.kind in "iuf" else column.astype("str")
    return pa.array(cells, from_pandas=True).cast(pa.large_string()).fill_null("")


def _is_formula(cells: pa.ChunkedArray) -> NDArray[np.bool_]:
    risky = matches(cells, _FORMULA)
    return risky & ~matches(cells, _HARMLESS) if risky.any() else risky


def _csv_cells(column: pd.Series, separator: str, decimal: str = ".") -> pa.ChunkedArray:
    cells = _csv_text(column)
    if column.dtype.kind in "iuf":
        return cells if decimal == "." else pc.replace_substring(cells, ".", decimal)
    if (risky := _is_formula(cells)).any():
        cells = pc.if_else(risky, pc.utf8_replace_slice(cells, 0, 0, "'"), cells)
    special = rf'["\r\n{re.escape(separator)}]'
    if not matches(cells, special).any():
        return cells
    escaped = pc.replace_substring(cells, '"', '""')
    return pc.replace_substring_regex(escaped, f"(?s)^.*{special}.*$", r'"\0"')
