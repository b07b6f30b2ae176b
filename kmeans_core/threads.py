"""How many threads a job may use, and sharing one step among them. No result depends on it."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

R = TypeVar("R")

_WORTH_A_THREAD = 200_000  # work, in nanoseconds or so, that repays waking a thread
_LIMIT_VARIABLES = ("OMP_NUM_THREADS", "NUMBA_NUM_THREADS")  # joblib sets both in its workers
_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)
# A limit that is slow to read, so it is asked only when there is work for several threads.
outside_limit: ContextVar[Callable[[], int]] = ContextVar("outside_limit")


@cache
def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_count() -> int:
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
    with use_threads(max(1, min(thread_count(), cores() - 1))):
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
    parts = 1 if work < _WORTH_A_THREAD else min(thread_count(), size, 1 + work // _WORTH_A_THREAD)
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


def in_background(task: Callable[..., R], *arguments: object) -> Future[R]:
    return _pool().submit(task, *arguments)


def wait_for(result: Future[R], tick: Callable[[], None]) -> R:
    """In short waits, so that `tick` can cancel, and since Ctrl-C interrupts none on Windows."""
    while not result.done():
        tick()
        with suppress(TimeoutError):
            result.exception(timeout=0.1)
    return result.result()


def start_helpers(task: Callable[[int], object], size: int) -> None:
    """Start task(place) on each further thread, for places spread over range(size). No waiting."""
    parts = min(thread_count(), size)
    with suppress(RuntimeError):  # no thread is to be had, as at exit: the caller does it all
        for part in range(1, parts):
            _pool().submit(task, size * part // parts)
