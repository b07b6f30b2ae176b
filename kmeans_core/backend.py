"""The one place that chooses between plain.py and fast/."""

import warnings
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from kmeans_core import plain
from kmeans_core.points import Floats, Integers, Points, frozen

if TYPE_CHECKING:
    from kmeans_core.fast.loop import Loop

# Work counts differences of two numbers, of which NumPy takes some 300 million a second.
_WORK_A_CALL = 10_000


class _Allowance(NamedTuple):
    """How much work PLAIN may take on, so as not to wait for Numba."""

    a_job: int
    in_all: int


_WHILE_LOADING = _Allowance(50_000_000, 300_000_000)  # takes about a second
_WHILE_COMPILING = _Allowance(3_000_000_000, 4_000_000_000)  # takes ten to twenty


class Backend(NamedTuple):
    """plain.py says what each of these does."""

    loop: "Callable[[Points, Floats, int], plain.Loop | Loop]"
    seeding: type[plain.Seeding]
    largest: Callable[[Floats], float]
    squared_errors: Callable[[Floats, Floats, Integers], Floats]
    cluster_means: Callable[[Points, Integers, int], Floats]
    distance_sums: Callable[[Points, Integers, int, int], Floats]
    runner_up_gaps: Callable[[Points, Floats, int, int], Floats]
    move_single_points: Callable[[Floats, Integers, Floats], tuple[Floats, float]]


PLAIN = Backend(
    plain.Loop,
    plain.Seeding,
    plain.largest,
    plain.squared_errors,
    plain.cluster_means,
    plain.distance_sums,
    plain.runner_up_gaps,
    plain.move_single_points,
)
_settled: Backend | None = None
_plain_work = 0


@cache
def fastest() -> Backend:
    """The Numba backend, or PLAIN where Numba is missing, broken or switched off."""
    try:
        from kmeans_core.fast import analysis, compiling, loop, seeding
    except (ImportError, OSError) as error:
        if not (isinstance(error, ModuleNotFoundError) and error.name == "numba"):
            warnings.warn(f"k-means runs slowly, as Numba does not load: {error}", stacklevel=2)
        return PLAIN
    if compiling.IS_SWITCHED_OFF:
        return PLAIN
    return Backend(
        loop.Loop,
        seeding.Seeding,
        loop.largest,
        loop.squared_errors,
        loop.cluster_means,
        analysis.distance_sums,
        analysis.runner_up_gaps,
        analysis.move_single_points,
    )


@cache
def needs_compiling() -> bool:
    """Whether this process found nothing compiled in the disk cache. It imports Numba."""
    if fastest() is PLAIN:
        return False
    from kmeans_core.fast import loop

    return not loop.is_compiled()


def backend_for(work: int, averaged: Floats | None = None) -> Backend:
    """PLAIN for a process's first jobs, if they end before Numba could be ready. Then fastest().

    A job that takes means passes its points as `averaged`, so that the choice changes no bit.
    """
    global _settled, _plain_work
    if _settled is None:
        _plain_work += work + _WORK_A_CALL
        is_sooner = _fits(work, _WHILE_LOADING) or (
            _fits(work, _WHILE_COMPILING) and needs_compiling()
        )
        if is_sooner and (averaged is None or _has_exact_sums(averaged)):
            return PLAIN
        _settled = fastest()
    return _settled


def _fits(work: int, allowance: _Allowance) -> bool:
    return work <= allowance.a_job and _plain_work <= allowance.in_all


def _has_exact_sums(points: Floats) -> bool:
    """Whether the 106 bits in which fast/ keeps a sum can hold any sum within a column."""
    sizes = np.abs(points.T, order="C")
    smallest = sizes.min(axis=1, where=sizes > 0, initial=np.inf)
    return bool((sizes.max(axis=1) * len(points) ** 2 <= smallest * 2**48).all())


@cache
def warm_up() -> None:
    """Compile every kernel, or load it from the disk cache. Other jobs meanwhile use NumPy."""
    global _settled
    backend, data = fastest(), Points(frozen(np.array([[0.0], [1], [3]])), largest=3)
    if backend is not PLAIN:
        from kmeans_core.fast import analysis, loop, seeding

        for module in (loop, seeding, analysis):
            module.warm_up(data)
    _settled = backend
