"""A file's cells as text, before anything is known of what they mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


@dataclass(frozen=True)
class Grid:
    """Row i is row i + 1 of the file. Short rows are filled out with empty cells."""

    columns: list[pa.ChunkedArray]
    widths: NDArray[np.int64]  # how many cells each row came with
    stored_numbers: NDArray[np.bool_] | None = None  # (rows, columns): not text in a workbook

    def __len__(self) -> int:
        return len(self.widths)

    def rows(self, positions: Iterable[int]) -> dict[int, list[str]]:
        """The trimmed cells of some rows, given in order."""
        wanted = [int(position) for position in positions]
        columns = (pick(column, np.array(wanted, np.intp)).to_pylist() for column in self.columns)
        rows = zip(wanted, zip(*columns, strict=True), strict=True)
        return {position: [cell.strip() for cell in row] for position, row in rows}


def pick(column: pa.ChunkedArray, positions: NDArray[np.intp]) -> pa.ChunkedArray:
    """The cells at rising positions, without a copy if they are adjacent."""
    if not len(positions):
        return column[:0]
    span = column[positions[0] : positions[-1] + 1]
    return span if len(span) == len(positions) else span.take(positions - positions[0])


def transpose(rows: Sequence[Sequence[str]]) -> list[pa.ChunkedArray]:
    columns = zip_longest(*rows, fillvalue="")
    return [pa.chunked_array([pa.array(column, pa.large_string())]) for column in columns]
