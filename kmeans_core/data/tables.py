"""Reading a person's own file as a table."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kmeans_core.data.limits import check_bytes, check_shape
from kmeans_core.data.reading import bulk, decoding, refusals
from kmeans_core.data.reading.delimited import read_delimited
from kmeans_core.data.reading.gap_codes import without_gap_codes
from kmeans_core.data.reading.grid import Body
from kmeans_core.data.reading.layout import find_body
from kmeans_core.data.reading.parquet import PARQUET_SIGNATURE, read_parquet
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
    typed, size = (
        partial(bulk.parse, content, sample, ()),
        len(content) + sample.typed_nbytes + sample.frame.size * 8,
    )
    table = replace(table, typed=typed, typed_nbytes=size, keeps_content=True)
    return table if bulk.agrees(table, sample) else None


def _read_carefully(content: bytes, name: str, options: ReadOptions) -> Table:
    kind = kind_of(content)
    how = replace(options, encoding=None, separator=None, sheet=None)
    if kind == "parquet":
        return _table(read_parquet(content), name, kind, how)
    if kind == "workbook":
        grid, sheet, sheets = read_workbook(content, options.sheet)
        table = _table(find_body(grid, how), name, kind, replace(how, sheet=sheet))
        return replace(table, sheets=sheets)
    text, encoding = decoding.decode(content, options.encoding)
    words = decoding.telling_words(text, encoding)
    grid, separator = read_delimited(text, options.separator)
    del text  # it is as large as the file, and the steps below need the memory
    how = replace(how, encoding=encoding, separator=separator)
    return replace(_table(find_body(grid, how), name, kind, how), sample_words=words)


def _table(body: Body, name: str, kind: FileKind, how: ReadOptions) -> Table:
    data = body.without(body.aside.values())
    check_shape(len(data.row_numbers), len(data.columns))
    values = read_values(data, how)
    totals, named = (data.row_numbers[rows] for rows in find_totals(data, values.frame))
    back = how.put_back or ()
    found: dict[AsideReason, NDArray[np.int64]] = {**body.aside, "total": totals}
    aside = {why: np.setdiff1d(rows, back) for why, rows in found.items()}
    if len(totals) or back:
        values = read_values(data := body.without(aside.values()), how)
    if not any(dtype.kind in "if" for dtype in values.frame.dtypes):
        is_prose = kind == "text" and (len(data.columns) == 1 or body.doubts or body.unnamed)
        raise refusals.not_a_table() if is_prose else refusals.no_numbers()
    typed = pa.table(data.columns)
    set_aside = replace(body, aside=aside).set_aside()
    skipped = set_aside.row_numbers[~np.isin(set_aside.reasons, ["total", "second_table"])]
    doubts = (
        *body.doubts,
        *row_doubts("skipped_rows", skipped),
        *row_doubts("totals_left_out", aside["total"]),
        *row_doubts("totals_kept", named),
        *(Doubt("second_table", {"row": int(row)}) for row in aside.get("second_table", ())[:1]),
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
