"""The quick way through a large, tidy text file: judge its two ends, then parse it in one go.

It gives the table that the careful way would, or gives up.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from kmeans_core.data.limits import MAX_CELLS, MAX_ROWS, check_shape
from kmeans_core.data.reading.layout import total_doubts
from kmeans_core.data.reading.numerals import MISSING, contains, matches
from kmeans_core.data.reading.values import as_text, narrowed
from kmeans_core.data.records import Table

MIN_BYTES = 2**20
_END_BYTES = 2**16
_GAPS = sorted({form for word in MISSING for form in (word, word.upper(), word.title())} | {"NaN"})


def ends(content: bytes) -> bytes:
    """The first and last lines of a file."""
    head = content.find(b"\n", _END_BYTES)
    return content[: max(head, 0)] + content[content.rfind(b"\n", 0, -_END_BYTES // 4) :]


def read_bulk(content: bytes, sample: Table) -> Table | None:
    """Read all of `content` in the way that its `ends` were read, if nothing is out of place."""
    how, numbers = sample.read_as, set(sample.number_columns)
    is_tidy = how.encoding == "utf_8" and not sample.doubts and not sample.strays
    rows = len(sample.frame) * len(content) / len(ends(content))
    fits = rows < 1.5 * min(MAX_ROWS, MAX_CELLS / sample.frame.shape[1])
    if not (is_tidy and fits and numbers and how.separator in (",", ";", "\t", "|")):
        return None
    types = {str(n): pa.float64() if n in numbers else pa.large_string() for n in sample.frame}
    try:
        parsed = _parse(content, sample, types)
    except pa.ArrowInvalid:
        return None
    check_shape(*parsed.shape)
    frame = _frame(parsed, sample)
    if frame is None or not frame.iloc[0].astype(object).equals(
        sample.frame.iloc[0].astype(object)
    ):
        return None
    if how.separator != "," and not _has_fractions(sample.frame) and _has_fractions(frame):
        return None  # the ends said nothing of the number format

    row_numbers = sample.row_numbers[0] + np.arange(len(frame))
    first = parsed.column(0)
    return replace(
        sample,
        frame=frame,
        row_numbers=row_numbers,
        doubts=() if first.type == pa.float64() else total_doubts(first, row_numbers),
        typed=partial(_parse, content, sample, dict.fromkeys(types, pa.large_string())),
        typed_nbytes=len(content) + sample.typed_nbytes + sample.frame.size * 8,
        keeps_content=True,
    )


def _frame(parsed: pa.Table, sample: Table) -> pd.DataFrame | None:
    """None if a cell or a row needs a closer look."""
    columns: dict[str, object] = {}
    is_blank = np.ones(len(parsed), bool)
    for name, cells in zip(parsed.column_names, parsed.columns, strict=True):
        if cells.type == pa.float64():
            values = np.asarray(cells)
            if len(values) - np.count_nonzero(np.isfinite(values)) > cells.null_count:
                return None  # inf is a stray cell
            is_blank &= np.isnan(values) if cells.null_count else False
            columns[name] = narrowed(values)
            continue
        if contains(cells, "\n") or (contains(cells, '"') and matches(cells, '^ +"').any()):
            return None  # a quote that is padded, or perhaps never closed
        columns[name] = text = as_text(cells)
        if sample.frame[name].isna().all() and not text.isna().all():
            return None  # the ends said nothing of this column
    return None if is_blank.any() else pd.DataFrame(columns, copy=False)


def _has_fractions(frame: pd.DataFrame) -> bool:
    columns = (frame[name] for name, dtype in frame.dtypes.items() if dtype.kind == "f")
    return any((column[:size] % 1 > 0).any() for column in columns for size in (100, None))


def _parse(
    content: bytes, sample: Table, types: Mapping[str, pa.DataType], rows: int | None = None
) -> pa.Table:
    if rows is not None and rows <= len(sample.frame) // 2:
        return sample.typed(rows)
    end = len(content) - 1000 + len(content[-1000:].rstrip(b"\r\n"))
    return pyarrow.csv.read_csv(
        pa.BufferReader(pa.py_buffer(content)[:end]),
        pyarrow.csv.ReadOptions(
            column_names=list(types),
            skip_rows=int(sample.row_numbers[0]) - 1,
            block_size=max(2**20, len(types) * 2**15),
        ),
        pyarrow.csv.ParseOptions(delimiter=sample.read_as.separator, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(
            column_types=types,
            null_values=_GAPS,
            decimal_point="," if sample.read_as.number_format == "comma" else ".",
        ),
    )[:rows]
