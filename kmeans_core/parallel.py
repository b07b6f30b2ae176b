"""Many runs at once, which stop when their caller no longer wants them."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import partial
from itertools import count, islice
from threading import Event
from typing import TypeVar

from kmeans_core.backend import PLAIN, backend_for
from kmeans_core.points import Points
from kmeans_core.threads import cores, leave_a_core_free, thread_count, use_threads, wait_for

__all__ = [
    "cores",
    "leave_a_core_free",
    "map_in_order",
    "runs_a_batch",
    "stop_if_cancelled",
    "use_threads",
]
T = TypeVar("T")
R = TypeVar("R")

_QUEUED_A_THREAD = 4
_LARGEST_BATCH, _WORK_A_BATCH = 8, 10_000_000  # handing over a short run costs as much as the run
_WORK_FOR_THREADS = 600_000  # a shorter run is mostly Python, and threads would fight over the GIL
# What raises once the work of this thread is no longer wanted.
_check: ContextVar[Callable[[], None] | None] = ContextVar("check", default=None)


def stop_if_cancelled() -> None:
    """Raise in a call made by map_in_order(), if its result is no longer wanted."""
    if check := _check.get():
        check()


def runs_a_batch(data: Points, k: int) -> int:
    """The `batch` that suits runs on these points."""
    work = data.update_work(k)
    return 0 if work < _WORK_FOR_THREADS else min(_LARGEST_BATCH, 1 + _WORK_A_BATCH // work)


def map_in_order(
    function: Callable[[T], R],
    items: Iterable[T],
    tick: Callable[[], None] = stop_if_cancelled,
    batch: int = 1,
) -> Generator[R, None, None]:
    """function(item) for each item, on all cores. A thread takes up to `batch` items at a time.

    With a `batch` of 0, the calling thread does it all.
    Closing the iterator cancels the rest: calls that have begun end at their next progress report.
    So does an error from `tick`, which is called on the calling thread all along.
    """
    width, remaining = thread_count() if batch else 1, iter(items)
    while width == 1 or backend_for(0) is PLAIN:  # NumPy runs would only fight over the GIL
        if not (taken := list(islice(remaining, 1))):
            return
        yield from _call_each(function, taken, partial(copy_context().run, tick))
    cancelled = Event()

    def check() -> None:
        if cancelled.is_set():
            raise CancelledError

    def work(taken: list[T]) -> list[R]:
        with use_threads(1):
            return _call_each(function, taken, check)

    workers = ThreadPoolExecutor(width, "kmeans-map")
    results: deque[Future[list[R]]] = deque()
    try:
        # Batches start small, so that even a few items reach every thread.
        sizes = (min(batch, 1 + number // width) for number in count())
        while taken := list(islice(remaining, next(sizes))):
            results.append(workers.submit(work, taken))
            if len(results) == _QUEUED_A_THREAD * width:
                yield from wait_for(results.popleft(), tick)
        while results:
            yield from wait_for(results.popleft(), tick)
    finally:
        cancelled.set()
        workers.shutdown(wait=False, cancel_futures=True)


def _call_each(function: Callable[[T], R], items: list[T], check: Callable[[], None]) -> list[R]:
    token = _check.set(check)
    try:
        return [function(item) for item in items]
    finally:
        _check.reset(token)
