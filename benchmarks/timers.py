"""Timing and printing, for the engine's benchmarks."""

import time
from collections.abc import Callable, Iterable

from threadpoolctl import threadpool_limits

from kmeans_core.parallel import cores


def seconds(job: Callable[[], object], repeats: int = 1, budget: float = 0.3) -> float:
    """The best of `repeats` timings, or of more if they fit in the budget."""
    times: list[float] = []
    while len(times) < repeats or sum(times) < budget:
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return min(times)


def peer_seconds(job: Callable[[], object], repeats: int = 1, budget: float = 0.3) -> float:
    """The better of one thread and all."""
    times = []
    for threads in (cores(), 1):
        with threadpool_limits(threads):
            times.append(seconds(job, repeats, budget))
    return min(times)


def milliseconds(*times: float) -> list[str]:
    return [f"{1000 * value:,.{2 if value < 0.01 else 0}f}" for value in times]


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(title: str, *names: str) -> None:
    print(f"\n### {title}\n")
    print_row(names)
    print_row(["---"] * len(names))
