import time

import numpy as np
import pytest

from kmeans_core.errors import InputError
from kmeans_ui.store import GRACE_SECONDS, MEGABYTE, Store


def megabytes(count):
    return np.zeros(count * MEGABYTE, np.uint8)


def test_the_least_recently_used_result_makes_room_but_never_an_upload():
    store = Store(10 * MEGABYTE)
    store.put("a", "upload", megabytes(3), pinned=True)
    store.put("a", "old", megabytes(3))
    store.put("a", "older", megabytes(3))
    store.get("b", "old")
    store.put("b", "new", megabytes(3))
    kept = [key for key in ("upload", "old", "older", "new") if store.get("a", key) is not None]
    assert kept == ["upload", "old", "new"]
    assert store.nbytes <= store.budget


def test_an_upload_past_the_budget_is_refused_and_the_one_before_stays():
    store = Store(10 * MEGABYTE)
    store.put("a", "a's", megabytes(6), pinned=True)
    store.put("b", "b's", megabytes(1), pinned=True)
    with pytest.raises(InputError, match="needs 6 MB, and the server has 3 MB free"):
        store.put("b", "b's", megabytes(5), pinned=True)
    assert store.get("b", "b's").nbytes == MEGABYTE


def test_a_visitor_who_stays_away_frees_what_nobody_else_uses():
    store = Store(10 * MEGABYTE)
    store.put("gone", "own", megabytes(1), pinned=True)
    store.put("gone", "shared", megabytes(2))
    store.get("here", "shared")
    store.sweep("here".__eq__, time.monotonic() + GRACE_SECONDS / 2)
    assert store.nbytes // MEGABYTE == 3
    store.sweep("here".__eq__, time.monotonic() + GRACE_SECONDS + 1)
    assert store.get("here", "own") is None
    assert store.get("here", "shared") is not None
