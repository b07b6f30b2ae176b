"""The chosen columns of the visitor's table, as data to cluster."""

from dataclasses import dataclass, field, replace
from hashlib import blake2b

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kmeans_core.data.columns import select_rows
from kmeans_core.data.records import Table
from kmeans_ui.compute.store import cached, size_of
from kmeans_ui.compute.tabs import upload_of
from kmeans_ui.player.dataset import Dataset, scale
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import Columns

LONGEST_NAME = 80
MOST_CLASSES = 254  # the player has a byte for a class, and rows without one need a value too


@dataclass(frozen=True, kw_only=True)
class OwnData(Dataset):
    kept: NDArray[np.intp]  # positions in the table
    dropped: NDArray[np.intp]
    gaps: dict[str, int]  # how many each chosen column has, if any
    nbytes: int = field(default=0, repr=False)


def own_data_of(s: Settings) -> OwnData:
    table, columns = upload_of(s).table, s.columns
    key = s.file + blake2b(repr((columns, s.standardise)).encode(), digest_size=16).hexdigest()
    data = cached((key, "data"), lambda: _build(key, table, columns, s.standardise))
    if data.unlabelled is None:
        return data
    return replace(data, classes=(*data.classes, s.text("data.no_label")))


def plain_number(value: float) -> str:
    return "" if np.isnan(value) else repr(float(value)).removesuffix(".0")


def _build(key: str, table: Table, columns: Columns, standardised: bool) -> OwnData:
    rows = select_rows(table, columns.features)
    gaps = table.frame[list(columns.features)].iloc[rows.dropped].isna().sum()
    truth, classes = _classes(table, columns.label, rows.kept)
    names = None if columns.row_name is None else _names(table, columns.row_name, rows.kept)
    return OwnData(
        key,
        scale(rows.points, standardised),
        standardised,
        columns.features,
        truth,
        classes,
        table.row_numbers[rows.kept],
        names,
        kept=rows.kept,
        dropped=rows.dropped,
        gaps={str(name): int(count) for name, count in gaps.items() if count},
        unlabelled=len(classes) if truth is not None and truth.max() == len(classes) else None,
        nbytes=rows.points.nbytes + 3 * table.row_numbers.nbytes + size_of(names),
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
    return np.where(codes < 0, len(values), codes), tuple(word(v)[:LONGEST_NAME] for v in values)


def _names(table: Table, column: str, kept: NDArray[np.intp]) -> "pd.Series[str]":
    # Only the typed cells know that customer 1 is 0001, or that a country's code is NA.
    cells = table.typed(None)[column].take(kept).cast("large_string").fill_null("")
    names = pd.Series(pd.array(cells, dtype="str"))
    return names.str.slice(stop=LONGEST_NAME).str.replace("\0", " ")
