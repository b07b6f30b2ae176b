"""From a grid of cells to the named columns of its table, without titles, notes or totals."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kmeans_core.data.limits import MARGIN_ROWS
from kmeans_core.data.reading.grid import Grid, pick
from kmeans_core.data.reading.header import Header, find_header
from kmeans_core.data.reading.numerals import is_missing, is_number, matches
from kmeans_core.data.reading.refusals import empty_file, no_rows, not_a_table
from kmeans_core.data.records import NO_HEADER, SPACES, Doubt, ReadOptions
from kmeans_core.errors import InputError

_ROWS_NAMED = 20  # in a doubt
_FOOTER_ROWS = 50
_SUMMARY = (
    r"(?i)^\s*((grand |sub-?)?totals?|totale|sum|summe|gesamt|insgesamt|somme|mean|average|avg"
    r"|median|moyenne|mittelwert|(合|総|小|総合)?[\s　]*計|総数|平均値?)\s*(\(.*\))?[:：]?\s*$"
)
_SUBTOTAL = r"(?i)^\s*(sub-?total|小[\s　]*計)"
_STATISTIC = (
    r"(?i)^\s*(min(imum)?|max(imum)?|s\.?d\.?|std|st\.? ?dev|count|最[大小]値?|標準偏差)\s*$"
)
_NOTE = re.compile(r"(?i)[#*※©(（]|(source|note|quelle)s?\b|注|出典|資料|備考|.*: |.{50}")


@dataclass(frozen=True)
class Body:
    """The data rows of a table, by column name."""

    columns: dict[str, pa.ChunkedArray]
    row_numbers: NDArray[np.int64]
    header_row: int | None = None
    stored_numbers: dict[str, NDArray[np.bool_]] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)


def find_body(grid: Grid, options: ReadOptions) -> Body:
    used = np.flatnonzero(~_blank_rows(grid.columns))
    if not len(used):
        raise empty_file()
    chosen = options.header_row
    if chosen and chosen - 1 not in used:
        message = f"Row {chosen} is empty or outside the file, so it cannot be the header."
        raise InputError("bad_header_row", message, row=chosen)
    top = used[used >= (chosen or 0) - 2][:MARGIN_ROWS]
    header = find_header(grid.rows(top), chosen)

    rows = used[used >= header.data_start]
    rows = rows[~_repeats_header(grid, header, rows)]
    other = _second_table(grid, header, rows, used)
    rows = rows if other is None else rows[rows < other]
    notes = _notes(grid, header, rows)
    rows = rows[~np.isin(rows, notes)]
    totals = _totals(grid, rows)
    rows = rows[~np.isin(rows, totals)]
    if not len(rows):
        raise no_rows()
    names, short = _fit_names(grid, header, rows, options.separator)

    columns = [pick(column, rows) for column in grid.columns]
    kept = [index for index, column in enumerate(columns) if names[index] or not _is_blank(column)]
    first = kept[0] if grid.stored_numbers is not None else 0
    unique = unique_names(names[index] or f"Column {index - first + 1}" for index in kept)
    named = dict(zip(unique, kept, strict=True))
    stored = grid.stored_numbers

    above = used[used < header.data_start]
    skipped = np.union1d(
        above if header.position is None else above[above > header.position], notes
    )
    if options.separator == SPACES and header.position is None and len(skipped) >= len(rows):
        raise not_a_table()  # a few lines of prose that happen to line up
    doubts = [
        *header.doubts,
        *row_doubts("skipped_rows", skipped + 1),
        *row_doubts("totals_left_out", totals + 1),
        *total_doubts(columns[kept[0]], rows + 1),
        *([] if other is None else [Doubt("second_table", {"row": other + 1})]),
        *row_doubts("short_rows", short + 1),
    ]
    return Body(
        {name: columns[index] for name, index in named.items()},
        rows + 1,
        NO_HEADER if header.position is None else header.position + 1,
        {} if stored is None else {name: stored[rows, index] for name, index in named.items()},
        doubts,
    )


def total_doubts(labels: pa.ChunkedArray, row_numbers: NDArray[np.int64]) -> tuple[Doubt, ...]:
    """Rows within the data that are labelled as totals. They stay, since Total can be a name."""
    return row_doubts("totals_kept", row_numbers[matches(labels, _SUMMARY)])


def row_doubts(code: str, numbers: NDArray[np.int64]) -> tuple[Doubt, ...]:
    details = {"rows": numbers[:_ROWS_NAMED].tolist(), "count": len(numbers)}
    return (Doubt(code, details),) if len(numbers) else ()


def unique_names(names: Iterable[str]) -> list[str]:
    """Repeats become "x (2)", "x (3)" and so on."""
    given = [re.sub(r"\s*\n\s*", " ", name) for name in names]
    reserved, unique = set(given), dict[str, None]()
    for name in given:
        candidate, number = name, 1
        while candidate in unique or (number > 1 and candidate in reserved):
            number += 1
            candidate = f"{name} ({number})"
        unique[candidate] = None
    return list(unique)


def _blank_cells(cells: pa.ChunkedArray) -> NDArray[np.bool_]:
    return np.asarray(pc.or_(pc.equal(pc.binary_length(cells), 0), pc.utf8_is_space(cells)))


def _is_blank(cells: pa.ChunkedArray) -> bool:
    return bool(_blank_cells(cells[:10]).all() and _blank_cells(cells).all())


def _blank_rows(columns: list[pa.ChunkedArray]) -> NDArray[np.bool_]:
    blank = np.ones(len(columns[0]) if columns else 0, bool)
    for column in columns:
        rows = np.flatnonzero(blank)
        blank[rows] = _blank_cells(pick(column, rows))
    return blank


def _repeats_header(grid: Grid, header: Header, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Files joined end to end, and printed reports, repeat their header."""
    same = np.full(len(rows), bool(header.names and header.number_columns))
    for column in grid.columns:
        if same.any():
            same[same] = np.asarray(pc.equal(pick(column, rows[same]), column[header.position]))
    return same


