"""Which columns to cluster on, and which rows that leaves."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from kmeans_core.data.records import NO_HEADER, Table
from kmeans_core.errors import InputError

Reason = Literal["constant", "row_number", "id", "date", "mostly_empty", "year", "class", "code"]

# These are only likely not to be measurements, so they are left out only while two others remain.
_LIKELY: tuple[Reason, ...] = ("mostly_empty", "year", "code", "class")
_MAX_CLASSES = 50
_MAX_LEVELS = 7
_PROBE_ROWS = 2_000
_TYPED_ROWS = 100

# Each is searched for in a name's words, in lower case.
_ID = re.compile(r"^id\b|\b(id|uuid|key|isbn|ssn)$|^(customer|cust|user|row|item|order)id$|番号$")
_COUNTER = re.compile(r"^(column \d+|unnamed.*|x?\d*|index.*|rank)$|\b(no|nr|num|number|row|obs)$")
_DATE = re.compile(r"\b(date|datetime|timestamp|datum|dob)\b|日付|年月|日時")
_EVENT = re.compile(r"\b(day|time|when|created|updated|seen|joined|born|start|end|at|on)$|日$")
_YEAR = re.compile(r"\b(year|yr|fy|jahr|année|annee|año)\b|年度?$|西暦")
_CLASS = re.compile(
    r"\b(class|label|target|cluster|species|category|group|type|variety|cultivar|outcome|quality"
    r"|segment|diagnosis)( \d+)?$|クラス|ラベル|分類|種類|品種"
)
_CODE = re.compile(r"\b(code|zip|zipcode|postcode|postal|plz|phone|tel|fips|sku)$|コード$")
_CATEGORY = re.compile(r"\b(region|channel|gender|sex|status|month|weekday)$|性別|区分|地域")
_COUNT = re.compile(r"\b(count|number|num|n|qty|quantity|score|rating|age|\w+rooms)\b|[数点]$")
_NAME = re.compile(r"\b(name|title|nom)\b|名|都道府県")


@dataclass(frozen=True)
class Suggestion:
    features: tuple[str, ...]
    left_out: Mapping[str, Reason]  # the other number columns
    label: str | None  # may hold the true classes; never a feature
    row_name: str | None


@dataclass(frozen=True, eq=False)
class Selection:
    points: NDArray[np.float64]  # (kept rows, features)
    kept: NDArray[np.intp]  # positions in the table
    dropped: NDArray[np.intp]


def suggest_columns(table: Table) -> Suggestion:
    numbers = table.number_columns
    typed = table.first_cells(_TYPED_ROWS)
    padded = {
        name
        for name in numbers
        if any(re.fullmatch(r"\s*0\d+\s*", str(cell)) for cell in typed[name].tolist())
    }
    few = [_is_few_levels(table.frame[name].to_numpy()[:_PROBE_ROWS]) for name in numbers[:30]]
    # In a survey every answer is on a short scale, and these are the measurements.
    is_survey = sum(few) >= 4 and 2 * sum(few) > len(few)
    reasons = {
        name: reason
        for name in numbers
        if (reason := _reason(table, name, name in padded, is_survey))
    }
    for likely in _LIKELY[1:] + _LIKELY[:1]:
        if len(numbers) - len(reasons) < 2:
            reasons = {name: reason for name, reason in reasons.items() if reason != likely}
    features = tuple(name for name in numbers if name not in reasons)
    label = _label(table, reasons)
    return Suggestion(features, reasons, label, _row_name(table, reasons, label))


def select_rows(table: Table, features: Sequence[str]) -> Selection:
    """The points in the chosen columns. Only a gap in one of them drops a row."""
    if not features:
        raise InputError("no_features", "Choose at least one column of numbers.")
    numbers = set(table.number_columns)
    for name in features:
        if name not in numbers:
            message = f"The table has no column of numbers named {name!r}."
            raise InputError("not_a_number_column", message, column=name)
    points = table.frame[list(features)].to_numpy(np.float64)
    gaps = np.isnan(points)
    complete = ~gaps.any(axis=1)
    if not complete.any():
        worst = features[int(gaps.sum(axis=0).argmax())]
        message = f"Every row has a gap in a chosen column. {worst!r} has the most: leave it out."
        raise InputError("no_complete_rows", message, column=worst)
    kept = np.ascontiguousarray(points[complete])
    return Selection(kept, np.flatnonzero(complete), np.flatnonzero(~complete))


def _words(name: str) -> str:
    spaced = re.sub(
        r"(?<=[a-z])(?=[A-Z])|(?<=[^\x00-\x7f])(?=ID)", " ", unicodedata.normalize("NFKC", name)
    )
    return re.sub(r"[\W_]+", " ", spaced).strip().lower()


def _reason(table: Table, name: str, is_padded: bool, is_survey: bool) -> Reason | None:
    column = table.frame[name].to_numpy(np.float64)
    values = column[~np.isnan(column)]
    if values.min() == values.max() and len(column) > 1:
        return "constant"
    if (values == np.rint(values)).all() and (
        reason := _whole_reason(table, name, values, is_padded, is_survey)
    ):
        return reason
    words, low, high = _words(name), values.min(), values.max()
    is_serial = 25_000 < low < high < 55_000  # a spreadsheet's count of days, from 1968 to 2050
    if (_DATE.search(words) and low > 10_000) or (_EVENT.search(words) and is_serial):
        return "date"
    return "mostly_empty" if 2 * len(values) < len(column) else None


def _whole_reason(
    table: Table, name: str, values: NDArray[np.float64], is_padded: bool, is_survey: bool
) -> Reason | None:
    """Why a column of whole numbers may be no measurement."""
    words, count = _words(name), len(values)
    low, high = values.min(), values.max()
    distinct = len(np.unique(values))
    steps = np.diff(values)
    is_unnamed = table.read_as.header_row == NO_HEADER
    is_first, is_last = (name == table.frame.columns[index] for index in (0, -1))

    if _ID.search(words) or (distinct == count and (is_padded or low >= 1e14)):
        return "id"
    if 1800 <= low <= high <= 2100 and (
        _YEAR.search(words) or (low >= 1950 and high <= 2040 and 2 * distinct <= count)
    ):
        return "year"
    is_counter = bool(_COUNTER.search(words))
    if (steps == 1).all() and (count >= 10 or (is_counter and count > 2 and low <= 1)):
        return "row_number"
    if is_counter and distinct == count > 2 and not is_unnamed and not words.isdigit():
        return "row_number" if high <= 2 * count else "id" if is_first else None
    if distinct == count >= 20 and is_first and high - low == count - 1:
        return "row_number"  # of a table that has since been sorted
    if is_padded or _CODE.search(words):
        return "code"
    if _CLASS.search(words) and distinct <= _MAX_CLASSES and distinct < count:
        return "class"
    if _CATEGORY.search(words) and distinct <= _MAX_CLASSES and 0 <= low <= high < 100:
        return "code"
    if (
        distinct <= _MAX_LEVELS
        and not is_survey
        and not _COUNT.search(words)
        and _is_few_levels(values)
    ):
        is_tally = low == 0 and distinct > 3
        return "class" if is_last else None if is_tally else "code"
    # A file without names often ends with its class, in runs of equal numbers.
    in_runs = np.count_nonzero(steps) == distinct - 1 and 5 * distinct <= count
    return "class" if is_unnamed and is_last and in_runs and high - low == distinct - 1 else None


def _is_few_levels(values: NDArray[np.float64]) -> bool:
    """A handful of small, nearly consecutive whole numbers, each used often."""
    levels = np.unique(values[~np.isnan(values)])
    if not 0 < len(levels) <= min(_MAX_LEVELS, len(values) // 4) or (levels % 1).any():
        return False
    return bool(levels[0] <= 1 and levels[-1] - levels[0] <= len(levels))


def _label(table: Table, reasons: Mapping[str, Reason]) -> str | None:
    numbers = set(table.number_columns)
    classes = [
        name
        for name, column in table.frame.items()
        if isinstance(name, str)
        and (reasons.get(name) == "class" or name not in numbers)
        and column.head(_PROBE_ROWS).nunique() <= _MAX_CLASSES
        and 2 <= column.nunique() <= min(_MAX_CLASSES, column.count() // 2)
    ]
    named = [name for name in classes if _CLASS.search(_words(name))]
    last = [name for name in classes if name == table.frame.columns[-1]]
    return next(iter(named + last), None)


def _row_name(table: Table, reasons: Mapping[str, Reason], label: str | None) -> str | None:
    top = table.frame.head(_PROBE_ROWS).drop(columns=list(table.number_columns))
    texts = [str(n) for n in top if n != label and top[n].nunique() >= 0.9 * len(top)]
    named = [name for name in texts if _NAME.search(_words(name))]
    wordy = [name for name in texts if not top[name].str.contains(r"\d").all()]
    ids = [name for name, reason in reasons.items() if reason == "id"]
    return next(iter(named + wordy + texts + ids), None)
