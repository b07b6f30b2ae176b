"""A damaged or unwritable cache of compiled code costs a compilation, and nothing else."""

import errno
import os

import numpy as np
import pytest

numba = pytest.importorskip("numba")

from kmeans_core.fast.compiling import kernel  # noqa: E402


def double(number):
    return 2 * number


def start(number=21):
    """What a new process would do. Returns whether the code came from the cache."""
    compiled = kernel(double)
    assert compiled(number) == 2 * number
    return bool(compiled.stats.cache_hits)


def no_space(*_):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def zeroed_code(content):
    """Still a valid pickle, as after a power cut that loses one block."""
    first = len(content) // 10
    return content[:first] + bytes(512) + content[first + 512 :]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc", "*.nb?"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: np.random.default_rng(0).bytes(len(content)),
        zeroed_code,
    ],
    ids=["empty", "truncated", "garbage", "zeroed"],
)
def test_a_damaged_file_is_replaced(folder, files, damage):
    assert [start(), start()] == [False, True]
    for path in folder.rglob(files):
        path.write_bytes(damage(path.read_bytes()))
    assert [start(), start()] == [False, True]


def test_a_full_disk_only_prevents_saving(monkeypatch):
    with monkeypatch.context() as full:
        full.setattr(os, "replace", no_space)
        assert [start(), start()] == [False, False]
    assert [start(), start()] == [False, True]


def test_an_index_that_was_saved_without_its_data_never_loads_older_code(folder, monkeypatch):
    start(21)
    next(folder.rglob("*.nbi")).unlink()
    with monkeypatch.context() as full:
        full.setattr(numba.core.caching.IndexDataCacheFile, "_save_data", no_space)
        start(0.25)
    assert [start(0.25), start(0.25)] == [False, True]


def test_no_folder_can_be_written(monkeypatch):
    monkeypatch.setattr(numba.core.caching.CacheImpl, "_locator_classes", [])
    assert [start(), start()] == [False, False]
