"""One pool of threads, shared by every caller. No result depends on how many are used."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_QUEUED_A_THREAD = 4
WORTH_A_THREAD = 200_000  # work, in nanoseconds or so, that repays waking a thread
_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)


@cache
def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def threads() -> int:
    """How many threads the calling job may use."""
    return _limit.get() or cores()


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
def _pool() -> ThreadPoolExecutor:
    # Each job limits itself. The pool is wide so that no job queues behind another.
    return ThreadPoolExecutor(32 * cores(), "kmeans", initializer=_limit.set, initargs=(1,))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # threads do not survive a fork


def share(task: Callable[[int, int], object], size: int, work: int) -> None:
    """Cover range(size) by calls of task(start, stop), on as many threads as `work` repays."""
    parts = min(threads(), size, 1 + work // WORTH_A_THREAD)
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
    """function(item) for each item, on all cores. Closing the iterator cancels the rest."""
    width = threads()
    if width == 1:
        yield from map(function, items)
        return
    queue = _Queue(function, width)
    results: deque[Future[R]] = deque()
    try:
        for item in items:
            results.append(queue.submit(item))
            if len(results) == _QUEUED_A_THREAD * width:
                yield results.popleft().result()
        while results:
            yield results.popleft().result()
    finally:
        for result in results:
            result.cancel()


class _Queue(Generic[T, R]):
    """The waiting tasks of one job, which at most `width` of the pool's threads work off."""

    def __init__(self, function: Callable[[T], R], width: int) -> None:
        self._function = function
        self._idle = width
        self._tasks: deque[tuple[T, Future[R]]] = deque()
        self._lock = threading.Lock()

    def submit(self, item: T) -> Future[R]:
        result: Future[R] = Future()
        with self._lock:
            self._tasks.append((item, result))
            if self._idle:
                self._idle -= 1
                _pool().submit(self._work)
        return result

    def _work(self) -> None:
        while True:
            with self._lock:
                if not self._tasks:
                    self._idle += 1
                    return
                item, result = self._tasks.popleft()
            if result.set_running_or_notify_cancel():
                try:
                    result.set_result(self._function(item))
                except BaseException as error:  # raised again in the caller
                    result.set_exception(error)
