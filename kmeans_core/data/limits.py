"""How large a table may be."""

from kmeans_core.errors import InputError

MAX_BYTES = 200 * 2**20  # of the file, and of what it unpacks to
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000

MAX_EXCEL_CELLS = 1_000_000  # of a download
MAX_EXCEL_ROWS = 1_048_575  # Excel's own limit, less the header
MAX_EXCEL_TEXT = 32_767  # Excel's own limit on the characters in a cell

# Rows at either end of a file in which titles, headers and notes are looked for.
MARGIN_ROWS = 300


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        message = f"The file holds {size:,} bytes of data. The limit is {MAX_BYTES >> 20} MB."
        raise InputError("file_too_large", message, size=size, limit=MAX_BYTES)


def check_shape(rows: int, columns: int, margin: int = 0) -> None:
    """Refuse a table past the limits. Up to `margin` of the rows may prove not to be data."""
    if columns > MAX_COLUMNS:
        message = f"The table has {columns:,} columns. The limit is {MAX_COLUMNS:,}."
        raise InputError("too_many_columns", message, columns=columns, limit=MAX_COLUMNS)
    if rows - margin > MAX_ROWS:
        message = f"The table has more than {MAX_ROWS:,} rows, which is the limit."
        raise InputError("too_many_rows", message, limit=MAX_ROWS)
    check_cells((rows - margin) * columns)


def check_cells(cells: int) -> None:
    if cells > MAX_CELLS:
        message = f"The table has more than {MAX_CELLS:,} cells, which is the limit."
        raise InputError("too_many_cells", message, limit=MAX_CELLS)
