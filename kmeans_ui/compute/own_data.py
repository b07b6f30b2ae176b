"""The visitor's table, prepared as segment() prepares it, as data to cluster."""

from dataclasses import dataclass, field, replace
from hashlib import blake2b

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kmeans_core.checks import Integers
from kmeans_core.data.records import Table
from kmeans_core.segments import Preparation, Prepared, prepare
from kmeans_ui.compute.store import cached, size_of
from kmeans_ui.compute.tabs import upload_of
from kmeans_ui.player.dataset import Dataset
from kmeans_ui.session import changes
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import Aside
from kmeans_ui.texts import Texts

LONGEST_NAME = 80
MOST_CLASSES = 254  # the player has a byte for a class, and rows without one need a value too


@dataclass(frozen=True, kw_only=True)
class OwnData(Dataset):
    prepared: Prepared
    nbytes: int = field(default=0, repr=False)


def choices_of(s: Settings) -> Preparation:
    """The columns' roles, the logarithms and the handling of gaps."""
    return s.columns or upload_of(s).defaults


def choose_columns(s: Settings, choices: Preparation) -> Settings:
    """Centroids and axes belong to the old columns. K stays, since a link may have brought it."""
    in_order = tuple(filter(choices.clustered.__contains__, upload_of(s).table.number_columns))
    if in_order != choices_of(s).clustered:
        s = changes.forget_start(s).but(x=None, y=None)
    return s.but(columns=replace(choices, clustered=in_order))


def rows_aside(s: Settings) -> tuple[int, ...]:
    return s.aside.rows if s.aside.origin == upload_of(s).origin else ()


def set_aside(s: Settings, rows: set[int], is_aside: bool = True) -> Settings:
    """Set rows aside by their numbers, or put them back."""
    rows = rows.union(rows_aside(s)) if is_aside else set(rows_aside(s)) - rows
    return s.but(aside=Aside(upload_of(s).origin, tuple(sorted(rows))))


def own_data_of(s: Settings) -> OwnData:
    table, choices, aside = upload_of(s).table, choices_of(s), rows_aside(s)
    key = (
        s.file + blake2b(repr((choices, s.standardise, aside)).encode(), digest_size=16).hexdigest()
    )

    def build() -> OwnData:
        positions = tuple(np.flatnonzero(np.isin(table.row_numbers, aside)).tolist())
        chosen = replace(choices, standardise=s.standardise, set_aside=positions)
        return from_table(key, table, chosen)

    return with_unlabelled_class(cached((key, "data"), build), s.text)


def with_unlabelled_class(data: OwnData, text: Texts) -> OwnData:
    """Its name depends on the language, and so is not cached with the data."""
    if data.unlabelled is None:
        return data
    return replace(data, classes=(*data.classes, text("data.no_label")))


def plain_number(value: float) -> str:
    return "" if np.isnan(value) else repr(float(value)).removesuffix(".0")


def from_table(key: str, table: Table, choices: Preparation) -> OwnData:
    prepared = prepare(table, choices)
    truth, classes = _classes(table, choices.label, prepared.kept)
    names = None if choices.name is None else _names(table, choices.name, prepared.kept)
    return OwnData(
        key,
        prepared,
        choices.standardise,
        choices.clustered,
        truth,
        classes,
        table.row_numbers[prepared.kept],
        names,
        logged=prepared.transform.logged,
        unlabelled=len(classes) if truth is not None and truth.max() == len(classes) else None,
        prepared=prepared,
        nbytes=prepared.points.nbytes + 3 * table.row_numbers.nbytes + size_of(names),
    )


def _classes(
    table: Table, label: str | None, kept: Integers
) -> tuple[NDArray[np.intp] | None, tuple[str, ...]]:
    """Each row's class, with one past the last for a gap, and the classes' names."""
    if label is None:
        return None, ()
    codes, values = pd.factorize(table.frame[label].iloc[kept], sort=True)
    if not len(values) or table.frame[label].nunique() > MOST_CLASSES:
        return None, ()
    word = plain_number if label in table.number_columns else str
    return np.where(codes < 0, len(values), codes), tuple(word(v)[:LONGEST_NAME] for v in values)


def _names(table: Table, column: str, kept: Integers) -> "pd.Series[str]":
    # Only the typed cells know that customer 1 is 0001, or that a country's code is NA.
    cells = table.typed(None)[column].take(kept).cast("large_string").fill_null("")
    names = pd.Series(pd.array(cells, dtype="str"))
    return short_names(names)


def short_names(names: "pd.Series[str]") -> "pd.Series[str]":
    """As the player takes them."""
    return names.str.slice(stop=LONGEST_NAME).str.replace("\0", " ")
