"""Reading a person's own file as a table."""

from dataclasses import replace

import pandas as pd

from kmeans_core.data.delimited import read_delimited, unsupported
from kmeans_core.data.layout import find_body
from kmeans_core.data.limits import check_bytes, check_shape
from kmeans_core.data.parquet import PARQUET_SIGNATURE, read_parquet
from kmeans_core.data.records import Doubt, FileKind, ReadOptions, Table
from kmeans_core.data.values import as_series, read_values
from kmeans_core.data.workbooks import XLS_SIGNATURE, ZIP_SIGNATURE, read_workbook
from kmeans_core.errors import InputError

__all__ = ["Doubt", "ReadOptions", "Table", "read_table"]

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
    if not content or content.isspace():
        raise InputError("empty_file", "The file is empty.")
    for signature, other in _OTHER_SIGNATURES.items():
        if content.startswith(signature):
            raise unsupported(other)

    kind: FileKind
    sheets: tuple[str, ...] = ()
    read_as = ReadOptions(number_format=options.number_format)
    if content.startswith(PARQUET_SIGNATURE) and not content[:16].decode("latin-1").isprintable():
        kind, body = "parquet", read_parquet(content)
    else:
        if content.startswith((ZIP_SIGNATURE, XLS_SIGNATURE)):
            grid, sheet, sheets = read_workbook(content, options.sheet)
            kind, read_as = "workbook", replace(read_as, header_row=options.header_row, sheet=sheet)
        else:
            kind, (grid, read_as) = "text", read_delimited(content, options)
        body = find_body(grid, read_as)
    check_shape(len(body.row_numbers), len(body.columns))

    values = read_values(body, read_as)
    table = Table(
        name=name,
        kind=kind,
        frame=values.frame,
        cells=pd.DataFrame({n: as_series(cells) for n, cells in body.columns.items()}, copy=False),
        row_numbers=body.row_numbers,
        read_as=replace(read_as, header_row=body.header_row, number_format=values.number_format),
        sheets=sheets,
        doubts=(*body.doubts, *values.doubts),
        strays=values.strays,
    )
    is_prose = kind == "text" and len(body.columns) == 1 and not table.number_columns
    if is_prose and options == ReadOptions():
        raise InputError("not_a_table", "The file has no rows and columns of numbers to read.")
    return table
