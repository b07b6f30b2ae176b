"""From a grid of cells to the named columns of its table, and the rows there that are no data."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kmeans_core.data.limits import MARGIN_ROWS
from kmeans_core.data.reading.grid import Body, Grid, Positions, blank_cells, is_blank, pick
from kmeans_core.data.reading.header import Header, Top, find_header
from kmeans_core.data.reading.numerals import is_missing, is_number, matches, shapes, without
from kmeans_core.data.reading.refusals import empty_file, no_rows, not_a_table
from kmeans_core.data.records import NO_HEADER, SPACES, AsideReason, row_doubts, unique_names
from kmeans_core.errors import InputError

_FIGURE = r"^\PL{0,9}\pN\PL*(\pL{1,3}\PL*)?$"
_REMARK = r"^[#*※©(（]|^.{1,3}[)）]|。|[:：](\s|$|\pL)|.{50}"


def find_body(grid: Grid, chosen: int | None, separator: str | None) -> Body:
    """`chosen` is the header row, if the file's owner has named one."""
    everything = np.arange(len(grid.widths))
    used = np.delete(everything, _where_all(grid.columns, everything, blank_cells))
    if not len(used):
        raise empty_file()
    if chosen and chosen - 1 not in used:
        message = f"Row {chosen} is empty or outside the file, so it cannot be the header."
        raise InputError("bad_header_row", message, row=chosen)
    header = find_header(grid, used[used >= (chosen or 0) - 9][:MARGIN_ROWS], chosen)

    below = used if header.position is None else used[used > header.position]
    rows, early = below[below >= header.data_start], below[below < header.data_start]
    reason: AsideReason = "units" if header.names else "note"
    aside = dict.fromkeys((early + 1).tolist(), reason)
    steps: dict[AsideReason, Callable[[Grid, Header, Positions], Positions]]
    steps = {"repeated_header": _repeats, "second_table": _second_table, "note": _notes}
    for reason, find in steps.items():
        if header.top.numeric and len(rows):
            found = find(grid, header, rows)
            aside |= dict.fromkeys((found + 1).tolist(), reason)
            rows = np.delete(rows, np.searchsorted(rows, found))
    if not len(rows):
        raise no_rows()
    is_bare = separator == SPACES and chosen is None and not header.names
    if is_bare and (list(aside.values()).count("note") >= len(rows) or _is_log(header.top)):
        raise not_a_table()  # sentences that happen to line up
    names, short = _fit_names(grid, header, rows, separator)

    columns = [pick(column, below) for column in grid.columns]
    kept = [index for index, column in enumerate(columns) if names[index] or not is_blank(column)]
    stored = grid.stored_numbers
    first = kept[0] if stored is not None else 0
    unique = unique_names(names[index] or f"Column {index - first + 1}" for index in kept)
    named = dict(zip(unique, kept, strict=True))
    return Body(
        {name: columns[index] for name, index in named.items()},
        below + 1,
        NO_HEADER if header.position is None else header.position + 1,
        {} if stored is None else {name: stored[below, index] for name, index in named.items()},
        [*header.doubts, *row_doubts("short_rows", short + 1)],
        aside,
        [name for name, index in named.items() if not names[index]],
    )


def _is_log(top: Top) -> bool:
    """Mostly words, among them a time of day or one that every line repeats."""
    is_wordy = 2 * len(top.numeric) < len(top.in_use)
    columns = top.texts.values()
    return is_wordy and any(len(set(c)) == 1 or re.search(r"\d:\d\d", c[-1]) for c in columns)


def _where_all(
    columns: Iterable[pa.ChunkedArray],
    rows: Positions,
    test: Callable[[pa.ChunkedArray], NDArray[np.bool_]],
) -> Positions:
    for column in columns:
        rows = rows[test(pick(column, rows))] if len(rows) else rows
    return rows


def _repeats(grid: Grid, header: Header, rows: Positions) -> Positions:
    """Files joined end to end, and printed reports, repeat their header."""
    for column in grid.columns if header.names else ():
        rows = rows[np.asarray(pc.equal(pick(column, rows), column[header.position]), bool)]
    return rows if header.names else rows[:0]


def _without_figures(grid: Grid, header: Header, rows: Positions) -> Positions:
    columns = [grid.columns[index] for index in header.top.numeric]
    rows = _where_all(columns, rows, lambda cells: ~matches(cells, r"^-?\d[\d.,]*$"))  # quicker
    return _where_all(columns, rows, lambda cells: ~matches(cells, _FIGURE))


