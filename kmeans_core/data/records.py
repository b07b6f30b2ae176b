"""What goes into reading a table, and what comes out."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

NumberFormat = Literal["point", "comma"]  # the decimal mark: 1,234.5 or 1.234,5
FileKind = Literal["text", "workbook", "parquet"]
AsideReason = Literal["total", "units", "note", "repeated_header", "second_table"]

ENCODINGS = (
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp932", "euc_jp", "gb18030", "cp950", "cp949"),
    *("cp1252", "mac_roman", "cp850", "cp1250", "iso8859_2", "cp1251", "koi8_r", "cp1253"),
    *("cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874"),
)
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
    put_back: tuple[int, ...] | None = None  # numbers of rows that are never set aside
    gap_codes: bool | None = None  # False keeps a value such as 9999 as a number


@dataclass(frozen=True)
class Doubt:
    """A judgement that the file's owner should check."""

    code: str
    details: Mapping[str, object]


@dataclass(frozen=True, eq=False)
class SetAside:
    """The rows below the header that are not data, in the file's order."""

    row_numbers: NDArray[np.int64] = field(default_factory=lambda: np.arange(0))
    reasons: tuple[AsideReason, ...] = ()
    cells: pd.DataFrame = field(default_factory=pd.DataFrame)  # as typed, in any column of the file

    def __len__(self) -> int:
        return len(self.reasons)


@dataclass(frozen=True, eq=False)
class Table:
    """A file's table. `frame`, `cells` and `row_numbers` have the same rows: those of data."""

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
    set_aside: SetAside = field(default_factory=SetAside)
    index_columns: tuple[str, ...] = ()  # where pandas stored its index, in Parquet
    sample_words: tuple[str, ...] = ()  # words that show a wrong encoding; none for Unicode

    @property
    def cells(self) -> pd.DataFrame:
        """Every cell as it was typed. A large file is parsed anew each time: keep the result."""
        return self.first_cells(None)

    def first_cells(self, rows: int | None) -> pd.DataFrame:
        """The first rows of `cells`. Parquet's numbers stay numbers, and all else is text."""
        return as_frame(self.typed(rows))

    @property
    def number_columns(self) -> tuple[str, ...]:
        return tuple(str(name) for name, dtype in self.frame.dtypes.items() if dtype.kind in "if")

    @property
    def nbytes(self) -> int:
        positions = self.row_numbers.nbytes + sum(odd.nbytes for odd in self.strays.values())
        frames = (
            frame.memory_usage(deep=True).sum() for frame in (self.frame, self.set_aside.cells)
        )
        return int(sum(frames)) + self.typed_nbytes + positions + 16 * len(self.set_aside)


def as_frame(cells: pa.Table) -> pd.DataFrame:
    types = {kind: pd.ArrowDtype(kind) for kind in cells.schema.types if kind != pa.large_string()}
    return pd.DataFrame(cells.to_pandas(types_mapper=types.get))


def row_doubts(code: str, numbers: NDArray[np.int64], **details: object) -> tuple[Doubt, ...]:
    details |= {"rows": numbers[:20].tolist(), "count": len(numbers)}
    return (Doubt(code, details),) if len(numbers) else ()


def unique_names(names: Iterable[str]) -> list[str]:
    """Repeats become "x (2)", "x (3)" and so on."""
    given = [re.sub(r"\s*\n\s*", " ", name) for name in names]
    reserved, unique = set(given), dict[str, None]()
    for name in given:
        candidate, number = name, 1
        while candidate in unique or (number > 1 and candidate in reserved):
            number += 1
            candidate = f"{name} ({number})"
        unique[candidate] = None
    return list(unique)
