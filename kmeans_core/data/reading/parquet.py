"""From a Parquet file to named columns."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from kmeans_core.data.limits import check_bytes, check_cells, check_shape
from kmeans_core.data.reading.layout import Body, unique_names
from kmeans_core.data.reading.refusals import broken_file, no_rows

PARQUET_SIGNATURE = b"PAR1"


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
        table = pq.ParquetFile(pa.BufferReader(content), read_dictionary=paths).read()
        check_bytes(sum(map(_text_bytes, table.columns)))
        columns = [_plain(column) for column in table.columns]
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise broken_file("Parquet") from error
    if not table.num_rows or not columns:
        raise no_rows()
    names = (name.strip() or f"Column {i + 1}" for i, name in enumerate(table.column_names))
    return Body(dict(zip(unique_names(names), columns, strict=True)), np.arange(len(table)) + 1)


def _text_bytes(column: pa.ChunkedArray) -> int:
    if not pa.types.is_dictionary(column.type):
        return 0
    lengths = (pc.binary_length(part.dictionary).take(part.indices) for part in column.chunks)
    return sum(pc.sum(part, min_count=0).as_py() for part in lengths)


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Numbers as they are, and anything else as text."""
    if pa.types.is_integer(column.type) or pa.types.is_float64(column.type):
        return column
    if pa.types.is_floating(column.type) or pa.types.is_decimal(column.type):
        return column.cast(pa.string()).cast(pa.float64())  # so that a float32 0.1 stays 0.1
    if not pa.types.is_duration(column.type):  # which would be cast to a bare count
        with suppress(pa.ArrowNotImplementedError, pa.ArrowInvalid):  # lists, records, raw bytes
            return column.cast(pa.large_string()).fill_null("")
    cells = ["" if cell is None else str(cell) for cell in column.to_pylist()]
    return pa.chunked_array([cells], pa.large_string())
