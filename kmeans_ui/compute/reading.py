"""Reading a slot's waiting file."""

import threading
from contextlib import nullcontext, suppress
from dataclasses import replace

from kmeans_core.data.columns import suggest_columns
from kmeans_core.data.tables import kind_of, read_table, sheet_names
from kmeans_core.errors import InputError
from kmeans_core.segments import suggest_preparation
from kmeans_core.segments.storing import FORMAT
from kmeans_ui.compute.jobs import Report, Task
from kmeans_ui.compute.store import STORE
from kmeans_ui.compute.tabs import Refusal, Slot
from kmeans_ui.session.upload import File, Upload

# No other way of reading can mend these, so the bytes are not kept.
_HOPELESS = (
    "file_too_large",
    "unsupported_format",
    "broken_file",
    "password_protected",
    "saved_segments",
    "over_budget",
)
# Reading takes several times a file's size in memory, so large files take turns.
_LARGE_BYTES = 20_000_000
_one_large_file = threading.Lock()


def reading_task(slot: Slot, file: File, label: str) -> Task[bool]:
    """Makes the file the slot's upload, or notes why not and leaves the upload as it is."""
    key, size = slot.waiting_key, len(file.content)

    def work(report: Report) -> bool:
        try:
            if FORMAT.encode() in file.content[:100]:
                raise InputError("saved_segments", "This file holds saved segments, not a table.")
            with _one_large_file if size > _LARGE_BYTES else nullcontext():
                table = read_table(file.content, file.name, file.options)
            upload = Upload(
                key,
                replace(file, sheets=table.sheets),
                table,
                suggest_columns(table),
                suggest_preparation(table),
            )
            report(1.0)
            if slot.waiting_key == key:
                _accept(slot, upload)
        except InputError as error:
            if slot.waiting_key == key:
                _refuse(slot, file, error)
        return slot.upload_key == key

    return Task((key, "reading"), work, label, 4e-8 * size, asks_first=False)


def _accept(slot: Slot, upload: Upload) -> None:
    STORE.drop((upload.key, "file"))  # or its bytes would count twice
    STORE.put((upload.key, "upload"), upload, pinned=True)
    before, slot.upload_key = slot.upload_key, upload.key
    slot.dismiss()
    if before and not STORE.is_shared((before, "upload")):
        STORE.forget(before)


def _refuse(slot: Slot, file: File, error: InputError) -> None:
    slot.refusal = Refusal(file.name, error.code, error.details)
    key = (slot.waiting_key, "file")
    STORE.drop(key)
    if file.content and error.code not in _HOPELESS:
        with suppress(InputError):
            sheets = sheet_names(file.content) if kind_of(file.content) == "workbook" else ()
            STORE.put(key, replace(file, sheets=sheets), pinned=True)
