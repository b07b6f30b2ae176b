"""One way to read the columns of a DataFrame or of a file's table."""

import unicodedata
from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

from kmeans_core.checks import Floats
from kmeans_core.data.columns import not_a_number_column
from kmeans_core.data.reading.numerals import survey
from kmeans_core.data.records import NO_HEADER, ReadOptions, Table, unique_names
from kmeans_core.errors import InputError

Source = pd.DataFrame | Table

_PLAIN = ("floating", "integer", "mixed-integer-float")
_INFINITE = 1e300  # a sum of larger numbers could overflow
_FLAGS = {"false": "0", "true": "1"}


def frame_of(table: Source) -> pd.DataFrame:
    """The table under distinct text names, as a file's reader would give them."""
    if isinstance(table, Table):
        return table.frame
    if not isinstance(table, pd.DataFrame):
        kind = type(table).__name__
        message = f"The table must be a pandas DataFrame or come from read_table(), not {kind}."
        raise InputError("not_a_frame", message, kind=kind)
    return table.set_axis(unique_names(map(str, table.columns)), axis="columns")


def text_name(label: Hashable) -> str:
    return unique_names([str(label)])[0]


def own_labels(table: Source, names: Sequence[str]) -> tuple[Hashable, ...]:
    """A DataFrame's own labels for these columns, where it does not repeat them."""
    if isinstance(table, Table) or not table.columns.is_unique:
        return tuple(names)
    labels = dict(zip(frame_of(table).columns, table.columns.tolist(), strict=True))
    return tuple(labels[name] for name in names)


def require_columns(frame: pd.DataFrame, names: Sequence[str]) -> None:
    if missing := [name for name in names if name not in frame.columns]:
        message = f"The table has no column named {', '.join(map(repr, missing))}."
        raise InputError("missing_columns", message, columns=", ".join(missing))


def match_columns(frame: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """The frame's column for each name: the same name, or else the same but for case and space."""
    spare: dict[str, list[str]] = {}
    for column in frame.columns.difference(list(names), sort=False):
        spare.setdefault(_folded(column), []).append(column)
    matched: list[str] = []
    for name in names:
        found = [name] if name in frame.columns else spare.get(_folded(name), [name])
        if len(found) > 1 or found[0] in matched:
            message = f"It is not clear which column is {name!r}. Give it exactly that name."
            raise InputError("ambiguous_column", message, column=name)
        matched.append(found[0])
    require_columns(frame, matched)
    return matched


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def numbers_of(frame: pd.DataFrame, names: Sequence[str]) -> Floats:
    """These columns as (rows, columns), with NaN for a gap, an infinity or a stray text cell."""
    values = np.empty((len(names), len(frame)))
    for row, name in zip(values, names, strict=True):
        numbers = _numbers(frame[name])
        if numbers is None:
            numbers = _numbers(texts_of(frame[name]).str.lower().replace(_FLAGS))
        if numbers is None:
            raise not_a_number_column(name)
        row[:] = numbers
    return values.T


def texts_of(column: pd.Series) -> "pd.Series[str]":
    if column.dtype.kind == "M":  # Arrow writes dates many times faster
        cells = pa.array(column).cast(pa.large_string())
        return pd.Series(pd.array(cells, dtype="str"), column.index)
    try:
        return column.astype("str")
    except UnicodeError:  # raw bytes, such as a database's keys
        return column.map(ascii, na_action="ignore").astype("str")


def amounts_of(column: pd.Series) -> Floats | None:
    """The column's numbers, or None if it is empty or holds text, flags, dates or categories."""
    is_category = column.dtype.kind in "bmM" or isinstance(column.dtype, pd.CategoricalDtype)
    values = None if is_category else _numbers(column)
    return None if values is None or np.isnan(values).all() else values


def _numbers(column: pd.Series) -> Floats | None:
    """None for a column of text. Numbers typed as text are read as they are in a file."""
    if column.dtype.kind in "iufb" or (column.dtype == object and infer_dtype(column) in _PLAIN):
        values = column.to_numpy(np.float64, na_value=np.nan)
    elif numerals := survey(_cells(column)):
        values = numerals.values(numerals.proves or "point")
        count = np.count_nonzero(np.isfinite(values))
        strays = len(values) - numerals.tidy.null_count - count
        if strays and (strays >= count or strays > max(2, count // 5)):
            return None
    else:
        return None
    return np.where(np.abs(values) < _INFINITE, values, np.nan)


def _cells(column: pd.Series) -> pa.ChunkedArray:
    return pa.table({"cells": texts_of(column)})["cells"].cast(pa.large_string())


def as_table(table: Source) -> Table:
    """A DataFrame as if it had been read from a file, so that the same rules choose its columns."""
    if isinstance(table, Table):
        return table
    given = frame_of(table).reset_index(drop=True)
    columns: dict[Hashable, object] = {}
    for name, column in given.items():
        values = amounts_of(column)
        columns[name] = texts_of(column) if values is None else values

    def typed(rows: int | None) -> pa.Table:
        """As in Parquet, numbers stay numbers. Only text can have leading zeros."""
        return pa.table(
            {
                name: column.to_numpy(np.float64, na_value=np.nan)
                if column.dtype.kind in "iuf"
                else _cells(column)
                for name, column in given.iloc[:rows].items()
            }
        )

    return Table(
        name="",
        kind="parquet",
        frame=pd.DataFrame(columns, copy=False),
        row_numbers=np.arange(len(given)) + 1,
        read_as=ReadOptions(header_row=NO_HEADER if table.columns.dtype.kind == "i" else 1),
        sheets=(),
        doubts=(),
        strays={},
        typed=typed,
        typed_nbytes=0,
    )