def _second_table(
    grid: Grid, header: Header, rows: NDArray[np.intp], used: NDArray[np.intp]
) -> int | None:
    """Where other names follow an empty row, with numbers under them."""
    if len(header.number_columns) < 2:
        return None
    after_gap = used[1:][np.diff(used) > 1]
    for start in after_gap[after_gap > rows[:1].sum()][:_FOOTER_ROWS]:
        block = grid.rows(rows[np.searchsorted(rows, start) :][:3])  # a title may come first
        for (at, names), (_, below) in pairwise(block.items()):
            cells = {names[index] for index in header.number_columns}
            words = {cell for cell in cells if not is_missing(cell)}
            if any(map(is_number, cells)):
                break
            if len(words) > 1 and any(map(is_number, below)):
                return at
    return None


def _notes(grid: Grid, header: Header, rows: NDArray[np.intp]) -> NDArray[np.intp]:
    """Comments and rules among the data, and remarks under it."""
    if not len(rows) or not header.number_columns:
        return rows[:0]
    usual = np.median(grid.widths[rows])
    first = grid.columns[0]
    notes = rows[:0]
    odd = rows[grid.widths[rows] != usual]
    if len(odd):
        lone = (grid.widths[odd] == 1) & ~matches(pick(first, odd), r"^\s*[-+]?[\d.,]+\s*$")
        notes = odd[lone | matches(pick(first, odd), r"^\s*#\D")]

    footer = []
    last = grid.rows(rows[-_FOOTER_ROWS:])
    for at in reversed(last):
        filled = [cell for cell in last[at] if cell]
        has_numbers = any(is_number(last[at][index]) for index in header.number_columns)
        if has_numbers and not (filled[0].endswith(":") and len(filled) < usual):
            break
        footer.append(at)
    # Rows without numbers are data with gaps, up to the first that shows itself to be a remark.
    for at in reversed(footer):
        filled = [cell for cell in last[at] if cell]
        is_apart = at - 1 not in last and (
            len(filled) <= max(usual / 2, 1) or grid.widths[at] != usual
        )
        is_remark = _NOTE.match(filled[0]) and not filled[0].startswith(("#N/A", "#DIV"))
        if is_apart or (
            is_remark and (len(filled) < usual or grid.widths[at] != usual or usual == 1)
        ):
            notes = np.union1d(notes, rows[rows >= at])
            break
    # Dashes under a header, as a rule or in place of units.
    start = grid.rows(rows[:1])[rows[0]]
    if re.fullmatch(r"[-=+:\s]+", "".join(start)) and len(start) > 1:
        notes = np.union1d(notes, rows[:1])
    return notes


