"""Progress reports for long work, which are also the moments at which it can be cancelled."""

import time
from collections.abc import Callable
from typing import Any

from kmeans_core.parallel import stop_if_cancelled

Progress = Callable[[float], object]  # gets the share done, and cancels by raising
INTERVAL = 0.2


class Reporter:
    """Tells `progress` how much is done, at most once an interval."""

    def __init__(self, progress: Callable[[Any], object] | None) -> None:
        self.done: float = 0
        self._progress = progress
        self._due = time.monotonic() + INTERVAL

    def __call__(self, done: float) -> None:
        self.done = done
        self.tick()

    def tick(self, *_: object) -> None:
        """Report the same amount again, from within a step that has no measure of its own."""
        stop_if_cancelled()
        if self._progress and time.monotonic() >= self._due:
            self._progress(self.done)
            self._due = time.monotonic() + INTERVAL
