"""The server's one memory budget, which uploads, runs and cached results share."""

import os
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from kmeans_core.errors import InputError

MEGABYTE = 1_000_000
BUDGET = int(os.environ.get("KMEANS_LAB_MEMORY_MB", "2000")) * MEGABYTE
# As long as Streamlit waits for a dropped connection to come back.
GRACE_SECONDS = 120
_SWEEP_SECONDS = 15
# Stands for the Python objects around the arrays, so that small entries cannot pile up unseen.
_ENTRY_BYTES = 20_000


@dataclass
class _Entry:
    value: Any
    nbytes: int
    pinned: bool
    visitors: set[str] = field(default_factory=set)


class Store:
    """Results make room for newer ones. Pinned values stay until their visitor leaves."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.nbytes = 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._last_seen: dict[str, float] = {}
        self._lock = threading.RLock()

    def get(self, visitor: str, key: Hashable) -> Any:
        """The value, or None."""
        with self._lock:
            entry = self._entries.get(key)
            if entry is None:
                return None
            self._entries.move_to_end(key)
            entry.visitors.add(visitor)
            self._last_seen[visitor] = time.monotonic()
            return entry.value

    def put(self, visitor: str, key: Hashable, value: object, pinned: bool = False) -> None:
        """Keep the value if it fits. A pinned one that does not is refused: the old one stays."""
        nbytes = size_of(value) + _ENTRY_BYTES
        with self._lock:
            others = [entry for name, entry in self._entries.items() if name != key]
            room = self.budget - sum(entry.nbytes for entry in others if entry.pinned)
            if nbytes > room:
                if pinned:
                    needed, free = -(-nbytes // MEGABYTE), room // MEGABYTE
                    message = f"This needs {needed} MB, and the server has {free} MB free."
                    raise InputError("over_budget", message, needed=needed, free=free)
                return
            self.drop(key)
            oldest_first = (name for name, entry in list(self._entries.items()) if not entry.pinned)
            while self.nbytes + nbytes > self.budget:
                self.drop(next(oldest_first))
            self._entries[key] = _Entry(value, nbytes, pinned, {visitor})
            self._last_seen[visitor] = time.monotonic()
            self.nbytes += nbytes

    def drop(self, key: Hashable) -> None:
        with self._lock:
            if entry := self._entries.pop(key, None):
                self.nbytes -= entry.nbytes

    def sweep(self, is_connected: Callable[[str], bool], now: float) -> None:
        """Free whatever only departed visitors have used."""
        with self._lock:
            self._last_seen.update({name: now for name in self._last_seen if is_connected(name)})
            self._last_seen = {
                name: seen for name, seen in self._last_seen.items() if now - seen <= GRACE_SECONDS
            }
            for key, entry in list(self._entries.items()):
                entry.visitors.intersection_update(self._last_seen)
                if not entry.visitors:
                    self.drop(key)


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


@st.cache_resource(show_spinner=False)
def server_store() -> Store:
    store = Store(BUDGET)

    def sweep_for_ever() -> None:
        while runtime.exists():
            store.sweep(runtime.get_instance().is_active_session, time.monotonic())
            time.sleep(_SWEEP_SECONDS)

    threading.Thread(target=sweep_for_ever, name="store-sweeper", daemon=True).start()
    return store


def visitor() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def recall(key: Hashable) -> Any:
    return server_store().get(visitor(), key)


def remember(key: Hashable, value: object, pinned: bool = False) -> None:
    server_store().put(visitor(), key, value, pinned)
