"""The memory budget, and the limits that follow from it.

The budget is what the store may keep. Work needs up to twice as much again, for a moment.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path, PurePosixPath

import psutil

from kmeans_core.data.limits import Limits, within
from kmeans_ui.session.settings import MOST_POINTS

MEGABYTE = 1_000_000
_FULL = 2000 * MEGABYTE  # the budget at which a file may reach the reader's own limits
_LEAST = 50 * MEGABYTE
_RESERVED = 600 * MEGABYTE  # for the libraries and the operating system


def host_memory(root: Path = Path("/")) -> int:
    """The machine's bytes, or the limit of a container or service, which psutil does not see."""
    sizes = [int(psutil.virtual_memory().total)]
    groups = root / "proc/self/cgroup"
    for line in groups.read_text().splitlines() if groups.exists() else ():
        _, controller, path = line.split(":", 2)
        if controller in ("", "memory"):  # cgroup versions 2 and 1
            name = "memory.limit_in_bytes" if controller else "memory.max"
            top, group = root / "sys/fs/cgroup" / controller, PurePosixPath(path.lstrip("/"))
            files = (top / folder / name for folder in (group, *group.parents))
            values = (file.read_text().strip() for file in files if os.access(file, os.R_OK))
            sizes += map(int, filter(str.isdigit, values))
    return min(sizes)


def default_budget(memory: int) -> int:
    return min(max((memory - _RESERVED) // 3, _LEAST), _FULL)


def _share_of(most: int, budget: int, full: int) -> int:
    """In proportion to the budget until that is `full`, and rounded down to two digits."""
    share = max(1, most * min(budget, full) // full)
    step: int = 10 ** max(0, len(str(share)) - 2)
    return share // step * step


def limits_for(budget: int) -> Limits:
    most = Limits()
    return Limits(
        megabytes=_share_of(most.megabytes, budget, _FULL),
        rows=_share_of(most.rows, budget, _FULL // 2),
        cells=_share_of(most.cells, budget, _FULL),
        excel_cells=_share_of(most.excel_cells, budget, _FULL // 5),
        pixels=_share_of(most.pixels, budget, _FULL // 3),
    )


BUDGET = int(os.environ.get("KMEANS_LAB_MEMORY_MB", 0)) * MEGABYTE or default_budget(host_memory())
LIMITS = limits_for(BUDGET)
POINTS = _share_of(MOST_POINTS, BUDGET, _FULL // 4)  # generated, or kept of a photo
PLAYER_BYTES = BUDGET // 5  # Streamlit copies a message several times on its way out

_SMALL = Limits(*(max(1, limit // 10) for limit in astuple(LIMITS)))
_large_turns, _small_turns = threading.Semaphore(1), threading.Semaphore(2)


@contextmanager
def turn(large: bool = True) -> Iterator[None]:
    """For work that needs much memory. Small work has a tenth of the limits, and its own queue."""
    with _large_turns if large else _small_turns, within(LIMITS if large else _SMALL):
        yield
