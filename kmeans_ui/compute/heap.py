"""Giving freed memory back to the system. glibc and Arrow would keep it for themselves."""

import ctypes
import gc
import os
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from malloc.h
_LARGE = 4_000_000


def return_large_blocks_at_once() -> None:
    """Otherwise each thread's heap stays near its peak, and the peaks add up."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # read when Arrow loads
    if _GLIBC:
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _LARGE)
        _GLIBC.mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE)


def return_memory() -> None:
    gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