def _totals(grid: Grid, rows: NDArray[np.intp]) -> NDArray[np.intp]:
    """Subtotals, and the rows of totals or statistics that close the table."""
    if len(rows) < 3:
        return rows[:0]
    last = grid.rows(rows[-1:])[rows[-1]]
    labels = pick(grid.columns[next(index for index, cell in enumerate(last) if cell)], rows)
    is_summary, is_subtotal = matches(labels, _SUMMARY), matches(labels, _SUBTOTAL)
    if not is_summary.any():
        return rows[:0]
    others = np.flatnonzero(~is_summary & ~matches(labels, _STATISTIC))
    if not len(others):
        return rows[:0]
    end = others[-1] + 1
    # Max may be a name, and a word that also labels earlier rows, such as "average", a grade.
    earlier = set(labels[:end].filter((is_summary & ~is_subtotal)[:end]).to_pylist())
    closes = is_summary[end:].any() and not earlier & set(labels[end:].to_pylist())
    return np.union1d(rows[is_subtotal], rows[end:] if closes else rows[:0])


def _fit_names(
    grid: Grid, header: Header, rows: NDArray[np.intp], separator: str | None
) -> tuple[list[str], NDArray[np.intp]]:
    """A name for each column, and the rows that stop short. Refuses rows that have slipped."""
    widths = grid.widths[rows]
    usual = int(np.bincount(widths).argmax())
    names = header.names or [""] * len(grid.columns)
    width = usual if header.position is None else int(grid.widths[header.position])
    if width == usual - 1 and widths.min() == usual:
        labels, last = (pick(grid.columns[index], rows) for index in (0, width))
        is_cut_number = separator == "," and matches(last, r"^\d{3}(\.\d+)?$").all()
        if not (_is_blank(last) or is_cut_number) and pc.count_distinct(labels).as_py() == len(
            rows
        ):
            names, width = ["", *names[:-1]], usual  # R gives its row names no header
    if widths.min() == widths.max() and (separator == SPACES or width == usual):
        # Names with blanks in them cannot be matched to columns by guessing.
        if width > usual:
            raise _ragged(int(rows[0]), usual, width, header)
        return names, rows[:0]

    long = rows[widths > width]
    if len(long):
        long = long[~_blank_cells(pick(grid.columns[width], long))]
    named = max((index + 1 for index, name in enumerate(names) if name), default=width)
    short = rows[widths < named]
    slipped = np.union1d(long, short) if separator == SPACES else long
    if len(slipped):
        raise _ragged(int(slipped[0]), int(grid.widths[slipped[0]]), width, header)
    return names, short


def _ragged(position: int, found: int, expected: int, header: Header) -> InputError:
    if not header.number_columns:
        return not_a_table()
    message = (
        f"Row {position + 1} has {found} cells where {expected} are expected. Put quotes around"
        " any cell that holds the separator, or choose another separator or header row."
    )
    return InputError("ragged_row", message, row=position + 1, found=found, expected=expected)
