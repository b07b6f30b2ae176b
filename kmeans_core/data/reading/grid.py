"""A file's cells as text, and the named columns that are cut from them."""

from collections.abc import Collection, Iterable, Sequence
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
    aside: dict[int, AsideReason] = field(default_factory=dict)  # by row number
    unnamed: Sequence[str] = ()
    index_columns: tuple[str, ...] = ()

    def without(self, row_numbers: Collection[int]) -> "Body":
        """The other rows, less any unnamed column in which they have nothing."""
        if not row_numbers:
            return self
        rows = np.flatnonzero(~np.isin(self.row_numbers, list(row_numbers)))
        picked = {name: pick(cells, rows) for name, cells in self.columns.items()}
        return replace(
            self,
            columns={n: c for n, c in picked.items() if n not in self.unnamed or not is_blank(c)},
            row_numbers=self.row_numbers[rows],
            stored_numbers={name: stored[rows] for name, stored in self.stored_numbers.items()},
        )

    def set_aside(self, reasons: dict[int, AsideReason]) -> SetAside:
        if not reasons:
            return SetAside()
        rows = np.searchsorted(self.row_numbers, numbers := sorted(reasons))
        cells = as_frame(pa.table({name: pick(c, rows) for name, c in self.columns.items()}))
        return SetAside(self.row_numbers[rows], tuple(reasons[row] for row in numbers), cells)


def pick(column: pa.ChunkedArray, positions: Positions) -> pa.ChunkedArray:
    """The cells at rising positions, without a copy if they are adjacent."""
    if not len(positions):
        return column[:0]
    span = column[positions[0] : positions[-1] + 1]
    return span if len(span) == len(positions) else span.take(positions - positions[0])


def transpose(rows: Iterable[Sequence[str]]) -> list[pa.ChunkedArray]:
    return [pa.chunked_array([c], pa.large_string()) for c in zip_longest(*rows, fillvalue="")]


def blank_cells(cells: pa.ChunkedArray) -> NDArray[np.bool_]:
    return np.asarray(pc.or_(pc.equal(pc.binary_length(cells), 0), pc.utf8_is_space(cells)), bool)


def is_blank(cells: pa.ChunkedArray) -> bool:
    return bool(blank_cells(cells[:10]).all() and blank_cells(cells).all())
