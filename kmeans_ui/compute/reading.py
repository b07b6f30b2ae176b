"""Reading a tab's waiting file."""

import threading
from contextlib import nullcontext, suppress
from dataclasses import replace

from kmeans_core.data.columns import suggest_columns
from kmeans_core.data.tables import kind_of, read_table, sheet_names

from kmeans_core.errors import InputError
from kmeans_ui.compute.jobs import LONG_SECONDS, Report, Task
from kmeans_ui.compute.store import STORE
from kmeans_ui.compute.tabs import Refusal, Tab
from kmeans_ui.session.upload import File, Upload

# No other way of reading can mend these, so the bytes are not kept.
_HOPELESS = ("file_too_large", "unsupported_format", "broken_file", "password_protected")
# Reading takes several times a file's size in memory, so large files take turns.
_LARGE_BYTES = 20_000_000
_one_large_file = threading.Lock()


def reading_task(tab: Tab, file: File, label: str) -> Task[bool]:
    """Makes the file the tab's upload, or notes why not and leaves the upload as it is."""
    key, size = tab.waiting_key, len(file.content)

    def work(report: Report) -> bool:
        try:
            with _one_large_file if size > _LARGE_BYTES else nullcontext():
                table = read_table(file.content, file.name, file.options)
            upload = Upload(key, replace(file, sheets=table.sheets), table, suggest_columns(table))
            report(1.0)
            if tab.waiting_key == key:
                _accept(tab, upload)
        except InputError as error:
            if tab.waiting_key == key:
                _refuse(tab, file, error)
        return tab.upload_key == key

    # Choosing the file was the go-ahead, so reading never waits for a button.
    return Task((key, "reading"), work, label, min(LONG_SECONDS, 4e-8 * size))


def _accept(tab: Tab, upload: Upload) -> None:
    STORE.drop((upload.key, "file"))  # or its bytes would count twice
    STORE.put((upload.key, "upload"), upload, pinned=True)
    before, tab.upload_key = tab.upload_key, upload.key
    tab.dismiss()
    if before and not STORE.is_shared((before, "upload")):
        STORE.forget(before)


def _refuse(tab: Tab, file: File, error: InputError) -> None:
    tab.refusal = Refusal(file.name, error.code, error.details)
    key = (tab.waiting_key, "file")
    STORE.drop(key)
    if file.content and error.code not in (*_HOPELESS, "over_budget"):
        with suppress(InputError):
            sheets = sheet_names(file.content) if kind_of(file.content) == "workbook" else ()
            STORE.put(key, replace(file, sheets=sheets), pinned=True)
