"""Work on several threads. No result depends on how many are used."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from threading import Event
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

WORTH_A_THREAD = 200_000  # work, in nanoseconds or so, that repays waking a thread
_QUEUED_A_THREAD = 4
_LIMIT_VARIABLES = ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS")  # joblib sets both in its workers
_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)
# A limit that is slow to read, so it is asked only when there is work for several threads.
outside_limit: ContextVar[Callable[[], int]] = ContextVar("outside_limit")
_cancelled: ContextVar[Event | None] = ContextVar("cancelled", default=None)


@cache
def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def threads() -> int:
    """How many threads the calling job may use."""
    count = _limit.get() or _allowed_by_environment()
    return min(count, ask()) if (ask := outside_limit.get(None)) else count


def _allowed_by_environment() -> int:
    # OpenMP takes a list, whose first number is for the outermost level.
    asked = (os.environ.get(name, "").partition(",")[0].strip() for name in _LIMIT_VARIABLES)
    return min([cores(), *(int(text) for text in asked if text.isdecimal() and int(text))])


@contextmanager
def use_threads(count: int) -> Iterator[None]:
    """Within the block, the calling job uses at most this many threads."""
    token = _limit.set(count)
    try:
        yield
    finally:
        _limit.reset(token)


@contextmanager
def leave_a_core_free() -> Iterator[None]:
    with use_threads(max(1, min(threads(), cores() - 1))):
        yield


@cache
def openmp() -> Any:
    """threadpoolctl's handle on scikit-learn's OpenMP library. Import scikit-learn first."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="openmp")


@cache
def _pool() -> ThreadPoolExecutor:
    # Each job limits itself. The pool is wide so that no job queues behind another.
    return ThreadPoolExecutor(32 * cores(), "kmeans", initializer=_limit.set, initargs=(1,))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # threads do not survive a fork


def share(task: Callable[[int, int], object], size: int, work: int) -> None:
    """Cover range(size) by calls of task(start, stop), on as many threads as `work` repays."""
    parts = 1 if work < WORTH_A_THREAD else min(threads(), size, 1 + work // WORTH_A_THREAD)
    if parts <= 1:
        task(0, size)
        return
    spans = [(size * part // parts, size * (part + 1) // parts) for part in range(parts)]
    helpers = [_pool().submit(task, *span) for span in spans[1:]]
    task(*spans[0])
    for helper, span in zip(helpers, spans[1:], strict=True):
        if helper.cancel():  # it has not begun, so waiting would be slower
            task(*span)
        else:
            helper.result()


def start_helpers(task: Callable[[int], object], size: int) -> None:
    """Start task(place) on each further thread, for places spread over range(size). No waiting."""
    parts = min(threads(), size)
    with suppress(RuntimeError):  # no thread is to be had, as at exit: the caller does it all
        for part in range(1, parts):
            _pool().submit(task, size * part // parts)


def map_in_order(function: Callable[[T], R], items: Iterable[T]) -> Generator[R, None, None]:
    """function(item) for each item, on all cores.

    Closing the iterator cancels the rest: calls that have begun end at their next progress report.
    """
    width = threads()
    if width == 1:
        yield from map(function, items)
        return
    cancelled = Event()
    workers = ThreadPoolExecutor(width, "kmeans-map", _start_worker, (cancelled,))
    results: deque[Future[R]] = deque()
    try:
        for item in items:
            results.append(workers.submit(function, item))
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


def _start_worker(cancelled: Event) -> None:
    _limit.set(1)
    _cancelled.set(cancelled)


def _wait_for(result: Future[R]) -> R:
    # In short waits, since Ctrl-C does not interrupt one on Windows.
    while not result.done():
        stop_if_cancelled()
        with suppress(TimeoutError):
            result.exception(timeout=0.2)
    return result.result()
