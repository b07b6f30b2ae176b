"""Threads that share the shards of each assign without returning to Python in between.

Each shard has a status, which the threads change atomically. The calling thread does every shard
that nobody else has taken, so it never waits for a helper to start.
"""

import ctypes
import sys
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types

from kmeans_core.fast.compiling import call_function, inline, intrinsic
from kmeans_core.fast.state import CACHE_LINE, Counts

IDLE, READY, TAKEN, DISMISSED = range(4)
_YIELD = "kmeans_core_yield"

if sys.platform == "win32":
    _system_yield = ctypes.windll.kernel32.SwitchToThread
else:
    _system_yield = ctypes.CDLL(None).sched_yield
binding.add_symbol(_YIELD, ctypes.cast(_system_yield, ctypes.c_void_p).value)


def new_status(shards: int) -> Counts:
    """A row for each shard, and a last one that tells every thread when to leave."""
    return np.zeros((shards + 1, CACHE_LINE), np.int64)


@intrinsic
def _compare_and_swap(typing: Any, row: Any, old: Any, new: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        status = context.make_array(row)(context, builder, args[0]).data
        return builder.extract_value(builder.cmpxchg(status, *args[1:], "seq_cst", "seq_cst"), 1)

    return types.boolean(row, types.int64, types.int64), emit


@intrinsic
def _read(typing: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        status = context.make_array(row)(context, builder, args[0]).data
        return builder.load_atomic(status, "monotonic", 8)

    return types.int64(row), emit


@intrinsic
def yield_core(typing: Any) -> Any:
    """Offer the core to another thread."""
    return types.int32(), lambda _, builder, *__: call_function(builder, _YIELD, ir.IntType(32))


@inline
def is_dismissed(status: Counts) -> bool:
    return bool(_read(status[-1]) == DISMISSED)


@inline
def change_status(status: Counts, shard: int, old: int, new: int) -> bool:
    """Set a shard's status to `new` if it is `old`, and say whether it was."""
    return bool(_compare_and_swap(status[shard], old, new))
