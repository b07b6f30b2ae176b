import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from kmeans_core.errors import InputError
from kmeans_ui.compute.store import GRACE_SECONDS, KEEP_SECONDS, MEGABYTE, VISITOR, Store, cached


@pytest.fixture
def store():
    token = VISITOR.set("here")
    yield Store(10 * MEGABYTE)
    VISITOR.reset(token)


def megabytes(count):
    return np.zeros(count * MEGABYTE, np.uint8)


def kept(store, *names):
    return [name for name in names if store.get((name,)) is not None]


def test_the_least_recently_used_result_makes_room_but_never_an_upload(store):
    store.put(("upload",), megabytes(3), pinned=True)
    store.put(("old",), megabytes(3))
    store.put(("older",), megabytes(3))
    store.get(("old",))
    store.put(("new",), megabytes(3))
    assert kept(store, "upload", "old", "older", "new") == ["upload", "old", "new"]
    assert store.nbytes <= store.budget


def test_an_upload_past_the_budget_is_refused_and_the_one_before_stays(store):
    store.put(("a",), megabytes(6), pinned=True)
    store.put(("b",), megabytes(1), pinned=True)
    with pytest.raises(InputError, match="needs 6 MB, and the server has 3 MB free"):
        store.put(("b",), megabytes(5), pinned=True)
    assert store.get(("b",)).nbytes == MEGABYTE


def test_a_departed_visitors_upload_makes_room_last_and_only_for_an_upload(store, monkeypatch):
    store.put(("left",), megabytes(4), pinned=True)
    store.put(("result",), megabytes(3))
    later = time.monotonic() + GRACE_SECONDS + 1
    monkeypatch.setattr(time, "monotonic", lambda: later)
    store.put(("large result",), megabytes(7))
    store.put(("first",), megabytes(4), pinned=True)
    assert store.nbytes // MEGABYTE == 8
    store.put(("second",), megabytes(4), pinned=True)
    assert kept(store, "left", "result", "large result", "first", "second") == ["first", "second"]


def test_a_visitor_who_stays_away_frees_what_nobody_else_uses(store):
    VISITOR.set("gone")
    store.put(("own",), megabytes(1), pinned=True)
    store.put(("shared",), megabytes(2))
    VISITOR.set("here")
    store.get(("shared",))
    store.sweep("here".__eq__, time.monotonic() + 35 * 60)
    assert store.nbytes // MEGABYTE == 3
    store.sweep("here".__eq__, time.monotonic() + KEEP_SECONDS + 1)
    assert kept(store, "own", "shared") == ["shared"]


def test_forgetting_data_drops_all_that_was_made_from_it(store):
    for name in ("file", "file+columns", "other"):
        store.put((name,), megabytes(1))
    store.forget("file")
    assert kept(store, "file", "file+columns", "other") == ["other"]


def test_quick_work_is_done_once_for_all_who_ask_at_once():
    calls, together = [], threading.Barrier(8)

    def ask(_):
        together.wait()
        return cached(("herd", "once"), lambda: calls.append(time.sleep(0.05)) or object())

    with ThreadPoolExecutor(8) as visitors:
        assert len(set(visitors.map(ask, range(8)))) == len(calls) == 1
