import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest

from kmeans_core import check_points, parallel, reporting, run
from kmeans_core.backend import PLAIN, fastest
from kmeans_core.initialisers import INITIALISERS
from kmeans_core.parallel import leave_a_core_free, map_in_order, use_threads
from kmeans_core.threads import thread_count

needs_numba = pytest.mark.skipif(fastest() is PLAIN, reason="NumPy runs use one thread")
DATA = check_points(np.random.default_rng(0).normal(size=(110_000, 4)))


def bits(init="greedy-k-means++", seed=0):
    trace = run(DATA, 6, init, max_iter=6, seed=seed)
    return [a.tobytes() for a in (trace.centroid_history, trace.labels, trace.inertia_curve)]


@needs_numba
@pytest.mark.parametrize("init", INITIALISERS)
def test_the_number_of_threads_changes_no_bit(init):
    with use_threads(1):
        expected = bits(init)
    for count in (2, 3, 7):
        with use_threads(count):
            assert bits(init) == expected


@needs_numba
def test_many_callers_at_once_each_get_their_own_run():
    expected = [bits(seed=seed) for seed in range(3)] * 10
    with ThreadPoolExecutor(30) as visitors:
        assert list(visitors.map(lambda i: bits(seed=i % 3), range(30))) == expected
    with use_threads(3):
        assert list(map_in_order(lambda i: bits(seed=i % 3), range(6))) == expected[:6]


def test_maps_nest_without_more_threads():
    def inner(count):
        return set(map_in_order(lambda _: threading.get_ident(), range(count)))

    with use_threads(2):
        assert [len(used) for used in map_in_order(inner, [5] * 20)] == [1] * 20


def test_short_runs_stay_on_the_calling_thread():
    small, large = (check_points(np.arange(2.0 * n).reshape(n, 2)) for n in (300, 30_000))
    assert parallel.runs_a_batch(large, 5) > 0
    batch = parallel.runs_a_batch(small, 5)
    with use_threads(2):
        used = set(map_in_order(lambda _: threading.get_ident(), "ab", batch=batch))
    assert used == {threading.get_ident()}


def test_without_numba_a_map_stays_on_the_calling_thread(monkeypatch):
    monkeypatch.setattr(parallel, "backend_for", lambda work: PLAIN)
    with use_threads(2):
        assert set(map_in_order(lambda _: threading.get_ident(), "ab")) == {threading.get_ident()}


def test_a_map_reads_only_a_little_ahead():
    items = itertools.count()
    with use_threads(2):
        results = map_in_order(str, items)
        assert next(results) == "0"
        results.close()
    assert next(items) <= 10


def test_an_error_reaches_the_caller_in_its_turn():
    with use_threads(2):
        results = map_in_order(lambda x: 1 / x, [2, 0, 1])
        assert next(results) == 0.5
        with pytest.raises(ZeroDivisionError):
            next(results)


@needs_numba
def test_a_job_that_leaves_a_core_free_holds_nobody_up(monkeypatch):
    monkeypatch.setattr("kmeans_core.threads.cores", lambda: 3)
    entered, release = threading.Semaphore(0), threading.Event()

    def block(_):
        entered.release()
        return release.wait(20)

    def long_job():
        with leave_a_core_free():
            return all(map_in_order(block, range(9)))

    with ThreadPoolExecutor(1) as visitor:
        job = visitor.submit(long_job)
        assert entered.acquire(timeout=20) and entered.acquire(timeout=20)
        assert list(map_in_order(abs, [-1, -2, -3])) == [1, 2, 3]
        assert not entered.acquire(timeout=0.05)
        release.set()
        assert job.result()


def test_progress_comes_on_the_calling_thread_and_can_cancel(monkeypatch):
    monkeypatch.setattr(reporting, "INTERVAL", 0)
    expected, calls = bits(), []

    def progress(updates):
        calls.append((updates, threading.get_ident()))
        if updates > 2:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        run(DATA, 200, progress=progress)
    updates, threads = zip(*calls, strict=True)
    assert updates.count(0) > 100  # during seeding
    assert set(threads) == {threading.get_ident()}
    assert bits() == expected


@pytest.mark.parametrize(
    ("omp", "numba", "expected"),
    [("", "", 8), ("3", "", 3), ("", "2", 2), ("5,1", "6", 5), ("99", "", 8), ("0", "many", 8)],
)
def test_the_environment_limits_the_threads(monkeypatch, omp, numba, expected):
    monkeypatch.setattr("kmeans_core.threads.cores", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", omp)
    monkeypatch.setenv("NUMBA_NUM_THREADS", numba)
    assert thread_count() == expected


def test_a_joblib_worker_keeps_to_its_share():
    with joblib.parallel_config("loky", inner_max_num_threads=1):
        assert joblib.Parallel(2)([joblib.delayed(thread_count)()]) == [1]


@pytest.mark.parametrize("items", [0, 1, 7, 100])
def test_batches_keep_every_item_in_order(items):
    with use_threads(3):
        assert list(map_in_order(str, range(items), batch=8)) == [*map(str, range(items))]