def _second_table(grid: Grid, header: Header, rows: Positions) -> Positions:
    """All the rows from where other names follow an empty row, with numbers under them."""
    after_gap = _without_figures(grid, header, rows[1:][np.diff(rows) > 1])
    for start in np.searchsorted(rows, after_gap[:MARGIN_ROWS]):
        # The names come first, or second under a title.
        for names, below in pairwise(grid.rows(rows[start : start + 3]).values()):
            cells = [(names[index], below[index]) for index in header.top.numeric]
            if any(is_number(name) for name, _ in cells):
                break
            covers = {not is_missing(name) for name, cell in cells if is_number(cell)} == {True}
            if covers and not header.top.is_record(names):
                return rows[start:]
    return rows[:0]


def _notes(grid: Grid, header: Header, rows: Positions) -> Positions:
    """Rules, comments and remarks. A row that begins as the data's rows do is data with gaps."""
    usual = np.median(grid.widths[rows])
    odd = rows[grid.widths[rows] != usual]
    notes = _where_all(grid.columns[:1], odd, lambda cells: matches(cells, r"^\s*#\D"))
    for at, row in grid.rows(rows[-10:]).items():  # such as "Count:", 120
        cells = [cell for cell in row if cell]
        if cells[0].endswith(":") and len(cells) < header.top.usual:
            notes = np.append(notes, at)
    bare = _without_figures(grid, header, rows)
    if not len(bare):
        return np.unique(notes)
    texts = [without(pick(column, bare)) for column in grid.columns]
    first = pc.coalesce(*texts)
    filled = sum(np.asarray(cells.is_valid(), int) for cells in texts)
    known = [shapes(pa.chunked_array([cells])) for cells in header.top.texts.values()]
    is_strange = ~np.isin(shapes(first), np.concatenate([[""], *known]))
    is_closing = np.searchsorted(rows, bare) - np.arange(len(bare)) == len(rows) - len(bare)
    is_apart = np.logical_or.accumulate(is_closing & ~np.isin(bare - 1, rows))
    is_remark = (filled <= max(header.top.usual / 2, 1)) & (matches(first, _REMARK) | is_apart)
    is_note = is_strange & (is_remark | (grid.widths[bare] != usual))
    rules = _where_all(grid.columns, bare, lambda cells: matches(cells, r"^[-=+:\s]*$"))
    return np.unique(np.concatenate([notes, bare[is_note], rules if usual > 1 else rows[:0]]))


def _fit_names(
    grid: Grid, header: Header, rows: Positions, separator: str | None
) -> tuple[list[str], Positions]:
    """A name for each column, and the rows that stop short. Refuses rows that have slipped."""
    widths = grid.widths[rows]
    usual = int(np.bincount(widths).argmax())
    names = header.names or [""] * len(grid.columns)
    width = usual if header.position is None else int(grid.widths[header.position])
    if width == usual - 1 and widths.min() == usual:
        labels, last = (pick(grid.columns[index], rows) for index in (0, width))
        is_cut_number = separator == "," and matches(last, r"^\d{3}(\.\d+)?$").all()
        if len(pc.unique(labels)) == len(rows) and not (is_blank(last) or is_cut_number):
            names, width = ["", *names[:-1]], usual  # R gives its row names no header
    if widths.min() == widths.max() and (separator == SPACES or width == usual):
        # Names with blanks in them cannot be matched to columns by guessing.
        if width > usual:
            raise _ragged(int(rows[0]), usual, width, header)
        return names, rows[:0]

    long = rows[widths > width]
    if len(long):  # a separator at the end of a row is harmless
        long = long[~blank_cells(pick(grid.columns[width], long))]
    named = max((index + 1 for index, name in enumerate(names) if name), default=width)
    short = rows[widths < named]
    slipped = np.union1d(long, short) if separator == SPACES else long
    if len(slipped):
        raise _ragged(int(slipped[0]), int(grid.widths[slipped[0]]), width, header)
    return names, short


def _ragged(position: int, found: int, expected: int, header: Header) -> InputError:
    if not header.top.numeric or (not header.names and 4 * len(header.top.numeric) < expected):
        return not_a_table()  # sentences, some of which have a number in the same place
    message = (
        f"Row {position + 1} has {found} cells where {expected} are expected. Put quotes around"
        " any cell that holds the separator, or choose another separator or header row."
    )
    return InputError("ragged_row", message, row=position + 1, found=found, expected=expected)
