"""How functions are compiled: without the GIL, and cached on disk."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba import extending
from numba.core import cgutils
from numba.core.caching import FunctionCache, IndexDataCacheFile

from kmeans_core import plain, summation

F = TypeVar("F", bound=Callable[..., Any])
# Kernels pass each other np.int64(0): for a literal 0, Numba would compile the callee again.
Index = int | np.int64

IS_SWITCHED_OFF = bool(numba.config.DISABLE_JIT)
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic

# Numba checks only a function's own file, and would keep stale code from the files it calls.
_FOLDER = Path(__file__).parent
_SOURCES = [*sorted(_FOLDER.glob("*.py")), Path(plain.__file__), Path(summation.__file__)]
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


def kernel(function: F) -> F:
    """Compile a function at its first call. It cannot allocate, and counts no references."""
    compiled = numba.njit(nogil=True, error_model="numpy", _nrt=False)(function)
    with suppress(RuntimeError):  # no folder can be written
        compiled._cache = _Cache(function)
    return cast(F, compiled)


def is_cached(compiled: Any) -> bool:
    """Whether a kernel has been compiled for this processor, so that it will load quickly."""
    files = getattr(compiled._cache, "_cache_file", None)
    processors = {key[1] for key in files._load_index()} if files else set()
    return bool(compiled.signatures) or compiled.targetctx.codegen().magic_tuple() in processors


def inline(function: F) -> F:
    """A part of kernels, compiled into each of its callers."""
    options = {"forceinline": True, "error_model": "numpy", "_nrt": False}
    return cast(F, extending.register_jitable(**options)(function))


def method_of(kind: type) -> Callable[[F], F]:
    """Let compiled code call a function as a method of a named tuple of this kind."""

    def define(function: F) -> F:
        @wraps(function)
        def choose(instance: Any, *_: Any) -> F | None:
            return function if instance.instance_class is kind else None

        options = {"error_model": "numpy", "_nrt": False}
        name = function.__name__.lstrip("_")
        extending.overload_method(numba.types.BaseNamedTuple, name, jit_options=options)(choose)
        return function

    return define


def call_function(builder: Any, name: str, result: Any, *args: Any) -> Any:
    """Emit a call of an LLVM intrinsic or a C function."""
    kind = ir.FunctionType(result, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)
