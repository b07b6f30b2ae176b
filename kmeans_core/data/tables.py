"""Reading a person's own file as a table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from kmeans_core.data.limits import check_bytes, check_shape
from kmeans_core.data.reading import bulk
from kmeans_core.data.reading.delimited import read_delimited
from kmeans_core.data.reading.layout import find_body, row_doubts
from kmeans_core.data.reading.parquet import PARQUET_SIGNATURE, read_parquet
from kmeans_core.data.reading.refusals import not_a_table, unsupported
from kmeans_core.data.reading.values import read_values
from kmeans_core.data.reading.workbooks import XLS_SIGNATURE, ZIP_SIGNATURE, read_workbook
from kmeans_core.data.records import Doubt, FileKind, ReadOptions, Table
from kmeans_core.errors import InputError

__all__ = ["Doubt", "ReadOptions", "Table", "kind_of", "read_table"]

_OTHER_SIGNATURES = {
    b"%PDF-": "PDF",
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"GIF87a": "GIF",
    b"GIF89a": "GIF",
    b"\x1f\x8b": "gzip",
    b"7z\xbc\xaf": "7z",
    b"SQLite format 3": "SQLite",
    b"\x93NUMPY": "NumPy",
}


def read_table(content: bytes, name: str, options: ReadOptions | None = None) -> Table:
    """Read delimited text, a workbook or Parquet. The bytes say which, whatever the name."""
    options = options or ReadOptions()
    check_bytes(len(content))
    for signature, other in _OTHER_SIGNATURES.items():
        if content.startswith(signature):
            raise unsupported(other)
    return _without_sum_row(
        _read_quickly(content, name, options) or _read_carefully(content, name, options)
    )


def kind_of(content: bytes) -> FileKind:
    if content.startswith(PARQUET_SIGNATURE) and not content[:16].decode("latin-1").isprintable():
        return "parquet"
    return "workbook" if content.startswith((ZIP_SIGNATURE, XLS_SIGNATURE)) else "text"


def _read_quickly(content: bytes, name: str, options: ReadOptions) -> Table | None:
    if kind_of(content) != "text" or len(content) < bulk.MIN_BYTES:
        return None
    try:
        sample = _read_carefully(bulk.ends(content), name, options)
    except InputError:  # only the whole file can say which row is at fault
        return None
    return bulk.read_bulk(content, sample)


def _read_carefully(content: bytes, name: str, options: ReadOptions) -> Table:
    kind = kind_of(content)
    sheets: tuple[str, ...] = ()
    read_as = ReadOptions(number_format=options.number_format)
    if kind == "parquet":
        body = read_parquet(content)
    else:
        if kind == "workbook":
            grid, sheet, sheets = read_workbook(content, options.sheet)
            read_as = replace(read_as, header_row=options.header_row, sheet=sheet)
        else:
            grid, read_as = read_delimited(content, options)
        body = find_body(grid, read_as)
    check_shape(len(body.row_numbers), len(body.columns))

    values = read_values(body, read_as)
    typed = pa.table(body.columns)
    table = Table(
        name=name,
        kind=kind,
        frame=values.frame,
        row_numbers=body.row_numbers,
        read_as=replace(read_as, header_row=body.header_row, number_format=values.number_format),
        sheets=sheets,
        doubts=(*body.doubts, *values.doubts),
        strays=values.strays,
        typed=partial(typed.slice, 0),
        typed_nbytes=typed.get_total_buffer_size(),
    )
    is_uneven = len(body.columns) == 1 or any(d.code == "short_rows" for d in table.doubts)
    if kind == "text" and is_uneven and not table.number_columns and options == ReadOptions():
        raise not_a_table()
    return table


def _without_sum_row(table: Table) -> Table:
    """Leave out a last row that has no label to give it away, but is the sum of the others."""
    rows = len(table.frame) - 1
    columns = (table.frame[name].to_numpy() for name in table.number_columns)
    matched = 0
    for column in columns:
        if abs(column[-1]) > 0:
            if not np.isclose(np.nansum(column[:-1]), column[-1], rtol=1e-9, atol=0):
                return table
            matched += bool(np.count_nonzero(column[:-1]) > 2)
    # Among a few small numbers it could be chance, unless the row lacks its name.
    if matched < 2 or table.kind == "parquet" or (rows < 8 and table.frame.iloc[-1].notna().all()):
        return table
    return replace(
        table,
        frame=table.frame[:rows],
        row_numbers=table.row_numbers[:rows],
        doubts=(*table.doubts, *row_doubts("totals_left_out", table.row_numbers[rows:])),
        strays={name: kept for name, odd in table.strays.items() if len(kept := odd[odd < rows])},
        typed=partial(_first_rows, table.typed, rows),
    )


def _first_rows(typed: Callable[[int | None], pa.Table], limit: int, rows: int | None) -> pa.Table:
    return typed(rows)[:limit]
