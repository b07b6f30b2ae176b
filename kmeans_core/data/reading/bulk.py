"""The quick way through a large, tidy text file: judge its two ends, then parse it in one go.

It gives the cells that the careful way would, or gives up.
"""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from kmeans_core.data.limits import MARGIN_ROWS, check_shape, in_force
from kmeans_core.data.reading.grid import Body
from kmeans_core.data.reading.numerals import MISSING, contains, is_number, matches
from kmeans_core.data.records import Table

MIN_BYTES = 2**20
_HEAD = re.compile(rb"(?:\s*+[^\n]*+\n){0,%d}" % (MARGIN_ROWS + 1))
_TAIL_BYTES = 2**14
_GAPS = sorted({form for word in MISSING for form in (word, word.upper(), word.title())} | {"NaN"})


def ends(content: bytes) -> bytes:
    """The lines in which a header is looked for, and the last few."""
    head = next(_HEAD.finditer(content))[0]
    return head + content[max(content.rfind(b"\n", 0, -_TAIL_BYTES) + 1, len(head)) :]


def read_bulk(content: bytes, sample: Table) -> Body | None:
    """Read all of `content` in the way that its `ends` were read, if nothing is out of place."""
    how, numbers = sample.read_as, sample.number_columns
    is_tidy = how.encoding == "utf_8" and not sample.doubts and not sample.strays
    rows = len(sample.frame) * len(content) / len(ends(content))
    fits = rows < 1.5 * min(in_force().rows, in_force().cells / sample.frame.shape[1])
    if not (is_tidy and fits and how.separator in (",", ";", "\t", "|")):
        return None
    try:
        parsed = parse(content, sample, numbers)
    except pa.ArrowInvalid:
        return None
    check_shape(*parsed.shape)
    is_bare, is_header = np.array(True), np.array(all(map(is_number, numbers)))
    for name, cells in zip(parsed.column_names, parsed.columns, strict=True):
        if name in numbers:
            if not pc.all(pc.is_finite(cells), min_count=0).as_py():
                return None  # inf is a stray cell
            is_bare = is_bare & (np.asarray(cells.is_null()) if cells.null_count else False)
            if is_header.any():  # names such as 2024 would parse where the header is repeated
                is_header = is_header & (np.asarray(cells) == pd.to_numeric(name, errors="coerce"))
        elif contains(cells, "\n") or (contains(cells, '"') and matches(cells, '^ +"').any()):
            return None  # a quote that is padded, or perhaps never closed
    if is_bare.any() or is_header.any():
        return None
    row_numbers = sample.row_numbers[0] + np.arange(len(parsed))
    columns = dict(zip(parsed.column_names, parsed.columns, strict=True))
    return Body(columns, row_numbers, how.header_row)


def parse(
    content: bytes, sample: Table, numbers: Collection[str], rows: int | None = None
) -> pa.Table:
    """The first rows, or all, with text in every column but `numbers`."""
    if rows is not None and rows <= min(len(sample.frame), MARGIN_ROWS - sample.row_numbers[0]):
        return sample.typed(rows)
    types = {str(n): pa.float64() if n in numbers else pa.large_string() for n in sample.frame}
    mark = "," if sample.read_as.number_format == "comma" else "."
    shown = (matches(sample.typed(None)[name], f"[{mark}]").any() for name in numbers)
    if sample.read_as.separator != "," and not any(shown):
        mark = "\x01"  # the ends showed no decimal mark, so any mark must stop the parser
    end = len(content) - 1000 + len(content[-1000:].rstrip(b"\r\n"))
    return pyarrow.csv.read_csv(
        pa.BufferReader(pa.py_buffer(content)[:end]),
        pyarrow.csv.ReadOptions(
            column_names=list(types),
            skip_rows=int(sample.row_numbers[0]) - 1,
            block_size=max(2**20, len(types) * 2**15),
        ),
        pyarrow.csv.ParseOptions(delimiter=sample.read_as.separator, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(column_types=types, null_values=_GAPS, decimal_point=mark),
    )[:rows]
