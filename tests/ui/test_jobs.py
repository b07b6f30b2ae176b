import threading
from concurrent.futures import CancelledError
from contextvars import copy_context

import pytest

from kmeans_ui.compute import jobs
from kmeans_ui.compute.store import STORE, VISITOR


def join(visitor, task):
    context = copy_context()
    context.run(VISITOR.set, visitor)
    return context.run(jobs.join, task)


def waiting_task(name, finish, starts):
    def work(report):
        starts.append(name)
        while not finish.wait(0.01):
            report(None)
        return name

    return jobs.Task((name,), work, "", 0)


def test_one_job_serves_all_and_outlives_the_first_to_leave():
    finish, starts = threading.Event(), []
    task = waiting_task("shared", finish, starts)
    first, second = join("ann", task), join("bob", task)
    jobs.leave("ann")
    finish.set()
    assert first is second and second.outcome.result(20) == "shared" == STORE.get(task.key)
    assert starts == ["shared"]


def test_asking_for_something_else_cancels_a_job_that_nobody_else_wants():
    finish = threading.Event()
    old, new = (join("ann", waiting_task(name, finish, [])) for name in ("old", "new"))
    with pytest.raises(CancelledError):
        old.outcome.result(20)
    finish.set()
    assert new.outcome.result(20) == "new" and STORE.get(("old",)) is None
