"""Many runs at once, which stop when their caller no longer wants them."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from threading import Event
from typing import TypeVar

from kmeans_core.backend import PLAIN, fastest
from kmeans_core.threads import cores, leave_a_core_free, thread_count, use_threads

__all__ = ["cores", "leave_a_core_free", "map_in_order", "stop_if_cancelled", "use_threads"]
T = TypeVar("T")
R = TypeVar("R")

_QUEUED_A_THREAD = 4
_cancelled: ContextVar[Event | None] = ContextVar("cancelled", default=None)


def map_in_order(function: Callable[[T], R], items: Iterable[T]) -> Generator[R, None, None]:
    """function(item) for each item, on all cores.

    Closing the iterator cancels the rest: calls that have begun end at their next progress report.
    """
    width = thread_count()
    if width == 1 or fastest() is PLAIN:  # NumPy runs would only fight over the GIL
        yield from map(function, items)
        return
    cancelled = Event()
    workers = ThreadPoolExecutor(width, "kmeans-map", _cancelled.set, (cancelled,))
    results: deque[Future[R]] = deque()
    try:
        for item in items:
            results.append(workers.submit(_on_one_thread, function, item))
            if len(results) == _QUEUED_A_THREAD * width:
                yield _wait_for(results.popleft())
        while results:
            yield _wait_for(results.popleft())
    finally:
        cancelled.set()
        workers.shutdown(wait=False, cancel_futures=True)


def stop_if_cancelled() -> None:
    """Raise CancelledError in a worker of map_in_order() whose results are no longer wanted."""
    if (cancelled := _cancelled.get()) and cancelled.is_set():
        raise CancelledError


def _on_one_thread(function: Callable[[T], R], item: T) -> R:
    with use_threads(1):
        return function(item)


def _wait_for(result: Future[R]) -> R:
    # In short waits, since Ctrl-C does not interrupt one on Windows.
    while not result.done():
        stop_if_cancelled()
        with suppress(TimeoutError):
            result.exception(timeout=0.2)
    return result.result()
