"""What the server holds for one browser tab. Only that tab knows the token that reaches it."""

import secrets
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal, get_args

from kmeans_core.errors import InputError
from kmeans_ui.compute.store import STORE
from kmeans_ui.session import changes
from kmeans_ui.session.settings import Settings
from kmeans_ui.session.upload import File, Photo, Upload

if TYPE_CHECKING:
    from kmeans_core.segments import Preparation

# The file that is clustered, another one to label, saved segments to label it with, and a photo.
Use = Literal["own", "other", "segments", "photo"]


@dataclass(frozen=True)
class Refusal:
    """An InputError without its traceback, which would keep the file's bytes."""

    name: str
    code: str
    details: dict[str, object]


@dataclass
class Slot:
    """The place of one file. It holds keys: the file itself is in the store, and only there."""

    upload_key: str = ""
    waiting_key: str = ""  # a file that is yet to be read, or that may be read in another way
    refusal: Refusal | None = None

    @property
    def upload(self) -> Upload | None:
        return held_upload(self.upload_key)

    @property
    def photo(self) -> Photo | None:
        return held_photo(self.upload_key)

    @property
    def waiting(self) -> File | None:
        file: File | None = STORE.get((self.waiting_key, "file"))
        return file

    def dismiss(self) -> None:
        """Drop the waiting file, and keep the upload."""
        if self.waiting_key not in ("", self.upload_key):
            STORE.forget(self.waiting_key)
        self.waiting_key, self.refusal = "", None

    def forget(self) -> None:
        self.dismiss()
        if self.upload_key:
            STORE.forget(self.upload_key)
        self.upload_key = ""


@dataclass(eq=False)
class Tab:
    token: str = field(default_factory=secrets.token_urlsafe)
    slots: dict[Use, Slot] = field(default_factory=lambda: {use: Slot() for use in get_args(Use)})
    choices: "dict[Hashable, Preparation | None]" = field(default_factory=dict)  # by set of headers

    def keep_files(self) -> bool:
        """Whether it has any. What a connected visitor asks the store for does not expire."""
        STORE.get((self.token, "tab"))
        slots = self.slots.values()
        files = [file for slot in slots for file in (slot.upload, slot.photo, slot.waiting)]
        return any(files)

    def hand_in(self, use: Use, file: File) -> "Tab":
        """Keep a file to be read. A duplicated tab parts from its original here."""
        tab = self
        if STORE.is_shared((self.token, "tab")):
            slots = {name: Slot(slot.upload_key) for name, slot in self.slots.items()}
            tab = Tab(slots=slots, choices=dict(self.choices))
            if segments := self.slots["segments"].waiting:
                tab.hand_in("segments", segments)
        slot = tab.slots[use]
        slot.dismiss()
        slot.waiting_key = secrets.token_hex()
        try:
            STORE.put((tab.token, "tab"), tab, pinned=True)
            STORE.put((slot.waiting_key, "file"), file, pinned=True)
        except InputError as error:
            slot.refusal = Refusal(file.name, error.code, error.details)
        return tab

    def fit(self, s: Settings) -> Settings:
        """The settings, naming this tab's upload and no other."""
        upload, photo = self.slots["own"].upload, self.slots["photo"].photo
        if s.data == "photo" and s.is_private and photo:
            return s.but(file=photo.key, file_name=photo.name)
        if s.data != "upload" or upload is None:
            return s.but(file=None) if s.file else s
        headers = _headers(upload)
        if s.file != upload.key:
            columns = _usable(self.choices.get(headers), upload)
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


def held_photo(key: str) -> Photo | None:
    photo: Photo | None = STORE.get((key, "photo"))
    return photo


def photo_of(s: Settings) -> Photo:
    if photo := held_photo(s.file):
        return photo
    raise _expired(s) or InputError("no_photo", "No photo has been uploaded.")


def upload_of(s: Settings) -> Upload:
    if upload := held_upload(s.file):
        return upload
    raise _expired(s) or InputError("no_upload", "No file has been uploaded.")


def _expired(s: Settings) -> InputError | None:
    message = f"The server no longer holds {s.file_name!r}."
    return InputError("upload_expired", message, name=s.file_name) if s.file_name else None


def _usable(chosen: "Preparation | None", upload: Upload) -> "Preparation | None":
    """An earlier choice, without the columns that hold no numbers in this file."""
    if chosen is None:
        return None
    clustered = tuple(filter(chosen.clustered.__contains__, upload.table.number_columns))
    return replace(chosen, clustered=clustered) if clustered else None


def _headers(upload: Upload) -> Hashable:
    table = upload.table
    # "Column 1" of one file has nothing to do with that of another.
    is_unnamed = table.read_as.header_row == 0
    return frozenset(table.frame.columns), is_unnamed and (upload.file.name, table.read_as.sheet)
