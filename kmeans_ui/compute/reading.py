"""Reading a slot's waiting file."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from kmeans_core.data.columns import suggest_columns
from kmeans_core.data.limits import in_force, within
from kmeans_core.data.photos import read_photo
from kmeans_core.data.tables import kind_of, read_table, sheet_names
from kmeans_core.errors import InputError
from kmeans_core.segments.preparation import preparation_from
from kmeans_core.segments.storing import FORMAT
from kmeans_ui.compute import budget
from kmeans_ui.compute.jobs import Report, Task
from kmeans_ui.compute.store import STORE
from kmeans_ui.compute.tabs import Refusal, Slot
from kmeans_ui.session.upload import File, Photo, Upload

# No other way of reading can mend these, so the bytes are not kept.
_HOPELESS = (
    "file_too_large",
    "unsupported_format",
    "broken_file",
    "password_protected",
    "saved_segments",
    "over_budget",
    *("not_a_photo", "photo_too_large", "broken_photo"),
)
_TOO_LARGE = ("file_too_large", "too_many_rows", "too_many_cells")


def read_as_table(key: str, file: File) -> Upload:
    if FORMAT.encode() in file.content[:100]:
        raise InputError("saved_segments", "This file holds saved segments, not a table.")
    # A small file may unpack to a large table, so only reading tells which queue it belongs in.
    try:
        with budget.turn(large=False):
            return _upload(key, file)
    except InputError as error:
        if error.code not in _TOO_LARGE:
            raise
    with budget.turn():
        return _upload(key, file)


def _upload(key: str, file: File) -> Upload:
    limits = in_force()
    if kind_of(file.content) == "workbook":  # each of its cells becomes a Python object
        limits = replace(limits, cells=limits.cells // 4)
    with within(limits):
        table = read_table(file.content, file.name, file.options)
    file = replace(file, sheets=table.sheets)
    suggestion = suggest_columns(table)
    return Upload(key, file, table, suggestion, preparation_from(suggestion, table))


def read_as_photo(key: str, file: File) -> Photo:
    """Only the pixels are kept, and so no place or date that the file names."""
    with budget.turn():  # a small file may hold a huge picture
        return Photo(key, file.name, read_photo(file.content, budget.POINTS))


def reading_task(
    slot: Slot, file: File, read: Callable[[str, File], Upload | Photo], label: str
) -> Task[bool]:
    """Makes the file the slot's upload, or notes why not and leaves the upload as it is."""
    key = slot.waiting_key

    def work(report: Report) -> bool:
        try:
            upload = read(key, file)
            report(1.0)
            if slot.waiting_key == key:
                _accept(slot, upload)
        except InputError as error:
            if slot.waiting_key == key:
                _refuse(slot, file, error)
        return slot.upload_key == key

    return Task((key, "reading"), work, label, 4e-8 * len(file.content), asks_first=False)


def _accept(slot: Slot, upload: Upload | Photo) -> None:
    kind = "photo" if isinstance(upload, Photo) else "upload"
    STORE.drop((upload.key, "file"))  # or its bytes would count twice
    STORE.put((upload.key, kind), upload, pinned=True)
    before, slot.upload_key = slot.upload_key, upload.key
    slot.dismiss()
    if before and not STORE.is_shared((before, kind)):
        STORE.forget(before)


def _refuse(slot: Slot, file: File, error: InputError) -> None:
    slot.refusal = Refusal(file.name, error.code, error.details)
    key = (slot.waiting_key, "file")
    STORE.drop(key)
    if file.content and error.code not in _HOPELESS:
        with suppress(InputError):
            if kind_of(file.content) == "workbook":
                with budget.turn():
                    file = replace(file, sheets=sheet_names(file.content))
            STORE.put(key, file, pinned=True)
