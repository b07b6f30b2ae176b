"""How large a table or a photo may be."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from kmeans_core.errors import InputError

MAX_COLUMNS = 2_000
MAX_EXCEL_ROWS = 1_048_575  # Excel's own limit, less the header
MAX_EXCEL_TEXT = 32_767  # Excel's own limit on the characters in a cell

# Rows at either end of a file in which titles, headers and notes are looked for.
MARGIN_ROWS = 300


@dataclass(frozen=True)
class Limits:
    """The limits that a server lowers to fit its memory budget."""

    megabytes: int = 200  # of a file, and of what it unpacks to
    rows: int = 2_000_000
    cells: int = 50_000_000
    excel_cells: int = 1_000_000  # of a download
    pixels: int = 64_000_000  # that a photo is decoded to

    @property
    def nbytes(self) -> int:
        return self.megabytes * 2**20


_DEFAULT = Limits()
_in_force = ContextVar("limits", default=_DEFAULT)


def in_force() -> Limits:
    return _in_force.get()


@contextmanager
def within(limits: Limits) -> Iterator[None]:
    """Read and export under these limits, on this thread."""
    token = _in_force.set(limits)
    try:
        yield
    finally:
        _in_force.reset(token)


def check_bytes(size: int) -> None:
    if size > (limits := in_force()).nbytes:
        message = f"The file holds {size:,} bytes of data. The limit is {limits.megabytes} MB."
        raise InputError(
            "file_too_large", message, size=size, limit=limits.nbytes, megabytes=limits.megabytes
        )


def check_shape(rows: int, columns: int, margin: int = 0) -> None:
    """Refuse a table past the limits. Up to `margin` of the rows may prove not to be data."""
    if columns > MAX_COLUMNS:
        message = f"The table has {columns:,} columns. The limit is {MAX_COLUMNS:,}."
        raise InputError("too_many_columns", message, columns=columns, limit=MAX_COLUMNS)
    if rows - margin > (limit := in_force().rows):
        message = f"The table has more than {limit:,} rows, which is the limit."
        raise InputError("too_many_rows", message, limit=limit)
    check_cells((rows - margin) * columns)


def check_cells(cells: int) -> None:
    if cells > (limit := in_force().cells):
        message = f"The table has more than {limit:,} cells, which is the limit."
        raise InputError("too_many_cells", message, limit=limit)
