"""Work on threads of its own, so that it outlasts a rerun or a dropped connection."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack
from contextvars import copy_context
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import Any, Generic, TypeVar

from kmeans_core.threads import cores, leave_a_core_free, outside_limit
from kmeans_ui.compute.store import STORE, VISITOR, Key

T = TypeVar("T")
# Work reports the share that is done, or None if it cannot tell. That is when it can be cancelled.
Report = Callable[[float | None], None]

LONG_SECONDS = 5.0
_SLOWDOWN = 1 if find_spec("numba") else 10


@dataclass(frozen=True)
class Task(Generic[T]):
    key: Key  # holds everything that the result depends on
    work: Callable[[Report], T]
    label: str
    seconds: float  # a rough forecast, with Numba
    asks_first: bool = True  # false where the visitor's click was the go-ahead

    @property
    def forecast(self) -> float:
        return self.seconds * _SLOWDOWN

    @property
    def is_long(self) -> bool:
        return self.asks_first and self.forecast > LONG_SECONDS


@dataclass(eq=False)
class Job:
    """One task under way, for everybody who waits for it. It is cancelled when nobody does."""

    waiting: set[str] = field(default_factory=set)
    outcome: Future[Any] = field(default_factory=Future)
    began: float | None = None  # None while it waits for its turn
    share: float | None = 0.0

    def report(self, share: float | None) -> None:
        if not self.waiting:
            raise CancelledError
        self.share = share


_jobs: dict[Key, Job] = {}
_lock = threading.RLock()
_one_long_job = threading.Lock()


def is_running(key: Key) -> bool:
    return key in _jobs


def join(task: Task[Any]) -> Job:
    """Wait for this task and no other. It starts now, unless it is already under way."""
    visitor = VISITOR.get()
    with _lock:
        if task.key not in _jobs:
            _jobs[task.key] = Job({visitor})
            arguments = (_run, task, _jobs[task.key])
            threading.Thread(target=copy_context().run, args=arguments, daemon=True).start()
        _jobs[task.key].waiting.add(visitor)
        leave(visitor, but_for=task.key)
        return _jobs[task.key]


def leave(visitor: str, but_for: Key | None = None) -> None:
    with _lock:
        for key, job in list(_jobs.items()):
            if key != but_for:
                job.waiting.discard(visitor)
            if not job.waiting:
                del _jobs[key]


def _run(task: Task[Any], job: Job) -> None:
    # More threads than cores would only wait for each other.
    outside_limit.set(lambda: max(1, cores() // max(1, len(_jobs))))
    try:
        with ExitStack() as turn:
            # Long jobs queue up and leave a core free, so that everybody's clicks stay quick.
            if task.is_long:
                turn.enter_context(_one_long_job)
                turn.enter_context(leave_a_core_free())
            job.report(None)
            job.began = time.monotonic()
            result = task.work(job.report)
        job.report(1.0)  # a result that nobody waits for may be of a file that is forgotten
        STORE.put(task.key, result)
    except Exception as error:
        job.outcome.set_exception(error)
    else:
        job.outcome.set_result(result)
    with _lock:
        if _jobs.get(task.key) is job:
            del _jobs[task.key]
