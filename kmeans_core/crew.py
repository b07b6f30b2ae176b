"""Threads that share the shards of each assign without returning to Python in between.

A crew is an array with a row for each shard, whose status the threads change atomically. The
calling thread does every shard that nobody else has taken, so it never waits for a helper to start.
"""

import ctypes
import sys
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from kmeans_core.compiling import compiled_as
from kmeans_core.state import Counts

IDLE, READY, TAKEN, DISMISSED = range(4)
_CACHE_LINE = 8
_YIELD = "kmeans_core_yield"

if sys.platform == "win32":
    _system_yield = ctypes.windll.kernel32.SwitchToThread
else:
    _system_yield = ctypes.CDLL(None).sched_yield
binding.add_symbol(_YIELD, ctypes.cast(_system_yield, ctypes.c_void_p).value)


def new_crew(shards: int) -> Counts:
    """The row after the shards' tells the helpers when to leave."""
    return np.zeros((shards + 1, _CACHE_LINE), np.int64)


@intrinsic  # type: ignore[untyped-decorator]
def _compare_and_swap(typing: Any, row: Any, old: Any, new: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        status = context.make_array(row)(context, builder, args[0]).data
        return builder.extract_value(builder.cmpxchg(status, *args[1:], "seq_cst", "seq_cst"), 1)

    return types.boolean(row, types.int64, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def _yield(typing: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(32), [])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, _YIELD), [])

    return types.int32(), emit


@compiled_as(lambda crew, shard, old, new: _compare_and_swap(crew[shard], old, new))
def change_status(crew: Counts, shard: int, old: int, new: int) -> bool:
    """Set the status to `new` if it is `old`, and say whether it was. Atomic when compiled."""
    if crew[shard, 0] != old:
        return False
    crew[shard, 0] = new
    return True


@compiled_as(lambda: _yield())
def give_way() -> None:
    """Offer the core to another thread. Uncompiled code has no helpers to wait for."""
