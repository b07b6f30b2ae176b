"""What the owner of a file should check, as sentences of Markdown."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kmeans_core.data.records import Doubt, Table
from kmeans_ui.compute.own_data import LONGEST_NAME, OwnData
from kmeans_ui.compute.store import cached
from kmeans_ui.session.upload import Upload
from kmeans_ui.shell.upload.receiving import option_words
from kmeans_ui.texts import Texts, literal

_ROWS_ASIDE = ("skipped_rows", "totals_left_out", "second_table")
ROWS_NAMED = 12
_CELLS_NAMED, _COLUMNS_NAMED = 5, 8


def size_note(upload: Upload, text: Texts) -> str:
    table, name = upload.table, literal(upload.file.name)
    if len(table.sheets) > 1:
        name = text("data.sheet_of", name=name, sheet=literal(str(table.read_as.sheet)))
    rows, columns = text("data.rows", count=len(table.frame)), len(table.frame.columns)
    return text("data.size", name=name, rows=rows, columns=text("data.columns", count=columns))


def reading_note(table: Table, text: Texts) -> str:
    parts = [] if table.kind == "text" else [text(f"data.kind.{table.kind}")]
    for name in ("encoding", "separator", "header_row", "number_format"):
        if (value := getattr(table.read_as, name)) is not None:
            parts.append(option_words(name, value, text))
    return text("data.read_as", choices=" · ".join(parts))


def doubt_notes(table: Table, text: Texts, with_rows_aside: bool = True) -> list[str]:
    doubts = [doubt for doubt in table.doubts if with_rows_aside or doubt.code not in _ROWS_ASIDE]
    return _first([_doubt(doubt, text) for doubt in sorted(doubts, key=_first_row)], text)


def stray_notes(upload: Upload, features: Iterable[str], text: Texts) -> list[str]:
    """The cells that are no numbers, in chosen columns that otherwise are."""
    table = upload.table
    notes = []
    for name in filter(table.strays.__contains__, features):
        positions = table.strays[name]
        typed = cached((upload.key, "strays"), lambda: _stray_cells(table))[name]
        cells = [
            text("data.stray_cell", value=literal(cell), row=str(table.row_numbers[position]))
            for cell, position in zip(typed, positions, strict=False)
        ]
        listed = _listed(cells, len(positions), text)
        notes.append(text("data.strays", column=literal(name), count=len(positions), cells=listed))
    return _first(notes, text)


def dropped_note(table: Table, data: OwnData, text: Texts) -> str:
    """Empty if no row lacks so many figures that it gets no segment."""
    dropped, fills = data.prepared.dropped, data.prepared.preparation.fill_gaps
    if not len(dropped):
        return ""
    rows = row_list(table.row_numbers[dropped], ROWS_NAMED, text)
    return text("data.too_few_figures" if fills else "data.dropped", count=len(dropped), rows=rows)


def column_list(names: list[str], text: Texts) -> str:
    return _listed(list(map(literal, names[:_COLUMNS_NAMED])), len(names), text)


def row_list(numbers: NDArray[np.int64], most: int, text: Texts) -> str:
    return _listed([str(number) for number in numbers[:most]], len(numbers), text)


def _first_row(doubt: Doubt) -> int:
    details: dict[str, Any] = dict(doubt.details)
    return int(details["rows"][0] if "rows" in details else details.get("row", 0))


def _doubt(doubt: Doubt, text: Texts) -> str:
    details: dict[str, Any] = dict(doubt.details)
    key = f"data.doubt.{doubt.code}"
    if "value" in details:
        details["value"] = str(details["value"])[:LONGEST_NAME]
    if "rows" in details:
        words = {name: literal(details[name]) for name in ("column", "value") if name in details}
        rows = _listed([str(row) for row in details["rows"]], details["count"], text)
        return text(key, rows=rows, count=details["count"], **words)
    if doubt.code == "header_unclear":
        key += ".names" if details["is_header"] else ".data"
    elif doubt.code == "number_format":
        key += f".{details['chosen']}"
    return text.markdown(key, **details)


def _stray_cells(table: Table) -> dict[str, list[str]]:
    typed = table.typed(None)
    return {
        name: [str(cell)[:LONGEST_NAME] for cell in typed[name].take(at[:_CELLS_NAMED]).to_pylist()]
        for name, at in table.strays.items()
    }


def _listed(items: list[str], total: int, text: Texts) -> str:
    listed = text("data.comma").join(items)
    more = total - len(items)
    return text("data.and_more", items=listed, count=more) if more else listed


def _first(notes: list[str], text: Texts) -> list[str]:
    more = len(notes) - _COLUMNS_NAMED
    return [*notes[:_COLUMNS_NAMED], text("data.more_notes", count=more)] if more > 0 else notes
