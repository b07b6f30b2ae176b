"""The server's one memory budget, which uploads, results and downloads share."""

import os
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from kmeans_core.errors import InputError
from kmeans_ui.compute.budget import BUDGET, MEGABYTE

T = TypeVar("T")
# Its first part names the data that the value comes from, so that both can be forgotten together.
Key = tuple[str, *tuple[Hashable, ...]]

KEEP_SECONDS = 60 * float(os.environ.get("KMEANS_LAB_KEEP_MINUTES", "60"))
# A visitor who has been away for less than this is only reloading or reconnecting.
GRACE_SECONDS = min(60.0, KEEP_SECONDS)
# Stands for the Python objects around the arrays, so that small entries cannot pile up unseen.
_ENTRY_BYTES = 20_000

VISITOR: ContextVar[str] = ContextVar("visitor", default="")


@dataclass
class _Entry:
    value: Any
    nbytes: int
    pinned: bool
    lifetime: float  # seconds after its last visitor has left
    last_seen: float = field(default_factory=time.monotonic)
    visitors: set[str] = field(default_factory=set)


class Store:
    """A value stays while a visitor who used it is connected, and for a while after that.

    When room runs out, results go first, oldest first. A pinned value goes only if its visitor
    has left.
    """

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.nbytes = 0
        self.freed = 0  # bytes dropped, for whoever returns memory to the system
        self._entries: OrderedDict[Key, _Entry] = OrderedDict()
        self._lock = threading.RLock()

    def get(self, key: Key) -> Any:
        """The value, or None."""
        with self._lock:
            entry = self._entries.get(key)
            if entry is None:
                return None
            self._entries.move_to_end(key)
            if visitor := VISITOR.get():
                entry.visitors.add(visitor)
                entry.last_seen = time.monotonic()
            return entry.value

    def put(
        self, key: Key, value: object, pinned: bool = False, lifetime: float = KEEP_SECONDS
    ) -> None:
        """Keep the value if it fits. A pinned one that does not is refused: the old one stays."""
        nbytes = size_of(value) + _ENTRY_BYTES
        with self._lock:
            if self.nbytes + nbytes > self.budget and not self._make_room(key, nbytes, pinned):
                return
            self.drop(key)
            self._entries[key] = _Entry(value, nbytes, pinned, lifetime)
            self.nbytes += nbytes
            self.get(key)

    def _make_room(self, key: Key, nbytes: int, pinned: bool) -> bool:
        departed = time.monotonic() - GRACE_SECONDS
        spare = [
            (name, entry)
            for name, entry in self._entries.items()
            if name == key or not entry.pinned or (pinned and entry.last_seen < departed)
        ]
        room = self.budget - self.nbytes + sum(entry.nbytes for _, entry in spare)
        if nbytes > room and pinned:
            needed, free = -(-nbytes // MEGABYTE), room // MEGABYTE
            message = f"This needs {needed} MB, and the server has {free} MB free."
            raise InputError("over_budget", message, needed=needed, free=free)
        for name, _ in sorted(spare, key=lambda item: (item[0] != key, item[1].pinned)):
            if nbytes <= room and self.nbytes + nbytes > self.budget:
                self.drop(name)
        return nbytes <= room

    def drop(self, key: Key) -> None:
        with self._lock:
            if entry := self._entries.pop(key, None):
                self.nbytes -= entry.nbytes
                self.freed += entry.nbytes

    def forget(self, data_key: str) -> None:
        """Drop this data, and everything that was made from it."""
        with self._lock:
            for key in [key for key in self._entries if key[0].startswith(data_key)]:
                self.drop(key)

    def is_shared(self, key: Key) -> bool:
        """Whether another connected visitor uses the value."""
        with self._lock:
            return key in self._entries and bool(self._entries[key].visitors - {VISITOR.get()})

    def sweep(self, is_connected: Callable[[str], bool], now: float) -> None:
        """Drop whatever has outlived its visitors by its lifetime."""
        with self._lock:
            for key, entry in list(self._entries.items()):
                entry.visitors = set(filter(is_connected, entry.visitors))
                if entry.visitors:
                    entry.last_seen = now
                elif now - entry.last_seen >= entry.lifetime:
                    self.drop(key)


STORE = Store(BUDGET)
_turns: "WeakValueDictionary[Key, threading.Lock]" = WeakValueDictionary()
_turns_lock = threading.Lock()


def cached(key: Key, work: Callable[[], T]) -> T:
    """For quick work, which is done once however many ask for it at the same time.

    The key must hold everything that the result depends on.
    """
    result: T | None = STORE.get(key)
    if result is not None:
        return result
    with _turns_lock:
        turn = _turns.setdefault(key, threading.Lock())
    with turn:
        if (result := STORE.get(key)) is None:
            result = work()
            STORE.put(key, result)
    return result


def size_of(value: object) -> int:
    """The bytes in arrays, tables, bytes and strings, through records and containers."""
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    if hasattr(value, "memory_usage"):
        return int(value.memory_usage(deep=True).sum())
    if isinstance(value, bytes | str):
        return len(value) + 50
    if is_dataclass(value):
        return sum(size_of(getattr(value, part.name)) for part in fields(value))
    if isinstance(value, dict):
        return size_of(list(value.values()))
    if isinstance(value, list | tuple):
        return sum(map(size_of, value))
    return 32
