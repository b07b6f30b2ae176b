"""From a Parquet file to named columns."""

from contextlib import suppress
from json import JSONDecodeError

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kmeans_core.data.limits import check_bytes, check_cells, check_shape
from kmeans_core.data.reading.grid import Body
from kmeans_core.data.reading.numerals import matches
from kmeans_core.data.reading.refusals import broken_file, no_rows
from kmeans_core.data.records import unique_names

PARQUET_SIGNATURE = b"PAR1"
_SHORT = (pa.float16(), pa.float32())


def read_parquet(content: bytes) -> Body:
    try:
        metadata = pq.read_metadata(pa.BufferReader(content))
        check_shape(metadata.num_rows, metadata.num_columns)
        groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        parts = [group.column(index) for group in groups for index in range(group.num_columns)]
        check_bytes(sum(part.total_uncompressed_size for part in parts))
        check_cells(sum(part.num_values for part in parts))  # a list holds many to a row
        # Text stays in its dictionaries until it is known to fit.
        paths = [metadata.schema.column(index).path for index in range(metadata.num_columns)]
        # Spark's timestamps are read in nanoseconds by default, which end in the year 2262.
        table = pq.ParquetFile(
            pa.BufferReader(content), read_dictionary=paths, coerce_int96_timestamp_unit="us"
        ).read()
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        check_bytes(sum(map(_text_bytes, table.columns)))
        columns = [_plain(column) for column in table.columns]
    except (pa.ArrowException, OSError, UnicodeError, JSONDecodeError) as error:
        raise broken_file("Parquet") from error
    if not table.num_rows or not columns:
        raise no_rows()
    names = unique_names(n.strip() or f"Column {i + 1}" for i, n in enumerate(table.column_names))
    named, types = dict(zip(names, columns, strict=True)), table.rename_columns(names).schema
    spelled = [f.name for f in types if pa.types.is_decimal(f.type) or f.type in _SHORT]
    stored = {name: matches(named[name], r"\d") for name in spelled}
    index_columns = tuple(name for name in names if name in index)
    return Body(named, np.arange(len(table)) + 1, None, stored, index_columns=index_columns)


def _text_bytes(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type):
        return 0
    lengths = (pc.binary_length(part.dictionary).take(part.indices) for part in column.chunks)
    return sum(pc.sum(part, min_count=0).as_py() for part in lengths)


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Text for most types: a decimal keeps every digit, and float32's 0.1 stays 0.1."""
    if pa.types.is_integer(column.type) or pa.types.is_float64(column.type):
        return column
    if not pa.types.is_duration(column.type):  # which would be cast to a bare count
        with suppress(pa.ArrowNotImplementedError, pa.ArrowInvalid):  # lists, records, raw bytes
            return column.cast(pa.large_string()).fill_null("")
    cells = ["" if cell is None else str(cell) for cell in column.to_pylist()]
    return pa.chunked_array([cells], pa.large_string())
