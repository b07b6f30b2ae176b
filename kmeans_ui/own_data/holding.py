"""What the server holds of a visitor's file. Bytes and tables live in the store, and only there."""

import uuid
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import streamlit as st
from kmeans_core.data.workbooks import sheet_names

from kmeans_core.data.columns import Suggestion, suggest_columns
from kmeans_core.data.records import NO_HEADER, ReadOptions, Table
from kmeans_core.data.tables import kind_of, read_table
from kmeans_core.errors import InputError
from kmeans_ui import settings
from kmeans_ui.store import recall, remember, server_store, visitor

PASTED = "pasted-cells.txt"
MOST_CLASSES = 254  # the player has a byte for a class, and rows without one need a value too

# No other way of reading can mend these, so the bytes are not kept.
_HOPELESS = ("file_too_large", "unsupported_format", "broken_file", "password_protected")


@dataclass(frozen=True)
class File:
    name: str
    content: bytes = field(repr=False)
    options: ReadOptions = field(default_factory=ReadOptions)  # only what the visitor has set
    sheets: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Upload:
    key: str  # new for each reading, so that no cached result can reach another visitor
    file: File
    table: Table
    suggestion: Suggestion

    @property
    def nbytes(self) -> int:
        return self.table.nbytes + (0 if self.table.keeps_content else len(self.file.content))


@dataclass(frozen=True)
class Columns:
    features: tuple[str, ...] = ()
    label: str | None = None
    row_name: str | None = None


@dataclass(frozen=True)
class Refusal:
    name: str
    code: str
    details: dict[str, object]


@dataclass
class Desk:
    """The little that is kept in the visitor's session."""

    loaded: str | None = None  # the file's name, which outlives the file
    columns: Columns = field(default_factory=Columns)
    choices: dict[Hashable, Columns] = field(default_factory=dict)  # by set of headers
    unread: bool = False
    refusal: Refusal | None = None
    serial: int = 0  # part of widgets' keys, so that each file gets fresh ones


def desk() -> Desk:
    current: Desk = st.session_state.setdefault("desk", Desk())
    return current


def held_upload() -> Upload | None:
    upload: Upload | None = recall(("upload", visitor()))
    return upload


def require_upload() -> Upload:
    if upload := held_upload():
        return upload
    if name := desk().loaded:
        raise InputError("upload_expired", f"The server no longer holds {name!r}.", name=name)
    raise InputError("no_upload", "No file has been uploaded.")


def waiting_file() -> File | None:
    """A file that is yet to be read, or that was refused and may be read in another way."""
    file: File | None = recall(("waiting", visitor()))
    return file


def hand_in(file: File) -> None:
    """Keep a file for `read_waiting_file`: a widget's callback has no place to show progress."""
    current = desk()
    forget_waiting_file()
    current.serial += 1
    try:
        remember(("waiting", visitor()), file, pinned=True)
        current.unread = True
    except InputError as error:
        current.refusal = Refusal(file.name, error.code, error.details)


def read_waiting_file() -> None:
    """Make the waiting file the current data, or note why not and leave the data as it is."""
    file = waiting_file()
    if file is None:
        forget_waiting_file()
        return
    try:
        table = read_table(file.content, file.name, file.options)
    except InputError as error:
        _refuse(file, error)
        return
    suggestion = suggest_columns(table)
    upload = Upload(uuid.uuid4().hex, replace(file, sheets=table.sheets), table, suggestion)
    forget_waiting_file()
    try:
        remember(("upload", visitor()), upload, pinned=True)
    except InputError as error:
        desk().refusal = Refusal(file.name, error.code, error.details)
        return
    desk().loaded = file.name
    desk().columns = _first_columns(upload)
    _start_afresh()


def forget_waiting_file() -> None:
    current = desk()
    current.unread, current.refusal = False, None
    server_store().drop(("waiting", visitor()))


def choose_columns(columns: Columns) -> None:
    before, desk().columns = desk().columns, columns
    if upload := held_upload():
        desk().choices[_headers(upload)] = columns
    if columns.features != before.features:
        _start_afresh()


def use_upload() -> None:
    if settings.DATA.get() != "upload":
        settings.choose_data("upload")


def _start_afresh() -> None:
    """Centroids and axes belong to the old columns. K stays, since a link may have brought it."""
    use_upload()
    settings.forget_start()
    settings.X_AXIS.reset()
    settings.Y_AXIS.reset()
    settings.DATA.set("upload")  # rewinds the player


def _first_columns(upload: Upload) -> Columns:
    """What the visitor last chose under these headers, or else the suggestion."""
    if chosen := desk().choices.get(_headers(upload)):
        wanted = set(chosen.features)
        if features := tuple(name for name in upload.table.number_columns if name in wanted):
            return replace(chosen, features=features)
    suggestion = upload.suggestion
    return Columns(suggestion.features, suggestion.label, suggestion.row_name)


def _headers(upload: Upload) -> Hashable:
    table = upload.table
    # "Column 1" of one file has nothing to do with that of another.
    is_unnamed = table.read_as.header_row == NO_HEADER
    return frozenset(table.frame.columns), is_unnamed and (upload.file.name, table.read_as.sheet)


def _refuse(file: File, error: InputError) -> None:
    forget_waiting_file()
    # Not the error itself: its traceback would keep the file's bytes in the session.
    desk().refusal = Refusal(file.name, error.code, error.details)
    if file.content and error.code not in _HOPELESS:
        with suppress(InputError):
            sheets = sheet_names(file.content) if kind_of(file.content) == "workbook" else ()
            remember(("waiting", visitor()), replace(file, sheets=sheets), pinned=True)
