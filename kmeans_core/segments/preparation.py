"""The choices that turn a table into points, and good defaults for them."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, TypeVar, get_args

import numpy as np
import pandas as pd

from kmeans_core.checks import Floats, check_choice, check_whole
from kmeans_core.data.columns import Suggestion, has_categories, suggest_columns
from kmeans_core.data.records import Table
from kmeans_core.errors import InputError
from kmeans_core.segments.frames import Source, as_table, frame_of, require_columns, text_name
from kmeans_core.segments.logarithm import deserves_logarithm

Role = Literal["clustered", "describing", "name", "label", "ignored"]
ROLES: tuple[Role, ...] = get_args(Role)
T = TypeVar("T")

_PROBE_ROWS = 50_000


@dataclass(frozen=True)
class Preparation:
    """A hashable value. A column that it does not name is ignored."""

    clustered: tuple[str, ...]
    describing: tuple[str, ...] = ()
    name: str | None = None
    label: str | None = None
    logged: tuple[str, ...] = ()  # these get a logarithm while they are clustered
    coded: tuple[str, ...] = ()  # these numbers stand for categories while they describe
    fill_gaps: bool = True
    standardise: bool = True
    set_aside: tuple[int, ...] = ()  # positions in the table, from 0

    def __post_init__(self) -> None:
        """Equal choices become equal values, whatever kind of collection they came in."""
        tidy: dict[str, object] = {
            "clustered": _names(self.clustered),
            "describing": _names(self.describing),
            "name": None if self.name is None else text_name(self.name),
            "label": None if self.label is None else text_name(self.label),
            "logged": tuple(sorted(_names(self.logged))),
            "coded": tuple(sorted(_names(self.coded))),
            "set_aside": tuple(sorted({check_whole("set_aside", at, 0) for at in self.set_aside})),
        }
        for field, value in tidy.items():
            object.__setattr__(self, field, value)
        if len(repeats := (columns := pd.Index(self.columns))[columns.duplicated()]):
            message = f"The column {repeats[0]!r} has two roles. Give it one."
            raise InputError("two_roles", message, column=repeats[0])

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that is not ignored."""
        single = (name for name in (self.name, self.label) if name is not None)
        return (*self.clustered, *self.describing, *single)

    def role(self, column: Hashable) -> Role:
        name = text_name(column)
        if name in self.clustered:
            return "clustered"
        if name in self.describing:
            return "describing"
        return "name" if name == self.name else "label" if name == self.label else "ignored"

    def with_role(self, column: Hashable, role: Role) -> Self:
        """There is one name and one label, so the column that had that role is then ignored."""
        if check_choice("role", role, dict(zip(ROLES, ROLES, strict=True))) == self.role(column):
            return self
        name = text_name(column)
        return replace(
            self,
            clustered=_switched(self.clustered, name, role == "clustered"),
            describing=_switched(self.describing, name, role == "describing"),
            name=name if role == "name" else None if self.name == name else self.name,
            label=name if role == "label" else None if self.label == name else self.label,
        )

    def with_logarithm(self, column: Hashable, on: bool = True) -> Self:
        return replace(self, logged=_switched(self.logged, text_name(column), on))

    def setting_aside(self, positions: Iterable[int]) -> Self:
        return replace(self, set_aside=(*self.set_aside, *positions))


def _names(columns: Iterable[Any]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(text_name, [columns] if isinstance(columns, str) else columns)))


def _switched(names: tuple[str, ...], name: str, on: bool) -> tuple[str, ...]:
    return (*names, name) if on else tuple(other for other in names if other != name)


def suggest_preparation(table: Source, columns: Iterable[Hashable] | None = None) -> Preparation:
    """The app's defaults. `columns` are clustered in place of those that it would choose."""
    if not len(frame_of(table)):
        raise InputError("no_rows", "There are no rows to cluster: the table is empty.")
    read = as_table(table)
    return preparation_from(suggest_columns(read), read, columns)


def preparation_from(
    suggestion: Suggestion, read: Table, columns: Iterable[Hashable] | None = None
) -> Preparation:
    """suggest_preparation(), for a caller that has the table's suggested columns already."""
    numbers, probe = read.number_columns, read.frame
    if len(probe) > _PROBE_ROWS:
        probe = probe.sample(_PROBE_ROWS, random_state=np.random.default_rng(0))
    clustered = suggestion.features if columns is None else _names(columns)
    require_columns(probe, clustered)
    name, label = (
        None if one in clustered else one for one in (suggestion.row_name, suggestion.label)
    )
    reasons = suggestion.left_out
    amounts = {c for c in numbers if reasons.get(c) in (None, "year", "mostly_empty")}
    categories = [c for c in probe.columns if c not in amounts and has_categories(probe[c])]
    telling = amounts.union(categories).difference(clustered, (name, label))
    describing = tuple(column for column in probe.columns if column in telling)
    coded = tuple(column for column in categories if column in reasons)
    logged = tuple(column for column in numbers if deserves_logarithm(_present(probe[column])))
    return Preparation(clustered, describing, name, label, logged, coded)


def preparation_for(
    table: Source, given: T | None, columns: Iterable[Hashable] | None
) -> T | Preparation:
    """The preparation that a caller gave, or else the default one for these columns."""
    if given is None:
        return suggest_preparation(table, columns)
    if columns is not None:
        message = "Give either columns or a preparation, which names its own columns."
        raise InputError("columns_and_preparation", message)
    return given


def _present(column: pd.Series) -> Floats:
    return column.dropna().to_numpy(np.float64)
