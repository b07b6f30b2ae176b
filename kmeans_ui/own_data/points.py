"""The chosen columns of the visitor's table, as data to cluster."""

from dataclasses import dataclass, field, replace
from hashlib import blake2b

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kmeans_core.data.columns import select_rows
from kmeans_core.data.records import Table
from kmeans_ui import settings
from kmeans_ui.dataset import Dataset, scale
from kmeans_ui.own_data.holding import MOST_CLASSES, Columns, desk, require_upload
from kmeans_ui.texts import text
from kmeans_ui.work import cached

LONGEST_NAME = 80
_STRING_BYTES = 60


@dataclass(frozen=True, kw_only=True)
class OwnData(Dataset):
    kept: NDArray[np.intp]  # positions in the table
    dropped: NDArray[np.intp]
    gaps: dict[str, int]  # how many each chosen column has, if any
    nbytes: int = field(default=0, repr=False)


def chosen_data() -> OwnData:
    upload, columns = require_upload(), desk().columns
    # On `/data`, other data may be current, and the setting is then that data's.
    standardised = settings.DATA.get() != "upload" or settings.STANDARDISE.get()
    key = upload.key + blake2b(repr((columns, standardised)).encode(), digest_size=16).hexdigest()
    data = cached(("data", key), lambda: _build(key, upload.table, columns, standardised))
    if data.unlabelled is None:
        return data
    return replace(data, classes=(*data.classes, text("data.no_label")))


def plain_number(value: float) -> str:
    return "" if np.isnan(value) else repr(float(value)).removesuffix(".0")


def _build(key: str, table: Table, columns: Columns, standardised: bool) -> OwnData:
    rows = select_rows(table, columns.features)
    gaps = table.frame[list(columns.features)].iloc[rows.dropped].isna().sum()
    truth, classes = _classes(table, columns.label, rows.kept)
    names = None if columns.row_name is None else _names(table, columns.row_name, rows.kept)
    name_bytes = 0 if names is None else _STRING_BYTES * len(names) + 2 * int(names.str.len().sum())
    return OwnData(
        key,
        scale(rows.points, standardised),
        standardised,
        columns.features,
        truth,
        classes,
        table.row_numbers[rows.kept],
        None if names is None else names.to_numpy(object).tolist(),
        kept=rows.kept,
        dropped=rows.dropped,
        gaps={str(name): int(count) for name, count in gaps.items() if count},
        unlabelled=len(classes) if truth is not None and truth.max() == len(classes) else None,
        nbytes=rows.points.nbytes + 3 * table.row_numbers.nbytes + name_bytes,
    )


def _classes(
    table: Table, label: str | None, kept: NDArray[np.intp]
) -> tuple[NDArray[np.intp] | None, tuple[str, ...]]:
    """Each row's class, with one past the last for a gap, and the classes' names."""
    if label is None:
        return None, ()
    codes, values = pd.factorize(table.frame[label].iloc[kept], sort=True)
    if not len(values) or table.frame[label].nunique() > MOST_CLASSES:
        return None, ()
    word = plain_number if label in table.number_columns else str
    return np.where(codes < 0, len(values), codes), tuple(map(word, values))


def _names(table: Table, column: str, kept: NDArray[np.intp]) -> "pd.Series[str]":
    # Only the typed cells know that customer 1 is 0001, or that a country's code is NA.
    cells = table.typed(None)[column].take(kept).cast("large_string").fill_null("")
    names = pd.Series(pd.array(cells, dtype="str"))
    return names.str.slice(stop=LONGEST_NAME).str.replace("\0", " ")
