"""Progress reports for long analyses."""

import time
from collections.abc import Callable

Progress = Callable[[float], object]  # gets the share done, and cancels by raising
INTERVAL = 0.2


class Reporter:
    """Passes the share done on to `progress`, at most once an interval."""

    def __init__(self, progress: Progress | None) -> None:
        self.done = 0.0
        self._progress = progress
        self._last = time.monotonic()

    def __call__(self, done: float) -> None:
        self.done = done
        self.tick()

    def tick(self, *_: object) -> None:
        """Report the same share again, from within a step that has no measure of its own."""
        if self._progress and time.monotonic() - self._last >= INTERVAL:
            self._progress(self.done)
            self._last = time.monotonic()
