"""Work on other threads ends with the call that asked for it."""

import threading

import numpy as np
import pytest

from kmeans_core import KMeans, compare, comparison, estimator, run, search
from kmeans_core.backend import PLAIN, fastest
from kmeans_core.empty_clusters import POLICIES, Policy, keep
from kmeans_core.initialisers import INITIALISERS, Initialiser, Start
from kmeans_core.parallel import map_in_order, use_threads
from kmeans_core.silhouettes import silhouettes

pytestmark = pytest.mark.skipif(fastest() is PLAIN, reason="NumPy runs use no worker threads")
POINTS = np.random.default_rng(0).random((5000, 2))
PATIENCE = 20  # seconds, reached only by a test that fails


class Gate:
    """Holds a worker in the middle of a run until its caller has left."""

    def __init__(self):
        self.reached, self.left, self.ended = (threading.Event() for _ in range(3))
        self.went_on = False

    def initialiser(self, data, k, rng, tick):
        self.reached.set()
        try:
            self.left.wait(PATIENCE)
            tick()
            self.went_on = True
        finally:
            self.ended.set()
        return Start(data.values[:k])

    def interrupt(self, *_, **__):
        assert self.reached.wait(PATIENCE)
        raise KeyboardInterrupt

    def assert_stopped(self):
        self.left.set()
        assert self.ended.wait(PATIENCE)
        assert not self.went_on


@pytest.fixture
def gate(monkeypatch):
    gate = Gate()
    monkeypatch.setitem(INITIALISERS, "held", Initialiser(gate.initialiser))
    with use_threads(2):
        yield gate
    gate.left.set()


def test_closing_a_map_stops_a_run_that_has_begun(gate):
    results = map_in_order(lambda init: run(POINTS, 3, init), ["k-means++", "held"])
    next(results)
    assert gate.reached.wait(PATIENCE)
    results.close()
    gate.assert_stopped()


@pytest.mark.parametrize(
    "job",
    [
        lambda: run(POINTS, 3, POINTS[:3]),
        lambda: search(POINTS, 3),
        lambda: silhouettes(POINTS, np.arange(5000) % 2),
    ],
)
def test_an_abandoned_worker_finishes_no_further_job(gate, job):
    def work(is_held):
        if is_held:
            gate.initialiser(run(POINTS, 1), 1, None, job)

    results = map_in_order(work, [False, True])
    next(results)
    assert gate.reached.wait(PATIENCE)
    results.close()
    gate.assert_stopped()


def test_a_run_stops_between_its_updates(gate, monkeypatch):
    def held(state):
        gate.reached.set()
        gate.left.wait(PATIENCE)
        return keep(state)

    monkeypatch.setitem(POLICIES, "held", Policy(held))

    def work(on_empty):
        try:
            run(POINTS, 3, [[0, 0], [1, 1], [9, 9]], on_empty)
            gate.went_on = on_empty == "held"
        finally:
            if on_empty == "held":
                gate.ended.set()

    results = map_in_order(work, ["keep", "held"])
    next(results)
    assert gate.reached.wait(PATIENCE)
    results.close()
    gate.assert_stopped()


def test_ctrl_c_in_compare(gate, monkeypatch):
    monkeypatch.setattr(comparison, "to_frame", lambda runs, **_: gate.interrupt(next(runs)))
    # The traceback is kept, as at a prompt, so no garbage collection closes the generator.
    with pytest.raises(KeyboardInterrupt) as _traceback:
        compare(POINTS, 3, ["k-means++", "held"], [0])
    gate.assert_stopped()


def test_ctrl_c_in_fit(gate, monkeypatch):
    def second_is_held(data, k, init, on_empty, max_iter, seed):
        return run(data, k, "held" if seed else init)

    monkeypatch.setattr(estimator, "run", second_is_held)
    monkeypatch.setattr(estimator, "_is_clustering", gate.interrupt)
    monkeypatch.setattr(estimator, "_openmp_limit", lambda: 2)
    with pytest.raises(KeyboardInterrupt) as _traceback:
        KMeans(3, n_init=2, random_state=0).fit(POINTS)
    gate.assert_stopped()


def test_a_long_assign_is_left_when_progress_raises(monkeypatch):
    from kmeans_core.fast import loop
    from kmeans_core.fast.state import UPDATES

    gate, iterate, updates = Gate(), loop._iterate, []

    def held(state, status, last_update):
        gate.reached.set()
        gate.left.wait(PATIENCE)
        iterate(state, status, last_update)
        updates.append((state.counters[UPDATES], state.counts.sum()))
        gate.ended.set()

    def progress(_):
        if gate.reached.is_set():
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "_LONG_ASSIGN", 0)
    monkeypatch.setattr(loop, "_iterate", held)
    monkeypatch.setattr("kmeans_core.reporting.INTERVAL", 0)
    with pytest.raises(KeyboardInterrupt):
        run(POINTS, 3, POINTS[:3], progress=progress)
    gate.assert_stopped()
    assert updates == [(0, 0)]  # it labelled no row
