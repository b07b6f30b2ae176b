"""Reading a person's own file as a table."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from kmeans_core.data.limits import check_bytes, check_shape
from kmeans_core.data.reading import bulk, decoding
from kmeans_core.data.reading.delimited import read_delimited
from kmeans_core.data.reading.gap_codes import without_gap_codes
from kmeans_core.data.reading.grid import Body
from kmeans_core.data.reading.layout import find_body
from kmeans_core.data.reading.parquet import PARQUET_SIGNATURE, read_parquet
from kmeans_core.data.reading.refusals import not_a_table
from kmeans_core.data.reading.totals import find_totals
from kmeans_core.data.reading.values import read_values
from kmeans_core.data.reading.workbooks import SIGNATURES, read_workbook, sheet_names
from kmeans_core.data.records import AsideReason, Doubt, FileKind, ReadOptions, Table, row_doubts
from kmeans_core.errors import InputError

__all__ = ["Doubt", "ReadOptions", "Table", "kind_of", "read_table", "sheet_names"]


def read_table(content: bytes, name: str, options: ReadOptions | None = None) -> Table:
    """Read delimited text, a workbook or Parquet. The bytes say which, whatever the name."""
    options = options or ReadOptions()
    check_bytes(len(content))
    table = _read_quickly(content, name, options) or _read_carefully(content, name, options)
    return table if options.gap_codes is False else without_gap_codes(table)


def kind_of(content: bytes) -> FileKind:
    if content.startswith(PARQUET_SIGNATURE) and not content[:16].decode("latin-1").isprintable():
        return "parquet"
    return "workbook" if content.startswith(SIGNATURES) else "text"


def _read_quickly(content: bytes, name: str, options: ReadOptions) -> Table | None:
    if kind_of(content) != "text" or len(content) < bulk.MIN_BYTES:
        return None
    try:
        sample = _read_carefully(bulk.ends(content), name, options)
    except InputError:  # only the whole file can say which row is at fault
        return None
    if (body := bulk.read_bulk(content, sample)) is None:
        return None
    table = _table(body, name, "text", sample.read_as)
    first, expected = (t.frame.iloc[0].astype(object) for t in (table, sample))
    if table.doubts or table.number_columns != sample.number_columns or not first.equals(expected):
        return None  # the middle of the file did not bear out its ends
    typed, size = partial(bulk.parse, content, sample, ()), len(content) + sample.nbytes
    return replace(table, typed=typed, typed_nbytes=size, keeps_content=True)


def _read_carefully(content: bytes, name: str, options: ReadOptions) -> Table:
    kind = kind_of(content)
    how = replace(options, encoding=None, separator=None, sheet=None)
    if kind == "parquet":
        return _table(read_parquet(content), name, kind, how)
    if kind == "workbook":
        grid, sheet, sheets = read_workbook(content, options.sheet)
        table = _table(find_body(grid, how.header_row, None), name, kind, replace(how, sheet=sheet))
        return replace(table, sheets=sheets)
    text, encoding = decoding.decode(content, options.encoding)
    words = decoding.telling_words(text, encoding)
    grid, separator = read_delimited(text, options.separator)
    del text  # it is as large as the file, and the steps below need the memory
    body = find_body(grid, how.header_row, separator)
    table = _table(body, name, kind, replace(how, encoding=encoding, separator=separator))
    return replace(table, sample_words=words)


def _table(body: Body, name: str, kind: FileKind, how: ReadOptions) -> Table:
    data = body.without(body.aside)
    check_shape(len(data.row_numbers), len(data.columns))
    values = read_values(data, how)
    totals, named = (data.row_numbers[rows] for rows in find_totals(data, values.frame))
    aside: dict[int, AsideReason] = {**body.aside, **dict.fromkeys(totals.tolist(), "total")}
    for row in how.put_back or ():
        aside.pop(row, None)
    if aside != body.aside:
        values = read_values(data := body.without(aside), how)
    if not any(dtype.kind in "if" for dtype in values.frame.dtypes):
        if kind == "text" and (len(data.columns) == 1 or body.doubts or body.unnamed):
            raise not_a_table()  # prose
        raise InputError("no_numbers", "The table has no column of numbers to cluster.")
    typed, set_aside = pa.table(data.columns), body.set_aside(aside)
    rows, why = set_aside.row_numbers, np.array(set_aside.reasons, str)
    doubts = (
        *body.doubts,
        *row_doubts("skipped_rows", rows[(why != "total") & (why != "second_table")]),
        *row_doubts("totals_left_out", rows[why == "total"]),
        *row_doubts("totals_kept", named),
        *(Doubt("second_table", {"row": int(row)}) for row in rows[why == "second_table"][:1]),
        *values.doubts,
    )
    return Table(
        name=name,
        kind=kind,
        frame=values.frame,
        row_numbers=data.row_numbers,
        read_as=replace(how, header_row=body.header_row, number_format=values.number_format),
        sheets=(),
        doubts=doubts,
        strays=values.strays,
        typed=partial(typed.slice, 0),
        typed_nbytes=typed.get_total_buffer_size(),
        set_aside=set_aside,
        index_columns=body.index_columns,
    )
