"""What goes into reading a table, and what comes out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

NumberFormat = Literal["point", "comma"]  # the decimal mark: 1,234.5 or 1.234,5
FileKind = Literal["text", "workbook", "parquet"]

ENCODINGS = ("utf_8", "utf_16", "cp932", "cp1252")
SPACES = " "  # any run of blanks, or columns aligned by them
ONE_COLUMN = ""
SEPARATORS = ("\t", ";", ",", "|", SPACES, ONE_COLUMN)
NUMBER_FORMATS: tuple[NumberFormat, ...] = ("point", "comma")
NO_HEADER = 0


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. None means "work it out"."""

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None  # counted from 1, as in a spreadsheet, or NO_HEADER
    number_format: NumberFormat | None = None
    sheet: str | None = None


@dataclass(frozen=True)
class Doubt:
    """A judgement that the file's owner should check."""

    code: str
    details: Mapping[str, object]


@dataclass(frozen=True, eq=False)
class Table:
    """A file's table. `frame`, `cells` and `row_numbers` have the same rows."""

    name: str
    kind: FileKind
    frame: pd.DataFrame  # number columns are int64 or float64, and the others text
    row_numbers: NDArray[np.int64]  # each row's number in the file, as a spreadsheet shows it
    read_as: ReadOptions  # None where a choice does not apply to this file
    sheets: tuple[str, ...]
    doubts: tuple[Doubt, ...]
    strays: Mapping[str, NDArray[np.intp]]  # number column -> positions of cells that are no number
    typed: Callable[[int | None], pa.Table] = field(repr=False)  # the first rows' cells, or all
    typed_nbytes: int = field(repr=False)
    keeps_content: bool = False  # whether `nbytes` counts the file's own bytes

    @property
    def cells(self) -> pd.DataFrame:
        """Every cell as it was typed. A large file is parsed anew each time: keep the result."""
        return self.first_cells(None)

    def first_cells(self, rows: int | None) -> pd.DataFrame:
        """The first rows of `cells`. Parquet's numbers stay numbers, and all else is text."""
        frame: pd.DataFrame = self.typed(rows).to_pandas(types_mapper=_cell_dtype)
        return frame

    @property
    def number_columns(self) -> tuple[str, ...]:
        return tuple(str(name) for name, dtype in self.frame.dtypes.items() if dtype.kind in "if")

    @property
    def nbytes(self) -> int:
        positions = self.row_numbers.nbytes + sum(odd.nbytes for odd in self.strays.values())
        return int(self.frame.memory_usage(deep=True).sum()) + self.typed_nbytes + positions


def _cell_dtype(arrow_type: pa.DataType) -> pd.ArrowDtype | None:
    return None if pa.types.is_large_string(arrow_type) else pd.ArrowDtype(arrow_type)
