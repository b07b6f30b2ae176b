"""What the server holds for one browser tab. Only that tab knows the token that reaches it."""

import secrets
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from kmeans_core.errors import InputError
from kmeans_ui.compute.store import STORE
from kmeans_ui.session import changes
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import Columns, File, Upload


@dataclass(frozen=True)
class Refusal:
    """An InputError without its traceback, which would keep the file's bytes."""

    name: str
    code: str
    details: dict[str, object]


@dataclass(eq=False)
class Tab:
    """It holds the keys of files. The files themselves are in the store, and only there."""

    token: str = field(default_factory=secrets.token_urlsafe)
    upload_key: str = ""
    waiting_key: str = ""  # a file that is yet to be read, or that may be read in another way
    refusal: Refusal | None = None
    choices: dict[Hashable, Columns] = field(default_factory=dict)  # by set of headers

    @property
    def upload(self) -> Upload | None:
        return held_upload(self.upload_key)

    @property
    def waiting(self) -> File | None:
        file: File | None = STORE.get((self.waiting_key, "file"))
        return file

    def hand_in(self, file: File) -> "Tab":
        """Keep a file to be read. A duplicated tab parts from its original here."""
        tab = self
        if STORE.is_shared((self.token, "tab")):
            tab = replace(self, token=Tab().token, waiting_key="", choices=dict(self.choices))
        tab.dismiss()
        tab.waiting_key = secrets.token_hex()
        try:
            STORE.put((tab.token, "tab"), tab, pinned=True)
            STORE.put((tab.waiting_key, "file"), file, pinned=True)
        except InputError as error:
            tab.refusal = Refusal(file.name, error.code, error.details)
        return tab

    def dismiss(self) -> None:
        """Drop the waiting file, and keep the data."""
        STORE.drop((self.waiting_key, "file"))
        self.waiting_key, self.refusal = "", None

    def forget(self) -> None:
        self.dismiss()
        if self.upload_key:
            STORE.forget(self.upload_key)
        self.upload_key = ""
        self.choices.clear()

    def fit(self, s: Settings) -> Settings:
        """The settings, naming this tab's upload and no other."""
        for key in ((self.token, "tab"), (self.waiting_key, "file")):
            STORE.get(key)  # what a connected visitor uses does not expire
        upload = self.upload
        if s.data != "upload" or upload is None:
            return s.but(file=None) if s.file else s
        headers = _headers(upload)
        if s.file != upload.key:
            columns = _first_columns(upload, self.choices.get(headers))
            # A start from a link waits for the file. One among another file's rows does not.
            s = changes.forget_start(s).but(x=None, y=None) if s.file_name else s
            s = s.but(file=upload.key, file_name=upload.file.name, columns=columns)
        self.choices[headers] = s.columns
        return s


def find_tab(token: str) -> Tab | None:
    tab: Tab | None = STORE.get((token, "tab"))
    return tab


def held_upload(key: str) -> Upload | None:
    upload: Upload | None = STORE.get((key, "upload"))
    return upload


def upload_of(s: Settings) -> Upload:
    if upload := held_upload(s.file):
        return upload
    if name := s.file_name:
        raise InputError("upload_expired", f"The server no longer holds {name!r}.", name=name)
    raise InputError("no_upload", "No file has been uploaded.")


def _first_columns(upload: Upload, chosen: Columns | None) -> Columns:
    """What the visitor last chose under these headers, or else the suggestion."""
    if chosen and (
        features := tuple(filter(chosen.features.__contains__, upload.table.number_columns))
    ):
        return chosen._replace(features=features)
    suggestion = upload.suggestion
    return Columns(suggestion.features, suggestion.label, suggestion.row_name)


def _headers(upload: Upload) -> Hashable:
    table = upload.table
    # "Column 1" of one file has nothing to do with that of another.
    is_unnamed = table.read_as.header_row == 0
    return frozenset(table.frame.columns), is_unnamed and (upload.file.name, table.read_as.sheet)
