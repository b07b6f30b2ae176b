"""Which columns to cluster on, and which rows that leaves."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from kmeans_core.data.records import NO_HEADER, Table
from kmeans_core.errors import InputError
from kmeans_core.points import Floats

Reason = Literal[
    "constant", "row_number", "id", "date", "mostly_empty", "year", "class", "code", "flag"
]

# A column with one of these reasons may be a measurement, so it stays unless two others remain.
_WEAK: tuple[Reason, ...] = ("year", "code", "class", "flag", "mostly_empty")
_MAX_CLASSES = 50
_MAX_LEVELS = 7
_PROBE_ROWS = 2_000
_TYPED_ROWS = 100
_CODED = re.compile(r"\s*(0\d+|\+[\d ]{7,})\s*")  # leading zeros, or a phone number

# Names are only hints: the values must bear them out. Each is searched for in a name's words.
_ID = re.compile(r"^id\b|\b(id|uuid|key)$|^(customer|cust|user|row|item|order)id$|番号$")
_COUNTER = re.compile(r"^(column \d+|unnamed.*|x?\d*|index.*|rank|row|obs)$")
_NUMBERED = re.compile(r"\b(no|nr|num)$|n[uo]m(ber|mer|ero)$")
_DATE = re.compile(r"\b(date|timestamp|datum|dob|created|updated|joined)\b|日付|年月|日時|日$")
_YEAR = re.compile(r"\b(year|yr|fy|jahr|année|año)\b|年度?$")
_CLASS = re.compile(
    r"\b(class|label|target|cluster|species|category|group|type|segment)( \d+)?$|^quality$"
    r"|クラス|ラベル|分類|種類"
)
_CODE = re.compile(r"\b(code|zip|zipcode|postcode|postal|plz|phone|tel|fips|sku)$|コード$")
_CATEGORY = re.compile(r"\b(region|channel|gender|sex|status|month|weekday)$|性別|区分|地域")
_FLAG = re.compile(r"\b(flag|qc|qa)\b|品質情報|フラグ")
_RATE = re.compile(r"\b(per|by|of|last|in)\b")  # "visits per month" is a count, not a month
_NAME = re.compile(r"\b(name|title|nom)\b|名|都道府県")


@dataclass(frozen=True)
class Suggestion:
    features: tuple[str, ...]
    left_out: Mapping[str, Reason]  # the other number columns
    label: str | None  # may hold the true classes; never a feature
    row_name: str | None


@dataclass(frozen=True, eq=False)
class Selection:
    points: Floats  # (kept rows, features)
    kept: NDArray[np.intp]  # positions in the table
    dropped: NDArray[np.intp]


def suggest_columns(table: Table) -> Suggestion:
    numbers = table.number_columns
    typed = table.first_cells(_TYPED_ROWS)
    head = table.frame.head(_PROBE_ROWS)[list(numbers)].astype(float).reset_index(drop=True)
    levels = head.iloc[:, :30].nunique()
    # In a survey most answers are on a short scale, and these are the measurements.
    is_survey = (few := int(levels.between(2, _MAX_LEVELS).sum())) >= 4 and 2 * few > len(levels)
    reasons: dict[str, Reason] = {}
    for name in numbers:
        is_coded = any(_CODED.fullmatch(str(cell)) for cell in typed[name].tolist())
        if reason := _reason(table, head, name, is_coded, is_survey):
            reasons[name] = reason
    for weak in _WEAK:
        if len(numbers) - len(reasons) < 2:
            reasons = {name: reason for name, reason in reasons.items() if reason != weak}
    features = tuple(name for name in numbers if name not in reasons)
    label = _label(table, reasons)
    return Suggestion(features, reasons, label, _row_name(table, reasons, label))


def select_rows(table: Table, features: Sequence[str]) -> Selection:
    """The points in the chosen columns. Only a gap in one of them drops a row."""
    if not features:
        raise no_features()
    numbers = set(table.number_columns)
    for name in features:
        if name not in numbers:
            raise not_a_number_column(name)
    points = table.frame[list(features)].to_numpy(np.float64)
    gaps = np.isnan(points)
    complete = ~gaps.any(axis=1)
    if not complete.any():
        raise no_complete_rows(features, gaps)
    kept = np.ascontiguousarray(points[complete])
    return Selection(kept, np.flatnonzero(complete), np.flatnonzero(~complete))


def no_features() -> InputError:
    return InputError("no_features", "Choose at least one column of numbers.")


def not_a_number_column(name: str) -> InputError:
    message = f"The table has no column of numbers named {name!r}."
    return InputError("not_a_number_column", message, column=name)


def no_complete_rows(names: Sequence[str], gaps: NDArray[np.bool_]) -> InputError:
    worst = names[int(gaps.sum(axis=0).argmax())]
    message = f"Every row has a gap in a chosen column. {worst!r} has the most: leave it out."
    return InputError("no_complete_rows", message, column=worst)


def has_categories(column: pd.Series) -> bool:
    """Whether it holds a few values that recur."""
    if column.head(_PROBE_ROWS).nunique() > _MAX_CLASSES:  # spares counting a long column
        return False
    return 2 <= column.nunique() <= min(_MAX_CLASSES, column.count() // 2)


def _words(name: str) -> str:
    plain = unicodedata.normalize("NFKC", name)
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\x00-\x7f])(?=ID)", " ", plain)
    return re.sub(r"[\W_]+", " ", spaced).strip().lower()


def _reason(
    table: Table, head: pd.DataFrame, name: str, is_coded: bool, is_survey: bool
) -> Reason | None:
    column = table.frame[name].to_numpy(np.float64)
    values = column[~np.isnan(column)]
    if not len(values) or (values.min() == values.max() and len(column) > 1):
        return "constant"
    if name in table.index_columns:
        return "id"
    words, low, high = _words(name), values.min(), values.max()
    if _DATE.search(words) and low > 10_000 and high < 2 * low:  # such as a count of days
        return "date"
    if (values == np.rint(values)).all():
        distinct = len(pd.unique(values))
        reason = _id_reason(table, head, name, values, distinct, is_coded)
        if reason := reason or _code_reason(table, name, values, distinct, is_survey):
            return reason
    return "mostly_empty" if 3 * len(values) < 2 * len(column) else None


def _id_reason(
    table: Table, head: pd.DataFrame, name: str, values: Floats, distinct: int, is_coded: bool
) -> Reason | None:
    """Why a column of whole numbers may name its rows, or place them in time."""
    words, count, low, high = _words(name), len(values), values.min(), values.max()
    is_first = name == table.frame.columns[0]
    is_hinted = bool(_NUMBERED.search(words) and not _RATE.search(words))
    is_counter = is_hinted or bool(is_first and _COUNTER.search(words))
    is_dense = distinct == count > 2 and high - low < count * (1 + is_counter)
    is_coded &= bool(low >= 0)  # beside a loss, +1250000 is a gain and no phone number
    if _ID.search(words) or (distinct == count and (is_coded or low >= 1e14)):
        return "id"
    if is_coded or _CODE.search(words):
        return "code"
    is_recent = low >= 1950 and high <= 2040 and (is_dense or 2 * distinct <= count)
    if 1800 <= low <= high <= 2100 and (is_recent or _YEAR.search(words)):
        return "year"
    if 1970_01 <= low <= high <= 2040_12 and np.isin(values % 100, range(1, 13)).all():
        return "date"
    # A count of rows starts at 0 or 1, or at a round base. Ages from 7 to 16 do not.
    is_counting = (count >= 10 and (np.diff(values) == 1).all()) or (is_first and count >= 20)
    if is_dense and (is_hinted or (low <= 1 and is_counter) or (is_counting and not 1 < low < 100)):
        return "row_number"
    return _spread_reason(head, name, is_first, is_hinted)


def _spread_reason(head: pd.DataFrame, name: str, is_first: bool, is_hinted: bool) -> Reason | None:
    """IDs and postcodes have nearly one width, use their last digit, and follow no other column."""
    own = head[name].dropna()
    count, distinct, low, high = len(own), own.nunique(), own.min(), own.max()
    if count < 6 or low <= 0 or 2 * (own % 10).value_counts().max() > count:
        return None
    width, widest = (len(f"{value:.0f}") for value in own.quantile([0.05, 0.95]))
    is_varied = widest <= width + 1 and 2 * distinct >= min(count, 40)
    if is_varied and is_hinted and width >= (3 if is_first else 5):
        return "id"
    is_rising = is_first and count >= 20 and own.is_monotonic_increasing
    is_long = width >= (4 if is_rising else 6) and (is_first or count >= 20 or width >= 10)
    is_five_digits = count >= 20 and width >= 4 and widest == 5 and high < 100_000
    if not (is_five_digits or (is_varied and is_long)):
        return None
    others = head.iloc[:, :30].drop(columns=name, errors="ignore")
    others, noise = others.loc[:, others.nunique() > 1], count**-0.5
    if (others.rank().corrwith(own.rank()).abs() > 0.1 + 3 * noise).any():
        return None
    unevenness = (own.rank(pct=True) - (own - low) / (high - low or 1)).abs().max()
    is_even = unevenness < 0.02 + 1.5 * noise or (is_first and _COUNTER.search(_words(name)))
    if not (is_varied and is_long):
        # A region's postcodes recur, though most numbers between them are unused. A country's
        # fill all that five digits can hold.
        is_regional = width == 5 and 2 * distinct <= min(count, high - low)
        return "code" if is_regional or (is_even and low < 12_000 < 98_000 < high) else None
    if width == widest >= 10:  # a phone or an account
        return "id"
    # Coordinates and amounts come with others of their size. An ID stands alone.
    has_twin = ((others.max() / high).between(0.1, 10) & (others.fillna(0) % 1 == 0).all()).any()
    return None if has_twin or not is_even else "id" if is_first else "code"


def _code_reason(
    table: Table, name: str, values: Floats, distinct: int, is_survey: bool
) -> Reason | None:
    """Why a few whole numbers may stand for kinds. Otherwise they are ratings or small counts."""
    words, count = _words(name), len(values)
    if distinct > max(_MAX_CLASSES, min(count // 20, 1000)) or distinct == count:
        return None
    is_last, is_unnamed = name == table.frame.columns[-1], table.read_as.header_row == NO_HEADER
    levels, uses = np.unique(values, return_counts=True)
    if not _RATE.search(words):
        if _CLASS.search(words) and not (words == "quality" and is_survey):
            return "class"
        if _CATEGORY.search(words) and 0 <= levels[0] <= levels[-1] < 100:
            return "code"
    # Rare counts and ratings lie next to the usual value. A flag's codes for trouble need not.
    is_steady = distinct > 1 and uses[-1] >= 0.9 * count and levels[-2] + 1 < levels[-1] < 10
    if distinct <= _MAX_LEVELS and (_FLAG.search(words) or is_steady):
        return "flag"
    is_few = distinct <= min(_MAX_LEVELS, count // 4) and np.abs(levels).max() < 10
    in_runs = np.count_nonzero(np.diff(values)) == distinct - 1 and 5 * distinct <= count
    is_at_edge = is_unnamed and (is_last or name == table.frame.columns[0])
    if (is_last and is_unnamed and in_runs) or (
        is_few and not is_survey and (distinct == 2 or is_at_edge or (is_last and in_runs))
    ):
        return "class" if is_last else "code"
    return None


def _label(table: Table, reasons: Mapping[str, Reason]) -> str | None:
    numbers = set(table.number_columns)
    classes = [
        name
        for name, column in table.frame.items()
        if isinstance(name, str)
        and (reasons.get(name) == "class" or name not in numbers)
        and has_categories(column)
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
