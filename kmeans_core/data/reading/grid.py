"""A file's cells as text, and the named columns that are cut from them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kmeans_core.data.records import AsideReason, Doubt, SetAside, as_frame

Positions = NDArray[np.intp]


@dataclass(frozen=True)
class Grid:
    """Row i is row i + 1 of the file. Short rows are filled out with empty cells."""

    columns: list[pa.ChunkedArray]
    widths: NDArray[np.int64]  # how many cells each row came with
    stored_numbers: NDArray[np.bool_] | None = None  # (rows, columns): not text in a workbook

    def rows(self, positions: Positions) -> dict[int, list[str]]:
        """The trimmed cells of some rows, given in order."""
        columns = (pick(column, positions).to_pylist() for column in self.columns)
        rows = zip(positions.tolist(), zip(*columns, strict=True), strict=True)
        return {position: [*map(str.strip, row)] for position, row in rows}


@dataclass(frozen=True)
class Body:
    """Every row below the header that is not empty, by column name."""

    columns: dict[str, pa.ChunkedArray]
    row_numbers: NDArray[np.int64]
    header_row: int | None = None
    stored_numbers: dict[str, NDArray[np.bool_]] = field(default_factory=dict)
    doubts: Sequence[Doubt] = ()
    aside: dict[AsideReason, NDArray[np.int64]] = field(default_factory=dict)  # row numbers
    unnamed: Sequence[str] = ()
    index_columns: tuple[str, ...] = ()

    def without(self, row_numbers: Iterable[NDArray[np.int64]]) -> "Body":
        """The other rows, less any unnamed column in which they have nothing."""
        left_out = np.concatenate([self.row_numbers[:0], *row_numbers])
        if not len(left_out):
            return self
        rows = np.flatnonzero(~np.isin(self.row_numbers, left_out))
        picked = {name: pick(cells, rows) for name, cells in self.columns.items()}
        return replace(
            self,
            columns={n: c for n, c in picked.items() if n not in self.unnamed or not is_blank(c)},
            row_numbers=self.row_numbers[rows],
            stored_numbers={name: stored[rows] for name, stored in self.stored_numbers.items()},
        )

    def set_aside(self) -> SetAside:
        found = sorted((row, why) for why, rows in self.aside.items() for row in rows.tolist())
        numbers = np.array([row for row, _ in found], np.int64)
        rows = np.searchsorted(self.row_numbers, numbers)
        cells = pa.table({name: pick(cells, rows) for name, cells in self.columns.items() if found})
        return SetAside(numbers, tuple(why for _, why in found), as_frame(cells))


def pick(column: pa.ChunkedArray, positions: Positions) -> pa.ChunkedArray:
    """The cells at rising positions, without a copy if they are adjacent."""
    if not len(positions):
        return column[:0]
    span = column[positions[0] : positions[-1] + 1]
    return span if len(span) == len(positions) else span.take(positions - positions[0])


def transpose(rows: Sequence[Sequence[str]]) -> list[pa.ChunkedArray]:
    columns = zip_longest(*rows, fillvalue="")
    return [pa.chunked_array([pa.array(column, pa.large_string())]) for column in columns]


def blank_cells(cells: pa.ChunkedArray) -> NDArray[np.bool_]:
    return np.asarray(pc.or_(pc.equal(pc.binary_length(cells), 0), pc.utf8_is_space(cells)), bool)


def is_blank(cells: pa.ChunkedArray) -> bool:
    return bool(blank_cells(cells[:10]).all() and blank_cells(cells).all())
