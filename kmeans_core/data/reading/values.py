"""From columns of cells to columns of numbers or text."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray

from kmeans_core.data.reading import numerals
from kmeans_core.data.reading.grid import Body, Positions, pick
from kmeans_core.data.reading.numerals import Numerals, contains, matches, survey, without
from kmeans_core.data.records import Doubt, NumberFormat, ReadOptions
from kmeans_core.errors import InputError

_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")
_CODE = "^[A-Z]{2}$"


@dataclass(frozen=True)
class Values:
    frame: pd.DataFrame
    strays: dict[str, Positions]
    number_format: NumberFormat
    doubts: list[Doubt]


def read_values(body: Body, options: ReadOptions) -> Values:
    with ThreadPoolExecutor(min(pa.cpu_count(), 4)) as pool:
        surveys = pool.map(lambda name: _survey(body, name), body.columns)
        found = {name: s for name, s in zip(body.columns, surveys, strict=True) if s is not None}
        lists = _lists(body, found, options)
        found = {name: column for name, column in found.items() if name not in lists}
        usual, doubts = _usual_format(body, found, options)
        doubts += [Doubt("list_column", _cell(body, name, at)) for name, at in lists.items()]
        read = [*pool.map(lambda n: _column(body, n, found.get(n), options, usual), body.columns)]
    frame = pd.DataFrame(dict(zip(body.columns, (c for c, _, _ in read), strict=True)), copy=False)
    strays = {name: odd for name, (_, odd, _) in zip(body.columns, read, strict=True) if len(odd)}
    return Values(frame, strays, usual, doubts + [doubt for *_, own in read for doubt in own])


def _column(
    body: Body, name: str, found: Numerals | None, options: ReadOptions, usual: NumberFormat
) -> tuple[object, Positions, list[Doubt]]:
    """Its numbers or its text, the positions of its strays, and what is doubtful about it."""
    cells = body.columns[name]
    if not pa.types.is_large_string(cells.type):
        values = np.asarray(cells.cast(pa.float64(), safe=False))
    elif found is None:
        return _as_text(cells), np.arange(0), []
    else:
        values = found.values(options.number_format or found.proves or usual)
        if (stored := body.stored_numbers.get(name)) is not None:
            values = values.copy()
            values[stored] = cells.filter(stored).cast(pa.float64())
    gaps = np.flatnonzero(~np.isfinite(values))
    is_odd = np.isinf(values[gaps])
    if found and len(gaps):
        is_odd = without(pick(found.tidy, gaps)).is_valid()
    odd, count = gaps[np.asarray(is_odd, bool)], len(values) - len(gaps)
    if count > len(odd) and (len(odd) <= max(2, count // 5) or _is_gap(cells, odd, values)):
        values = np.where(np.isinf(values), np.nan, values) if len(odd) else values
        return _narrowed(values), odd, _sign_doubts(body, name, values) if found else []
    mixed = _cell(body, name, odd[0]) | {"count": len(odd)} if count >= len(odd) > 0 else None
    return _as_text(cells), odd[:0], [Doubt("mixed_column", mixed)] if mixed else []


def _is_gap(cells: pa.ChunkedArray, odd: Positions, values: NDArray[np.float64]) -> bool:
    """One or two words, such as "refused", stand for gaps however often they come among figures."""
    words = pc.unique(pick(cells, odd)).cast(pa.large_string())
    return len(words) <= 2 and not matches(words, r"\d").any() and len(np.unique(values)) > 6


def _as_text(cells: pa.ChunkedArray) -> ExtensionArray:
    text = without(cells := cells.cast(pa.large_string()), numerals.MISSING_TEXT)
    if text.null_count and 2 * matches(head := text.drop_null()[:500], _CODE).sum() > len(head):
        text = without(cells, numerals.MISSING_TEXT - {"na"})  # among EU and AS, NA is a code too
    return pd.array(text, dtype="str")


def _lists(body: Body, found: dict[str, Numerals], options: ReadOptions) -> dict[str, int]:
    """Columns of ticked boxes, in which 1,3 is not 1.3, with the position of such a cell."""
    commas = [name for name, column in found.items() if column.proves == "comma"]
    lists = {}
    for name in commas if options.number_format != "comma" else []:
        if matches((cells := found[name].tidy).drop_null(), r"^[1-9]\d?(,[1-9]\d?)*$").all():
            ticked = [[*map(int, cell.split(","))] for cell in pc.unique(cells).tolist() if cell]
            is_sure = options.separator == "," or max(map(len, ticked)) > 2
            if is_sure and all(boxes == sorted(set(boxes)) and boxes[-1] < 20 for boxes in ticked):
                lists[name] = int(matches(cells, ",").argmax())
    return lists if len(lists) == len(commas) else {}


def _survey(body: Body, name: str) -> Numerals | None:
    cells = body.columns[name]
    if not pa.types.is_large_string(cells.type):
        return None
    if (stored := body.stored_numbers.get(name)) is None:
        return survey(cells)
    # A workbook's own numbers have no format, and say nothing of the numbers typed as text.
    return survey(pc.if_else(stored, pa.scalar("0", cells.type), cells))


def _narrowed(values: NDArray[np.float64]) -> NDArray[np.float64] | NDArray[np.int64]:
    """Whole numbers as integers, in memory that pandas may write to."""
    whole = all((part == np.rint(part)).all() for part in (values[:100], values))
    if whole and max(values.max(), -values.min()) <= 2**53:
        return values.astype(np.int64)
    return np.require(values, requirements="W")


def _cell(body: Body, name: str, position: int | np.intp) -> dict[str, object]:
    value = str(body.columns[name][position].as_py()).strip()
    return {"column": name, "row": int(body.row_numbers[position]), "value": value}


def _sign_doubts(body: Body, name: str, values: NDArray[np.float64]) -> list[Doubt]:
    """Footnote marks are dropped, and 12% is read as 12, not on the scale of a 0.12 beside it."""
    cells, found = body.columns[name], {}
    if contains(cells, "%"):
        found["mixed_percent"] = ~matches(cells, "%") & (values != 0) & (np.abs(values) < 1)
    if any(contains(cells, sign) for sign in " *†"):
        found["footnote_marks"] = matches(cells, numerals.FOOTNOTE) & np.isfinite(values)
    return [Doubt(code, _cell(body, name, at.argmax())) for code, at in found.items() if at.any()]


def _usual_format(
    body: Body, found: dict[str, Numerals], options: ReadOptions
) -> tuple[NumberFormat, list[Doubt]]:
    """The format of the columns whose own cells do not settle it."""
    if options.number_format:
        return options.number_format, []
    proofs = [column.proves for column in found.values() if column.proves]
    unsettled = [(name, n.two_ways) for name, n in found.items() if n.two_ways is not None]
    if len(set(proofs)) == 1 or not unsettled:
        return max(proofs, key=proofs.count, default="point"), []
    if any(map(_JAPANESE.search, body.columns)) or any(
        matches(body.columns[name][:100], "[$£¥￥円]").any() for name, _ in unsettled
    ):
        return "point", []

    guesses = [_guess(found[name], at, options.separator) for name, at in unsettled]
    commas = [(name, at) for name, at in unsettled if "," in found[name].tidy[at].as_py()]
    cell = _cell(body, *(commas or unsettled)[0])
    if guesses[0] is None or len(set(guesses)) > 1:
        message = (
            "Row {row}, column {column!r}: {value!r} may have a decimal mark or a thousands"
            " separator. Choose the number format: point (1,234.5) or comma (1.234,5)."
        )
        raise InputError("ambiguous_number", message.format(**cell), **cell)
    doubts = [Doubt("number_format", cell | {"chosen": guesses[0]})] if commas else []
    return guesses[0], doubts


def _guess(column: Numerals, position: int, separator: str | None) -> NumberFormat | None:
    """The likely format of a column of cells such as 1,234 or 1.234, or None if it is a toss-up."""
    if separator == ",":
        return "point"
    # 980 beside 1,234 suggests thousands: a fixed three decimals would have made it 980,000.
    grouped = matches(column.tidy, r"^[-+]?\d{2,3}$").any()
    if "." in column.tidy[position].as_py():
        return None if grouped or separator == ";" else "point"
    if separator == ";":
        return None if grouped else "comma"
    return "point" if grouped else None
