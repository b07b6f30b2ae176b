"""How functions are compiled: without the GIL, cached on disk, and only once it pays."""

import pickle
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import overload, register_jitable

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

# The engine's kernels allocate nothing, so they need not count references to their arrays.
_OPTIONS = {"error_model": "numpy", "_nrt": False}
_SMALL_WORK = 20_000  # about rows x columns x centroids
_PATIENCE = 1.0  # seconds that a kernel may spend uncompiled

# Numba checks only a function's own file, and would keep stale code from the files it calls.
_NAMES = "analysis_kernels checks compiling crew lanes state screening kernels seeding lloyd"
_SOURCES = [Path(__file__).with_name(f"{name}.py") for name in _NAMES.split()]
_VERSION = zlib.crc32(b"".join(map(Path.read_bytes, _SOURCES)))


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Numba's cache files. A damaged one counts as missing, so the next save replaces it."""

    def _load_index(self) -> Any:
        try:
            return super()._load_index()
        except Exception:  # unpickling garbage can raise anything
            return {}

    def load(self, key: object) -> Any:
        with suppress(Exception):
            seal, code = super().load(key)
            if seal == self._seal(key, code):
                return pickle.loads(code)
        return None

    def save(self, key: object, data: object) -> None:
        code = self._dump(data)
        super().save(key, (self._seal(key, code), code))

    def _seal(self, key: object, code: bytes) -> object:
        # Damaged machine code would crash, and a half-done save can leave another key's code.
        return key, numba.__version__, _VERSION, zlib.crc32(code)


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, _VERSION)

    def save_overload(self, signature: object, result: object) -> None:
        with suppress(OSError):  # a full disk: the next process compiles again
            super().save_overload(signature, result)


def kernel(function: F, **options: object) -> F:
    """Compile a function at its first call."""
    compiled = numba.njit(**{"nogil": True, "error_model": "numpy", **options})(function)
    with suppress(RuntimeError):  # no folder can be written
        compiled._cache = _Cache(function)
    return cast(F, compiled)


def inner(function: F) -> F:
    """A part of kernels: compiled into a compiled caller, and plain Python for any other."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


def compiled_as(twin: Callable[..., Any]) -> Callable[[F], F]:
    """Let compiled callers of the decorated function call `twin` in its place."""

    def register(function: F) -> F:
        overload(function, jit_options=_OPTIONS, strict=False)(lambda *_: twin)
        return function

    return register


class Entry(Generic[P, R]):
    """A kernel that Python calls. The first small jobs run its source and skip the compiler."""

    def __init__(self, source: Callable[P, R]) -> None:
        self.source = source
        self.compiled = kernel(source, **_OPTIONS)
        self._loaded = cast(Any, self.compiled).overloads  # filled by the first compiled call
        self._seconds_uncompiled = 0.0
        self._lock = threading.Lock()

    def sized(self, work: int) -> Callable[P, R]:
        """The quicker way to do a job of this size. Both give the same bits."""
        if self._loaded or work > _SMALL_WORK or self._seconds_uncompiled > _PATIENCE:
            return self.compiled
        return self._uncompiled

    def _uncompiled(self, /, *args: P.args, **kwargs: P.kwargs) -> R:
        began = time.thread_time()
        with np.errstate(all="ignore"):
            result = self.source(*args, **kwargs)
        with self._lock:
            self._seconds_uncompiled += time.thread_time() - began
        return result
